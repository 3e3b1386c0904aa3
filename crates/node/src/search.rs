//! Search: the inverted index, and the pairing of two collections.

use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crosstopic_retrieval::index::{self, Index};
use crosstopic_retrieval::mutual_neighbors::MutualNeighborPair;
use crosstopic_retrieval::pairing;
use crosstopic_sparse as sparse;
use crosstopic_text::Interner;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::RaggedArray;
use crate::cancellation::CancellationToken;
use crate::task::{ExecutionContext, Promise};
use crate::vectorizer::{DocumentContents, Space, VectorBatch, Vectorizer};

/// The documents of one language that a search may return.
#[napi(object, object_to_js = false)]
pub struct DocumentFilter {
    pub language: u32,
    /// A byte for each document id, of which zero excludes the document. It must not change during the search.
    pub mask: Option<Uint8Array>,
}

fn borrow_filters(filters: &[DocumentFilter]) -> Vec<index::DocumentFilter<'_>> {
    filters
        .iter()
        .map(|filter| index::DocumentFilter {
            language: filter.language as usize,
            mask: filter.mask.as_deref(),
        })
        .collect()
}

/// The options of a search, as the library documents them.
#[napi(object, object_to_js = false)]
pub struct MatchOptions {
    pub top: u32,
    pub offset: u32,
    pub min_score: f64,
    pub topical: bool,
    pub group_by_id: bool,
    pub prefix: bool,
    pub typos: bool,
    /// Whether the queries declared no language.
    pub is_language_inferred: bool,
}

impl From<MatchOptions> for index::SearchOptions {
    fn from(options: MatchOptions) -> Self {
        let MatchOptions { prefix, typos, is_language_inferred, .. } = options;
        Self {
            top: options.top as usize,
            offset: options.offset as usize,
            min_score: options.min_score,
            is_topical: options.topical,
            is_grouped: options.group_by_id,
            typing: index::TypingOptions { prefix, typos, is_language_inferred },
        }
    }
}

/// The matches of a batch of queries. They are flat arrays because creating an object for each match through
/// N-API would take longer than the search.
#[napi(object, object_from_js = false)]
pub struct MatchTable {
    /// For each query, the number of its distinct terms that the model or the index knows.
    pub known_term_counts: Uint32Array,
    /// For each query, the number of its matches on all pages.
    pub totals: Uint32Array,
    /// For each query, the ids of the matching documents, best first. Each field below has an item or a row
    /// for each of `documents.values`.
    pub documents: RaggedArray,
    pub languages: Uint32Array,
    pub scores: Float32Array,
    pub topics: RaggedArray,
    /// Indices into `surfaceForms`, alternating between a word of the query and the word that it matched.
    pub word_pairs: RaggedArray,
    /// The distinct strings of `wordPairs`.
    pub surface_forms: Vec<String>,
}

impl From<Vec<index::SearchResult>> for MatchTable {
    fn from(results: Vec<index::SearchResult>) -> Self {
        let hits = results.iter().flat_map(|result| &result.matches);
        let documents: sparse::RaggedArray =
            results.iter().map(|result| result.matches.iter().map(|hit| hit.document)).collect();
        let topics: sparse::RaggedArray = hits.clone().map(|hit| hit.topics.iter().copied()).collect();
        let (mut word_pairs, mut surface_forms) = (sparse::RaggedArray::default(), Interner::default());
        for hit in hits.clone() {
            word_pairs.push_row(hit.word_pairs.as_flattened().iter().map(|form| surface_forms.intern(form)));
        }
        Self {
            known_term_counts: Uint32Array::new(
                results.iter().map(|result| result.known_term_count as u32).collect(),
            ),
            totals: Uint32Array::new(results.iter().map(|result| result.total as u32).collect()),
            documents: documents.into(),
            languages: Uint32Array::new(hits.clone().map(|hit| hit.language as u32).collect()),
            scores: Float32Array::new(hits.map(|hit| hit.score).collect()),
            topics: topics.into(),
            word_pairs: word_pairs.into(),
            surface_forms: surface_forms.iter().map(Into::into).collect(),
        }
    }
}

/// An index. Each language has its own document ids, which count from 0 in order of insertion.
///
/// The caller must not let `add` or `remove` overlap another call. Tasks fail instead of waiting for the lock, because
/// waiting could deadlock the thread pool.
#[napi]
pub struct InvertedIndex(pub(crate) Arc<RwLock<Index>>);

#[napi]
impl InvertedIndex {
    #[napi(constructor, catch_unwind)]
    pub fn new(space: &Space) -> Self {
        Self(Arc::new(RwLock::new(Index::new(space.0.clone()))))
    }

    /// `groupIds` has a small integer for each document, which is equal for the documents that `groupById` merges.
    #[napi(catch_unwind)]
    pub fn add(
        &self,
        env: &Env,
        batch: &VectorBatch,
        group_ids: &[u32],
        context: ExecutionContext,
    ) -> Result<Promise<()>> {
        let (index, batch, group_ids) = (self.0.clone(), batch.get()?, group_ids.to_vec());
        context.spawn_for(env, batch.document_count(), move || lock_exclusive(&index).add(&batch, &group_ids))
    }

    /// Removes `documents` of `language`, which must be live and distinct.
    #[napi(catch_unwind)]
    pub fn remove(
        &self,
        env: &Env,
        language: u32,
        documents: &[u32],
        context: ExecutionContext,
    ) -> Result<Promise<()>> {
        let (index, documents) = (self.0.clone(), documents.to_vec());
        context.spawn_for(env, documents.len(), move || {
            lock_exclusive(&index).remove(language as usize, &documents)
        })
    }

    /// Resolves to the vectors of `documents` in `language`, without the terms that occur in fewer than
    /// `minTermDocuments` of them and in fewer than that many training documents.
    #[napi(catch_unwind)]
    pub fn export(
        &self,
        env: &Env,
        language: u32,
        documents: Vec<u32>,
        min_term_documents: u32,
        context: ExecutionContext,
    ) -> Result<Promise<VectorBatch>> {
        let index = self.0.clone();
        context.spawn_for(env, documents.len(), move || {
            lock_shared(&index).export_with_forms(language as usize, &documents, min_term_documents).into()
        })
    }

    /// Vectorizes `queries`, and resolves to the matches of each, or to null if `token` is cancelled.
    #[napi(catch_unwind)]
    #[allow(clippy::too_many_arguments, reason = "handles cannot be fields of a napi object")]
    pub fn search(
        &self,
        env: &Env,
        vectorizer: &Vectorizer,
        queries: DocumentContents,
        filters: Vec<DocumentFilter>,
        options: MatchOptions,
        token: &CancellationToken,
        context: ExecutionContext,
    ) -> Result<Promise<Option<MatchTable>>> {
        let (index, token) = (self.0.clone(), token.clone());
        vectorizer.spawn(env, queries, &context, move |_, queries| {
            let is_cancelled = || token.is_cancelled();
            lock_shared(&index)
                .search(&queries, &borrow_filters(&filters), &options.into(), is_cancelled)
                .map(Into::into)
        })
    }

    /// Like `search`, with one indexed document as the query. It does not match itself.
    #[napi(catch_unwind)]
    pub fn search_by_document(
        &self,
        env: &Env,
        language: u32,
        document: u32,
        filters: Vec<DocumentFilter>,
        options: MatchOptions,
        context: ExecutionContext,
    ) -> Result<Promise<MatchTable>> {
        let index = self.0.clone();
        context.spawn_for(env, 1, move || {
            lock_shared(&index)
                .find_related(language as usize, document, &borrow_filters(&filters), &options.into())
                .into()
        })
    }
}

pub(crate) fn lock_shared(index: &RwLock<Index>) -> RwLockReadGuard<'_, Index> {
    index.try_read().expect("an update does not run during another task")
}

fn lock_exclusive(index: &RwLock<Index>) -> RwLockWriteGuard<'_, Index> {
    index.try_write().expect("no other task runs during an update")
}

/// A document of each of two collections, by position.
#[napi(object, object_from_js = false)]
pub struct DocumentPair {
    pub first: u32,
    pub second: u32,
    /// One minus the false discovery rate among the pairs that are at least as significant as this one.
    pub confidence: f64,
}

/// Resolves to the documents of `first` and `second` that are each other's best match, most confident first,
/// or to null if `token` is cancelled. Each list has the batches of one language, and must not be empty.
#[napi(catch_unwind)]
pub fn pair_documents(
    env: &Env,
    space: &Space,
    first: Vec<&VectorBatch>,
    second: Vec<&VectorBatch>,
    token: &CancellationToken,
    context: ExecutionContext,
) -> Result<Promise<Option<Vec<DocumentPair>>>> {
    let get_batches =
        |handles: Vec<&VectorBatch>| handles.into_iter().map(VectorBatch::get).collect::<Result<Vec<_>>>();
    let (space, first, second, token) =
        (space.0.clone(), get_batches(first)?, get_batches(second)?, token.clone());
    let document_count = first.iter().chain(&second).map(|batch| batch.document_count()).sum();
    context.spawn_for(env, document_count, move || {
        let pairs = pairing::pair_documents(space, [&first, &second], || token.poll())?;
        let convert = |MutualNeighborPair { documents: [first, second], confidence }| DocumentPair {
            first,
            second,
            confidence,
        };
        Some(pairs.into_iter().map(convert).collect())
    })
}
