//! One-to-one matching of two document collections, with a confidence for each pair.
//!
//! The scores of unrelated documents have a power-law tail. In such a tail the normalized log spacings
//! `k * ln(s_k / s_(k+1))` of the sorted scores have the same exponential distribution at every rank `k`. The
//! spacings at ranks 2 and above therefore estimate the null distribution against which the first is tested.

use crosstopic_sparse::{CsrView, ln};

/// The number of neighbors to retrieve per document: the best one, and enough others to estimate the tail.
pub const CANDIDATE_COUNT: usize = 5;

/// The first spacing of a document with fewer than two neighbors. It is also a pseudo-observation in the
/// mean spacing, which stabilizes the estimate in small collections.
const DEFAULT_SPACING: f64 = 0.25;

/// Two documents, each of which is the other's nearest neighbor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MutualNeighborPair {
    /// The index of the document in each collection.
    pub documents: [u32; 2],
    /// One minus the false discovery rate among the pairs that are at least as significant as this one.
    pub confidence: f64,
}

/// Returns the mutual nearest neighbors, most significant first. Each matrix has a row for each document of
/// one collection, with the positive scores of its neighbors in the other collection.
pub fn find_mutual_nearest_neighbors(scores: [CsrView; 2]) -> Vec<MutualNeighborPair> {
    let mut tail = TailSpacings { sum: DEFAULT_SPACING, count: 1 };
    let [forward, backward] = scores.map(|scores| find_nearest_neighbors(scores, &mut tail));
    let mean_spacing = tail.sum / tail.count as f64;

    let test_pair = |(first, nearest): (u32, &Option<NearestNeighbor>)| {
        let NearestNeighbor { document: second, spacing } = (*nearest)?;
        let reverse = (*backward.get(second as usize)?).filter(|reverse| reverse.document == first)?;
        Some(([first, second], libm::exp(-(spacing + reverse.spacing) / mean_spacing)))
    };
    let mut p_values: Vec<_> = (0..).zip(&forward).filter_map(test_pair).collect();
    p_values.sort_by(|a, b| a.1.total_cmp(&b.1));

    // At most half of the documents without a true match have a mutual nearest neighbor by chance.
    let query_count = forward.iter().flatten().count();
    let null_count = query_count.min(2 * (query_count - p_values.len() + 1)) as f64;

    // The Benjamini-Hochberg step-up procedure.
    let mut false_discovery_rate = 1.0_f64;
    let adjust = |(index, (documents, p_value)): (usize, ([u32; 2], f64))| {
        false_discovery_rate = false_discovery_rate.min(p_value * null_count / (index + 1) as f64);
        MutualNeighborPair { documents, confidence: 1.0 - false_discovery_rate }
    };
    let mut pairs: Vec<_> = p_values.into_iter().enumerate().rev().map(adjust).collect();
    pairs.reverse();
    pairs
}

#[derive(Clone, Copy)]
struct NearestNeighbor {
    document: u32,
    /// The log ratio of its score to the second-best score.
    spacing: f64,
}

/// The running total of the spacings at ranks 2 and above.
struct TailSpacings {
    sum: f64,
    count: usize,
}

/// Returns the nearest neighbor in each row, and adds the row's other spacings to `tail`.
fn find_nearest_neighbors(scores: CsrView, tail: &mut TailSpacings) -> Vec<Option<NearestNeighbor>> {
    let find_nearest = |row| {
        let mut ranked: Vec<_> = scores.row(row).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut spacings = (1_u32..)
            .zip(ranked.array_windows())
            .map(|(rank, [higher, lower])| f64::from(rank) * ln(f64::from(higher.1) / f64::from(lower.1)));
        let first_spacing = spacings.next().unwrap_or(DEFAULT_SPACING);
        for spacing in spacings {
            tail.sum += spacing;
            tail.count += 1;
        }
        Some(NearestNeighbor { document: ranked.first()?.0 as u32, spacing: first_spacing })
    };
    (0..scores.row_count()).map(find_nearest).collect()
}

#[cfg(test)]
mod tests {
    use crosstopic_sparse::CsrMatrix;

    use super::*;

    #[test]
    fn confidences_equal_a_hand_calculation() {
        // Document 2 of the first collection prefers document 0 of the second, which prefers document 0.
        let entries = [(0, 0, 0.5), (0, 1, 0.25), (1, 0, 0.125), (1, 1, 1.0), (2, 0, 0.25)];
        let forward = CsrMatrix::from_entries(3, entries.into_iter(), f32::max);
        let pairs = find_mutual_nearest_neighbors([forward.view(), forward.transposed(2).view()]);

        // The only spacing at rank 2 is in column 0. All three queries count as null hypotheses.
        let mean_spacing = (DEFAULT_SPACING + 2.0 * 2f64.ln()) / 2.0;
        let p_value = |ratio: f64| (-ratio.ln() / mean_spacing).exp();
        let expected = [([1, 1], 1.0 - 3.0 * p_value(8.0 * 4.0)), ([0, 0], 1.0 - 1.5 * p_value(2.0 * 2.0))];
        assert_eq!(pairs.len(), expected.len());
        for (pair, (documents, confidence)) in pairs.iter().zip(expected) {
            assert_eq!(pair.documents, documents);
            assert!((pair.confidence - confidence).abs() < 1e-12, "{pair:?}, expected {confidence}");
        }
    }

    #[test]
    fn a_confidence_threshold_accepts_most_true_pairs_and_few_chance_pairs() {
        const DOCUMENT_COUNT: usize = 300;
        const TRUE_PAIR_COUNT: usize = 100;
        let mut random = fastrand::Rng::with_seed(1);
        let mut draw_score = |row: usize, column: usize| {
            let boost = if row == column && row < TRUE_PAIR_COUNT { 6.0 } else { 1.0 };
            boost * random.f64().powf(-0.2) as f32
        };
        let scores: Vec<Vec<f32>> = (0..DOCUMENT_COUNT)
            .map(|row| (0..DOCUMENT_COUNT).map(|column| draw_score(row, column)).collect())
            .collect();
        let select_candidates = |get_score: &dyn Fn(usize, usize) -> f32| {
            let mut entries = Vec::new();
            for row in 0..DOCUMENT_COUNT {
                let mut ranked: Vec<_> =
                    (0..DOCUMENT_COUNT).map(|column| (row, column, get_score(row, column))).collect();
                ranked.sort_by(|a, b| b.2.total_cmp(&a.2));
                entries.extend_from_slice(&ranked[..CANDIDATE_COUNT]);
            }
            CsrMatrix::from_entries(DOCUMENT_COUNT, entries.into_iter(), f32::max)
        };
        let forward = select_candidates(&|row, column| scores[row][column]);
        let backward = select_candidates(&|row, column| scores[column][row]);

        let mut accepted = find_mutual_nearest_neighbors([forward.view(), backward.view()]);
        accepted.retain(|pair| pair.confidence >= 0.8);
        let correct_count = accepted.iter().filter(|pair| pair.documents[0] == pair.documents[1]).count();
        assert!(correct_count > 70, "{correct_count} true pairs were accepted");
        assert!(correct_count as f64 > 0.7 * accepted.len() as f64, "{correct_count} of {}", accepted.len());
    }
}
