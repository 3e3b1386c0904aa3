//! The languages of a corpus or a model, and the fraction of a text's words that each of them knows.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use super::excerpt::Excerpt;
use super::stoplists::Stoplist;
use super::trigrams::TrigramSet;
use crate::phrases::PART_SEPARATOR;
use crate::{Content, Vocabulary};

/// A word of the examples belongs to each language in which it is at least this frequent, relative to the
/// language in which it is most frequent. This excludes quotations from other languages.
const MIN_RELATIVE_FREQUENCY: f64 = 0.2;

#[derive(Default)]
pub struct Candidate {
    /// A BCP 47 tag or a custom code.
    pub lang: String,
    /// The ISO 15924 codes of the language's scripts. Empty if it may use any.
    pub scripts: Vec<String>,
    /// Texts that are known to be in the language. They are ignored if there is a `vocabulary`.
    pub examples: Vec<String>,
    /// A model's vocabulary for the language.
    pub vocabulary: Option<Arc<CandidateVocabulary>>,
}

/// A model's vocabulary, with the trigrams of its words, which are collected on first use.
pub struct CandidateVocabulary {
    vocabulary: Arc<Vocabulary>,
    trigrams: OnceLock<TrigramSet>,
}

impl CandidateVocabulary {
    pub fn new(vocabulary: Arc<Vocabulary>) -> Self {
        Self { vocabulary, trigrams: OnceLock::new() }
    }

    pub(super) fn get_trigrams(&self) -> &TrigramSet {
        let words = self.vocabulary.words.iter().filter(|word| !word.contains(PART_SEPARATOR));
        self.trigrams.get_or_init(|| TrigramSet::new(words))
    }
}

impl Candidate {
    pub(super) fn uses_script(&self, script: &str) -> bool {
        self.scripts.is_empty() || self.scripts.iter().any(|code| code == script)
    }

    /// Looks up the words of `excerpts` in `vocabulary`. Returns `None` if there is none.
    pub(super) fn measure_coverage(&self, excerpts: &[&Excerpt]) -> Option<Vec<Coverage>> {
        let vocabulary = &self.vocabulary.as_ref()?.vocabulary;
        let encoded =
            vocabulary.encode(excerpts.iter().map(|excerpt| Content::Text(excerpt.text.clone())).collect());
        let to_coverage = |(row, excerpt): (usize, &&Excerpt)| {
            let unknown = encoded.unknown_counts[row] as usize;
            let is_single_word = |id: &&u32| !vocabulary.words.get(**id).contains(PART_SEPARATOR);
            let encoded_count = encoded.documents.row(row).iter().filter(is_single_word).count();
            // Stop words are known words, although the vocabulary lacks them.
            let known = encoded_count.max(excerpt.words().count().saturating_sub(unknown));
            Coverage { known, unknown }
        };
        Some(excerpts.iter().enumerate().map(to_coverage).collect())
    }
}

/// The numbers of a text's words that a language does and does not know.
#[derive(Clone, Copy)]
pub struct Coverage {
    pub known: usize,
    pub unknown: usize,
}

impl Coverage {
    pub fn fraction(self) -> f64 {
        self.known as f64 / (self.known + self.unknown).max(1) as f64
    }
}

/// The relative frequency of each word in the examples of each candidate.
pub struct ExampleWords {
    frequencies: HashMap<String, Vec<(usize, f64)>>,
    /// The trigrams of each candidate's words, which are collected on first use.
    trigrams: Vec<OnceLock<TrigramSet>>,
}

impl ExampleWords {
    pub fn new(candidates: &[Candidate]) -> Self {
        let mut frequencies = HashMap::<String, Vec<(usize, f64)>>::new();
        for (index, candidate) in candidates.iter().enumerate() {
            let excerpts: Vec<_> = candidate.examples.par_iter().map(|text| Excerpt::new(text)).collect();
            let (mut counts, mut total) = (HashMap::<&str, usize>::new(), 0);
            for word in excerpts.iter().flat_map(Excerpt::words) {
                *counts.entry(word).or_default() += 1;
                total += 1;
            }
            for (word, count) in counts {
                frequencies.entry(word.into()).or_default().push((index, count as f64 / f64::from(total)));
            }
        }
        for entries in frequencies.values_mut() {
            let max_frequency = entries.iter().map(|entry| entry.1).fold(0.0, f64::max);
            entries.retain(|entry| entry.1 >= MIN_RELATIVE_FREQUENCY * max_frequency);
        }
        Self { frequencies, trigrams: candidates.iter().map(|_| OnceLock::new()).collect() }
    }

    /// Returns the trigrams of the examples of the candidate at `index`.
    pub fn get_trigrams(&self, index: usize) -> &TrigramSet {
        let entries =
            self.frequencies.iter().filter(|(_, entries)| entries.iter().any(|entry| entry.0 == index));
        self.trigrams[index].get_or_init(|| TrigramSet::new(entries.map(|(word, _)| word.as_str())))
    }

    /// Looks up the words of `excerpt` in `stoplist` and in the examples of the candidate at `index`.
    pub fn measure_coverage(&self, excerpt: &Excerpt, index: usize, stoplist: Option<Stoplist>) -> Coverage {
        let is_known = |word: &&str| {
            self.frequencies.get(*word).is_some_and(|entries| entries.iter().any(|entry| entry.0 == index))
                || stoplist.is_some_and(|list| list.contains(word))
        };
        let known = excerpt.words().filter(is_known).count();
        Coverage { known, unknown: excerpt.words().count() - known }
    }
}
