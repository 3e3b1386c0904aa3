//! The estimates of contrasts, their sandwich variances, and joint tests.

use std::array;

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use crate::cluster::{Cluster, compute_inflation};
use crate::degrees_of_freedom::compute_degrees_of_freedom;
use crate::design::Design;
use crate::distributions::compute_p_value;
use crate::lanes::{LANE_COUNT, Lanes, SymmetricLanes, ZERO, add_product, add_scaled, compute_dot};
use crate::variance_floor::{ResidualMoments, VarianceFloor};

/// The small-sample correction of the sandwich, for `G` clusters, `n` documents and `p` columns.
#[derive(Clone, Copy, PartialEq)]
pub enum Correction {
    /// The factor `G/(G-1) * (n-1)/(n-p)`, with `G-1` degrees of freedom, or `n-p` if `G = n`.
    Cr1,
    /// Bell and McCaffrey's adjustment of the residuals, with their degrees of freedom.
    Cr2,
}

/// The additions to the sandwich for outcomes that are topic proportions.
pub struct Uncertainty {
    /// For each document, a factor `f` such that its outcome `y` is a posterior mean with the variance `f * y(1-y)`.
    pub factors: Vec<f64>,
    /// The number of leading outcomes that are topics. Their variances have a floor.
    pub topic_count: usize,
}

pub struct Regression {
    /// It must have full rank.
    pub design: Design,
    /// A row-major matrix of proportions, with a row for each document and a column for each outcome.
    pub outcomes: Vec<f32>,
    /// Without it, the variances are those of the sandwich alone.
    pub uncertainty: Option<Uncertainty>,
    /// For each document, its cluster. They are numbered from 0, without gaps.
    pub cluster_indices: Vec<u32>,
    pub correction: Correction,
}

pub struct Fit {
    /// For each contrast. `None` if it rests on a single cluster, so that its variance is meaningless.
    pub degrees_of_freedom: Vec<Option<f64>>,
    pub outcomes: Vec<OutcomeFit>,
}

pub struct OutcomeFit {
    /// For each contrast.
    pub estimates: Vec<f64>,
    /// For each contrast.
    pub variances: Vec<f64>,
    /// For each joint test. `None` if there are too few clusters for it.
    pub joint_p_values: Vec<Option<f64>>,
}

/// The quantities that depend on the design and not on an outcome.
struct Geometry {
    /// `M = (X'X)^-1`
    bread: DMatrix<f64>,
    /// The documents of each cluster.
    members: Vec<Vec<usize>>,
    clusters: Vec<Cluster>,
}

impl Regression {
    /// `contrasts` is a row-major matrix with a column for each of the design's. Each of `joint_tests` lists the
    /// contrasts that are all 0 under its hypothesis.
    pub fn fit(&self, contrasts: &[f64], joint_tests: &[Vec<u32>]) -> Fit {
        let size = self.design.column_count;
        let contrasts = DMatrix::from_column_slice(size, contrasts.len() / size, contrasts);
        let geometry = self.compute_geometry();
        let weights = &geometry.bread * &contrasts;
        let floor = VarianceFloor::new(&self.design, &geometry.bread, &contrasts, &weights);
        let topic_count = self.uncertainty.as_ref().map_or(0, |uncertainty| uncertainty.topic_count);
        let degrees_of_freedom = self.compute_degrees_of_freedom(&geometry, &weights);

        let outcomes = (0..self.outcome_count()).into_par_iter().step_by(LANE_COUNT).flat_map_iter(|start| {
            let cross_products = self.compute_cross_products(start);
            let (meat, moments) = self.compute_meat(&geometry, &cross_products, start);
            let fit_lane = |lane: usize| {
                let estimates =
                    weights.tr_mul(&DVector::from_fn(size, |column, _| cross_products[column][lane]));
                let meat_weights = meat.extract_lane(lane) * &weights;
                let sandwich = |first, second| weights.column(first).dot(&meat_weights.column(second));
                let variances: Vec<_> =
                    (0..weights.ncols()).map(|index| sandwich(index, index).max(0.0)).collect();
                let scales =
                    (start + lane < topic_count).then(|| floor.compute_scales(&variances, moments[lane]));
                let covariance = |first, second| {
                    let addition =
                        scales.as_ref().map(|scales| floor.compute_covariance(scales, first, second));
                    sandwich(first, second) + addition.unwrap_or(0.0)
                };
                let test_jointly =
                    |test: &Vec<u32>| self.test_jointly(test, &estimates, covariance, &degrees_of_freedom);
                OutcomeFit {
                    variances: (0..weights.ncols()).map(|index| covariance(index, index).max(0.0)).collect(),
                    joint_p_values: joint_tests.iter().map(test_jointly).collect(),
                    estimates: estimates.data.into(),
                }
            };
            (0..LANE_COUNT.min(self.outcome_count() - start)).map(fit_lane).collect::<Vec<_>>()
        });
        Fit { outcomes: outcomes.collect(), degrees_of_freedom }
    }

    fn outcome_count(&self) -> usize {
        self.outcomes.len() / self.cluster_indices.len()
    }

    /// Returns a document's outcomes from `start`, padded with 0.
    fn load_outcomes(&self, document: usize, start: usize) -> Lanes {
        let row = &self.outcomes[document * self.outcome_count()..][start..self.outcome_count()];
        let mut lanes = ZERO;
        lanes.iter_mut().zip(row).for_each(|(lane, &outcome)| *lane = outcome.into());
        lanes
    }

    fn compute_geometry(&self) -> Geometry {
        let bread = self.design.compute_gram().cholesky().expect("the design has full rank").inverse();
        let mut members =
            vec![Vec::new(); self.cluster_indices.iter().max().map_or(0, |&last| last as usize + 1)];
        for (document, &cluster) in self.cluster_indices.iter().enumerate() {
            members[cluster as usize].push(document);
        }
        let clusters =
            members.par_iter().map(|documents| Cluster::new(&self.design, &bread, documents)).collect();
        Geometry { bread, members, clusters }
    }

    fn compute_degrees_of_freedom(&self, geometry: &Geometry, weights: &DMatrix<f64>) -> Vec<Option<f64>> {
        let Geometry { bread, clusters, .. } = geometry;
        let is_clustered = clusters.len() < self.cluster_indices.len();
        let conventional = clusters.len() - if is_clustered { 1 } else { self.design.column_count };
        (0..weights.ncols())
            .into_par_iter()
            .step_by(LANE_COUNT)
            .flat_map_iter(|start| compute_degrees_of_freedom(clusters, bread, weights, start))
            .map(|estimate| match self.correction {
                Correction::Cr1 => estimate.and(Some(conventional as f64)),
                Correction::Cr2 => estimate,
            })
            .collect()
    }

    /// Returns `X'y` for the outcomes from `start`.
    fn compute_cross_products(&self, start: usize) -> Vec<Lanes> {
        let mut cross_products = vec![ZERO; self.design.column_count];
        for (document, row) in self.design.rows.iter().enumerate() {
            let outcomes = self.load_outcomes(document, start);
            row.iter().for_each(|&(column, value)| add_scaled(&mut cross_products[column], value, &outcomes));
        }
        cross_products
    }

    /// Returns the sum over clusters of `s s'`, plus the sum over documents of `posterior variance * x x'`, and
    /// the moments of the residuals.
    ///
    /// The variance of the true outcomes is that of their posterior means plus the mean posterior variance, so the
    /// latter is added once.
    fn compute_meat(
        &self,
        geometry: &Geometry,
        cross_products: &[Lanes],
        start: usize,
    ) -> (SymmetricLanes, [ResidualMoments; LANE_COUNT]) {
        let size = self.design.column_count;
        let coefficients: Vec<_> = (geometry.bread.column_iter())
            .map(|column| compute_dot(column.iter().copied().enumerate(), cross_products))
            .collect();
        let residual_scale = self.compute_residual_scale(geometry.clusters.len());
        let (mut score, mut meat) = (vec![ZERO; size], SymmetricLanes::new(size));
        let (mut squares, mut fourth_powers) = (ZERO, ZERO);
        for (cluster, documents) in geometry.clusters.iter().zip(&geometry.members) {
            for &document in documents {
                let (row, outcomes) = (self.design.rows.row(document), self.load_outcomes(document, start));
                let fitted = compute_dot(row.iter().copied(), &coefficients);
                let residuals: Lanes = array::from_fn(|lane| outcomes[lane] - fitted[lane]);
                let square = residuals.map(|residual| residual * residual);
                add_scaled(&mut squares, 1.0, &square);
                add_product(&mut fourth_powers, &square, &square);
                let mut variances = self.uncertainty.as_ref().map(|Uncertainty { factors, .. }| {
                    outcomes.map(|outcome| factors[document] * outcome * (1.0 - outcome))
                });
                if documents.len() == 1 {
                    // The score is a multiple of `x`, so both sums take one outer product.
                    let scale = match self.correction {
                        Correction::Cr1 => residual_scale,
                        Correction::Cr2 => compute_inflation(cluster.leverages[0]).unwrap_or(0.0),
                    };
                    add_scaled(variances.get_or_insert(ZERO), scale * scale, &square);
                } else {
                    for &(column, value) in row {
                        add_scaled(&mut score[column], residual_scale * value, &residuals);
                    }
                }
                if let Some(variances) = &variances {
                    meat.add_scaled_outer_product(variances, row);
                }
            }
            if documents.len() == 1 {
                continue;
            }
            if self.correction == Correction::Cr2 {
                cluster.adjust_score(&mut score);
            }
            meat.drain_outer_product(&cluster.columns, &mut score);
        }
        (
            meat,
            array::from_fn(|lane| ResidualMoments {
                squares: squares[lane],
                fourth_powers: fourth_powers[lane],
            }),
        )
    }

    fn compute_residual_scale(&self, cluster_count: usize) -> f64 {
        let [clusters, documents, columns] =
            [cluster_count, self.cluster_indices.len(), self.design.column_count].map(|count| count as f64);
        match self.correction {
            Correction::Cr1 => {
                (clusters / (clusters - 1.0) * (documents - 1.0) / (documents - columns)).sqrt()
            }
            Correction::Cr2 => 1.0,
        }
    }

    /// Returns the p-value of Wald's test of those `contrasts` that have a variance. CR2 refers it to Hotelling's
    /// T^2 (Pustejovsky and Tipton 2018), here with the harmonic mean of the contrasts' degrees of freedom.
    fn test_jointly(
        &self,
        contrasts: &[u32],
        estimates: &DVector<f64>,
        covariance: impl Fn(usize, usize) -> f64,
        degrees_of_freedom: &[Option<f64>],
    ) -> Option<f64> {
        let (indices, reciprocals): (Vec<_>, Vec<_>) = (contrasts.iter().map(|&index| index as usize))
            .filter_map(|index| Some((index, degrees_of_freedom[index]?.recip())))
            .unzip();
        let count = indices.len() as f64;
        let harmonic_mean = count / reciprocals.iter().sum::<f64>();
        if indices.is_empty() || harmonic_mean <= count - 0.5 {
            return None;
        }
        let estimates = estimates.select_rows(&indices);
        let covariances = DMatrix::from_fn(indices.len(), indices.len(), |row, column| {
            covariance(indices[row], indices[column])
        });
        let wald = estimates.dot(&covariances.cholesky()?.solve(&estimates));
        let denominator = match self.correction {
            Correction::Cr1 => harmonic_mean,
            Correction::Cr2 => harmonic_mean - count + 1.0,
        };
        Some(compute_p_value(wald / count * denominator / harmonic_mean, count, denominator))
    }
}
