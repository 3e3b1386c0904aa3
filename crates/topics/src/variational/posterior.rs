//! The E-step of one document.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::prior::TreePrior;
use crate::bag::Bag;
use crate::functions::ln;
use crate::simd::Chunk;
use crate::table::Row;

/// The iteration limit of an E-step in training.
pub const MAX_ITERATIONS: usize = 100;
/// An E-step has converged once the mean absolute change of the topic counts is below this value.
const TOLERANCE: f32 = 1e-3;

/// The variational posterior over the topics of a document.
pub struct Posterior {
    /// The document's factor of `q_wk`, which is proportional to `phi_kw*weights_k`.
    pub weights: Vec<Chunk>,
    /// `n_k = sum_w x_w*q_wk`
    pub counts: Vec<Chunk>,
    previous_counts: Vec<Chunk>,
    /// Scratch space with a value for each node of the prior.
    node_buffer: Vec<Chunk>,
}

impl Posterior {
    /// Creates the initial state of an E-step. `weights` is meaningful only after [`Self::fit`].
    pub fn from_counts(counts: Vec<Chunk>) -> Self {
        Self { weights: counts.clone(), previous_counts: counts.clone(), counts, node_buffer: Vec::new() }
    }

    /// Updates the weights and the counts alternately, until convergence or for `max_iterations`.
    pub fn fit(
        &mut self,
        level: Level,
        prior: &TreePrior,
        bag: Bag,
        log_topic_ratio: Option<&[Chunk]>,
        max_iterations: usize,
    ) {
        dispatch!(level, simd => {
            for _ in 0..max_iterations {
                if self.update(simd, prior, bag, log_topic_ratio) < TOLERANCE * prior.topic_count() as f32 {
                    break;
                }
            }
        });
    }

    /// Runs one iteration, and returns the total absolute change of the counts.
    #[inline(always)]
    fn update<S: Simd>(
        &mut self,
        simd: S,
        prior: &TreePrior,
        bag: Bag,
        log_topic_ratio: Option<&[Chunk]>,
    ) -> f32 {
        let Self { weights, counts, previous_counts, node_buffer } = self;
        std::mem::swap(counts, previous_counts);
        prior.compute_topic_weights(simd, previous_counts, log_topic_ratio, node_buffer, weights);
        bag.compute_expected_counts(simd, weights, counts);
        let mut change = f32x16::splat(simd, 0.0);
        for (count, previous) in counts.iter().zip(previous_counts.iter()) {
            change += (count.load(simd) - previous.load(simd)).abs();
        }
        change.reduce_sum()
    }
}

/// Returns the lower bound on `log p(words)` at the `q` defined by `weights` and the optimal `g` for that
/// `q`: `sum_w x_w*log(sum_k phi_kw*weights_k) - sum_k n_k*log weights_k + LB(a + n) - LB(a)`.
///
/// The bound holds for any weights: unconstrained, constrained, or copied from another document.
#[inline(always)]
pub fn compute_lower_bound<S: Simd>(simd: S, prior: &TreePrior, bag: Bag, weights: &[Chunk]) -> f64 {
    let mut counts = weights.to_vec();
    bag.compute_expected_counts(simd, weights, &mut counts);
    let mut weight_terms = f32x16::splat(simd, 0.0);
    for (count, weight) in counts.iter().zip(weights) {
        weight_terms += count.load(simd) * ln(weight.load(simd));
    }
    bag.sum_log_normalizers(simd, weights) - f64::from(weight_terms.reduce_sum())
        + prior.compute_log_evidence(&counts)
}

/// Returns `n_k / N` for each topic, or `None` if `N` is 0.
pub fn normalize_counts(
    counts: &[Chunk],
    topic_count: usize,
) -> Option<impl ExactSizeIterator<Item = f32> + Clone> {
    let total: f32 = (0..topic_count).map(|topic| counts.at(topic)).sum();
    (total > 0.0).then(|| (0..topic_count).map(move |topic| counts.at(topic) / total))
}
