//! Weights for SOFTLINK (Hao and Paul 2018), in which a document borrows the topic counts of similar
//! documents in another language. Each matrix has a row for each borrowing document.

use crosstopic_sparse::{CsrMatrix, CsrView};

/// The set of scores whose maximum the threshold of [`threshold_and_normalize_rows`] is relative to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ThresholdScope {
    Row,
    Matrix,
}

/// Keeps the scores that exceed `fraction` of the maximum in `scope`, and scales each row to sum to 1.
pub fn threshold_and_normalize_rows(scores: CsrView, fraction: f64, scope: ThresholdScope) -> CsrMatrix {
    let find_max = |values: &[f32]| f64::from(values.iter().copied().fold(0.0, f32::max));
    let matrix_max = find_max(scores.values);
    let mut weights = CsrMatrix::default();
    for row in 0..scores.row_count() {
        let max = match scope {
            ThresholdScope::Row => find_max(scores.row_slices(row).1),
            ThresholdScope::Matrix => matrix_max,
        };
        let entries = scores.row(row).map(|(column, score)| (column, f64::from(score)));
        let kept = entries.filter(|&(_, score)| score > fraction * max);
        let total: f64 = kept.clone().map(|(_, score)| score).sum();
        weights.push_row(kept.map(|(column, score)| (column, (score / total) as f32)));
    }
    weights
}

/// Scales each row whose sum exceeds 1 to sum to 1, and leaves the other rows unchanged.
pub fn cap_row_sums(weights: CsrView) -> CsrMatrix {
    let row_sums = weights.row_sums();
    weights.filter_map(|row, _, weight| Some((f64::from(weight) / row_sums[row].max(1.0)) as f32))
}
