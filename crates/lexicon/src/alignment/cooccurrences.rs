//! An index of the units in which candidate pairs co-occur.
//!
//! Most source words of a unit are not candidates for a given target word. The index filters them out once,
//! instead of in every EM iteration.

use std::ops::Range;

use crosstopic_sparse::{CsrMatrix, RaggedArray};

use super::bitext::MAX_UNIT_TOKENS;
use super::blocks::map_word_blocks;
use super::word_counts::WordCounts;

/// A packed co-occurrence has the candidate's count in the unit in this many low bits, and the candidate's
/// position in the target word's row in the remaining bits.
const COUNT_BITS: u32 = MAX_UNIT_TOKENS.ilog2() + 1;
const NOT_A_CANDIDATE: u32 = u32::MAX;

/// The co-occurrences of a block of target words with their candidates.
pub struct Cooccurrences {
    pub target_words: Range<usize>,
    /// A row of packed co-occurrences for each unit of each target word.
    rows: RaggedArray,
}

impl Cooccurrences {
    /// `candidates` has a row of source words for each target word.
    pub fn build_blocks(source: &WordCounts, target: &WordCounts, candidates: &CsrMatrix) -> Vec<Self> {
        let create_scratch = || (vec![NOT_A_CANDIDATE; source.vocabulary_size()], RaggedArray::default());
        map_word_blocks(target.vocabulary_size(), create_scratch, |(positions, rows), target_words| {
            let (positions, mut packed) = (&mut positions[..], [0; MAX_UNIT_TOKENS]);
            for target_word in target_words.clone() {
                let (source_words, _) = candidates.row_slices(target_word);
                for (position, &word) in (0..NOT_A_CANDIDATE >> COUNT_BITS).zip(source_words) {
                    positions[word as usize] = position << COUNT_BITS;
                }
                for (unit, _) in target.by_word.row(target_word) {
                    let mut length = 0;
                    for (word, count) in source.by_unit.row(unit) {
                        // The write is unconditional, because a branch would be unpredictable.
                        packed[length] = positions[word] | count as u32;
                        length += usize::from(positions[word] != NOT_A_CANDIDATE);
                    }
                    rows.push_row(packed[..length].iter().copied());
                }
                source_words.iter().for_each(|&word| positions[word as usize] = NOT_A_CANDIDATE);
            }
            // The clone has no excess capacity, and the buffer is reused for the next block.
            let block = Self { target_words, rows: rows.clone() };
            rows.offsets.truncate(1);
            rows.values.clear();
            block
        })
    }

    /// Returns, for each unit of each target word, the candidates in that unit as `(position, count)`.
    pub fn units(&self) -> impl Iterator<Item = impl Iterator<Item = (usize, f32)> + Clone> {
        let unpack = |&packed: &u32| ((packed >> COUNT_BITS) as usize, (packed % (1 << COUNT_BITS)) as f32);
        self.rows.iter().map(move |row| row.iter().map(unpack))
    }
}
