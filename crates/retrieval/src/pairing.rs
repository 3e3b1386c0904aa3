//! One-to-one pairing of two collections of vectorized documents.

use std::sync::Arc;

use crosstopic_sparse::CsrMatrix;

use crate::index::Index;
use crate::mutual_neighbors::{CANDIDATE_COUNT, MutualNeighborPair, find_mutual_nearest_neighbors};
use crate::space::Space;
use crate::vectorizer::Batch;

/// Returns the documents of two collections that are each other's best match. The collections must not be
/// empty, and each must be in a language of its own. A document's index is its position in its collection.
///
/// Returns `None` if `is_cancelled`, which is called before each batch, returns true.
pub fn pair_documents(
    space: Arc<Space>,
    [first, second]: [&[Arc<Batch>]; 2],
    is_cancelled: impl Fn() -> bool,
) -> Option<Vec<MutualNeighborPair>> {
    let mut index = Index::new(space);
    for batch in first.iter().chain(second) {
        if is_cancelled() {
            return None;
        }
        index.add(batch, &vec![0; batch.document_count()]);
    }

    let score_direction = |queries: &[Arc<Batch>], candidates: &[Arc<Batch>]| {
        let language = candidates[0].language;
        let blocks: Option<Vec<_>> = queries
            .iter()
            .map(|batch| (!is_cancelled()).then(|| index.score_nearest(batch, language, CANDIDATE_COUNT)))
            .collect();
        Some(CsrMatrix::concat(&blocks?))
    };
    let (forward, backward) = (score_direction(first, second)?, score_direction(second, first)?);
    Some(find_mutual_nearest_neighbors([forward.view(), backward.view()]))
}
