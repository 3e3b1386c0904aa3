//! A lower bound on the sandwich variance, for skewed outcomes.
//!
//! A topic is near 0 in most documents, so a small group often has no document with it. The group's mean and its
//! residuals are then both too small, and the sandwich finds a significant difference. Like Agresti and Caffo's (2000)
//! interval, the floor adds a pseudo-document with a large residual for each column of the design, spread over the
//! documents by their leverage. It never raises a variance above the conventional one, which assumes equal variances
//! (Angrist and Pischke 2009, section 8.1). Its relative size is inversely proportional to the size of a group.

use nalgebra::{DMatrix, DVector};

use crate::design::Design;

/// The weight of the pseudo-document. With less, random groups of 10 documents differ significantly in over 10% of the
/// topics of a news corpus. More costs power.
const PSEUDO_WEIGHT: f64 = 0.5;

/// The sums of the powers of one outcome's residuals.
#[derive(Clone, Copy)]
pub struct ResidualMoments {
    pub squares: f64,
    pub fourth_powers: f64,
}

/// The part of the floor that does not depend on an outcome.
pub struct VarianceFloor<'a> {
    /// `w = M c` for each contrast.
    weights: &'a DMatrix<f64>,
    /// `(sum over documents of leverage * x x') w` for each contrast.
    leverage_weights: DMatrix<f64>,
    /// `c' M c / (n - p)` for each contrast.
    conventional_factors: Vec<f64>,
}

impl<'a> VarianceFloor<'a> {
    /// `bread` is `M`, and `weights` is `bread * contrasts`.
    pub fn new(
        design: &Design,
        bread: &DMatrix<f64>,
        contrasts: &DMatrix<f64>,
        weights: &'a DMatrix<f64>,
    ) -> Self {
        let residual_count = (design.rows.row_count() - design.column_count) as f64;
        let conventional_factors = (contrasts.column_iter().zip(weights.column_iter()))
            .map(|(contrast, weight)| contrast.dot(&weight) / residual_count)
            .collect();
        Self {
            weights,
            leverage_weights: design.compute_leverage_gram(bread) * weights,
            conventional_factors,
        }
    }

    /// Returns the scale of each contrast's pseudo-residual, given its sandwich variance in `variances`.
    pub fn compute_scales(&self, variances: &[f64], moments: ResidualMoments) -> DVector<f64> {
        DVector::from_fn(variances.len(), |index, _| {
            let deficit = moments.squares * self.conventional_factors[index] - variances[index];
            if deficit <= 0.0 {
                return 0.0;
            }
            // The ratio is the mean of the squared residuals, each weighted by its contribution to their sum.
            let pseudo_square = PSEUDO_WEIGHT * moments.fourth_powers / moments.squares;
            pseudo_square.min(deficit / self.compute_product(index, index)).sqrt()
        })
    }

    /// Returns the covariance that the floor adds to two contrasts.
    pub fn compute_covariance(&self, scales: &DVector<f64>, first: usize, second: usize) -> f64 {
        scales[first] * scales[second] * self.compute_product(first, second)
    }

    fn compute_product(&self, first: usize, second: usize) -> f64 {
        self.weights.column(first).dot(&self.leverage_weights.column(second))
    }
}
