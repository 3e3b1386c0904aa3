//! What the kernels share: each step computes the weights of 16 tokens, one in each SIMD lane, and draws
//! for all 16 at once.
//!
//! ```text
//! for each lane:             compute the weight of the token's current topic, without the token
//!                            accumulate the weights of the other topics, by vectors, into column sums
//! across lanes:              total each lane's columns and draw a target; a token keeps its topic
//!                            if the target is not below that total
//! for each reassigned lane:  sample a topic within the target's column, and update the counts
//! ```
//!
//! No draw depends on the previous one, and a token that keeps its topic costs no search and no write.
//! This is an approximation: the lanes of a step do not see each other's reassignments, and the topic
//! totals are a few steps stale. Each lane processes its own contiguous run of the block, so two lanes
//! mostly share a word or a document only if it is so frequent, or so long, that one token is negligible.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::Token;
use crate::simd::{WIDTH, iter_set_bits, transpose};

pub const LANES: usize = WIDTH;

/// Splits `tokens` into `lane_count` contiguous runs and interleaves them, so that every `lane_count`
/// consecutive tokens are one step.
pub fn interleave_runs(tokens: &mut [Token], lane_count: usize) {
    let runs = tokens.to_vec();
    let indices = (0..lane_count).flat_map(|lane| (lane..runs.len()).step_by(lane_count));
    for (index, &token) in indices.zip(&runs) {
        tokens[index] = token;
    }
}

/// Iterates over the lanes whose bit is set in `mask`. The modulo lets the compiler omit bounds checks.
#[inline(always)]
pub fn iter_lanes(mask: u64) -> impl Iterator<Item = usize> {
    iter_set_bits(mask).map(|lane| lane % LANES)
}

/// Prefix sums over the columns of each lane: vector `c` has each lane's sum of the columns `0..=c`.
pub struct ColumnPrefixSums<S: Simd, const COLUMNS: usize>([f32x16<S>; COLUMNS]);

impl<S: Simd, const COLUMNS: usize> ColumnPrefixSums<S, COLUMNS> {
    /// `column_sums` is a row-major lanes x `COLUMNS` matrix.
    #[inline(always)]
    pub fn new(column_sums: [f32x16<S>; COLUMNS]) -> Self {
        let mut sums = transpose(column_sums);
        for column in 1..COLUMNS {
            sums[column] += sums[column - 1];
        }
        Self(sums)
    }

    /// Returns each lane's sum over all columns.
    #[inline(always)]
    pub fn totals(&self) -> f32x16<S> {
        self.0[COLUMNS - 1]
    }

    /// Returns the column that contains each lane's target, provided that it is below the lane's total.
    #[inline(always)]
    pub fn find_columns(&self, simd: S, targets: f32x16<S>) -> [i32; LANES] {
        let mut columns = i32x16::splat(simd, 0);
        for sums in &self.0[..COLUMNS - 1] {
            // A true comparison is -1 as a vector element.
            columns -= sums.simd_le(targets).to_vector();
        }
        columns.to_array()
    }
}

/// Samples an entry of `column` in proportion to its weight, and returns its row-major index.
/// `cumulative_weights` has one lane's weights summed down each column, so its last row has the column sums.
#[inline(always)]
pub fn sample_in_column<const COLUMNS: usize>(
    cumulative_weights: &[[f32; COLUMNS]],
    column: i32,
    uniform: f32,
) -> usize {
    let (column, last) = (column as usize % COLUMNS, cumulative_weights.len() - 1);
    let target = cumulative_weights[last][column] * uniform;
    let row: usize = cumulative_weights[..last].iter().map(|sums| usize::from(sums[column] <= target)).sum();
    row * COLUMNS + column
}
