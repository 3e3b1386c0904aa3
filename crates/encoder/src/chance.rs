//! A test of whether two sets of unit vectors share a space, on any scale of similarity.
//!
//! If they do not, a vector of one set points in a random direction of the other's space. So its best cosine
//! there is compared with those of random directions.

use fearless_simd::Level;

use crate::dense::DenseMatrix;
use crate::neighbors::find_by_cosine;
use crate::vectors::normalize;

const MAX_TESTED_VECTORS: usize = 1000;
const RANDOM_DIRECTION_COUNT: usize = 1000;
/// The fraction of the random directions that exceed the threshold.
const CHANCE_FRACTION: f64 = 0.05;

/// Returns the z-score of the number of the first `sources` whose best cosine to `targets` exceeds the threshold.
pub fn compute_chance_margin(sources: &DenseMatrix, targets: &DenseMatrix, level: Level) -> f64 {
    let column_count = sources.column_count;
    let find_best_cosines = |values: Vec<f32>| -> Vec<f32> {
        let neighbors =
            find_by_cosine(&DenseMatrix { column_count, values }, targets, usize::MAX, level, &|| false);
        neighbors.into_iter().flatten().map(|[best, ..]| best.score).collect()
    };
    let mut random = fastrand::Rng::with_seed(0);
    // A sum of uniform numbers is close enough to normal for the direction to be uniform.
    let draw_coordinate = |_| (0..4).map(|_| random.f32() - 0.5).sum();
    let mut directions = Vec::from_iter((0..RANDOM_DIRECTION_COUNT * column_count).map(draw_coordinate));
    directions.chunks_mut(column_count).for_each(normalize);
    let mut chance_cosines = find_best_cosines(directions);
    chance_cosines.sort_by(|a, b| b.total_cmp(a));
    let threshold = chance_cosines[(CHANCE_FRACTION * RANDOM_DIRECTION_COUNT as f64) as usize];

    let mut cosines =
        find_best_cosines(sources.values.iter().copied().take(MAX_TESTED_VECTORS * column_count).collect());
    cosines.retain(|&cosine| cosine > 0.0);
    let expected_count = CHANCE_FRACTION * cosines.len().max(1) as f64;
    let count = cosines.iter().filter(|&&cosine| cosine > threshold).count() as f64;
    (count - expected_count) / (expected_count * (1.0 - CHANCE_FRACTION)).sqrt()
}
