//! IBM Model 1 (Brown et al. 1993), trained in both directions and initialized with Dice scores.
//!
//! The E-step divides a target token `b` among the words `a` of its source unit in proportion to
//! `n_a * t(b|a)`. The NULL word is replaced by a background term `BACKGROUND_WEIGHT * N * p(b)`, where `N`
//! is the length of the source unit and `p(b)` is the relative frequency of `b`.

use std::ops::Range;

use crosstopic_sparse::CsrMatrix;
use rayon::prelude::*;

use super::bitext::{Bitext, UnitKind};
use super::candidates::{CandidateLimits, select_candidates};
use super::cooccurrences::Cooccurrences;
use super::word_counts::WordCounts;

const BACKGROUND_WEIGHT: f32 = 0.1;

/// The candidate limits and the number of EM iterations.
#[derive(Clone, Copy)]
pub struct Ibm1Config {
    limits: CandidateLimits,
    iteration_count: usize,
}

impl Ibm1Config {
    const LINES: Self =
        Self { limits: CandidateLimits { max_per_word: 40, min_cooccurrences: 1 }, iteration_count: 3 };
    /// Requires two co-occurrences, because two words of whole documents often co-occur once by chance.
    pub const RECURRING_PAIRS: Self =
        Self { limits: CandidateLimits { max_per_word: 20, min_cooccurrences: 2 }, iteration_count: 5 };
    /// Accepts a single co-occurrence. In search, an uncertain translation of a rare word is better than
    /// none.
    pub const ALL_PAIRS: Self = Self { limits: Self::LINES.limits, iteration_count: 5 };

    pub fn for_unit_kind(unit_kind: UnitKind) -> Self {
        match unit_kind {
            UnitKind::Line => Self::LINES,
            UnitKind::Document => Self::RECURRING_PAIRS,
        }
    }
}

/// Returns the word pairs with a weight of at least `min_weight`. The weight of a pair is the geometric mean
/// of its expected counts in the two directions.
pub fn align_words(bitext: Bitext, config: Ibm1Config, min_weight: f32) -> CsrMatrix {
    let Bitext { units: [first, second], vocabulary_sizes: [first_size, second_size], .. } = bitext;
    let (first, second) = rayon::join(
        move || WordCounts::new(&first, first_size),
        move || WordCounts::new(&second, second_size),
    );
    let dice = select_candidates(&first, &second, config.limits);
    // The directions run sequentially, because the co-occurrence index of one takes most of the memory.
    let forward = run_em(&first, &second, dice.transposed(second_size), config.iteration_count);
    let backward = run_em(&second, &first, dice, config.iteration_count);
    drop((first, second));

    let (forward, mut weights) = (forward.transposed(first_size), CsrMatrix::default());
    for word in 0..first_size {
        let counts = forward.row(word).zip(backward.row(word));
        let means =
            counts.map(|((translation, forward), (_, backward))| (translation, (forward * backward).sqrt()));
        weights.push_row(means.filter(|&(_, weight)| weight >= min_weight));
    }
    weights
}

/// The state of a source word `a` during the E-step of a target word `b`. The expected count `c(a, b)` is the
/// product of the two fields.
struct Candidate {
    /// `t(b|a)`.
    probability: f32,
    /// The sum over units of `n_a * n_b / Z`, where `Z` normalizes the alignment of `b` in the unit.
    scale: f32,
}

/// Returns the expected counts `c(a, b)`, starting from the initial `counts`. The matrix has a row for each
/// target word `b`, so that the E-step of a word accesses only one row.
fn run_em(
    source: &WordCounts,
    target: &WordCounts,
    mut counts: CsrMatrix,
    iteration_count: usize,
) -> CsrMatrix {
    let target_token_count: f64 = target.unit_lengths.iter().copied().map(f64::from).sum();
    let blocks = Cooccurrences::build_blocks(source, target, &counts);
    let CsrMatrix { offsets, columns, values } = &mut counts;
    let entry_range = |words: &Range<usize>| offsets[words.start] as usize..offsets[words.end] as usize;
    for _ in 0..iteration_count {
        // M-step: t(b|a) = c(a, b) / sum over b of c(a, b).
        let mut totals = vec![f32::MIN_POSITIVE; source.vocabulary_size()];
        columns.iter().zip(&*values).for_each(|(&a, count)| totals[a as usize] += count);

        // E-step: each task overwrites the rows of its block.
        let mut remaining = &mut values[..];
        let tasks = blocks
            .iter()
            .map(|block| (block, take_prefix(&mut remaining, entry_range(&block.target_words).len())));
        tasks.par_bridge().for_each_init(Vec::new, |candidates, (block, mut block_counts)| {
            let mut units = block.units();
            for b in block.target_words.clone() {
                let source_words = &columns[entry_range(&(b..b + 1))];
                let row_counts = take_prefix(&mut block_counts, source_words.len());
                let initialize = |(&a, count): (&u32, &f32)| Candidate {
                    probability: count / totals[a as usize],
                    scale: 0.0,
                };
                candidates.clear();
                candidates.extend(source_words.iter().zip(&*row_counts).map(initialize));
                let candidates = &mut candidates[..];

                let frequency: f32 = target.by_word.row(b).map(|(_, n_b)| n_b).sum();
                let background = BACKGROUND_WEIGHT * frequency / target_token_count as f32;
                for ((unit, n_b), cooccurring) in target.by_word.row(b).zip(&mut units) {
                    let mass: f32 = cooccurring.clone().map(|(a, n_a)| n_a * candidates[a].probability).sum();
                    let normalized = n_b / (mass + background * source.unit_lengths[unit]);
                    cooccurring.for_each(|(a, n_a)| candidates[a].scale += n_a * normalized);
                }
                for (count, candidate) in row_counts.iter_mut().zip(candidates) {
                    *count = candidate.probability * candidate.scale;
                }
            }
        });
    }
    counts
}

fn take_prefix<'a>(values: &mut &'a mut [f32], length: usize) -> &'a mut [f32] {
    values.split_off_mut(..length).expect("the offsets are within the matrix")
}
