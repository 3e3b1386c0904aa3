//! Similarity matrices, and their correlation in units of its standard deviation under random permutation.

use crosstopic_retrieval::vectors::compute_inverse_norm;

/// With fewer items, a correlation between similarity matrices is too coarse to test.
pub const MIN_ITEMS: usize = 6;
/// A centered vector with a smaller norm is the rounding error of a constant vector.
const MIN_NORM: f64 = 1e-3;

/// The dot products of items whose features are binary. Only the upper triangle is filled.
#[derive(Clone)]
pub struct GramMatrix {
    item_count: usize,
    values: Vec<f32>,
}

impl GramMatrix {
    pub fn new(item_count: usize) -> Self {
        Self { item_count, values: vec![0.0; item_count * item_count] }
    }

    /// Adds a feature with the squared weight `weight`. `items` have the feature, and are in ascending order.
    pub fn add_feature(&mut self, items: &[u32], weight: f32) {
        for (position, &item) in items.iter().enumerate() {
            let row = &mut self.values[item as usize * self.item_count..][..self.item_count];
            items[position..].iter().for_each(|&other| row[other as usize] += weight);
        }
    }

    /// Returns the matrix of the features of both operands.
    pub fn plus(&self, other: &Self) -> Self {
        let values = self.values.iter().zip(&other.values).map(|(a, b)| a + b).collect();
        Self { item_count: self.item_count, values }
    }

    /// Returns the cosines, with a zero diagonal.
    fn into_cosines(self) -> Vec<f32> {
        let Self { item_count: n, mut values } = self;
        let inverse_norms: Vec<f32> =
            (0..n).map(|i| compute_inverse_norm([values[i * n + i].sqrt()].into_iter())).collect();
        for i in 0..n {
            values[i * n + i] = 0.0;
            for j in i + 1..n {
                values[i * n + j] *= inverse_norms[i] * inverse_norms[j];
                values[j * n + i] = values[i * n + j];
            }
        }
        values
    }
}

/// The cosines of at least [`MIN_ITEMS`] items, centered and scaled to unit norm.
pub struct Similarities {
    item_count: usize,
    values: Vec<f32>,
}

impl From<GramMatrix> for Similarities {
    /// Applies Székely and Rizzo's U-centering, which removes the effect of items that are similar to all others.
    fn from(matrix: GramMatrix) -> Self {
        let n = matrix.item_count;
        let mut values = matrix.into_cosines();
        let means: Vec<f32> = values.chunks(n).map(|row| row.iter().sum::<f32>() / (n - 2) as f32).collect();
        let grand_mean = means.iter().sum::<f32>() / (n - 1) as f32;
        for (i, row) in values.chunks_mut(n).enumerate() {
            row.iter_mut().zip(&means).for_each(|(cell, mean)| *cell += grand_mean - means[i] - mean);
            row[i] = 0.0;
        }
        Self { item_count: n, values: normalize_vector(values) }
    }
}

impl Similarities {
    /// Returns the correlation with `other` when item `i` is paired with its item `partners[i]`.
    pub fn correlate_permuted(&self, other: &Self, partners: &[usize]) -> f64 {
        let row_dot = |(item, &partner): (usize, &usize)| -> f64 {
            let (row, partner_row) = (self.row(item), other.row(partner));
            row.iter().zip(partners).map(|(value, &column)| f64::from(value * partner_row[column])).sum()
        };
        partners.iter().enumerate().map(row_dot).sum()
    }

    /// Over all pairings of `n` items, the correlation has mean 0 and variance `2 / (n(n-3))`.
    pub fn to_z_score(&self, correlation: f64) -> f64 {
        let n = self.item_count as f64;
        correlation * (n * (n - 3.0) / 2.0).sqrt()
    }

    /// Returns the z-score of pairing each item with the same item of `other`.
    pub fn compute_z_score(&self, other: &Self) -> f64 {
        self.to_z_score(compute_dot_product(&self.values, &other.values))
    }

    /// Returns the z-score of the correlation of one item's similarities to the remaining items.
    pub fn compute_item_z_score(&self, other: &Self, item: usize) -> f64 {
        let [row, other_row] = [self, other].map(|matrix| matrix.row(item));
        let norms = (compute_dot_product(row, row) * compute_dot_product(other_row, other_row)).sqrt();
        let correlation = if norms > 0.0 { compute_dot_product(row, other_row) / norms } else { 0.0 };
        correlation * (self.item_count as f64 - 2.0).sqrt()
    }

    fn row(&self, item: usize) -> &[f32] {
        &self.values[item * self.item_count..][..self.item_count]
    }
}

pub fn compute_dot_product(left: &[f32], right: &[f32]) -> f64 {
    left.iter().zip(right).map(|(a, b)| f64::from(a * b)).sum()
}

/// Subtracts the mean and scales to unit norm, so that a dot product is a correlation.
pub fn standardize_vector(mut vector: Vec<f32>) -> Vec<f32> {
    let mean = vector.iter().map(|&value| f64::from(value)).sum::<f64>() / vector.len() as f64;
    vector.iter_mut().for_each(|value| *value -= mean as f32);
    normalize_vector(vector)
}

/// Scales `vector` to unit norm, or to zero if its norm is at most [`MIN_NORM`].
pub fn normalize_vector(mut vector: Vec<f32>) -> Vec<f32> {
    let norm = compute_dot_product(&vector, &vector).sqrt();
    let scale = if norm > MIN_NORM { 1.0 / norm as f32 } else { 0.0 };
    vector.iter_mut().for_each(|value| *value *= scale);
    vector
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generate_similarities(seed: u64) -> Similarities {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut matrix = GramMatrix::new(MIN_ITEMS);
        for _ in 0..12 {
            matrix.add_feature(&Vec::from_iter((0..MIN_ITEMS as u32).filter(|_| random.bool())), 1.0);
        }
        matrix.into()
    }

    #[test]
    fn z_scores_have_mean_zero_and_unit_variance_over_all_permutations() {
        let (first, second) = (generate_similarities(1), generate_similarities(2));
        let decode = |code: usize| Vec::from_iter((0..6).map(|digit| code / 6usize.pow(digit) % 6));
        let permutations = (0..6usize.pow(6)).map(decode).filter(|items| (0..6).all(|i| items.contains(&i)));
        let scores: Vec<_> = permutations
            .map(|partners| first.to_z_score(first.correlate_permuted(&second, &partners)))
            .collect();
        assert_eq!(scores.len(), 720);
        assert!((scores.iter().sum::<f64>() / 720.0).abs() < 1e-4);
        assert!((scores.iter().map(|z| z * z).sum::<f64>() / 720.0 - 1.0).abs() < 1e-4);
    }
}
