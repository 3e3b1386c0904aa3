//! The word factor, `(n_lwk + beta) / (n_lk + V_l*beta)`, and the topic totals in its denominator.

use super::view::View;
use crate::simd::{Chunk, WIDTH};
use crate::table::Row;

/// Returns the word factor of a word with `word_counts` and `word_prior`. `inverse` is the row of
/// [`TopicTotals`] that matches `view`.
#[inline(always)]
pub fn compute_word_factor<V: View>(
    view: V,
    word_counts: &[Chunk],
    word_prior: f32,
    inverse: &[Chunk],
) -> V::Value {
    (view.read_count(word_counts) + word_prior) * view.read(inverse)
}

/// A block's private copy of one language's topic totals, with the reciprocals of the denominators.
pub struct TopicTotals {
    /// `n_lk`
    pub counts: Vec<i32>,
    /// The sum of the priors of all words, which is `V_l*beta` without VOCLINK.
    prior_sum: f32,
    /// `1 / denominator`. It is zero in the padding, so that topics past the last have zero weight.
    pub inverse: Vec<Chunk>,
    /// `1 / (denominator - 1)`, for the current topic of the token being sampled.
    pub leave_one_out_inverse: Vec<Chunk>,
}

impl TopicTotals {
    #[inline(always)]
    pub fn new(counts: &[i32], prior_sum: f32) -> Self {
        let zeros = vec![Chunk::default(); counts.len().div_ceil(WIDTH)];
        let mut totals =
            Self { counts: counts.to_vec(), prior_sum, inverse: zeros.clone(), leave_one_out_inverse: zeros };
        totals.refresh_all();
        totals
    }

    /// Moves one token between topics. Their reciprocals are stale until they are refreshed.
    #[inline(always)]
    pub fn move_token(&mut self, from: usize, to: usize) {
        self.counts[from] -= 1;
        self.counts[to] += 1;
    }

    /// Recomputes the reciprocals of `topic`.
    #[inline(always)]
    pub fn refresh_topic(&mut self, topic: usize) {
        (*self.inverse.at_mut(topic), *self.leave_one_out_inverse.at_mut(topic)) =
            compute_reciprocals(self.counts[topic], self.prior_sum);
    }

    /// Recomputes the reciprocals of all topics.
    #[inline(always)]
    pub fn refresh_all(&mut self) {
        let chunks = self.inverse.iter_mut().zip(&mut self.leave_one_out_inverse);
        for (counts, (inverse, leave_one_out_inverse)) in self.counts.chunks(WIDTH).zip(chunks) {
            for (i, &count) in counts.iter().enumerate() {
                (inverse.0[i], leave_one_out_inverse.0[i]) = compute_reciprocals(count, self.prior_sum);
            }
        }
    }
}

#[inline(always)]
fn compute_reciprocals(count: i32, prior_sum: f32) -> (f32, f32) {
    (1.0 / (count as f32 + prior_sum), 1.0 / ((count - 1) as f32 + prior_sum))
}
