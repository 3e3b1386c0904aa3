//! The document factor of a token's weight, through which documents in other languages affect its topic.

use super::view::View;
use crate::simd::Chunk;
use crate::table::{Row, prefetch_row, prefetch_row_part, row_range};

/// The counts of one document group in the language being swept. `document` is an index within the group.
/// `width`, the number of chunks in a row, is a parameter because the dense kernel has it as a constant.
pub trait DocumentTransfer {
    /// Borrows the rows from which the factor of `document` is computed.
    fn document(&self, document: usize, width: usize) -> impl DocumentFactor;

    /// Prefetches what the dense kernel reads for a token of `document` whose current topic is `topic`.
    fn prefetch(&self, document: usize, width: usize, topic: usize);

    /// Prefetches one part of the rows from which the sparse kernel computes the coefficients of
    /// `document`. Consecutive values of `step` cycle through the parts.
    fn prefetch_part(&self, document: usize, width: usize, step: usize);

    /// Moves one token of `document` between topics.
    fn move_token(&mut self, document: usize, width: usize, from: usize, to: usize);
}

/// The document factor of one document.
pub trait DocumentFactor {
    /// Computes the factor of the topics that `view` selects.
    fn factor<V: View>(&self, view: V) -> V::Value;

    /// Returns the same value as [`Self::factor`], from a cache if there is one. It is for the dense
    /// kernel, which needs the factor of every topic for every token.
    #[inline(always)]
    fn cached_factor<V: View>(&self, view: V) -> V::Value {
        self.factor(view)
    }
}

/// DOCLINK: the documents of a tuple share one row of counts. LDA is the case of one document per tuple.
pub struct SharedCounts<'a> {
    /// `m_gk`
    pub counts: &'a mut [Chunk],
    /// A single row with alpha, or with SOFTLINK a row for each tuple.
    pub priors: &'a [Chunk],
    /// 1 if `priors` has a row for each tuple, and 0 if it has a single row.
    pub prior_stride: usize,
}

/// The rows of [`SharedCounts`] that belong to one tuple.
pub struct SharedRows<'a> {
    pub counts: &'a [Chunk],
    prior: &'a [Chunk],
}

impl SharedCounts<'_> {
    #[inline(always)]
    pub fn rows(&self, document: usize, width: usize) -> SharedRows<'_> {
        SharedRows {
            counts: &self.counts[row_range(document, width)],
            prior: &self.priors[row_range(document * self.prior_stride, width)],
        }
    }
}

impl DocumentTransfer for SharedCounts<'_> {
    #[inline(always)]
    fn document(&self, document: usize, width: usize) -> impl DocumentFactor {
        self.rows(document, width)
    }

    #[inline(always)]
    fn prefetch(&self, document: usize, width: usize, _: usize) {
        prefetch_row(self.counts, document, width);
        if self.prior_stride > 0 {
            prefetch_row(self.priors, document, width);
        }
    }

    #[inline(always)]
    fn prefetch_part(&self, document: usize, width: usize, step: usize) {
        prefetch_row_part(self.counts, document, width, step);
        if self.prior_stride > 0 {
            prefetch_row_part(self.priors, document, width, step);
        }
    }

    #[inline(always)]
    fn move_token(&mut self, document: usize, width: usize, from: usize, to: usize) {
        self.counts[row_range(document, width)].move_token(from, to);
    }
}

impl DocumentFactor for SharedRows<'_> {
    /// Returns `m_gk + prior_dk`.
    #[inline(always)]
    fn factor<V: View>(&self, view: V) -> V::Value {
        view.read_count(self.counts) + view.read(self.prior)
    }
}
