//! Sparse matrices in compressed sparse row (CSR) format: construction and access.

use crate::{row_range, to_offset};

/// A sparse matrix. The entries of row `i` are at `offsets[i]..offsets[i + 1]`, in ascending column order.
///
/// The column count is not stored. Operations that need it take it as an argument.
#[derive(Clone, Debug, PartialEq)]
pub struct CsrMatrix {
    pub offsets: Vec<u32>,
    pub columns: Vec<u32>,
    pub values: Vec<f32>,
}

impl Default for CsrMatrix {
    fn default() -> Self {
        Self::empty(0)
    }
}

impl CsrMatrix {
    /// Returns a matrix with `row_count` rows and no entries.
    pub fn empty(row_count: usize) -> Self {
        Self { offsets: vec![0; row_count + 1], columns: Vec::new(), values: Vec::new() }
    }

    /// Builds a matrix from `(row, column, value)` triples in any order (COO format).
    /// `merge` combines the values that have the same coordinates, in their input order.
    pub fn from_entries(
        row_count: usize,
        entries: impl Iterator<Item = (usize, usize, f32)> + Clone,
        merge: impl Fn(f32, f32) -> f32,
    ) -> Self {
        // A stable counting sort groups the entries by row.
        let offsets = count_offsets(row_count, entries.clone().map(|(row, ..)| row));
        let entry_count = offsets[row_count] as usize;
        let mut grouped = vec![(0, 0.0); entry_count];
        let mut cursors = offsets.clone();
        entries.for_each(|(row, column, value)| {
            grouped[cursors[row] as usize] = (column as u32, value);
            cursors[row] += 1;
        });

        let mut matrix = Self::with_capacity(row_count, entry_count);
        for row in 0..row_count {
            matrix.push_unsorted_row(&mut grouped[row_range(&offsets, row)], &merge);
        }
        matrix
    }

    /// Stacks `blocks` vertically.
    pub fn concat(blocks: &[Self]) -> Self {
        let row_count = blocks.iter().map(Self::row_count).sum();
        let mut matrix = Self::with_capacity(row_count, blocks.iter().map(|block| block.values.len()).sum());
        for block in blocks {
            let start = matrix.values.len();
            matrix.offsets.extend(block.offsets[1..].iter().map(|&end| to_offset(start + end as usize)));
            matrix.columns.extend(&block.columns);
            matrix.values.extend(&block.values);
        }
        matrix
    }

    pub(crate) fn with_capacity(row_count: usize, entry_count: usize) -> Self {
        let mut matrix = Self::default();
        matrix.offsets.reserve_exact(row_count);
        matrix.columns.reserve_exact(entry_count);
        matrix.values.reserve_exact(entry_count);
        matrix
    }

    /// Appends an entry to the current row. `column` must be greater than the row's previous column.
    pub fn push(&mut self, column: usize, value: f32) {
        self.columns.push(column as u32);
        self.values.push(value);
    }

    /// Ends the current row, which consists of the entries pushed since the previous row ended.
    pub fn end_row(&mut self) {
        self.offsets.push(to_offset(self.values.len()));
    }

    /// Appends a row of `(column, value)` entries, which must be in ascending column order.
    pub fn push_row(&mut self, entries: impl IntoIterator<Item = (usize, f32)>) {
        entries.into_iter().for_each(|(column, value)| self.push(column, value));
        self.end_row();
    }

    /// Appends empty rows until the matrix has `row_count` rows.
    pub fn pad_rows(&mut self, row_count: usize) {
        (self.row_count()..row_count).for_each(|_| self.end_row());
    }

    /// Sorts `entries` by column and appends them as a row. `merge` combines duplicates in their input order.
    pub(crate) fn push_unsorted_row(&mut self, entries: &mut [(u32, f32)], merge: impl Fn(f32, f32) -> f32) {
        entries.sort_by_key(|&(column, _)| column);
        self.push_row(entries.chunk_by(|a, b| a.0 == b.0).map(|duplicates| {
            let (column, first) = duplicates[0];
            (column as usize, duplicates[1..].iter().fold(first, |merged, entry| merge(merged, entry.1)))
        }));
    }

    #[inline]
    pub fn view(&self) -> CsrView<'_> {
        CsrView { offsets: &self.offsets, columns: &self.columns, values: &self.values }
    }

    pub fn row_count(&self) -> usize {
        self.view().row_count()
    }

    /// See [`CsrView::row`].
    #[inline]
    pub fn row(&self, index: usize) -> impl ExactSizeIterator<Item = (usize, f32)> + Clone {
        self.view().row(index)
    }

    /// See [`CsrView::row_slices`].
    #[inline]
    pub fn row_slices(&self, index: usize) -> (&[u32], &[f32]) {
        self.view().row_slices(index)
    }

    /// See [`CsrView::entries`].
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, f32)> + Clone {
        self.view().entries()
    }

    /// See [`CsrView::transposed`].
    pub fn transposed(&self, column_count: usize) -> Self {
        self.view().transposed(column_count)
    }

    /// Returns the element-wise sum.
    pub fn plus(&self, other: &Self) -> Self {
        self.view().merged(other.view(), |a, b| a + b)
    }
}

/// A borrowed [`CsrMatrix`].
#[derive(Clone, Copy, Debug)]
pub struct CsrView<'a> {
    pub offsets: &'a [u32],
    pub columns: &'a [u32],
    pub values: &'a [f32],
}

impl<'a> CsrView<'a> {
    #[inline]
    pub fn row_count(self) -> usize {
        self.offsets.len() - 1
    }

    /// Returns the `(column, value)` entries of a row.
    #[inline]
    pub fn row(self, index: usize) -> impl ExactSizeIterator<Item = (usize, f32)> + Clone {
        let (columns, values) = self.row_slices(index);
        columns.iter().zip(values).map(|(&column, &value)| (column as usize, value))
    }

    /// Like [`Self::row`], but a row past the end of the matrix is empty.
    pub fn row_or_empty(self, index: usize) -> impl Iterator<Item = (usize, f32)> + Clone {
        let range = if index < self.row_count() { row_range(self.offsets, index) } else { 0..0 };
        range.map(move |entry| (self.columns[entry] as usize, self.values[entry]))
    }

    /// Returns the columns and the values of a row.
    #[inline]
    pub fn row_slices(self, index: usize) -> (&'a [u32], &'a [f32]) {
        let range = row_range(self.offsets, index);
        (&self.columns[range.clone()], &self.values[range])
    }

    /// Returns every entry as `(row, column, value)`, in row-major order.
    pub fn entries(self) -> impl Iterator<Item = (usize, usize, f32)> + Clone {
        (0..self.row_count())
            .flat_map(move |row| self.row(row).map(move |(column, value)| (row, column, value)))
    }
}

/// Returns the offsets of a matrix with `row_count` rows, given the row index of each of its entries.
pub(crate) fn count_offsets(row_count: usize, entry_rows: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut offsets = vec![0; row_count + 1];
    entry_rows.for_each(|row| offsets[row + 1] += 1);
    (0..row_count).for_each(|row| offsets[row + 1] += offsets[row]);
    offsets
}
