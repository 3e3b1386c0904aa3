//! Selection of the highest-scoring words of each topic.

use crosstopic_sparse::RaggedArray;

/// Returns a row for each topic with its `limit` best `(word, score)` pairs, by descending score.
///
/// `entries` yields `(word, topic, score)` in ascending order of word. Ties go to the smaller word id, and
/// words whose score is not positive are never selected.
pub fn select_top_words(
    entries: impl Iterator<Item = (usize, usize, f32)>,
    topic_count: usize,
    limit: usize,
) -> RaggedArray<(u32, f32)> {
    let mut selections = vec![Selection::default(); topic_count];
    entries.for_each(|(word, topic, score)| selections[topic].insert(word as u32, score, limit));
    selections.iter_mut().for_each(|selection| selection.truncate(limit));
    selections.into_iter().map(|selection| selection.candidates).collect()
}

/// A top-k selection that is truncated only once it has twice its limit, which amortizes the sorting.
#[derive(Clone, Default)]
struct Selection {
    candidates: Vec<(u32, f32)>,
    /// The best score that has been discarded. A later word must exceed it.
    threshold: f32,
}

impl Selection {
    fn insert(&mut self, word: u32, score: f32, limit: usize) {
        if score > self.threshold {
            self.candidates.push((word, score));
            if self.candidates.len() > limit.saturating_mul(2) {
                self.truncate(limit);
            }
        }
    }

    fn truncate(&mut self, limit: usize) {
        // The sort is stable, so words with equal scores stay in order of id.
        self.candidates.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        if let Some(&(_, score)) = self.candidates.get(limit) {
            self.threshold = score;
        }
        self.candidates.truncate(limit);
    }
}

#[cfg(test)]
mod tests {
    use super::select_top_words;
    use crate::random::Random;

    #[test]
    fn matches_a_full_sort_with_many_ties_and_zeros() {
        let mut random = Random::keyed(1, []);
        let entries: Vec<_> =
            (0..900).map(|index| (index / 3, index % 3, random.next_below(8) as f32)).collect();
        for limit in [1, 2, 7, 100, 1000] {
            let actual = select_top_words(entries.iter().copied(), 4, limit);
            for topic in 0..4 {
                let positive = entries.iter().filter(|entry| entry.1 == topic && entry.2 > 0.0);
                let mut expected: Vec<_> = positive.map(|&(word, _, score)| (word as u32, score)).collect();
                expected.sort_unstable_by_key(|&(word, score)| (-score as i32, word));
                expected.truncate(limit);
                assert_eq!(actual.row(topic), expected, "topic {topic}, limit {limit}");
            }
        }
    }
}
