//! Nearest-neighbor search between two document collections in different languages.

use std::sync::Arc;

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use rayon::prelude::*;

use crate::postings::{Postings, Scratch};
use crate::vectors::{
    Bag, Direction, Idf, Translations, build_bag, compute_mean_cosine, count_document_frequencies,
};

/// The postings budget of a query is at least this many postings for each of its distinct words.
const MIN_POSTINGS_PER_WORD: usize = 150;
/// The queries of a collection may also divide this budget equally, so search in a small collection is exact.
const POSTINGS_PER_COLLECTION: usize = 200_000_000;
const DOCUMENTS_PER_TASK: usize = 256;
/// The number of queries between two checks for cancellation.
const QUERIES_PER_BATCH: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Similarity {
    /// The mean of two tf-idf cosines. See [`crate::vectors`].
    Cosine,
    /// Hao and Paul's score: the total weight of the translation pairs between two documents, divided by the
    /// sum of their distinct word counts.
    Overlap,
}

#[derive(Clone, Copy, Debug)]
pub struct SearchOptions {
    /// The maximum number of neighbors of each document.
    pub neighbor_count: usize,
    /// Whether to disable the postings budget.
    pub is_exact: bool,
}

/// Two collections, indexed for search in both directions.
pub struct Matcher {
    similarity: Similarity,
    collections: [Collection; 2],
}

impl Matcher {
    /// `translations` has a row for each word of the first language and a column for each word of the second.
    pub fn new(
        documents: [&RaggedArray; 2],
        translations: CsrMatrix,
        second_vocabulary_size: usize,
        similarity: Similarity,
    ) -> Self {
        let first_vocabulary_size = translations.row_count();
        let reverse_translations = translations.transposed(second_vocabulary_size);
        let (mut first, mut second) = rayon::join(
            || Collection::new(documents[0], translations, second_vocabulary_size, similarity),
            || Collection::new(documents[1], reverse_translations, first_vocabulary_size, similarity),
        );
        first.prepare_for_search(&second, similarity);
        second.prepare_for_search(&first, similarity);
        Self { similarity, collections: [first, second] }
    }

    /// Returns a matrix for each collection, whose row `i` holds the scores of the nearest neighbors of
    /// document `i` in the other collection. The row is empty unless `is_query[collection][i]` is true.
    ///
    /// Calls `is_cancelled` before each batch of queries, and returns `None` as soon as that returns true.
    pub fn find_neighbors(
        &self,
        is_query: [&[bool]; 2],
        options: SearchOptions,
        is_cancelled: impl Fn() -> bool,
    ) -> Option<[CsrMatrix; 2]> {
        let search_from = |source: usize| {
            let queries: Vec<_> = (0..is_query[source].len()).filter(|&i| is_query[source][i]).collect();
            let mut scores = CsrMatrix::default();
            for batch in queries.chunks(QUERIES_PER_BATCH) {
                if is_cancelled() {
                    return None;
                }
                for (&document, neighbors) in batch.iter().zip(self.search_batch(source, batch, options)) {
                    scores.pad_rows(document);
                    scores
                        .push_row(neighbors.into_iter().map(|(neighbor, score)| (neighbor as usize, score)));
                }
            }
            scores.pad_rows(is_query[source].len());
            Some(scores)
        };
        Some([search_from(0)?, search_from(1)?])
    }

    /// Returns the neighbors of each of `documents` with their scores, in ascending order of neighbor index.
    fn search_batch(
        &self,
        source: usize,
        documents: &[usize],
        options: SearchOptions,
    ) -> Vec<Vec<(u32, f32)>> {
        let (source, target) = (&self.collections[source], &self.collections[1 - source]);
        let search = |scratch: &mut Scratch, &document: &usize| {
            let bag = &source.postings.bags[document];
            let budget = if options.is_exact { usize::MAX } else { source.compute_postings_budget(bag) };
            let mut neighbors = match self.similarity {
                Similarity::Cosine => {
                    let (query, _) = source.direction_to(target).build_query(bag, [], &mut scratch.words);
                    let score = |candidate: u32, dot_products| {
                        compute_mean_cosine(dot_products, target.inverse_norms[candidate as usize])
                    };
                    target.postings.search(&query, options.neighbor_count, budget, scratch, score)
                }
                Similarity::Overlap => {
                    scratch.words.reset(source.translations.target_vocabulary_size());
                    let translations = bag.iter().flat_map(|&(word, _)| source.translations.row(word));
                    scratch.words.add(translations.map(|(word, weight)| (word as u32, [weight, 0.0])));
                    let query: Vec<_> = scratch.words.iter().collect();
                    let score = |candidate: u32, [overlap, _]: [f32; 2]| {
                        overlap / (bag.len() + target.postings.bags[candidate as usize].len()) as f32
                    };
                    target.postings.search(&query, options.neighbor_count, budget, scratch, score)
                }
            };
            neighbors.sort_unstable_by_key(|&(neighbor, _)| neighbor);
            neighbors
        };
        documents.par_iter().with_min_len(DOCUMENTS_PER_TASK).map_init(Scratch::default, search).collect()
    }
}

/// The documents of one language, with the table that translates them into the other language.
struct Collection {
    postings: Postings,
    idf: Idf,
    translations: Arc<Translations>,
    /// The result of [`Direction::compute_inverse_norms`] for each document.
    inverse_norms: Vec<[f32; 2]>,
}

impl Collection {
    fn new(
        documents: &RaggedArray,
        translations: CsrMatrix,
        target_vocabulary_size: usize,
        similarity: Similarity,
    ) -> Self {
        let mut postings = Postings::default();
        for tokens in documents.iter() {
            let mut bag = build_bag(tokens);
            if similarity == Similarity::Overlap {
                bag.iter_mut().for_each(|(_, tf)| *tf = 1.0);
            }
            postings.add(bag);
        }
        let frequencies = count_document_frequencies(documents.view(), translations.row_count());
        Self {
            postings,
            idf: Idf::new(&frequencies, documents.row_count()),
            translations: Arc::new(Translations::new(translations, target_vocabulary_size)),
            inverse_norms: Vec::new(),
        }
    }

    /// Computes the document norms, which depend on the idf of `other`, and sorts the postings by impact.
    fn prepare_for_search(&mut self, other: &Self, similarity: Similarity) {
        let direction = self.direction_to(other);
        let bags = self.postings.bags.par_iter().with_min_len(DOCUMENTS_PER_TASK);
        self.inverse_norms = bags
            .map_init(Default::default, |scratch, bag| direction.compute_inverse_norms(bag, scratch))
            .collect();

        let compute_impact = |(bag, [untranslated, translated]): (&Bag, &[f32; 2])| match similarity {
            Similarity::Cosine => untranslated + translated,
            Similarity::Overlap => 1.0 / bag.len() as f32,
        };
        let impacts: Vec<_> =
            self.postings.bags.iter().zip(&self.inverse_norms).map(compute_impact).collect();
        self.postings.order_by_impact(|document| impacts[document as usize]);
    }

    fn direction_to<'a>(&'a self, target: &'a Self) -> Direction<'a> {
        Direction { source: &self.idf, target: &target.idf, translations: Some(self.translations.clone()) }
    }

    fn compute_postings_budget(&self, query: &Bag) -> usize {
        (MIN_POSTINGS_PER_WORD * query.len()).max(POSTINGS_PER_COLLECTION / self.postings.bags.len())
    }
}
