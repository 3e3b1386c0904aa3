//! The scores of the documents of one language for one query.
//!
//! ```text
//! score = weights.bm25 * BM25 + weights.cosine * word cosine + weights.topics * topic cosine
//! ```
//!
//! An exact word cosine is expensive on first use, so all matches get an estimate and the best are rescored.
//! Their number is constant, so no score depends on the page that was requested.

use super::alternatives::QueryWord;
use super::bm25::{Bm25Query, Bm25Scratch};
use super::cosine::{CosineQuery, CosineScratch};
use super::query::Query;
use super::{DocumentFilter, LanguageIndex};
use crate::accumulator::Accumulator;
use crate::top_k::{Scored, select_top_k_by_id};

/// A query with at most this many distinct terms is scored by BM25 alone.
const MAX_BM25_TERMS: f32 = 8.0;
/// A query with at least this many distinct terms is scored without BM25.
const MIN_COSINE_TERMS: f32 = 16.0;
/// The weight of the topic cosine. It is small because topic cosines are about ten times word cosines.
const TOPIC_WEIGHT: f32 = 0.025;
/// The number of documents of each language that are rescored.
const RESCORE_COUNT: usize = 100;
/// The factor for a score that is not rescored, so that it ranks below an equal score that is exact.
const ESTIMATE_DISCOUNT: f32 = 0.95;

/// The weights of the three parts of a score.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    pub bm25: f32,
    cosine: f32,
    topics: f32,
    /// Whether a shared topic suffices for a match.
    is_topical: bool,
}

impl Weights {
    /// Returns the weights for the length of `query`. Text of several lines is a document, not typed into a search box.
    pub fn for_query(query: &Query, is_topical: bool) -> Self {
        if query.text.is_some_and(|text| text.trim().contains('\n')) {
            return Self::for_document(is_topical);
        }
        let fraction = (query.terms.len() as f32 - MAX_BM25_TERMS) / (MIN_COSINE_TERMS - MAX_BM25_TERMS);
        Self::new(fraction.clamp(0.0, 1.0), is_topical)
    }

    pub fn for_document(is_topical: bool) -> Self {
        Self::new(1.0, is_topical)
    }

    fn new(cosine_fraction: f32, is_topical: bool) -> Self {
        let topics = TOPIC_WEIGHT * if is_topical { 1.0 } else { cosine_fraction };
        let words = 1.0 - topics;
        Self { bm25: words * (1.0 - cosine_fraction), cosine: words * cosine_fraction, topics, is_topical }
    }
}

/// Buffers that one thread reuses from query to query.
#[derive(Default)]
pub(super) struct RankerScratch {
    bm25: Bm25Scratch,
    pub cosine: CosineScratch,
    /// The dense form of the query's topic vector.
    pub topic_weights: Accumulator,
    /// By document id, the estimated score and its BM25 part.
    estimates: Accumulator,
    scores: Vec<Scored>,
}

pub(super) struct Ranker<'a> {
    pub query: &'a Query<'a>,
    pub filter: &'a DocumentFilter<'a>,
    pub target: &'a LanguageIndex,
    weights: Weights,
    pub bm25: Option<Bm25Query<'a>>,
    pub cosine: Option<CosineQuery<'a>>,
}

impl<'a> Ranker<'a> {
    pub fn new(
        query: &'a Query,
        words: &'a [QueryWord],
        filter: &'a DocumentFilter,
        weights: Weights,
        scratch: &mut RankerScratch,
    ) -> Self {
        let language = filter.language;
        let bm25 = (weights.bm25 > 0.0).then(|| Bm25Query::new(query, words, language));
        let cosine =
            (weights.cosine > 0.0).then(|| CosineQuery::new(query, language, &mut scratch.cosine)).flatten();
        Self { query, filter, target: &query.index.languages[language], weights, bm25, cosine }
    }

    /// Writes the dense forms of the query to `scratch`.
    pub fn scatter(&self, scratch: &mut RankerScratch) {
        let topics: Vec<_> =
            self.query.topics.iter().map(|&(topic, weight)| (topic, [weight, 0.0])).collect();
        self.target.topics.scatter_query(&topics, &mut scratch.topic_weights);
        if let Some(cosine) = &self.cosine {
            cosine.scatter(&mut scratch.cosine);
        }
    }

    /// Returns the matches that the filter allows, in no specific order. Unless `needs_all` is set, it may omit
    /// those that share only frequent words with a long query.
    pub fn score_matches<'s>(&self, needs_all: bool, scratch: &'s mut RankerScratch) -> &'s [Scored] {
        self.scatter(scratch);
        self.estimate_scores(needs_all, scratch);
        let allowed = scratch.estimates.iter().filter(|&(document, _)| self.filter.allows(document));
        scratch.scores.clear();
        scratch.scores.extend(allowed.map(|(document, [estimate, _])| (document, estimate)));
        if let Some(cosine) = &self.cosine {
            self.rescore_best(cosine, scratch);
        }
        scratch.scores.iter_mut().for_each(|(_, score)| *score = score.clamp(f32::MIN_POSITIVE, 1.0));
        &scratch.scores
    }

    fn estimate_scores(&self, needs_all: bool, scratch: &mut RankerScratch) {
        let (weights, estimates) = (self.weights, &mut scratch.estimates);
        estimates.reset(self.target.lengths.len());
        if let Some(bm25) = &self.bm25 {
            let scores = bm25.score_documents(&mut scratch.bm25);
            estimates.add(scores.map(|(document, score)| (document, [weights.bm25 * score; 2])));
        }
        if let Some(cosine) = &self.cosine {
            let scores = cosine.estimate_scores(&mut scratch.cosine);
            estimates.add(scores.map(|(document, score)| (document, [weights.cosine * score, 0.0])));
            if needs_all {
                estimates
                    .add(cosine.find_unread_matches(&scratch.cosine).map(|document| (document, [0.0; 2])));
            }
        }
        if weights.is_topical {
            for &(topic, weight) in &self.query.topics {
                let postings = self.target.topics.get_list(topic).iter();
                estimates.add(
                    postings.map(|&(document, value)| (document, [weights.topics * weight * value, 0.0])),
                );
            }
        }
    }

    /// Replaces the best estimates by exact scores, and multiplies the others by the ratio between the two.
    fn rescore_best(&self, cosine: &CosineQuery, scratch: &mut RankerScratch) {
        let best = select_top_k_by_id(scratch.scores.iter().copied(), RESCORE_COUNT);
        let Some(&(last_document, last_estimate)) = best.last() else { return };
        let rescore = |&(document, _): &Scored| {
            let [topic_score, _] = self.target.topics.compute_dot_products(document, &scratch.topic_weights);
            let word_score = self.weights.cosine * cosine.compute_score(document, &mut scratch.cosine);
            (document, scratch.estimates.get(document)[1] + word_score + self.weights.topics * topic_score)
        };
        let rescored: Vec<_> = best.iter().map(rescore).collect();

        let sum_scores = |hits: &[Scored]| hits.iter().map(|&(_, score)| score).sum::<f32>();
        let ratio = ESTIMATE_DISCOUNT * sum_scores(&rescored) / sum_scores(&best);
        scratch.scores.retain_mut(|(document, score)| {
            let is_after_best = (*score, last_document) < (last_estimate, *document);
            *score *= ratio;
            is_after_best
        });
        scratch.scores.extend(rescored);
    }
}
