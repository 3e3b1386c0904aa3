//! The language of a query that is too short for identification by character n-grams.
//!
//! This is naive Bayes: the likelihood of a word in a language is the fraction of that language's training documents,
//! or of its indexed documents, that contain it.

use crosstopic_text::{find_query_symbols, is_same_script};
use libm::{expf, logf};

use super::Index;
use super::query::TypingOptions;
use super::typed_word::{Relation, TypedWord, split_words};

const STOPWORD_LOG_LIKELIHOOD: f32 = -2.0;
const UNKNOWN_LOG_LIKELIHOOD: f32 = -14.0;
/// An inexact match multiplies the likelihood by this power of [`Relation::weight`].
const RELATION_EXPONENT: f32 = 6.0;
/// The log odds of a language that is written in another script than the query.
const OTHER_SCRIPT_LOG_ODDS: f32 = -3.0;
/// The prior of a language is this power of its number of indexed documents, which mostly breaks ties.
const DOCUMENT_COUNT_EXPONENT: f32 = 0.1;
/// The number of terms from which the script of a language is determined.
const SCRIPT_SAMPLE_SIZE: usize = 16;

impl Index {
    /// Returns the languages in which `text` has a known word or symbol, the most probable first, with their odds
    /// against it. The cost is linear in the number of languages.
    pub fn rank_languages(&self, text: &str, options: TypingOptions) -> Vec<(usize, f32)> {
        let readings: Vec<_> = self
            .space
            .languages
            .iter()
            .map(|language| split_words(text, &language.vocabulary, options))
            .collect();
        let score_words = |max_relation: Relation| -> Vec<Vec<_>> {
            let score_reading = |(language, words): (usize, &Vec<TypedWord>)| {
                // One English `chateau` must not hide the French `château` of many indexed documents.
                let is_indexed = self.languages[language].live_count > 0;
                let max_relation =
                    if is_indexed { max_relation.max(Relation::Accents) } else { max_relation };
                words.iter().map(|word| self.compute_log_likelihood(word, language, max_relation)).collect()
            };
            readings.iter().enumerate().map(score_reading).collect()
        };
        // A lookup by spelling builds the automata of every language, so it is the second attempt.
        let mut likelihoods = score_words(Relation::Exact);
        if !likelihoods.iter().any(|words| !words.is_empty() && words.iter().all(Option::is_some)) {
            likelihoods = score_words(Relation::Typo);
        }

        // Languages segment a text differently, so each contributes its mean, times a common number of words.
        let word_count = readings.iter().map(Vec::len).filter(|&count| count > 0).min().unwrap_or(0) as f32;
        let score_language = |(language, words): (usize, &Vec<Option<f32>>)| {
            let total: f32 = words.iter().map(|word| word.unwrap_or(UNKNOWN_LOG_LIKELIHOOD)).sum();
            let mean = if words.is_empty() { UNKNOWN_LOG_LIKELIHOOD } else { total / words.len() as f32 };
            (words.iter().any(Option::is_some) || self.has_symbol(language, text))
                .then(|| (language, word_count * mean + self.compute_log_prior(language, text)))
        };
        let mut scores: Vec<_> = likelihoods.iter().enumerate().filter_map(score_language).collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        scores.iter().map(|&(language, score)| (language, expf(score - scores[0].1))).collect()
    }

    /// Returns `None` if no term of `language` has `max_relation` or a closer relation to `word`.
    fn compute_log_likelihood(
        &self,
        word: &TypedWord,
        language: usize,
        max_relation: Relation,
    ) -> Option<f32> {
        if word.stem.is_none() {
            return Some(STOPWORD_LOG_LIKELIHOOD);
        }
        let mut relations = Relation::ALL.into_iter().filter(|&relation| relation <= max_relation);
        let (relation, term) = relations.find_map(|relation| {
            Some((relation, *self.find_related_terms(word, language, relation).first()?))
        })?;
        let in_training = 1.0 - self.space.languages[language].idf.get(term);
        let document_count = self.languages[language].live_count;
        let in_index = logf(self.count_documents(language, term) as f32 / (1 + document_count) as f32);
        Some(in_training.max(in_index) + RELATION_EXPONENT * logf(relation.weight()))
    }

    fn has_symbol(&self, language: usize, text: &str) -> bool {
        let symbols = find_query_symbols(text, &self.space.languages[language].vocabulary.rules);
        symbols.iter().any(|symbol| self.find_symbol(language, symbol).is_some())
    }

    fn compute_log_prior(&self, language: usize, text: &str) -> f32 {
        let forms = &self.space.languages[language].surface_forms;
        let sample: String =
            forms.iter().step_by(1 + forms.len() / SCRIPT_SAMPLE_SIZE).map(String::as_str).collect();
        let script_log_odds = if is_same_script(text, &sample) { 0.0 } else { OTHER_SCRIPT_LOG_ODDS };
        script_log_odds + DOCUMENT_COUNT_EXPONENT * logf(1.0 + self.languages[language].live_count as f32)
    }
}
