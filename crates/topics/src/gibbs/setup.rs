//! Construction of a sampler, from random topics, an earlier model or a snapshot.

use crosstopic_sparse::CsrMatrix;
use fearless_simd::Level;

use super::language_state::{LanguageState, scatter};
use super::selector::SelectorState;
use super::soft_links::SoftLinks;
use super::word_transfer::Forest;
use super::{Kernel, Position, Sampler, SeedPriors, WarmStart};
use crate::corpus::{Language, compute_tuple_lengths};
use crate::random::Random;
use crate::table::{Row, Table};

#[derive(Clone, Debug)]
pub struct Settings {
    pub topic_count: usize,
    /// The Dirichlet prior of each topic in a document, not the sum over the topics.
    pub alpha: f64,
    /// The Dirichlet prior of each word in a topic.
    pub beta: f64,
    pub seed: u64,
    /// `None` chooses a kernel for each language, from its size and the topic count.
    pub kernel: Option<Kernel>,
    /// The number of document groups and of vocabulary slices. `None` chooses it for each language.
    pub partition_count: Option<usize>,
    /// The SIMD level affects the speed and not the result.
    pub level: Level,
}

/// Cross-language transfers in addition to DOCLINK, which the tuples of the corpus define. They can be
/// combined freely.
#[derive(Clone, Debug, Default)]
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

/// The translation pairs of two languages.
#[derive(Clone, Debug)]
pub struct WordPairs {
    pub languages: [usize; 2],
    /// A row for each word of the first language and a column for each word of the second. Weights are
    /// in (0, 1].
    pub pairs: CsrMatrix,
}

/// The mutable state of a sampler between two sweeps.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub sweep_count: usize,
    pub alpha: Vec<f64>,
    pub beta: Vec<f64>,
    /// For each language, the topic of each token, ordered by tuple and then by word.
    pub assignments: Vec<Vec<u16>>,
    /// For each half of each VOCLINK tree, ordered by language, a paths x topics matrix of the counts
    /// that it transfers.
    pub outgoing_counts: Vec<CsrMatrix>,
    /// Each language's own word-topic counts, summed over the samples. Empty before the first sample.
    pub sample_sums: Vec<CsrMatrix>,
    /// Likewise, the word-topic counts that VOCLINK transfers to each language.
    pub transferred_sums: Vec<CsrMatrix>,
    pub sample_count: usize,
}

impl Sampler {
    /// Creates a sampler whose initial topics are random, unless a warm start or seed words guide them.
    pub fn new(corpus: &[Language], transfers: Transfers, settings: &Settings) -> Self {
        let mut sampler = Self::unassigned(corpus, transfers, settings);
        for language in 0..corpus.len() {
            let mut random = Random::keyed(settings.seed, [language]);
            let sample_topic = |(tuple, word, _)| {
                (sampler.warm_start.as_ref())
                    .and_then(|start| start.sample_initial_topic(language, word as usize, &mut random))
                    .or_else(|| sampler.seeds.as_ref()?.sample_initial_topic(tuple, &mut random))
                    .unwrap_or_else(|| random.next_below(settings.topic_count)) as u16
            };
            let topics = sampler.languages[language].tokens().map(sample_topic).collect();
            sampler.assign_topics(language, topics);
            sampler.sample_paths(language, 0);
        }
        sampler
    }

    /// Restores a sampler from `snapshot`. Given the arguments of the original sampler, it continues with
    /// the same draws.
    pub fn resume(
        corpus: &[Language],
        transfers: Transfers,
        settings: &Settings,
        snapshot: Snapshot,
    ) -> Self {
        let Snapshot {
            sweep_count,
            alpha,
            beta,
            assignments,
            outgoing_counts,
            sample_sums,
            transferred_sums,
            sample_count,
        } = snapshot;
        let mut sampler = Self::unassigned(corpus, transfers, settings);
        sampler.position.sweep = sweep_count;
        for (language, (topics, beta)) in assignments.into_iter().zip(beta).enumerate() {
            let topics = scatter(sampler.languages[language].compute_canonical_order(), &topics);
            sampler.assign_topics(language, topics);
            sampler.languages[language].set_beta(beta);
        }
        for (half, counts) in sampler.forest.halves.iter_mut().flatten().zip(outgoing_counts) {
            half.outgoing_counts = counts;
        }
        Self { alpha, sample_sums, transferred_sums, sample_count, ..sampler }
    }

    /// Copies the mutable state. It must be called between sweeps.
    pub fn snapshot(&self) -> Snapshot {
        let halves = self.forest.halves.iter().flatten();
        Snapshot {
            sweep_count: self.sweep_count(),
            alpha: self.alpha.clone(),
            beta: self.beta(),
            assignments: self.languages.iter().map(LanguageState::canonical_assignments).collect(),
            outgoing_counts: halves.map(|half| half.outgoing_counts.clone()).collect(),
            sample_sums: self.sample_sums.clone(),
            transferred_sums: self.transferred_sums.clone(),
            sample_count: self.sample_count,
        }
    }

    /// Allocates a sampler whose tokens have no topics yet.
    fn unassigned(corpus: &[Language], transfers: Transfers, settings: &Settings) -> Self {
        let topic_count = settings.topic_count;
        let tuple_lengths = compute_tuple_lengths(corpus);
        let tuple_count = tuple_lengths.len();
        let capacities = compute_list_capacities(corpus, &transfers);
        let Transfers { chi, soft_links, word_pairs, seeds, warm_start } = transfers;
        let forest = Forest::new(corpus, word_pairs);

        let build_state = |index: usize| {
            let (language, halves) = (&corpus[index], &forest.halves[index]);
            let beta = warm_start.as_ref().map_or(settings.beta, |start| start.beta[index]);
            LanguageState::new(
                language,
                tuple_count,
                halves,
                &capacities[index],
                &Settings { beta, ..*settings },
            )
        };
        let build_selector = |language| Some(SelectorState::new(language, &tuple_lengths, topic_count, chi?));
        let allocate_tuple_table = |is_used| Table::zeros(if is_used { tuple_count } else { 0 }, topic_count);
        Self {
            seed: settings.seed,
            level: settings.level,
            alpha: warm_start.as_ref().map_or(vec![settings.alpha; topic_count], |start| start.alpha.clone()),
            tuple_topic_counts: Table::zeros(tuple_count, topic_count),
            tuple_lengths: tuple_lengths.iter().map(|&length| length as u32).collect(),
            languages: (0..corpus.len()).map(build_state).collect(),
            selector_states: corpus.iter().filter_map(build_selector).collect(),
            cached_factors: allocate_tuple_table(chi.is_some()),
            soft_link_priors: allocate_tuple_table(!soft_links.is_empty()),
            soft_links: (corpus.iter().zip(soft_links))
                .map(|(language, links)| SoftLinks::new(language, links))
                .collect(),
            forest,
            seeds,
            warm_start,
            position: Position::default(),
            sample_sums: Vec::new(),
            transferred_sums: Vec::new(),
            sample_count: 0,
        }
    }

    /// Assigns the initial `topics`, in block order, to the tokens of `language` and counts them. A warm start
    /// adds the counts that apply at the current sweep.
    fn assign_topics(&mut self, language: usize, topics: Vec<u16>) {
        self.languages[language].assign_topics(topics);
        if let Some(start) = &self.warm_start {
            self.languages[language].add_pseudo_counts(&start.carried_counts[language], 1.0);
            if self.position.sweep < start.anchor_sweep_count {
                self.languages[language].add_pseudo_counts(&start.anchor_counts[language], 1.0);
            }
        }
        let document_counts = self.selector_states.get_mut(language).map(|state| &mut state.document_counts);
        for table in document_counts.into_iter().chain([&mut self.tuple_topic_counts]) {
            self.languages[language]
                .tokens()
                .for_each(|(tuple, _, topic)| *table.row_mut(tuple).at_mut(topic.into()) += 1.0);
        }
    }
}

/// Returns, for each word of each language, an upper bound on the number of topics with a nonzero count:
/// one for each of its tokens, each token of its translations, and each topic that it seeds. The counts of
/// a warm start are tokens too.
fn compute_list_capacities(corpus: &[Language], transfers: &Transfers) -> Vec<Vec<usize>> {
    let mut frequencies: Vec<_> = corpus.iter().map(Language::count_words).collect();
    if let Some(start) = &transfers.warm_start {
        for (language, frequencies) in frequencies.iter_mut().enumerate() {
            frequencies
                .iter_mut()
                .zip(start.count_words(language))
                .for_each(|(total, count)| *total += count);
        }
    }
    let mut capacities = frequencies.clone();
    let pseudo_counts = transfers.seeds.iter().flat_map(|seeds| &seeds.pseudo_counts);
    for (capacities, pseudo_counts) in capacities.iter_mut().zip(pseudo_counts) {
        pseudo_counts.entries().for_each(|(word, _, _)| capacities[word] += 1);
    }
    for &WordPairs { languages: [source, target], ref pairs } in &transfers.word_pairs {
        for (source_word, target_word, _) in pairs.entries() {
            capacities[source][source_word] += frequencies[target][target_word];
            capacities[target][target_word] += frequencies[source][source_word];
        }
    }
    capacities
}
