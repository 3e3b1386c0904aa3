//! Golden hashes of training and inference, at every SIMD level and on several thread counts.
//!
//! The hashes were recorded from release 0.1.0 on x86-64. Every platform must reproduce them, so a
//! mismatch means either a change of results or an operation whose rounding is platform-dependent.

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use crosstopic_topics::corpus::Language;
use crosstopic_topics::gibbs::{Kernel, Sampler, SeedPriors, Settings, Transfers, WordPairs};
use crosstopic_topics::inference::{Inference, Topics};
use crosstopic_topics::variational::{DirichletTree, Initialization, Similarity, TreePrior, VariationalEm};
use crosstopic_topics::{Level, supported_levels};

const VOCABULARY_SIZE: usize = 530;
const DOCUMENT_COUNT: u32 = 120;
const THREAD_COUNTS: [usize; 2] = [1, 3];

/// FNV-1a over 64-bit words.
struct Hasher(u64);

impl Hasher {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    fn write_integers<T: Copy + Into<u64>>(&mut self, values: &[T]) {
        for &value in values {
            self.0 = (self.0 ^ value.into()).wrapping_mul(0x0100_0000_01b3);
        }
    }

    fn write_floats<T: Copy + Into<f64>>(&mut self, values: &[T]) {
        for &value in values {
            self.write_integers(&[value.into().to_bits()]);
        }
    }

    fn write_matrices(&mut self, matrices: &[CsrMatrix]) {
        for matrix in matrices {
            self.write_integers(&matrix.offsets);
            self.write_integers(&matrix.columns);
            self.write_floats(&matrix.values);
        }
    }
}

/// Asserts that `compute_hash` returns `expected` at every SIMD level and thread count.
#[track_caller]
fn assert_golden_hash(case: &str, expected: u64, compute_hash: impl Fn(Level) -> u64 + Sync) {
    for thread_count in THREAD_COUNTS {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        for (level_name, level) in supported_levels() {
            let actual = pool.install(|| compute_hash(level));
            assert_eq!(actual, expected, "{case}, level {level_name}, thread count {thread_count}");
        }
    }
}

/// Generates two languages in which the documents of tuple `t` draw their words from theme `t % 10`.
/// Every fifth document of the second language is unlinked.
fn generate_corpus() -> Vec<Language> {
    // Knuth's MMIX generator, so that the input does not depend on the crate under test.
    let mut state = 1_u64;
    let mut next_below = |limit: u32| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as u32 % limit
    };
    let mut generate_language = |language: u32| {
        let tuples: Vec<u32> = (0..DOCUMENT_COUNT)
            .map(|index| if language == 1 && index % 5 == 0 { DOCUMENT_COUNT + index / 5 } else { index })
            .collect();
        let mut documents = RaggedArray::default();
        for tuple in &tuples {
            let length = 1 + next_below(80);
            documents.push_row((0..length).map(|_| {
                let limit = 1 + next_below(80);
                50 * (tuple % 10) + next_below(limit)
            }));
        }
        Language { vocabulary_size: VOCABULARY_SIZE, documents, tuples }
    };
    vec![generate_language(0), generate_language(1)]
}

fn build_matrix(row_count: usize, build_row: impl Fn(usize) -> Vec<(usize, f32)>) -> CsrMatrix {
    let mut matrix = CsrMatrix::default();
    for row in 0..row_count {
        build_row(row).into_iter().for_each(|(column, value)| matrix.push(column, value));
        matrix.end_row();
    }
    matrix
}

/// Builds the transfers of `method`, a list of names joined by `+`. DOCLINK needs only the tuples.
fn build_transfers(method: &str) -> Transfers {
    let tuple_count = (DOCUMENT_COUNT + DOCUMENT_COUNT / 5) as usize;
    let soft_links = build_matrix(DOCUMENT_COUNT as usize, |document| {
        (0..document % 3).map(|link| (document * 7 % 100 + 10 * link, 0.4)).collect()
    });
    let pairs = build_matrix(VOCABULARY_SIZE, |word| {
        (word..VOCABULARY_SIZE).take(word % 4).map(|target| (target, [1.0, 0.3][target % 2])).collect()
    });
    let pseudo_counts =
        build_matrix(VOCABULARY_SIZE, |word| Vec::from_iter((word % 50 == 0).then_some((word / 50, 20.0))));
    let initial_probabilities = build_matrix(tuple_count, |tuple| vec![(tuple % 10, 0.5)]);

    let mut transfers = Transfers::default();
    for name in method.split('+') {
        match name {
            "doclink" => {}
            "cbilda" => transfers.chi = Some(2.0),
            "softlink" => transfers.soft_links = vec![soft_links.clone(); 2],
            "voclink" => transfers.word_pairs = vec![WordPairs { languages: [0, 1], pairs: pairs.clone() }],
            "seeds" => {
                transfers.seeds = Some(SeedPriors {
                    pseudo_counts: vec![pseudo_counts.clone(); 2],
                    initial_probabilities: initial_probabilities.clone(),
                });
            }
            _ => panic!("unknown transfer {name}"),
        }
    }
    transfers
}

fn train_gibbs(method: &str, kernel: Kernel, topic_count: usize, level: Level) -> Sampler {
    let settings = Settings {
        topic_count,
        alpha: 0.1,
        beta: 0.01,
        seed: 1,
        kernel: Some(kernel),
        partition_count: Some(4),
        level,
    };
    let mut sampler = Sampler::new(&generate_corpus(), build_transfers(method), &settings);
    for _ in 0..3 {
        sampler.sweep();
        sampler.sweep();
        sampler.learn_priors();
        sampler.take_sample();
    }
    sampler
}

/// Returns each language's own plus transferred counts, averaged over the samples.
fn average_total_counts(sampler: &Sampler) -> Vec<CsrMatrix> {
    let snapshot = sampler.snapshot();
    let average = |(own, transferred): (&CsrMatrix, _)| {
        let mut means = own.plus(transferred);
        means.values.iter_mut().for_each(|count| *count /= snapshot.sample_count as f32);
        means
    };
    snapshot.sample_sums.iter().zip(&snapshot.transferred_sums).map(average).collect()
}

/// Each case is a method, a topic count and the expected hash.
#[track_caller]
fn assert_kernel_hashes(kernel: Kernel, cases: &[(&str, usize, u64)]) {
    for &(method, topic_count, expected) in cases {
        assert_golden_hash(&format!("{method}, {topic_count} topics"), expected, |level| {
            let sampler = train_gibbs(method, kernel, topic_count, level);
            let mut hasher = Hasher::new();
            hasher.write_integers(&sampler.assignments(&generate_corpus()).concat());
            hasher.write_matrices(&average_total_counts(&sampler));
            hasher.write_floats(sampler.alpha());
            hasher.write_floats(&sampler.beta());
            hasher.write_floats(&[sampler.log_likelihood()]);
            hasher.0
        });
    }
}

/// Builds a maximally unbalanced binary tree: each inner node holds the previous one and one topic.
fn build_caterpillar_tree(topic_count: u32) -> DirichletTree {
    let leaf_parents = (0..topic_count).map(|topic| topic_count + topic.max(1) - 1);
    let parents: Vec<_> = leaf_parents.chain(topic_count + 1..2 * topic_count - 1).collect();
    DirichletTree { priors: vec![0.3; parents.len()], parents }
}

#[test]
fn dense_kernel_matches_golden_hashes() {
    assert_kernel_hashes(
        Kernel::Dense,
        &[
            ("doclink", 12, 0x0df8_c974_db22_95be),
            ("cbilda", 20, 0x73cc_e10e_6741_c50e),
            ("softlink", 40, 0xace8_bb53_02b9_86df),
            ("voclink", 100, 0x3a83_8c56_c561_c5ba),
            ("seeds", 20, 0x6167_6219_e851_93e1),
            // Rows of more than 11 chunks take the loop that is not unrolled.
            ("cbilda+softlink+voclink+seeds", 200, 0x4c40_d951_2510_80a0),
        ],
    );
}

#[test]
fn sparse_kernel_matches_golden_hashes() {
    assert_kernel_hashes(
        Kernel::Sparse,
        &[
            ("doclink", 12, 0x08b5_6cf0_f235_b5fe),
            ("cbilda", 20, 0x0b3f_7a4f_84a8_9c58),
            ("softlink", 40, 0x1360_b773_af5b_9d8f),
            ("voclink", 100, 0x789d_9f11_2309_1ed4),
            ("seeds", 20, 0xa732_6a1b_af31_353e),
            ("cbilda+softlink+voclink+seeds", 300, 0xad04_ca1a_f09f_13c3),
        ],
    );
}

#[test]
fn exact_kernel_matches_golden_hashes() {
    assert_kernel_hashes(
        Kernel::Exact,
        &[
            ("doclink", 12, 0x89c7_7708_1e09_634e),
            ("cbilda+softlink+voclink+seeds", 40, 0x7a07_cf7e_e2a7_c203),
        ],
    );
}

#[test]
fn variational_em_matches_golden_hashes() {
    let documents: Vec<_> = (0..DOCUMENT_COUNT).collect();
    let clusters: RaggedArray = [0..1, 1..10, 10..DOCUMENT_COUNT].into_iter().collect();
    for (topic_count, expected) in [(5, 0x8592_4f5d_c706_304b), (35, 0xa14f_117a_f6f2_a501)] {
        assert_golden_hash(&format!("{topic_count} topics"), expected, |level| {
            let mut hasher = Hasher::new();
            let mut em =
                VariationalEm::new(&generate_corpus(), build_caterpillar_tree(topic_count), 0.01, level);
            for language in 0..2 {
                em.add_documents(language, &documents);
                em.perturb_topics(language, 1);
                for start in [Initialization::ColdStart, Initialization::ColdStart, Initialization::WarmStart]
                {
                    em.run_e_step(language, &documents, start);
                    hasher.write_floats(&[em.run_m_step(language)]);
                }
            }
            em.update_prior(0, &documents);
            for (index, similarity) in
                em.find_nearest_seeds(1, &documents[20..], &documents[..20], Similarity::Cosine)
            {
                hasher.write_floats(&[f64::from(index), f64::from(similarity)]);
            }
            hasher.write_floats(&em.run_constrained_e_step(&[clusters.clone(), clusters.clone()], 0.25));
            em.copy_topic_weights(1, &documents, 0, &documents);
            hasher.write_floats(&[em.run_m_step(1), em.compute_lower_bound(1, &documents)]);
            hasher.write_matrices(&em.compute_word_topic_counts());
            hasher.write_floats(&em.tree().priors);
            hasher.0
        });
    }
}

#[test]
fn inference_matches_golden_hashes() {
    let sampler = train_gibbs("doclink", Kernel::Dense, 35, Level::baseline());
    let topics =
        Topics::new(sampler.mean_word_topic_counts().remove(0), sampler.alpha().to_vec(), sampler.beta()[0]);
    let documents = generate_corpus().remove(1).documents;
    let prior = TreePrior::new(build_caterpillar_tree(35));
    let cases = [
        ("fold-in", Inference::FoldIn { iterations: 15 }, 0xa7d3_a859_99c7_a00c),
        ("sampled", Inference::Sampled { sweeps: 10, seed: 1 }, 0xb28c_a3f0_d681_0c38),
        ("variational", Inference::Variational { max_iterations: 20, prior }, 0xe560_d17c_0d55_e440),
    ];
    for (name, inference, expected) in cases {
        assert_golden_hash(name, expected, |level| {
            let mut hasher = Hasher::new();
            hasher.write_floats(&topics.infer(level, &documents, &inference));
            hasher.0
        });
    }
}
