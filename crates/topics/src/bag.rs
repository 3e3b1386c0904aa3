//! The inner loop shared by the E-step, the M-step and fold-in: expected topic counts of a bag of rows.

use fearless_simd::{f32x16, prelude::*};

use crate::functions::ln;
use crate::simd::{Chunk, WIDTH, compute_partial_sums, sum_quarters};
use crate::table::{Table, collect_row};

/// The number of rows whose normalizers are computed before any of them is accumulated. It is large
/// enough to pipeline the divisions, and small enough for the rows to stay in the L1 cache.
const BATCH_SIZE: usize = 64;

/// A multiset of the rows of a table. Rows that hold only zeros are skipped.
///
/// In the E-step, the bag is a document's words and the table is `phi`. In the M-step, the bag is a
/// word's documents and the table holds their topic weights.
#[derive(Clone, Copy)]
pub struct Bag<'a> {
    pub table: &'a Table,
    pub row_indices: &'a [u32],
    /// `x_w`: how often each row of `row_indices` occurs in the bag.
    pub multiplicities: &'a [f32],
}

impl Bag<'_> {
    /// Returns topic counts that spread the bag's tokens uniformly over `topic_count` topics.
    pub fn create_uniform_counts(&self, topic_count: usize) -> Vec<Chunk> {
        let count = self.multiplicities.iter().sum::<f32>() / topic_count as f32;
        collect_row(std::iter::repeat_n(count, topic_count))
    }

    /// Sets `counts_k = sum_w x_w*q_wk`, where `q_wk` is proportional to `table_wk*weights_k`.
    #[inline(always)]
    pub fn compute_expected_counts<S: Simd>(&self, simd: S, weights: &[Chunk], counts: &mut [Chunk]) {
        counts.fill(Chunk::default());
        let mut scales = [Chunk::default(); BATCH_SIZE / WIDTH];
        for (rows, multiplicities) in
            self.row_indices.chunks(BATCH_SIZE).zip(self.multiplicities.chunks(BATCH_SIZE))
        {
            for ((scale, rows), multiplicities) in
                scales.iter_mut().zip(rows.chunks(WIDTH)).zip(multiplicities.chunks(WIDTH))
            {
                let normalizers = self.compute_normalizers(simd, rows, weights);
                let quotients = load_padded(simd, multiplicities) / normalizers;
                scale.store(normalizers.simd_gt(0.0).select(quotients, normalizers));
            }
            let scales = bytemuck::cast_slice(&scales);
            let next_chunk = self.add_scaled_rows::<S, 4>(simd, rows, scales, 0, counts);
            let next_chunk = self.add_scaled_rows::<S, 2>(simd, rows, scales, next_chunk, counts);
            self.add_scaled_rows::<S, 1>(simd, rows, scales, next_chunk, counts);
        }
        for (count, weight) in counts.iter_mut().zip(weights) {
            count.store(count.load(simd) * weight.load(simd));
        }
    }

    /// Returns `sum_w x_w*log(sum_k table_wk*weights_k)`.
    #[inline(always)]
    pub fn sum_log_normalizers<S: Simd>(&self, simd: S, weights: &[Chunk]) -> f64 {
        let mut sum = 0.0;
        for (rows, multiplicities) in self.row_indices.chunks(WIDTH).zip(self.multiplicities.chunks(WIDTH)) {
            let normalizers = self.compute_normalizers(simd, rows, weights);
            let terms = load_padded(simd, multiplicities) * ln(normalizers);
            sum += f64::from(normalizers.simd_gt(0.0).select(terms, normalizers).reduce_sum());
        }
        sum
    }

    /// Returns `sum_k table_wk*weights_k` for up to 16 `rows`, which share one horizontal sum.
    #[inline(always)]
    fn compute_normalizers<S: Simd>(&self, simd: S, rows: &[u32], weights: &[Chunk]) -> f32x16<S> {
        let zeros = [f32x16::splat(simd, 0.0); 4];
        let mut partials = zeros;
        // The accumulators of four rows fit in the registers of every instruction set.
        for (partial, rows) in partials.iter_mut().zip(rows.chunks(4)) {
            let row = |index: usize| self.row_chunks(*rows.get(index).unwrap_or(&rows[0]), 0, weights.len());
            let (rows, mut products) = ([row(0), row(1), row(2), row(3)], zeros);
            for (chunk, weight) in weights.iter().enumerate() {
                for (product, row) in products.iter_mut().zip(rows) {
                    *product += row[chunk].load(simd) * weight.load(simd);
                }
            }
            *partial = compute_partial_sums(products);
        }
        sum_quarters(partials)
    }

    /// Adds `rows` times their `scales` to `counts`, starting at `first_chunk` and accumulating `N`
    /// chunks at a time in registers. Returns the index of the first chunk that was not processed.
    #[inline(always)]
    fn add_scaled_rows<S: Simd, const N: usize>(
        &self,
        simd: S,
        rows: &[u32],
        scales: &[f32],
        mut first_chunk: usize,
        counts: &mut [Chunk],
    ) -> usize {
        for counts in counts[first_chunk..].as_chunks_mut::<N>().0 {
            let mut sums = [f32x16::splat(simd, 0.0); N];
            for (&row, &scale) in rows.iter().zip(scales) {
                for (sum, chunk) in sums.iter_mut().zip(self.row_chunks(row, first_chunk, N)) {
                    *sum += chunk.load(simd) * scale;
                }
            }
            for (count, sum) in counts.iter_mut().zip(sums) {
                count.store(count.load(simd) + sum);
            }
            first_chunk += N;
        }
        first_chunk
    }

    #[inline(always)]
    fn row_chunks(&self, row: u32, first_chunk: usize, chunk_count: usize) -> &[Chunk] {
        &self.table.chunks[row as usize * self.table.width + first_chunk..][..chunk_count]
    }
}

/// Loads up to 16 `values`, and fills the remaining lanes with zeros.
#[inline(always)]
fn load_padded<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    match values.first_chunk() {
        Some(full) => f32x16::load_array_ref(simd, full),
        None => {
            f32x16::load_array(simd, std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(0.0)))
        }
    }
}

/// Run-length encodes `sorted_words`: yields each distinct word id with its multiplicity.
pub fn count_runs(sorted_words: &[u32]) -> impl Iterator<Item = (usize, f32)> {
    sorted_words.chunk_by(|a, b| a == b).map(|run| (run[0] as usize, run.len() as f32))
}
