//! Operations on CSR matrices. Sums are accumulated in `f64`, in row-major order.

use crate::csr::{CsrMatrix, CsrView, count_offsets};

impl CsrView<'_> {
    pub fn transposed(self, column_count: usize) -> CsrMatrix {
        let offsets = count_offsets(column_count, self.columns.iter().map(|&column| column as usize));
        let mut cursors = offsets.clone();
        let (mut columns, mut values) = (vec![0; self.values.len()], vec![0.0; self.values.len()]);
        self.entries().for_each(|(row, column, value)| {
            let index = cursors[column] as usize;
            (columns[index], values[index]) = (row as u32, value);
            cursors[column] += 1;
        });
        CsrMatrix { offsets, columns, values }
    }

    /// Returns the top-left block of the given shape, padded with empty rows if the matrix has fewer.
    pub fn cropped(self, row_count: usize, column_count: usize) -> CsrMatrix {
        let mut cropped = CsrMatrix::default();
        for row in 0..row_count {
            cropped.push_row(self.row_or_empty(row).filter(|&(column, _)| column < column_count));
        }
        cropped
    }

    /// Replaces each value with `map(row, column, value)`, and removes the entry where that is `None`.
    pub fn filter_map(self, map: impl Fn(usize, usize, f32) -> Option<f32>) -> CsrMatrix {
        let mut mapped = CsrMatrix::default();
        for row in 0..self.row_count() {
            let map_entry = |(column, value)| Some((column, map(row, column, value)?));
            mapped.push_row(self.row(row).filter_map(map_entry));
        }
        mapped
    }

    /// Returns the value at `row` and `column`, or `None` if there is no such entry or row.
    pub fn get(self, row: usize, column: usize) -> Option<f32> {
        let (columns, values) = (row < self.row_count()).then(|| self.row_slices(row))?;
        columns.binary_search(&(column as u32)).ok().map(|index| values[index])
    }

    /// Moves each entry to `new_rows[row]` and `new_columns[column]`, or drops it if either is negative. Entries
    /// that get the same coordinates are added.
    pub fn remapped(self, new_rows: &[i32], new_columns: &[i32], row_count: usize) -> CsrMatrix {
        let entries = self.entries().filter_map(|(row, column, value)| {
            Some((new_rows[row].try_into().ok()?, new_columns[column].try_into().ok()?, value))
        });
        CsrMatrix::from_entries(row_count, entries, |a, b| a + b)
    }

    /// Multiplies each row by its factor, and rounds the entries to integers so that the row's sum is rounded
    /// correctly too. Zeros are dropped.
    pub fn scaled_and_rounded(self, row_factors: &[f64]) -> CsrMatrix {
        let mut rounded = CsrMatrix::default();
        for (row, factor) in row_factors.iter().enumerate() {
            let mut remainder = 0.5;
            for (column, value) in self.row(row) {
                remainder += factor * f64::from(value);
                if remainder >= 1.0 {
                    rounded.push(column, remainder.floor() as f32);
                    remainder = remainder.fract();
                }
            }
            rounded.end_row();
        }
        rounded
    }

    /// Returns `self - other`, without the entries that are then below `min_value`.
    pub fn minus(self, other: CsrView, min_value: f32) -> CsrMatrix {
        self.filter_map(|row, column, value| {
            Some(value - other.get(row, column).unwrap_or(0.0)).filter(|&value| value >= min_value)
        })
    }

    /// Returns the union of two matrices, with the row count of the taller one.
    /// Where both have an entry, its value is `merge(value in self, value in other)`.
    pub fn merged(self, other: CsrView, merge: impl Fn(f32, f32) -> f32) -> CsrMatrix {
        let mut merged = CsrMatrix::default();
        for row in 0..self.row_count().max(other.row_count()) {
            let mut other_entries = other.row_or_empty(row).peekable();
            for (column, value) in self.row_or_empty(row) {
                while let Some((other_column, other_value)) = other_entries.next_if(|entry| entry.0 < column)
                {
                    merged.push(other_column, other_value);
                }
                let duplicate = other_entries.next_if(|entry| entry.0 == column);
                merged.push(column, duplicate.map_or(value, |(_, other_value)| merge(value, other_value)));
            }
            merged.push_row(other_entries);
        }
        merged
    }

    /// Returns a generalized matrix product (Gustavson 1978).
    ///
    /// Entry `(i, k)` combines the terms `multiply(i, j, self[i, j], other[j, k])` with `merge`, in ascending
    /// order of `j`. A term that is `None` is skipped.
    pub fn product(
        self,
        other: CsrView,
        multiply: impl Fn(usize, usize, f32, f32) -> Option<f32>,
        merge: impl Fn(f32, f32) -> f32,
    ) -> CsrMatrix {
        let (mut product, mut terms) = (CsrMatrix::default(), Vec::new());
        for i in 0..self.row_count() {
            terms.clear();
            for (j, left) in self.row(i) {
                let to_term = |(k, right)| Some((k as u32, multiply(i, j, left, right)?));
                terms.extend(other.row(j).filter_map(to_term));
            }
            product.push_unsorted_row(&mut terms, &merge);
        }
        product
    }

    /// Returns the indices of the columns that have at least one entry, in ascending order.
    pub fn non_empty_columns(self) -> Vec<u32> {
        let mut has_entry = vec![false; self.columns.iter().max().map_or(0, |&column| column as usize + 1)];
        self.columns.iter().for_each(|&column| has_entry[column as usize] = true);
        (0..).zip(has_entry).filter_map(|(column, has_entry)| has_entry.then_some(column)).collect()
    }

    pub fn row_sums(self) -> Vec<f64> {
        let sum_row = |row| self.row(row).fold(0.0, |sum, (_, value)| sum + f64::from(value));
        (0..self.row_count()).map(sum_row).collect()
    }

    pub fn column_sums(self, column_count: usize) -> Vec<f64> {
        let mut sums = vec![0.0; column_count];
        for (&column, &value) in self.columns.iter().zip(self.values) {
            sums[column as usize] += f64::from(value);
        }
        sums
    }
}

impl CsrMatrix {
    /// Returns the union of `matrices`, padded to at least `row_count` rows.
    /// `merge` combines the values that have the same coordinates, in the order of `matrices`.
    pub fn merge_all<'a>(
        row_count: usize,
        matrices: impl IntoIterator<Item = CsrView<'a>>,
        merge: impl Fn(f32, f32) -> f32,
    ) -> Self {
        matrices.into_iter().fold(Self::empty(row_count), |union, matrix| union.view().merged(matrix, &merge))
    }
}
