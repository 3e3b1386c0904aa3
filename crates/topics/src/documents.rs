//! What a model or a checkpoint records about its training documents instead of their text.

use std::cmp::Reverse;

use crosstopic_sparse::RaggedView;

const FNV_OFFSET_BASIS: u32 = 0x811c_9dc5;
const FNV_PRIME: u32 = 0x0100_0193;

/// Returns a hash of each document, whose tokens are indices into `words`.
///
/// The hash depends on the text of the words, but not on their ids, which change when a vocabulary is
/// trimmed. Nor does it depend on their order, which could otherwise be recovered by trying the permutations
/// of a short document. Model files store the results, so this function is part of their format.
pub fn hash_documents<'a>(words: &[String], documents: impl Iterator<Item = &'a [u32]>) -> Vec<u32> {
    let word_hashes: Vec<_> = words.iter().map(|word| hash_word(word)).collect();
    documents.map(|tokens| hash_bag(tokens.iter().map(|&word| word_hashes[word as usize]))).collect()
}

/// What a model records of its training documents. Every list is in ascending order.
pub struct TrainingRecord<'a> {
    /// Results of [`hash_documents`].
    pub hashes: &'a [u32],
    /// The order-dependent hashes of version 1 of the model format.
    pub ordered_hashes: &'a [u32],
    /// A hash may cover only the first `n` words of the vocabulary, for an `n` in this list.
    pub earlier_vocabulary_sizes: &'a [u32],
}

/// Returns, for each document, the vocabulary size with which the model last counted it, or 0 if it never did.
pub fn find_training_documents(words: &[String], documents: RaggedView, record: &TrainingRecord) -> Vec<u32> {
    let word_hashes: Vec<_> = words.iter().map(|word| hash_word(word)).collect();
    let is_recorded = |tokens: &[u32]| {
        let hashes = || tokens.iter().map(|&word| word_hashes[word as usize]);
        record.hashes.binary_search(&hash_bag(hashes())).is_ok()
            || !record.ordered_hashes.is_empty()
                && record.ordered_hashes.binary_search(&hash_sequence(hashes())).is_ok()
    };
    let find_size = |tokens: &[u32]| {
        if is_recorded(tokens) {
            return words.len() as u32;
        }
        let mut tokens = tokens.to_vec();
        let matches_size = |&size: &u32| {
            let token_count = tokens.len();
            tokens.retain(|&word| word < size);
            // An empty remainder would match any empty training document.
            (1..token_count).contains(&tokens.len()) && is_recorded(&tokens)
        };
        record.earlier_vocabulary_sizes.iter().copied().rev().find(matches_size).unwrap_or(0)
    };
    documents.iter().map(find_size).collect()
}

/// Returns the number of tokens of each word, counting in each document only the ids below its item of `id_limits`.
pub fn count_words_below(documents: RaggedView, id_limits: &[u32], vocabulary_size: usize) -> Vec<u32> {
    let mut frequencies = vec![0; vocabulary_size];
    for (tokens, &limit) in documents.iter().zip(id_limits) {
        tokens.iter().filter(|&&word| word < limit).for_each(|&word| frequencies[word as usize] += 1);
    }
    frequencies
}

fn hash_word(word: &str) -> u32 {
    hash_sequence(word.encode_utf16().map(u32::from))
}

fn hash_bag(word_hashes: impl Iterator<Item = u32>) -> u32 {
    word_hashes.map(mix_bits).fold(FNV_OFFSET_BASIS, u32::wrapping_add)
}

/// The finalizer of MurmurHash3. Without it, sums of the hashes of similar words would often collide.
fn mix_bits(hash: u32) -> u32 {
    let hash = (hash ^ (hash >> 16)).wrapping_mul(0x85eb_ca6b);
    let hash = (hash ^ (hash >> 13)).wrapping_mul(0xc2b2_ae35);
    hash ^ (hash >> 16)
}

/// FNV-1a over 32-bit values, with an xorshift after each step so that the high bits affect the low ones.
fn hash_sequence(values: impl Iterator<Item = u32>) -> u32 {
    values.fold(FNV_OFFSET_BASIS, |hash, value| {
        let product = (hash ^ value).wrapping_mul(FNV_PRIME);
        product ^ (product >> 15)
    })
}

/// Returns, for each word id, whether it occurs in any of `documents`.
pub fn find_occurring_words<'a>(
    documents: impl Iterator<Item = &'a [u32]>,
    vocabulary_size: usize,
) -> Vec<bool> {
    let mut occurs = vec![false; vocabulary_size];
    documents.flatten().for_each(|&word| occurs[word as usize] = true);
    occurs
}

/// Returns the topic `assignments` of each document's tokens in order of word id, which hides the word order.
pub fn sort_assignments(documents: RaggedView, assignments: &[u16]) -> Vec<u16> {
    list_tokens_by_word(documents).map(|token| assignments[token]).collect()
}

/// The inverse of [`sort_assignments`].
pub fn unsort_assignments(documents: RaggedView, sorted_assignments: &[u16]) -> Vec<u16> {
    let mut assignments = vec![0; sorted_assignments.len()];
    list_tokens_by_word(documents)
        .zip(sorted_assignments)
        .for_each(|(token, &topic)| assignments[token] = topic);
    assignments
}

/// Yields the indices into `documents.values`, sorted by document, then by word id, then by position.
fn list_tokens_by_word(documents: RaggedView<'_>) -> impl Iterator<Item = usize> {
    documents.iter().zip(documents.offsets).flat_map(|(words, &start)| {
        let to_key = |(&word, token)| u64::from(word) << 32 | token;
        let mut keys: Vec<u64> = words.iter().zip(u64::from(start)..).map(to_key).collect();
        keys.sort_unstable();
        keys.into_iter().map(|key| key as u32 as usize)
    })
}

/// Returns the rank of each word by descending token count, and then by first occurrence. These are the word
/// ids of a version 1 checkpoint.
pub fn rank_words(tokens: &[u32], vocabulary_size: usize) -> Vec<i32> {
    let mut keys = vec![(Reverse(0), usize::MAX); vocabulary_size];
    for (position, &word) in tokens.iter().enumerate() {
        let (Reverse(count), first_position) = keys[word as usize];
        keys[word as usize] = (Reverse(count + 1), first_position.min(position));
    }
    let mut words: Vec<_> = (0..vocabulary_size).collect();
    words.sort_by_key(|&word| keys[word]);
    let mut ranks = vec![0; vocabulary_size];
    (0..).zip(words).for_each(|(rank, word)| ranks[word] = rank);
    ranks
}

#[cfg(test)]
mod tests {
    use crosstopic_sparse::RaggedArray;

    use super::*;

    const DOCUMENTS: [&[u32]; 4] = [&[], &[0, 1, 0], &[1, 0, 0], &[3, 1]];

    #[test]
    fn hashes_match_those_of_release_0_1_0() {
        let words = ["bank", "经济", "unused", "𠀀é"].map(String::from);
        let documents: RaggedArray = DOCUMENTS.map(<[u32]>::to_vec).into_iter().collect();
        // These are the hashes of documents 1, 0 and 3. Document 2 is a permutation of document 1.
        let ordered_hashes = &[0x1f9b_f1b6, 0x811c_9dc5, 0xce00_5f16];
        let record = TrainingRecord { hashes: &[], ordered_hashes, earlier_vocabulary_sizes: &[] };
        assert_eq!(find_training_documents(&words, documents.view(), &record), [4, 4, 0, 4]);
    }

    #[test]
    fn hashes_depend_on_the_words_and_not_on_their_order() {
        let words = ["bank", "经济", "unused", "𠀀é"].map(String::from);
        let hashes = hash_documents(&words, DOCUMENTS.into_iter());
        assert_eq!(hashes[1], hashes[2]);
        assert!(hashes[0] != hashes[1] && hashes[1] != hashes[3]);
    }

    #[test]
    fn assignments_are_sorted_by_word_within_each_document() {
        let documents: RaggedArray = DOCUMENTS.map(<[u32]>::to_vec).into_iter().collect();
        let assignments = [0, 1, 2, 3, 4, 5, 6, 7];
        let sorted = sort_assignments(documents.view(), &assignments);
        assert_eq!(sorted, [0, 2, 1, 4, 5, 3, 7, 6]);
        assert_eq!(unsort_assignments(documents.view(), &sorted), assignments);
    }

    #[test]
    fn words_with_equal_counts_are_ranked_by_first_occurrence() {
        assert_eq!(rank_words(&[2, 0, 1, 1], 3), [2, 0, 1]);
    }

    #[test]
    fn finds_the_words_of_the_given_documents() {
        assert_eq!(find_occurring_words(DOCUMENTS.into_iter(), 5), [true, true, false, true, false]);
        assert_eq!(find_occurring_words(DOCUMENTS[..1].iter().copied(), 2), [false, false]);
    }
}
