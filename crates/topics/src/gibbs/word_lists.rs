//! Sparse word-topic counts: for each word, a list of the topics in which it occurs.

use std::hint::select_unpredictable;
use std::ops::Range;

use crosstopic_sparse::prefetch;
use fearless_simd::{f32x8, prelude::*, u32x8};

use crate::simd::{Chunk, iter_set_bits};

/// The number of (topic, count) entries on one cache line.
pub const SLOTS_PER_LINE: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Line {
    topics: [u32; SLOTS_PER_LINE],
    counts: [f32; SLOTS_PER_LINE],
}

/// The lines that one list currently uses.
#[derive(Clone, Copy)]
struct LineSpan {
    start: u32,
    length: u32,
}

/// The lists of all words of a slice. Slot `s` is column `s % SLOTS_PER_LINE` of line `s / SLOTS_PER_LINE`.
///
/// A slot whose count is zero is free, and a new topic takes a free slot, so no entry moves while a kernel
/// holds its index. [`Self::compact`] sorts each list by topic again, so that its layout depends on the
/// counts and not on their history.
#[derive(Clone)]
pub struct WordLists {
    spans: Vec<LineSpan>,
    /// Invariant: the topic in every slot, including a free one, is less than `topic_count`.
    lines: Vec<Line>,
    topic_count: usize,
    accumulator: SparseAccumulator,
}

impl WordLists {
    /// `capacities` has, for each word, an upper bound on its topics with a nonzero count.
    pub fn new(capacities: impl Iterator<Item = usize>, topic_count: usize) -> Self {
        assert!(topic_count > 0);
        let mut line_count = 0;
        let reserve_lines = |capacity: usize| {
            let span = LineSpan { start: line_count as u32, length: 1 };
            line_count += capacity.clamp(1, topic_count).div_ceil(SLOTS_PER_LINE);
            span
        };
        let spans = capacities.map(reserve_lines).collect();
        let lines = vec![Line::default(); line_count];
        Self { spans, lines, topic_count, accumulator: SparseAccumulator::new(topic_count) }
    }

    /// Returns the lines that the list of `word` uses.
    #[inline(always)]
    pub fn lines(&self, word: usize) -> Range<usize> {
        let LineSpan { start, length } = self.spans[word];
        start as usize..start as usize + length as usize
    }

    /// Returns the topic and the count in `slot`.
    #[inline(always)]
    pub fn entry(&self, slot: usize) -> (usize, f32) {
        let line = &self.lines[slot / SLOTS_PER_LINE];
        (line.topics[slot % SLOTS_PER_LINE] as usize, line.counts[slot % SLOTS_PER_LINE])
    }

    #[inline(always)]
    pub fn add_to_slot(&mut self, slot: usize, delta: f32) {
        self.lines[slot / SLOTS_PER_LINE].counts[slot % SLOTS_PER_LINE] += delta;
    }

    /// Prefetches the first and the last line of the list of `word`.
    #[inline(always)]
    pub fn prefetch(&self, word: usize) {
        let lines = self.lines(word);
        prefetch(self.lines.as_ptr().wrapping_add(lines.start));
        prefetch(self.lines.as_ptr().wrapping_add(lines.end - 1));
    }

    /// Multiplies each count in `lines` by the coefficient of its topic, and writes the running sums over
    /// the lines to `cumulative_weights`. Returns the column sums and the slot of `current_topic`.
    #[inline(always)]
    pub fn compute_weights<S: Simd>(
        &self,
        simd: S,
        lines: Range<usize>,
        current_topic: u16,
        coefficients: &[Chunk],
        cumulative_weights: &mut [[f32; SLOTS_PER_LINE]],
    ) -> (f32x8<S>, usize) {
        let coefficients: &[f32] = &bytemuck::cast_slice(coefficients)[..self.topic_count];
        // Bounds checks would double the work, and a non-volatile read compiles to a slow vector extraction.
        // SAFETY: `topic` is a valid reference, and `add` and `merge` keep it below `self.topic_count`.
        let get_coefficient =
            |topic: &u32| unsafe { *coefficients.get_unchecked(std::ptr::read_volatile(topic) as usize) };
        let (mut sums, mut current_slot, mut first_slot) =
            (f32x8::splat(simd, 0.0), 0, lines.start * SLOTS_PER_LINE);
        for (line, cumulative_weights) in self.lines[lines].iter().zip(cumulative_weights) {
            let counts = f32x8::load_array_ref(simd, &line.counts);
            sums += f32x8::from_fn(simd, |i| get_coefficient(&line.topics[i])) * counts;
            sums.store_array(cumulative_weights);

            let is_current = u32x8::load_array_ref(simd, &line.topics).simd_eq(u32::from(current_topic))
                & counts.simd_gt(0.0);
            let mask = is_current.to_bitmask();
            current_slot =
                select_unpredictable(mask != 0, first_slot + mask.trailing_zeros() as usize, current_slot);
            first_slot += SLOTS_PER_LINE;
        }
        (sums, current_slot)
    }

    /// Adds `delta` to the count of `word` in `topic`. A topic that is not in the list takes a free slot,
    /// or else the first slot of a new line.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, word: usize, topic: usize, delta: f32) {
        const NOT_FOUND: usize = usize::MAX;
        assert!(topic < self.topic_count);
        let lines = self.lines(word);
        let (mut matching_slot, mut free_slot) = (NOT_FOUND, lines.end * SLOTS_PER_LINE);
        for (index, line) in lines.clone().zip(&self.lines[lines.clone()]) {
            let free_mask = f32x8::load_array_ref(simd, &line.counts).simd_eq(0.0).to_bitmask();
            let matching_mask =
                u32x8::load_array_ref(simd, &line.topics).simd_eq(topic as u32).to_bitmask() & !free_mask;
            for (slot, mask) in [(&mut matching_slot, matching_mask), (&mut free_slot, free_mask)] {
                *slot = select_unpredictable(
                    mask != 0,
                    index * SLOTS_PER_LINE + mask.trailing_zeros() as usize,
                    *slot,
                );
            }
        }
        let slot = if matching_slot == NOT_FOUND { free_slot } else { matching_slot };
        self.spans[word].length += u32::from(slot == lines.end * SLOTS_PER_LINE);
        self.lines[slot / SLOTS_PER_LINE].topics[slot % SLOTS_PER_LINE] = topic as u32;
        self.add_to_slot(slot, delta);
    }

    /// Calls `visit` with each topic of `word` and its count, in topic order. The list must be compact.
    #[inline]
    pub fn for_each_nonzero(&self, word: usize, mut visit: impl FnMut(usize, u32)) {
        let entries =
            self.lines[self.lines(word)].iter().flat_map(|line| line.topics.iter().zip(&line.counts));
        for (&topic, &count) in entries.take_while(|&(_, &count)| count != 0.0) {
            visit(topic as usize, count as u32);
        }
    }

    /// Sorts each list by topic, and moves its free slots to the end.
    pub fn compact(&mut self) {
        (0..self.spans.len()).for_each(|word| self.merge(word, []));
    }

    /// Adds each (topic, delta) pair of `deltas` to the counts of `word`, and compacts its list.
    #[inline]
    pub fn merge(&mut self, word: usize, deltas: impl IntoIterator<Item = (usize, f32)>) {
        let (lines, accumulator) = (self.lines(word), &mut self.accumulator);
        for Line { topics, counts } in self.lines[lines.clone()].iter_mut().map(std::mem::take) {
            let used_mask =
                counts.iter().enumerate().fold(0, |mask, (i, &count)| mask | u64::from(count != 0.0) << i);
            iter_set_bits(used_mask).for_each(|i| {
                accumulator.add(topics[i % SLOTS_PER_LINE] as usize, counts[i % SLOTS_PER_LINE])
            });
        }
        deltas.into_iter().for_each(|(topic, delta)| accumulator.add(topic, delta));
        let mut slot = lines.start * SLOTS_PER_LINE;
        accumulator.drain(|topic, count| {
            let line = &mut self.lines[slot / SLOTS_PER_LINE];
            (line.topics[slot % SLOTS_PER_LINE], line.counts[slot % SLOTS_PER_LINE]) = (topic as u32, count);
            slot += 1;
        });
        self.spans[word].length = (slot.div_ceil(SLOTS_PER_LINE) - lines.start).max(1) as u32;
    }
}

/// A dense row of counts with a two-level bitmap, which finds the few topics in use in ascending order.
#[derive(Clone)]
struct SparseAccumulator {
    counts: Vec<f32>,
    /// A bit for each topic that has been added to.
    used_topics: Vec<u64>,
    /// A bit for each nonzero element of `used_topics`.
    used_groups: Vec<u64>,
}

impl SparseAccumulator {
    fn new(topic_count: usize) -> Self {
        let group_count = topic_count.div_ceil(64);
        Self {
            counts: vec![0.0; topic_count],
            used_topics: vec![0; group_count],
            used_groups: vec![0; group_count.div_ceil(64)],
        }
    }

    #[inline(always)]
    fn add(&mut self, topic: usize, delta: f32) {
        self.counts[topic] += delta;
        self.used_topics[topic / 64] |= 1 << (topic % 64);
        self.used_groups[topic / 64 / 64] |= 1 << (topic / 64 % 64);
    }

    /// Calls `visit` with each topic whose count is not zero and with that count, and resets all counts.
    #[inline(always)]
    fn drain(&mut self, mut visit: impl FnMut(usize, f32)) {
        for (index, group_mask) in self.used_groups.iter_mut().enumerate() {
            for group in iter_set_bits(std::mem::take(group_mask)).map(|bit| 64 * index + bit) {
                let topic_mask = std::mem::take(&mut self.used_topics[group]);
                for topic in iter_set_bits(topic_mask).map(|bit| 64 * group + bit) {
                    let count = std::mem::take(&mut self.counts[topic]);
                    if count != 0.0 {
                        visit(topic, count);
                    }
                }
            }
        }
    }
}
