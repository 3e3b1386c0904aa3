//! Sievert and Shirley's relevance, which ranks a word higher if it is specific to the topic.

use crosstopic_sparse::CsrView;

/// Returns `n_wk / n_w^(1 - relevance)` for each entry `n_wk` of the word-topic matrix `counts`.
/// Within a topic, these scores rank the words as their relevance does.
pub fn compute_relevance_scores(counts: CsrView, relevance: f64) -> Vec<f32> {
    let score_word = |word| {
        let topic_counts = counts.row(word).map(|(_, count)| f64::from(count));
        let scale = libm::pow(topic_counts.clone().sum(), relevance - 1.0);
        topic_counts.map(move |count| (count * scale) as f32)
    };
    (0..counts.row_count()).flat_map(score_word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_range_from_counts_to_the_fraction_of_a_word_in_each_topic() {
        let counts = CsrView { offsets: &[0, 2, 3], columns: &[0, 1, 0], values: &[12.0, 4.0, 4.0] };
        assert_eq!(compute_relevance_scores(counts, 1.0), counts.values);
        assert_eq!(compute_relevance_scores(counts, 0.5), [3.0, 1.0, 2.0]);
        assert_eq!(compute_relevance_scores(counts, 0.0), [0.75, 0.25, 1.0]);
    }
}
