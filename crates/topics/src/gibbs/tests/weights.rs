//! The topic weights of the kernels against the scalar formula, on a fixed state.

use fearless_simd::dispatch;

use super::*;
use crate::gibbs::dense::DenseKernel;
use crate::gibbs::document_transfer::DocumentTransfer;
use crate::gibbs::lanes::LANES;
use crate::gibbs::sparse::{LaneState, SparseKernel};
use crate::gibbs::totals::TopicTotals;
use crate::gibbs::transfer_strength::compute_cosine_ratio;
use crate::gibbs::vocabulary_slice::WordCounts;
use crate::gibbs::word_lists::SLOTS_PER_LINE;
use crate::simd::{Chunk, WIDTH};

const KERNELS: [Kernel; 2] = [Kernel::Dense, Kernel::Sparse];
const BETA: f64 = 0.05;

type BuildTransfers = fn(&[Language]) -> Transfers;
const NO_TRANSFERS: BuildTransfers = |_| Transfers::default();

/// A sampler with one block per language, after five sweeps.
struct Fixture {
    corpus: Vec<Language>,
    transfers: Transfers,
    sampler: Sampler,
    counts: ReferenceCounts,
}

impl Fixture {
    fn new(kernel: Kernel, topic_count: usize, build_transfers: BuildTransfers) -> Self {
        let corpus = generate_corpus(5, 40, 15);
        let transfers = build_transfers(&corpus);
        let settings = Settings { beta: BETA, ..build_settings(topic_count, kernel, 1) };
        let mut sampler = Sampler::new(&corpus, transfers.clone(), &settings);
        sampler.alpha = (0..topic_count).map(|topic| 0.05 + 0.01 * (topic % 7) as f64).collect();
        run_sweeps(&mut sampler, 5);
        let counts = ReferenceCounts::from_sampler(&sampler, &corpus);
        Self { corpus, transfers, sampler, counts }
    }

    fn tokens(&self, language: usize) -> &[Token] {
        &self.sampler.languages[language].slices[0].blocks[0]
    }

    /// Returns the numerator of the word factor, indexed by topic and word: the word's count, its incoming
    /// counts and its prior.
    fn compute_word_numerators(&self, language: usize) -> Vec<Vec<f64>> {
        let halves = &self.sampler.forest.halves;
        let mut numerators = self.counts.words[language].clone();
        for word in 0..VOCABULARY_SIZE {
            let paths: Vec<_> = halves[language].iter().flat_map(|half| half.partner_paths(word)).collect();
            numerators.iter_mut().for_each(|row| row[word] += BETA * (2 * paths.len()).max(1) as f64);
            let incoming =
                paths.into_iter().flat_map(|path| halves[1 - language][0].outgoing_counts.row(path));
            incoming.for_each(|(topic, count)| numerators[topic][word] += f64::from(count));
        }
        numerators
    }

    /// Returns the document factor and the word factor of `token` for each topic, by the scalar formula.
    fn compute_factors(
        &self,
        language: usize,
        word_numerators: &[Vec<f64>],
        token: Token,
    ) -> Vec<(f64, f64)> {
        let (state, tuple) = (&self.sampler.languages[language], token.document as usize);
        let word = state.slices[0].word_ids[token.word as usize] as usize;
        let document = self.corpus[language].tuples.iter().position(|&id| id as usize == tuple).unwrap();
        let length = self.corpus[language].documents.row(document).len() as f64;
        let tuple_counts = &self.counts.tuples[tuple];
        let compute_for_topic = |(topic, numerators): (usize, &Vec<f64>)| {
            let excluded = f64::from(topic == usize::from(token.topic));
            let links =
                self.transfers.soft_links.get(language).into_iter().flat_map(|links| links.row(document));
            let linked_count: f64 =
                links.map(|(target, delta)| f64::from(delta) * self.counts.tuples[target][topic]).sum();
            let selector = self.transfers.chi.map_or(1.0, |chi| {
                let document_count =
                    state.tokens().filter(|&(g, _, k)| (g, usize::from(k)) == (tuple, topic)).count() as f64;
                (document_count - excluded + chi * length / 2.0)
                    / (tuple_counts[topic] - excluded + chi * tuple_counts.iter().sum::<f64>() / 2.0)
            });
            (
                (tuple_counts[topic] - excluded + linked_count + self.sampler.alpha[topic]) * selector,
                (numerators[word] - excluded) / (numerators.iter().sum::<f64>() - excluded),
            )
        };
        word_numerators.iter().enumerate().map(compute_for_topic).collect()
    }

    /// Returns the topic weights of a token of the first language, by the scalar formula.
    fn compute_expected_weights(&self, word_numerators: &[Vec<f64>], token: Token) -> Vec<f64> {
        self.compute_factors(0, word_numerators, token).iter().map(|(a, b)| a * b).collect()
    }

    /// Returns the kernel's topic weights for each token of a step of the first language.
    fn compute_actual_weights(&mut self, level: Level, step: &[Token; LANES]) -> Vec<Vec<f64>> {
        let alpha = self.sampler.build_alpha_row();
        match self.sampler.split_documents(0, &alpha) {
            (state, DocumentGroups::Shared(mut groups)) => run_kernel(level, state, groups.remove(0), step),
            (state, DocumentGroups::WithSelector(mut groups)) => {
                Selector::refresh_caches(&mut groups, level, alpha.len());
                run_kernel(level, state, groups.remove(0), step)
            }
        }
    }
}

fn build_totals(state: &LanguageState) -> TopicTotals {
    let prior_sum: f64 = state.slices[0].word_priors.iter().map(|&prior| f64::from(prior)).sum();
    TopicTotals::new(&state.topic_totals, prior_sum as f32)
}

/// Recovers the weight at `index` from running sums down the columns of a row-major matrix.
fn recover_weight(cumulative_weights: &[Chunk], column_count: usize, index: usize) -> f64 {
    let previous = index.checked_sub(column_count).map_or(0.0, |above| cumulative_weights.at(above));
    f64::from(cumulative_weights.at(index) - previous)
}

fn run_kernel(
    level: Level,
    state: &LanguageState,
    documents: impl DocumentTransfer,
    step: &[Token; LANES],
) -> Vec<Vec<f64>> {
    let (word_priors, totals) = (&state.slices[0].word_priors, &mut build_totals(state));
    let topic_count = state.topic_totals.len();
    let (current_weights, mut weights): (_, Vec<Vec<f64>>) = match &mut state.slices[0].counts.clone() {
        WordCounts::Dense(table) => {
            let mut cumulative = Table::zeros(LANES, topic_count);
            let kernel = DenseKernel { documents, word_counts: &mut table.chunks, word_priors, totals };
            let current_weights = dispatch!(level, simd => {
                kernel.compute_topic_weights(simd, cumulative.width, step, &mut cumulative.chunks)
            });
            let recover_row = |row| (0..topic_count).map(|topic| recover_weight(row, WIDTH, topic)).collect();
            (current_weights, cumulative.rows().map(recover_row).collect())
        }
        WordCounts::Sparse(word_lists) => {
            let kernel = SparseKernel { documents, word_lists, word_priors, totals };
            let mut lanes = LaneState::new(topic_count);
            dispatch!(level, simd => _ = kernel.compute_topic_weights(simd, step, &mut lanes));
            let sum_buckets = |(lane, token): (usize, &Token)| {
                let coefficients =
                    (0..topic_count).map(|topic| f64::from(lanes.coefficients.row(lane).at(topic)));
                let prior = f64::from(lanes.smoothing_weights.0[lane])
                    / coefficients.clone().sum::<f64>().max(1e-300);
                let mut weights: Vec<f64> = coefficients.map(|coefficient| coefficient * prior).collect();
                let lines = word_lists.lines(token.word as usize);
                for index in 0..lines.len() * SLOTS_PER_LINE {
                    let (topic, _) = word_lists.entry(lines.start * SLOTS_PER_LINE + index);
                    weights[topic] +=
                        recover_weight(lanes.cumulative_weights.row(lane), SLOTS_PER_LINE, index);
                }
                weights
            };
            (lanes.current_weights, step.iter().enumerate().map(sum_buckets).collect())
        }
    };
    for ((weights, token), current_weight) in weights.iter_mut().zip(step).zip(current_weights.0) {
        weights[usize::from(token.topic)] += f64::from(current_weight);
    }
    weights
}

#[test]
fn every_weight_matches_the_formula() {
    let cases = [1, 5, 16, 17, 33, 100, 1000].map(|topic_count| (topic_count, NO_TRANSFERS)).into_iter();
    let cases = cases.chain([3, 17].map(|topic_count| (topic_count, build_all_transfers as BuildTransfers)));
    for (kernel, (topic_count, build_transfers)) in
        cases.flat_map(|case| KERNELS.map(|kernel| (kernel, case)))
    {
        let mut fixture = Fixture::new(kernel, topic_count, build_transfers);
        fixture.sampler.apply_transfers(0, &fixture.sampler.build_alpha_row());
        let word_numerators = fixture.compute_word_numerators(0);
        let steps = fixture.tokens(0).as_chunks().0.to_vec();
        for (step, (_, level)) in steps.iter().zip(supported_levels().into_iter().cycle()) {
            for (&token, actual) in step.iter().zip(fixture.compute_actual_weights(level, step)) {
                let expected = fixture.compute_expected_weights(&word_numerators, token);
                // A weight is recovered as the difference of two sums, so it has their rounding error.
                let rounding_error = 2e-7 * expected.iter().sum::<f64>();
                for (actual, expected) in actual.iter().zip(expected) {
                    assert!(
                        (actual - expected).abs() <= 1e-5 * expected + rounding_error,
                        "{kernel:?}, {topic_count} topics: weight {actual}, expected {expected}"
                    );
                }
            }
        }
    }
}

#[test]
fn draw_frequencies_match_the_weights() {
    const DRAW_COUNT: usize = 10_000;
    // A length of 11 leaves five lanes unused.
    let cases = [(3, 16), (20, 16), (40, 11), (130, 16)].into_iter();
    for (kernel, (topic_count, length)) in cases.flat_map(|case| KERNELS.map(|kernel| (kernel, case))) {
        let fixture = Fixture::new(kernel, topic_count, NO_TRANSFERS);
        let (state, priors) = (&fixture.sampler.languages[0], &fixture.sampler.build_alpha_row());
        let step = &fixture.tokens(0)[3 * LANES..][..length];
        let mut frequencies = vec![vec![0.0; topic_count]; length];
        for draw in 0..DRAW_COUNT {
            let mut slice = state.slices[0].clone();
            slice.blocks[0] = step.to_vec();
            let counts = &mut fixture.sampler.tuple_topic_counts.chunks.clone();
            let documents = SharedCounts { counts, priors, prior_stride: 0 };
            slice.sweep_block(
                Level::new(),
                0,
                documents,
                &mut build_totals(state),
                &mut Random::keyed(9, [draw]),
            );
            for (token, frequencies) in slice.blocks[0].iter().zip(&mut frequencies) {
                frequencies[usize::from(token.topic)] += 1.0;
            }
        }
        let word_numerators = fixture.compute_word_numerators(0);
        for (&token, frequencies) in step.iter().zip(frequencies) {
            let weights = fixture.compute_expected_weights(&word_numerators, token);
            let total: f64 = weights.iter().sum();
            for (weight, actual) in weights.iter().zip(frequencies) {
                let expected = DRAW_COUNT as f64 * weight / total;
                assert!(
                    (actual - expected).abs() < 5.0 * expected.sqrt() + 3.0,
                    "{actual} draws, expected {expected}"
                );
            }
        }
    }
}

#[test]
fn transfer_strength_matches_the_definition() {
    let compute_cosine = |a: &[f64], b: &[f64]| {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
    };
    for build_transfers in [NO_TRANSFERS, build_all_transfers] {
        for kernel in KERNELS {
            let mut fixture = Fixture::new(kernel, 17, build_transfers);
            let mut strengths = Vec::new();
            for language in 0..2 {
                let word_numerators = fixture.compute_word_numerators(language);
                for &token in fixture.tokens(language) {
                    let factors = fixture.compute_factors(language, &word_numerators, token);
                    let weights: Vec<_> = factors.iter().map(|(a, b)| a * b).collect();
                    let (a, b): (Vec<_>, Vec<_>) = factors.into_iter().unzip();
                    strengths.push(compute_cosine(&a, &weights) / compute_cosine(&b, &weights));
                }
            }
            let expected = strengths.iter().sum::<f64>() / strengths.len() as f64;
            let actual = fixture.sampler.compute_transfer_strength();
            assert!((actual - expected).abs() < 1e-6, "{kernel:?}: strength {actual}, expected {expected}");
        }
    }
}

#[test]
fn cosine_ratio_is_one_for_equal_factors_and_at_least_one_for_a_constant_word_factor() {
    let mut random = Random::keyed(1, []);
    for length in 1..100 {
        let factors: Vec<_> = (0..length).map(|_| 0.01 + 100.0 * random.next_uniforms()[0]).collect();
        assert!((compute_cosine_ratio(factors.iter().map(|&a| (a, a))) - 1.0).abs() < 5e-13);
        assert!(compute_cosine_ratio(factors.iter().map(|&a| (a, 0.3))) > 1.0 - 1e-12);
    }
}
