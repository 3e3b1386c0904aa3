//! The unigram distribution that a document's topic proportions imply.

use crosstopic_sparse::CsrView;

/// Returns `T(w) = sum over k of theta_k * phi_kw` for each word, where
/// `phi_kw = (n_wk + beta) / (n_k + V * beta)`.
///
/// `counts` is `n_wk`, with one row per word, and `topic_totals` is `n_k`. The `beta` terms are the same for
/// every word, so they are summed once and only the nonzero counts are visited.
pub fn compute_topic_marginal(counts: CsrView, topic_totals: &[f64], beta: f64, theta: &[f64]) -> Vec<f64> {
    let beta_sum = counts.row_count() as f64 * beta;
    let topic_weights: Vec<f64> =
        theta.iter().zip(topic_totals).map(|(proportion, total)| proportion / (total + beta_sum)).collect();
    let smoothing = beta * topic_weights.iter().sum::<f64>();
    let compute_probability = |word| {
        counts.row(word).map(|(topic, count)| f64::from(count) * topic_weights[topic]).sum::<f64>()
            + smoothing
    };
    (0..counts.row_count()).map(compute_probability).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marginal_is_the_mixture_of_the_smoothed_topics() {
        // The counts are [[3, 0], [1, 2], [0, 0]].
        // With beta = 1, the topics are [4, 2, 1] / 7 and [1, 3, 1] / 5.
        let counts = CsrView { offsets: &[0, 1, 3, 3], columns: &[0, 0, 1], values: &[3.0, 1.0, 2.0] };
        let marginal = compute_topic_marginal(counts, &[4.0, 2.0], 1.0, &[0.7, 0.3]);
        assert_eq!(marginal.len(), 3);
        for (actual, expected) in marginal.into_iter().zip([0.46, 0.38, 0.16]) {
            assert!((actual - expected).abs() < 1e-12, "found {actual}, expected {expected}");
        }
    }
}
