//! Training and applying classifiers.

use std::sync::Arc;

use crosstopic_retrieval::classification::{self as core, FeatureKind};
use crosstopic_sparse as sparse;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::RaggedArray;
use crate::task::{ExecutionContext, Owned, Promise};
use crate::vectorizer::{DocumentContents, Space, VectorBatch, Vectorizer};

/// The number of documents that are in one language.
#[napi(object, object_to_js = false)]
pub struct LanguageCount {
    pub language: u32,
    pub count: u32,
}

impl From<LanguageCount> for core::LanguageCount {
    fn from(LanguageCount { language, count }: LanguageCount) -> Self {
        Self { language: language as usize, count }
    }
}

/// The languages of a classifier's examples, and those of the documents that it is fitted for.
#[napi(object, object_to_js = false)]
pub struct LanguageTransfer {
    pub source: Vec<LanguageCount>,
    pub target: Vec<LanguageCount>,
    /// Whether the norm of the word features falls with their weights, in favor of the topics.
    pub reduces_norm: bool,
}

impl From<LanguageTransfer> for core::Transfer {
    fn from(LanguageTransfer { source, target, reduces_norm }: LanguageTransfer) -> Self {
        let [source, target] = [source, target].map(|counts| counts.into_iter().map(Into::into).collect());
        Self { source, target, reduces_norm }
    }
}

/// The columns of a feature matrix: `topicCount` topics, then the terms of each of `languages` in turn.
#[napi(object, object_to_js = false)]
pub struct FeatureSet {
    #[napi(ts_type = "'both' | 'topics' | 'words'")]
    pub kind: String,
    pub topic_count: u32,
    /// The indices of the languages that the classifier is trained on.
    pub languages: Vec<u32>,
    /// If set, each word feature is weighted by how well it translates between these languages.
    pub transfer: Option<LanguageTransfer>,
}

impl From<FeatureSet> for core::FeatureSet {
    fn from(FeatureSet { kind, topic_count, languages, transfer }: FeatureSet) -> Self {
        let kind = match kind.as_str() {
            "topics" => FeatureKind::Topics,
            "words" => FeatureKind::Words,
            _ => FeatureKind::Both,
        };
        let languages = languages.into_iter().map(|language| language as usize).collect();
        Self { kind, topic_count: topic_count as usize, languages, transfer: transfer.map(Into::into) }
    }
}

/// Labelled rows of a `TrainingSet`.
#[napi(object, object_to_js = false)]
pub struct Examples {
    pub rows: Uint32Array,
    /// The labels of each of `rows`.
    pub labels: RaggedArray,
    /// The group of each of `rows`, from `groupDuplicates`.
    pub groups: Uint32Array,
}

impl From<Examples> for core::Examples {
    fn from(examples: Examples) -> Self {
        Self {
            rows: examples.rows.to_vec(),
            labels: (&examples.labels).into(),
            groups: examples.groups.to_vec(),
        }
    }
}

#[napi(object, object_to_js = false)]
pub struct SvmConfig {
    /// The regularization parameter C.
    pub cost: f64,
    pub multi_label: bool,
    /// Whether each label's bias is calibrated, so that it does not depend on the label's frequency.
    pub balance: bool,
}

impl From<SvmConfig> for core::SvmConfig {
    fn from(SvmConfig { cost, multi_label, balance }: SvmConfig) -> Self {
        Self { cost: cost as f32, multi_label, balance }
    }
}

#[napi(object, object_from_js = false)]
pub struct PseudoLabels {
    pub rows: Uint32Array,
    /// The label of each of `rows`.
    pub labels: Uint32Array,
    /// The number of rows, selected or not, for which the most frequent label was predicted.
    pub majority_count: u32,
}

/// The feature matrix of labelled and unlabelled documents, with a row for each in order of insertion.
#[napi]
pub struct TrainingSet {
    state: Owned<core::TrainingSet>,
    context: ExecutionContext,
}

#[napi]
impl TrainingSet {
    #[napi(constructor, catch_unwind)]
    pub fn new(feature_set: FeatureSet, label_count: u32, context: ExecutionContext) -> Self {
        Self { state: Owned::new(core::TrainingSet::new(feature_set.into(), label_count as usize)), context }
    }

    /// Appends a row for each document of `batch`.
    #[napi(catch_unwind)]
    pub fn add(&self, env: &Env, space: &Space, batch: &VectorBatch) -> Result<Promise<()>> {
        let (space, batch) = (space.0.clone(), batch.get()?);
        self.state.spawn(env, &self.context, move |state| state.add(&space, &batch))
    }

    /// Resolves to the norm of the word features, relative to their norm without a transfer.
    #[napi(catch_unwind)]
    pub fn compute_word_weight(&self, env: &Env, space: &Space) -> Result<Promise<f64>> {
        let space = space.0.clone();
        self.state.spawn(env, &self.context, move |state| state.compute_word_weight(&space))
    }

    /// Drops the unused columns, and resolves to the original indices of the others. Call it after the last `add`.
    #[napi(catch_unwind)]
    pub fn compact_columns(&self, env: &Env) -> Result<Promise<Uint32Array>> {
        self.state.spawn(env, &self.context, |state| state.compact_columns().into())
    }

    /// Resolves to the rows that have no feature.
    #[napi(catch_unwind)]
    pub fn find_empty_rows(&self, env: &Env) -> Result<Promise<Uint32Array>> {
        self.state.spawn(env, &self.context, |state| state.find_empty_rows().into())
    }

    /// Resolves to a group for each of `rows`, which it shares with its copies and translations. `links` has, for each
    /// of `rows`, an index into `rows` that is known to be in its group.
    #[napi(catch_unwind)]
    pub fn group_duplicates(&self, env: &Env, rows: &[u32], links: &[u32]) -> Result<Promise<Uint32Array>> {
        let (rows, links) = (rows.to_vec(), links.to_vec());
        self.state.spawn(env, &self.context, move |state| state.group_duplicates(&rows, &links).into())
    }

    /// Resolves to a row-major matrix with a row for each column, a last row for the bias, and a weight for each label.
    #[napi(catch_unwind)]
    pub fn fit(&self, env: &Env, examples: Examples, config: SvmConfig) -> Result<Promise<Float32Array>> {
        let examples = examples.into();
        self.state.spawn(env, &self.context, move |state| state.fit(&examples, config.into()).into())
    }

    /// Resolves to the labels predicted for each example by the weights that fit the other `folds`.
    #[napi(catch_unwind)]
    pub fn cross_validate(
        &self,
        env: &Env,
        examples: Examples,
        folds: &[u8],
        config: SvmConfig,
    ) -> Result<Promise<RaggedArray>> {
        let (examples, folds) = (examples.into(), folds.to_vec());
        self.state.spawn(env, &self.context, move |state| {
            state.cross_validate(&examples, &folds, config.into()).into()
        })
    }

    /// Labels `rows` with `weights`, and resolves to the most confident `fraction` for each label.
    #[napi(catch_unwind)]
    pub fn select_pseudo_labels(
        &self,
        env: &Env,
        weights: &[f32],
        rows: &[u32],
        fraction: f64,
    ) -> Result<Promise<PseudoLabels>> {
        let (weights, rows) = (weights.to_vec(), rows.to_vec());
        self.state.spawn(env, &self.context, move |state| {
            let core::PseudoLabels { rows, labels, majority_count } =
                state.select_pseudo_labels(&weights, &rows, fraction);
            PseudoLabels { rows: rows.into(), labels: labels.into(), majority_count: majority_count as u32 }
        })
    }

    #[napi]
    pub fn dispose(&mut self) {
        self.state.dispose();
    }
}

#[napi(object, object_from_js = false)]
pub struct Predictions {
    /// For each document, its labels, best first. A document with no feature has none.
    pub labels: RaggedArray,
    /// The score of each of `labels.values`.
    pub scores: Float32Array,
}

#[napi]
pub struct SvmClassifier(Arc<core::Classifier>);

#[napi]
impl SvmClassifier {
    /// `columns` and `weights` come from a `TrainingSet` with the same `featureSet`.
    #[napi(constructor, catch_unwind)]
    pub fn new(feature_set: FeatureSet, columns: &[u32], weights: &[f32], multi_label: bool) -> Self {
        Self(Arc::new(core::Classifier::new(feature_set.into(), columns, weights.to_vec(), multi_label)))
    }

    /// Vectorizes and classifies `documents`.
    #[napi(catch_unwind)]
    pub fn predict(
        &self,
        env: &Env,
        vectorizer: &Vectorizer,
        documents: DocumentContents,
        context: ExecutionContext,
    ) -> Result<Promise<Predictions>> {
        let classifier = self.0.clone();
        vectorizer.spawn(env, documents, &context, move |space, batch| {
            let predictions = classifier.predict(space, &batch);
            let labels: sparse::RaggedArray =
                predictions.iter().map(|row| row.iter().map(|&(label, _)| label)).collect();
            let scores: Vec<f32> = predictions.iter().flatten().map(|&(_, score)| score).collect();
            Predictions { labels: labels.into(), scores: scores.into() }
        })
    }
}
