//! Tests of private state: the SIMD math functions, the topic ratios, and bit-identical results at every
//! SIMD level. `test/reference/em.test.ts` has the oracles that both engines must pass.

use crosstopic_sparse::RaggedArray;
use fearless_simd::{Level, dispatch, prelude::*};
use special::Gamma;

use super::{DirichletTree, Initialization, Similarity, VariationalEm, clusters};
use crate::corpus::Language;
use crate::functions::{digamma, exp, ln};
use crate::random::Random;
use crate::simd::{Chunk, supported_levels};
use crate::table::{Row, Table};

const DOCUMENT_COUNT: u32 = 150;

/// Generates documents of 1 to 120 tokens, each drawn from one of five overlapping ranges of words.
fn generate_language(seed: u64) -> Language {
    let mut random = Random::keyed(seed, []);
    let mut generate_document = |index: u32| {
        (0..=random.next_below(120))
            .map(|_| (index + seed as u32) % 5 * 100 + random.next_below(150) as u32)
            .collect::<Vec<_>>()
    };
    let documents = (0..DOCUMENT_COUNT).map(&mut generate_document).collect();
    Language { vocabulary_size: 550, documents, tuples: (0..DOCUMENT_COUNT).collect() }
}

/// Creates a maximally unbalanced tree: the children of an inner node are the previous one and a topic.
fn create_caterpillar_tree(topic_count: u32) -> DirichletTree {
    let leaf_parents = (0..topic_count).map(|topic| topic_count + topic.max(1) - 1);
    let parents: Vec<_> = leaf_parents.chain(topic_count + 1..2 * topic_count - 1).collect();
    DirichletTree { priors: vec![0.3; parents.len()], parents }
}

/// Trains every language independently, from the same initialization.
fn train_languages(corpus: &[Language], topic_count: u32, level: Level) -> VariationalEm {
    let documents: Vec<_> = (0..DOCUMENT_COUNT).collect();
    let mut em = VariationalEm::new(corpus, create_caterpillar_tree(topic_count), 0.01, level);
    for language in 0..corpus.len() {
        em.add_documents(language, &documents);
        em.perturb_topics(language, 1);
        for _ in 0..3 {
            em.run_e_step(language, &documents, Initialization::ColdStart);
            em.run_m_step(language);
        }
    }
    em
}

fn create_clusters() -> RaggedArray {
    [0..1, 1..10, 10..DOCUMENT_COUNT].into_iter().collect()
}

/// Returns the log topic ratio of each language after the projection of the second cluster.
fn compute_log_topic_ratios(language_seeds: [u64; 2]) -> Vec<Vec<f32>> {
    let em = train_languages(&language_seeds.map(generate_language), 5, Level::new());
    let members = [create_clusters(), create_clusters()];
    let mut cluster = em.load_cluster(&members, 1);
    clusters::project_onto_constraint(em.level, &em.prior, &em.languages, &mut cluster, 0.25);
    cluster.iter().map(|members| (0..5).map(|topic| members.log_topic_ratio.at(topic)).collect()).collect()
}

#[test]
fn simd_functions_match_libm() {
    for step in 0..4000 {
        let (x, exponent) = (libm::powf(10.0, step as f32 / 200.0 - 10.0), step as f32 / -100.0);
        let [actual_ln, actual_digamma, actual_exp] = dispatch!(Level::new(), simd => {
            let (x, exponent) = (Chunk([x; 16]).load(simd), Chunk([exponent; 16]).load(simd));
            [ln(x), digamma(x), exp(exponent)].map(|result| f64::from(result.to_array()[0]))
        });
        let is_close =
            |actual: f64, expected: f64| (actual - expected).abs() < 1e-6 * expected.abs().max(1.0);
        assert!(is_close(actual_ln, libm::log(x.into())), "ln {x}");
        assert!(is_close(actual_digamma, f64::from(x).digamma()), "digamma {x}");
        assert!((actual_exp / libm::exp(exponent.into()) - 1.0).abs() < 3e-6, "exp {exponent}");
    }
}

#[test]
fn results_are_bit_identical_at_every_simd_level_and_thread_count() {
    let run_all_steps = |topic_count, level, thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| {
            let documents: Vec<_> = (0..DOCUMENT_COUNT).collect();
            let mut em = train_languages(&[1, 2].map(generate_language), topic_count, level);
            em.update_prior(0, &documents);
            let nearest = em.find_nearest_seeds(1, &documents[20..], &documents[..20], Similarity::Cosine);
            let gaps = em.run_constrained_e_step(&[create_clusters(), create_clusters()], 0.25);
            let objective_terms = [em.run_m_step(0), em.compute_lower_bound(0, &documents)];
            (em.compute_word_topic_counts(), em.tree().clone(), nearest, gaps, objective_terms)
        })
    };
    for topic_count in [2, 16, 35] {
        let expected = run_all_steps(topic_count, Level::baseline(), 1);
        for (name, level) in supported_levels() {
            assert!(run_all_steps(topic_count, level, 3) == expected, "{name}, {topic_count} topics");
        }
    }
}

#[test]
fn identical_languages_have_log_topic_ratios_of_zero() {
    assert_eq!(compute_log_topic_ratios([1, 1]), [[0.0; 5]; 2]);
}

#[test]
fn swapping_the_languages_negates_the_log_topic_ratios() {
    let (forward, backward) = (compute_log_topic_ratios([1, 2]), compute_log_topic_ratios([2, 1]));
    assert!(forward[0].iter().any(|log_ratio| log_ratio.abs() > 0.1));
    assert_eq!(backward[0], forward[0].iter().map(|log_ratio| -log_ratio).collect::<Vec<_>>());
}

#[test]
fn one_hot_documents_are_assigned_to_the_first_matching_seed() {
    // Seeds 0..40 cover topics 0..20 twice. Documents 40..60 cover them in reverse, and 60 is empty.
    let mut counts = Table::zeros(61, 20);
    (0..40).for_each(|seed| *counts.row_mut(seed).at_mut(seed % 20) = 3.0);
    (40..60).for_each(|document| *counts.row_mut(document).at_mut(59 - document) = 7.0);
    let (seeds, documents): (Vec<_>, Vec<_>) = ((0..40).collect(), (40..61).collect());
    let expected: Vec<_> = (0..20).rev().map(|seed| (seed, 1.0)).chain([(0, -1.0)]).collect();
    for similarity in [Similarity::Dot, Similarity::Cosine] {
        let actual = clusters::find_nearest_seeds(Level::new(), &counts, 20, &documents, &seeds, similarity);
        assert_eq!(actual, expected);
    }
}
