//! One slice of a language's vocabulary: its tokens and its word counts, in the layout of its kernel.

use fearless_simd::{Level, dispatch};

use super::dense::DenseKernel;
use super::document_transfer::DocumentTransfer;
use super::lanes::interleave_runs;
use super::sparse::SparseKernel;
use super::totals::TopicTotals;
use super::word_lists::WordLists;
use super::{Kernel, Token};
use crate::random::Random;
use crate::table::{Row, Table};

/// `n_lwk` for the words of one slice, which are identified by their index in the slice.
#[derive(Clone)]
pub enum WordCounts {
    Dense(Table),
    Sparse(WordLists),
}

impl WordCounts {
    /// Adds each (topic, delta) pair of `deltas` to the counts of `word`.
    #[inline]
    pub fn add(&mut self, word: usize, deltas: impl IntoIterator<Item = (usize, f32)>) {
        match self {
            Self::Dense(table) => {
                let row = table.row_mut(word);
                deltas.into_iter().for_each(|(topic, delta)| *row.at_mut(topic) += delta)
            }
            Self::Sparse(lists) => lists.merge(word, deltas),
        }
    }

    /// Compacts sparse lists. It must be called after a language's sweep, before its counts are read.
    pub fn compact(&mut self) {
        if let Self::Sparse(lists) = self {
            lists.compact();
        }
    }

    /// Calls `visit` with each topic in which `word` occurs and with its count, in topic order.
    #[inline]
    pub fn for_each_nonzero(&self, word: usize, visit: impl FnMut(usize, u32)) {
        match self {
            Self::Dense(table) => table.row(word).for_each_nonzero(visit),
            Self::Sparse(lists) => lists.for_each_nonzero(word, visit),
        }
    }
}

#[derive(Clone)]
pub struct VocabularySlice {
    /// The id in the language's vocabulary of each word of the slice.
    pub word_ids: Vec<u32>,
    /// The Dirichlet prior of each word in a topic.
    pub word_priors: Vec<f32>,
    /// The tokens of each document group.
    pub blocks: Vec<Vec<Token>>,
    pub counts: WordCounts,
    lane_count: usize,
}

impl VocabularySlice {
    /// Sorts the tokens of `blocks` into the order that `kernel` requires, and allocates zero counts.
    /// `list_capacities` has, for each word id, an upper bound on its topics with a nonzero count.
    pub fn new(
        kernel: Kernel,
        topic_count: usize,
        word_ids: Vec<u32>,
        list_capacities: &[usize],
        mut blocks: Vec<Vec<Token>>,
    ) -> Self {
        for block in &mut blocks {
            match kernel {
                Kernel::Dense => block.sort_by_key(|token| token.word),
                Kernel::Sparse | Kernel::Exact => {
                    block.sort_unstable_by_key(|token| (token.document, token.word))
                }
            }
            interleave_runs(block, kernel.lane_count());
        }
        let counts = match kernel {
            Kernel::Dense => WordCounts::Dense(Table::zeros(word_ids.len(), topic_count)),
            Kernel::Sparse | Kernel::Exact => {
                let capacities = word_ids.iter().map(|&word| list_capacities[word as usize]);
                WordCounts::Sparse(WordLists::new(capacities, topic_count))
            }
        };
        Self { word_ids, word_priors: Vec::new(), blocks, counts, lane_count: kernel.lane_count() }
    }

    /// Adds every token to the counts, after the initial topics have been assigned.
    pub fn count_tokens(&mut self) {
        for &Token { word, topic, .. } in self.blocks.iter().flatten() {
            match &mut self.counts {
                WordCounts::Dense(table) => *table.row_mut(word as usize).at_mut(topic.into()) += 1.0,
                WordCounts::Sparse(lists) => {
                    dispatch!(Level::baseline(), simd => lists.add(simd, word as usize, topic.into(), 1.0))
                }
            }
        }
        self.counts.compact();
    }

    /// Resamples the tokens that the slice has in document group `group`.
    pub fn sweep_block(
        &mut self,
        level: Level,
        group: usize,
        documents: impl DocumentTransfer,
        totals: &mut TopicTotals,
        random: &mut Random,
    ) {
        let (tokens, word_priors) = (&mut self.blocks[group], &self.word_priors[..]);
        match &mut self.counts {
            WordCounts::Dense(table) => {
                let kernel = DenseKernel { documents, word_counts: &mut table.chunks, word_priors, totals };
                kernel.sweep(level, tokens, random)
            }
            WordCounts::Sparse(word_lists) => {
                let kernel = SparseKernel { documents, word_lists, word_priors, totals };
                dispatch!(level, simd => kernel.sweep(simd, self.lane_count, tokens, random))
            }
        }
    }
}
