//! Transfer strength (Hao and Paul, section 6.4.3): whether a token's topic distribution is determined
//! more by its document or by its word.
//!
//! With `a` the document factors and `b` the word factors of a token, over all topics, the strength of
//! the token is `cos(a, a*b) / cos(b, a*b)`. Above 1, the document dominates.

use rayon::prelude::*;

use super::document_transfer::{DocumentFactor, DocumentTransfer};
use super::language_state::LanguageState;
use super::totals::{TopicTotals, compute_word_factor};
use super::view::{LeaveOneOut, SingleTopic};
use super::{DocumentGroups, Sampler, Token};
use crate::simd::Chunk;
use crate::table::Row;

impl Sampler {
    /// Returns the mean transfer strength of all tokens, each left out of the counts in turn. It must be
    /// called between sweeps, and leaves the state unchanged.
    pub fn compute_transfer_strength(&mut self) -> f64 {
        let alpha = self.build_alpha_row();
        let mut sum = 0.0;
        for language in 0..self.languages.len() {
            self.apply_transfers(language, &alpha);
            sum += match self.split_documents(language, &alpha) {
                (state, DocumentGroups::Shared(groups)) => sum_strengths(state, &groups),
                (state, DocumentGroups::WithSelector(groups)) => sum_strengths(state, &groups),
            };
            self.add_external_counts(language, -1.0);
        }
        let topic_totals = self.languages.iter().flat_map(|state| &state.topic_totals);
        sum / topic_totals.map(|&total| f64::from(total)).sum::<f64>()
    }
}

/// Sums the strengths of the tokens of one language, in an order that does not depend on the threads.
fn sum_strengths(state: &LanguageState, groups: &[impl DocumentTransfer + Sync]) -> f64 {
    let totals = state.copy_totals();
    let block_sums = state.slices.par_iter().flat_map_iter(|slice| {
        slice.blocks.iter().zip(groups).map(|(tokens, documents)| {
            let mut word_counts = vec![Chunk::default(); totals.inverse.len()];
            let strengths = tokens.iter().map(|&token| {
                let word = token.word as usize;
                word_counts.fill(Chunk::default());
                slice.counts.for_each_nonzero(word, |topic, count| *word_counts.at_mut(topic) = count as f32);
                compute_strength(token, documents, &word_counts, slice.word_priors[word], &totals)
            });
            strengths.sum::<f64>()
        })
    });
    block_sums.collect::<Vec<_>>().iter().sum()
}

fn compute_strength(
    token: Token,
    documents: &impl DocumentTransfer,
    word_counts: &[Chunk],
    word_prior: f32,
    totals: &TopicTotals,
) -> f64 {
    let document = documents.document(token.document as usize, word_counts.len());
    compute_cosine_ratio((0..totals.counts.len()).map(|topic| {
        if topic == usize::from(token.topic) {
            let view = LeaveOneOut(topic);
            (
                document.factor(view),
                compute_word_factor(view, word_counts, word_prior, &totals.leave_one_out_inverse),
            )
        } else {
            let view = SingleTopic(topic);
            (document.factor(view), compute_word_factor(view, word_counts, word_prior, &totals.inverse))
        }
    }))
}

/// Returns `cos(a, a*b) / cos(b, a*b)` from the pairs `(a_k, b_k)`. The norm of `a*b` cancels. Sums are
/// in `f64`, because the square of a small word factor can underflow an `f32`.
pub(super) fn compute_cosine_ratio(factors: impl Iterator<Item = (f32, f32)>) -> f64 {
    let [mut a_dot_weights, mut b_dot_weights, mut a_norm_squared, mut b_norm_squared] = [0.0; 4];
    for (a, b) in factors.map(|(a, b)| (f64::from(a), f64::from(b))) {
        a_dot_weights += a * a * b;
        b_dot_weights += a * b * b;
        a_norm_squared += a * a;
        b_norm_squared += b * b;
    }
    a_dot_weights / b_dot_weights * (b_norm_squared / a_norm_squared).sqrt()
}
