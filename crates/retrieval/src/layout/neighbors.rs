//! Nearest neighbors by Hellinger distance.
//!
//! The Hellinger distance between two topic distributions decreases with the dot product of their
//! square roots, so the search is a cosine search over an inverted index of topics.

use rayon::prelude::*;

/// Only a document's largest topics are kept. The others are too small to change its neighbors,
/// and would make the cost of each pair proportional to the topic count.
const MAX_TOPICS_PER_VECTOR: usize = 6;

/// The square roots of a document's largest topic proportions, scaled to unit length.
#[derive(Clone, Debug)]
pub struct HellingerVector {
    /// Pairs of a topic and its weight, in descending order of weight, then ascending order of topic.
    entries: Vec<(usize, f64)>,
}

impl HellingerVector {
    /// Builds the vector of a document from its `proportions`, which must have a positive sum.
    pub fn from_proportions(proportions: &[f32]) -> Self {
        let mut entries = Vec::with_capacity(MAX_TOPICS_PER_VECTOR + 1);
        for (topic, &proportion) in proportions.iter().enumerate() {
            let proportion = f64::from(proportion);
            let rank = entries.iter().rposition(|&(_, kept)| kept >= proportion).map_or(0, |last| last + 1);
            entries.insert(rank, (topic, proportion));
            entries.truncate(MAX_TOPICS_PER_VECTOR);
        }
        let total: f64 = entries.iter().map(|&(_, proportion)| proportion).sum();
        for (_, weight) in &mut entries {
            *weight = (*weight / total).sqrt();
        }
        Self { entries }
    }

    /// Returns the topic with the largest proportion.
    pub(super) fn dominant_topic(&self) -> usize {
        self.entries[0].0
    }
}

/// Returns `neighbor_count` document indices for each document in turn, nearest first.
///
/// `neighbor_count` must be positive and less than the number of `vectors`.
pub(super) fn find_nearest_neighbors(
    vectors: &[HellingerVector],
    topic_count: usize,
    neighbor_count: usize,
) -> Vec<u32> {
    let mut postings = vec![Vec::new(); topic_count];
    for (document, vector) in vectors.iter().enumerate() {
        for &(topic, weight) in &vector.entries {
            postings[topic].push((document, weight));
        }
    }

    let mut neighbors = vec![0; vectors.len() * neighbor_count];
    neighbors.par_chunks_mut(neighbor_count).enumerate().for_each_init(
        || vec![0.0; vectors.len()],
        |cosines, (query, query_neighbors)| {
            cosines.fill(0.0);
            for &(topic, query_weight) in &vectors[query].entries {
                for &(document, weight) in &postings[topic] {
                    cosines[document] = (f64::from(cosines[document]) + query_weight * weight) as f32;
                }
            }
            select_neighbors(cosines, query, query_neighbors);
        },
    );
    neighbors
}

/// Fills `top` with the indices of the largest `cosines` in descending order, excluding `query`.
///
/// The scan starts after `query` and wraps around, and the earlier of two tied documents wins.
/// Identical documents therefore do not all select the same neighbors.
fn select_neighbors(cosines: &[f32], query: usize, top: &mut [u32]) {
    let mut len = 0;
    let mut threshold = f32::NEG_INFINITY;
    for candidate in (query + 1..cosines.len()).chain(0..query) {
        let cosine = cosines[candidate];
        if cosine <= threshold {
            continue;
        }
        len = top.len().min(len + 1);
        let mut rank = len - 1;
        while rank > 0 && cosines[top[rank - 1] as usize] < cosine {
            top[rank] = top[rank - 1];
            rank -= 1;
        }
        top[rank] = candidate as u32;
        if len == top.len() {
            threshold = cosines[top[len - 1] as usize];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compute_squared_hellinger_distance(a: &[f32], b: &[f32]) -> f32 {
        a.iter().zip(b).map(|(a, b)| (a.sqrt() - b.sqrt()).powi(2)).sum::<f32>() / 2.0
    }

    #[test]
    fn vector_keeps_the_largest_topics_at_unit_length() {
        let vector = HellingerVector::from_proportions(&[1.0, 4.0, 16.0, 4.0, 2.0, 36.0, 36.0, 4.0]);
        let expected = [(5, 0.6), (6, 0.6), (2, 0.4), (1, 0.2), (3, 0.2), (7, 0.2)];
        assert_eq!(vector.entries.len(), expected.len());
        for ((topic, weight), (expected_topic, expected_weight)) in vector.entries.into_iter().zip(expected) {
            assert_eq!(topic, expected_topic);
            assert!((weight - expected_weight).abs() < 1e-12);
        }
    }

    #[test]
    fn neighbors_match_an_exhaustive_search() {
        const NEIGHBOR_COUNT: usize = 9;
        let mut rng = fastrand::Rng::with_seed(1);
        let documents: Vec<[f32; MAX_TOPICS_PER_VECTOR]> = (0..80)
            .map(|_| {
                let weights = std::array::from_fn(|_| rng.f32().powi(3));
                weights.map(|weight| weight / weights.iter().sum::<f32>())
            })
            .collect();
        let vectors: Vec<_> = documents.iter().map(|row| HellingerVector::from_proportions(row)).collect();

        let neighbors = find_nearest_neighbors(&vectors, MAX_TOPICS_PER_VECTOR, NEIGHBOR_COUNT);

        for (query, actual) in neighbors.chunks(NEIGHBOR_COUNT).enumerate() {
            let distance = |other: u32| {
                compute_squared_hellinger_distance(&documents[query], &documents[other as usize])
            };
            let mut expected: Vec<_> =
                (0..documents.len() as u32).filter(|&other| other != query as u32).collect();
            expected.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            assert_eq!(actual, &expected[..NEIGHBOR_COUNT]);
        }
    }

    #[test]
    fn identical_documents_select_different_neighbors() {
        let vectors = vec![HellingerVector::from_proportions(&[0.5, 0.5]); 4];
        assert_eq!(find_nearest_neighbors(&vectors, 2, 2), [1, 2, 2, 3, 3, 0, 0, 1]);
    }
}
