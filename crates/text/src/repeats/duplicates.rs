//! Exact and near duplicates.
//!
//! A document is compared, by its word trigrams, with at most `KEY_COUNT` earlier representatives, which a MinHash
//! sketch selects (one-permutation hashing: Li, Owen and Zhang 2012). Duplicates are never indexed, so the time is
//! linear however many copies a text has, and no chain of small edits joins two different texts.

use foldhash::{HashMap, HashSet};

use super::token_keys::{TokenKey, TokenKind, extend_hash};

const BIN_COUNT: usize = 16;
/// Two documents with Jaccard similarity `J` share none of their keys with probability `(1 - J)^KEY_COUNT`.
const KEY_COUNT: usize = 8;
const EMPTY_BIN: u32 = u32::MAX;

/// A label such as "Breaking news:" has at most this many words.
const MAX_LABEL_WORDS: usize = 3;
/// A label, or the truncated word before a final ellipsis, is ignored only if this many words remain.
const MIN_BODY_WORDS: usize = 10;
/// A text is a duplicate of one that contains it, if it has this many trigrams and this fraction of the other's.
const MIN_CONTAINED_TRIGRAMS: usize = 4;
const MIN_CONTAINED_FRACTION: f64 = 0.7;
/// Two texts may differ in this fraction of their trigrams, less `EDIT_OFFSET`. That allows one replaced word
/// from 43 words and five in 100, and none in a short text, where it is usually the variable of a template.
const MAX_EDITED_FRACTION: f64 = 0.35;
const EDIT_OFFSET: f64 = 10.0;

/// Returns the hashes of the words, numbers and dates of `document`.
pub(super) fn list_words(document: &[u32], keys: &[TokenKey]) -> Vec<u64> {
    let (mut words, mut word_count) = (vec![0; document.len()], 0);
    // Punctuation is unpredictable, so it is overwritten instead of being skipped by a branch.
    for &token in document {
        let key = keys[token as usize];
        words[word_count] = key.hash;
        word_count += usize::from(key.is_text());
    }
    words.truncate(word_count);
    words
}

/// Returns the hashes of the word trigrams of `document`, without its label and its truncated last word.
pub(super) fn list_trigrams(document: &[u32], keys: &[TokenKey]) -> Vec<u64> {
    hash_trigrams(list_words(document, keys), document, keys)
}

/// Like [`list_trigrams`], with the result of [`list_words`] in `words`.
pub(super) fn hash_trigrams(mut words: Vec<u64>, document: &[u32], keys: &[TokenKey]) -> Vec<u64> {
    let get_kind = |&token: &u32| keys[token as usize].kind;
    let suffix = document.iter().rev().take_while(|&&token| !keys[token as usize].is_text()).map(get_kind);
    let ends_with_ellipsis = suffix.clone().any(|kind| kind == TokenKind::Ellipsis)
        || suffix.filter(|&kind| kind == TokenKind::Terminator).count() >= 3;
    if ends_with_ellipsis && words.len() > MIN_BODY_WORDS {
        words.pop();
    }
    let (mut word_count, mut label_length) = (0, 0);
    for &token in document {
        word_count += usize::from(keys[token as usize].is_text());
        if word_count > MAX_LABEL_WORDS || word_count + MIN_BODY_WORDS > words.len() {
            break;
        }
        if get_kind(&token) == TokenKind::Colon {
            label_length = word_count;
        }
    }
    let trigram_count = words.len().saturating_sub(label_length + 2);
    for index in 0..trigram_count {
        let trigram = &words[label_length + index..][..3];
        words[index] = extend_hash(trigram[0].rotate_left(19) ^ trigram[1], trigram[2]);
    }
    words.truncate(trigram_count);
    words
}

#[derive(Clone, Copy)]
pub(super) struct Sketch {
    /// The minimum trigram hash in each bin.
    bins: [u32; BIN_COUNT],
    trigram_count: u32,
}

impl Sketch {
    pub fn new(trigrams: &[u64]) -> Self {
        let mut bins = [EMPTY_BIN; BIN_COUNT];
        for &hash in trigrams {
            let bin = &mut bins[(hash >> 60) as usize];
            *bin = (*bin).min((hash >> 28) as u32);
        }
        Self { bins, trigram_count: trigrams.len() as u32 }
    }

    fn list_keys(&self) -> impl Iterator<Item = u32> {
        let groups = self.bins.chunks(BIN_COUNT / KEY_COUNT);
        let minima = groups.map(|group| group.iter().copied().fold(EMPTY_BIN, u32::min));
        // Minima are small, so the index of the group goes into the high bits.
        (0u32..)
            .zip(minima)
            .filter(|&(_, key)| key != EMPTY_BIN)
            .map(|(group, key)| key ^ group.reverse_bits())
    }

    /// Returns whether the lengths are similar, and two fifths of the occupied bins are equal. The least similar
    /// near duplicates have two thirds on average.
    fn is_similar(&self, other: &Self) -> bool {
        let lengths = [self.trigram_count, other.trigram_count].map(u64::from);
        if 5 * lengths[0].min(lengths[1]) < 3 * lengths[0].max(lengths[1]) {
            return false;
        }
        let bins =
            self.bins.iter().zip(&other.bins).filter(|&(&first, &second)| first.min(second) != EMPTY_BIN);
        5 * bins.clone().filter(|(first, second)| first == second).count() >= 2 * bins.count()
    }
}

/// The distinct trigrams of a document.
pub(super) struct TrigramSet {
    trigrams: HashSet<u64>,
    /// Whether a third of the trigrams recur. Such texts can have equal sets without being copies.
    is_repetitive: bool,
}

impl TrigramSet {
    pub fn new(trigrams: &[u64]) -> Self {
        let set: HashSet<u64> = trigrams.iter().copied().collect();
        Self { is_repetitive: 3 * set.len() < 2 * trigrams.len(), trigrams: set }
    }

    pub fn contains(&self, trigram: u64) -> bool {
        self.trigrams.contains(&trigram)
    }

    pub fn len(&self) -> usize {
        self.trigrams.len()
    }

    pub fn is_near_duplicate(&self, other: &Self) -> bool {
        let shared = self.trigrams.intersection(&other.trigrams).count();
        let union = self.len() + other.len() - shared;
        let is_contained = shared == self.len().min(other.len())
            && shared >= MIN_CONTAINED_TRIGRAMS
            && shared as f64 >= MIN_CONTAINED_FRACTION * union as f64;
        let is_edited = (union - shared) as f64 <= MAX_EDITED_FRACTION * union as f64 - EDIT_OFFSET;
        !self.is_repetitive && !other.is_repetitive && (is_contained || is_edited)
    }
}

/// A partition of documents into sets of duplicates. The representative of a set is its first document.
pub(super) struct DuplicateSets {
    /// For each document, itself or an earlier duplicate.
    parents: Vec<u32>,
}

impl DuplicateSets {
    pub fn new(document_count: usize) -> Self {
        Self { parents: (0..document_count as u32).collect() }
    }

    /// Each merge adds at most one step to the path, and there is a fixed number of merges.
    pub fn find_representative(&self, mut document: u32) -> u32 {
        while self.parents[document as usize] != document {
            document = self.parents[document as usize];
        }
        document
    }

    pub fn is_representative(&self, document: u32) -> bool {
        self.parents[document as usize] == document
    }

    /// Merges the documents that have equal hashes. `hashes` has representatives in ascending order.
    pub fn merge_equal(&mut self, hashes: impl IntoIterator<Item = (u32, u64)>) {
        let mut first_documents = HashMap::default();
        for (document, hash) in hashes {
            self.parents[document as usize] = *first_documents.entry(hash).or_insert(document);
        }
    }

    /// Merges each of `documents`, which are representatives in ascending order, with the first earlier one that has
    /// a similar sketch and for which `is_duplicate` holds.
    pub fn merge_similar(
        &mut self,
        documents: &[u32],
        sketches: &[Sketch],
        is_duplicate: impl Fn(u32, u32) -> bool,
    ) {
        let mut document_by_key = HashMap::<u32, u32>::default();
        document_by_key.reserve(documents.len() * KEY_COUNT);
        let mut candidates = Vec::with_capacity(KEY_COUNT);
        for &document in documents {
            let sketch = &sketches[document as usize];
            candidates.clear();
            candidates.extend(sketch.list_keys().filter_map(|key| document_by_key.get(&key).copied()));
            candidates.sort_unstable();
            candidates.dedup();
            let is_match = |&&candidate: &&u32| {
                sketch.is_similar(&sketches[candidate as usize]) && is_duplicate(candidate, document)
            };
            match candidates.iter().find(is_match) {
                Some(&representative) => self.parents[document as usize] = representative,
                None => sketch.list_keys().for_each(|key| _ = document_by_key.entry(key).or_insert(document)),
            }
        }
    }
}
