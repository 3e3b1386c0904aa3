//! SOFTLINK: a document's prior is alpha plus the weighted counts of documents in other languages.

use std::ops::Range;

use crosstopic_sparse::CsrMatrix;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::corpus::Language;
use crate::simd::Chunk;
use crate::table::Table;

/// The soft links from the documents of one language.
pub struct SoftLinks {
    /// `delta`, a documents x tuples matrix of link weights.
    links: CsrMatrix,
    /// The smallest range that contains the tuples of all documents of the language.
    tuples: Range<usize>,
    /// The language's document in each tuple of that range, if it has one.
    documents: Vec<Option<u32>>,
}

impl SoftLinks {
    pub fn new(language: &Language, links: CsrMatrix) -> Self {
        let tuple_ids = language.tuples.iter().map(|&tuple| tuple as usize);
        let tuples = tuple_ids.clone().min().unwrap_or(0)..tuple_ids.clone().max().map_or(0, |last| last + 1);
        let mut documents = vec![None; tuples.len()];
        (0..).zip(tuple_ids).for_each(|(document, tuple)| documents[tuple - tuples.start] = Some(document));
        Self { links, tuples, documents }
    }

    /// Writes `prior_dk = alpha_k + sum over tuples g of delta_dg * m_gk` to the row of `priors` of each
    /// document's tuple. `counts` is `m_gk`.
    pub fn compute_priors(&self, level: Level, alpha: &[Chunk], counts: &Table, priors: &mut Table) {
        const ROWS_PER_TASK: usize = 256;
        let width = alpha.len();
        let priors = priors.chunks[self.tuples.start * width..].par_chunks_mut(ROWS_PER_TASK * width);
        priors.zip(self.documents.par_chunks(ROWS_PER_TASK)).for_each(|(priors, documents)| {
            dispatch!(level, simd => for (prior, document) in priors.chunks_exact_mut(width).zip(documents) {
                let Some(document) = document else { continue };
                prior.copy_from_slice(alpha);
                for (tuple, weight) in self.links.row(*document as usize) {
                    for (prior, count) in prior.iter_mut().zip(counts.row(tuple)) {
                        prior.store(prior.load(simd) + count.load(simd) * weight);
                    }
                }
            })
        });
    }
}
