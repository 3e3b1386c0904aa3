//! Lines that repeat across documents, such as footers and notices.
//!
//! The unit is the *sentence*: the tokens up to a line break or a sentence terminator. Two sentences are equal if
//! they have the same words, regardless of case, punctuation, URLs, numbers and dates.

use std::ops::Range;

use crosstopic_sparse::RaggedArray;
use foldhash::{HashMap, HashSet};

use super::attached_footers::{find_last_unmarked, list_suffixes, split_sentence};
use super::token_keys::{TokenKey, TokenKind, compute_token_keys, extend_hash};
use crate::tokens::{TokenizedCorpus, append_without_ranges};

/// A shorter sentence may be a heading, a common reply, or the part of a sentence that an abbreviation cuts off.
pub(super) const MIN_LONG_SENTENCE_WORDS: u32 = 5;
/// A long sentence is repeated if it occurs in 1 of this many documents, clamped to `LONG_THRESHOLDS`.
const DOCUMENTS_PER_LONG_OCCURRENCE: usize = 200;
const LONG_THRESHOLDS: (usize, usize) = (5, 20);
/// A short sentence is repeated if it occurs in 1 of this many documents, and in at least `MIN_SHORT_THRESHOLD`.
const DOCUMENTS_PER_SHORT_OCCURRENCE: usize = 20;
const MIN_SHORT_THRESHOLD: usize = 20;

#[derive(Clone, Debug)]
pub(super) struct Sentence {
    /// The indices of its tokens in the document.
    pub tokens: Range<u32>,
    /// The number of its words, not counting variables.
    pub word_count: u32,
    /// A hash of the sequence of its words.
    pub hash: u64,
    pub ends_line: bool,
    pub has_hashtag: bool,
}

impl Sentence {
    pub fn is_long(&self) -> bool {
        self.word_count >= MIN_LONG_SENTENCE_WORDS
    }

    pub fn get_tokens<'a>(&self, document: &'a [u32]) -> &'a [u32] {
        &document[self.tokens.start as usize..self.tokens.end as usize]
    }

    /// Returns a hash of the words that does not depend on their order. Model files store the results.
    pub fn hash_unordered(&self, document: &[u32], keys: &[TokenKey]) -> u64 {
        let keys = self.get_tokens(document).iter().map(|&token| keys[token as usize]);
        keys.filter(|key| key.kind == TokenKind::Word).fold(0, |sum, key| sum.wrapping_add(key.hash))
    }
}

/// Returns the sentences of `document` that have at least one word.
pub(super) fn split_sentences(document: &[u32], keys: &[TokenKey]) -> Vec<Sentence> {
    let is_variable = |index: usize| {
        document.get(index).is_some_and(|&token| keys[token as usize].kind == TokenKind::Variable)
    };
    let mut sentences: Vec<Sentence> = Vec::new();
    let (mut start, mut word_count, mut hash, mut has_hashtag) = (0, 0, 0, false);
    let kinds = document.iter().map(|&token| keys[token as usize]);
    for (index, key) in kinds.chain([TokenKey::without_text(TokenKind::LineBreak)]).enumerate() {
        match key.kind {
            TokenKind::Word => {
                (word_count, hash) = (word_count + 1, extend_hash(hash, key.hash));
                has_hashtag |= key.is_hashtag;
            }
            // The period of "3.5" or "3. März" does not end a sentence.
            TokenKind::Terminator if is_variable(index.wrapping_sub(1)) && is_variable(index + 1) => {}
            TokenKind::Terminator | TokenKind::Ellipsis | TokenKind::LineBreak => {
                let end = index as u32;
                if word_count > 0 {
                    sentences.push(Sentence {
                        tokens: start..end,
                        word_count,
                        hash,
                        ends_line: false,
                        has_hashtag,
                    });
                }
                if let (TokenKind::LineBreak, Some(last)) = (key.kind, sentences.last_mut()) {
                    last.ends_line = true;
                }
                (start, word_count, hash, has_hashtag) = (end + 1, 0, 0, false);
            }
            TokenKind::Variable | TokenKind::Colon | TokenKind::Ignored => {}
        }
    }
    sentences
}

/// Returns, for each of a document's `sentences`, whether it is a repeated line. A short sentence is one only if
/// the rest of its line is too, and never if it has a hashtag, which names the subject of a post.
pub(super) fn mark_repeated(sentences: &[Sentence], is_frequent: impl Fn(&Sentence) -> bool) -> Vec<bool> {
    let mut marks = vec![false; sentences.len()];
    let mut is_line_suffix = true;
    for (sentence, mark) in sentences.iter().zip(&mut marks).rev() {
        is_line_suffix |= sentence.ends_line;
        *mark = (is_line_suffix && !sentence.has_hashtag || sentence.is_long()) && is_frequent(sentence);
        is_line_suffix &= *mark;
    }
    marks
}

/// Returns the start and the end index of each of `sentences` whose mark is set, or nothing if all marks are. The
/// terminators are outside the ranges, so that the neighbours of a removed sentence do not form a phrase.
pub(super) fn list_removed_ranges(sentences: &[Sentence], marks: &[bool]) -> Vec<u32> {
    let has_other_text = marks.contains(&false);
    let removed = sentences.iter().zip(marks).filter(|&(_, &mark)| mark && has_other_text);
    removed.flat_map(|(sentence, _)| [sentence.tokens.start, sentence.tokens.end]).collect()
}

/// The numbers of documents in which a long and a short sentence must occur to be frequent.
#[derive(Clone, Copy)]
pub(super) struct Thresholds {
    pub long: usize,
    pub short: usize,
}

impl Thresholds {
    /// Neither threshold is lower than `min_documents`.
    pub fn new(document_count: usize, min_documents: usize) -> Self {
        let long =
            (document_count / DOCUMENTS_PER_LONG_OCCURRENCE).clamp(LONG_THRESHOLDS.0, LONG_THRESHOLDS.1);
        let short = (document_count / DOCUMENTS_PER_SHORT_OCCURRENCE).max(MIN_SHORT_THRESHOLD);
        Self { long: long.max(min_documents), short: short.max(min_documents) }
    }
}

/// Returns, by [`Sentence::hash`], the index of the first of `documents` that has each frequent sentence.
/// `sentences` has an item for every document of the corpus. No sentence is frequent in fewer than
/// `min_documents` documents.
pub(super) fn find_frequent_sentences(
    sentences: &[Vec<Sentence>],
    documents: &[u32],
    min_documents: usize,
) -> HashMap<u64, u32> {
    struct Occurrences {
        first_document: u32,
        last_document: u32,
        document_count: u32,
        word_count: u32,
    }
    let mut occurrences = HashMap::<u64, Occurrences>::default();
    let thresholds = Thresholds::new(documents.len(), min_documents);

    // Most sentences are unique. An upper bound on their counts keeps them out of the exact table.
    let all_sentences = documents.iter().flat_map(|&document| &sentences[document as usize]);
    let bit_count = all_sentences.clone().count().max(2).ilog2();
    let (mut bounds, mut total_word_count) = (vec![0u8; 1 << bit_count], 0);
    let get_slot = |hash: u64| (hash >> (64 - bit_count)) as usize;
    for sentence in all_sentences {
        let bound = &mut bounds[get_slot(sentence.hash)];
        *bound = bound.saturating_add(1);
        total_word_count += sentence.word_count as usize;
    }
    for &document in documents {
        for &Sentence { hash, word_count, .. } in &sentences[document as usize] {
            if usize::from(bounds[get_slot(hash)]) < thresholds.long.min(u8::MAX.into()) {
                continue;
            }
            let entry = occurrences.entry(hash).or_insert(Occurrences {
                first_document: document,
                last_document: document,
                document_count: 1,
                word_count,
            });
            entry.document_count +=
                u32::from(std::mem::replace(&mut entry.last_document, document) != document);
        }
    }

    let is_long = |entry: &Occurrences| entry.word_count >= MIN_LONG_SENTENCE_WORDS;
    occurrences.retain(|_, entry| {
        let threshold = if is_long(entry) { thresholds.long } else { thresholds.short };
        entry.document_count as usize >= threshold
    });
    // Frequent sentences that make up much of the corpus are its content if they are short, as in lists of keywords,
    // or if they have no fixed order, as in stock answers.
    let stock_sentences =
        find_reordered_sentences(sentences, documents, |hash| occurrences.contains_key(&hash));
    let mut remove_if_dominant = |is_selected: &dyn Fn(&u64, &Occurrences) -> bool| {
        let entries = occurrences.iter().filter(|(hash, entry)| is_selected(hash, entry));
        let word_count: usize =
            entries.map(|(_, entry)| entry.document_count as usize * entry.word_count as usize).sum();
        occurrences.retain(|hash, entry| 3 * word_count <= total_word_count || !is_selected(hash, entry));
    };
    remove_if_dominant(&|_, entry| !is_long(entry));
    remove_if_dominant(&|hash, _| stock_sentences.contains(hash));
    occurrences.into_iter().map(|(hash, entry)| (hash, entry.first_document)).collect()
}

/// Returns the hashes of the frequent sentences that occur both directly before and directly after the same other.
fn find_reordered_sentences(
    sentences: &[Vec<Sentence>],
    documents: &[u32],
    is_frequent: impl Fn(u64) -> bool,
) -> HashSet<u64> {
    let neighbors = documents.iter().flat_map(|&document| sentences[document as usize].array_windows());
    let pairs: HashSet<_> = neighbors
        .map(|[first, second]| (first.hash, second.hash))
        .filter(|&(first, second)| first != second && is_frequent(first) && is_frequent(second))
        .collect();
    pairs.iter().filter(|&&(first, second)| pairs.contains(&(second, first))).map(|pair| pair.0).collect()
}

/// The repeated lines that a model removes from new text. The hashes reveal neither text nor word order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineFilter {
    line_hashes: Vec<u64>,
    date_word_hashes: Vec<u64>,
}

impl LineFilter {
    pub fn new(mut line_hashes: Vec<u64>, mut date_word_hashes: Vec<u64>) -> Self {
        for hashes in [&mut line_hashes, &mut date_word_hashes] {
            hashes.sort_unstable();
            hashes.dedup();
        }
        Self { line_hashes, date_word_hashes }
    }

    /// Returns the order-independent hash of each line, in ascending order.
    pub fn line_hashes(&self) -> &[u64] {
        &self.line_hashes
    }

    /// Returns the hashes of the names of months and weekdays, in ascending order.
    pub fn date_word_hashes(&self) -> &[u64] {
        &self.date_word_hashes
    }

    /// Removes the lines from each document of `corpus` that also has other text.
    pub fn remove_lines(&self, mut corpus: TokenizedCorpus) -> TokenizedCorpus {
        if self.line_hashes.is_empty() {
            return corpus;
        }
        let mut documents = RaggedArray::default();
        for (document, ranges) in corpus.documents.iter().zip(self.find_ranges(&corpus).iter()) {
            append_without_ranges(document, ranges, &mut documents.values);
            documents.end_row();
        }
        corpus.documents = documents;
        corpus
    }

    /// Returns the union of `line_ranges` (see [`Repeats`](crate::Repeats)) and the ranges of the filter's lines.
    pub fn extend_ranges(&self, corpus: &TokenizedCorpus, line_ranges: Option<&RaggedArray>) -> RaggedArray {
        let own_ranges = self.find_ranges(corpus);
        let Some(line_ranges) = line_ranges else { return own_ranges };
        own_ranges.iter().zip(line_ranges.iter()).map(|(first, second)| unite_ranges(first, second)).collect()
    }

    fn find_ranges(&self, corpus: &TokenizedCorpus) -> RaggedArray {
        let keys = compute_token_keys(corpus, &self.date_word_hashes);
        let mut ranges = RaggedArray::default();
        for document in corpus.documents.iter() {
            let mut sentences = split_sentences(document, &keys);
            let is_line = |hash| self.line_hashes.binary_search(&hash).is_ok();
            let mark_lines = |sentences: &[Sentence]| {
                mark_repeated(sentences, |sentence| is_line(sentence.hash_unordered(document, &keys)))
            };
            let mut marks = mark_lines(&sentences);
            if let Some(index) = find_last_unmarked(&marks)
                && let Some(footer) = list_suffixes(&sentences[index], document, &keys)
                    .filter(|suffix| is_line(suffix.hash))
                    .last()
                && split_sentence(&mut sentences, &marks, footer, document, &keys)
            {
                marks = mark_lines(&sentences);
            }
            ranges.push_row(list_removed_ranges(&sentences, &marks));
        }
        ranges
    }
}

/// Each list has the start and the end of each of its ranges. Those of the result are disjoint and in ascending order.
fn unite_ranges(first: &[u32], second: &[u32]) -> Vec<u32> {
    let mut ranges = [first.as_chunks::<2>().0, second.as_chunks().0].concat();
    ranges.sort_unstable();
    let mut bounds: Vec<u32> = Vec::new();
    for [start, end] in ranges {
        match bounds.last_mut() {
            Some(last_end) if start <= *last_end => *last_end = end.max(*last_end),
            _ => bounds.extend([start, end]),
        }
    }
    bounds
}
