//! The score of a short query: BM25 over words that each have several clauses.
//!
//! A word scores its best clause. The sum over words is divided by its upper bound, which makes it comparable
//! between languages. A document that has every word as it was typed scores above [`EXACT_MATCH_SCORE`], and any
//! other scores below.

use super::LanguageIndex;
use super::alternatives::QueryWord;
use super::clauses::{Clause, ClauseBuilder, ClauseTerm};
use super::query::Query;
use super::term_counts::TERM_COUNTS;
use crate::accumulator::Accumulator;
use crate::top_k::Scored;

/// BM25's `k1`: the count at which a word of an average document reaches half of its saturation.
const SATURATION_COUNT: f32 = 1.2;
/// BM25's `b`.
const LENGTH_NORMALIZATION: f32 = 0.75;
/// The fraction of a word's score that depends only on its presence, as in BM25+. It rewards matching more words.
const PRESENCE_WEIGHT: f32 = 0.3;
/// The saturation constant of the presence, which gives an improbable translation a part of the reward.
const PRESENCE_SATURATION: f32 = 0.2;
const EXACT_MATCH_SCORE: f32 = 0.5;

/// Buffers by document id that one thread reuses from query to query.
#[derive(Default)]
pub(super) struct Bm25Scratch {
    /// The weighted count of a clause's terms, and the weight of those that occur.
    clause_counts: Accumulator,
    /// The score of a word, and 1 if it matches exactly.
    word_scores: Accumulator,
    /// The sums of `word_scores`.
    totals: Accumulator,
}

/// A short query in the terms of one language.
pub(super) struct Bm25Query<'a> {
    target: &'a LanguageIndex,
    words: &'a [QueryWord],
    /// The clauses of each word. Their weights include the idf.
    clauses: Vec<Vec<Clause<'a>>>,
    idf_sum: f32,
}

impl<'a> Bm25Query<'a> {
    pub fn new(query: &'a Query, words: &'a [QueryWord], language: usize) -> Self {
        let target = &query.index.languages[language];
        let builder = ClauseBuilder::new(query.index, words, query.language(), language);
        let mut clauses: Vec<_> = words.iter().map(|word| builder.build_clauses(word)).collect();
        let idf_sum = clauses.iter_mut().map(|clauses| apply_idf(clauses, target.live_count)).sum();
        Self { target, words, clauses, idf_sum }
    }

    /// Returns every matching document, with a score between 0 and 1.
    pub fn score_documents(&self, scratch: &mut Bm25Scratch) -> impl Iterator<Item = Scored> {
        let Bm25Scratch { clause_counts, word_scores, totals } = scratch;
        let (lengths, term_counts) = (&self.target.lengths, &*TERM_COUNTS);
        let inverse_mean_length = self.target.live_count as f32 / self.target.length_sum.max(1) as f32;
        totals.reset(lengths.len());
        for clauses in &self.clauses {
            word_scores.reset(lengths.len());
            for clause in clauses {
                clause_counts.reset(lengths.len());
                for &ClauseTerm { weight, ref postings, .. } in &clause.terms {
                    clause_counts.add(
                        postings
                            .iter()
                            .map(|&(document, tf)| (document, [weight * term_counts.get(tf), weight])),
                    );
                }
                word_scores.maximize(clause_counts.iter().map(|(document, [count, presence])| {
                    let relative_length = lengths[document as usize] as f32 * inverse_mean_length;
                    let score = compute_word_score(count, presence.min(1.0), relative_length);
                    (document, [clause.weight * score, f32::from(clause.is_exact)])
                }));
            }
            totals.add(word_scores.iter());
        }
        let (scale, word_count) = ((1.0 - EXACT_MATCH_SCORE) / self.idf_sum, self.words.len() as f32);
        totals.iter().map(move |(document, [sum, exact_count])| {
            (document, scale * sum + if exact_count == word_count { EXACT_MATCH_SCORE } else { 0.0 })
        })
    }

    /// Returns at most `count` query words that `document` matches, heaviest first, each with the term that it matched.
    pub fn find_matched_words(&self, document: u32, count: usize) -> Vec<(&'a str, u32)> {
        let is_present =
            |term: &&ClauseTerm| term.postings.binary_search_by_key(&document, |&(id, _)| id).is_ok();
        let find_term = |clause: &Clause| {
            clause.terms.iter().find(is_present).map(|present| (present.term, present.weight * clause.weight))
        };
        let mut matches: Vec<_> = (self.words.iter().zip(&self.clauses))
            .filter_map(|(word, clauses)| Some((word, clauses.iter().find_map(find_term)?)))
            .collect();
        matches.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
        matches.into_iter().take(count).map(|(word, (term, _))| (&word.surface_form[..], term)).collect()
    }
}

/// Returns the score of a word in a document, between 0 and 1. `presence` is the weight of the terms that occur.
#[inline]
fn compute_word_score(count: f32, presence: f32, relative_length: f32) -> f32 {
    let length_factor = 1.0 - LENGTH_NORMALIZATION + LENGTH_NORMALIZATION * relative_length;
    let saturated_count = count / (count + SATURATION_COUNT * length_factor);
    let saturated_presence = presence * (1.0 + PRESENCE_SATURATION) / (presence + PRESENCE_SATURATION);
    (1.0 - PRESENCE_WEIGHT) * saturated_count + PRESENCE_WEIGHT * saturated_presence
}

/// Multiplies the weights of one word's `clauses` by their idf, and returns the idf of the word.
///
/// The word's idf is that of its heaviest clauses together. It bounds the idf of every clause, so that a rare
/// completion does not outscore the word itself.
fn apply_idf(clauses: &mut [Clause], document_count: usize) -> f32 {
    let document_count = document_count as f32;
    let compute_idf = |df: f32| libm::logf((document_count + 1.0) / (df.min(document_count) + 0.5));
    let heaviest = clauses.iter().take_while(|clause| clause.weight == clauses[0].weight);
    let word_idf = compute_idf(heaviest.map(Clause::document_frequency).sum());
    for clause in clauses {
        clause.weight *= compute_idf(clause.document_frequency()).min(word_idf);
    }
    word_idf
}
