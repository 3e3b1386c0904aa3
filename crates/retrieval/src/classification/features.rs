//! Features that do not depend on a document's language: its topic vector, followed by its `tf*idf`
//! vector translated into each language of the feature set.

use std::sync::OnceLock;

use crosstopic_sparse::CsrMatrix;
use rayon::prelude::*;

use super::term_weights::{TermWeights, Transfer};
use crate::accumulator::Accumulator;
use crate::space::Space;
use crate::vectorizer::Batch;
use crate::vectors::{Bag, Direction};

/// The norm of the topic features when they are combined with word features. Without a transfer, the whole
/// vector has norm 1.
const COMBINED_TOPIC_NORM: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub enum FeatureKind {
    Topics,
    Words,
    Both,
}

/// The columns of a feature matrix: `topic_count` topics, then the terms of each of `languages` in turn.
#[derive(Clone, Debug)]
pub struct FeatureSet {
    pub kind: FeatureKind,
    pub topic_count: usize,
    /// The languages into which the documents are translated.
    pub languages: Vec<usize>,
    /// If set, the word features have [`TermWeights`].
    pub transfer: Option<Transfer>,
}

/// Computes the features of a [`FeatureSet`]. Every call must pass the same space.
pub(super) struct FeatureExtractor {
    pub feature_set: FeatureSet,
    term_weights: OnceLock<Vec<TermWeights>>,
}

impl FeatureExtractor {
    pub fn new(feature_set: FeatureSet) -> Self {
        Self { feature_set, term_weights: OnceLock::new() }
    }

    /// Returns the weights of each language of the feature set, or none if it has no transfer.
    fn get_term_weights(&self, space: &Space) -> &[TermWeights] {
        let FeatureSet { languages, transfer: Some(transfer), .. } = &self.feature_set else { return &[] };
        let create_weights = |&language: &usize| TermWeights::new(space, transfer, language);
        self.term_weights.get_or_init(|| languages.iter().map(create_weights).collect())
    }

    /// Returns the norm of the word features in the source languages, relative to their norm without a transfer.
    pub fn compute_word_weight(&self, space: &Space) -> f64 {
        let FeatureSet { languages, transfer: Some(transfer), .. } = &self.feature_set else { return 1.0 };
        let (mut square_sum, mut count) = (0.0, 0.0);
        for (&language, weights) in languages.iter().zip(self.get_term_weights(space)) {
            if transfer.source.iter().any(|source| source.language == language) {
                square_sum += weights.retained_norm.powi(2);
                count += 1.0;
            }
        }
        (square_sum / count).sqrt()
    }

    /// Returns a row of features for each document of `batch`.
    pub fn extract(&self, space: &Space, batch: &Batch) -> CsrMatrix {
        let FeatureSet { kind, topic_count, ref languages, .. } = self.feature_set;
        let term_weights = self.get_term_weights(space);
        let topic_scale = match kind {
            FeatureKind::Topics => 1.0,
            FeatureKind::Words => 0.0,
            FeatureKind::Both => COMBINED_TOPIC_NORM,
        };
        let word_scale = ((1.0 - topic_scale * topic_scale) / languages.len() as f64).sqrt();

        let get_direction = |&language: &usize| space.direction(batch.language, language);
        let directions: Vec<_> =
            if word_scale > 0.0 { languages.par_iter().map(get_direction).collect() } else { Vec::new() };

        let documents: Vec<usize> = (0..batch.document_count()).collect();
        let chunks = documents.par_chunks(64).map_init(Accumulator::default, |sums, documents| {
            let mut features = CsrMatrix::default();
            for &document in documents {
                if topic_scale > 0.0 {
                    push_scaled(&mut features, 0, batch.topic_vectors.row(document), topic_scale);
                }
                if word_scale > 0.0 {
                    let (bag, mut first_column) = (batch.term_bag(document), topic_count);
                    for (index, &language) in languages.iter().enumerate() {
                        let term_count = space.languages[language].term_count();
                        match (&directions[index], term_weights.get(index)) {
                            (Some(direction), Some(weights)) => {
                                let vector = weights.compute_vector(direction, &bag, sums);
                                let scale = word_scale * weights.retained_norm;
                                push_scaled(&mut features, first_column, vector.into_iter(), scale);
                            }
                            (Some(direction), None) => {
                                let vector = compute_word_vector(direction, term_count, &bag, sums);
                                push_scaled(&mut features, first_column, vector, word_scale);
                            }
                            (None, _) => {}
                        }
                        first_column += term_count;
                    }
                }
                features.end_row();
            }
            features
        });
        CsrMatrix::concat(&chunks.collect::<Vec<_>>())
    }
}

/// Returns the unit `tf*idf` vector of `bag` in the target language of `direction`, which has `term_count` terms.
/// Terms that the model does not know count towards the norm, but have no entry.
fn compute_word_vector<'a>(
    direction: &Direction<'a>,
    term_count: usize,
    bag: &Bag,
    sums: &mut Accumulator,
) -> impl Iterator<Item = (usize, f32)> + use<'a> {
    let ([_, inverse_norm], idf) = (direction.compute_inverse_norms(bag, sums), direction.target);
    let mut terms = match direction.translations {
        Some(_) => sums.iter().map(|(term, [tf, _])| (term, tf)).collect(),
        None => bag.clone(),
    };
    terms.sort_unstable_by_key(|&(term, _)| term);
    let known_terms = terms.into_iter().filter(move |&(term, _)| (term as usize) < term_count);
    known_terms.map(move |(term, tf)| (term as usize, tf * idf.get(term) * inverse_norm))
}

fn push_scaled(
    matrix: &mut CsrMatrix,
    first_column: usize,
    entries: impl Iterator<Item = (usize, f32)>,
    scale: f64,
) {
    entries.for_each(|(column, value)| matrix.push(first_column + column, (scale * f64::from(value)) as f32));
}

/// A subset of columns, with consecutive new indices.
pub(super) struct ColumnSelection {
    /// The new index of each original column, or [`Self::DROPPED`].
    new_indices: Vec<u32>,
}

impl ColumnSelection {
    const DROPPED: u32 = u32::MAX;

    /// `columns` must be in ascending order.
    pub fn new(columns: &[u32]) -> Self {
        let mut new_indices = vec![Self::DROPPED; columns.last().map_or(0, |&last| last as usize + 1)];
        (0..).zip(columns).for_each(|(index, &column)| new_indices[column as usize] = index);
        Self { new_indices }
    }

    /// Returns the `entries` that are in selected columns, with the new column indices.
    pub fn select(&self, entries: impl Iterator<Item = (usize, f32)>) -> impl Iterator<Item = (usize, f32)> {
        entries.filter_map(|(column, value)| {
            let index = *self.new_indices.get(column)?;
            (index != Self::DROPPED).then_some((index as usize, value))
        })
    }

    /// Replaces the column indices of `matrix`, all of which must be selected, with the new ones.
    pub fn remap(&self, matrix: &mut CsrMatrix) {
        matrix.columns.iter_mut().for_each(|column| *column = self.new_indices[*column as usize]);
    }
}

#[cfg(test)]
pub(super) mod tests {
    use std::sync::Arc;

    use crosstopic_sparse::RaggedArray;
    use crosstopic_text::{Rules, RulesConfig, Vocabulary};

    use super::*;
    use crate::space::Language;
    use crate::vectors::Idf;

    /// Creates a language with a term for each of `document_frequencies`.
    pub fn create_language(document_frequencies: &[u32], document_count: usize) -> Language {
        let surface_forms: Vec<String> =
            (0..document_frequencies.len()).map(|term| format!("w{term}")).collect();
        let words = surface_forms.iter().map(String::as_str).collect();
        Language {
            vocabulary: Arc::new(Vocabulary::new(Rules::new(RulesConfig::default()), words)),
            surface_forms,
            idf: Idf::new(document_frequencies, document_count),
            anchors: RaggedArray::default(),
        }
    }

    #[test]
    fn features_are_the_topics_and_then_the_words_of_each_language() {
        // Every term has an idf of 1. Term 0 of either language translates to term 1 of the other.
        let create_language = || create_language(&[1, 1], 1);
        let table = CsrMatrix { offsets: vec![0, 1, 2], columns: vec![1, 0], values: vec![1.0, 1.0] };
        let space = Space::new(vec![create_language(), create_language()], vec![([0, 1], table)]);
        let batch = Batch {
            language: 0,
            term_vectors: CsrMatrix { offsets: vec![0, 2], columns: vec![0, 1], values: vec![3.0, 4.0] },
            topic_vectors: CsrMatrix { offsets: vec![0, 1], columns: vec![2], values: vec![1.0] },
            ..Batch::default()
        };

        let feature_set =
            FeatureSet { kind: FeatureKind::Both, topic_count: 3, languages: vec![0, 1], transfer: None };
        let features = FeatureExtractor::new(feature_set).extract(&space, &batch);
        let scale = 0.375f32.sqrt();
        let expected = [0.5, 0.6 * scale, 0.8 * scale, 0.8 * scale, 0.6 * scale];
        assert_eq!(features.columns, [2, 3, 4, 5, 6]);
        assert!(
            features.values.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 1e-6)
        );
    }

    #[test]
    fn column_selection_drops_unused_columns() {
        let mut matrix = CsrMatrix { offsets: vec![0, 2, 3], columns: vec![1, 4, 4], values: vec![1.0; 3] };
        let selection = ColumnSelection::new(&[1, 4]);
        selection.remap(&mut matrix);
        assert_eq!(matrix.columns, [0, 1, 1]);
        let entries = [(0, 1.0), (4, 2.0), (9, 3.0)];
        assert_eq!(selection.select(entries.into_iter()).collect::<Vec<_>>(), [(1, 2.0)]);
    }
}
