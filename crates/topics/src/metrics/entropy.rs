//! Corpus entropy: how evenly a word is spread over documents (Hao and Paul, section 6.4.2).

use std::mem;

use crosstopic_sparse::{RaggedArray, ln};

/// Returns the entropy of each word, or `None` for a word that is in no document.
///
/// The distribution is `q_d = x_d / S`, where `x_d = count(w, d) / N_d` and `S = sum_d x_d`. Its
/// entropy is `ln S - sum_d(x_d * ln x_d) / S`.
pub fn compute_corpus_entropy(documents: &RaggedArray, vocabulary_size: usize) -> Vec<Option<f64>> {
    let mut counts = vec![0_u32; vocabulary_size];
    let mut sums = vec![(0.0, 0.0); vocabulary_size];
    for words in documents.iter() {
        words.iter().for_each(|&word| counts[word as usize] += 1);
        for &word in words {
            // Resetting the count skips the word's later tokens, and clears it for the next document.
            let count = mem::take(&mut counts[word as usize]);
            if count > 0 {
                let frequency = f64::from(count) / words.len() as f64;
                let (total, weighted_log) = &mut sums[word as usize];
                *total += frequency;
                *weighted_log += frequency * ln(frequency);
            }
        }
    }
    let to_entropy = |(total, weighted_log): (f64, f64)| {
        (total > 0.0).then(|| (ln(total) - weighted_log / total).max(0.0))
    };
    sums.into_iter().map(to_entropy).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entropy_matches_its_definition() {
        let documents = [vec![0, 1, 2, 2], vec![1, 1, 2, 3, 3, 3, 3, 3], vec![1, 3, 3, 3], vec![]];
        let entropies = compute_corpus_entropy(&documents.into_iter().collect(), 5);
        let expected = [0.0, 3_f64.ln(), -0.8 * 0.8_f64.ln() - 0.2 * 0.2_f64.ln()];
        for (entropy, expected) in entropies.iter().zip(expected) {
            assert!((entropy.unwrap() - expected).abs() < 1e-12);
        }
        assert_eq!(entropies[4], None);
    }
}
