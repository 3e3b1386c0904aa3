//! Bindings for the marginal adaptation of an n-gram model to a source document.

use std::sync::Arc;

use crosstopic_lexicon::alignment;
use crosstopic_ngram::adapt;
use crosstopic_text as text;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::CsrMatrix;
use crate::lexicon::SurfaceFormTable;
use crate::ngram::NgramModel;
use crate::task::{ExecutionContext, Promise};
use crate::text::{Rules, to_contents};

/// The parts of a topic model that adaptation from one of its languages to another needs.
#[napi(object, object_to_js = false)]
pub struct NgramAdapterInput {
    pub source_rules: Rules,
    pub target_rules: Rules,
    pub target_words: Vec<String>,
    /// The number of training tokens of each of `targetWords`.
    pub target_word_counts: Float64Array,
    /// The tables that translate the source language to the target language, if there are any.
    pub translation_path: Option<Vec<TranslationStep>>,
}

/// One table of a translation path. A path through a pivot language has several.
#[napi(object, object_to_js = false)]
pub struct TranslationStep {
    pub table: SurfaceFormTable,
    /// Whether the step translates from the table's columns to its rows.
    pub reversed: bool,
}

#[napi(object, object_to_js = false)]
pub struct AdaptationParams {
    pub lexicon_weight: f64,
    pub topic_weight: f64,
    pub exponent: f64,
    /// Whether words that are not adapted keep their exact probabilities.
    pub preserve: bool,
}

impl From<AdaptationParams> for adapt::AdaptationParams {
    fn from(AdaptationParams { lexicon_weight, topic_weight, exponent, preserve }: AdaptationParams) -> Self {
        let mode = if preserve { adapt::Mode::Preserve } else { adapt::Mode::Rescale };
        Self { lexicon_weight, topic_weight, exponent, mode }
    }
}

/// How well the vocabularies of a language model and a topic model match.
#[napi(object, object_from_js = false)]
pub struct VocabularyCoverage {
    /// The fraction of the language model's unigram mass that is on matched words.
    pub matched_fraction: f64,
    #[napi(ts_type = "'Subwords' | 'Segmentation' | 'Case' | 'Vocabulary'")]
    pub mismatch: Option<String>,
}

/// Returns the distribution over words that the topic proportions `theta` imply. `counts` has a row for each
/// word, and `topicTotals` has its column sums.
#[napi(catch_unwind)]
pub fn compute_topic_marginal(
    counts: CsrMatrix,
    topic_totals: &[f64],
    beta: f64,
    theta: Vec<f64>,
) -> Float64Array {
    adapt::compute_topic_marginal(counts.view(), topic_totals, beta, &theta).into()
}

struct AdapterState {
    background: NgramModel,
    adapter: adapt::Adapter,
    coverage: adapt::Coverage,
    source_rules: text::Rules,
    translation_path: Option<Vec<alignment::SurfaceFormTable>>,
}

/// Adapts one background model with one language pair of a topic model.
#[napi]
pub struct NgramAdapter(Arc<AdapterState>);

#[napi]
pub fn create_ngram_adapter(
    env: &Env,
    background: &NgramModel,
    input: NgramAdapterInput,
    context: ExecutionContext,
) -> Result<Promise<NgramAdapter>> {
    let NgramAdapterInput { source_rules, target_rules, target_words, target_word_counts, translation_path } =
        input;
    let (background, target_word_counts) = (background.clone(), target_word_counts.to_vec());
    // JavaScript arrays must be copied on this thread. The tables are indexed in the task.
    let copy_step = |TranslationStep { table, reversed }| {
        let build_table = table.to_table_builder();
        move || if reversed { build_table().reversed() } else { build_table() }
    };
    let builders: Option<Vec<_>> = translation_path.map(|steps| steps.into_iter().map(copy_step).collect());
    context.spawn(env, move || {
        let translation_path: Option<Vec<_>> =
            builders.map(|builders| builders.into_iter().map(|build_table| build_table()).collect());
        let vocabulary = text::Vocabulary::new(target_rules.into(), text::Interner::from_list(&target_words));
        let adapter = adapt::Adapter::new(background.model.clone(), &vocabulary);
        let lexicon_forms = translation_path.iter().flatten().last().map(|table| &table.surface_forms[1]);
        let coverage = adapter.measure_coverage(&vocabulary, &target_word_counts, lexicon_forms);
        let source_rules = source_rules.into();
        NgramAdapter(Arc::new(AdapterState { background, adapter, coverage, source_rules, translation_path }))
    })
}

#[napi]
impl NgramAdapter {
    #[napi]
    pub fn get_coverage(&self) -> VocabularyCoverage {
        let adapt::Coverage { matched_fraction, mismatch } = self.0.coverage;
        VocabularyCoverage { matched_fraction, mismatch: mismatch.map(|cause| format!("{cause:?}")) }
    }

    /// Resolves to the adapted view, and to the number of tokens of `source` that were translated or copied.
    /// `topicMarginal` is the distribution over the target words that the topics of `source` imply.
    #[napi]
    pub fn adapt_to_document(
        &self,
        env: &Env,
        source: Either<String, Vec<String>>,
        topic_marginal: Option<Float64Array>,
        params: AdaptationParams,
        context: ExecutionContext,
    ) -> Result<Promise<(NgramModel, u32)>> {
        let (state, topic_marginal) = (self.0.clone(), topic_marginal.map(|marginal| marginal.to_vec()));
        let params = adapt::AdaptationParams::from(params);
        context.spawn_for(env, 1, move || {
            let AdapterState { background, adapter, source_rules, translation_path, .. } = &*state;
            let source = text::SurfaceFormCorpus::from_documents(&to_contents(vec![source]), source_rules);
            let translation = adapter.translate_document(&source, &|form, visit| {
                if let Some(path) = translation_path {
                    alignment::visit_translations(path, form, 1.0, visit);
                }
            });
            let factors = adapter.compute_scaling_factors(&translation, topic_marginal.as_deref(), params);
            let mut view = background.clone();
            view.adapted =
                Some(Arc::new(adapt::AdaptedModel::new(view.model.clone(), &factors, params.mode)));
            (view, translation.translated_count as u32)
        })
    }
}
