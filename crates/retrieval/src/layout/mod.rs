//! A two-dimensional layout of documents, in which those with similar topics are close.
//!
//! The layout is UMAP's stochastic gradient descent (McInnes, Healy and Melville 2018, algorithm 5)
//! with the kernel `1 / (1 + d^2)`: nearest neighbors attract, and random pairs repel. Its only input
//! is topic proportions, so languages overlap exactly as far as their topics are aligned.
//!
//! The neighbor search is parallel and the descent is sequential, so the result does not depend on
//! the thread count. Positions are stored as `f32`, and each update is computed in `f64`.

mod neighbors;

use std::f64::consts::PI;

pub use neighbors::HellingerVector;
use neighbors::find_nearest_neighbors;

/// The number of neighbors that are sampled for each document in one epoch.
const POSITIVE_SAMPLE_COUNT: usize = 4;
/// The number of random documents that are sampled after each neighbor.
const NEGATIVE_SAMPLE_COUNT: usize = 5;
/// The bound on each component of one negative sample's gradient.
const MAX_GRADIENT: f64 = 4.0;
/// Added to a squared distance so that the repulsion between coincident documents is finite.
const REPULSION_EPSILON: f64 = 0.01;
/// Neighbors closer than this do not attract, so that identical documents remain separate points.
const MIN_DISTANCE: f64 = 0.35;
/// The radius of the spiral on which the topics start.
const INITIAL_RADIUS: f64 = 6.0;

/// The neighbor graph of a set of documents and their current positions.
pub struct Layout {
    positions: Vec<[f32; 2]>,
    /// `neighbor_count` document indices for each document in turn, nearest first.
    neighbors: Vec<u32>,
    neighbor_count: usize,
}

impl Layout {
    /// Builds the neighbor graph and the initial positions.
    ///
    /// `jitter` has two uniform samples from `[0, 1)` for each document, which offset its initial position.
    ///
    /// # Panics
    ///
    /// Panics unless `neighbor_count` is positive and less than the number of `vectors`, and `jitter`
    /// is as long as `vectors`.
    pub fn new(
        vectors: &[HellingerVector],
        topic_count: usize,
        neighbor_count: usize,
        jitter: &[[f64; 2]],
    ) -> Self {
        assert!((1..vectors.len()).contains(&neighbor_count), "neighbor_count is out of range");
        assert_eq!(jitter.len(), vectors.len(), "expected jitter for each document");
        let positions = vectors
            .iter()
            .zip(jitter)
            .map(|(vector, &jitter)| compute_initial_position(vector.dominant_topic(), topic_count, jitter))
            .collect();
        Self {
            positions,
            neighbors: find_nearest_neighbors(vectors, topic_count, neighbor_count),
            neighbor_count,
        }
    }

    /// Returns the `x` and `y` of each document.
    pub fn positions(&self) -> &[[f32; 2]] {
        &self.positions
    }

    /// Runs the zero-based `epoch` of `epoch_count`, whose samples are determined by `seed`.
    ///
    /// The learning rate decays quadratically from 1 towards 0 over the epochs.
    pub fn run_epoch(&mut self, epoch: usize, epoch_count: usize, seed: u32) {
        let learning_rate = square(1.0 - epoch as f64 / epoch_count as f64);
        let mut rng = Lcg(seed);
        for document in 0..self.positions.len() {
            for _ in 0..POSITIVE_SAMPLE_COUNT {
                // Squaring the uniform sample favors the nearest neighbors.
                let rank = (self.neighbor_count as f64 * square(rng.next_uniform())) as usize;
                let neighbor = self.neighbors[document * self.neighbor_count + rank] as usize;
                self.apply_attraction(document, neighbor, learning_rate);
                self.apply_attraction(neighbor, document, learning_rate);
                self.apply_repulsion(document, learning_rate, &mut rng);
            }
        }
    }

    /// Moves `document` towards `target`. The gradient is `2 * offset / (1 + d^2)`.
    fn apply_attraction(&mut self, document: usize, target: usize, learning_rate: f64) {
        let [x, y] = self.compute_offset(document, target);
        if x * x + y * y >= square(MIN_DISTANCE) {
            self.translate(document, 2.0 * learning_rate / (1.0 + x * x + y * y), [x, y]);
        }
    }

    /// Moves `document` away from random documents. Each gradient is `2 * offset / ((epsilon + d^2) * (1 + d^2))`.
    ///
    /// All gradients are evaluated at the same position, so that no division waits for another.
    fn apply_repulsion(&mut self, document: usize, learning_rate: f64, rng: &mut Lcg) {
        let mut gradient = [0.0; 2];
        for _ in 0..NEGATIVE_SAMPLE_COUNT {
            let sample = rng.next_index(self.positions.len());
            let [x, y] = self.compute_offset(sample, document);
            let scale = 2.0 / ((REPULSION_EPSILON + x * x + y * y) * (1.0 + x * x + y * y));
            gradient[0] += (scale * x).clamp(-MAX_GRADIENT, MAX_GRADIENT);
            gradient[1] += (scale * y).clamp(-MAX_GRADIENT, MAX_GRADIENT);
        }
        self.translate(document, learning_rate, gradient);
    }

    /// Returns the vector from the document `from` to the document `to`.
    fn compute_offset(&self, from: usize, to: usize) -> [f64; 2] {
        let (from, to) = (self.positions[from], self.positions[to]);
        [f64::from(to[0]) - f64::from(from[0]), f64::from(to[1]) - f64::from(from[1])]
    }

    /// Adds `scale * direction` to the position of `document`.
    fn translate(&mut self, document: usize, scale: f64, direction: [f64; 2]) {
        let [x, y] = &mut self.positions[document];
        *x = (f64::from(*x) + scale * direction[0]) as f32;
        *y = (f64::from(*y) + scale * direction[1]) as f32;
    }
}

/// Returns a position near the point of `topic` on a Fermat spiral, so that each topic starts as one cluster.
fn compute_initial_position(topic: usize, topic_count: usize, jitter: [f64; 2]) -> [f32; 2] {
    let golden_angle = PI * (3.0 - 5.0_f64.sqrt());
    let angle = topic as f64 * golden_angle;
    let radius = INITIAL_RADIUS * ((topic as f64 + 0.5) / topic_count as f64).sqrt();
    let direction = [libm::cos(angle), libm::sin(angle)];
    [0, 1].map(|axis| (radius * direction[axis] + jitter[axis] - 0.5) as f32)
}

/// Unlike `powi`, a multiplication has the same result on every platform.
fn square(value: f64) -> f64 {
    value * value
}

/// The linear congruential generator of Numerical Recipes. It is adequate for sampling pairs, and cheap.
struct Lcg(u32);

impl Lcg {
    /// The number of high bits of each state that are used. The low bits have short periods.
    const SAMPLE_BITS: u32 = 24;

    fn next_bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.0 >> (u32::BITS - Self::SAMPLE_BITS)
    }

    /// Returns a sample from `[0, 1)`.
    fn next_uniform(&mut self) -> f64 {
        f64::from(self.next_bits()) / f64::from(1 << Self::SAMPLE_BITS)
    }

    /// Returns a sample from `0..len`.
    fn next_index(&mut self, len: usize) -> usize {
        ((u64::from(self.next_bits()) * len as u64) >> Self::SAMPLE_BITS) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLUSTER_COUNT: usize = 5;
    const DOCUMENT_COUNT: usize = 200;
    const EPOCH_COUNT: usize = 200;

    /// Lays out clusters that share their dominant topic, so that the initial positions do not separate them.
    fn lay_out_clusters() -> Vec<[f32; 2]> {
        let mut rng = fastrand::Rng::with_seed(1);
        let vectors: Vec<_> = (0..DOCUMENT_COUNT)
            .map(|document| {
                let mut proportions: Vec<_> = (0..=CLUSTER_COUNT).map(|_| 0.02 * rng.f32()).collect();
                proportions[document % CLUSTER_COUNT] = 0.4;
                proportions[CLUSTER_COUNT] = 0.5;
                HellingerVector::from_proportions(&proportions)
            })
            .collect();
        let jitter: Vec<_> = (0..DOCUMENT_COUNT).map(|_| [rng.f64(), rng.f64()]).collect();
        let mut layout = Layout::new(&vectors, CLUSTER_COUNT + 1, 15, &jitter);
        for epoch in 0..EPOCH_COUNT {
            layout.run_epoch(epoch, EPOCH_COUNT, rng.u32(..));
        }
        layout.positions
    }

    #[test]
    fn the_nearest_point_is_in_the_same_cluster() {
        let positions = lay_out_clusters();
        for (document, [x, y]) in positions.iter().enumerate() {
            let distance = |other: usize| (positions[other][0] - x).hypot(positions[other][1] - y);
            let others = (0..DOCUMENT_COUNT).filter(|&other| other != document);
            let nearest = others.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap();
            assert_eq!(nearest % CLUSTER_COUNT, document % CLUSTER_COUNT);
            assert!(distance(nearest) > 0.0);
        }
    }

    #[test]
    fn positions_do_not_depend_on_the_thread_count() {
        let [sequential, parallel] = [1, 4].map(|thread_count| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(thread_count)
                .build()
                .unwrap()
                .install(lay_out_clusters)
        });
        assert_eq!(sequential, parallel);
    }

    #[test]
    fn generator_matches_numerical_recipes() {
        // The test sequence of `ranqd1` in Numerical Recipes in C, 2nd edition, section 7.1.
        let mut rng = Lcg(0);
        for expected in [0x3C6E_F35F, 0x4750_2932, 0xD1CC_F6E9, 0xAAF9_5334] {
            rng.next_bits();
            assert_eq!(rng.0, expected);
        }
    }
}
