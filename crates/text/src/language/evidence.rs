//! Decides between a candidate language and those that are not candidates. Names and loanwords are known words in
//! every language, so a few known words are not enough.

use whatlang::{Detector, Lang};

use super::candidate::Coverage;
use super::detect::{Detection, MIN_STOPWORD_FRACTION, find_whatlang_language, overrules};
use super::excerpt::Excerpt;
use super::stoplists::{Stoplist, StopwordMatches, to_list_code};
use super::trigrams::TrigramSet;

/// A shorter text may consist of names, so the detector's unreliable answer is no evidence against a language.
pub const MIN_WORD_COUNT: usize = 4;
/// The words of a longer text count as this many, in proportion.
const PARAGRAPH_WORD_COUNT: usize = 20;
/// A language that the detector lacks needs this fraction of known words.
const MIN_COVERAGE: f64 = 0.15;
/// This fraction of known words distinguishes a language from one that only shares some names with it.
const MAJORITY_COVERAGE: f64 = 0.5;

// The terms of the log odds: the rounded coefficients of a logistic regression on posts, titles and excerpts of prose.
const INTERCEPT: f64 = 2.5;
const KNOWN_WORD_WEIGHT: f64 = 0.5;
const UNKNOWN_WORD_WEIGHT: f64 = -0.2;
const UNSEEN_TRIGRAM_WEIGHT: f64 = -0.23;
/// For each stop word that the candidate lacks, of the best-matching list and of the detected language.
const BEST_STOPWORD_WEIGHT: f64 = -1.1;
const DETECTED_STOPWORD_WEIGHT: f64 = -0.75;
/// For the detector's confidence in the candidate, or in another language over the candidate.
const AGREEMENT_WEIGHT: f64 = 0.85;
const DISAGREEMENT_WEIGHT: f64 = -3.5;

/// A candidate that uses the script of a text.
#[derive(Clone, Copy)]
pub struct Contender<'a> {
    /// The index among the candidates.
    pub index: usize,
    pub lang: &'a str,
    pub whatlang_language: Option<Lang>,
    pub stoplist: Option<Stoplist>,
    pub coverage: Coverage,
}

/// What is known about a text, apart from the vocabularies.
pub struct Evidence<'a> {
    pub excerpt: &'a Excerpt,
    pub stopwords: &'a StopwordMatches,
    pub detection: Detection,
    pub prior_log_odds: f64,
}

impl Evidence<'_> {
    pub fn is_detected(&self, contender: &Contender) -> bool {
        to_list_code(contender.lang) == self.detection.lang
    }

    /// Returns whether the text is more likely in the language of `contender` than in any that is not a candidate.
    pub fn supports<'a>(&self, contender: &Contender, get_trigrams: impl Fn() -> &'a TrigramSet) -> bool {
        let Self { excerpt, stopwords, detection, .. } = self;
        let is_detected = self.is_detected(contender);
        if is_detected && detection.is_reliable {
            return true;
        }
        let is_in_script = |lang: &Lang| {
            whatlang::detect_script(&excerpt.text).is_some_and(|script| script.langs().contains(lang))
        };
        let Some(whatlang_language) = contender.whatlang_language.filter(is_in_script) else {
            return self.supports_undetectable(contender);
        };
        let is_contradicted = detection.is_reliable
            && stopwords.count(Stoplist::find(detection.lang)) > stopwords.count(contender.stoplist);
        // Quotations can cover much of a paragraph in an unknown language, but they bring few stop words.
        let lacks_stopwords = !is_detected
            && stopwords.word_count >= PARAGRAPH_WORD_COUNT
            && contender.stoplist.is_some()
            && stopwords.compute_fraction(contender.stoplist) < MIN_STOPWORD_FRACTION;
        if is_contradicted || lacks_stopwords {
            return false;
        }
        let detector_score = if is_detected {
            AGREEMENT_WEIGHT * detection.confidence
        } else if self.is_short() {
            0.0
        } else {
            DISAGREEMENT_WEIGHT * self.measure_preference(whatlang_language)
        };
        INTERCEPT + self.prior_log_odds + detector_score + self.score_words(contender, get_trigrams()) >= 0.0
    }

    /// The detector answers with a relative of a language that it lacks, so only words count.
    fn supports_undetectable(&self, contender: &Contender) -> bool {
        let coverage = contender.coverage.fraction();
        if self.is_short() || coverage < MIN_COVERAGE {
            return self.is_short();
        }
        let Some(detected_list) = Stoplist::find(self.detection.lang) else { return true };
        let has_majority = coverage >= MAJORITY_COVERAGE;
        let Some(stoplist) = contender.stoplist else { return has_majority || !self.detection.is_reliable };
        let foreign_count = self.count_foreign_stopwords(Some(detected_list), contender);
        !overrules(self.stopwords, detected_list, Some(stoplist))
            && (has_majority || foreign_count < self.stopwords.count(Some(stoplist)).max(1))
    }

    fn is_short(&self) -> bool {
        self.stopwords.word_count < MIN_WORD_COUNT && !self.detection.is_reliable
    }

    fn score_words(&self, contender: &Contender, trigrams: &TrigramSet) -> f64 {
        let Coverage { known, unknown } = contender.coverage;
        let is_content_word = |word: &&str| !contender.stoplist.is_some_and(|list| list.contains(word));
        let unseen_count =
            trigrams.count_excess_unseen(self.excerpt.words().filter(is_content_word), unknown);
        let count_foreign = |list| self.count_foreign_stopwords(list, contender) as f64;
        let score = KNOWN_WORD_WEIGHT * known as f64
            + UNKNOWN_WORD_WEIGHT * unknown as f64
            + UNSEEN_TRIGRAM_WEIGHT * unseen_count
            + BEST_STOPWORD_WEIGHT * count_foreign(self.stopwords.find_best_list())
            + DETECTED_STOPWORD_WEIGHT * count_foreign(Stoplist::find(self.detection.lang));
        score * (PARAGRAPH_WORD_COUNT as f64 / (known + unknown) as f64).min(1.0)
    }

    /// Counts the distinct words of `list` that the stop list of `contender` lacks.
    fn count_foreign_stopwords(&self, list: Option<Stoplist>, contender: &Contender) -> usize {
        list.map_or(0, |list| self.stopwords.count_exclusive(list, contender.stoplist).1)
    }

    /// Returns whatlang's confidence, from 0 to 1, that the text is in the detected language and not in `other`.
    fn measure_preference(&self, other: Lang) -> f64 {
        let info = find_whatlang_language(self.detection.lang)
            .and_then(|lang| Detector::with_allowlist(vec![lang, other]).detect(&self.excerpt.text));
        info.filter(|info| info.lang() != other).map_or(0.0, |info| info.confidence())
    }
}
