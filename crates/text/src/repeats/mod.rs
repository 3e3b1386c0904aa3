//! Finds the duplicates and the repeated lines of a training corpus.
//!
//! Each depends on the other: the sentences of a story with many copies are not footers, and short documents with
//! one long footer are not copies. So [`find_repeats`] alternates:
//!
//! 1. It merges exact duplicates, and splits off the footers that are attached to a sentence.
//! 2. Among documents with frequent sentences, it merges the near duplicates whose other sentences also match.
//! 3. It counts the sentences again, and removes those that are still frequent.
//! 4. It merges the documents whose remainders are near duplicates.

mod attached_footers;
mod duplicates;
mod lines;
#[cfg(test)]
mod tests;
mod token_keys;

use std::cmp::Reverse;

use crosstopic_sparse::RaggedArray;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use self::attached_footers::split_attached_footers;
use self::duplicates::{DuplicateSets, Sketch, TrigramSet, hash_trigrams, list_trigrams, list_words};
pub use self::lines::LineFilter;
use self::lines::{
    Sentence, Thresholds, find_frequent_sentences, list_removed_ranges, mark_repeated, split_sentences,
};
use self::token_keys::{TokenKey, compute_token_keys, extend_hash, hash_token};
use crate::hashtags::strip_hashtag_suffix;
use crate::script::{is_punctuation, join_tokens};
use crate::tokens::{TokenizedCorpus, append_without_ranges};

/// In a document with this many trigrams, up to 1 in `TRIGRAMS_PER_BYLINE_TRIGRAM` may be a byline of its own.
const MIN_STORY_TRIGRAMS: usize = 120;
const TRIGRAMS_PER_BYLINE_TRIGRAM: usize = 12;
/// Equal remainders with fewer words do not show that two documents are duplicates.
const MIN_REMAINDER_WORDS: usize = 8;
const EXAMPLE_COUNT: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct RepeatConfig {
    pub finds_duplicates: bool,
    pub finds_lines: bool,
    /// The names of months and weekdays, in which the copies of a line may differ.
    pub date_words: Vec<String>,
    /// A line in fewer documents is not repeated, whatever the size of the corpus.
    pub min_line_documents: usize,
}

/// The result of [`find_repeats`].
pub struct Repeats {
    /// For each document, the index of the first of its duplicates, which may be itself. `None` if it has no word.
    pub representatives: Vec<Option<u32>>,
    /// For each document, the start and the end token index of each repeated line. `None` if no document has one.
    pub line_ranges: Option<RaggedArray>,
    /// The number of distinct lines that were removed.
    pub line_count: usize,
    /// The lines that had the most tokens in all.
    pub line_examples: Vec<String>,
    /// The documents from which a line was removed, in ascending order, not counting duplicates.
    pub line_documents: Vec<u32>,
    pub filter: LineFilter,
}

/// Finds the repeats of `corpus`, whose tokens must come from the segmenter. The result does not depend on the
/// thread count.
pub fn find_repeats(corpus: &TokenizedCorpus, config: &RepeatConfig) -> Repeats {
    let mut date_word_hashes: Vec<u64> = config.date_words.iter().map(|word| hash_token(word)).collect();
    date_word_hashes.sort_unstable();
    let mut search = RepeatSearch::new(&corpus.documents, compute_token_keys(corpus, &date_word_hashes));

    search.merge_exact_duplicates();
    let mut frequent = search.find_frequent_sentences(config);
    if config.finds_lines && search.split_attached_footers(&frequent, config) {
        frequent = search.find_frequent_sentences(config);
    }
    if !frequent.is_empty() {
        search.merge_copies_with_frequent_sentences(&frequent);
        frequent = search.find_frequent_sentences(config);
    }
    let footers = search.find_footers(&frequent);
    let removal = search.remove_lines(&frequent, &footers);
    if config.finds_duplicates {
        search.merge_remainders(&removal.ranges, &frequent);
    }

    let documents = 0..corpus.documents.row_count() as u32;
    let get_representative = |document| match search.word_hashes[document as usize] {
        None => None,
        Some(_) if config.finds_duplicates => Some(search.sets.find_representative(document)),
        Some(_) => Some(document),
    };
    let representatives: Vec<_> = documents.clone().map(get_representative).collect();
    if !config.finds_lines || removal.lines.is_empty() {
        let filter = LineFilter::default();
        return Repeats {
            representatives,
            line_ranges: None,
            line_count: 0,
            line_examples: Vec::new(),
            line_documents: Vec::new(),
            filter,
        };
    }
    let has_line = |&document: &u32| {
        representatives[document as usize] == Some(document)
            && !removal.ranges.row(document as usize).is_empty()
    };
    let format_line = |line: &RemovedLine| {
        let tokens = line.tokens.iter().map(|&token| corpus.distinct_tokens.get(token));
        join_tokens(
            tokens
                .filter(|token| !is_punctuation(token))
                .map(|token| strip_hashtag_suffix(token).unwrap_or(token)),
        )
    };
    Repeats {
        line_count: removal.lines.len(),
        line_examples: removal.lines.iter().take(EXAMPLE_COUNT).map(format_line).collect(),
        line_documents: documents.filter(has_line).collect(),
        line_ranges: Some(removal.ranges),
        filter: LineFilter::new(
            removal.lines.iter().map(|line| line.unordered_hash).collect(),
            date_word_hashes,
        ),
        representatives,
    }
}

/// The first document of each frequent sentence, by the sentence's hash.
type FrequentSentences = HashMap<u64, u32>;

struct LineRemoval<'a> {
    /// The value of [`Repeats::line_ranges`].
    ranges: RaggedArray,
    /// In descending order of `removed_token_count`.
    lines: Vec<RemovedLine<'a>>,
}

struct RemovedLine<'a> {
    unordered_hash: u64,
    /// The tokens of its first occurrence.
    tokens: &'a [u32],
    removed_token_count: usize,
}

/// The state of [`find_repeats`]. Each vector but `keys` has an item for each document.
struct RepeatSearch<'a> {
    documents: &'a RaggedArray,
    keys: Vec<TokenKey>,
    word_hashes: Vec<Option<u64>>,
    sentences: Vec<Vec<Sentence>>,
    sketches: Vec<Sketch>,
    sets: DuplicateSets,
}

impl<'a> RepeatSearch<'a> {
    fn new(documents: &'a RaggedArray, keys: Vec<TokenKey>) -> Self {
        let analyze_document = |index| {
            let document = documents.row(index);
            let words = list_words(document, &keys);
            let word_hash = words.iter().copied().reduce(extend_hash);
            let sketch = Sketch::new(&hash_trigrams(words, document, &keys));
            (word_hash, (split_sentences(document, &keys), sketch))
        };
        let (word_hashes, (sentences, sketches)) =
            (0..documents.row_count()).into_par_iter().with_min_len(64).map(analyze_document).unzip();
        Self {
            documents,
            keys,
            word_hashes,
            sentences,
            sketches,
            sets: DuplicateSets::new(documents.row_count()),
        }
    }

    /// Returns the representatives that have a word, in ascending order.
    fn list_representatives(&self) -> Vec<u32> {
        let is_listed = |&document: &u32| {
            self.sets.is_representative(document) && self.word_hashes[document as usize].is_some()
        };
        (0..self.documents.row_count() as u32).filter(is_listed).collect()
    }

    fn merge_exact_duplicates(&mut self) {
        self.sets.merge_equal(
            (0..).zip(&self.word_hashes).filter_map(|(document, &hash)| Some((document, hash?))),
        );
    }

    fn find_frequent_sentences(&self, config: &RepeatConfig) -> FrequentSentences {
        find_frequent_sentences(&self.sentences, &self.list_representatives(), config.min_line_documents)
    }

    fn split_attached_footers(&mut self, frequent: &FrequentSentences, config: &RepeatConfig) -> bool {
        let representatives = self.list_representatives();
        let thresholds = Thresholds::new(representatives.len(), config.min_line_documents);
        let mark_lines = |sentences: &[Sentence]| {
            mark_repeated(sentences, |sentence| frequent.contains_key(&sentence.hash))
        };
        split_attached_footers(
            (self.documents, &self.keys),
            &mut self.sentences,
            &representatives,
            thresholds,
            mark_lines,
        )
    }

    fn mark_lines(&self, document: u32, frequent: &FrequentSentences) -> Vec<bool> {
        mark_repeated(&self.sentences[document as usize], |sentence| frequent.contains_key(&sentence.hash))
    }

    fn merge_copies_with_frequent_sentences(&mut self, frequent: &FrequentSentences) {
        let mut candidates = self.list_representatives();
        // A copy whose only sentence was edited has no frequent one. It is merged in the last step.
        candidates.retain(|&document| self.mark_lines(document, frequent).contains(&true));
        let Self { documents, keys, sentences, sketches, sets, .. } = self;
        let build_set =
            |document: u32| TrigramSet::new(&list_trigrams(documents.row(document as usize), keys));
        // Whether the sentences of `document` that are not frequent are edits of the other's, or only a byline.
        let is_explained = |document: u32, set: &TrigramSet, other: u32, other_set: &TrigramSet| {
            let other_hashes: HashSet<_> =
                sentences[other as usize].iter().map(|sentence| sentence.hash).collect();
            let is_own = |sentence: &&Sentence| {
                !frequent.contains_key(&sentence.hash) && !other_hashes.contains(&sentence.hash)
            };
            let (mut own_count, mut shared_count) = (0, 0);
            for sentence in sentences[document as usize].iter().filter(is_own) {
                let trigrams = list_trigrams(sentence.get_tokens(documents.row(document as usize)), keys);
                own_count += trigrams.len().max(1);
                shared_count += trigrams.iter().filter(|&&trigram| other_set.contains(trigram)).count();
            }
            let is_byline = set.len() >= MIN_STORY_TRIGRAMS
                && TRIGRAMS_PER_BYLINE_TRIGRAM * (own_count - shared_count) <= set.len();
            3 * shared_count >= own_count || is_byline
        };
        sets.merge_similar(&candidates, sketches, |first, second| {
            let (first_set, second_set) = (build_set(first), build_set(second));
            first_set.is_near_duplicate(&second_set)
                && is_explained(first, &first_set, second, &second_set)
                && is_explained(second, &second_set, first, &first_set)
        });
    }

    /// Returns the frequent sentences that occur in a document with at least a quarter of other text. The
    /// others are the content of their documents, such as a post that is often quoted.
    fn find_footers(&self, frequent: &FrequentSentences) -> HashSet<u64> {
        let mut footers = HashSet::default();
        for document in if frequent.is_empty() { Vec::new() } else { self.list_representatives() } {
            let sentences = &self.sentences[document as usize];
            let marks = self.mark_lines(document, frequent);
            let lines = sentences.iter().zip(&marks).filter_map(|(sentence, &mark)| mark.then_some(sentence));
            let get_word_count = |sentence: &Sentence| sentence.word_count as usize;
            if 4 * lines.clone().map(get_word_count).sum::<usize>()
                <= 3 * sentences.iter().map(get_word_count).sum::<usize>()
            {
                footers.extend(lines.map(|line| line.hash));
            }
        }
        footers
    }

    /// Removes `footers` from every document, and the other frequent sentences from all but their first.
    fn remove_lines(&self, frequent: &FrequentSentences, footers: &HashSet<u64>) -> LineRemoval<'a> {
        let mut ranges = RaggedArray::default();
        let mut lines = HashMap::default();
        for document in 0..self.documents.row_count() as u32 {
            let (sentences, representative) =
                (&self.sentences[document as usize], self.sets.find_representative(document));
            let mut marks = self.mark_lines(document, frequent);
            // A document that has no other text loses only its footers.
            let has_other_text = marks.contains(&false);
            for (sentence, mark) in sentences.iter().zip(&mut marks).filter(|(_, mark)| **mark) {
                *mark = footers.contains(&sentence.hash)
                    || has_other_text && frequent[&sentence.hash] != representative;
            }
            ranges.push_row(list_removed_ranges(sentences, &marks));
            if !ranges.row(document as usize).is_empty() {
                let tokens = self.documents.row(document as usize);
                for (sentence, _) in sentences.iter().zip(marks).filter(|&(_, mark)| mark) {
                    let line = lines.entry(sentence.hash).or_insert_with(|| RemovedLine {
                        unordered_hash: sentence.hash_unordered(tokens, &self.keys),
                        tokens: sentence.get_tokens(tokens),
                        removed_token_count: 0,
                    });
                    line.removed_token_count +=
                        if representative == document { line.tokens.len() } else { 0 };
                }
            }
        }
        let mut lines: Vec<_> = lines.into_values().collect();
        lines.sort_unstable_by_key(|line| (Reverse(line.removed_token_count), line.tokens));
        LineRemoval { ranges, lines }
    }

    fn merge_remainders(&mut self, line_ranges: &RaggedArray, frequent: &FrequentSentences) {
        let (documents, keys) = (self.documents, &self.keys);
        let list_remainder_trigrams = |document: u32| {
            let mut tokens = Vec::new();
            append_without_ranges(
                documents.row(document as usize),
                line_ranges.row(document as usize),
                &mut tokens,
            );
            list_trigrams(&tokens, keys)
        };
        let mut candidates = self.list_representatives();
        if !frequent.is_empty() {
            // Notices that are whole documents are equal even if their numbers and dates differ.
            let hash_notice = |&document: &u32| {
                let hashes = self.sentences[document as usize].iter().map(|sentence| sentence.hash);
                let hash = hashes.reduce(extend_hash)?;
                (!self.mark_lines(document, frequent).contains(&false)).then_some((document, hash))
            };
            let notices: Vec<_> = candidates.iter().filter_map(hash_notice).collect();
            self.sets.merge_equal(notices);
            candidates.retain(|&document| self.sets.is_representative(document));
        }
        candidates.retain(|&document| {
            if line_ranges.row(document as usize).is_empty() {
                return true;
            }
            let trigrams = list_remainder_trigrams(document);
            self.sketches[document as usize] = Sketch::new(&trigrams);
            trigrams.len() + 2 >= MIN_REMAINDER_WORDS
        });
        let build_set = |document| TrigramSet::new(&list_remainder_trigrams(document));
        self.sets.merge_similar(&candidates, &self.sketches, |first, second| {
            build_set(first).is_near_duplicate(&build_set(second))
        });
    }
}
