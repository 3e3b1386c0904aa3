//! Properties that hold for every kernel, partition count, thread count and SIMD level.

use super::*;

const KERNELS: [Kernel; 3] = [Kernel::Dense, Kernel::Sparse, Kernel::Exact];

fn assert_counts_match_assignments(sampler: &Sampler, corpus: &[Language]) {
    let reference = ReferenceCounts::from_sampler(sampler, corpus);
    for (row, expected) in sampler.tuple_topic_counts.rows().zip(&reference.tuples) {
        let actual: Vec<_> = (0..sampler.alpha.len()).map(|topic| f64::from(row.at(topic))).collect();
        assert_eq!(actual, *expected);
    }
    for (state, expected) in sampler.languages.iter().zip(&reference.words) {
        let totals: Vec<i32> = expected.iter().map(|counts| counts.iter().sum::<f64>() as i32).collect();
        assert_eq!(state.topic_totals, totals);
        let counts = state.word_topic_counts();
        for word in 0..state.vocabulary_size() {
            let expected = expected.iter().map(|counts| counts[word] as f32).enumerate();
            assert!(counts.row(word).eq(expected.filter(|&(_, count)| count > 0.0)));
        }
    }
    let expected = reference.log_joint(sampler.alpha(), &sampler.beta());
    assert!((sampler.log_likelihood() - expected).abs() <= 1e-9 * expected.abs() + 1e-6);
}

fn sweep_and_check_counts(
    corpus: &[Language],
    transfers: Transfers,
    settings: &Settings,
    sweep_count: usize,
) {
    let mut sampler = Sampler::new(corpus, transfers, settings);
    for _ in 0..sweep_count {
        sampler.sweep();
        assert_counts_match_assignments(&sampler, corpus);
    }
}

#[test]
fn counts_match_assignments_on_random_corpora() {
    for (seed, topic_count) in (0..).zip([1, 2, 15, 16, 17, 33, 64, 65, 96, 100, 129, 1000].repeat(3)) {
        let mut random = Random::keyed(seed, []);
        let corpus = generate_corpus(seed, 2 + random.next_below(40) as u32, 1 + random.next_below(30));
        for kernel in KERNELS {
            let settings = Settings { seed, ..build_settings(topic_count, kernel, 1 + random.next_below(7)) };
            sweep_and_check_counts(&corpus, Transfers::default(), &settings, 3);
            sweep_and_check_counts(&corpus, build_all_transfers(&corpus), &settings, 3);
        }
    }
}

#[test]
fn counts_match_assignments_with_extreme_document_lengths_and_word_frequencies() {
    let long_document: Vec<u32> =
        (0..130_000).map(|token| if token < 100_000 { 7 } else { token % 50 }).collect();
    let corpus = [
        build_language(50, &[(0, &[]), (1, &long_document), (2, &[7, 3]), (3, &[])]),
        build_language(2, &[(3, &[]), (1, &[1])]),
    ];
    for topic_count in [1, 17, 33, 1000] {
        for (kernel, partition_count) in [(Kernel::Dense, 1), (Kernel::Dense, 4), (Kernel::Sparse, 4)] {
            let settings = build_settings(topic_count, kernel, partition_count);
            sweep_and_check_counts(&corpus, Transfers::default(), &settings, 2);
        }
    }
}

#[test]
fn assignment_counts_match_the_reference_counts() {
    let corpus = generate_corpus(9, 50, 20);
    let mut sampler = Sampler::new(&corpus, Transfers::default(), &build_settings(7, Kernel::Dense, 2));
    run_sweeps(&mut sampler, 3);
    sampler.learn_priors();
    let counts = AssignmentCounts::new(&corpus, &sampler.assignments(&corpus));
    let reference = ReferenceCounts::from_sampler(&sampler, &corpus);

    let list_nonzero =
        |row: Vec<f64>| row.into_iter().map(|n| n as f32).enumerate().filter(|e| e.1 > 0.0).collect();
    assert_eq!(counts.tuple_topic_counts, build_matrix(reference.tuples.iter().cloned().map(list_nonzero)));
    for (actual, expected) in counts.word_topic_counts.iter().zip(&reference.words) {
        assert_eq!(actual.transposed(7), build_matrix(expected.iter().cloned().map(list_nonzero)));
    }
    let (alpha, beta) = (sampler.alpha(), &sampler.beta());
    assert!((counts.log_likelihood(alpha, beta) / reference.log_joint(alpha, beta) - 1.0).abs() < 1e-12);
}

/// Trains on `thread_count` threads, and returns an FNV-1a hash of the assignments and the likelihood.
fn hash_run(corpus: &[Language], transfers: &Transfers, settings: &Settings, thread_count: usize) -> u64 {
    rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(|| {
        let mut sampler = Sampler::new(corpus, transfers.clone(), settings);
        for _ in 0..4 {
            run_sweeps(&mut sampler, 3);
            sampler.learn_priors();
        }
        let topics = sampler.assignments(corpus).concat().into_iter().map(u64::from);
        let values = topics.chain([sampler.log_likelihood().to_bits()]);
        values.fold(0xcbf29ce484222325, |hash, value| (hash ^ value).wrapping_mul(0x100000001b3))
    })
}

/// The hashes were recorded on x86-64, and every platform must reproduce them.
#[test]
fn draws_do_not_depend_on_the_thread_count_or_simd_level() {
    let corpus = generate_corpus(1, 200, 40);
    let (no_transfers, all_transfers) = (Transfers::default(), build_all_transfers(&corpus));
    let cases = [
        (Kernel::Dense, 20, &no_transfers, 610493223981949978),
        (Kernel::Dense, 130, &all_transfers, 9704536143899549943),
        (Kernel::Sparse, 40, &no_transfers, 2381352259188025077),
        (Kernel::Sparse, 300, &all_transfers, 13939573525325365454),
        (Kernel::Exact, 20, &all_transfers, 2089713853253769469),
    ];
    for (kernel, topic_count, transfers, expected) in cases {
        for (level_name, level) in supported_levels() {
            let settings = Settings { level, ..build_settings(topic_count, kernel, 4) };
            for thread_count in [1, 2, 5] {
                let actual = hash_run(&corpus, transfers, &settings, thread_count);
                assert_eq!(actual, expected, "{kernel:?}, level {level_name}, thread count {thread_count}");
            }
        }
    }
}

#[test]
fn lanes_and_partitions_reach_the_likelihood_of_exact_sampling() {
    let corpus = generate_corpus(2, 600, 40);
    let token_count: usize = corpus.iter().map(Language::token_count).sum();
    let measure_mean_likelihood = |kernel, partition_count| {
        let measure_likelihood = |seed| {
            let settings = Settings { seed, ..build_settings(20, kernel, partition_count) };
            let mut sampler = Sampler::new(&corpus, Transfers::default(), &settings);
            run_sweeps(&mut sampler, 150);
            sampler.log_likelihood() / token_count as f64
        };
        (0..4).map(measure_likelihood).sum::<f64>() / 4.0
    };
    let expected = measure_mean_likelihood(Kernel::Exact, 1);
    for (kernel, partition_count) in
        [(Kernel::Dense, 1), (Kernel::Dense, 4), (Kernel::Sparse, 1), (Kernel::Sparse, 4), (Kernel::Exact, 4)]
    {
        let actual = measure_mean_likelihood(kernel, partition_count);
        assert!(
            (actual - expected).abs() < 0.03,
            "{kernel:?}, {partition_count} partitions: log likelihood {actual}, expected {expected}"
        );
    }
}

#[test]
fn learned_priors_converge_to_a_local_maximum() {
    let corpus = generate_corpus(3, 100, 30);
    let mut sampler = Sampler::new(&corpus, Transfers::default(), &build_settings(10, Kernel::Sparse, 1));
    run_sweeps(&mut sampler, 50);
    for _ in 0..40 {
        let previous = sampler.log_likelihood();
        sampler.learn_priors();
        assert!(sampler.log_likelihood() >= previous - 1e-7);
    }
    let reference = ReferenceCounts::from_sampler(&sampler, &corpus);
    let scale_priors =
        |priors: &[f64], factor: f64| priors.iter().map(|prior| prior * factor).collect::<Vec<_>>();
    for (alpha_factor, beta_factor) in [(0.98, 1.0), (1.02, 1.0), (1.0, 0.98), (1.0, 1.02)] {
        let alpha = scale_priors(sampler.alpha(), alpha_factor);
        let beta = scale_priors(&sampler.beta(), beta_factor);
        assert!(reference.log_joint(&alpha, &beta) < sampler.log_likelihood());
    }
}

#[test]
fn samples_average_the_own_counts_only() {
    let corpus = generate_corpus(4, 30, 20);
    let mut sampler =
        Sampler::new(&corpus, build_all_transfers(&corpus), &build_settings(5, Kernel::Sparse, 2));
    let [first, second] = std::array::from_fn(|_| {
        sampler.sweep();
        sampler.take_sample();
        ReferenceCounts::from_sampler(&sampler, &corpus).words
    });
    for (language, means) in sampler.mean_word_topic_counts().iter().enumerate() {
        for word in 0..means.row_count() {
            let expected = (0..5).map(|topic| {
                (topic, ((first[language][topic][word] + second[language][topic][word]) / 2.0) as f32)
            });
            assert!(means.row(word).eq(expected.filter(|&(_, count)| count > 0.0)));
        }
    }
}

#[test]
fn transferred_counts_are_those_that_a_sweep_adds() {
    let corpus = generate_corpus(4, 30, 20);
    for kernel in KERNELS {
        let mut sampler = Sampler::new(&corpus, build_all_transfers(&corpus), &build_settings(5, kernel, 2));
        run_sweeps(&mut sampler, 2);
        sampler.take_sample();
        let (own, transferred) = (sampler.mean_word_topic_counts(), sampler.mean_transferred_counts());
        for (language, state) in sampler.languages.iter_mut().enumerate() {
            state.add_transferred_counts(&sampler.forest.list_incoming(language), 1.0);
            let transferred = transferred[language].as_ref().expect("every language has word pairs");
            assert_eq!(own[language].plus(transferred), state.word_topic_counts());
        }
    }
}

#[test]
fn no_counts_are_transferred_without_word_pairs() {
    let corpus = generate_corpus(4, 30, 20);
    let mut sampler = Sampler::new(&corpus, Transfers::default(), &build_settings(5, Kernel::Dense, 2));
    sampler.take_sample();
    assert_eq!(sampler.mean_transferred_counts(), vec![None; corpus.len()]);
}

#[test]
fn a_resumed_sampler_matches_an_uninterrupted_one() {
    let corpus = generate_corpus(6, 80, 25);
    let advance_and_snapshot = |sampler: &mut Sampler| {
        run_sweeps(sampler, 4);
        sampler.learn_priors();
        sampler.take_sample();
        sampler.snapshot()
    };
    for kernel in KERNELS {
        for transfers in [Transfers::default(), build_all_transfers(&corpus)] {
            let settings = build_settings(19, kernel, 3);
            let mut original = Sampler::new(&corpus, transfers.clone(), &settings);
            let mut resumed =
                Sampler::resume(&corpus, transfers, &settings, advance_and_snapshot(&mut original));
            assert_eq!(advance_and_snapshot(&mut resumed), advance_and_snapshot(&mut original));
        }
    }
}

#[test]
fn a_snapshot_is_independent_of_the_kernel_and_partition_count() {
    let corpus = generate_corpus(8, 80, 25);
    let mut original = Sampler::new(&corpus, Transfers::default(), &build_settings(19, Kernel::Dense, 3));
    run_sweeps(&mut original, 3);
    let settings = build_settings(19, Kernel::Sparse, 2);
    let resumed = Sampler::resume(&corpus, Transfers::default(), &settings, original.snapshot());
    let [actual, expected] =
        [resumed, original].map(|sampler| ReferenceCounts::from_sampler(&sampler, &corpus));
    assert_eq!(actual.tuples, expected.tuples);
    assert_eq!(actual.words, expected.words);
}

#[test]
fn computing_transfer_strength_does_not_affect_later_draws() {
    let corpus = generate_corpus(10, 60, 25);
    for kernel in KERNELS {
        let [mut measured, mut unmeasured] = std::array::from_fn(|_| {
            Sampler::new(&corpus, build_all_transfers(&corpus), &build_settings(19, kernel, 3))
        });
        measured.compute_transfer_strength();
        measured.sweep();
        unmeasured.sweep();
        assert_eq!(measured.snapshot(), unmeasured.snapshot());
    }
}

#[test]
fn every_token_of_a_translated_word_takes_exactly_one_path() {
    let corpus = generate_corpus(7, 60, 25);
    let mut transfers = build_all_transfers(&corpus);
    transfers.word_pairs[0].pairs.values.fill(1.0);
    let pairs = transfers.word_pairs[0].pairs.clone();
    let mut sampler = Sampler::new(&corpus, transfers, &build_settings(7, Kernel::Dense, 2));
    run_sweeps(&mut sampler, 3);

    let mut actual = vec![vec![0.0; VOCABULARY_SIZE]; 7];
    for (path, (word, _, _)) in pairs.entries().enumerate() {
        for (topic, count) in sampler.forest.halves[0][0].outgoing_counts.row(path) {
            actual[topic][word] += f64::from(count);
        }
    }
    let mut expected = ReferenceCounts::from_sampler(&sampler, &corpus).words.swap_remove(0);
    for untranslated_count in expected.iter_mut().flat_map(|counts| counts.iter_mut().step_by(4)) {
        *untranslated_count = 0.0;
    }
    assert_eq!(actual, expected);
}
