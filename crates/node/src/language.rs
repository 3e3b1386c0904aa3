//! Bindings for language identification.

use std::sync::Arc;

use crosstopic_text::language;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::task::{ExecutionContext, Promise};
use crate::text::Vocabulary;

/// A language of a corpus or a model.
#[napi(object, object_to_js = false)]
pub struct LanguageCandidate<'env> {
    pub lang: String,
    /// The ISO 15924 codes of its scripts. Empty if it may use any.
    pub scripts: Vec<String>,
    /// Texts that are known to be in the language.
    pub examples: Option<Vec<String>>,
    pub vocabulary: Option<ClassInstance<'env, CandidateVocabulary>>,
}

/// A model's vocabulary, with the statistics that identification derives from it.
#[napi]
pub struct CandidateVocabulary(Arc<language::CandidateVocabulary>);

#[napi]
impl CandidateVocabulary {
    #[napi(constructor)]
    pub fn new(vocabulary: &Vocabulary) -> Self {
        Self(Arc::new(language::CandidateVocabulary::new(vocabulary.0.clone())))
    }
}

impl From<LanguageCandidate<'_>> for language::Candidate {
    fn from(LanguageCandidate { lang, scripts, examples, vocabulary }: LanguageCandidate) -> Self {
        let vocabulary = vocabulary.map(|vocabulary| vocabulary.0.clone());
        Self { lang, scripts, examples: examples.unwrap_or_default(), vocabulary }
    }
}

#[napi(object, object_from_js = false)]
pub struct LanguageDetection {
    pub lang: String,
    pub is_reliable: bool,
}

/// Evidence against a declared language. With neither `script` nor `lang`, the text lacks its stop words.
#[napi(object, object_from_js = false)]
pub struct LanguageMismatch {
    /// The ISO 15924 code of the text's script, if the declared language does not use it.
    pub script: Option<String>,
    /// The language that the text appears to be in.
    pub lang: Option<String>,
    /// Whether the evidence justifies a warning, but not an error.
    pub is_weak: bool,
}

impl From<language::LanguageMismatch> for LanguageMismatch {
    fn from(language::LanguageMismatch { script, lang, is_weak }: language::LanguageMismatch) -> Self {
        Self { script: script.map(String::from), lang, is_weak }
    }
}

/// Returns the codes of the languages that can be identified without tagged examples or a model.
#[napi(catch_unwind)]
pub fn list_identifiable_languages() -> Vec<&'static str> {
    language::list_identifiable_languages()
}

/// Detects the language of each of `texts`, among all identifiable languages.
#[napi]
pub fn detect_languages(
    env: &Env,
    texts: Vec<String>,
    context: ExecutionContext,
) -> Result<Promise<Vec<Option<LanguageDetection>>>> {
    context.spawn_for(env, texts.len(), move || {
        let convert = |language::Detection { lang, is_reliable, .. }| LanguageDetection {
            lang: lang.into(),
            is_reliable,
        };
        language::detect_languages(&texts).into_iter().map(|detection| detection.map(convert)).collect()
    })
}

/// Identifies each of `texts` as one of `candidates`, or as another language if it is clearly in that one.
/// `priorLogOdds` is added to the log odds of the candidates.
#[napi]
pub fn identify_languages(
    env: &Env,
    texts: Vec<String>,
    candidates: Vec<LanguageCandidate>,
    prior_log_odds: f64,
    context: ExecutionContext,
) -> Result<Promise<Vec<Option<String>>>> {
    let candidates: Vec<_> = candidates.into_iter().map(Into::into).collect();
    context.spawn_for(env, texts.len(), move || {
        language::identify_languages(&texts, &candidates, prior_log_odds)
            .into_iter()
            .map(|lang| lang.map(String::from))
            .collect()
    })
}

/// Tests whether each of `texts` is in the language `declared`. `alternatives` are a model's other languages.
#[napi]
pub fn find_language_mismatches(
    env: &Env,
    texts: Vec<String>,
    declared: LanguageCandidate,
    alternatives: Vec<LanguageCandidate>,
    context: ExecutionContext,
) -> Result<Promise<Vec<Option<LanguageMismatch>>>> {
    let (declared, alternatives): (_, Vec<_>) =
        (declared.into(), alternatives.into_iter().map(Into::into).collect());
    context.spawn_for(env, texts.len(), move || {
        let mismatches = language::find_language_mismatches(&texts, &declared, &alternatives);
        mismatches.into_iter().map(|mismatch| mismatch.map(Into::into)).collect()
    })
}
