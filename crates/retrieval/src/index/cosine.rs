//! The word score of a whole document as a query: the mean cosine of [`crate::vectors`], corrected for hubness.

use super::LanguageIndex;
use super::hubness::DocumentScales;
use super::query::Query;
use crate::accumulator::Accumulator;
use crate::postings::{QueryTerm, Scratch};
use crate::top_k::{Scored, select_top_k};
use crate::vectors::{Direction, compute_mean_cosine};

/// The number of postings that one query may read from the word index of one language.
const POSTINGS_BUDGET: usize = 300_000;
/// The factor that an estimate assumes for the hubness correction.
const TYPICAL_HUBNESS_FACTOR: f32 = 0.6;

/// Buffers that one thread reuses from query to query.
#[derive(Default)]
pub(super) struct CosineScratch {
    /// The dense form of the query vector.
    weights: Accumulator,
    dots: Accumulator,
    /// Whether `dots` includes every posting.
    is_exhaustive: bool,
    hubness: Scratch,
}

/// A document that has been translated into the language of the documents to search.
pub(super) struct CosineQuery<'a> {
    query: &'a Query<'a>,
    target: &'a LanguageIndex,
    direction: Direction<'a>,
    scales: DocumentScales<'a>,
    /// For each query term, the result of [`Query::find_identical_term`].
    identical_terms: Vec<Option<u32>>,
    vector: Vec<QueryTerm>,
}

impl<'a> CosineQuery<'a> {
    /// Returns `None` if the language of `query` cannot be compared with `language`.
    pub fn new(query: &'a Query, language: usize, scratch: &mut CosineScratch) -> Option<Self> {
        let direction = query.index.space.direction(query.language(), language)?;
        let scales = DocumentScales::new(query.index, query.language(), language, &direction)?;
        let identical_terms: Vec<_> =
            query.terms.iter().map(|&(term, _)| query.find_identical_term(term, language)).collect();
        let (vector, _) =
            direction.build_query(&query.terms, identical_terms.iter().copied(), &mut scratch.weights);
        Some(Self {
            query,
            target: &query.index.languages[language],
            direction,
            scales,
            identical_terms,
            vector,
        })
    }

    /// Prepares `scratch` for the methods below.
    pub fn scatter(&self, scratch: &mut CosineScratch) {
        self.target.words.scatter_query(&self.vector, &mut scratch.weights);
    }

    /// Returns the documents in the postings that the budget allows, each with an estimate of its score. The
    /// estimate uses only the document's norm in its own language, and so needs no [`DocumentScales`].
    pub fn estimate_scores(&self, scratch: &mut CosineScratch) -> impl Iterator<Item = Scored> {
        let estimate = |document: u32, dots| {
            TYPICAL_HUBNESS_FACTOR
                * compute_mean_cosine(dots, [self.target.inverse_norms[document as usize]; 2])
        };
        scratch.is_exhaustive =
            self.target.words.accumulate(&self.vector, POSTINGS_BUDGET, &mut scratch.dots, estimate);
        scratch.dots.iter().map(move |(document, dots)| (document, estimate(document, dots)))
    }

    /// Returns the matching documents that the preceding [`Self::estimate_scores`] omitted.
    pub fn find_unread_matches(&self, scratch: &CosineScratch) -> impl Iterator<Item = u32> {
        let bags = if scratch.is_exhaustive { &[] } else { &self.target.words.bags[..] };
        (0..).zip(bags).filter_map(|(document, bag)| {
            let is_unread = scratch.dots.get(document)[0] == 0.0;
            (is_unread && bag.iter().any(|&(term, _)| scratch.weights.get(term)[0] > 0.0)).then_some(document)
        })
    }

    /// Returns the exact score of `document`. Call it after [`Self::estimate_scores`].
    pub fn compute_score(&self, document: u32, scratch: &mut CosineScratch) -> f32 {
        let dots = if scratch.is_exhaustive {
            scratch.dots.get(document)
        } else {
            self.target.words.compute_dot_products(document, &scratch.weights)
        };
        compute_mean_cosine(dots, self.scales.get(document, &mut scratch.hubness))
    }

    /// Returns the `count` terms of `document` that contribute most, each after the query word that it matched.
    pub fn find_matched_words(
        &self,
        document: u32,
        count: usize,
        scratch: &mut CosineScratch,
    ) -> Vec<(&'a str, u32)> {
        let scales = self.scales.get(document, &mut scratch.hubness);
        let contributions = (self.target.words.bags[document as usize].iter())
            .map(|&(term, tf)| (term, tf * compute_mean_cosine(scratch.weights.get(term), scales)));
        let add_source = |(term, _)| {
            (self.find_source_term(term).map_or("", |source| self.query.surface_form(source)), term)
        };
        select_top_k(contributions, count).into_iter().map(add_source).collect()
    }

    /// Returns the query term that matched `target_term`: a translation if there is one, or else an identical term.
    fn find_source_term(&self, target_term: u32) -> Option<u32> {
        self.find_best_translation(target_term).or_else(|| {
            let position = self.identical_terms.iter().position(|&term| term == Some(target_term))?;
            Some(self.query.terms[position].0)
        })
    }

    /// Returns the query term whose translation gives the most weight to `target_term`.
    fn find_best_translation(&self, target_term: u32) -> Option<u32> {
        let terms = &self.query.terms;
        let forward = self.direction.translations.as_ref()?;
        // A term has fewer translations than a query has terms, so the lookup starts from `target_term`.
        let backward = self.scales.direction.translations.as_ref()?;
        let weights = backward.row(target_term).filter_map(|(source, weight)| {
            let (term, tf) = terms[terms.binary_search_by_key(&(source as u32), |&(term, _)| term).ok()?];
            Some((term, tf * (weight / forward.row_sum(term))))
        });
        select_top_k(weights, 1).first().map(|&(term, _)| term)
    }
}
