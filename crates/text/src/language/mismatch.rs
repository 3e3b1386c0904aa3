//! Tests whether a text is in its declared language. Names, code and keyword lists give no evidence.

use rayon::prelude::*;

use super::candidate::{Candidate, Coverage};
use super::detect::{MIN_DISTINCT_STOPWORDS, detect_language, find_whatlang_language, overrules};
use super::evidence::MIN_WORD_COUNT;
use super::excerpt::Excerpt;
use super::stoplists::{Stoplist, StopwordMatches, to_list_code};
use crate::{TextVersion, list_builtin_stopwords};

/// A text with a smaller fraction of its letters in the declared script is in another script, and prose with a
/// smaller fraction of the declared stop words is in another language.
const NEGLIGIBLE_FRACTION: f64 = 0.04;
/// The letters or words after which the absence of a script or of stop words is evidence. Any other script than
/// Latin is evidence from `MIN_WORD_COUNT` letters, but names and code use Latin in every language.
const LONG_TEXT_LENGTH: usize = 200;
/// Another language needs this many times the stop words of the declared one, so that a quoted title passes.
const MIN_STOPWORD_RATIO: usize = 3;
/// From this fraction of the declared stop words, a text is not looked up in the vocabularies.
const CONFIRMING_STOPWORD_FRACTION: f64 = 0.25;
/// A shorter stop list may not cover running text.
const MIN_STOPLIST_SIZE: usize = 150;
/// The words of the longest sentences that count as prose.
const MAX_SENTENCE_LENGTH: usize = 50;
/// A text is a title or a name if this fraction of its content words is capitalised.
const MIN_TITLE_FRACTION: f64 = 0.8;
/// From this fraction of known words, a text resembles the model's training text in that language.
const MIN_COVERAGE: f64 = 0.5;
/// A model's vocabulary alone rejects a text with this many known words in another language.
const MIN_KNOWN_WORD_COUNT: usize = 10;

/// Evidence against the declared language. With neither `script` nor `lang`, the text lacks its stop words.
#[derive(Debug, Default, PartialEq)]
pub struct LanguageMismatch {
    /// The ISO 15924 code of the text's script, if the declared language does not use it.
    pub script: Option<&'static str>,
    /// The language that the text appears to be in.
    pub lang: Option<String>,
    /// Whether the evidence justifies a warning, but not an error.
    pub is_weak: bool,
}

/// Tests each of `texts` against `declared`. If that has a vocabulary, it can overrule a mismatch, and those of
/// `alternatives` can find one.
pub fn find_language_mismatches(
    texts: &[String],
    declared: &Candidate,
    alternatives: &[Candidate],
) -> Vec<Option<LanguageMismatch>> {
    let stoplist = Stoplist::find(&declared.lang);
    let test_text = |text: &String| {
        let excerpt = Excerpt::new(text);
        let stopwords = StopwordMatches::new(&excerpt);
        let mismatch = find_text_mismatch(text, &excerpt, &stopwords, declared, stoplist);
        let is_confirmed = stopwords.compute_fraction(stoplist) >= CONFIRMING_STOPWORD_FRACTION;
        if mismatch.is_none()
            && (is_confirmed || alternatives.is_empty() || stopwords.word_count < MIN_WORD_COUNT)
        {
            return None;
        }
        let mismatch = revise_mismatch(mismatch, &excerpt, declared, alternatives)?;
        // German capitalises its nouns.
        let is_title = mismatch.script.is_none()
            && stopwords.word_count < MAX_SENTENCE_LENGTH
            && mismatch.lang.as_deref().is_some_and(|lang| lang != "de" && is_title_case(text, lang));
        Some(LanguageMismatch { is_weak: mismatch.is_weak || is_title, ..mismatch })
    };
    texts.par_iter().map(test_text).collect()
}

fn find_text_mismatch(
    text: &str,
    excerpt: &Excerpt,
    stopwords: &StopwordMatches,
    declared: &Candidate,
    stoplist: Option<Stoplist>,
) -> Option<LanguageMismatch> {
    // The stop words are tested first, because the detector is ten times slower.
    let detect_other_language = |stoplist: Option<Stoplist>| {
        let best_list = stopwords.find_best_list()?;
        let has_evidence = overrules(stopwords, best_list, stoplist)
            && stopwords.count_exclusive(best_list, stoplist).1 > MIN_DISTINCT_STOPWORDS
            && stopwords.count(Some(best_list)) >= MIN_STOPWORD_RATIO * stopwords.count(stoplist);
        let detection = has_evidence.then(|| detect_language(excerpt, stopwords))??;
        (detection.is_reliable && detection.lang != to_list_code(&declared.lang))
            .then(|| detection.lang.into())
    };
    let letter_count = excerpt.count_letters(|_| true);
    let declared_fraction =
        excerpt.count_letters(|script| declared.uses_script(script)) as f64 / letter_count as f64;
    let (script, is_long) = (excerpt.find_main_script()?, letter_count >= LONG_TEXT_LENGTH);
    let is_latin_language = declared.scripts == ["Latn"];
    if declared_fraction < if is_latin_language && is_long { 0.5 } else { NEGLIGIBLE_FRACTION } {
        let lang = detect_other_language(None);
        let is_evident = lang.is_some() || is_long || (script != "Latn" && letter_count >= MIN_WORD_COUNT);
        return is_evident.then_some(LanguageMismatch { script: Some(script), lang, is_weak: false });
    }
    if declared.scripts.iter().any(|script| script == "Hani") {
        return find_kana_mismatch(excerpt, declared, letter_count);
    }
    // If the declared script is present but not the majority, the foreign words are quotations.
    if declared_fraction > 0.5
        && let Some(lang) = detect_other_language(stoplist)
    {
        // A language that the detector lacks resembles any related language that it has.
        let is_comparable = stoplist.is_some() || find_whatlang_language(&declared.lang).is_some();
        let is_weak = !is_comparable || declared.scripts.is_empty();
        return Some(LanguageMismatch { script: None, lang: Some(lang), is_weak });
    }
    let lacks_stopwords = is_latin_language
        && stopwords.word_count >= LONG_TEXT_LENGTH
        && stopwords.compute_fraction(stoplist) < NEGLIGIBLE_FRACTION
        && list_builtin_stopwords(&declared.lang, TextVersion::V2).len() >= MIN_STOPLIST_SIZE
        && count_sentences(text) * MAX_SENTENCE_LENGTH >= stopwords.word_count;
    lacks_stopwords.then(|| LanguageMismatch { is_weak: true, ..LanguageMismatch::default() })
}

/// Tells Japanese, over half of which is kana, from the other languages that use Han characters.
fn find_kana_mismatch(
    excerpt: &Excerpt,
    declared: &Candidate,
    letter_count: usize,
) -> Option<LanguageMismatch> {
    let kana_count = excerpt.count_letters(|script| matches!(script, "Hira" | "Kana"));
    if declared.uses_script("Hira") {
        let lacks_kana =
            kana_count == 0 && excerpt.count_letters(|script| script == "Hani") >= LONG_TEXT_LENGTH;
        return lacks_kana.then_some(LanguageMismatch { script: Some("Hani"), lang: None, is_weak: false });
    }
    let is_japanese = kana_count >= MIN_WORD_COUNT && 3 * kana_count > letter_count;
    is_japanese.then(|| LanguageMismatch { script: Some("Jpan"), lang: Some("ja".into()), is_weak: false })
}

/// Returns whether `text` is capitalised like the titles and names that any language quotes. The stop words of `lang`
/// are lower case in those too.
fn is_title_case(text: &str, lang: &str) -> bool {
    let stoplist = Stoplist::find(lang);
    let (mut capitalised_count, mut word_count) = (0, 0);
    for word in text.split(|character: char| !character.is_alphabetic()) {
        let is_capitalised = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        capitalised_count += usize::from(is_capitalised);
        let is_content_word = word.chars().count() > 3 && !stoplist.is_some_and(|list| list.contains(word));
        word_count += usize::from(is_capitalised || is_content_word);
    }
    capitalised_count >= MIN_WORD_COUNT && capitalised_count as f64 >= MIN_TITLE_FRACTION * word_count as f64
}

/// Preprocessed text has no stop words either, but unlike prose it has no sentence punctuation.
fn count_sentences(text: &str) -> usize {
    text.split_whitespace().filter(|word| word.ends_with(['.', '?', '!'])).count()
}

fn revise_mismatch(
    mismatch: Option<LanguageMismatch>,
    excerpt: &Excerpt,
    declared: &Candidate,
    alternatives: &[Candidate],
) -> Option<LanguageMismatch> {
    let measure_coverage = |candidate: &Candidate| Some(candidate.measure_coverage(&[excerpt])?[0]);
    let Some(coverage) = measure_coverage(declared) else { return mismatch };
    let is_covered = coverage.fraction() >= MIN_COVERAGE;
    if is_covered && mismatch.is_none() {
        return None;
    }
    let script = excerpt.find_main_script()?;
    let best: Option<(&Candidate, Coverage)> = (alternatives.iter())
        .filter(|candidate| candidate.uses_script(script))
        .filter_map(|candidate| Some((candidate, measure_coverage(candidate)?)))
        .min_by_key(|(_, coverage)| coverage.unknown);
    if let Some(mismatch) = mismatch.filter(|mismatch| !mismatch.is_weak) {
        let has_better_language = best.is_some_and(|(_, best)| best.unknown < coverage.unknown);
        return (!is_covered || has_better_language).then_some(mismatch);
    }
    let (candidate, best) = best?;
    let is_conclusive = best.known >= MIN_KNOWN_WORD_COUNT
        && best.fraction() >= MIN_COVERAGE
        && best.fraction() > 4.0 * coverage.fraction();
    // A few words are only weak evidence, because they may be a foreign title.
    let is_likely = coverage.unknown >= MIN_WORD_COUNT && 4 * best.unknown <= coverage.unknown;
    let lang = Some(candidate.lang.clone());
    (is_conclusive || is_likely).then_some(LanguageMismatch { script: None, lang, is_weak: !is_conclusive })
}
