//! Parallel document clusters (Tam and Schultz, section 2): the assignment of documents to clusters,
//! and the constrained E-step that gives the languages of a cluster the same topic proportions.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;

use super::language::LanguageState;
use super::posterior::{Posterior, normalize_counts};
use super::prior::TreePrior;
use crate::simd::{Chunk, WIDTH};
use crate::table::{Row, Table, collect_row};

const MAX_PROJECTION_ITERATIONS: usize = 100;
/// The projection has converged once the gap is below this value. The gap is the largest difference
/// between two languages' mean proportions of a topic.
const GAP_TOLERANCE: f64 = 1e-3;
/// This is added to two proportions before they are divided, so that two tiny ones have a ratio near 1.
const RATIO_SMOOTHING: f64 = 0.01;
const MAX_LOG_TOPIC_RATIO: f32 = 5.0;
/// One iteration over fewer documents costs less than scheduling it on another thread.
const MIN_DOCUMENTS_PER_TASK: usize = 16;
/// The result for a document that has no word of the training set.
const NO_MATCH: (u32, f32) = (0, -1.0);

/// How the topic proportions of two documents are compared.
#[derive(Clone, Copy, Debug)]
pub enum Similarity {
    Dot,
    Cosine,
}

/// Returns, for each of `documents`, the index into `seeds` of the most similar seed and its similarity.
///
/// `topic_counts` has a row for each document. Ties go to the first seed. The similarity is -1 for a
/// document that has no word of the training set.
pub fn find_nearest_seeds(
    level: Level,
    topic_counts: &Table,
    topic_count: usize,
    documents: &[u32],
    seeds: &[u32],
    similarity: Similarity,
) -> Vec<(u32, f32)> {
    let to_vector = |document: u32| {
        let proportions = normalize_counts(topic_counts.row(document as usize), topic_count)?;
        let norm = match similarity {
            Similarity::Dot => 1.0,
            Similarity::Cosine => proportions.clone().map(|value| value * value).sum::<f32>().sqrt(),
        };
        Some(proportions.map(|value| value / norm).collect::<Vec<_>>())
    };
    // Each block holds 16 seeds, one in each lane, so that no score needs a horizontal sum.
    let mut seed_blocks = vec![Chunk::default(); seeds.len().div_ceil(WIDTH) * topic_count];
    for (index, &seed) in seeds.iter().enumerate() {
        for (topic, value) in to_vector(seed).into_iter().flatten().enumerate() {
            seed_blocks[index / WIDTH * topic_count + topic].0[index % WIDTH] = value;
        }
    }
    let search = |&document: &u32| match to_vector(document) {
        Some(query) => dispatch!(level, simd => find_max_dot_product(simd, &seed_blocks, &query)),
        None => NO_MATCH,
    };
    documents.par_iter().map(search).collect()
}

/// Returns the index of the seed whose dot product with `query` is largest, and that product.
#[inline(always)]
fn find_max_dot_product<S: Simd>(simd: S, seed_blocks: &[Chunk], query: &[f32]) -> (u32, f32) {
    let mut best = NO_MATCH;
    for (block_index, block) in seed_blocks.chunks_exact(query.len()).enumerate() {
        let mut scores = f32x16::splat(simd, 0.0);
        for (seed_values, &query_value) in block.iter().zip(query) {
            scores += seed_values.load(simd) * query_value;
        }
        let score = scores.reduce_max();
        if score > best.1 {
            let lane = scores.simd_eq(score).to_bitmask().trailing_zeros();
            best = ((block_index * WIDTH) as u32 + lane, score);
        }
    }
    best
}

/// The documents of one cluster in one language.
pub struct ClusterMembers<'a> {
    pub language: usize,
    pub documents: &'a [u32],
    pub posteriors: Vec<Posterior>,
    /// `u`, the logarithm of the paper's topic ratio `r`.
    pub log_topic_ratio: Vec<Chunk>,
}

impl<'a> ClusterMembers<'a> {
    pub fn new(language: usize, state: &LanguageState, documents: &'a [u32]) -> Self {
        let posteriors = documents.iter().map(|&document| state.load_posterior(document)).collect();
        Self { language, documents, posteriors, log_topic_ratio: vec![Chunk::default(); state.phi.width] }
    }

    /// Runs one E-step iteration on each document, under the current topic ratio (eq. 6 and 7).
    fn update_posteriors(&mut self, level: Level, prior: &TreePrior, state: &LanguageState) {
        let members = self.posteriors.par_iter_mut().zip(self.documents).with_min_len(MIN_DOCUMENTS_PER_TASK);
        members.for_each(|(posterior, &document)| {
            posterior.fit(level, prior, state.bag(document), Some(&self.log_topic_ratio), 1);
        });
    }

    /// Returns the mean of `n_dk / N_d` over the documents (eq. 2).
    fn compute_mean_proportions(&self, topic_count: usize) -> Vec<f64> {
        let mut means = vec![0.0; topic_count];
        for posterior in &self.posteriors {
            if let Some(proportions) = normalize_counts(&posterior.counts, topic_count) {
                means.iter_mut().zip(proportions).for_each(|(mean, value)| *mean += f64::from(value));
            }
        }
        means.iter_mut().for_each(|mean| *mean /= self.documents.len() as f64);
        means
    }
}

/// Adjusts the topic ratio of each language of `cluster` until their mean topic proportions agree.
/// Returns the remaining gap.
///
/// The update is `u_k += step_size * log(target_k / current_k)`, where `target` is the geometric mean of
/// the other languages' proportions. Eq. 5 overwrites the ratio instead, which oscillates or stalls.
pub fn project_onto_constraint(
    level: Level,
    prior: &TreePrior,
    languages: &[LanguageState],
    cluster: &mut [ClusterMembers],
    step_size: f64,
) -> f64 {
    let topic_count = prior.topic_count();
    let other_language_count = (cluster.len() - 1) as f64;
    let mut gap = 0.0;
    for _ in 0..MAX_PROJECTION_ITERATIONS {
        for members in cluster.iter_mut() {
            members.update_posteriors(level, prior, &languages[members.language]);
        }
        let means: Vec<_> =
            cluster.iter().map(|members| members.compute_mean_proportions(topic_count)).collect();
        gap = compute_gap(&means, topic_count);
        if gap < GAP_TOLERANCE {
            break;
        }
        let to_logs = |means: &Vec<f64>| means.iter().map(|mean| libm::log(mean + RATIO_SMOOTHING)).collect();
        let log_means: Vec<Vec<f64>> = means.iter().map(to_logs).collect();
        for (members, current) in cluster.iter_mut().zip(&log_means) {
            members.log_topic_ratio = collect_row((0..topic_count).map(|topic| {
                let differences = log_means.iter().map(|other| other[topic] - current[topic]);
                let update = step_size * (differences.sum::<f64>() / other_language_count);
                let log_ratio = members.log_topic_ratio.at(topic) + update as f32;
                log_ratio.clamp(-MAX_LOG_TOPIC_RATIO, MAX_LOG_TOPIC_RATIO)
            }));
        }
    }
    gap
}

/// Returns the largest difference between two rows of `mean_proportions` in any topic.
fn compute_gap(mean_proportions: &[Vec<f64>], topic_count: usize) -> f64 {
    let range = |topic: usize| {
        let values = mean_proportions.iter().map(|means| means[topic]);
        values.clone().fold(0.0, f64::max) - values.fold(1.0, f64::min)
    };
    (0..topic_count).map(range).fold(0.0, f64::max)
}
