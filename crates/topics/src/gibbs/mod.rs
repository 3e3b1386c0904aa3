//! Collapsed Gibbs sampling. A token's weight for topic `k` is `documentFactor_k * wordFactor_k`.
//!
//! A sweep processes the languages in order (`language_state`), and each language one diagonal of
//! blocks at a time (`partition`). A kernel (`dense` or `sparse`, both built on `lanes`) resamples one
//! block. While one language is swept the counts of the others are constant, so what they transfer to
//! its documents (`document_transfer`, `soft_links`, `selector`) and to its words (`word_transfer`) is
//! computed once, before its first diagonal.
//!
//! The formulas in this module use these symbols:
//!
//! ```text
//! m_gk     tokens of tuple g in topic k, over all languages
//! n_dk     tokens of document d in topic k
//! n_lwk    tokens of word w of language l in topic k
//! n_lk     tokens of language l in topic k
//! V_l      vocabulary size of language l
//! ```

mod assignment_counts;
mod dense;
mod dirichlet;
mod document_transfer;
mod estimate;
mod kernel;
mod lanes;
mod language_state;
mod memory;
mod partition;
mod seeds;
mod selector;
mod setup;
mod soft_links;
mod sparse;
#[cfg(test)]
mod tests;
mod totals;
mod transfer_strength;
mod view;
mod vocabulary_slice;
mod warm_start;
mod word_lists;
mod word_transfer;

use std::time::Duration;

use crosstopic_sparse::CsrMatrix;
use fearless_simd::Level;

use crate::random::Random;
use crate::simd::Chunk;
use crate::table::{Table, collect_row};
pub use assignment_counts::AssignmentCounts;
use dirichlet::Histogram;
use document_transfer::SharedCounts;
pub use kernel::Kernel;
use language_state::LanguageState;
pub use memory::{LanguageSize, ProblemSize};
pub use seeds::SeedPriors;
use selector::{Selector, SelectorState};
pub use setup::{Settings, Snapshot, Transfers, WordPairs};
use soft_links::SoftLinks;
pub use warm_start::WarmStart;
use word_transfer::{Forest, TreeHalf};

#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Token {
    /// The index of the word within its vocabulary slice.
    word: u32,
    /// The index of the document's tuple within its document group.
    document: u32,
    topic: u16,
}

/// The next diagonal to sweep.
#[derive(Clone, Copy, Default)]
struct Position {
    sweep: usize,
    language: usize,
    diagonal: usize,
}

/// The work done in sweeping one diagonal.
pub struct DiagonalStats {
    pub token_count: usize,
    /// The time spent on each block. Blocks run in parallel, so these times bound the speedup that more
    /// threads could give.
    pub block_times: Vec<Duration>,
}

/// The document transfer of each document group of one language.
enum DocumentGroups<'a> {
    Shared(Vec<SharedCounts<'a>>),
    WithSelector(Vec<Selector<'a>>),
}

/// A collapsed Gibbs sampler for LDA and for any combination of [`Transfers`].
pub struct Sampler {
    seed: u64,
    level: Level,
    alpha: Vec<f64>,
    /// `m_gk`
    tuple_topic_counts: Table,
    tuple_lengths: Histogram,
    languages: Vec<LanguageState>,
    /// One for each language with C-BiLDA, and otherwise empty.
    selector_states: Vec<SelectorState>,
    /// With C-BiLDA, the document factors of each tuple in the current language.
    cached_factors: Table,
    /// One for each language with SOFTLINK, and otherwise empty.
    soft_links: Vec<SoftLinks>,
    /// With SOFTLINK, the prior of each tuple in the current language.
    soft_link_priors: Table,
    forest: Forest,
    /// Seed pseudo-counts affect the draws, but are excluded from every estimate.
    seeds: Option<SeedPriors>,
    warm_start: Option<WarmStart>,
    position: Position,
    /// Each language's own word-topic counts, summed over the samples.
    sample_sums: Vec<CsrMatrix>,
    /// The word-topic counts that VOCLINK transfers to each language, summed over the samples.
    transferred_sums: Vec<CsrMatrix>,
    sample_count: usize,
}

impl Sampler {
    /// Sweeps the next diagonal on the current thread pool.
    pub fn step(&mut self) -> DiagonalStats {
        let Position { sweep, language, diagonal } = self.position;
        let alpha = self.build_alpha_row();
        if diagonal == 0 {
            self.apply_transfers(language, &alpha);
        }
        let stats = self.sweep_diagonal(&alpha);
        if diagonal + 1 < self.languages[language].partition_count() {
            self.position.diagonal += 1;
            return stats;
        }

        self.add_external_counts(language, -1.0);
        self.sample_paths(language, sweep + 1);
        let next = (language + 1) % self.languages.len();
        self.position = Position { sweep: sweep + usize::from(next == 0), language: next, diagonal: 0 };
        if let Some(start) = &self.warm_start
            && next == 0
            && self.position.sweep == start.anchor_sweep_count
        {
            for (state, counts) in self.languages.iter_mut().zip(&start.anchor_counts) {
                state.add_pseudo_counts(counts, -1.0);
            }
        }
        stats
    }

    /// Sweeps the remaining diagonals of the current sweep.
    pub fn sweep(&mut self) -> Vec<DiagonalStats> {
        let sweep = self.sweep_count();
        std::iter::from_fn(|| (self.sweep_count() == sweep).then(|| self.step())).collect()
    }

    /// Returns the number of completed sweeps.
    pub fn sweep_count(&self) -> usize {
        self.position.sweep
    }

    fn build_alpha_row(&self) -> Vec<Chunk> {
        collect_row(self.alpha.iter().map(|&alpha| alpha as f32))
    }

    /// Computes the soft-link priors of `language` and adds its external counts, which the caller must
    /// subtract afterwards.
    fn apply_transfers(&mut self, language: usize, alpha: &[Chunk]) {
        if let Some(links) = self.soft_links.get(language) {
            links.compute_priors(self.level, alpha, &self.tuple_topic_counts, &mut self.soft_link_priors);
        }
        self.add_external_counts(language, 1.0);
    }

    /// Adds `sign` (1 or -1) times the VOCLINK counts and the seed pseudo-counts to the word-topic counts
    /// of `language`.
    fn add_external_counts(&mut self, language: usize, sign: f32) {
        let state = &mut self.languages[language];
        state.add_transferred_counts(&self.forest.list_incoming(language), sign);
        if let Some(seeds) = &self.seeds {
            state.add_pseudo_counts(&seeds.pseudo_counts[language], sign);
        }
    }

    /// Borrows the state of `language`, and the document tables split into its document groups.
    fn split_documents<'a>(
        &'a mut self,
        language: usize,
        alpha: &'a [Chunk],
    ) -> (&'a mut LanguageState, DocumentGroups<'a>) {
        let state = &mut self.languages[language];
        let build_group = |(counts, &first_tuple): (_, &usize)| {
            if self.soft_links.is_empty() {
                SharedCounts { counts, priors: alpha, prior_stride: 0 }
            } else {
                let priors = &self.soft_link_priors.chunks[first_tuple * alpha.len()..];
                SharedCounts { counts, priors, prior_stride: 1 }
            }
        };
        let counts = self.tuple_topic_counts.split_mut(&state.group_bounds);
        let groups = counts.into_iter().zip(&state.group_bounds).map(build_group).collect();
        let groups = match self.selector_states.get_mut(language) {
            Some(selector) => {
                DocumentGroups::WithSelector(selector.wrap_groups(groups, &mut self.cached_factors, state))
            }
            None => DocumentGroups::Shared(groups),
        };
        (state, groups)
    }

    fn sweep_diagonal(&mut self, alpha: &[Chunk]) -> DiagonalStats {
        let Self { seed, level, position: Position { sweep, language, diagonal }, .. } = *self;
        let create_random = |slice| Random::keyed(seed, [sweep, language, diagonal, slice]);
        match self.split_documents(language, alpha) {
            (state, DocumentGroups::Shared(groups)) => {
                state.sweep_diagonal(level, diagonal, groups, create_random)
            }
            (state, DocumentGroups::WithSelector(mut groups)) => {
                if diagonal == 0 {
                    Selector::refresh_caches(&mut groups, level, alpha.len());
                }
                state.sweep_diagonal(level, diagonal, groups, create_random)
            }
        }
    }

    /// Resamples the VOCLINK paths of the tokens of `language`. `sweep_count` keys the random streams.
    fn sample_paths(&mut self, language: usize, sweep_count: usize) {
        let sample_half = |(half, incoming_counts): (&TreeHalf, _)| {
            let create_random =
                |task| Random::keyed(self.seed, [usize::MAX, sweep_count, language, half.partner, task]);
            half.sample_outgoing_counts(&self.languages[language], incoming_counts, create_random)
        };
        let counts: Vec<_> = self.forest.list_incoming(language).into_iter().map(sample_half).collect();
        for (half, counts) in self.forest.halves[language].iter_mut().zip(counts) {
            half.outgoing_counts = counts;
        }
    }
}
