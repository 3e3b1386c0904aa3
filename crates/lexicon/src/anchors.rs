//! Anchor documents: a sample of the training corpus that search uses to detect hub documents, which are
//! similar to every query.

use crosstopic_sparse::{RaggedArray, RaggedView};

use crate::sample_evenly;

const ANCHOR_COUNT: usize = 256;
const MAX_ANCHOR_TOKENS: usize = 1000;

/// Returns an even sample of `documents`. Each loses its word order and the terms that occur in no other
/// document, so that no training text can be reconstructed from a model file. A long document is sampled
/// after sorting, because a prefix would reveal which words come first.
pub fn sample_anchors(documents: RaggedView, document_frequencies: &[u32]) -> RaggedArray {
    let to_anchor = |document| {
        let tokens = documents.row(document).iter().copied();
        let mut terms: Vec<_> = tokens.filter(|&term| document_frequencies[term as usize] > 1).collect();
        terms.sort_unstable();
        sample_evenly(terms.len(), MAX_ANCHOR_TOKENS).map(move |index| terms[index])
    };
    sample_evenly(documents.row_count(), ANCHOR_COUNT).map(to_anchor).collect()
}
