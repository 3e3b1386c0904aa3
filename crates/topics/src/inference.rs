//! Inference of the topic proportions of new documents, with the topics held fixed. Each document is
//! inferred independently of the others in its batch.

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use crate::bag::{Bag, count_runs};
use crate::random::Random;
use crate::simd::{Chunk, sample_topic};
use crate::table::{Row, Table, collect_row};
use crate::variational::{Posterior, TreePrior};

/// An inference algorithm with its parameters.
pub enum Inference {
    /// Iterates `n_k = sum over tokens of q_k`, where `q_k` is proportional to `phi_kw*(n_k + alpha_k)`.
    FoldIn { iterations: usize },
    /// Gibbs sampling, averaged over the second half of the sweeps. The random stream is keyed by the
    /// document's words, so the result does not depend on the document's position in a batch.
    Sampled { sweeps: usize, seed: u64 },
    /// The E-step of variational EM, under the prior that was learned in training.
    Variational { max_iterations: usize, prior: TreePrior },
}

/// The topics of one language: `phi_kw = (n_wk + beta) / (n_k + V*beta)`.
pub struct Topics {
    /// `n_wk`, with a row for each word and a column for each topic.
    counts: CsrMatrix,
    alpha: Vec<f64>,
    /// `alpha` in single precision, padded for SIMD.
    alpha_row: Vec<Chunk>,
    beta: f32,
    /// `1 / (n_k + V*beta)`
    inverse_denominators: Vec<Chunk>,
    /// `phi_kw` where `n_wk` is 0.
    zero_count_phi: Vec<Chunk>,
    /// In an edited model, the topic that each of these belongs to, or `None` if it is dropped.
    topic_map: Option<Vec<Option<u32>>>,
}

impl Topics {
    pub fn new(counts: CsrMatrix, alpha: Vec<f64>, beta: f64) -> Self {
        let mut denominators = vec![counts.row_count() as f64 * beta; alpha.len()];
        for (&topic, &count) in counts.columns.iter().zip(&counts.values) {
            denominators[topic as usize] += f64::from(count);
        }
        Self {
            alpha_row: collect_row(alpha.iter().map(|&alpha| alpha as f32)),
            inverse_denominators: collect_row(
                denominators.iter().map(|denominator| (1.0 / denominator) as f32),
            ),
            zero_count_phi: collect_row(denominators.iter().map(|denominator| (beta / denominator) as f32)),
            beta: beta as f32,
            counts,
            alpha,
            topic_map: None,
        }
    }

    /// Makes [`Self::infer`] add the proportion of each topic `k` to that of `topic_map[k]`, or drop it if that is `None`.
    #[must_use]
    pub fn with_topic_map(self, topic_map: Option<Vec<Option<u32>>>) -> Self {
        Self { topic_map, ..self }
    }

    fn topic_count(&self) -> usize {
        self.alpha.len()
    }

    /// Returns the topic proportions of `documents` as a row-major matrix with a column for each topic.
    pub fn infer(&self, level: Level, documents: &RaggedArray, inference: &Inference) -> Vec<f64> {
        let proportions = self.infer_unedited(level, documents, inference);
        match &self.topic_map {
            Some(topic_map) => map_proportions(&proportions, topic_map),
            None => proportions,
        }
    }

    /// Like [`Self::infer`], but ignores the topic map.
    pub fn infer_unedited(&self, level: Level, documents: &RaggedArray, inference: &Inference) -> Vec<f64> {
        let mut proportions = vec![0.0; documents.row_count() * self.topic_count()];
        proportions.par_chunks_mut(self.topic_count()).enumerate().for_each(|(document, proportions)| {
            self.infer_document(level, documents.row(document), inference, proportions);
        });
        proportions
    }

    fn infer_document(&self, level: Level, tokens: &[u32], inference: &Inference, proportions: &mut [f64]) {
        let mut sorted_tokens = tokens.to_vec();
        sorted_tokens.sort_unstable();
        let (words, multiplicities): (Vec<_>, Vec<_>) = count_runs(&sorted_tokens).unzip();
        let row_indices: Vec<_> = (0..words.len() as u32).collect();
        let phi = self.gather_phi(&words);
        let bag = Bag { table: &phi, row_indices: &row_indices, multiplicities: &multiplicities };
        match *inference {
            Inference::FoldIn { iterations } => {
                let counts = dispatch!(level, simd => self.fold_in(simd, &bag, iterations));
                self.write_posterior_mean(&counts, proportions);
            }
            Inference::Sampled { sweeps, seed } => {
                let mut random = Random::keyed(seed, sorted_tokens.iter().map(|&word| word as usize));
                let counts = dispatch!(level, simd => self.sample_counts(simd, &bag, sweeps, &mut random));
                self.write_posterior_mean(&counts, proportions);
            }
            Inference::Variational { max_iterations, ref prior } => {
                let mut posterior = Posterior::from_counts(bag.create_uniform_counts(prior.topic_count()));
                posterior.fit(level, prior, bag, None, max_iterations);
                proportions.copy_from_slice(&prior.compute_posterior_mean(&posterior.counts));
            }
        }
    }

    /// Sets `proportions_k = (n_k + alpha_k) / (N + sum of alpha)`.
    fn write_posterior_mean(&self, counts: &[Chunk], proportions: &mut [f64]) {
        for (topic, (proportion, alpha)) in proportions.iter_mut().zip(&self.alpha).enumerate() {
            *proportion = f64::from(counts.at(topic)) + alpha;
        }
        let total: f64 = proportions.iter().sum();
        proportions.iter_mut().for_each(|proportion| *proportion /= total);
    }

    /// Returns a dense table with the row of `phi` for each of `words`.
    fn gather_phi(&self, words: &[usize]) -> Table {
        let mut phi =
            Table { chunks: self.zero_count_phi.repeat(words.len()), width: self.zero_count_phi.len() };
        for (index, &word) in words.iter().enumerate() {
            let row = phi.row_mut(index);
            for (topic, count) in self.counts.row(word) {
                *row.at_mut(topic) = (count + self.beta) * self.inverse_denominators.at(topic);
            }
        }
        phi
    }

    /// Returns the topic counts of `bag` after the given number of fold-in `iterations`.
    #[inline(always)]
    fn fold_in<S: Simd>(&self, simd: S, bag: &Bag, iterations: usize) -> Vec<Chunk> {
        let mut counts = bag.create_uniform_counts(self.topic_count());
        let mut weights = counts.clone();
        for _ in 0..iterations {
            for ((weight, count), alpha) in weights.iter_mut().zip(&counts).zip(&self.alpha_row) {
                weight.store(count.load(simd) + alpha.load(simd));
            }
            bag.compute_expected_counts(simd, &weights, &mut counts);
        }
        counts
    }

    /// Returns the topic counts of `bag`, averaged over the second half of the Gibbs `sweeps`.
    #[inline(always)]
    fn sample_counts<S: Simd>(&self, simd: S, bag: &Bag, sweeps: usize, random: &mut Random) -> Vec<Chunk> {
        let mut counts = vec![Chunk::default(); self.alpha_row.len()];
        let (mut weights, mut mean_counts) = (counts.clone(), counts.clone());
        let mut tokens = Vec::new();
        for (phi, &multiplicity) in bag.table.rows().zip(bag.multiplicities) {
            tokens.extend((0..multiplicity as usize).map(|_| (phi, random.next_below(self.topic_count()))));
        }
        tokens.iter().for_each(|&(_, topic)| *counts.at_mut(topic) += 1.0);

        let burn_in = sweeps / 2;
        for sweep in 0..sweeps {
            for (phi, topic) in &mut tokens {
                *counts.at_mut(*topic) -= 1.0;
                for (chunk, weight) in weights.iter_mut().enumerate() {
                    let document_factor = counts[chunk].load(simd) + self.alpha_row[chunk].load(simd);
                    weight.store(document_factor * phi[chunk].load(simd));
                }
                *topic = sample_topic(simd, &weights, random.next_uniforms()).unwrap_or(*topic);
                *counts.at_mut(*topic) += 1.0;
            }
            if sweep >= burn_in {
                for (sum, count) in mean_counts.iter_mut().zip(&counts) {
                    sum.store(sum.load(simd) + count.load(simd));
                }
            }
        }
        for sum in &mut mean_counts {
            sum.store(sum.load(simd) / (sweeps - burn_in) as f32);
        }
        mean_counts
    }
}

/// Sums the columns of `proportions` by `topic_map`, and normalizes each row.
fn map_proportions(proportions: &[f64], topic_map: &[Option<u32>]) -> Vec<f64> {
    let topic_count = topic_map.iter().flatten().max().map_or(0, |&topic| topic as usize + 1);
    let map_row = |row: &[f64]| {
        let mut sums = vec![0.0; topic_count];
        for (proportion, topic) in row.iter().zip(topic_map) {
            if let Some(topic) = topic {
                sums[*topic as usize] += proportion;
            }
        }
        let total: f64 = sums.iter().sum();
        sums.into_iter().map(move |sum| sum / total)
    };
    proportions.chunks_exact(topic_map.len()).flat_map(map_row).collect()
}

#[cfg(test)]
mod tests {
    use super::map_proportions;

    #[test]
    fn mapped_proportions_are_the_normalized_sums_of_their_parts() {
        let proportions = [0.125, 0.5, 0.125, 0.25, 0.25, 0.0, 0.25, 0.5];
        let topic_map = [Some(0), None, Some(1), Some(0)];
        assert_eq!(map_proportions(&proportions, &topic_map), [0.75, 0.25, 0.75, 0.25]);
    }
}
