//! Cross-language classification with linear SVMs over language-independent features.
//!
//! A [`TrainingSet`] collects the features of documents and fits weights. A [`Classifier`] applies them.

mod calibration;
mod duplicates;
mod features;
mod self_training;
mod svm;
mod term_weights;

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use rayon::prelude::*;

use self::duplicates::Documents;
use self::features::{ColumnSelection, FeatureExtractor};
pub use self::features::{FeatureKind, FeatureSet};
pub use self::self_training::PseudoLabels;
pub use self::svm::{Examples, SvmConfig};
use self::svm::{Problem, compute_scores};
pub use self::term_weights::{LanguageCount, Transfer};
use crate::space::Space;
use crate::vectorizer::Batch;

/// The feature matrix of labelled and unlabelled documents, with a row for each in order of insertion.
///
/// Weights are a row-major matrix with a column for each label, a row for each feature, and a last row
/// for the bias.
pub struct TrainingSet {
    extractor: FeatureExtractor,
    label_count: usize,
    features: CsrMatrix,
    feature_count: usize,
    /// The number of columns that hold topic features. They precede the word features.
    topic_column_count: usize,
    /// The language of each row.
    languages: Vec<u32>,
}

impl TrainingSet {
    pub fn new(feature_set: FeatureSet, label_count: usize) -> Self {
        Self {
            extractor: FeatureExtractor::new(feature_set),
            label_count,
            features: CsrMatrix::default(),
            feature_count: 0,
            topic_column_count: 0,
            languages: Vec::new(),
        }
    }

    /// Appends a row for each document of `batch`.
    pub fn add(&mut self, space: &Space, batch: &Batch) {
        let rows = self.extractor.extract(space, batch);
        for row in 0..rows.row_count() {
            self.features.push_row(rows.row(row));
        }
        self.languages.resize(self.features.row_count(), batch.language as u32);
    }

    /// Returns the norm of the word features, relative to their norm without a transfer.
    pub fn compute_word_weight(&self, space: &Space) -> f64 {
        self.extractor.compute_word_weight(space)
    }

    /// Drops the columns that no document uses, and returns the original indices of the remaining ones in
    /// ascending order. Call it once, after the last [`Self::add`] and before fitting.
    pub fn compact_columns(&mut self) -> Vec<u32> {
        let columns = self.features.view().non_empty_columns();
        ColumnSelection::new(&columns).remap(&mut self.features);
        self.feature_count = columns.len();
        self.topic_column_count =
            columns.partition_point(|&column| (column as usize) < self.extractor.feature_set.topic_count);
        columns
    }

    /// Returns the rows that have no feature, because the model knows no word of their document.
    pub fn find_empty_rows(&self) -> Vec<u32> {
        (0..self.features.row_count() as u32)
            .filter(|&row| self.features.row(row as usize).len() == 0)
            .collect()
    }

    /// Returns a group for each of `rows`, which it shares with its copies and translations. `links` has, for
    /// each of `rows`, an index into `rows` that is known to be in its group.
    pub fn group_duplicates(&self, rows: &[u32], links: &[u32]) -> Vec<u32> {
        let languages: &[_] = &rows.iter().map(|&row| self.languages[row as usize]).collect::<Vec<_>>();
        let word_columns = self.topic_column_count..self.feature_count;
        let feature_language_count = self.extractor.feature_set.languages.len();
        Documents { features: &self.features, word_columns, feature_language_count, rows, languages }
            .group_duplicates(links)
    }

    /// Returns the weights that fit `examples`.
    pub fn fit(&self, examples: &Examples, config: SvmConfig) -> Vec<f32> {
        self.create_problem(examples, config).fit()
    }

    /// Returns the labels predicted for each example by the weights that fit the other folds.
    /// `folds` has the fold of each example.
    pub fn cross_validate(&self, examples: &Examples, folds: &[u8], config: SvmConfig) -> RaggedArray {
        let scores = self.create_problem(examples, config).compute_held_out_scores(folds);
        scores.chunks(self.label_count).map(|scores| select_labels(scores, config.multi_label)).collect()
    }

    /// Labels the unlabelled `rows` with `weights`, and keeps the most confident `fraction` for each label.
    pub fn select_pseudo_labels(&self, weights: &[f32], rows: &[u32], fraction: f64) -> PseudoLabels {
        let score_row =
            |&row: &u32| compute_scores(weights, self.label_count, self.features.row(row as usize));
        let scores: Vec<f32> = rows.par_iter().flat_map_iter(score_row).collect();
        PseudoLabels::select(rows, &scores, self.label_count, fraction)
    }

    fn create_problem<'a>(&'a self, examples: &'a Examples, config: SvmConfig) -> Problem<'a> {
        let Self { ref features, feature_count, label_count, .. } = *self;
        Problem { features, feature_count, examples, label_count, config }
    }
}

pub struct Classifier {
    extractor: FeatureExtractor,
    columns: ColumnSelection,
    weights: Vec<f32>,
    label_count: usize,
    multi_label: bool,
}

impl Classifier {
    /// `columns` is the result of [`TrainingSet::compact_columns`], and `weights` that of [`TrainingSet::fit`].
    pub fn new(feature_set: FeatureSet, columns: &[u32], weights: Vec<f32>, multi_label: bool) -> Self {
        let label_count = weights.len() / (columns.len() + 1);
        let extractor = FeatureExtractor::new(feature_set);
        Self { extractor, columns: ColumnSelection::new(columns), weights, label_count, multi_label }
    }

    /// Returns the labels of each document with their scores, best first.
    ///
    /// A document with no feature gets no label: the bias alone is no evidence for one.
    pub fn predict(&self, space: &Space, batch: &Batch) -> Vec<Vec<(u32, f32)>> {
        let features = self.extractor.extract(space, batch);
        let predict_row = |row| {
            let mut entries = self.columns.select(features.row(row)).peekable();
            if entries.peek().is_none() {
                return Vec::new();
            }
            let scores = compute_scores(&self.weights, self.label_count, entries);
            let labels = select_labels(&scores, self.multi_label);
            labels.into_iter().map(|label| (label, scores[label as usize])).collect()
        };
        (0..features.row_count()).into_par_iter().with_min_len(64).map(predict_row).collect()
    }
}

/// Returns the best label, followed with `multi_label` by every other label that scores above zero, best first.
fn select_labels(scores: &[f32], multi_label: bool) -> Vec<u32> {
    let mut labels = Vec::new();
    if multi_label {
        labels.extend((0..scores.len() as u32).filter(|&label| scores[label as usize] > 0.0));
        labels.sort_by(|&a, &b| scores[b as usize].total_cmp(&scores[a as usize]));
    }
    if labels.is_empty() {
        labels.push(argmax(scores) as u32);
    }
    labels
}

/// Returns the index of the first maximum.
fn argmax<T: PartialOrd>(values: &[T]) -> usize {
    (1..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multi_label_selects_the_positive_scores_or_else_the_best() {
        assert_eq!(select_labels(&[0.5, -1.0, 2.0, 0.5, 0.0], true), [2, 0, 3]);
        assert_eq!(select_labels(&[-2.0, -1.0, -1.0], true), [1]);
    }

    #[test]
    fn single_label_selects_the_first_maximum() {
        assert_eq!(select_labels(&[0.5, 2.0, 2.0], false), [1]);
    }
}
