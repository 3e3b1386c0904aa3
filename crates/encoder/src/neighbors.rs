//! Nearest neighbors between two sets of unit vectors, by cross-domain similarity local scaling (CSLS).
//!
//! `csls(a, b) = 2 cos(a, b) - r(a) - r(b)`, where `r` is a vector's mean cosine to its nearest neighbors in the
//! other set (Conneau et al. 2018). The correction keeps a hub from being the best match of many vectors.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;

use crate::dense::{DenseMatrix, LANE_COUNT, multiply, write_lane};

/// The number of neighbors that `r` averages. Only these are ranked by CSLS.
const NEIGHBOR_COUNT: usize = 10;
const QUERIES_PER_TASK: usize = 8 * LANE_COUNT;
/// A task scores this many candidates at a time, so that the scores stay in the cache.
const CANDIDATES_PER_STEP: usize = 96;
/// Cancellation is checked after about this many multiplications.
const MULTIPLICATIONS_PER_ROUND: usize = 10_000_000_000;

/// Unit vectors, which may be computed on demand. A zero vector has no neighbors.
pub trait VectorSet: Sync {
    fn count(&self) -> usize;
    fn compute_vector(&self, index: usize) -> Vec<f32>;
}

impl VectorSet for DenseMatrix {
    fn count(&self) -> usize {
        self.row_count()
    }

    fn compute_vector(&self, index: usize) -> Vec<f32> {
        self.row(index).to_vec()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbor {
    pub index: u32,
    pub score: f32,
}

impl Neighbor {
    pub fn exists(self) -> bool {
        self.score.is_finite()
    }

    pub fn is(self, index: usize) -> bool {
        self.exists() && self.index as usize == index
    }
}

/// The neighbors of one vector, best first. If there are too few, the rest have a score of negative infinity.
pub type Neighbors = [Neighbor; NEIGHBOR_COUNT];

/// Returns the neighbors of each vector of each set in the other set, or `None` if `is_cancelled` returned true.
///
/// Only `max_candidates` evenly spaced vectors of a set can be neighbors, so time is linear in larger sets.
pub fn find_neighbors(
    sets: [&dyn VectorSet; 2],
    max_candidates: usize,
    level: Level,
    is_cancelled: &dyn Fn() -> bool,
) -> Option<[Vec<Neighbors>; 2]> {
    let mut neighbors = [
        find_by_cosine(sets[0], sets[1], max_candidates, level, is_cancelled)?,
        find_by_cosine(sets[1], sets[0], max_candidates, level, is_cancelled)?,
    ];
    let mean_cosines = neighbors.each_ref().map(|lists| Vec::from_iter(lists.iter().map(compute_mean_score)));
    for (set, lists) in neighbors.iter_mut().enumerate() {
        for (list, own_mean) in lists.iter_mut().zip(&mean_cosines[set]) {
            for Neighbor { index, score } in list.iter_mut() {
                *score = match *score {
                    0.0 => f32::NEG_INFINITY,
                    cosine => 2.0 * cosine - (own_mean + mean_cosines[1 - set][*index as usize]),
                };
            }
            list.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
    }
    Some(neighbors)
}

fn compute_mean_score(neighbors: &Neighbors) -> f32 {
    neighbors.iter().map(|neighbor| neighbor.score).sum::<f32>() / NEIGHBOR_COUNT as f32
}

/// Returns the neighbors with the highest positive cosines. A missing one has the score 0.
pub fn find_by_cosine(
    queries: &dyn VectorSet,
    targets: &dyn VectorSet,
    max_candidates: usize,
    level: Level,
    is_cancelled: &dyn Fn() -> bool,
) -> Option<Vec<Neighbors>> {
    let candidate_count = targets.count().min(max_candidates);
    let mut neighbors = vec![Neighbors::default(); queries.count()];
    if candidate_count == 0 {
        return Some(neighbors);
    }
    let to_target = |candidate: usize| candidate * targets.count() / candidate_count;
    let values: Vec<f32> = (0..candidate_count)
        .into_par_iter()
        .flat_map_iter(|index| targets.compute_vector(to_target(index)))
        .collect();
    let candidates = DenseMatrix { column_count: values.len() / candidate_count, values };

    let tasks_per_round = MULTIPLICATIONS_PER_ROUND / (QUERIES_PER_TASK * candidates.values.len());
    let round_size = QUERIES_PER_TASK * tasks_per_round.max(rayon::current_num_threads());
    for (round, lists) in neighbors.chunks_mut(round_size).enumerate() {
        if is_cancelled() {
            return None;
        }
        lists.par_chunks_mut(QUERIES_PER_TASK).enumerate().for_each(|(task, lists)| {
            let first_query = round * round_size + task * QUERIES_PER_TASK;
            let vectors =
                Vec::from_iter((0..lists.len()).map(|query| queries.compute_vector(first_query + query)));
            dispatch!(level, simd => scan_candidates(simd, &vectors, &candidates, lists));
        });
    }
    for neighbor in neighbors.as_flattened_mut() {
        neighbor.index = to_target(neighbor.index as usize) as u32;
    }
    Some(neighbors)
}

#[inline(always)]
fn scan_candidates<S: Simd>(
    simd: S,
    queries: &[Vec<f32>],
    candidates: &DenseMatrix,
    lists: &mut [Neighbors],
) {
    let (dimension, batch_count) = (candidates.column_count, queries.len().div_ceil(LANE_COUNT));
    let mut batches = vec![f32x16::splat(simd, 0.0); batch_count * dimension];
    for (query, vector) in queries.iter().enumerate() {
        write_lane(&mut batches[query / LANE_COUNT * dimension..], query % LANE_COUNT, vector);
    }
    // The cosine of each query's worst neighbor. An unused lane scores 0, and so never exceeds it.
    let mut thresholds = vec![f32x16::splat(simd, 0.0); batch_count];
    let mut scores = Vec::new();
    for (step, matrix) in candidates.values.chunks(CANDIDATES_PER_STEP * dimension).enumerate() {
        multiply(simd, matrix, dimension, &batches, &mut scores);
        let batch_scores = scores.chunks(matrix.len() / dimension);
        for ((scores, threshold), lists) in
            batch_scores.zip(&mut thresholds).zip(lists.chunks_mut(LANE_COUNT))
        {
            for (index, scores) in ((step * CANDIDATES_PER_STEP) as u32..).zip(scores) {
                let mut mask = scores.simd_gt(*threshold).to_bitmask();
                while mask != 0 {
                    let lane = mask.trailing_zeros() as usize;
                    threshold[lane] =
                        insert_neighbor(&mut lists[lane], Neighbor { index, score: scores[lane] });
                    mask &= mask - 1;
                }
            }
        }
    }
}

/// Inserts `neighbor` after those with an equal score, drops the worst, and returns the new worst score.
fn insert_neighbor(neighbors: &mut Neighbors, neighbor: Neighbor) -> f32 {
    let rank = neighbors.partition_point(|other| other.score >= neighbor.score);
    neighbors[rank..].rotate_right(1);
    neighbors[rank] = neighbor;
    neighbors[NEIGHBOR_COUNT - 1].score
}
