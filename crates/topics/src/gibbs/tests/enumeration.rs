//! The exact kernel must visit each joint assignment with its posterior probability, which is computed by
//! enumerating all assignments.

use super::*;

const SWEEP_COUNT: usize = 150_000;
/// The total variation distance due to sampling noise is about 0.01.
const TOLERANCE: f64 = 0.025;

fn build_linked_corpus() -> Vec<Language> {
    vec![build_language(3, &[(0, &[0, 1, 0]), (1, &[2])]), build_language(2, &[(0, &[1]), (2, &[1])])]
}

/// Reads the topics of all tokens as the digits of a number in base `topic_count`, least significant first.
fn encode_state(assignments: &[Vec<u16>], topic_count: usize) -> usize {
    assignments.iter().flatten().rev().fold(0, |state, &topic| state * topic_count + usize::from(topic))
}

fn decode_state(mut state: usize, corpus: &[Language], topic_count: usize) -> Vec<Vec<u16>> {
    let mut pop_digit = |_| {
        let topic = state % topic_count;
        state /= topic_count;
        topic as u16
    };
    corpus.iter().map(|language| (0..language.token_count()).map(&mut pop_digit).collect()).collect()
}

fn compute_posterior(corpus: &[Language], alpha: &[f64], beta: f64) -> Vec<f64> {
    let token_count: usize = corpus.iter().map(Language::token_count).sum();
    let compute_joint = |state| {
        let counts = ReferenceCounts::new(corpus, alpha.len(), &decode_state(state, corpus, alpha.len()));
        counts.log_joint(alpha, &vec![beta; corpus.len()]).exp()
    };
    let joints: Vec<f64> = (0..alpha.len().pow(token_count as u32)).map(compute_joint).collect();
    let total: f64 = joints.iter().sum();
    joints.iter().map(|joint| joint / total).collect()
}

/// Returns the total variation distance between a sampler's state frequencies and `expected`.
fn measure_distance(corpus: &[Language], alpha: &[f64], beta: f64, expected: &[f64]) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let settings = Settings { beta, ..build_settings(alpha.len(), Kernel::Exact, 1) };
    let mut sampler = Sampler::new(corpus, Transfers::default(), &settings);
    sampler.alpha = alpha.to_vec();
    let mut frequencies = vec![0.0; expected.len()];
    pool.install(|| {
        for _ in 0..SWEEP_COUNT {
            sampler.sweep();
            frequencies[encode_state(&sampler.assignments(corpus), alpha.len())] += 1.0 / SWEEP_COUNT as f64;
        }
    });
    frequencies.iter().zip(expected).map(|(a, b)| (a - b).abs()).sum::<f64>() / 2.0
}

fn assert_matches_posterior(corpus: &[Language], alpha: &[f64], beta: f64) {
    let distance = measure_distance(corpus, alpha, beta, &compute_posterior(corpus, alpha, beta));
    assert!(distance < TOLERANCE, "total variation distance is {distance}, expected less than {TOLERANCE}");
}

#[test]
fn lda_matches_the_posterior() {
    let corpus = [build_language(3, &[(0, &[0, 1, 0]), (1, &[2, 1]), (2, &[]), (3, &[0])])];
    assert_matches_posterior(&corpus, &[0.3, 0.8], 0.2);
}

#[test]
fn doclink_matches_the_posterior() {
    assert_matches_posterior(&build_linked_corpus(), &[0.3, 0.8], 0.2);
}

#[test]
fn three_languages_and_three_topics_match_the_posterior() {
    let corpus = [
        build_language(2, &[(0, &[0, 1])]),
        build_language(1, &[(0, &[0])]),
        build_language(2, &[(0, &[1]), (1, &[1])]),
    ];
    assert_matches_posterior(&corpus, &[0.2, 0.5, 0.1], 0.3);
}

#[test]
fn topics_in_several_chunks_match_the_posterior() {
    let alpha: Vec<f64> =
        (0..35).map(|topic| if topic % 16 == 2 { 0.2 + topic as f64 / 30.0 } else { 0.002 }).collect();
    assert_matches_posterior(&[build_language(2, &[(0, &[0, 1]), (1, &[0])])], &alpha, 0.4);
}

#[test]
fn the_oracle_detects_a_missing_link_or_a_wrong_prior() {
    let linked = build_linked_corpus();
    let expected = compute_posterior(&linked, &[0.3, 0.8], 0.2);
    let mut unlinked = linked.clone();
    unlinked[1].tuples[0] = 3;
    assert!(measure_distance(&unlinked, &[0.3, 0.8], 0.2, &expected) > 2.0 * TOLERANCE);
    assert!(measure_distance(&linked, &[0.3, 0.8], 0.4, &expected) > 2.0 * TOLERANCE);
    assert!(measure_distance(&linked, &[0.4, 0.7], 0.2, &expected) > 2.0 * TOLERANCE);
}
