//! Footers that follow the text without a line break or a sentence terminator, as they do where an export has
//! replaced line breaks with spaces.
//!
//! Such a footer starts within the last sentence that is not a repeated line. Splitting that sentence before a
//! frequent suffix makes the footer a sentence like any other.

use crosstopic_sparse::RaggedArray;
use foldhash::HashMap;

use super::lines::{MIN_LONG_SENTENCE_WORDS, Sentence, Thresholds, split_sentences};
use super::token_keys::{TokenKey, TokenKind};

/// A shorter suffix may be a common ending, so it must be as frequent as a short sentence.
const MIN_LONG_SUFFIX_WORDS: u32 = 12;
/// This bounds the work for a text without punctuation.
const MAX_SUFFIX_WORDS: usize = 100;
/// A suffix that is much rarer than a shorter one is another footer only if it has this many more words. Otherwise
/// it is the same footer after a common word.
const MIN_EXTENSION_WORDS: u32 = 4;

/// The last words of a sentence.
#[derive(Clone, Copy)]
pub(super) struct Suffix {
    /// The index of its first token in the document.
    start: u32,
    word_count: u32,
    /// What [`Sentence::hash_unordered`] returns for a sentence of these words.
    pub hash: u64,
}

/// Yields the suffixes of `sentence` that are as long as a long sentence, from the shortest.
pub(super) fn list_suffixes(
    sentence: &Sentence,
    document: &[u32],
    keys: &[TokenKey],
) -> impl Iterator<Item = Suffix> {
    let tokens = sentence.tokens.clone().rev().map(|index| (index, keys[document[index as usize] as usize]));
    let words = tokens.filter(|(_, key)| key.kind == TokenKind::Word).take(MAX_SUFFIX_WORDS);
    let suffixes = words.scan(Suffix { start: 0, word_count: 0, hash: 0 }, |suffix, (start, key)| {
        *suffix =
            Suffix { start, word_count: suffix.word_count + 1, hash: suffix.hash.wrapping_add(key.hash) };
        Some(*suffix)
    });
    suffixes.skip(MIN_LONG_SENTENCE_WORDS as usize - 1)
}

/// Returns the index of the last sentence that `marks` do not mark as a repeated line.
pub(super) fn find_last_unmarked(marks: &[bool]) -> Option<usize> {
    marks.iter().rposition(|&mark| !mark)
}

/// Splits the last unmarked of `sentences` before its suffix `footer`, and returns whether it did. It does not if
/// little other text would remain, because the suffix is then the content, as in "X is a species of beetle".
pub(super) fn split_sentence(
    sentences: &mut Vec<Sentence>,
    marks: &[bool],
    footer: Suffix,
    document: &[u32],
    keys: &[TokenKey],
) -> bool {
    let Some(index) = find_last_unmarked(marks) else { return false };
    let unmarked = sentences.iter().zip(marks).filter(|&(_, &mark)| !mark);
    let other_word_count = unmarked.map(|(sentence, _)| sentence.word_count).sum::<u32>() - footer.word_count;
    let Sentence { tokens, word_count, ends_line, .. } = sentences[index].clone();
    if footer.word_count == word_count
        || other_word_count < MIN_LONG_SENTENCE_WORDS.max(footer.word_count / 3)
    {
        return false;
    }
    let create_sentence = |start: u32, end: u32, ends_line| {
        let sentence = split_sentences(&document[start as usize..end as usize], keys).pop()?;
        Some(Sentence { tokens: start..end, ends_line, ..sentence })
    };
    let halves = [
        create_sentence(tokens.start, footer.start, false),
        create_sentence(footer.start, tokens.end, ends_line),
    ];
    sentences.splice(index..=index, halves.into_iter().flatten());
    true
}

/// Splits off the attached footers of all `documents`, and returns whether there were any. Only the footers of
/// `representatives` are counted. `mark_lines` marks the repeated lines among the sentences of a document.
pub(super) fn split_attached_footers(
    (documents, keys): (&RaggedArray, &[TokenKey]),
    sentences: &mut [Vec<Sentence>],
    representatives: &[u32],
    thresholds: Thresholds,
    mark_lines: impl Fn(&[Sentence]) -> Vec<bool>,
) -> bool {
    let marks: Vec<_> = sentences.iter().map(|sentences| mark_lines(sentences)).collect();
    let mut counts = HashMap::<u64, usize>::default();
    let mut endings = Vec::new();
    for &document in representatives {
        let (tokens, sentences) = (documents.row(document as usize), &sentences[document as usize]);
        let index = find_last_unmarked(&marks[document as usize]);
        endings.extend(index.map(|index| (tokens, &sentences[index])));
        // The lines that follow are footers, whatever their length.
        for line in &sentences[index.map_or(sentences.len(), |index| index + 1)..] {
            counts.insert(line.hash_unordered(tokens, keys), thresholds.short);
        }
    }
    // Most endings are unique, so longer suffixes are counted only where the shortest recurs.
    let get_shortest =
        |&(tokens, sentence): &(&[u32], &Sentence)| list_suffixes(sentence, tokens, keys).next();
    let mut shortest_counts = HashMap::<u64, usize>::default();
    endings
        .iter()
        .filter_map(get_shortest)
        .for_each(|suffix| *shortest_counts.entry(suffix.hash).or_default() += 1);
    endings.retain(|ending| {
        get_shortest(ending).is_some_and(|suffix| shortest_counts[&suffix.hash] >= thresholds.long)
    });
    for suffix in endings.iter().flat_map(|(tokens, sentence)| list_suffixes(sentence, tokens, keys)) {
        *counts.entry(suffix.hash).or_default() += 1;
    }
    counts.retain(|_, count| *count >= thresholds.long);
    if counts.is_empty() {
        return false;
    }

    let mut has_split = false;
    for ((tokens, sentences), marks) in documents.iter().zip(sentences).zip(&marks) {
        let Some(index) = find_last_unmarked(marks) else { continue };
        let mut footer: Option<(Suffix, usize)> = None;
        for suffix in list_suffixes(&sentences[index], tokens, keys) {
            let Some(&count) = counts.get(&suffix.hash) else { continue };
            let is_extension = footer.is_none_or(|(shorter, shorter_count)| {
                2 * count > shorter_count || suffix.word_count >= shorter.word_count + MIN_EXTENSION_WORDS
            });
            if is_extension && (suffix.word_count >= MIN_LONG_SUFFIX_WORDS || count >= thresholds.short) {
                footer = Some((suffix, count));
            }
        }
        has_split |= footer.is_some_and(|(footer, _)| split_sentence(sentences, marks, footer, tokens, keys));
    }
    has_split
}
