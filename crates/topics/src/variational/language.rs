//! The EM state of one language: its documents, their posteriors, and its topics with their M-step.

use crosstopic_sparse::CsrMatrix;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;

use super::posterior::Posterior;
use super::sum_rows;
use crate::bag::{Bag, count_runs};
use crate::corpus::Language;
use crate::functions::ln;
use crate::simd::Chunk;
use crate::table::{Row, Table, collect_row};

/// The number of words in one parallel task. Sums over words are accumulated in blocks of this size, so
/// that their rounding does not depend on the thread count.
const WORDS_PER_BLOCK: usize = 256;
/// The largest relative change of a probability in the random initialization.
const JITTER: f32 = 0.2;
/// Counts below this fraction of both `beta` and `1/K` are pruned from the result. Pruning changes no
/// probability, and no word's total count, by more than this fraction.
const PRUNING_FRACTION: f32 = 0.01;

pub struct LanguageState {
    topic_count: usize,
    beta: f64,
    /// The number of occurrences of each word (column) in each document (row).
    document_words: CsrMatrix,
    /// Whether each document is in the training set of the M-step.
    is_training_document: Vec<bool>,
    /// The transpose of `document_words`, restricted to the training set.
    word_documents: CsrMatrix,
    /// The number of words that occur in the training set. The other words have rows of zeros in `phi`.
    active_word_count: usize,
    /// The number of tokens in each topic, as of the last M-step.
    topic_totals: Vec<f64>,
    /// The probability of each word (row) in each topic (column).
    pub phi: Table,
    /// [`Posterior::weights`] of each document.
    pub topic_weights: Table,
    /// [`Posterior::counts`] of each document.
    pub topic_counts: Table,
}

impl LanguageState {
    pub fn new(language: &Language, topic_count: usize, beta: f64) -> Self {
        let (vocabulary_size, document_count) = (language.vocabulary_size, language.documents.row_count());
        let mut document_words = CsrMatrix::default();
        for tokens in language.documents.iter() {
            let mut sorted_tokens = tokens.to_vec();
            sorted_tokens.sort_unstable();
            count_runs(&sorted_tokens).for_each(|(word, count)| document_words.push(word, count));
            document_words.end_row();
        }
        Self {
            topic_count,
            beta,
            document_words,
            is_training_document: vec![false; document_count],
            word_documents: CsrMatrix::empty(vocabulary_size),
            active_word_count: 0,
            topic_totals: vec![0.0; topic_count],
            phi: Table::zeros(vocabulary_size, topic_count),
            topic_weights: Table::zeros(document_count, topic_count),
            topic_counts: Table::zeros(document_count, topic_count),
        }
    }

    /// Returns the words of `document` as a bag of rows of `phi`.
    pub fn bag(&self, document: u32) -> Bag<'_> {
        let (row_indices, multiplicities) = self.document_words.row_slices(document as usize);
        Bag { table: &self.phi, row_indices, multiplicities }
    }

    pub fn load_posterior(&self, document: u32) -> Posterior {
        Posterior::from_counts(self.topic_counts.row(document as usize).to_vec())
    }

    pub fn store_posteriors(&mut self, documents: &[u32], posteriors: &[Posterior]) {
        for (&document, posterior) in documents.iter().zip(posteriors) {
            self.topic_weights.row_mut(document as usize).copy_from_slice(&posterior.weights);
            self.topic_counts.row_mut(document as usize).copy_from_slice(&posterior.counts);
        }
    }

    /// Adds `documents` to the training set. Their new words enter every topic with the weight `beta`.
    pub fn add_documents(&mut self, documents: &[u32]) {
        let previous_denominators = self.compute_denominators();
        documents.iter().for_each(|&document| self.is_training_document[document as usize] = true);
        let vocabulary_size = self.word_documents.row_count();
        self.word_documents = self.select_training_documents().transposed(vocabulary_size);
        let active_words = || (0..vocabulary_size).filter(|&word| self.word_documents.row(word).len() > 0);
        self.active_word_count = active_words().count();
        let denominators = self.compute_denominators();
        for word in active_words() {
            let row = self.phi.row_mut(word);
            for (topic, (previous, denominator)) in
                previous_denominators.iter().zip(&denominators).enumerate()
            {
                let weight = (f64::from(row.at(topic)) * previous).max(self.beta);
                *row.at_mut(topic) = (weight / denominator) as f32;
            }
        }
    }

    /// Multiplies every probability by a random factor near 1, because EM never separates identical topics.
    pub fn perturb_topics(&mut self, seed: u64) {
        let key = mix_bits(mix_bits((seed >> 32) as u32) ^ seed as u32);
        self.phi.chunks.par_chunks_mut(self.phi.width).enumerate().for_each(|(word, row)| {
            for topic in 0..self.topic_count {
                let uniform = mix_bits(mix_bits(key ^ word as u32) ^ topic as u32) as f32 / u32::MAX as f32;
                *row.at_mut(topic) *= 1.0 + JITTER * (2.0 * uniform - 1.0);
            }
        });
    }

    /// Sets `phi_kw` proportional to `beta + sum_d x_dw*q_dwk`. Returns `beta * sum_kw log phi_kw`.
    pub fn run_m_step(&mut self, level: Level) -> f64 {
        self.topic_totals = self.replace_phi_with_counts(level);
        self.beta * self.normalize_phi(level)
    }

    /// Overwrites each row of `phi` with the word's expected counts, and returns the total of each topic.
    fn replace_phi_with_counts(&mut self, level: Level) -> Vec<f64> {
        let (width, topic_count) = (self.phi.width, self.topic_count);
        let blocks = self.phi.chunks.par_chunks_mut(WORDS_PER_BLOCK * width).enumerate();
        let count_block = |(block, rows): (usize, &mut [Chunk])| {
            let (mut totals, mut counts) = (vec![0.0; topic_count], vec![Chunk::default(); width]);
            for (word, row) in (block * WORDS_PER_BLOCK..).zip(rows.chunks_exact_mut(width)) {
                compute_word_counts(level, &self.word_documents, &self.topic_weights, word, row, &mut counts);
                row.copy_from_slice(&counts);
                let counts: &[f32] = bytemuck::cast_slice(&counts);
                totals.iter_mut().zip(counts).for_each(|(total, &count)| *total += f64::from(count));
            }
            totals
        };
        sum_rows(blocks.map(count_block).collect(), topic_count)
    }

    /// Converts the counts in `phi` to smoothed probabilities, and returns the sum of their logarithms.
    fn normalize_phi(&mut self, level: Level) -> f64 {
        let (width, beta) = (self.phi.width, self.beta as f32);
        let scales =
            collect_row(self.compute_denominators().iter().map(|denominator| (1.0 / denominator) as f32));
        let blocks = self.phi.chunks.par_chunks_mut(WORDS_PER_BLOCK * width).enumerate();
        let normalize_block = |(block, rows): (usize, &mut [Chunk])| {
            let rows = (block * WORDS_PER_BLOCK..).zip(rows.chunks_exact_mut(width));
            let active_rows = rows.filter(|(word, _)| self.word_documents.row(*word).len() > 0);
            active_rows
                .map(|(_, row)| dispatch!(level, simd => normalize_row(simd, row, beta, &scales)))
                .sum()
        };
        blocks.map(normalize_block).collect::<Vec<f64>>().iter().sum()
    }

    /// Returns the expected counts that the next M-step would use, without the negligible ones.
    pub fn compute_word_topic_counts(&self, level: Level) -> CsrMatrix {
        let min_count = PRUNING_FRACTION * (self.beta as f32).min(1.0 / self.topic_count as f32);
        let mut counts = vec![Chunk::default(); self.phi.width];
        let mut matrix = CsrMatrix::default();
        for (word, phi) in self.phi.rows().enumerate() {
            compute_word_counts(level, &self.word_documents, &self.topic_weights, word, phi, &mut counts);
            for topic in (0..self.topic_count).filter(|&topic| counts.at(topic) >= min_count) {
                matrix.push(topic, counts.at(topic));
            }
            matrix.end_row();
        }
        matrix
    }

    /// Returns `document_words` with empty rows for the documents outside the training set.
    fn select_training_documents(&self) -> CsrMatrix {
        let mut matrix = CsrMatrix::default();
        for (document, &is_training_document) in self.is_training_document.iter().enumerate() {
            if is_training_document {
                self.document_words.row(document).for_each(|(word, count)| matrix.push(word, count));
            }
            matrix.end_row();
        }
        matrix
    }

    /// Returns `n_k + V*beta` for each topic, where `V` counts the active words.
    fn compute_denominators(&self) -> Vec<f64> {
        self.topic_totals.iter().map(|total| total + self.active_word_count as f64 * self.beta).collect()
    }
}

/// Sets `counts_k = sum_d x_dw*q_dwk` for one `word`, whose row of `phi` is given.
///
/// This is the sum of the E-step with words and documents exchanged: the rows of the bag are the topic
/// weights of the word's documents. One thread therefore computes each word completely, and no thread
/// needs a private table of counts.
fn compute_word_counts(
    level: Level,
    word_documents: &CsrMatrix,
    topic_weights: &Table,
    word: usize,
    phi: &[Chunk],
    counts: &mut [Chunk],
) {
    let (row_indices, multiplicities) = word_documents.row_slices(word);
    let bag = Bag { table: topic_weights, row_indices, multiplicities };
    dispatch!(level, simd => bag.compute_expected_counts(simd, phi, counts));
}

/// Sets `row_k = (row_k + beta) * scales_k`, and returns the sum of the logarithms of the results.
#[inline(always)]
fn normalize_row<S: Simd>(simd: S, row: &mut [Chunk], beta: f32, scales: &[Chunk]) -> f64 {
    let mut log_sums = f32x16::splat(simd, 0.0);
    for (chunk, scale) in row.iter_mut().zip(scales) {
        let phi = (chunk.load(simd) + beta) * scale.load(simd);
        chunk.store(phi);
        log_sums += phi.simd_gt(0.0).select(ln(phi), phi);
    }
    log_sums.reduce_sum().into()
}

/// The finalizer of MurmurHash3. `src/reference/em.ts` uses the same function, so that both engines start
/// from the same topics.
fn mix_bits(x: u32) -> u32 {
    let x = (x ^ (x >> 16)).wrapping_mul(0x85eb_ca6b);
    let x = (x ^ (x >> 13)).wrapping_mul(0xc2b2_ae35);
    x ^ (x >> 16)
}
