//! An inverted index over the documents of one language, searched term at a time.

use std::collections::{BinaryHeap, HashMap};

use rayon::prelude::*;

use crate::accumulator::Accumulator;
use crate::top_k::{Scored, select_top_k};
use crate::vectors::Bag;

/// When the budget truncates a search, this many candidates per result are rescored exactly.
const CANDIDATES_PER_RESULT: usize = 3;
/// An impact-ordered search reads this many postings of a list before it selects the next list.
const POSTINGS_PER_BLOCK: usize = 32;

/// A document id and the `tf` of a term in that document.
pub type Posting = (u32, f32);
/// A term id and its two weights in a query.
pub type QueryTerm = (u32, [f32; 2]);
/// The postings of a query term, and the term's two weights.
type WeightedList<'a> = (&'a [Posting], [f32; 2]);

#[derive(Default)]
pub struct Postings {
    /// The postings list of each term.
    lists: Vec<Vec<Posting>>,
    /// The forward index: the terms of each document.
    pub bags: Vec<Bag>,
    /// By document id, the terms of [`Self::add_posting`].
    extra_terms: HashMap<u32, Vec<u32>>,
    /// Whether the lists are in descending order of impact, and not in order of document id.
    is_impact_ordered: bool,
}

/// Buffers that one thread reuses from query to query.
#[derive(Default)]
pub struct Scratch {
    /// Weights by term id.
    pub words: Accumulator,
    /// The dot products that the last [`Postings::search`] accumulated, by document id.
    pub documents: Accumulator,
}

impl Postings {
    /// Appends a document. Its id is the number of documents added before it.
    pub fn add(&mut self, bag: Bag) {
        for &(term, tf) in &bag {
            self.push_posting(term, (self.bags.len() as u32, tf));
        }
        self.bags.push(bag);
    }

    /// Adds a posting for a term that is not in the bag of `document`. Call it in order of document id.
    pub fn add_posting(&mut self, term: u32, document: u32, tf: f32) {
        self.push_posting(term, (document, tf));
        self.extra_terms.entry(document).or_default().push(term);
    }

    fn push_posting(&mut self, term: u32, posting: Posting) {
        self.lists.resize_with(self.lists.len().max(term as usize + 1), Vec::new);
        self.lists[term as usize].push(posting);
    }

    /// Deletes the postings and the bags of `documents`. No id changes.
    pub fn remove(&mut self, documents: &[u32]) {
        let mut entries = Vec::new();
        for &document in documents {
            let terms = std::mem::take(&mut self.bags[document as usize]).into_iter().map(|(term, _)| term);
            let extra_terms = self.extra_terms.remove(&document).unwrap_or_default();
            entries.extend(terms.chain(extra_terms).map(|term| (term, document)));
        }
        entries.sort_unstable();
        for run in entries.chunk_by(|a, b| a.0 == b.0) {
            let list = &mut self.lists[run[0].0 as usize];
            let start = list.partition_point(|&(document, _)| document < run[0].1);
            let end = list.partition_point(|&(document, _)| document <= run[run.len() - 1].1);
            let mut removed = run.iter().map(|&(_, document)| document).peekable();
            list.extract_if(start..end, |(document, _)| removed.next_if_eq(document).is_some())
                .for_each(drop);
        }
    }

    /// Returns the postings of `term`.
    pub fn get_list(&self, term: u32) -> &[Posting] {
        self.lists.get(term as usize).map_or(&[], Vec::as_slice)
    }

    /// Returns the number of documents that contain `term`.
    pub fn document_frequency(&self, term: u32) -> usize {
        self.get_list(term).len()
    }

    /// Sorts each list by descending `tf * document_scale(document)`. Call it after the last [`Self::add`].
    pub fn order_by_impact(&mut self, document_scale: impl Fn(u32) -> f32 + Sync) {
        self.lists.par_iter_mut().for_each(|list| {
            list.sort_by_cached_key(|&(document, tf)| !(tf * document_scale(document)).to_bits());
        });
        self.is_impact_ordered = true;
    }

    /// Returns the `k` best documents that share a term with `query` and score above zero, best first.
    /// `score` receives a document id and the document's two dot products with the query.
    /// It reads at most `budget` postings, as [`Self::accumulate`] does.
    pub fn search(
        &self,
        query: &[QueryTerm],
        k: usize,
        budget: usize,
        scratch: &mut Scratch,
        score: impl Fn(u32, [f32; 2]) -> f32,
    ) -> Vec<Scored> {
        let is_exhaustive = self.accumulate(query, budget, &mut scratch.documents, &score);
        let scored = scratch.documents.iter().map(|(document, dots)| (document, score(document, dots)));
        if is_exhaustive {
            return select_top_k(scored, k);
        }

        let candidates = select_top_k(scored, k * CANDIDATES_PER_RESULT);
        self.scatter_query(query, &mut scratch.words);
        let rescore =
            |(document, _)| (document, score(document, self.compute_dot_products(document, &scratch.words)));
        select_top_k(candidates.into_iter().map(rescore), k)
    }

    /// Overwrites `dots` with the two dot products of each document with `query`. Returns whether they are exact.
    ///
    /// At most `budget` postings are read, which bounds the cost of a query in a large collection. An
    /// impact-ordered index reads the postings that contribute most to `score`. Any other index starts with
    /// the terms that have the fewest postings per unit of weight.
    pub fn accumulate(
        &self,
        query: &[QueryTerm],
        mut budget: usize,
        dots: &mut Accumulator,
        score: impl Fn(u32, [f32; 2]) -> f32,
    ) -> bool {
        let get_list = |&(term, weights): &QueryTerm| Some((&self.lists.get(term as usize)?[..], weights));
        let mut lists: Vec<WeightedList> = query.iter().filter_map(get_list).collect();
        let is_exhaustive = lists.iter().map(|(list, _)| list.len()).sum::<usize>() <= budget;
        if !is_exhaustive && self.is_impact_ordered {
            truncate_by_impact(&mut lists, budget, &score);
        } else if !is_exhaustive {
            let cost = |(list, [first, second]): &WeightedList| list.len() as f32 / (first + second);
            lists.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        }

        dots.reset(self.bags.len());
        for (list, [first, second]) in lists {
            let list = &list[..list.len().min(budget)];
            budget -= list.len();
            dots.add(list.iter().map(|&(document, tf)| (document, [first * tf, second * tf])));
        }
        is_exhaustive
    }

    /// Overwrites `weights` with the dense form of `query`, as [`Self::compute_dot_products`] needs it.
    pub fn scatter_query(&self, query: &[QueryTerm], weights: &mut Accumulator) {
        weights.reset(self.lists.len());
        weights.add(query.iter().copied().filter(|&(term, _)| (term as usize) < self.lists.len()));
    }

    /// Returns the two exact dot products of `document` with a scattered query, from the forward index.
    pub fn compute_dot_products(&self, document: u32, weights: &Accumulator) -> [f32; 2] {
        self.bags[document as usize].iter().fold([0.0; 2], |[first, second], &(term, tf)| {
            let weights = weights.get(term);
            [first + weights[0] * tf, second + weights[1] * tf]
        })
    }
}

/// Truncates impact-ordered `lists` to a total of `budget` postings, keeping the blocks that score highest.
fn truncate_by_impact(lists: &mut [WeightedList], mut budget: usize, score: impl Fn(u32, [f32; 2]) -> f32) {
    // The score of a block's first posting bounds the block. Positive floats order like their bits.
    let upper_bound = |list_index: usize, start: usize| {
        let (list, weights) = lists[list_index];
        let &(document, tf) = list.get(start)?;
        Some((score(document, weights.map(|weight| weight * tf)).to_bits(), list_index))
    };
    let mut heap: BinaryHeap<_> = (0..lists.len()).filter_map(|index| upper_bound(index, 0)).collect();
    let mut ends = vec![0; lists.len()];
    while budget > 0
        && let Some((_, index)) = heap.pop()
    {
        let block_len = (lists[index].0.len() - ends[index]).min(POSTINGS_PER_BLOCK).min(budget);
        ends[index] += block_len;
        budget -= block_len;
        heap.extend(upper_bound(index, ends[index]));
    }
    for ((list, _), end) in lists.iter_mut().zip(ends) {
        *list = &list[..end];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncated_impact_ordered_search_matches_exhaustive_search() {
        let mut random = fastrand::Rng::with_seed(1);
        let scales: Vec<f32> = (0..5000).map(|_| random.f32()).collect();
        let mut postings = Postings::default();
        (0..5000).for_each(|document| postings.add(vec![(document % 3, 1.0)]));
        postings.order_by_impact(|document| scales[document as usize]);
        let query = [(0, [1.0, 0.0]), (1, [3.0, 0.0]), (2, [2.0, 0.0])];
        let search = |budget| {
            postings.search(&query, 10, budget, &mut Scratch::default(), |document, [dot, _]| {
                dot * scales[document as usize]
            })
        };
        assert_eq!(search(64), search(usize::MAX));
    }
}
