//! Dense rows with a value for each topic, padded with zeros to whole vectors.
//!
//! Counts are stored as `f32`, so that computing topic weights from them needs no conversion.
//! They are exact up to 2^24, which `src/core/limits.ts` enforces for the tokens of a tuple.

use std::ops::Range;

use crosstopic_sparse::prefetch;

use crate::simd::{Chunk, WIDTH, iter_set_bits};

/// Access by topic to a slice of chunks.
pub trait Row {
    fn at(&self, topic: usize) -> f32;
    fn at_mut(&mut self, topic: usize) -> &mut f32;

    /// Calls `visit` with each topic whose count is not zero and with that count, in topic order.
    fn for_each_nonzero(&self, visit: impl FnMut(usize, u32));

    /// Decrements the count of topic `from` and increments that of topic `to`.
    #[inline(always)]
    fn move_token(&mut self, from: usize, to: usize) {
        *self.at_mut(from) -= 1.0;
        *self.at_mut(to) += 1.0;
    }
}

impl Row for [Chunk] {
    #[inline(always)]
    fn at(&self, topic: usize) -> f32 {
        bytemuck::cast_slice(self)[topic]
    }

    #[inline(always)]
    fn at_mut(&mut self, topic: usize) -> &mut f32 {
        &mut bytemuck::cast_slice_mut(self)[topic]
    }

    fn for_each_nonzero(&self, mut visit: impl FnMut(usize, u32)) {
        for (index, Chunk(counts)) in self.iter().enumerate() {
            // A bit mask avoids a branch for each topic, which would often be mispredicted.
            let mask = counts.iter().enumerate().fold(0, |mask, (i, &n)| mask | u32::from(n != 0.0) << i);
            iter_set_bits(mask.into()).for_each(|i| visit(index * WIDTH + i, counts[i] as u32));
        }
    }
}

/// Returns the range of chunks that row `index` occupies, in a table with `width` chunks per row.
#[inline(always)]
pub fn row_range(index: usize, width: usize) -> Range<usize> {
    index * width..index * width + width
}

#[inline(always)]
pub fn prefetch_row(rows: &[Chunk], index: usize, width: usize) {
    for chunk in 0..width {
        prefetch(rows.as_ptr().wrapping_add(index * width + chunk));
    }
}

/// Prefetches one eighth of a row, selected by `step`, so that a wide row loads over eight steps of
/// other work.
#[inline(always)]
pub fn prefetch_row_part(rows: &[Chunk], index: usize, width: usize, step: usize) {
    const PART_COUNT: usize = 8;
    let length = width.div_ceil(PART_COUNT);
    for chunk in 0..length {
        prefetch(rows.as_ptr().wrapping_add(index * width + step % PART_COUNT * length + chunk));
    }
}

/// Collects a value for each topic into a zero-padded row.
pub fn collect_row(values: impl ExactSizeIterator<Item = f32>) -> Vec<Chunk> {
    let mut row = vec![Chunk::default(); values.len().div_ceil(WIDTH)];
    values.enumerate().for_each(|(topic, value)| *row.at_mut(topic) = value);
    row
}

/// A row-major matrix with a column for each topic.
#[derive(Clone)]
pub struct Table {
    pub chunks: Vec<Chunk>,
    /// The number of chunks in a row.
    pub width: usize,
}

impl Table {
    pub fn zeros(row_count: usize, topic_count: usize) -> Self {
        let width = topic_count.div_ceil(WIDTH);
        let mut chunks = Vec::with_capacity(row_count * width);
        #[cfg(target_os = "linux")]
        request_huge_pages(chunks.spare_capacity_mut());
        chunks.resize(row_count * width, Chunk::default());
        Self { chunks, width }
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[Chunk] {
        &self.chunks[row_range(index, self.width)]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize) -> &mut [Chunk] {
        &mut self.chunks[row_range(index, self.width)]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Chunk]> {
        self.chunks.chunks_exact(self.width)
    }

    /// Splits the table into the rows `bounds[i]..bounds[i + 1]`, for each `i`. `bounds[0]` must be 0.
    pub fn split_mut(&mut self, bounds: &[usize]) -> Vec<&mut [Chunk]> {
        let mut rest = &mut self.chunks[..];
        let lengths = bounds.windows(2).map(|pair| (pair[1] - pair[0]) * self.width);
        lengths.map(|length| rest.split_off_mut(..length).expect("bounds lie inside the table")).collect()
    }
}

/// Asks the kernel to back `memory` with transparent huge pages. Rows are read in random order, so with
/// small pages most reads would miss the TLB.
#[cfg(target_os = "linux")]
fn request_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE_BYTES: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let offset = start.align_offset(HUGE_PAGE_BYTES);
    let length = size_of_val(memory).saturating_sub(offset) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    if length > 0 {
        // SAFETY: the range lies inside `memory`, and `MADV_HUGEPAGE` does not modify its contents.
        unsafe { libc::madvise(start.add(offset).cast(), length, libc::MADV_HUGEPAGE) };
    }
}
