//! Smooths the topics of each embedded word with those of its nearest words in other languages. A rare word's
//! own counts are noisy, so this brings the inferred proportions of a document closer to its translation's.

use crosstopic_sparse::{CsrMatrix, CsrView};

/// The neighbors of a word count as at most this many of its tokens.
const NEIGHBOR_TOKEN_COUNT: f64 = 10.0;
/// Smaller counts are dropped, which bounds the entries of a word for any number of topics.
const MIN_COUNT: f32 = 0.2;

/// A word's neighbors in one other language, and the words x topics counts of that language.
pub struct NeighborTopics<'a> {
    pub word_neighbors: CsrView<'a>,
    pub counts: CsrView<'a>,
}

/// Returns the words x topics counts to add: the mean topic distribution of each word's neighbors, scaled.
pub fn compute_neighbor_counts(languages: &[NeighborTopics]) -> CsrMatrix {
    let scale = NEIGHBOR_TOKEN_COUNT / languages.len() as f64;
    let compute_counts = |&NeighborTopics { word_neighbors, counts }: &NeighborTopics| {
        let totals = counts.row_sums();
        let multiply = |_, neighbor: usize, weight: f32, count: f32| {
            Some((scale * f64::from(weight * count) / totals[neighbor]) as f32)
        };
        word_neighbors.product(counts, multiply, |a, b| a + b)
    };
    let sums =
        languages.iter().map(compute_counts).fold(CsrMatrix::default(), |sums, counts| sums.plus(&counts));
    sums.view().filter_map(|_, _, count| (count >= MIN_COUNT).then_some(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frequent_and_rare_neighbors_count_equally() {
        let word_neighbors = CsrMatrix { offsets: vec![0, 2], columns: vec![0, 1], values: vec![0.5, 0.5] };
        let counts =
            CsrMatrix { offsets: vec![0, 2, 3], columns: vec![0, 2, 1], values: vec![990.0, 10.0, 2.0] };
        let language = NeighborTopics { word_neighbors: word_neighbors.view(), counts: counts.view() };
        assert!(compute_neighbor_counts(&[language]).entries().eq([(0, 0, 4.95), (0, 1, 5.0)]));
    }
}
