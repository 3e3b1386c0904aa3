//! Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), compatible with KenLM's `lmplz`.
//!
//! With the adjusted counts `c` and the discounts `D`:
//!
//! ```text
//! T(h)   = sum over w of c(hw)
//! bo(h)  = sum over w of D(c(hw)) / T(h)
//! p(w|h) = (c(hw) - D(c(hw))) / T(h) + bo(h) * p(w|h')
//! ```

use crosstopic_text::{Interner, SurfaceFormCorpus};
use rayon::prelude::*;

use crate::counts::{NgramCounts, count_ngrams};
use crate::error::{MemoryBudgetError, ReservedTokenError};
use crate::model::{END_MARKER, LOG_ZERO, Model, START_MARKER, UNKNOWN_MARKER, Weights};
use crate::trie::{ROOT, to_index_range, to_unigram_node};

const MARKERS: [&str; 3] = [UNKNOWN_MARKER, START_MARKER, END_MARKER];
const UNKNOWN_ID: u32 = 0;
const START_ID: u32 = 1;
const END_ID: u32 = 2;

/// The discounts for the counts 0, 1, 2 and 3 or more.
type Discounts = [f64; 4];

const FALLBACK_DISCOUNTS: Discounts = [0.0, 0.5, 1.0, 1.5];

/// The training sentences, concatenated with their markers.
pub struct Corpus {
    vocabulary: Interner,
    tokens: Vec<u32>,
}

pub struct Estimate {
    pub model: Model,
    /// The orders whose discounts could not be estimated, and are 0.5, 1 and 1.5.
    pub fallback_orders: Vec<usize>,
}

impl Default for Corpus {
    fn default() -> Self {
        Self { vocabulary: MARKERS.into_iter().collect(), tokens: Vec::new() }
    }
}

impl Corpus {
    /// Appends each document of `sentences` as one sentence.
    pub fn add_sentences(&mut self, sentences: &SurfaceFormCorpus) -> Result<(), ReservedTokenError> {
        reject_markers(sentences)?;
        let word_ids: Vec<u32> =
            sentences.surface_forms.iter().map(|word| self.vocabulary.intern(word)).collect();
        for sentence in sentences.documents.iter() {
            self.tokens.push(START_ID);
            self.tokens.extend(sentence.iter().map(|&form_id| word_ids[form_id as usize]));
            self.tokens.push(END_ID);
        }
        Ok(())
    }

    /// Returns the number of tokens, including markers. The caller must keep `order` times this below 2^32.
    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    /// Estimates a model with n-grams up to `max_order`, in at most `budget_bytes` of memory.
    pub fn estimate(self, max_order: usize, budget_bytes: usize) -> Result<Estimate, MemoryBudgetError> {
        let Self { vocabulary, tokens } = self;
        let NgramCounts { trie, adjusted_counts: mut counts, suffixes } =
            count_ngrams(&tokens, vocabulary.len(), END_ID, max_order, budget_bytes)?;
        drop(tokens);
        // `<s>` is never predicted.
        counts[to_unigram_node(START_ID) as usize] = 0;

        let mut probabilities = vec![0.0f32; trie.node_count()];
        let mut backoffs = vec![1.0f32; trie.history_count()];
        // The root is the suffix of every unigram, so unigrams interpolate with this uniform probability.
        probabilities[ROOT as usize] = 1.0 / (vocabulary.len() - 1) as f32;
        let mut fallback_orders = Vec::new();
        for order in 1..=max_order {
            let discounts =
                estimate_discounts(&counts[to_index_range(&trie.level(order))]).unwrap_or_else(|| {
                    fallback_orders.push(order);
                    FALLBACK_DISCOUNTS
                });
            let get_discount = |count: u32| discounts[count.min(3) as usize];
            for history in trie.level(order - 1) {
                let ngrams = to_index_range(&trie.children(history));
                let total: f64 = counts[ngrams.clone()].iter().copied().map(f64::from).sum();
                if total == 0.0 {
                    continue;
                }
                let backoff = counts[ngrams.clone()].iter().copied().map(get_discount).sum::<f64>() / total;
                backoffs[history as usize] = backoff as f32;
                for ngram in ngrams {
                    let discounted = (f64::from(counts[ngram]) - get_discount(counts[ngram])) / total;
                    let lower_order = f64::from(probabilities[suffixes[ngram] as usize]);
                    probabilities[ngram] = (discounted + backoff * lower_order) as f32;
                }
            }
        }

        let values = probabilities.par_iter_mut().chain(&mut backoffs);
        values.for_each(|value| *value = libm::log10(f64::from(*value)) as f32);
        let mut weights = Weights { log_probabilities: probabilities, log_backoffs: backoffs };
        weights.log_probabilities[to_unigram_node(START_ID) as usize] = LOG_ZERO;
        let model = Model {
            vocabulary: vocabulary.into(),
            weights,
            trie,
            start_id: START_ID,
            end_id: END_ID,
            unknown_id: Some(UNKNOWN_ID),
            ..Model::default()
        };
        Ok(Estimate { model, fallback_orders })
    }
}

/// Returns an error for the first marker in `sentences`, if there is one.
fn reject_markers(sentences: &SurfaceFormCorpus) -> Result<(), ReservedTokenError> {
    // Ids are assigned in order of first occurrence, so the lowest id comes first in the text.
    let first_id = MARKERS.iter().filter_map(|marker| sentences.surface_forms.find(marker)).min();
    let Some(id) = first_id else { return Ok(()) };
    let sentence_index = sentences.documents.iter().position(|words| words.contains(&id)).unwrap_or(0);
    Err(ReservedTokenError { sentence_index, token: sentences.surface_forms.get(id).into() })
}

/// Returns `D_j = j - (j+1) * Y * t_(j+1) / t_j`, where `Y = t_1 / (t_1 + 2 t_2)` and `t_j` is the number of
/// n-grams with count `j`. Returns `None` if some `D_j` is undefined or outside (0, j].
fn estimate_discounts(counts: &[u32]) -> Option<Discounts> {
    let mut count_of_counts = [0u32; 6];
    counts.iter().for_each(|&count| count_of_counts[count.min(5) as usize] += 1);
    let t = count_of_counts.map(f64::from);
    let y = t[1] / (t[1] + 2.0 * t[2]);
    let compute_discount = |j: usize| {
        let discount = j as f64 - (j + 1) as f64 * y * t[j + 1] / t[j];
        (discount > 0.0 && discount <= j as f64).then_some(discount)
    };
    Some([0.0, compute_discount(1)?, compute_discount(2)?, compute_discount(3)?])
}
