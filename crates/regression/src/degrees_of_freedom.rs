//! Bell and McCaffrey's degrees of freedom of a contrast's CR2 variance.
//!
//! Under independent errors of equal variance, they are `trace(P)^2 / trace(P^2)`. `P` has a row and a column for
//! each cluster, and is never formed: off the diagonal `P_gh = -z_g' M z_h`, with `z_g = X_g'A X_g w`, so the sum of
//! those squares follows from `Z = sum of z_g z_g'`.

use std::array;

use nalgebra::DMatrix;

use crate::cluster::{Cluster, compute_inflation};
use crate::lanes::{LANE_COUNT, Lanes, SymmetricLanes, ZERO, add_product, add_scaled, compute_dot};

/// The residuals must reveal this fraction of a contrast's variance. The rest comes from components that are fitted
/// exactly, such as a level that occurs in one cluster.
const MIN_OBSERVABLE_FRACTION: f64 = 0.9;
/// A cluster that adds less than this fraction to every trace is skipped. In an interaction, most clusters have only
/// rounding error as their weight in the contrasts of another group.
const NEGLIGIBLE_FRACTION: f64 = 1e-20;

/// Returns the degrees of freedom of up to `LANE_COUNT` contrasts from `start`, or `None` for one whose variance
/// cannot be estimated. `weights` has the column `w = M c` for each contrast, and `bread` is `M`.
pub fn compute_degrees_of_freedom(
    clusters: &[Cluster],
    bread: &DMatrix<f64>,
    weights: &DMatrix<f64>,
    start: usize,
) -> Vec<Option<f64>> {
    let size = bread.nrows();
    let lane_weights: Vec<Lanes> = (0..size)
        .map(|row| array::from_fn(|lane| weights.get((row, start + lane)).copied().unwrap_or(0.0)))
        .collect();
    let (mut trace, mut unobservable, mut diagonal_squares, mut own_squares) = (ZERO, ZERO, ZERO, ZERO);
    let (mut z, mut z_products) = (vec![ZERO; size], SymmetricLanes::new(size));
    let mut projections = Vec::new();
    for cluster in clusters {
        projections.clear();
        projections.extend(
            (0..cluster.leverages.len()).map(|index| compute_dot(cluster.component(index), &lane_weights)),
        );
        let is_negligible = |projection: &Lanes| {
            projection.iter().zip(&trace).all(|(value, trace)| value * value <= NEGLIGIBLE_FRACTION * trace)
        };
        if projections.iter().all(is_negligible) {
            continue;
        }
        // `diagonal` is `P_gg`, and `own_product` is `z_g' M z_g`.
        let (mut diagonal, mut own_product) = (ZERO, ZERO);
        for (index, (&leverage, projection)) in cluster.leverages.iter().zip(&projections).enumerate() {
            let square = projection.map(|value| value * value);
            let Some(inflation) = compute_inflation(leverage) else {
                add_scaled(&mut unobservable, 1.0, &square);
                continue;
            };
            add_scaled(&mut diagonal, 1.0, &square);
            add_scaled(&mut own_product, leverage * inflation * inflation, &square);
            for (column, value) in cluster.component(index) {
                add_scaled(&mut z[column], inflation * value, projection);
            }
        }
        z_products.drain_outer_product(&cluster.columns, &mut z);
        add_scaled(&mut trace, 1.0, &diagonal);
        add_product(&mut diagonal_squares, &diagonal, &diagonal);
        add_product(&mut own_squares, &own_product, &own_product);
    }

    let compute_lane = |lane: usize| {
        let product = bread * z_products.extract_lane(lane);
        let off_diagonal_squares = (product.tr_dot(&product) - own_squares[lane]).max(0.0);
        let degrees_of_freedom = trace[lane] * trace[lane] / (diagonal_squares[lane] + off_diagonal_squares);
        let is_observable = trace[lane] > MIN_OBSERVABLE_FRACTION * (trace[lane] + unobservable[lane]);
        is_observable.then_some(degrees_of_freedom.max(1.0))
    };
    (0..LANE_COUNT.min(weights.ncols() - start)).map(compute_lane).collect()
}
