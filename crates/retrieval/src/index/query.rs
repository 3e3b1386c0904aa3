//! A query document, and the lookup of its terms in the languages of an index.

use super::Index;
use crate::space::Language;
use crate::vectorizer::Batch;
use crate::vectors::Bag;

/// How the words of a short query are matched.
#[derive(Clone, Copy, Default)]
pub struct TypingOptions {
    /// Whether the last word also matches the words that it begins.
    pub prefix: bool,
    /// Whether an unknown word also matches the words that are one edit away.
    pub typos: bool,
    /// Whether the query declared no language, so that its words are also read in other languages.
    pub is_language_inferred: bool,
}

pub(super) struct Query<'a> {
    pub index: &'a Index,
    batch: &'a Batch,
    /// The text of the query, unless it is long or consists of tokens.
    pub text: Option<&'a str>,
    pub terms: Bag,
    pub topics: Bag,
}

impl<'a> Query<'a> {
    pub fn new(index: &'a Index, batch: &'a Batch, row: usize) -> Self {
        let text = batch.short_texts.get(row).and_then(Option::as_deref);
        Self { index, batch, text, terms: batch.term_bag(row), topics: batch.topic_bag(row) }
    }

    pub fn language(&self) -> usize {
        self.batch.language
    }

    /// Returns the number of distinct terms that the model knows, or that match a term of the index.
    pub fn count_known_terms(&self) -> usize {
        let is_known = |term| {
            self.unknown_index(term).is_none()
                || (0..self.index.languages.len())
                    .any(|target| self.find_identical_term(term, target).is_some())
        };
        self.terms.iter().filter(|&&(term, _)| is_known(term)).count()
    }

    /// Returns the term of `target_language` that is written like `term`, such as a name. Returns `None`
    /// if training saw both in different languages, because the translation table then decides.
    pub fn find_identical_term(&self, term: u32, target_language: usize) -> Option<u32> {
        if target_language == self.language() {
            return match self.unknown_index(term) {
                Some(_) => self.index.find_term(target_language, self.stem(term)),
                None => Some(term),
            };
        }
        let target = &self.index.space.languages[target_language];
        let find_term = |stem: &str| self.index.find_term(target_language, stem);
        let identical_term = find_term(&target.vocabulary.rules.to_word(self.surface_form(term)))
            .or_else(|| find_term(self.stem(term)))?;
        (!self.source().idf.contains(term) || !target.idf.contains(identical_term)).then_some(identical_term)
    }

    pub fn surface_form(&self, term: u32) -> &str {
        match self.unknown_index(term) {
            Some(index) => &self.batch.unknown_surface_forms[index],
            None => &self.source().surface_forms[term as usize],
        }
    }

    pub fn stem(&self, term: u32) -> &str {
        match self.unknown_index(term) {
            Some(index) => &self.batch.unknown_terms[index],
            None => self.source().vocabulary.words.get(term),
        }
    }

    /// Returns the index of `term` in the batch's unknown terms, or `None` if the model knows it.
    pub fn unknown_index(&self, term: u32) -> Option<usize> {
        (term as usize).checked_sub(self.source().term_count())
    }

    pub fn source(&self) -> &Language {
        &self.index.space.languages[self.language()]
    }
}
