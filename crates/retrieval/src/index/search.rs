//! Searches: the matches of all languages in one list, grouped, counted and paged.

use std::collections::HashSet;
use std::sync::PoisonError;

use crosstopic_sparse::CsrMatrix;
use rayon::prelude::*;

use super::Index;
use super::alternatives::QueryWord;
use super::query::{Query, TypingOptions};
use super::ranker::{Ranker, RankerScratch, Weights};
use crate::accumulator::Accumulator;
use crate::top_k::{Scored, select_top_k_by_id};
use crate::vectorizer::Batch;

/// The documents of one language that a search may return.
pub struct DocumentFilter<'a> {
    pub language: usize,
    /// A byte for each document id, of which zero excludes the document. `None` allows every document.
    pub mask: Option<&'a [u8]>,
}

impl DocumentFilter<'_> {
    pub(super) fn allows(&self, document: u32) -> bool {
        self.mask.is_none_or(|mask| mask[document as usize] != 0)
    }
}

#[derive(Default)]
pub struct SearchOptions {
    /// The largest number of matches to return.
    pub top: usize,
    /// The number of best matches to skip.
    pub offset: usize,
    pub min_score: f64,
    /// Whether a document that shares a topic but no word with the query matches.
    pub is_topical: bool,
    /// Whether only the best document of each group matches. See [`Index::add`].
    pub is_grouped: bool,
    pub typing: TypingOptions,
}

pub struct SearchResult {
    /// The requested page of matches, best first. Ties are in order of filter, and then of document id.
    pub matches: Vec<Match>,
    /// The number of matches on all pages.
    pub total: usize,
    /// The number of distinct query terms that the model or the index knows.
    pub known_term_count: usize,
}

pub struct Match {
    pub language: usize,
    pub document: u32,
    /// The similarity to the query, above 0 and at most 1.
    pub score: f32,
    /// The word pairs that contributed most, as surface forms in the query and in the document.
    pub word_pairs: Vec<[String; 2]>,
    /// The topics that contributed most.
    pub topics: Vec<u32>,
}

/// Buffers that one thread reuses from query to query.
#[derive(Default)]
pub(super) struct SearchScratch {
    ranker: RankerScratch,
    matched_groups: Accumulator,
}

/// The index of a ranker, and one of its matches.
type Hit = (usize, Scored);

impl Index {
    /// Returns the matches of each query among the documents that `filters` allow. Returns `None` if
    /// `is_cancelled`, which is called before each query, returns true.
    pub fn search(
        &self,
        queries: &Batch,
        filters: &[DocumentFilter],
        options: &SearchOptions,
        is_cancelled: impl Fn() -> bool + Sync,
    ) -> Option<Vec<SearchResult>> {
        let results = self.map_queries(queries, |query, scratch| {
            let weights = Weights::for_query(query, options.is_topical);
            (!is_cancelled()).then(|| self.run_query(query, weights, filters, options, |_, _| false, scratch))
        });
        results.into_iter().collect()
    }

    /// Returns the matches of an indexed document, without the document itself or, if grouped, without its group.
    pub fn find_related(
        &self,
        language: usize,
        document: u32,
        filters: &[DocumentFilter],
        options: &SearchOptions,
    ) -> Vec<SearchResult> {
        let get_group = |language: usize, document: u32| self.languages[language].groups[document as usize];
        let group = get_group(language, document);
        let is_excluded = |match_language, match_document| {
            (match_language, match_document) == (language, document)
                || options.is_grouped && get_group(match_language, match_document) == group
        };
        self.map_queries(&self.export(language, &[document], 1), |query, scratch| {
            self.run_query(
                query,
                Weights::for_document(options.is_topical),
                filters,
                options,
                is_excluded,
                scratch,
            )
        })
    }

    /// Returns the scores of the `k` documents of `language` that are most similar to each of `queries`, as a
    /// matrix with a row for each query and a column for each document.
    pub(crate) fn score_nearest(&self, queries: &Batch, language: usize, k: usize) -> CsrMatrix {
        let filter = DocumentFilter { language, mask: None };
        let rankings = self.map_queries(queries, |query, SearchScratch { ranker: scratch, .. }| {
            let ranker = Ranker::new(query, &[], &filter, Weights::for_document(true), scratch);
            select_top_k_by_id(ranker.score_matches(false, scratch).iter().copied(), k)
        });
        let mut scores = CsrMatrix::default();
        for mut hits in rankings {
            hits.sort_unstable_by_key(|&(document, _)| document);
            scores.push_row(hits.into_iter().map(|(document, score)| (document as usize, score)));
        }
        scores
    }

    fn run_query(
        &self,
        query: &Query,
        weights: Weights,
        filters: &[DocumentFilter],
        options: &SearchOptions,
        is_excluded: impl Fn(usize, u32) -> bool,
        SearchScratch { ranker: scratch, matched_groups }: &mut SearchScratch,
    ) -> SearchResult {
        let targets: Vec<_> = filters.iter().map(|filter| filter.language).collect();
        let words = (weights.bm25 > 0.0).then(|| query.read_words(&targets, options.typing));
        let is_known = |word: &&QueryWord| {
            word.has_alternatives()
                || targets.iter().any(|&target| !self.find_compounds(target, &word.surface_form).is_empty())
        };
        let known_term_count = (words.as_ref())
            .map_or_else(|| query.count_known_terms(), |words| words.iter().filter(is_known).count());
        let words = words.unwrap_or_default();
        let rankers: Vec<_> =
            filters.iter().map(|filter| Ranker::new(query, &words, filter, weights, scratch)).collect();

        // A group has at most one document in a language, so the best of each language include the best groups.
        let (mut hits, mut total) = (Vec::<Hit>::new(), 0);
        matched_groups.reset(if options.is_grouped { self.group_count } else { 0 });
        for (ranker_index, ranker) in rankers.iter().enumerate() {
            let matches = ranker.score_matches(true, scratch).iter().copied().filter(|&(document, score)| {
                f64::from(score) >= options.min_score && !is_excluded(ranker.filter.language, document)
            });
            if options.is_grouped {
                let get_group = |(document, _)| (ranker.target.groups[document as usize], [0.0; 2]);
                matched_groups.add(matches.clone().map(get_group));
            }
            let best = select_top_k_by_id(matches.inspect(|_| total += 1), options.offset + options.top);
            hits.extend(best.into_iter().map(|hit| (ranker_index, hit)));
        }
        hits.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
        if options.is_grouped {
            let mut groups = HashSet::new();
            hits.retain(|&(ranker, (document, _))| {
                groups.insert(rankers[ranker].target.groups[document as usize])
            });
            total = matched_groups.iter().count();
        }
        hits.truncate(options.offset + options.top);
        let page = hits.get(options.offset..).unwrap_or_default();
        SearchResult { matches: explain_hits(page, &rankers, scratch), total, known_term_count }
    }

    /// Calls `process` for each of `queries` in parallel.
    fn map_queries<T: Send>(
        &self,
        queries: &Batch,
        process: impl Fn(&Query, &mut SearchScratch) -> T + Sync,
    ) -> Vec<T> {
        let lock_pool = || self.scratch_pool.lock().unwrap_or_else(PoisonError::into_inner);
        let process_row = |row| {
            let mut scratch = lock_pool().pop().unwrap_or_default();
            let result = process(&Query::new(self, queries, row), &mut scratch);
            lock_pool().push(scratch);
            result
        };
        (0..queries.document_count()).into_par_iter().with_min_len(16).map(process_row).collect()
    }
}

/// Returns the match of each of `hits`. They are explained one ranker at a time, which scatters each query once.
fn explain_hits(hits: &[Hit], rankers: &[Ranker], scratch: &mut RankerScratch) -> Vec<Match> {
    let mut ranked_hits: Vec<_> = hits.iter().copied().enumerate().collect();
    ranked_hits.sort_by_key(|&(_, (ranker, _))| ranker);
    let mut matches = Vec::new();
    for run in ranked_hits.chunk_by(|(_, a), (_, b)| a.0 == b.0) {
        let (_, (ranker, _)) = run[0];
        rankers[ranker].scatter(scratch);
        matches.extend(run.iter().map(|&(rank, (_, hit))| (rank, rankers[ranker].explain(hit, scratch))));
    }
    matches.sort_unstable_by_key(|&(rank, _)| rank);
    matches.into_iter().map(|(_, explained)| explained).collect()
}
