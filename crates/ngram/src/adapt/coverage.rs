//! Checking that a language model and a topic model were built with compatible tokenisation.

use crosstopic_text::{Interner, Vocabulary};

use super::adapter::{Adapter, WordAnalysis};

/// A model with a larger fraction of its mass on subword tokens uses subword units. Ordinary text has
/// almost none.
const MAX_SUBWORD_FRACTION: f64 = 0.02;
/// Vocabularies with a smaller overlap have little more than names and numbers in common.
const MIN_OVERLAP: f64 = 0.2;

/// The reason why two vocabularies are incompatible.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mismatch {
    /// One has subword units, and the other has words.
    Subwords,
    /// One has single characters, and the other has words.
    Segmentation,
    /// They overlap only if case is ignored.
    Case,
    /// They overlap too little, and none of the other causes applies.
    Vocabulary,
}

#[derive(Clone, Copy, Debug)]
pub struct Coverage {
    /// The fraction of the language model's marginal, excluding markers, that is on stop words, punctuation,
    /// and words of the topic model or the lexicon.
    pub matched_fraction: f64,
    pub mismatch: Option<Mismatch>,
}

impl Adapter {
    /// Compares the language model's vocabulary with `topic_vocabulary` and the target forms of the lexicon.
    /// `stem_counts` has the number of training tokens of each word of `topic_vocabulary`.
    pub fn measure_coverage(
        &self,
        topic_vocabulary: &Vocabulary,
        stem_counts: &[f64],
        lexicon_forms: Option<&Interner>,
    ) -> Coverage {
        let stems = &topic_vocabulary.words;
        let words = self.model.vocabulary.iter().zip(&self.analyses).zip(self.model.marginal());
        let words: Vec<_> =
            words.filter_map(|((word, &analysis), &mass)| Some((word, analysis?, mass))).collect();
        let measure_lm_fraction = |predicate: &dyn Fn(&str, WordAnalysis) -> bool| {
            compute_weighted_fraction(
                words.iter().map(|&(word, analysis, mass)| (predicate(word, analysis), mass)),
            )
        };
        let measure_topic_fraction = |predicate: &dyn Fn(u32) -> bool| {
            compute_weighted_fraction((0..).map(predicate).zip(stem_counts.iter().copied()))
        };

        let is_in_lexicon = |form_id| {
            lexicon_forms.is_some_and(|forms| forms.find(self.surface_forms.get(form_id)).is_some())
        };
        let matched_fraction = measure_lm_fraction(&|_, analysis| {
            analysis.stem_id.is_some() || analysis.is_function_word || is_in_lexicon(analysis.form_id)
        });

        // Either model may be much smaller than the other, so coverage in one direction is sufficient.
        let mut is_stem_covered = vec![false; stem_counts.len()];
        for stem_id in words.iter().filter_map(|(_, analysis, _)| analysis.stem_id) {
            is_stem_covered[stem_id as usize] = true;
        }
        let content_words = words.iter().filter(|(_, analysis, _)| !analysis.is_function_word);
        let lm_overlap = compute_weighted_fraction(
            content_words.map(|(_, analysis, mass)| (analysis.stem_id.is_some(), *mass)),
        );
        let overlap = lm_overlap.max(measure_topic_fraction(&|id| is_stem_covered[id as usize]));

        // The units differ if one model has much of its mass on a kind of token and the other has little.
        let measure_min_and_max = |predicate: fn(&str) -> bool| {
            let lm_fraction = measure_lm_fraction(&|word, _| predicate(word));
            let topic_fraction = measure_topic_fraction(&|id| predicate(stems.get(id)));
            (lm_fraction.min(topic_fraction), lm_fraction.max(topic_fraction))
        };
        let (min_subwords, max_subwords) = measure_min_and_max(is_subword);
        let (min_characters, max_characters) = measure_min_and_max(|word| word.chars().nth(1).is_none());
        let overlaps_ignoring_case = || {
            let lowercase_stems: Interner = stems.iter().map(str::to_lowercase).collect();
            measure_lm_fraction(&|word, _| lowercase_stems.find(&word.to_lowercase()).is_some()) > MIN_OVERLAP
        };
        let mismatch = if max_subwords > MAX_SUBWORD_FRACTION && min_subwords < max_subwords / 10.0 {
            Some(Mismatch::Subwords)
        } else if max_characters > 0.9 && min_characters < 0.7 {
            Some(Mismatch::Segmentation)
        } else if overlap < MIN_OVERLAP {
            Some(if overlaps_ignoring_case() { Mismatch::Case } else { Mismatch::Vocabulary })
        } else {
            None
        };
        Coverage { matched_fraction, mismatch }
    }
}

/// Returns the fraction of the total weight that is on selected items, or 0 if there are no items.
fn compute_weighted_fraction(items: impl Iterator<Item = (bool, f64)>) -> f64 {
    let add_item = |(selected, total), (is_selected, weight)| {
        (selected + f64::from(is_selected) * weight, total + weight)
    };
    let (selected, total) = items.fold((0.0, f64::MIN_POSITIVE), add_item);
    selected / total
}

/// Returns whether `word` has the subword marker of SentencePiece, byte-level BPE, WordPiece or subword-nmt.
fn is_subword(word: &str) -> bool {
    word.starts_with(['▁', 'Ġ']) || word.len() > 2 && (word.starts_with("##") || word.ends_with("@@"))
}
