//! How far the topics of a model are from those of an earlier one, and the average of the two.

use std::f64::consts::LN_2;

use crosstopic_sparse::{CsrMatrix, CsrView, ln};

/// Smaller counts are dropped from an average, so that a chain of averages stays sparse.
const MIN_AVERAGED_COUNT: f64 = 0.04;

/// Returns the Jensen-Shannon divergence of each topic's two word distributions, in bits: 0 if they are equal,
/// and 1 if they share no word. It is 1 if the topic is empty in one matrix, and 0 if it is empty in both.
///
/// The matrices have a column for each topic, and equal rows are the same word. One may have more rows.
pub fn compute_divergences(first: CsrView, second: CsrView, topic_count: usize) -> Vec<f64> {
    let [first_totals, second_totals] = [first, second].map(|counts| counts.column_sums(topic_count));
    // A word that only one distribution has adds half its probability, so only shared words lower the result.
    let mut divergences: Vec<f64> =
        first_totals.iter().zip(&second_totals).map(|(a, b)| f64::from(a + b > 0.0)).collect();
    for (word, topic, first_count) in first.entries() {
        let Some(second_count) = second.get(word, topic) else { continue };
        let p = f64::from(first_count) / first_totals[topic];
        let q = f64::from(second_count) / second_totals[topic];
        if p > 0.0 && q > 0.0 {
            divergences[topic] += (p * ln(p / (p + q)) + q * ln(q / (p + q))) / (2.0 * LN_2);
        }
    }
    divergences.into_iter().map(|divergence| divergence.max(0.0)).collect()
}

/// Returns `counts` with the fraction `weight` of the tokens that both matrices have of a word distributed over the
/// topics as in `earlier`. Each row keeps its sum.
pub fn average_counts(counts: CsrView, earlier: CsrView, weight: f64) -> CsrMatrix {
    let (totals, earlier_totals) = (counts.row_sums(), earlier.row_sums());
    let get_shared = |word: usize| weight * totals[word].min(earlier_totals[word]);
    let earlier_part = earlier.filter_map(|word, _, count| {
        let count = f64::from(count) * get_shared(word) / earlier_totals[word];
        (count >= MIN_AVERAGED_COUNT).then_some(count as f32)
    });
    let earlier_parts = earlier_part.view().row_sums();
    let own_part = counts.filter_map(|word, _, count| {
        Some((f64::from(count) * (1.0 - earlier_parts[word] / totals[word])) as f32)
    });
    own_part.plus(&earlier_part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_average_keeps_each_word_frequency() {
        let build = |entries: &[_]| CsrMatrix::from_entries(3, entries.iter().copied(), f32::max);
        let counts = build(&[(0, 0, 8.0), (1, 0, 2.0), (2, 1, 3.0)]);
        let earlier = build(&[(0, 1, 4.0), (1, 1, 6.0)]);
        let expected = build(&[(0, 0, 6.0), (0, 1, 2.0), (1, 0, 1.0), (1, 1, 1.0), (2, 1, 3.0)]);
        assert_eq!(average_counts(counts.view(), earlier.view(), 0.5), expected);
    }

    #[test]
    fn divergences_match_known_values() {
        let build = |entries: &[_]| CsrMatrix::from_entries(2, entries.iter().copied(), f32::max);
        let first = build(&[(0, 0, 1.0), (1, 0, 3.0), (0, 1, 5.0), (0, 2, 1.0), (1, 2, 1.0), (0, 3, 1.0)]);
        let second = build(&[(0, 0, 2.0), (1, 0, 6.0), (1, 1, 5.0), (0, 2, 4.0)]);
        // The third is H(3/4, 1/4) - H(1/2, 1/2) / 2.
        let expected = [0.0, 1.0, 0.311_278_124, 1.0, 0.0];
        for (actual, expected) in compute_divergences(first.view(), second.view(), 5).iter().zip(expected) {
            assert!((actual - expected).abs() < 1e-8, "{actual} != {expected}");
        }
    }
}
