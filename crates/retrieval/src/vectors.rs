//! Documents as tf-idf vectors, in their own language and translated into another.
//!
//! Two documents are compared once in each language, by the cosine between one's `tf * idf` and the other's
//! translated `tf` times the same `idf`. The similarity is the mean of the two cosines. Both can be written
//! as sums over the words of the *target* language, so one index of untranslated documents serves queries in
//! every language.

use std::sync::Arc;

use crosstopic_sparse::{CsrMatrix, RaggedArray, RaggedView};
use rayon::prelude::*;

use crate::accumulator::Accumulator;

/// A bag of words: the distinct word ids of a document in ascending order, each with its weight `tf`.
pub type Bag = Vec<(u32, f32)>;

/// Builds the bag of a document. A word that occurs `n` times has the sublinear weight `tf = 1 + 0.3 * ln n`,
/// because a repetition adds little information.
pub fn build_bag(tokens: &[u32]) -> Bag {
    let mut sorted = tokens.to_vec();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a == b).map(|run| (run[0], compute_tf(run.len() as f32))).collect()
}

/// Returns the `tf` of a word that occurs `count` times. Field weights make `count` fractional.
#[inline]
pub(crate) fn compute_tf(count: f32) -> f32 {
    if count == 1.0 { 1.0 } else { 1.0 + 0.3 * libm::logf(count) }
}

/// Builds the bag of each document, as the rows of a matrix.
pub(crate) fn build_bag_matrix(documents: &RaggedArray) -> CsrMatrix {
    let indices = (0..documents.row_count()).into_par_iter();
    let bags: Vec<_> = indices.map(|document| build_bag(documents.row(document))).collect();
    let mut matrix = CsrMatrix::default();
    for bag in bags {
        matrix.push_row(bag.into_iter().map(|(word, tf)| (word as usize, tf)));
    }
    matrix
}

/// Returns, for each word, the number of documents that contain it.
pub fn count_document_frequencies(documents: RaggedView, vocabulary_size: usize) -> Vec<u32> {
    let mut frequencies = vec![0; vocabulary_size];
    let mut last_document = vec![usize::MAX; vocabulary_size];
    for (document, tokens) in documents.iter().enumerate() {
        for &word in tokens {
            let is_first = std::mem::replace(&mut last_document[word as usize], document) != document;
            frequencies[word as usize] += u32::from(is_first);
        }
    }
    frequencies
}

/// Inverse document frequencies in the training corpus: `idf = 1 + ln((1 + N) / (1 + df))`.
pub struct Idf {
    by_word: Vec<f32>,
    document_frequencies: Vec<u32>,
    /// The value at `df = 0`, for words that are not in the corpus.
    out_of_vocabulary: f32,
}

impl Idf {
    pub fn new(document_frequencies: &[u32], document_count: usize) -> Self {
        let compute_idf = |df: &u32| 1.0 + libm::logf((1 + document_count) as f32 / (1 + df) as f32);
        Self {
            by_word: document_frequencies.iter().map(compute_idf).collect(),
            document_frequencies: document_frequencies.to_vec(),
            out_of_vocabulary: compute_idf(&0),
        }
    }

    #[inline]
    pub fn get(&self, word: u32) -> f32 {
        self.by_word.get(word as usize).copied().unwrap_or(self.out_of_vocabulary)
    }

    /// Returns the number of training documents that contain `word`.
    pub fn document_frequency(&self, word: u32) -> u32 {
        self.document_frequencies.get(word as usize).copied().unwrap_or(0)
    }

    /// Returns whether `word` is in the training corpus.
    pub fn contains(&self, word: u32) -> bool {
        (word as usize) < self.by_word.len()
    }
}

/// Returns the reciprocal of a vector's L2 norm, or 0 for the zero vector.
pub fn compute_inverse_norm(vector: impl Iterator<Item = f32>) -> f32 {
    let sum_of_squares: f32 = vector.map(square).sum();
    if sum_of_squares > 0.0 { 1.0 / sum_of_squares.sqrt() } else { 0.0 }
}

/// A translation table with a row for each source word and a column for each target word, and its marginals.
pub struct Translations {
    weights: Arc<CsrMatrix>,
    row_sums: Vec<f32>,
    column_sums: Vec<f32>,
}

impl Translations {
    pub fn new(weights: impl Into<Arc<CsrMatrix>>, target_vocabulary_size: usize) -> Self {
        let weights: Arc<CsrMatrix> = weights.into();
        let mut row_sums = vec![0.0; weights.row_count()];
        let mut column_sums = vec![0.0; target_vocabulary_size];
        for (source, target, weight) in weights.entries() {
            row_sums[source] += weight;
            column_sums[target] += weight;
        }
        Self { weights, row_sums, column_sums }
    }

    /// Returns the translations of `source_word` with their weights. An unknown word has none.
    pub fn row(&self, source_word: u32) -> impl Iterator<Item = (usize, f32)> {
        let has_translations = self.row_sum(source_word) > 0.0;
        has_translations.then(|| self.weights.row(source_word as usize)).into_iter().flatten()
    }

    /// Returns the total weight of the translations of `source_word`, which is 0 for an unknown word.
    pub fn row_sum(&self, source_word: u32) -> f32 {
        self.row_sums.get(source_word as usize).copied().unwrap_or(0.0)
    }

    pub fn target_vocabulary_size(&self) -> usize {
        self.column_sums.len()
    }
}

/// Two weights for each target word, one for each of the two cosines. See [`compute_mean_cosine`].
pub type QueryVector = Vec<(u32, [f32; 2])>;

/// Returns the similarity of a query and a document, from the two dot products of the [`QueryVector`] with
/// the document's `tf` and from the document's [`Direction::compute_inverse_norms`].
#[inline]
pub fn compute_mean_cosine(dot_products: [f32; 2], inverse_norms: [f32; 2]) -> f32 {
    dot_products[0] * inverse_norms[0] + dot_products[1] * inverse_norms[1]
}

/// The statistics for comparing documents of a source language with documents of a target language.
#[derive(Clone)]
pub struct Direction<'a> {
    pub source: &'a Idf,
    pub target: &'a Idf,
    /// This is `None` if the source language is the target language.
    pub translations: Option<Arc<Translations>>,
}

impl Direction<'_> {
    /// Returns the inverse norms of a source document's untranslated vector and of its translated vector.
    ///
    /// Afterwards `target_weights` holds two values for each target word: the document's translated `tf`, and
    /// the dot product of the word's back-translation with the document's untranslated vector.
    pub fn compute_inverse_norms(&self, bag: &[(u32, f32)], target_weights: &mut Accumulator) -> [f32; 2] {
        let to_tf_idf = |&(word, tf): &(u32, f32)| tf * self.source.get(word);
        let source_inverse_norm = compute_inverse_norm(bag.iter().map(to_tf_idf));
        target_weights.reset(self.translations.as_deref().map_or(0, Translations::target_vocabulary_size));
        let Some(translations) = &self.translations else { return [source_inverse_norm; 2] };
        for &(word, tf) in bag {
            let (forward, backward) = (tf / translations.row_sum(word), tf * square(self.source.get(word)));
            target_weights.add(translations.row(word).map(|(target, weight)| {
                (target as u32, [forward * weight, backward * weight / translations.column_sums[target]])
            }));
        }
        // An out-of-vocabulary word without translations is assumed to be a name, which translates as itself.
        let is_name =
            |&&(word, _): &&(u32, f32)| !self.source.contains(word) && translations.row_sum(word) == 0.0;
        let names = bag.iter().filter(is_name).map(to_tf_idf);
        let translated = target_weights.iter().map(|(word, [tf, _])| tf * self.target.get(word));
        [source_inverse_norm, compute_inverse_norm(translated.chain(names))]
    }

    /// Returns the query vector of a source document, and its [`Self::compute_inverse_norms`].
    ///
    /// `identical_terms` has an item for each word of `bag`: the target word with the same surface form, if
    /// there is one and the translation table lacks the pair.
    pub fn build_query(
        &self,
        bag: &[(u32, f32)],
        identical_terms: impl IntoIterator<Item = Option<u32>>,
        target_weights: &mut Accumulator,
    ) -> (QueryVector, [f32; 2]) {
        let inverse_norms @ [source_scale, translated_scale] =
            self.compute_inverse_norms(bag, target_weights);
        for (&(word, tf), identical_term) in bag.iter().zip(identical_terms) {
            let Some(target) = identical_term else { continue };
            let weight = tf
                / (1.0 + self.translations.as_deref().map_or(0.0, |translations| translations.row_sum(word)));
            target_weights.grow(target as usize + 1);
            target_weights.add([(target, [weight, weight * square(self.source.get(word))])]);
        }
        let normalize = |(word, [forward, backward]): (u32, [f32; 2])| {
            let forward = 0.5 * translated_scale * forward * square(self.target.get(word));
            (word, [forward, 0.5 * source_scale * backward])
        };
        (target_weights.iter().map(normalize).collect(), inverse_norms)
    }
}

fn square(value: f32) -> f32 {
    value * value
}
