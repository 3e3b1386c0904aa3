//! Held-out likelihood by document completion, from which perplexity follows.

use crosstopic_sparse::{CsrMatrix, RaggedArray, ln};

/// The perplexity is `exp(-log_likelihood / token_count)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeldOutLikelihood {
    pub log_likelihood: f64,
    pub token_count: usize,
}

/// Infers each document's proportions `theta` from its first half, and scores each word `w` of its
/// second half by `sum_k theta_k * phi_kw`, where `phi_kw = (n_wk + beta) / (n_k + V*beta)`.
///
/// `counts` holds `n_wk`, with a row for each of the `V` words. `infer_proportions` returns
/// `topic_count` proportions for each document that it is given, concatenated.
pub fn compute_completion_likelihood(
    counts: &CsrMatrix,
    topic_count: usize,
    beta: f64,
    documents: &RaggedArray,
    infer_proportions: impl FnOnce(&RaggedArray) -> Vec<f64>,
) -> HeldOutLikelihood {
    let halves = documents.iter().map(|words| words.split_at(words.len().div_ceil(2)));
    let mut proportions =
        infer_proportions(&halves.clone().map(|(observed, _)| observed.iter().copied()).collect());

    let mut denominators = vec![0.0; topic_count];
    counts.entries().for_each(|(_, topic, count)| denominators[topic] += f64::from(count));
    denominators.iter_mut().for_each(|total| *total += counts.row_count() as f64 * beta);

    let mut likelihood = HeldOutLikelihood::default();
    for ((_, held_out), weights) in halves.zip(proportions.chunks_exact_mut(topic_count)) {
        weights.iter_mut().zip(&denominators).for_each(|(weight, denominator)| *weight /= denominator);
        // The prior's part of the probability is the same for every word, so the rest is sparse.
        let smoothing = beta * weights.iter().sum::<f64>();
        for &word in held_out {
            let add_topic = |sum, (topic, count): (usize, f32)| sum + f64::from(count) * weights[topic];
            likelihood.log_likelihood += ln(counts.row(word as usize).fold(smoothing, add_topic));
        }
        likelihood.token_count += held_out.len();
    }
    likelihood
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn second_halves_are_scored_under_the_mixture_of_topics() {
        // With beta = 1, the topics are phi_0 = (4/6, 2/6) and phi_1 = (1/4, 3/4).
        let counts =
            CsrMatrix { offsets: vec![0, 1, 3], columns: vec![0, 0, 1], values: vec![3.0, 1.0, 2.0] };
        let documents = [vec![0, 0, 1], vec![1], vec![1, 0]].into_iter().collect();
        let likelihood = compute_completion_likelihood(&counts, 2, 1.0, &documents, |observed| {
            assert_eq!(observed.iter().collect::<Vec<_>>(), [&[0, 0][..], &[1], &[1]]);
            vec![0.9, 0.1, 0.5, 0.5, 0.2, 0.8]
        });
        let expected = (0.9 * 2.0 / 6.0 + 0.1 * 0.75_f64).ln() + (0.2 * 4.0 / 6.0 + 0.8 * 0.25_f64).ln();
        assert_eq!(likelihood.token_count, 2);
        assert!((likelihood.log_likelihood - expected).abs() < 1e-12);
    }
}
