//! Rows of unequal length, concatenated in one array.

use crate::{row_range, to_offset};

/// A list of rows. Row `i` is `values[offsets[i]..offsets[i + 1]]`.
#[derive(Clone, Debug, PartialEq)]
pub struct RaggedArray<T = u32> {
    pub offsets: Vec<u32>,
    pub values: Vec<T>,
}

impl<T> Default for RaggedArray<T> {
    fn default() -> Self {
        Self { offsets: vec![0], values: Vec::new() }
    }
}

impl<T> RaggedArray<T> {
    pub fn row_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[T] {
        &self.values[row_range(&self.offsets, index)]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.row_count()).map(|index| self.row(index))
    }

    /// Ends the current row, which consists of the values pushed since the previous row ended.
    pub fn end_row(&mut self) {
        self.offsets.push(to_offset(self.values.len()));
    }

    pub fn push_row(&mut self, values: impl IntoIterator<Item = T>) {
        self.values.extend(values);
        self.end_row();
    }
}

impl RaggedArray {
    pub fn view(&self) -> RaggedView<'_> {
        RaggedView { offsets: &self.offsets, values: &self.values }
    }
}

impl<T, Row: IntoIterator<Item = T>> FromIterator<Row> for RaggedArray<T> {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut array = Self::default();
        rows.into_iter().for_each(|row| array.push_row(row));
        array
    }
}

/// A borrowed [`RaggedArray`] of ids.
#[derive(Clone, Copy, Debug)]
pub struct RaggedView<'a> {
    pub offsets: &'a [u32],
    pub values: &'a [u32],
}

impl<'a> RaggedView<'a> {
    pub fn row_count(self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn row(self, index: usize) -> &'a [u32] {
        &self.values[row_range(self.offsets, index)]
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a [u32]> + Clone {
        (0..self.row_count()).map(move |index| self.row(index))
    }

    /// Returns the indices of the rows that have at least one value, in ascending order.
    pub fn non_empty_rows(self) -> Vec<u32> {
        (0..).zip(self.iter()).filter(|(_, row)| !row.is_empty()).map(|(index, _)| index).collect()
    }

    /// Replaces each id with `new_ids[id]`. An id whose entry is negative or out of range is removed.
    pub fn remap_ids(self, new_ids: &[i32]) -> RaggedArray {
        let remap = |&id: &u32| u32::try_from(*new_ids.get(id as usize)?).ok();
        let mut remapped = RaggedArray::default();
        remapped.values.reserve_exact(self.values.len());
        self.iter().for_each(|row| remapped.push_row(row.iter().filter_map(remap)));
        remapped
    }
}
