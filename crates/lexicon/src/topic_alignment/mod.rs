//! The alignment score of a topic between two languages: its correlation over pairs of translations.
//!
//! Training makes linked documents agree, and paired words too, even if they are not translations. So the
//! score compares neither. It compares the contexts of a word and of its translations, without the tokens of
//! those words, and in documents that are not linked to each other: the linked documents are divided into
//! two folds, and each fold of one language is compared with the other fold of the other language.
//!
//! Scores over the links themselves are optimistic. They are used only without word pairs, or if the links are
//! verified and the corpus is too small for contexts to agree.

mod contexts;
mod correlation;

use crosstopic_sparse::{CsrMatrix, CsrView, RaggedArray, RaggedView};

use self::contexts::WordContexts;
use self::correlation::TopicCorrelations;
use crate::{Link, sample_documents, sample_evenly};

/// A language pair with fewer effective pairs of words or documents than this gets no score.
const MIN_PAIRS: f64 = 10.0;
/// Below this median, the scores of contexts are mostly noise.
const MIN_INFORMATIVE_MEDIAN: f64 = 0.3;
/// The sample of a language has this many tokens, and `TOKENS_PER_TOPIC` more for each topic.
const BASE_SAMPLE_TOKENS: usize = 200_000;
const TOKENS_PER_TOPIC: usize = 3000;
/// The number of topic proportions to infer in a language, which bounds the memory for short documents.
const MAX_PROPORTIONS: usize = 8_000_000;
const MAX_DOCUMENT_TOKENS: usize = 1000;
/// The number of a language's most frequent words whose contexts are compared, unless `MAX_CONTEXT_CELLS`
/// allows fewer.
const CONTEXT_WORD_COUNT: usize = 10_000;
const MAX_CONTEXT_CELLS: usize = 4_000_000;
/// The links of a pair are sampled so as to observe each topic about this many times.
const LINKS_PER_TOPIC: usize = 20;
const MIN_SAMPLED_LINKS: usize = 1000;
/// Documents are inferred without their rarer words. Training assigns those to whichever topics the supervision
/// demands, so they would confirm false supervision.
const MIN_WORD_FREQUENCY: f64 = 6.0;

/// The trained topics of one language, without transferred counts.
pub struct LanguageTopics {
    pub counts: CsrMatrix,
    pub beta: f64,
}

impl LanguageTopics {
    fn compute_denominators(&self, topic_count: usize) -> Vec<f32> {
        let prior = self.counts.row_count() as f64 * self.beta;
        self.counts.view().column_sums(topic_count).iter().map(|total| (total + prior) as f32).collect()
    }
}

/// The translations known between two languages.
pub struct LanguagePair<'a> {
    pub languages: [usize; 2],
    pub links: &'a [Link],
    /// Whether the links passed their test, and join most documents of both languages.
    pub is_parallel: bool,
    /// A row for each word of the first language, and a column for each word of the second.
    pub translations: Option<CsrView<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    Links,
    Lexicon,
}

#[derive(Debug, PartialEq)]
pub struct PairScores {
    pub evidence: Evidence,
    /// The score of each topic, in [0, 1]. A negative correlation scores 0, the chance level.
    pub scores: Vec<f64>,
    /// The standard deviation of a correlation if the pairs of translations are permuted at random.
    pub null_deviation: f64,
}

impl PairScores {
    fn is_mostly_noise(&self) -> bool {
        2 * self.scores.iter().filter(|&&score| score < MIN_INFORMATIVE_MEDIAN).count() > self.scores.len()
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct AlignmentScores {
    /// The scores for each pair, or `None` if it has too little evidence.
    pub pairs: Vec<Option<PairScores>>,
    /// For each language that has topics, the mean proportion of each topic in its documents.
    pub mean_proportions: Vec<Option<Vec<f64>>>,
}

/// The part of the training corpus that the scores need, so that the corpus can be freed before training.
pub struct AlignmentSample {
    topic_count: usize,
    languages: Vec<LanguageSample>,
    pairs: Vec<PairSample>,
}

struct LanguageSample {
    documents: RaggedArray,
    /// The fold of each sampled document, or `None` for an unlinked one, which is in both.
    folds: Vec<Option<bool>>,
}

struct PairSample {
    languages: [usize; 2],
    is_parallel: bool,
    /// Row `i` of each array is a document of link `i`.
    linked_documents: [RaggedArray; 2],
    /// The translations between the words that have contexts, in each direction.
    translations: Option<[CsrMatrix; 2]>,
}

impl AlignmentSample {
    /// `corpus` holds the training documents of each language, with word ids in descending order of frequency.
    pub fn new(corpus: &[RaggedView], pairs: &[LanguagePair], topic_count: usize) -> Self {
        let copy_documents = |language: usize, indices: &mut dyn Iterator<Item = usize>| -> RaggedArray {
            indices
                .map(|index| corpus[language].row(index).iter().copied().take(MAX_DOCUMENT_TOKENS))
                .collect()
        };
        let sample_language = |(language, folds): (usize, Vec<Option<bool>>)| {
            let token_count = BASE_SAMPLE_TOKENS + TOKENS_PER_TOPIC * topic_count;
            let indices = sample_documents(corpus[language], token_count, MAX_DOCUMENT_TOKENS);
            let stride = (indices.clone().count() * topic_count).div_ceil(MAX_PROPORTIONS);
            let indices = indices.step_by(stride.max(1));
            let documents = copy_documents(language, &mut indices.clone());
            LanguageSample { documents, folds: indices.map(|index| folds[index]).collect() }
        };
        let sample_pair = |&LanguagePair { languages, links, is_parallel, translations }: &LanguagePair| {
            let indices = sample_evenly(links.len(), MIN_SAMPLED_LINKS.max(LINKS_PER_TOPIC * topic_count));
            let linked_documents = [0, 1].map(|position| {
                copy_documents(
                    languages[position],
                    &mut indices.clone().map(|link| links[link][position] as usize),
                )
            });
            let word_count = count_context_words(topic_count);
            let forward =
                translations.map(|table| table.cropped(table.row_count().min(word_count), word_count));
            let translations =
                forward.map(|table| (table.transposed(word_count), table)).map(|(b, f)| [f, b]);
            PairSample { languages, is_parallel, linked_documents, translations }
        };
        Self {
            topic_count,
            languages: assign_folds(corpus, pairs).into_iter().enumerate().map(sample_language).collect(),
            pairs: pairs.iter().map(sample_pair).collect(),
        }
    }

    /// Scores the language pairs under a trained model.
    ///
    /// `topics` is `None` for each language that is in no pair. `infer(topics, documents)` returns the topic
    /// proportions of each document, concatenated, or `None` to cancel.
    pub fn score(
        &self,
        topics: &[Option<LanguageTopics>],
        alpha: &[f64],
        infer: impl Fn(&LanguageTopics, &RaggedArray) -> Option<Vec<f64>>,
    ) -> Option<AlignmentScores> {
        let alpha_sum: f64 = alpha.iter().sum();
        let infer = |topics: &LanguageTopics, documents: &RaggedArray| {
            let is_frequent = find_frequent_words(documents, &topics.counts);
            let keep_frequent = |tokens: &'_ [u32]| -> Vec<u32> {
                tokens.iter().copied().filter(|&word| is_frequent[word as usize]).collect()
            };
            let documents: RaggedArray = documents.iter().map(keep_frequent).collect();
            Some(InferredDocuments {
                topic_count: self.topic_count,
                proportions: infer(topics, &documents)?.into_iter().map(|value| value as f32).collect(),
                masses: documents.iter().map(|tokens| (tokens.len() as f64 + alpha_sum) as f32).collect(),
                is_frequent,
            })
        };
        let mut result = AlignmentScores::default();
        let mut contexts = Vec::new();
        for (sample, topics) in self.languages.iter().zip(topics) {
            let (mut mean_proportions, mut fold_contexts) = (None, Vec::new());
            if let Some(topics) = topics {
                let inferred = infer(topics, &sample.documents)?;
                mean_proportions = Some(inferred.compute_mean_proportions());
                fold_contexts = sample.compute_contexts(topics, &inferred);
            }
            result.mean_proportions.push(mean_proportions);
            contexts.push(fold_contexts);
        }

        for pair in &self.pairs {
            let mut scores = pair.score_words(pair.languages.map(|language| contexts[language].as_slice()));
            if scores.as_ref().is_none_or(|scores| pair.is_parallel && scores.is_mostly_noise()) {
                let [first, second] = [0, 1].map(|position| {
                    let topics =
                        topics[pair.languages[position]].as_ref().expect("the language is in a pair");
                    infer(topics, &pair.linked_documents[position])
                });
                scores = average_correlations(Evidence::Links, &[first?.correlate(&second?)]).or(scores);
            }
            result.pairs.push(scores);
        }
        Some(result)
    }
}

impl LanguageSample {
    /// Returns the word contexts of each fold. A language without links has one fold.
    fn compute_contexts(&self, topics: &LanguageTopics, inferred: &InferredDocuments) -> Vec<WordContexts> {
        let word_count = count_context_words(inferred.topic_count).min(topics.counts.row_count());
        let tokens =
            self.documents.iter().enumerate().flat_map(|(document, tokens)| {
                tokens.iter().map(move |&word| (word as usize, document, 1.0))
            });
        let postings =
            CsrMatrix::from_entries(word_count, tokens.filter(|token| token.0 < word_count), |a, b| a + b);
        let folds: &[bool] = if self.folds.iter().any(Option::is_some) { &[false, true] } else { &[false] };
        let compute_fold = |&fold: &bool| {
            WordContexts::new(topics, inferred, postings.view(), |document| {
                self.folds[document] != Some(!fold)
            })
        };
        folds.iter().map(compute_fold).collect()
    }
}

impl PairSample {
    fn score_words(&self, [first, second]: [&[WordContexts]; 2]) -> Option<PairScores> {
        let [forward, backward] = self.translations.as_ref()?;
        let compare_folds = |fold: usize| {
            let (first, second) = (&first[fold % first.len()], &second[(fold + 1) % second.len()]);
            rayon::join(
                || first.correlate(second, forward.view()),
                || second.correlate(first, backward.view()),
            )
        };
        let comparisons = (0..first.len().max(second.len())).map(compare_folds).flat_map(<[_; 2]>::from);
        average_correlations(Evidence::Lexicon, &Vec::from_iter(comparisons))
    }
}

/// The topic proportions of some documents of one language.
struct InferredDocuments {
    topic_count: usize,
    proportions: Vec<f32>,
    /// For each document, its tokens plus the prior's total. The product with a proportion is a topic count.
    masses: Vec<f32>,
    /// For each word, whether inference used it.
    is_frequent: Vec<bool>,
}

impl InferredDocuments {
    fn proportions(&self, document: usize) -> &[f32] {
        &self.proportions[document * self.topic_count..][..self.topic_count]
    }

    fn compute_mean_proportions(&self) -> Vec<f64> {
        let mut means = vec![0.0; self.topic_count];
        for row in self.proportions.chunks(self.topic_count) {
            means
                .iter_mut()
                .zip(row)
                .for_each(|(mean, &value)| *mean += f64::from(value) / self.masses.len() as f64);
        }
        means
    }

    /// Correlates each document with the same document of `other`.
    fn correlate(&self, other: &Self) -> TopicCorrelations {
        let mut correlations = TopicCorrelations::new(self.topic_count);
        (0..self.masses.len())
            .for_each(|link| correlations.add(self.proportions(link), other.proportions(link), 1.0));
        correlations
    }
}

fn count_context_words(topic_count: usize) -> usize {
    CONTEXT_WORD_COUNT.min(MAX_CONTEXT_CELLS / topic_count)
}

/// Gives each linked document a random fold, which is that of the documents that it is linked to.
fn assign_folds(corpus: &[RaggedView], pairs: &[LanguagePair]) -> Vec<Vec<Option<bool>>> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut folds: Vec<_> = corpus.iter().map(|documents| vec![None; documents.row_count()]).collect();
    for &LanguagePair { languages: [first, second], links, .. } in pairs {
        for [a, b] in links.iter().map(|link| link.map(|document| document as usize)) {
            let fold = folds[first][a].or(folds[second][b]).unwrap_or_else(|| random.bool());
            folds[first][a].get_or_insert(fold);
            folds[second][b].get_or_insert(fold);
        }
    }
    folds
}

/// Every word of a small corpus is rare, so the limit is lowered to keep a quarter of the tokens of `documents`.
fn find_frequent_words(documents: &RaggedArray, word_topic_counts: &CsrMatrix) -> Vec<bool> {
    let frequencies = word_topic_counts.view().row_sums();
    let mut token_frequencies: Vec<f64> =
        documents.values.iter().map(|&word| frequencies[word as usize]).collect();
    let mut limit = MIN_WORD_FREQUENCY;
    if !token_frequencies.is_empty() {
        let upper_quartile = 3 * token_frequencies.len() / 4;
        limit = limit.min(*token_frequencies.select_nth_unstable_by(upper_quartile, f64::total_cmp).1);
    }
    // Averaging over samples leaves a rounding error in the frequencies.
    frequencies.iter().map(|frequency| frequency.round() >= limit.round()).collect()
}

/// Averages several estimates from the same translations. Returns `None` if they have too few observations.
fn average_correlations(evidence: Evidence, estimates: &[TopicCorrelations]) -> Option<PairScores> {
    let estimate_count = estimates.len() as f64;
    let pair_count = estimates.iter().map(TopicCorrelations::effective_count).sum::<f64>() / estimate_count;
    if pair_count < MIN_PAIRS {
        return None;
    }
    let sums =
        estimates.iter().map(TopicCorrelations::compute_coefficients).reduce(|sums, coefficients| {
            sums.iter().zip(coefficients).map(|(sum, coefficient)| sum + coefficient).collect()
        })?;
    let scores = sums.iter().map(|sum| (sum / estimate_count).clamp(0.0, 1.0)).collect();
    Some(PairScores { evidence, scores, null_deviation: 1.0 / (pair_count - 1.0).sqrt() })
}
