//! The dense kernel: each lane processes a run of words, and computes a weight for every topic.
//!
//! It is the fastest kernel for small topic counts, because the rows of word counts stream through the
//! cache and there is no per-document setup.

use fearless_simd::{Level, dispatch, f32x16, prelude::*, u32x16};

use super::Token;
use super::document_transfer::{DocumentFactor, DocumentTransfer};
use super::lanes::{ColumnPrefixSums, LANES, iter_lanes, sample_in_column};
use super::totals::{TopicTotals, compute_word_factor};
use super::view::{LeaveOneOut, SimdChunk, View};
use crate::random::{Random, RandomLanes};
use crate::simd::{Chunk, WIDTH};
use crate::table::{Row, prefetch_row, row_range};

/// The number of steps between recomputations of the reciprocals of the topic totals.
const STEPS_PER_REFRESH: usize = 16;

pub struct DenseKernel<'a, D> {
    pub documents: D,
    /// `n_lwk`, with a row for each word of the slice.
    pub word_counts: &'a mut [Chunk],
    pub word_priors: &'a [f32],
    pub totals: &'a mut TopicTotals,
}

impl<D: DocumentTransfer> DenseKernel<'_, D> {
    /// Resamples `tokens`, which are 16 interleaved runs, each sorted by word.
    pub fn sweep(self, level: Level, tokens: &mut [Token], random: &mut Random) {
        // A constant row width lets the compiler unroll the loop over chunks.
        macro_rules! specialize_for_widths {
            ($($width:literal)*) => {
                match self.totals.inverse.len() {
                    $($width => dispatch!(level, simd => self.sweep_rows(simd, $width, tokens, random)),)*
                    width => dispatch!(level, simd => self.sweep_rows(simd, width, tokens, random)),
                }
            };
        }
        specialize_for_widths!(1 2 3 4 5 6 7 8 9 10 11)
    }

    /// `width` is the number of chunks in a row of topics.
    #[inline(always)]
    fn sweep_rows<S: Simd>(mut self, simd: S, width: usize, tokens: &mut [Token], random: &mut Random) {
        let mut random = RandomLanes::new(simd, random);
        let cumulative_weights = &mut vec![Chunk::default(); LANES * width][..LANES * width];
        for (step, start) in (0..tokens.len()).step_by(LANES).enumerate() {
            let remaining = &mut tokens[start..];
            // The unused lanes of the last step get a copy of its first token, and are masked out.
            let padded;
            let (step_tokens, active_mask) = match remaining.first_chunk() {
                Some(full) => (full, u64::MAX),
                None => {
                    padded = std::array::from_fn(|lane| *remaining.get(lane).unwrap_or(&remaining[0]));
                    (&padded, (1 << remaining.len()) - 1)
                }
            };
            let current_weights = self.compute_topic_weights(simd, width, step_tokens, cumulative_weights);
            let mut column_sums = [f32x16::splat(simd, 0.0); LANES];
            for (lane, sums) in column_sums.iter_mut().enumerate() {
                *sums = cumulative_weights[lane * width + width - 1].load(simd);
            }
            let prefix_sums = ColumnPrefixSums::new(column_sums);
            let targets = random.next_uniforms() * (prefix_sums.totals() + current_weights.load(simd));
            let reassigned_mask = targets.simd_lt(prefix_sums.totals()).to_bitmask() & active_mask;
            let columns = prefix_sums.find_columns(simd, targets);
            let uniforms = random.next_uniforms().to_array();

            for token in remaining.get(LANES..2 * LANES).unwrap_or_default() {
                prefetch_row(self.word_counts, token.word as usize, width);
                self.documents.prefetch(token.document as usize, width, token.topic.into());
            }
            for lane in iter_lanes(reassigned_mask) {
                let topic = sample_in_column::<WIDTH>(
                    bytemuck::cast_slice(&cumulative_weights[row_range(lane, width)]),
                    columns[lane],
                    uniforms[lane],
                );
                self.reassign_token(width, &mut remaining[lane], topic);
            }
            if step % STEPS_PER_REFRESH == STEPS_PER_REFRESH - 1 {
                self.totals.refresh_all();
            }
        }
    }

    /// Returns the weight of each token's current topic. The weights of its other topics are written to
    /// its row of `cumulative_weights` as running sums over the chunks, so the last chunk has the column
    /// sums.
    #[inline(always)]
    pub fn compute_topic_weights<S: Simd>(
        &self,
        simd: S,
        width: usize,
        tokens: &[Token; LANES],
        cumulative_weights: &mut [Chunk],
    ) -> Chunk {
        let inverse = &self.totals.inverse[..width];
        let leave_one_out_inverse = &self.totals.leave_one_out_inverse[..width];
        let zero = f32x16::splat(simd, 0.0);
        let first_chunk_topics = u32x16::from_fn(simd, |topic| topic as u32);
        let mut current_weights = Chunk::default();
        for (lane, &Token { word, document, topic }) in tokens.iter().enumerate() {
            let document = self.documents.document(document as usize, width);
            let counts = &self.word_counts[row_range(word as usize, width)];
            let prior = self.word_priors[word as usize];
            current_weights.0[lane] =
                compute_weight(LeaveOneOut(topic.into()), &document, counts, prior, leave_one_out_inverse);

            let cumulative_weights = &mut cumulative_weights[row_range(lane, width)];
            let mut sum = zero;
            #[expect(clippy::needless_range_loop, reason = "`chunk` indexes several rows")]
            for chunk in 0..width {
                let weights = compute_weight(SimdChunk(simd, chunk), &document, counts, prior, inverse);
                let is_current = (first_chunk_topics + (chunk * WIDTH) as u32).simd_eq(u32::from(topic));
                sum = if chunk == 0 {
                    is_current.select(zero, weights)
                } else {
                    sum + is_current.select(zero, weights)
                };
                cumulative_weights[chunk].store(sum);
            }
        }
        current_weights
    }

    #[inline(always)]
    fn reassign_token(&mut self, width: usize, token: &mut Token, new_topic: usize) {
        let Token { word, document, topic } = *token;
        self.documents.move_token(document as usize, width, topic.into(), new_topic);
        self.word_counts[row_range(word as usize, width)].move_token(topic.into(), new_topic);
        self.totals.move_token(topic.into(), new_topic);
        token.topic = new_topic as u16;
    }
}

/// Returns `documentFactor_k * wordFactor_k` for the topics that `view` selects.
#[inline(always)]
fn compute_weight<V: View>(
    view: V,
    document: &impl DocumentFactor,
    word_counts: &[Chunk],
    word_prior: f32,
    inverse: &[Chunk],
) -> V::Value {
    document.cached_factor(view) * compute_word_factor(view, word_counts, word_prior, inverse)
}
