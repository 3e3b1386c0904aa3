//! The Gibbs sampler, which runs in time slices so that JavaScript can report progress and abort.

use std::time::{Duration, Instant};

use crosstopic_topics::{corpus, gibbs};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray, convert_all, copy_all};
use crate::task::{ExecutionContext, Owned, Promise};

/// The documents of one language of a training corpus.
#[napi(object, object_to_js = false)]
pub struct Language {
    /// The number of distinct words.
    pub vocabulary_size: u32,
    /// The word ids of each document.
    pub documents: RaggedArray,
    /// The tuple id of each document. Linked documents share a tuple.
    pub tuples: Uint32Array,
}

pub fn copy_corpus(corpus: &[Language]) -> Vec<corpus::Language> {
    let copy_language = |language: &Language| corpus::Language {
        vocabulary_size: language.vocabulary_size as usize,
        documents: (&language.documents).into(),
        tuples: language.tuples.to_vec(),
    };
    corpus.iter().map(copy_language).collect()
}

fn copy_assignments(assignments: &[Uint16Array]) -> Vec<Vec<u16>> {
    assignments.iter().map(|topics| topics.to_vec()).collect()
}

/// Returns `None` for `auto`.
fn parse_kernel(name: &str) -> Option<gibbs::Kernel> {
    match name {
        "dense" => Some(gibbs::Kernel::Dense),
        "sparse" => Some(gibbs::Kernel::Sparse),
        "exact" => Some(gibbs::Kernel::Exact),
        _ => None,
    }
}

/// The training options that the sampler reads, under their public names.
#[napi(object, object_to_js = false)]
pub struct SamplerSettings {
    pub topics: u32,
    pub alpha: f64,
    pub beta: f64,
    pub seed: i64,
    #[napi(ts_type = "'auto' | 'dense' | 'sparse' | 'exact'")]
    pub kernel: String,
    pub partitions: Option<u32>,
}

/// Cross-language transfers in addition to DOCLINK, which the tuples of the corpus define.
#[napi(object, object_to_js = false)]
pub struct Transfers {
    /// C-BiLDA: a document's pseudo-count is `chi / 2` times its length.
    pub chi: Option<f64>,
    /// SOFTLINK: a documents x tuples matrix of link weights for each language, or empty.
    pub soft_links: Vec<CsrMatrix>,
    /// VOCLINK: at most one element for each pair of languages.
    pub word_pairs: Vec<WordPairs>,
    pub seeds: Option<SeedPriors>,
    pub warm_start: Option<WarmStart>,
}

/// What an earlier model adds to a sampler. Each list has a words x topics matrix of integers for each language.
#[napi(object, object_to_js = false)]
pub struct WarmStart {
    /// The initial prior of each topic in a document.
    pub alpha: Vec<f64>,
    /// The initial word prior of each language.
    pub beta: Vec<f64>,
    /// The counts that determine the initial topics, and that are added during the first sweeps.
    pub anchor_counts: Vec<CsrMatrix>,
    /// The number of sweeps after which the anchor counts are removed. It must be positive.
    pub anchor_sweep_count: u32,
    /// The tokens of the earlier model's documents that the corpus lacks. They are never resampled.
    pub carried_counts: Vec<CsrMatrix>,
}

/// What seed words add to a sampler.
#[napi(object)]
pub struct SeedPriors {
    /// For each language, a words x topics matrix of integer pseudo-counts.
    pub pseudo_counts: Vec<CsrMatrix>,
    /// A tuples x topics matrix: the probability that a token is initialised to the topic. The remaining
    /// probability of a row is uniform over all topics.
    pub initial_probabilities: CsrMatrix,
}

/// The translation pairs of the languages with the indices `first` and `second`.
#[napi(object, object_to_js = false)]
pub struct WordPairs {
    pub first: u32,
    pub second: u32,
    /// A row for each word of `first` and a column for each word of `second`. Weights are in (0, 1].
    pub pairs: CsrMatrix,
}

impl From<Transfers> for gibbs::Transfers {
    fn from(Transfers { chi, soft_links, word_pairs, seeds, warm_start }: Transfers) -> Self {
        let copy_pairs = |WordPairs { first, second, pairs }: &WordPairs| gibbs::WordPairs {
            languages: [*first as usize, *second as usize],
            pairs: pairs.into(),
        };
        Self {
            chi,
            soft_links: copy_all(&soft_links),
            word_pairs: word_pairs.iter().map(copy_pairs).collect(),
            seeds: seeds.map(|seeds| gibbs::SeedPriors {
                pseudo_counts: copy_all(&seeds.pseudo_counts),
                initial_probabilities: (&seeds.initial_probabilities).into(),
            }),
            warm_start: warm_start.map(|start| gibbs::WarmStart {
                alpha: start.alpha,
                beta: start.beta,
                anchor_counts: copy_all(&start.anchor_counts),
                anchor_sweep_count: start.anchor_sweep_count as usize,
                carried_counts: copy_all(&start.carried_counts),
            }),
        }
    }
}

/// The mutable state of a sampler between two sweeps. The order of `assignments` and `outgoingCounts` is
/// specific to the engine, so only the engine that took a snapshot can resume from it.
#[napi(object)]
pub struct Snapshot {
    pub sweep_count: u32,
    pub alpha: Vec<f64>,
    pub beta: Vec<f64>,
    /// For each language, the topic of each token.
    pub assignments: Vec<Uint16Array>,
    /// For each half of each VOCLINK tree, a paths x topics matrix of the counts that it transfers.
    pub outgoing_counts: Vec<CsrMatrix>,
    /// Each language's own word-topic counts, summed over the samples. Empty before the first sample.
    pub sample_sums: Vec<CsrMatrix>,
    /// Likewise, the word-topic counts that VOCLINK transfers to each language.
    pub transferred_sums: Vec<CsrMatrix>,
    pub sample_count: u32,
}

impl From<Snapshot> for gibbs::Snapshot {
    fn from(snapshot: Snapshot) -> Self {
        Self {
            sweep_count: snapshot.sweep_count as usize,
            alpha: snapshot.alpha,
            beta: snapshot.beta,
            assignments: copy_assignments(&snapshot.assignments),
            outgoing_counts: copy_all(&snapshot.outgoing_counts),
            sample_sums: copy_all(&snapshot.sample_sums),
            transferred_sums: copy_all(&snapshot.transferred_sums),
            sample_count: snapshot.sample_count as usize,
        }
    }
}

impl From<gibbs::Snapshot> for Snapshot {
    fn from(snapshot: gibbs::Snapshot) -> Self {
        Self {
            sweep_count: snapshot.sweep_count as u32,
            alpha: snapshot.alpha,
            beta: snapshot.beta,
            assignments: convert_all(snapshot.assignments),
            outgoing_counts: convert_all(snapshot.outgoing_counts),
            sample_sums: convert_all(snapshot.sample_sums),
            transferred_sums: convert_all(snapshot.transferred_sums),
            sample_count: snapshot.sample_count as u32,
        }
    }
}

#[napi(object, object_from_js = false)]
pub struct SamplerProgress {
    /// The number of sweeps completed since the start of the run.
    pub sweep_count: u32,
    /// The number of tokens resampled in this call.
    pub token_count: f64,
}

#[napi(object, object_from_js = false)]
pub struct Estimate {
    pub alpha: Vec<f64>,
    pub beta: Vec<f64>,
    /// For each language, a words x topics matrix of its own counts, averaged over the samples.
    pub counts: Vec<CsrMatrix>,
    /// Likewise, the counts that VOCLINK transfers to each language. A language without any has no matrix.
    pub transferred_counts: Vec<Option<CsrMatrix>>,
    /// `log p(words, topics)` of the last state.
    pub log_likelihood: f64,
}

#[napi]
pub struct Sampler {
    sampler: Owned<gibbs::Sampler>,
    context: ExecutionContext,
}

/// Creates a sampler from `snapshot`, or else from random topics.
#[napi]
pub fn create_sampler(
    env: &Env,
    corpus: Vec<Language>,
    transfers: Transfers,
    settings: SamplerSettings,
    snapshot: Option<Snapshot>,
    context: ExecutionContext,
) -> Result<Promise<Sampler>> {
    let (corpus, transfers, snapshot) = (copy_corpus(&corpus), transfers.into(), snapshot.map(Into::into));
    let settings = gibbs::Settings {
        topic_count: settings.topics as usize,
        alpha: settings.alpha,
        beta: settings.beta,
        seed: settings.seed as u64,
        kernel: parse_kernel(&settings.kernel),
        partition_count: settings.partitions.map(|count| count as usize),
        level: context.level(),
    };
    context.clone().spawn(env, move || {
        let sampler = match snapshot {
            Some(snapshot) => gibbs::Sampler::resume(&corpus, transfers, &settings, snapshot),
            None => gibbs::Sampler::new(&corpus, transfers, &settings),
        };
        Sampler { sampler: Owned::new(sampler), context }
    })
}

#[napi]
impl Sampler {
    /// Samples until `targetSweepCount` sweeps are complete or about `timeoutMs` have passed.
    #[napi]
    pub fn advance(
        &self,
        env: &Env,
        target_sweep_count: u32,
        timeout_ms: u32,
    ) -> Result<Promise<SamplerProgress>> {
        self.sampler.spawn(env, &self.context, move |sampler| {
            let deadline = Instant::now() + Duration::from_millis(timeout_ms.into());
            let mut token_count = 0;
            while sampler.sweep_count() < target_sweep_count as usize && Instant::now() < deadline {
                token_count += sampler.step().token_count;
            }
            SamplerProgress { sweep_count: sampler.sweep_count() as u32, token_count: token_count as f64 }
        })
    }

    /// Runs one sweep, and returns the seconds spent on each block of each diagonal.
    #[napi]
    pub fn time_sweep(&self, env: &Env) -> Result<Promise<Vec<Vec<f64>>>> {
        self.sampler.spawn(env, &self.context, |sampler| {
            let diagonals = sampler.sweep().into_iter();
            diagonals.map(|stats| stats.block_times.iter().map(Duration::as_secs_f64).collect()).collect()
        })
    }

    /// Fits alpha and beta to the current counts.
    #[napi]
    pub fn learn_priors(&self, env: &Env) -> Result<Promise<()>> {
        self.sampler.spawn(env, &self.context, gibbs::Sampler::learn_priors)
    }

    /// Adds the current word-topic counts, own and transferred, to their averages.
    #[napi]
    pub fn take_sample(&self, env: &Env) -> Result<Promise<()>> {
        self.sampler.spawn(env, &self.context, gibbs::Sampler::take_sample)
    }

    #[napi]
    pub fn take_snapshot(&self, env: &Env) -> Result<Promise<Snapshot>> {
        self.sampler.spawn(env, &self.context, |sampler| sampler.snapshot().into())
    }

    #[napi]
    pub fn compute_estimate(&self, env: &Env) -> Result<Promise<Estimate>> {
        self.sampler.spawn(env, &self.context, |sampler| Estimate {
            alpha: sampler.alpha().to_vec(),
            beta: sampler.beta(),
            counts: convert_all(sampler.mean_word_topic_counts()),
            transferred_counts: sampler
                .mean_transferred_counts()
                .into_iter()
                .map(|counts| counts.map(Into::into))
                .collect(),
            log_likelihood: sampler.log_likelihood(),
        })
    }

    /// Returns the mean transfer strength of the tokens in the current state.
    #[napi]
    pub fn compute_transfer_strength(&self, env: &Env) -> Result<Promise<f64>> {
        self.sampler.spawn(env, &self.context, gibbs::Sampler::compute_transfer_strength)
    }

    /// Returns, for each language, the topic of each token in text order.
    #[napi]
    pub fn get_assignments(&self, env: &Env, corpus: Vec<Language>) -> Result<Promise<Vec<Uint16Array>>> {
        let corpus = copy_corpus(&corpus);
        self.sampler.spawn(env, &self.context, move |sampler| convert_all(sampler.assignments(&corpus)))
    }

    /// Frees the sampler's memory without waiting for garbage collection.
    #[napi]
    pub fn dispose(&mut self) {
        self.sampler.dispose();
    }
}

/// `seedWords` has a words x topics matrix for each language, with an entry where a word seeds a topic.
#[napi]
pub fn compute_seed_priors(
    env: &Env,
    corpus: Vec<Language>,
    seed_words: Vec<CsrMatrix>,
    topic_count: u32,
    weight: f64,
    context: ExecutionContext,
) -> Result<Promise<SeedPriors>> {
    let (corpus, seed_words) = (copy_corpus(&corpus), copy_all(&seed_words));
    context.spawn(env, move || {
        let priors = gibbs::SeedPriors::new(&corpus, seed_words, topic_count as usize, weight);
        SeedPriors {
            pseudo_counts: convert_all(priors.pseudo_counts),
            initial_probabilities: priors.initial_probabilities.into(),
        }
    })
}

/// The sufficient statistics and the likelihood of one assignment of topics to tokens.
#[napi(object, object_from_js = false)]
pub struct AssignmentSummary {
    /// A tuples x topics matrix.
    pub tuple_topic_counts: CsrMatrix,
    /// A words x topics matrix for each language.
    pub word_topic_counts: Vec<CsrMatrix>,
    /// `log p(words, topics)`
    pub log_likelihood: f64,
}

/// `assignments` has, for each language, the topic of each token in text order.
#[napi]
pub fn summarize_assignments(
    env: &Env,
    corpus: Vec<Language>,
    assignments: Vec<Uint16Array>,
    alpha: Vec<f64>,
    beta: Vec<f64>,
    context: ExecutionContext,
) -> Result<Promise<AssignmentSummary>> {
    let (corpus, assignments) = (copy_corpus(&corpus), copy_assignments(&assignments));
    context.spawn(env, move || {
        let counts = gibbs::AssignmentCounts::new(&corpus, &assignments);
        AssignmentSummary {
            log_likelihood: counts.log_likelihood(&alpha, &beta),
            tuple_topic_counts: counts.tuple_topic_counts.into(),
            word_topic_counts: convert_all(counts.word_topic_counts),
        }
    })
}

#[napi(object, object_to_js = false)]
pub struct LanguageSize {
    pub vocabulary_size: u32,
    pub token_count: u32,
}

/// The properties of a training run that determine the memory of its sampler.
#[napi(object, object_to_js = false)]
pub struct ProblemSize {
    pub languages: Vec<LanguageSize>,
    pub tuple_count: u32,
    pub topic_count: u32,
    #[napi(ts_type = "SamplerSettings['kernel']")]
    pub kernel: String,
    /// Whether C-BiLDA is used.
    pub has_selector: bool,
    pub has_soft_links: bool,
    pub has_word_pairs: bool,
    /// The number of dense rows of topics to add to the estimate.
    pub extra_row_count: u32,
}

/// Returns the estimated peak memory of a sampler, in bytes.
#[napi(catch_unwind)]
pub fn estimate_sampler_bytes(size: ProblemSize) -> f64 {
    let convert_language = |language: &LanguageSize| gibbs::LanguageSize {
        vocabulary_size: language.vocabulary_size as usize,
        token_count: language.token_count as usize,
    };
    let size = gibbs::ProblemSize {
        languages: size.languages.iter().map(convert_language).collect(),
        tuple_count: size.tuple_count as usize,
        topic_count: size.topic_count as usize,
        kernel: parse_kernel(&size.kernel),
        has_selector: size.has_selector,
        has_soft_links: size.has_soft_links,
        has_word_pairs: size.has_word_pairs,
        extra_row_count: size.extra_row_count as usize,
    };
    size.estimate_bytes() as f64
}
