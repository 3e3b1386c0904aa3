//! The partition of one language's tokens into P x P blocks of (document group, vocabulary slice).
//!
//! The P blocks of a diagonal share no document and no word, so threads can sweep them in parallel.
//! P depends on the corpus and not on the thread count, which therefore affects no draw.

use std::cmp::Reverse;
use std::ops::Range;

use super::Token;
use crate::corpus::Language;

const MAX_PARTITIONS: usize = 32;
/// Every diagonal ends with a thread barrier, whose cost a block must be large enough to amortise.
const MIN_BLOCK_TOKENS: usize = 8192;
/// A fragment is the tokens of one document in one slice. The document's row of counts is loaded again
/// for each fragment, so a fragment needs at least this many tokens on average.
const MIN_FRAGMENT_TOKENS: usize = 8;
/// Wider rows cost more to load, so a fragment also needs one token per this many topics.
const TOPICS_PER_FRAGMENT_TOKEN: usize = 48;

/// Where the counts of a word are stored.
#[derive(Clone, Copy, Default)]
pub struct WordLocation {
    pub slice: u32,
    /// The index of the word within the slice.
    pub index: u32,
}

/// Returns P: the largest power of two that satisfies the minimum block and fragment sizes.
pub fn choose_partition_count(language: &Language, topic_count: usize) -> usize {
    let token_count = language.token_count();
    let block_limit = (token_count / MIN_BLOCK_TOKENS).isqrt();
    let fragment_tokens = MIN_FRAGMENT_TOKENS.max(topic_count / TOPICS_PER_FRAGMENT_TOKEN);
    let fragment_limit = (token_count / (fragment_tokens * language.tuples.len().max(1))).max(2);
    1 << block_limit.min(fragment_limit).clamp(1, MAX_PARTITIONS).ilog2()
}

/// Partitions the tuples into consecutive groups with about equal token counts in `language`. Returns
/// `bounds`, where group `g` holds the tuples `bounds[g]..bounds[g + 1]`.
pub fn partition_tuples(language: &Language, tuple_count: usize, group_count: usize) -> Vec<usize> {
    let mut offsets = vec![0; tuple_count + 1];
    for (tuple, words) in language.iter() {
        offsets[tuple + 1] = words.len();
    }
    for tuple in 0..tuple_count {
        offsets[tuple + 1] += offsets[tuple];
    }
    let find_start =
        |group| offsets.partition_point(|&offset| offset < offsets[tuple_count] * group / group_count);
    (0..group_count).map(find_start).chain([tuple_count]).collect()
}

/// Returns the word ids of each vocabulary slice. In descending order of frequency, each word goes to
/// the slice with the fewest tokens so far.
pub fn partition_words(frequencies: &[usize], slice_count: usize) -> Vec<Vec<u32>> {
    let mut words: Vec<u32> = (0..frequencies.len() as u32).collect();
    words.sort_by_key(|&word| Reverse(frequencies[word as usize]));
    let mut slices = vec![(0, Vec::new()); slice_count];
    for word in words {
        let (token_count, words) =
            slices.iter_mut().min_by_key(|(token_count, _)| *token_count).expect("slice_count is positive");
        *token_count += frequencies[word as usize];
        words.push(word);
    }
    slices.into_iter().map(|(_, words)| words).collect()
}

/// Inverts the result of [`partition_words`].
pub fn locate_words(slice_words: &[Vec<u32>], vocabulary_size: usize) -> Vec<WordLocation> {
    let mut locations = vec![WordLocation::default(); vocabulary_size];
    for (slice, words) in (0..).zip(slice_words) {
        for (index, &word) in (0..).zip(words) {
            locations[word as usize] = WordLocation { slice, index };
        }
    }
    locations
}

/// Partitions the tokens of the document group `tuples` into one block for each slice.
pub fn partition_tokens(
    language: &Language,
    tuples: Range<usize>,
    word_locations: &[WordLocation],
    slice_count: usize,
) -> Vec<Vec<Token>> {
    let documents = language.iter().filter(|(tuple, _)| tuples.contains(tuple));
    let mut block_sizes = vec![0; slice_count];
    for &word in documents.clone().flat_map(|(_, words)| words) {
        block_sizes[word_locations[word as usize].slice as usize] += 1;
    }
    let mut blocks: Vec<_> = block_sizes.into_iter().map(Vec::with_capacity).collect();
    for (tuple, words) in documents {
        let document = (tuple - tuples.start) as u32;
        for WordLocation { slice, index } in words.iter().map(|&word| word_locations[word as usize]) {
            blocks[slice as usize].push(Token { word: index, document, topic: 0 });
        }
    }
    blocks
}
