//! The ways in which a word of a short query can match the documents of one language.
//!
//! A clause is the word as it was typed, one term, its compounds, or its translations. Translations are a
//! probabilistic structured query (Darwish and Oard 2003): their weighted counts add up to the count of one word.

use std::borrow::Cow;

use super::Index;
use super::alternatives::{Alternative, QueryWord};
use crate::postings::Posting;
use crate::top_k::{Scored, select_top_k};
use crate::vectors::Direction;

/// The weight of a term in any of its surface forms, relative to the form that was typed.
const STEM_WEIGHT: f32 = 0.95;
/// The weight of the translations of a term, relative to the form that was typed.
const TRANSLATION_WEIGHT: f32 = 0.9;
/// The weight of the compounds that contain a word, relative to the word itself.
const COMPOUND_WEIGHT: f32 = 0.85;
/// A translation with a smaller weight does not match.
const MIN_TRANSLATION_WEIGHT: f32 = 0.01;
const MAX_TRANSLATION_COUNT: usize = 32;

pub(super) struct ClauseTerm<'a> {
    pub term: u32,
    pub weight: f32,
    /// It is not empty.
    pub postings: Cow<'a, [Posting]>,
}

pub(super) struct Clause<'a> {
    /// In descending order of weight.
    pub terms: Vec<ClauseTerm<'a>>,
    /// The upper bound of the clause's score.
    pub weight: f32,
    /// Whether the clause is the word as it was typed.
    pub is_exact: bool,
}

impl Clause<'_> {
    /// Returns the weighted mean of the document frequencies of the terms.
    pub fn document_frequency(&self) -> f32 {
        let total: f32 = self.terms.iter().map(|term| term.weight * term.postings.len() as f32).sum();
        total / self.terms.iter().map(|term| term.weight).sum::<f32>()
    }
}

pub(super) struct ClauseBuilder<'a> {
    index: &'a Index,
    query_language: usize,
    language: usize,
    /// Each language that is translated, with the directions from it and to it.
    directions: Vec<(usize, [Direction<'a>; 2])>,
}

impl<'a> ClauseBuilder<'a> {
    pub fn new(index: &'a Index, words: &[QueryWord], query_language: usize, language: usize) -> Self {
        let mut sources: Vec<_> =
            words.iter().flat_map(|word| &word.translatable).map(|term| term.language).collect();
        sources.sort_unstable();
        sources.dedup();
        let space = &index.space;
        let find_directions =
            |source| Some((source, [space.direction(source, language)?, space.direction(language, source)?]));
        Self {
            index,
            query_language,
            language,
            directions: sources.into_iter().filter_map(find_directions).collect(),
        }
    }

    /// Returns the clauses of `word` that match a document, in descending order of weight.
    pub fn build_clauses(&self, word: &QueryWord) -> Vec<Clause<'a>> {
        let mut clauses = Vec::new();
        let rules = &self.index.space.languages[self.language].vocabulary.rules;
        let typed_term = self.index.find_term(self.language, &rules.to_word(&word.surface_form));
        for &Alternative { language, term, weight } in &word.literal {
            if language != self.language {
                continue;
            }
            let mut clause = self.create_clause([(term, 1.0)], STEM_WEIGHT * weight);
            // The typed form is also exact in a less probable language of the query, where its weight is below 1.
            if weight == 1.0 || Some(term) == typed_term {
                let postings = self.index.find_form_postings(language, term, &word.surface_form);
                // If no document has the typed form, its stem is the closest match in the query's own language.
                clause.is_exact = postings.is_empty() && weight == 1.0 && language == self.query_language;
                if let Cow::Borrowed(_) = postings {
                    // The term has no other form.
                    (clause.weight, clause.is_exact) = (weight, true);
                } else if !postings.is_empty() {
                    clauses.push(Clause {
                        terms: vec![ClauseTerm { term, weight, postings }],
                        weight,
                        is_exact: true,
                    });
                }
            }
            clauses.push(clause);
        }
        let compounds = self.index.find_compounds(self.language, &word.surface_form);
        clauses.push(self.create_clause(compounds.into_iter().map(|term| (term, 1.0)), COMPOUND_WEIGHT));
        for alternative in &word.translatable {
            let translations = self.translate_term(alternative).unwrap_or_default();
            clauses.push(self.create_clause(translations, TRANSLATION_WEIGHT * alternative.weight));
        }
        clauses.retain(|clause| !clause.terms.is_empty());
        clauses.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        clauses
    }

    fn create_clause(&self, terms: impl IntoIterator<Item = Scored>, weight: f32) -> Clause<'a> {
        let words = &self.index.languages[self.language].words;
        let add_postings =
            |(term, weight)| ClauseTerm { term, weight, postings: words.get_list(term).into() };
        let terms = terms.into_iter().map(add_postings).filter(|term| !term.postings.is_empty()).collect();
        Clause { terms, weight, is_exact: false }
    }

    /// Returns the translations of `source`, heaviest first. A weight is the geometric mean of the translation
    /// probabilities in the two directions.
    fn translate_term(&self, source: &Alternative) -> Option<Vec<Scored>> {
        let (_, [forward, backward]) =
            self.directions.iter().find(|(language, _)| *language == source.language)?;
        let (forward, backward) = (forward.translations.as_ref()?, backward.translations.as_ref()?);
        let weights = forward.row(source.term).map(|(target, weight)| {
            (target as u32, weight / (forward.row_sum(source.term) * backward.row_sum(target as u32)).sqrt())
        });
        Some(select_top_k(
            weights.filter(|&(_, weight)| weight >= MIN_TRANSLATION_WEIGHT),
            MAX_TRANSLATION_COUNT,
        ))
    }
}
