//! C-BiLDA: a language selector generates the language of each token of a tuple, given its topic.
//!
//! The resulting document factor contains a division, so for the dense kernel it is cached for each
//! document and topic. Reassigning a token changes it in only two topics.

use crosstopic_sparse::prefetch;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::document_transfer::{DocumentFactor, DocumentTransfer, SharedCounts, SharedRows};
use super::language_state::LanguageState;
use super::view::{SimdChunk, SingleTopic, View};
use crate::corpus::Language;
use crate::simd::{Chunk, WIDTH};
use crate::table::{Row, Table, prefetch_row, prefetch_row_part, row_range};

/// The selector's pseudo-counts.
#[derive(Clone, Copy, Default)]
struct PseudoCounts {
    /// `c_d = chi * N_d / 2`, where `N_d` is the length of the document.
    document: f32,
    /// `c_g`, the sum of `c_d` over the documents of the tuple.
    tuple: f32,
}

/// The selector's state for one language, indexed by tuple.
pub struct SelectorState {
    /// `n_dk`: the counts of each tuple's document in this language.
    pub document_counts: Table,
    pseudo_counts: Vec<PseudoCounts>,
}

impl SelectorState {
    pub fn new(language: &Language, tuple_lengths: &[usize], topic_count: usize, chi: f64) -> Self {
        let compute_pseudo_count = |length: usize| (chi * length as f64 / 2.0) as f32;
        let mut pseudo_counts = vec![PseudoCounts::default(); tuple_lengths.len()];
        for (tuple, words) in language.iter() {
            pseudo_counts[tuple] = PseudoCounts {
                document: compute_pseudo_count(words.len()),
                tuple: compute_pseudo_count(tuple_lengths[tuple]),
            };
        }
        Self { document_counts: Table::zeros(tuple_lengths.len(), topic_count), pseudo_counts }
    }

    /// Adds the selector to each document group of `language`.
    pub fn wrap_groups<'a>(
        &'a mut self,
        groups: Vec<SharedCounts<'a>>,
        cached_factors: &'a mut Table,
        language: &LanguageState,
    ) -> Vec<Selector<'a>> {
        let (bounds, is_cached) = (&language.group_bounds, language.is_dense());
        let tables = self.document_counts.split_mut(bounds).into_iter().zip(cached_factors.split_mut(bounds));
        let pseudo_counts = bounds.windows(2).map(|pair| &self.pseudo_counts[pair[0]..pair[1]]);
        let parts = groups.into_iter().zip(tables).zip(pseudo_counts);
        parts
            .map(|((shared, (document_counts, cached_factors)), pseudo_counts)| Selector {
                shared,
                document_counts,
                cached_factors,
                is_cached,
                pseudo_counts,
            })
            .collect()
    }
}

/// The document transfer of one document group under C-BiLDA.
pub struct Selector<'a> {
    shared: SharedCounts<'a>,
    document_counts: &'a mut [Chunk],
    cached_factors: &'a mut [Chunk],
    is_cached: bool,
    pseudo_counts: &'a [PseudoCounts],
}

impl Selector<'_> {
    /// Recomputes the cached factors of `groups`. It must precede the first diagonal of their language.
    pub fn refresh_caches(groups: &mut [Self], level: Level, width: usize) {
        groups.par_iter_mut().filter(|group| group.is_cached).for_each(|group| {
            dispatch!(level, simd => for document in 0..group.pseudo_counts.len() {
                if group.pseudo_counts[document].document > 0.0 {
                    for chunk in 0..width {
                        let factor = group.rows(document, width).factor(SimdChunk(simd, chunk));
                        group.cached_factors[document * width + chunk].store(factor);
                    }
                }
            })
        });
    }

    #[inline(always)]
    fn rows(&self, document: usize, width: usize) -> SelectorRows<'_> {
        SelectorRows {
            shared: self.shared.rows(document, width),
            document_counts: &self.document_counts[row_range(document, width)],
            cached_factors: &self.cached_factors[row_range(document, width)],
            pseudo_counts: self.pseudo_counts[document],
        }
    }
}

impl DocumentTransfer for Selector<'_> {
    #[inline(always)]
    fn document(&self, document: usize, width: usize) -> impl DocumentFactor {
        self.rows(document, width)
    }

    #[inline(always)]
    fn prefetch(&self, document: usize, width: usize, topic: usize) {
        prefetch_row(self.cached_factors, document, width);
        prefetch(self.document_counts.as_ptr().wrapping_add(document * width + topic / WIDTH));
        prefetch(self.shared.counts.as_ptr().wrapping_add(document * width + topic / WIDTH));
    }

    #[inline(always)]
    fn prefetch_part(&self, document: usize, width: usize, step: usize) {
        for rows in [&self.document_counts, &self.shared.counts] {
            prefetch_row_part(rows, document, width, step);
        }
    }

    #[inline(always)]
    fn move_token(&mut self, document: usize, width: usize, from: usize, to: usize) {
        self.shared.move_token(document, width, from, to);
        self.document_counts[row_range(document, width)].move_token(from, to);
        if !self.is_cached {
            return;
        }
        let rows = self.rows(document, width);
        let (from_factor, to_factor) = (rows.factor(SingleTopic(from)), rows.factor(SingleTopic(to)));
        let cached_factors = &mut self.cached_factors[row_range(document, width)];
        (*cached_factors.at_mut(from), *cached_factors.at_mut(to)) = (from_factor, to_factor);
    }
}

/// The rows of a [`Selector`] that belong to one document.
struct SelectorRows<'a> {
    shared: SharedRows<'a>,
    document_counts: &'a [Chunk],
    cached_factors: &'a [Chunk],
    pseudo_counts: PseudoCounts,
}

impl DocumentFactor for SelectorRows<'_> {
    /// Returns `(m_gk + prior_dk) * (n_dk + c_d) / (m_gk + c_g)`.
    #[inline(always)]
    fn factor<V: View>(&self, view: V) -> V::Value {
        let PseudoCounts { document, tuple } = self.pseudo_counts;
        self.shared.factor(view)
            * ((view.read_count(self.document_counts) + document)
                / (view.read_count(self.shared.counts) + tuple))
    }

    #[inline(always)]
    fn cached_factor<V: View>(&self, view: V) -> V::Value {
        if V::LEAVES_TOKEN_OUT { self.factor(view) } else { view.read(self.cached_factors) }
    }
}
