//! Outcomes and contrasts are processed in chunks, one in each lane. Lanes do not interact, and chunks are the
//! unit of parallel work, so no result depends on the thread count.

use std::array;

use nalgebra::DMatrix;

pub const LANE_COUNT: usize = 16;

pub type Lanes = [f64; LANE_COUNT];

pub const ZERO: Lanes = [0.0; LANE_COUNT];

/// Adds `scale * values` to `target`.
#[inline(always)]
pub fn add_scaled(target: &mut Lanes, scale: f64, values: &Lanes) {
    *target = array::from_fn(|lane| target[lane] + scale * values[lane]);
}

/// Adds the element-wise product of `left` and `right` to `target`.
#[inline(always)]
pub fn add_product(target: &mut Lanes, left: &Lanes, right: &Lanes) {
    *target = array::from_fn(|lane| target[lane] + left[lane] * right[lane]);
}

/// Returns the sum of `weight * vector[index]` over `weights`.
#[inline(always)]
pub fn compute_dot(weights: impl IntoIterator<Item = (usize, f64)>, vector: &[Lanes]) -> Lanes {
    let mut total = ZERO;
    weights.into_iter().for_each(|(index, weight)| add_scaled(&mut total, weight, &vector[index]));
    total
}

/// A symmetric matrix in each lane. Only the lower triangle is used.
pub struct SymmetricLanes {
    size: usize,
    entries: Vec<Lanes>,
}

impl SymmetricLanes {
    pub fn new(size: usize) -> Self {
        Self { size, entries: vec![ZERO; size * size] }
    }

    /// Adds `v v'`, where `v` is `vector` at the ascending `indices`, and 0 elsewhere. Resets those entries to 0.
    pub fn drain_outer_product(&mut self, indices: &[usize], vector: &mut [Lanes]) {
        for (position, &row) in indices.iter().enumerate() {
            for &column in &indices[..=position] {
                add_product(&mut self.entries[row * self.size + column], &vector[row], &vector[column]);
            }
        }
        indices.iter().for_each(|&index| vector[index] = ZERO);
    }

    /// Adds `scale * v v'`, where `v` has the ascending `entries` in every lane.
    pub fn add_scaled_outer_product(&mut self, scale: &Lanes, entries: &[(usize, f64)]) {
        for (position, &(row, row_value)) in entries.iter().enumerate() {
            for &(column, column_value) in &entries[..=position] {
                add_scaled(&mut self.entries[row * self.size + column], row_value * column_value, scale);
            }
        }
    }

    pub fn extract_lane(&self, lane: usize) -> DMatrix<f64> {
        let Self { size, entries } = self;
        DMatrix::from_fn(*size, *size, |row, column| entries[row.max(column) * size + row.min(column)][lane])
    }
}
