//! Translation through a pivot language: the product of a source-pivot table and a pivot-target table.

use crosstopic_sparse::{CsrMatrix, CsrView};

/// A pivot word that yields more dictionary pairs than this is too ambiguous to be useful.
const MAX_PAIRS_PER_PIVOT_WORD: usize = 100;

/// Returns the source-target dictionary. Weights are in (0, 1], and a pair gets the largest product over its pivot
/// words.
pub fn compose_dictionaries(source_to_pivot: CsrView, pivot_to_target: CsrView) -> CsrMatrix {
    let mut pair_counts = vec![0; pivot_to_target.row_count()];
    for (_, pivot, _) in source_to_pivot.entries() {
        pair_counts[pivot] += pivot_to_target.row(pivot).len();
    }
    // Ambiguous pivot words are removed first, because each would cost the product of its two degrees.
    let unambiguous = source_to_pivot
        .filter_map(|_, pivot, weight| (pair_counts[pivot] <= MAX_PAIRS_PER_PIVOT_WORD).then_some(weight));
    unambiguous.view().product(pivot_to_target, |_, _, first, second| Some(first * second), f32::max)
}
