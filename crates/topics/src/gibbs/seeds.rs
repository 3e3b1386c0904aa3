//! Seed words: pseudo-counts that keep them in their topics, and an initialisation biased to those topics.

use std::collections::BTreeMap;

use crosstopic_sparse::CsrMatrix;

use crate::corpus::{Language, count_tuples};
use crate::random::Random;

/// The theme that seed words describe is assumed to have at least this many tokens per seed token.
const THEME_TOKENS_PER_SEED_TOKEN: f64 = 5.0;
/// At this fraction of seed tokens, half of the tokens of a tuple start in the seeded topics.
const HALF_SATURATION_DENSITY: f64 = 0.01;
/// A pseudo-count plus the word's own count must be exact as an `f32`.
const MAX_PSEUDO_COUNT: f64 = (1 << 22) as f64;

/// What seed words add to a sampler.
#[derive(Clone, Debug)]
pub struct SeedPriors {
    /// For each language, a words x topics matrix of integer pseudo-counts.
    pub pseudo_counts: Vec<CsrMatrix>,
    /// A tuples x topics matrix: the probability that a token is initialised to the topic. The remaining
    /// probability of a row is uniform over all topics.
    pub initial_probabilities: CsrMatrix,
}

impl SeedPriors {
    /// `seed_words` has a words x topics matrix for each language, with an entry where a word seeds a
    /// topic. Its value is the number of tokens that an occurrence of the seed contributes to a document: 1 for
    /// a word, and more for a phrase, whose words are counted too. `weight` multiplies the pseudo-counts.
    pub fn new(corpus: &[Language], seed_words: Vec<CsrMatrix>, topic_count: usize, weight: f64) -> Self {
        let initial_probabilities = compute_initial_probabilities(corpus, &seed_words);
        let pseudo_counts = (corpus.iter().zip(seed_words))
            .map(|(language, seed_words)| compute_pseudo_counts(language, seed_words, topic_count, weight))
            .collect();
        Self { pseudo_counts, initial_probabilities }
    }

    /// Samples the initial topic of a token of `tuple`. Returns `None` if it is to be drawn uniformly.
    pub(super) fn sample_initial_topic(&self, tuple: usize, random: &mut Random) -> Option<usize> {
        let mut remainder = random.next_uniforms()[0];
        self.initial_probabilities.row(tuple).find_map(|(topic, probability)| {
            remainder -= probability;
            (remainder < 0.0).then_some(topic)
        })
    }
}

/// Frequent seed words get pseudo-counts equal to their frequencies, since larger ones would displace
/// the topic's other words. Rare seed words describe a theme smaller than an average topic, which a
/// larger theme would take over, so their pseudo-counts are scaled up to fill the difference.
fn compute_pseudo_counts(
    language: &Language,
    seed_words: CsrMatrix,
    topic_count: usize,
    weight: f64,
) -> CsrMatrix {
    let frequencies = language.count_words();
    // After a warm start, the vocabulary can have words that the corpus lacks.
    let seed_words = seed_words.view().filter_map(|word, _, count| (frequencies[word] > 0).then_some(count));
    let mut seed_token_counts = vec![0.0; topic_count];
    for (word, topic, token_count) in seed_words.entries() {
        seed_token_counts[topic] += f64::from(token_count) * frequencies[word] as f64;
    }
    let mean_topic_size = language.token_count() as f64 / topic_count as f64;
    let compute_pseudo_count = |(word, topic, _): (usize, usize, f32)| {
        let deficit = mean_topic_size - THEME_TOKENS_PER_SEED_TOKEN * seed_token_counts[topic];
        let multiplier = weight * (deficit / seed_token_counts[topic]).max(1.0);
        (multiplier * frequencies[word] as f64).ceil().min(MAX_PSEUDO_COUNT) as f32
    };
    CsrMatrix { values: seed_words.entries().map(compute_pseudo_count).collect(), ..seed_words }
}

/// Topics form during the first sweeps, when a few seed tokens are indistinguishable from noise. So the
/// tokens of a tuple start in seeded topic `k` with probability `s_k / (sum of s + HALF_SATURATION_DENSITY)`,
/// where `s_k` is the fraction of a document's tokens that seed `k`, summed over the tuple's documents.
fn compute_initial_probabilities(corpus: &[Language], seed_words: &[CsrMatrix]) -> CsrMatrix {
    let mut densities = BTreeMap::<(usize, usize), f32>::new();
    let mut total_densities = vec![0.0; count_tuples(corpus)];
    for (language, seed_words) in corpus.iter().zip(seed_words) {
        for (tuple, words) in language.iter() {
            let token_density = 1.0 / words.len() as f64;
            for (topic, token_count) in words.iter().flat_map(|&word| seed_words.row(word as usize)) {
                let density = f64::from(token_count) * token_density;
                *densities.entry((tuple, topic)).or_default() += density as f32;
                total_densities[tuple] += density;
            }
        }
    }
    let mut probabilities = CsrMatrix::default();
    for (tuple, total_density) in total_densities.into_iter().enumerate() {
        for (&(_, topic), &density) in densities.range((tuple, 0)..(tuple + 1, 0)) {
            probabilities
                .push(topic, (f64::from(density) / (total_density + HALF_SATURATION_DENSITY)) as f32);
        }
        probabilities.end_row();
    }
    probabilities
}
