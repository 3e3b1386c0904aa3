//! Computing the scaling factors for a source document:
//!
//! ```text
//! s(w) = (a * L(w) / pBg(w) + b * T(w) / pBg(w) + 1 - a - b) ^ exponent
//! ```
//!
//! `L` is the unigram distribution of the document's word-by-word translation, `T` is the marginal of its
//! topics, and `pBg` is the marginal of the background model. `a` is the lexicon weight, and `b` the
//! topic weight.

use std::sync::Arc;

use crosstopic_text::{
    Interner, LINE_BREAK, SkipReason, SurfaceFormCorpus, Vocabulary, is_punctuation, list_builtin_stopwords,
};
use rayon::prelude::*;

use super::adapted::{Mode, ScalingFactors};
use crate::model::{Model, to_nfc};

/// A word with a marginal up to this value is effectively excluded by the model, and is never adapted.
const MIN_MARGINAL: f64 = 1e-20;
/// The probability that a name or number is copied unchanged, if it also has translations.
const COPY_PROBABILITY: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct AdaptationParams {
    pub lexicon_weight: f64,
    pub topic_weight: f64,
    pub exponent: f64,
    pub mode: Mode,
}

/// A function that calls its second argument with each translation of a surface form and its probability.
pub type Translator<'a> = &'a dyn Fn(&str, &mut dyn FnMut(&str, f32));

/// A word of the language model, analysed with the preprocessing rules of the topic model.
#[derive(Clone, Copy)]
pub(super) struct WordAnalysis {
    /// An id of [`Adapter::surface_forms`]. If the rules fold case, all case variants share it.
    pub form_id: u32,
    /// The id of the word's stem in the topic model's vocabulary.
    pub stem_id: Option<u32>,
    /// Whether the word is a stop word or punctuation.
    pub is_function_word: bool,
}

/// A background model with its vocabulary mapped to that of a topic model. It serves any number of documents.
pub struct Adapter {
    pub model: Arc<Model>,
    pub(super) surface_forms: Interner,
    /// The analysis of each word id, or `None` for markers and excluded words.
    pub(super) analyses: Vec<Option<WordAnalysis>>,
}

/// The unnormalised distribution `L`.
pub struct TranslationCounts {
    /// The expected token count of each target surface form.
    expected_counts: Vec<f64>,
    /// The number of source tokens without a translation. Their mass is distributed like `pBg`.
    untranslated_count: f64,
    /// The number of source tokens that were translated or copied, excluding punctuation.
    pub translated_count: usize,
}

impl Adapter {
    pub fn new(model: Arc<Model>, Vocabulary { rules, words: stems, .. }: &Vocabulary) -> Self {
        // A topic model that was trained on pretokenised text has no stop list of its own.
        let builtin_stopwords: Interner =
            list_builtin_stopwords(rules.lang(), rules.version()).into_iter().collect();
        // The rules normalise only raw text. Pretokenised text may be decomposed in both models, so words
        // are composed only if the topic model's are.
        let needs_nfc = rules.is_pretokenized() && stems.iter().all(|stem| to_nfc(stem) == stem);
        let marginal = model.marginal();
        let analyze_word = |id: u32| {
            let is_marker = [Some(model.start_id), Some(model.end_id), model.unknown_id].contains(&Some(id));
            let word = model.vocabulary.get(id);
            let token = &*if needs_nfc { to_nfc(word) } else { word.into() };
            (!is_marker && marginal[id as usize] > MIN_MARGINAL).then(|| {
                let analysis = rules.analyze(token);
                let stem_id = analysis.as_ref().ok().and_then(|analysis| stems.find(&analysis.word));
                let is_function_word = analysis == Err(SkipReason::Stopword)
                    || is_punctuation(token) && !token.contains(char::is_alphanumeric)
                    || rules.is_pretokenized() && builtin_stopwords.find(&token.to_lowercase()).is_some();
                (rules.to_surface_form(token), stem_id, is_function_word)
            })
        };
        let analyses: Vec<_> = (0..model.vocabulary.len() as u32).into_par_iter().map(analyze_word).collect();
        let mut surface_forms = Interner::default();
        let mut intern_form = |(form, stem_id, is_function_word): (String, _, _)| WordAnalysis {
            form_id: surface_forms.intern(&form),
            stem_id,
            is_function_word,
        };
        let analyses = analyses.into_iter().map(|analysis| analysis.map(&mut intern_form)).collect();
        Self { model, surface_forms, analyses }
    }

    /// Translates `source` word by word.
    ///
    /// Each source token `f` adds `(1 - g) * t(e|f) + g * [e = f]` to the count of each target form `e`. The
    /// copy probability `g` is nonzero only if `f` may be a name or number and is in the target vocabulary.
    pub fn translate_document(
        &self,
        source: &SurfaceFormCorpus,
        translator: Translator,
    ) -> TranslationCounts {
        let mut token_counts = vec![0; source.surface_forms.len()];
        source.documents.values.iter().for_each(|&form_id| token_counts[form_id as usize] += 1);
        let mut counts = TranslationCounts {
            expected_counts: vec![0.0; self.surface_forms.len()],
            untranslated_count: 0.0,
            translated_count: 0,
        };
        let source_forms = source.surface_forms.iter().zip(token_counts);
        for (form, token_count) in source_forms.filter(|&(form, _)| form != LINE_BREAK) {
            let mut translations = Vec::new();
            translator(form, &mut |target_form, probability| {
                translations
                    .extend(self.surface_forms.find(target_form).map(|id| (id, f64::from(probability))));
            });
            if let Some(copy_id) = self.surface_forms.find(form)
                && is_copyable(form)
            {
                let copy_probability = if translations.is_empty() { 1.0 } else { COPY_PROBABILITY };
                translations.iter_mut().for_each(|(_, probability)| *probability *= 1.0 - copy_probability);
                translations.push((copy_id, copy_probability));
            }
            if translations.is_empty() {
                counts.untranslated_count += token_count as f64;
            } else if form.contains(char::is_alphanumeric) {
                counts.translated_count += token_count;
            }
            for (id, probability) in translations {
                counts.expected_counts[id as usize] += token_count as f64 * probability;
            }
        }
        counts
    }

    /// Returns `s`. `topic_marginal` is `T` by stem id, or `None` if the topic model knows no source word.
    pub fn compute_scaling_factors(
        &self,
        translation: &TranslationCounts,
        topic_marginal: Option<&[f64]>,
        params: AdaptationParams,
    ) -> ScalingFactors {
        let AdaptationParams { lexicon_weight, topic_weight, exponent, mode } = params;
        let is_adapted = |word: &WordAnalysis| {
            if lexicon_weight > 0.0 {
                mode == Mode::Rescale || !word.is_function_word
            } else {
                word.stem_id.is_some() && !word.is_function_word
            }
        };
        let words: Vec<_> = self.analyses.iter().map(|word| word.filter(is_adapted)).collect();
        let form_ids = words.iter().map(|word| word.map(|word| word.form_id));
        let form_ratios =
            self.compute_ratios(form_ids, &translation.expected_counts, translation.untranslated_count);
        let stem_ids = words.iter().map(|word| word.and_then(|word| word.stem_id));
        let stem_ratios = topic_marginal.map(|marginal| self.compute_ratios(stem_ids, marginal, 0.0));

        let background_weight = (1.0 - lexicon_weight - topic_weight).max(0.0);
        let compute_factor = |WordAnalysis { form_id, stem_id, .. }| {
            let stem_ratio =
                stem_ratios.as_ref().zip(stem_id).map_or(1.0, |(ratios, id)| ratios[id as usize]);
            let ratio = lexicon_weight * form_ratios[form_id as usize]
                + topic_weight * stem_ratio
                + background_weight;
            libm::pow(ratio, exponent).max(f64::MIN_POSITIVE)
        };
        words.into_par_iter().map(|word| word.map(compute_factor)).collect()
    }

    /// Returns, for each group of words, its fraction of `target_masses` divided by its fraction of `pBg`.
    ///
    /// `group_ids` assigns words to groups, and both fractions are taken over the non-empty groups.
    /// `unassigned_mass` is additional target mass that is distributed like `pBg`.
    fn compute_ratios(
        &self,
        group_ids: impl Iterator<Item = Option<u32>>,
        target_masses: &[f64],
        unassigned_mass: f64,
    ) -> Vec<f64> {
        let mut background_masses = vec![0.0; target_masses.len()];
        for (group_id, mass) in group_ids.zip(self.model.marginal()) {
            if let Some(id) = group_id {
                background_masses[id as usize] += mass;
            }
        }
        let background_total: f64 = background_masses.iter().sum();
        let groups = target_masses.iter().zip(&background_masses);
        let non_empty_groups = groups.clone().filter(|&(_, &background)| background > 0.0);
        let target_total = unassigned_mass + non_empty_groups.map(|(target, _)| target).sum::<f64>();
        let compute_ratio = |(target, &background): (&f64, &f64)| {
            if background > 0.0 && target_total > 0.0 {
                (target * background_total / background + unassigned_mass) / target_total
            } else {
                1.0
            }
        };
        groups.map(compute_ratio).collect()
    }
}

/// Returns whether `form` is written in Latin letters or digits. Translations often keep such words
/// unchanged.
fn is_copyable(form: &str) -> bool {
    form.contains(char::is_alphanumeric) && form.chars().all(|character| character < '\u{250}')
}
