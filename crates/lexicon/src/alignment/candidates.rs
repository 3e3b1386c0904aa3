//! Selects the word pairs that IBM Model 1 considers. The set of all co-occurring pairs would not fit in
//! memory.

use crosstopic_sparse::CsrMatrix;

use super::blocks::map_word_blocks;
use super::word_counts::WordCounts;

#[derive(Clone, Copy)]
pub struct CandidateLimits {
    /// The maximum number of candidates that a word selects.
    pub max_per_word: usize,
    /// The minimum number of units in which the two words of a pair co-occur.
    pub min_cooccurrences: u32,
}

/// Returns `Dice(a, b) = 2 * units with both / (units with a + units with b)`, with a row for each `a` of
/// `first`, for the pairs in which either word is among the other's top candidates.
pub fn select_candidates(first: &WordCounts, second: &WordCounts, limits: CandidateLimits) -> CsrMatrix {
    let (forward, backward) = rayon::join(
        || select_top_targets(first, second, limits),
        || select_top_targets(second, first, limits).transposed(first.vocabulary_size()),
    );
    forward.view().merged(backward.view(), f32::max)
}

fn select_top_targets(source: &WordCounts, target: &WordCounts, limits: CandidateLimits) -> CsrMatrix {
    let blocks = map_word_blocks(
        source.vocabulary_size(),
        || CooccurrenceCounter::new(target),
        |counter, words| {
            let mut block = CsrMatrix::default();
            for word in words {
                let (units, _) = source.by_word.row_slices(word);
                if units.len() >= limits.min_cooccurrences as usize {
                    counter.push_top_targets(units, target, limits, &mut block);
                }
                block.end_row();
            }
            block
        },
    );
    CsrMatrix::concat(&blocks)
}

/// Buffers for counting the target words that co-occur with one source word.
struct CooccurrenceCounter {
    /// For each target word, the number of units that it shares with the source word and its total unit
    /// count.
    unit_counts: Vec<[u32; 2]>,
    /// The target words whose shared unit count is not zero.
    touched: Vec<u32>,
    /// Each key has the bits of the Dice score above the complement of the word id, so that a larger key is a
    /// better candidate and ties go to the smaller id.
    sort_keys: Vec<u64>,
}

impl CooccurrenceCounter {
    fn new(target: &WordCounts) -> Self {
        let unit_counts =
            (0..target.vocabulary_size()).map(|word| [0, target.by_word.row(word).len() as u32]);
        Self {
            unit_counts: unit_counts.collect(),
            touched: vec![0; target.vocabulary_size() + 1],
            sort_keys: Vec::new(),
        }
    }

    /// Appends to the current row of `output` the top candidates of the source word that occurs in `units`.
    ///
    /// Both loops write unconditionally and advance the index conditionally, because a branch would be
    /// unpredictable.
    fn push_top_targets(
        &mut self,
        units: &[u32],
        target: &WordCounts,
        limits: CandidateLimits,
        output: &mut CsrMatrix,
    ) {
        let (unit_counts, touched, mut touched_count) = (&mut self.unit_counts[..], &mut self.touched[..], 0);
        for &unit in units {
            for &word in target.by_unit.row_slices(unit as usize).0 {
                let shared_count = &mut unit_counts[word as usize][0];
                touched[touched_count] = word;
                touched_count += usize::from(*shared_count == 0);
                *shared_count += 1;
            }
        }

        self.sort_keys.resize(self.sort_keys.len().max(touched_count), 0);
        let (keys, mut key_count) = (&mut self.sort_keys[..], 0);
        for &word in &touched[..touched_count] {
            let [shared_count, total_count] = &mut unit_counts[word as usize];
            let shared_count = std::mem::take(shared_count);
            let dice = 2.0 * shared_count as f32 / (units.len() as u32 + *total_count) as f32;
            keys[key_count] = u64::from(dice.to_bits()) << 32 | u64::from(!word);
            key_count += usize::from(shared_count >= limits.min_cooccurrences);
        }

        if key_count > limits.max_per_word {
            keys[..key_count].select_nth_unstable_by(limits.max_per_word, |a, b| b.cmp(a));
        }
        let top_keys = &mut keys[..key_count.min(limits.max_per_word)];
        top_keys.sort_unstable_by_key(|&key| !key as u32);
        top_keys
            .iter()
            .for_each(|&key| output.push(!key as u32 as usize, f32::from_bits((key >> 32) as u32)));
    }
}
