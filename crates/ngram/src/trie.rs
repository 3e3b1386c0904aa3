//! The n-grams of a model as a trie in flat arrays.
//!
//! Node ids are breadth first: sorted by order, then by history, then by last word.

use std::ops::Range;

use crosstopic_sparse::prefetch;

pub type NodeId = u32;

/// The empty history. Its children are the unigrams, one for every word.
pub const ROOT: NodeId = 0;

/// The history of every n-gram is itself a node, but its suffixes need not be.
pub struct Trie {
    /// The last word of each node.
    words: Vec<u32>,
    /// The children of `h` are `child_offsets[h]..child_offsets[h + 1]`. The highest order has no entries.
    child_offsets: Vec<NodeId>,
    /// The nodes of order `n` are `level_offsets[n]..level_offsets[n + 1]`.
    level_offsets: Vec<NodeId>,
}

impl Default for Trie {
    /// Returns a trie of order 0, which contains only the root.
    fn default() -> Self {
        Self { words: vec![u32::MAX], child_offsets: vec![1], level_offsets: vec![ROOT, 1] }
    }
}

impl Trie {
    pub fn order(&self) -> usize {
        self.level_offsets.len() - 2
    }

    pub fn node_count(&self) -> usize {
        self.words.len()
    }

    /// Returns the number of nodes below the highest order, including the root.
    pub fn history_count(&self) -> usize {
        self.child_offsets.len() - 1
    }

    /// Returns the nodes that have `order` words.
    pub fn level(&self, order: usize) -> Range<NodeId> {
        self.level_offsets[order]..self.level_offsets[order + 1]
    }

    #[inline]
    pub fn last_word(&self, node: NodeId) -> u32 {
        self.words[node as usize]
    }

    #[inline]
    pub fn is_history(&self, node: NodeId) -> bool {
        (node as usize) < self.history_count()
    }

    #[inline]
    pub fn children(&self, history: NodeId) -> Range<NodeId> {
        self.child_offsets[history as usize]..self.child_offsets[history as usize + 1]
    }

    #[inline]
    pub fn find_child(&self, history: NodeId, word: u32) -> Option<NodeId> {
        if history == ROOT {
            return Some(to_unigram_node(word));
        }
        let children = self.children(history);
        let index = self.words[to_index_range(&children)].binary_search(&word).ok()?;
        Some(children.start + index as NodeId)
    }

    /// Runs [`Self::find_child`] for a batch of `(history, word)` queries whose history is not the root.
    ///
    /// The binary searches are interleaved: each takes one step and prefetches its next probe, so that
    /// their cache misses overlap.
    pub fn find_children(
        &self,
        queries: impl Iterator<Item = (NodeId, u32)>,
    ) -> impl Iterator<Item = Option<NodeId>> {
        let start_search = |(history, word)| {
            let children = self.children(history);
            prefetch(self.words.as_ptr().wrapping_add(children.start.midpoint(children.end) as usize));
            (children.start, children.end - children.start, word)
        };
        let mut searches: Vec<_> = queries.map(start_search).collect();
        let mut active: Vec<usize> = (0..searches.len()).filter(|&search| searches[search].1 > 1).collect();
        while !active.is_empty() {
            let mut active_count = 0;
            for index in 0..active.len() {
                let (first, size, word) = &mut searches[active[index]];
                let middle = *first + *size / 2;
                *first = std::hint::select_unpredictable(self.last_word(middle) <= *word, middle, *first);
                *size -= *size / 2;
                prefetch(self.words.as_ptr().wrapping_add((*first + *size / 2) as usize));
                active[active_count] = active[index];
                active_count += usize::from(*size > 1);
            }
            active.truncate(active_count);
        }
        searches
            .into_iter()
            .map(|(first, size, word)| (size > 0 && self.last_word(first) == word).then_some(first))
    }

    /// Prefetches the child offsets of `node`, which may be of the highest order.
    #[inline]
    pub fn prefetch_children(&self, node: NodeId) {
        prefetch(self.child_offsets.as_ptr().wrapping_add(self.history_count().min(node as usize)));
    }

    pub fn find_ngram(&self, words: &[u32]) -> Option<NodeId> {
        words.iter().try_fold(ROOT, |history, &word| self.find_child(history, word))
    }

    fn find_parent(&self, node: NodeId) -> NodeId {
        self.child_offsets.partition_point(|&first_child| first_child <= node) as NodeId - 1
    }

    /// Reserves exactly the capacity that a next order of `ngram_count` n-grams needs.
    pub fn reserve_level(&mut self, ngram_count: usize) {
        self.words.reserve_exact(ngram_count);
        self.child_offsets.reserve_exact(self.level(self.order()).len());
    }

    /// Appends the next order. `ngrams` are `(history, word)` pairs in ascending order.
    pub fn push_level(&mut self, ngrams: impl IntoIterator<Item = (NodeId, u32)>) {
        for (history, word) in ngrams {
            self.child_offsets.resize(history as usize + 1, self.words.len() as NodeId);
            self.words.push(word);
        }
        let end = NodeId::try_from(self.words.len()).expect("a model has fewer than 2^32 n-grams");
        self.child_offsets.resize(self.level(self.order()).end as usize + 1, end);
        self.level_offsets.push(end);
    }

    /// Iterates over the history of each node, starting at the node `first`.
    pub fn iter_histories_from(&self, first: NodeId) -> impl Iterator<Item = NodeId> {
        let histories = self.find_parent(first)..self.history_count() as NodeId;
        histories.flat_map(move |history| {
            let children = self.children(history);
            (children.start.max(first)..children.end).map(move |_| history)
        })
    }

    /// Calls `visit` with each of `nodes` and its words. All `nodes` must have `order` words.
    pub fn visit_ngrams(&self, order: usize, nodes: Range<NodeId>, mut visit: impl FnMut(NodeId, &[u32])) {
        let (mut path, mut words) = (vec![nodes.start; order], vec![0; order]);
        (1..order).rev().for_each(|depth| path[depth - 1] = self.find_parent(path[depth]));
        for node in nodes {
            path[order - 1] = node;
            for depth in (1..order).rev() {
                while self.children(path[depth - 1]).end <= path[depth] {
                    path[depth - 1] += 1;
                }
            }
            words.iter_mut().zip(&path).for_each(|(word, &node)| *word = self.last_word(node));
            visit(node, &words);
        }
    }
}

#[inline]
pub fn to_unigram_node(word: u32) -> NodeId {
    word + 1
}

#[inline]
pub fn to_index_range(nodes: &Range<NodeId>) -> Range<usize> {
    nodes.start as usize..nodes.end as usize
}
