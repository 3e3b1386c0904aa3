//! The sparse kernel: each lane processes a run of documents, and iterates over the list of topics in
//! which a word occurs. Its cost grows slowly with the topic count. With a single lane it is exact.
//!
//! A lane caches the coefficients `c_k = documentFactor_k / (n_lk + V_l*beta)` of its document. The total
//! weight of a token with current topic `z` is then the sum of three buckets:
//!
//! ```text
//! list         sum of c_k*n_lwk over the word's list, for k != z
//! smoothing    beta * sum of c_k, for k != z, maintained incrementally
//! current      c_z*(n_lwz + beta), with the token left out of the counts
//! ```

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{f32x8, f32x16, prelude::*};

use super::Token;
use super::document_transfer::{DocumentFactor, DocumentTransfer};
use super::lanes::{ColumnPrefixSums, LANES, iter_lanes, sample_in_column};
use super::totals::TopicTotals;
use super::view::{LeaveOneOut, SimdChunk, SingleTopic};
use super::word_lists::{SLOTS_PER_LINE, WordLists};
use crate::random::{Random, RandomLanes};
use crate::simd::{Chunk, sample_topic};
use crate::table::{Row, Table};

/// A lane updates its coefficients only for its own reassignments. They are recomputed after this many
/// steps, so that they do not become stale in a long document.
const STEPS_PER_REFRESH: usize = 64;
/// A value of [`LaneState::documents`] that forces the coefficients to be recomputed.
const NO_DOCUMENT: u32 = u32::MAX;

pub struct SparseKernel<'a, D> {
    pub documents: D,
    pub word_lists: &'a mut WordLists,
    pub word_priors: &'a [f32],
    pub totals: &'a mut TopicTotals,
}

/// The scratch space of the kernel. Every field has one element or row for each lane.
pub struct LaneState {
    /// The document for which the coefficients were computed.
    documents: [u32; LANES],
    /// `c_k`
    pub coefficients: Table,
    coefficient_sums: Chunk,
    /// The weights of the list bucket, as running sums over the lines of the list.
    pub cumulative_weights: Table,
    pub smoothing_weights: Chunk,
    pub current_weights: Chunk,
    /// `c_z`. During a step it is replaced by zero in `coefficients`, which excludes the current topic
    /// from the list and smoothing buckets.
    saved_coefficients: Chunk,
    /// The lines of the word's list.
    lines: [Range<usize>; LANES],
    /// The slot of the current topic in the word's list.
    current_slots: [usize; LANES],
}

impl LaneState {
    pub fn new(topic_count: usize) -> Self {
        Self {
            documents: [NO_DOCUMENT; LANES],
            coefficients: Table::zeros(LANES, topic_count),
            coefficient_sums: Chunk::default(),
            cumulative_weights: Table::zeros(LANES, topic_count),
            smoothing_weights: Chunk::default(),
            current_weights: Chunk::default(),
            saved_coefficients: Chunk::default(),
            lines: Default::default(),
            current_slots: [0; LANES],
        }
    }
}

impl<D: DocumentTransfer> SparseKernel<'_, D> {
    /// Resamples `tokens`, which are `lane_count` interleaved runs, each sorted by document.
    #[inline(always)]
    pub fn sweep<S: Simd>(mut self, simd: S, lane_count: usize, tokens: &mut [Token], random: &mut Random) {
        let lanes = &mut LaneState::new(self.totals.counts.len());
        let mut random_lanes = RandomLanes::new(simd, random);
        for (step, start) in (0..tokens.len()).step_by(lane_count).enumerate() {
            let length = lane_count.min(tokens.len() - start);
            let (step_tokens, remaining) = tokens[start..].split_at_mut(length);
            if step % STEPS_PER_REFRESH == 0 {
                lanes.documents = [NO_DOCUMENT; LANES];
            }
            let prefix_sums = self.compute_topic_weights(simd, step_tokens, lanes);
            for token in remaining.iter().take(lane_count) {
                self.word_lists.prefetch(token.word as usize);
                let next_document = token.document as usize + 1;
                self.documents.prefetch_part(next_document, lanes.cumulative_weights.width, step);
            }

            let other_weights = prefix_sums.totals() + lanes.smoothing_weights.load(simd);
            let targets = random_lanes.next_uniforms() * (other_weights + lanes.current_weights.load(simd));
            let reassigned_mask =
                targets.simd_lt(other_weights).to_bitmask() & ((1 << step_tokens.len()) - 1);
            let list_bucket_mask = targets.simd_lt(prefix_sums.totals()).to_bitmask();
            let columns = prefix_sums.find_columns(simd, targets);
            let uniforms = random_lanes.next_uniforms().to_array();

            let mut new_topics = [0; LANES];
            for lane in iter_lanes(reassigned_mask & list_bucket_mask) {
                let lines = &lanes.lines[lane];
                let cumulative_weights = &cast_slice(lanes.cumulative_weights.row(lane))[..lines.len()];
                let slot = lines.start * SLOTS_PER_LINE
                    + sample_in_column::<SLOTS_PER_LINE>(cumulative_weights, columns[lane], uniforms[lane]);
                self.word_lists.add_to_slot(lanes.current_slots[lane], -1.0);
                self.word_lists.add_to_slot(slot, 1.0);
                new_topics[lane] = self.word_lists.entry(slot).0;
            }
            // Draws from the smoothing bucket come last, because they may reuse slots freed above.
            for lane in iter_lanes(reassigned_mask & !list_bucket_mask) {
                let Token { word, topic, .. } = step_tokens[lane];
                new_topics[lane] = sample_topic(simd, lanes.coefficients.row(lane), random.next_uniforms())
                    .unwrap_or(topic.into());
                self.word_lists.add_to_slot(lanes.current_slots[lane], -1.0);
                self.word_lists.add(simd, word as usize, new_topics[lane], 1.0);
            }
            for (lane, (token, &saved)) in step_tokens.iter().zip(&lanes.saved_coefficients.0).enumerate() {
                *lanes.coefficients.row_mut(lane).at_mut(token.topic.into()) = saved;
            }
            for lane in iter_lanes(reassigned_mask) {
                lanes.coefficient_sums.0[lane] += self.reassign_token(
                    &mut step_tokens[lane],
                    new_topics[lane],
                    lanes.coefficients.row_mut(lane),
                );
            }
        }
    }

    /// Writes the three buckets of each token to `lanes`, and returns the prefix sums of the list bucket.
    #[inline(always)]
    pub fn compute_topic_weights<S: Simd>(
        &self,
        simd: S,
        tokens: &[Token],
        lanes: &mut LaneState,
    ) -> ColumnPrefixSums<S, SLOTS_PER_LINE> {
        let (tokens, width) = (&tokens[..tokens.len().min(LANES)], lanes.coefficients.width);
        let mut new_document_mask = 0;
        for (lane, (token, document)) in tokens.iter().zip(&mut lanes.documents).enumerate() {
            new_document_mask |=
                u64::from(std::mem::replace(document, token.document) != token.document) << lane;
        }
        for lane in iter_lanes(new_document_mask) {
            lanes.coefficient_sums.0[lane] = self.compute_coefficients(
                simd,
                lanes.documents[lane] as usize,
                lanes.coefficients.row_mut(lane),
            );
        }

        let [mut priors, mut current_coefficients, mut current_counts] = [Chunk::default(); 3];
        for (lane, &Token { word, document, topic }) in tokens.iter().enumerate() {
            let topic = usize::from(topic);
            lanes.saved_coefficients.0[lane] = std::mem::take(lanes.coefficients.row_mut(lane).at_mut(topic));
            priors.0[lane] = self.word_priors[word as usize];
            current_coefficients.0[lane] =
                self.documents.document(document as usize, width).factor(LeaveOneOut(topic))
                    * self.totals.leave_one_out_inverse.at(topic);
        }
        let mut column_sums = [f32x8::splat(simd, 0.0); LANES];
        for (lane, &Token { word, topic, .. }) in tokens.iter().enumerate() {
            let coefficients = lanes.coefficients.row(lane);
            let cumulative_weights = cast_slice_mut(lanes.cumulative_weights.row_mut(lane));
            let lines = self.word_lists.lines(word as usize);
            (column_sums[lane], lanes.current_slots[lane]) =
                self.word_lists.compute_weights(simd, lines.clone(), topic, coefficients, cumulative_weights);
            current_counts.0[lane] = self.word_lists.entry(lanes.current_slots[lane]).1;
            lanes.lines[lane] = lines;
        }
        let other_coefficient_sums = lanes.coefficient_sums.load(simd) - lanes.saved_coefficients.load(simd);
        lanes.smoothing_weights.store(priors.load(simd) * other_coefficient_sums);
        (lanes.current_weights)
            .store(current_coefficients.load(simd) * (current_counts.load(simd) - 1.0 + priors.load(simd)));
        let mut lane_pairs = [f32x16::splat(simd, 0.0); SLOTS_PER_LINE];
        for (pair, &[first, second]) in lane_pairs.iter_mut().zip(column_sums.as_chunks().0) {
            *pair = first.combine(second);
        }
        ColumnPrefixSums::new(lane_pairs)
    }

    /// Writes the coefficients of `document` to `coefficients`, and returns their sum.
    #[inline(always)]
    fn compute_coefficients<S: Simd>(&self, simd: S, document: usize, coefficients: &mut [Chunk]) -> f32 {
        let document = self.documents.document(document, coefficients.len());
        let mut sum = f32x16::splat(simd, 0.0);
        for (chunk, (coefficient, inverse)) in coefficients.iter_mut().zip(&self.totals.inverse).enumerate() {
            let values = document.factor(SimdChunk(simd, chunk)) * inverse.load(simd);
            coefficient.store(values);
            sum += values;
        }
        sum.reduce_sum()
    }

    /// Moves `token` to topic `to` in the document counts and the topic totals, and updates
    /// `coefficients`. Returns the change in their sum.
    #[inline(always)]
    fn reassign_token(&mut self, token: &mut Token, to: usize, coefficients: &mut [Chunk]) -> f32 {
        let (document, from, width) = (token.document as usize, usize::from(token.topic), coefficients.len());
        token.topic = to as u16;
        self.documents.move_token(document, width, from, to);
        self.totals.move_token(from, to);
        let mut delta = 0.0;
        for topic in [from, to] {
            self.totals.refresh_topic(topic);
            let updated = self.documents.document(document, width).factor(SingleTopic(topic))
                * self.totals.inverse.at(topic);
            delta += updated - std::mem::replace(coefficients.at_mut(topic), updated);
        }
        delta
    }
}
