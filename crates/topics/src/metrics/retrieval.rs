//! Cross-language retrieval by topic proportions.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::compute_mean;

/// Returns the precision at 1 of retrieving each document's translation by Hellinger distance,
/// averaged over both directions. A translation that ties with `n - 1` other documents scores `1/n`.
///
/// `first` and `second` hold `topic_count` proportions for each document, concatenated. Document
/// `d` of one is the translation of document `d` of the other.
pub fn compute_hellinger_precision(mut first: Vec<f64>, mut second: Vec<f64>, topic_count: usize) -> f64 {
    assert_eq!(first.len(), second.len(), "linked documents come in pairs");
    // The squared Hellinger distance is 1 minus the dot product of the square roots.
    first.iter_mut().chain(&mut second).for_each(|proportion| *proportion = proportion.sqrt());
    let score_queries = |queries: &[f64], candidates: &[f64]| -> Vec<f64> {
        let pairs = queries.par_chunks_exact(topic_count).zip(candidates.par_chunks_exact(topic_count));
        pairs.map(|(query, translation)| score_query(query, translation, candidates)).collect()
    };
    compute_mean(score_queries(&first, &second).into_iter().chain(score_queries(&second, &first)))
}

/// Returns 0 if a candidate is nearer than `translation`, which is one of the `candidates`, and
/// otherwise the reciprocal of the number that are equally near.
fn score_query(query: &[f64], translation: &[f64], candidates: &[f64]) -> f64 {
    let compute_similarity = |candidate: &[f64]| query.iter().zip(candidate).map(|(a, b)| a * b).sum::<f64>();
    let translation_similarity = compute_similarity(translation);
    let mut tie_count = 0;
    for candidate in candidates.chunks_exact(query.len()) {
        match compute_similarity(candidate).total_cmp(&translation_similarity) {
            Ordering::Greater => return 0.0,
            Ordering::Equal => tie_count += 1,
            Ordering::Less => {}
        }
    }
    1.0 / f64::from(tie_count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_directions_are_averaged() {
        // Both documents of `first` are nearest to their translations, but one of `second` is not.
        let (first, second) = (vec![1.0, 0.0, 0.0, 1.0], vec![0.9, 0.1, 0.6, 0.4]);
        assert_eq!(compute_hellinger_precision(first, second, 2), 0.75);
    }

    #[test]
    fn identical_documents_score_at_chance() {
        assert_eq!(compute_hellinger_precision(vec![0.5; 8], vec![0.5; 8], 2), 0.25);
    }
}
