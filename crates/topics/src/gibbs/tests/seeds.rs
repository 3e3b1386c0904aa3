//! The priors derived from seed words, against their formulas evaluated by hand.

use super::*;

#[test]
fn rare_seed_words_get_scaled_pseudo_counts() {
    // Of 100 tokens, word 0 has 2 and word 1 has 98. An average topic has 50.
    let words: Vec<u32> = (0..100).map(|token| u32::from(token >= 2)).collect();
    let corpus = [build_language(2, &[(0, &words)])];
    let seed_words = build_matrix([vec![(0, 1.0)], vec![(1, 1.0)]]);
    let priors = SeedPriors::new(&corpus, vec![seed_words], 2, 0.25);
    // 0.25 * (50 - 5 * 2) = 10, and ceil(0.25 * 98) = 25.
    assert_eq!(priors.pseudo_counts, [build_matrix([vec![(0, 10.0)], vec![(1, 25.0)]])]);
}

#[test]
fn initial_probabilities_sum_seed_densities_over_a_tuple() {
    let corpus = [build_language(2, &[(0, &[0, 1, 1, 1]), (1, &[1])]), build_language(2, &[(0, &[0, 1])])];
    let seed_words = vec![build_matrix([vec![(0, 1.0)], vec![]]), build_matrix([vec![], vec![(2, 1.0)]])];
    let priors = SeedPriors::new(&corpus, seed_words, 3, 1.0);
    let expected = vec![(0, (0.25_f64 / 0.76) as f32), (2, (0.5_f64 / 0.76) as f32)];
    assert_eq!(priors.initial_probabilities, build_matrix([expected, vec![]]));
}
