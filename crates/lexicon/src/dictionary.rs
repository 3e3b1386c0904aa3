//! Bilingual dictionaries as matrices of term pairs.

use std::collections::HashMap;

use crosstopic_sparse::{CsrMatrix, RaggedView};

use crate::TermCounts;
use crate::pivot::compose_dictionaries;

/// A phrase with more terms than this is a definition rather than a translation.
const MAX_PHRASE_TERMS: usize = 2;

/// A language that occurs in a dictionary. Its `vocabulary` and `corpus` counts are 0 if it is only a pivot.
#[derive(Clone, Copy)]
pub struct DictionaryLanguage<'a> {
    /// The term ids of each distinct phrase, after the same preprocessing as the corpus.
    pub phrases: RaggedView<'a>,
    pub term_counts: TermCounts,
}

/// A dictionary with two columns of phrases.
#[derive(Clone, Copy)]
pub struct Dictionary<'a> {
    /// The index of each column's language.
    pub languages: [usize; 2],
    /// For each entry, the row of each of its two phrases in [`DictionaryLanguage::phrases`].
    pub entries: &'a [[u32; 2]],
    /// The non-negative weight of each entry.
    pub weights: &'a [f64],
}

/// The dictionary pairs of two languages.
#[derive(Debug, PartialEq)]
pub struct EncodedDictionary {
    /// The term pairs, with weights in (0, 1].
    pub pairs: CsrMatrix,
    /// The number of dictionary entries, or the number of term pairs if the dictionary was composed.
    pub entry_count: usize,
    /// The number of those entries that are in the vocabulary of both languages.
    pub used_entry_count: usize,
    /// The languages through which the dictionary was composed. This is empty for a direct dictionary.
    pub pivots: Vec<usize>,
}

/// The entries of all dictionaries, grouped by language pair.
pub struct DictionarySet {
    term_counts: Vec<TermCounts>,
    /// A key has the smaller language index first.
    by_language_pair: HashMap<[usize; 2], TermPairs>,
}

#[derive(Default)]
struct TermPairs {
    /// The terms of a pair are in the order of the languages in the key.
    pairs: Vec<([u32; 2], f32)>,
    entry_count: usize,
    used_entry_count: usize,
}

impl DictionarySet {
    pub fn new(languages: &[DictionaryLanguage], dictionaries: &[Dictionary]) -> Self {
        let mut by_language_pair = HashMap::<_, TermPairs>::new();
        for dictionary in dictionaries {
            let (key, columns) = sort_languages(dictionary.languages);
            let term_pairs = by_language_pair.entry(key).or_default();
            let key_languages = key.map(|language| languages[language]);
            let max_weight = dictionary.weights.iter().copied().fold(1.0, f64::max);
            term_pairs.entry_count += dictionary.entries.len();
            for (entry, &weight) in dictionary.entries.iter().zip(dictionary.weights) {
                if weight > 0.0 {
                    term_pairs.add_entry(
                        key_languages,
                        columns.map(|column| entry[column]),
                        weight / max_weight,
                    );
                }
            }
        }
        Self {
            term_counts: languages.iter().map(|language| language.term_counts).collect(),
            by_language_pair,
        }
    }

    /// Returns the direct dictionary of two languages if there is one, and otherwise the composition through
    /// every language that has a dictionary with both. Returns `None` if there is no such language.
    pub fn encode(&self, [first, second]: [usize; 2]) -> Option<EncodedDictionary> {
        let Some(&TermPairs { entry_count, used_entry_count, .. }) = self.get([first, second]) else {
            return self.compose([first, second]);
        };
        let pairs = self.build_matrix([first, second])?;
        Some(EncodedDictionary { pairs, entry_count, used_entry_count, pivots: Vec::new() })
    }

    /// Pairs the corpus terms that translate the same pivot term.
    fn compose(&self, [first, second]: [usize; 2]) -> Option<EncodedDictionary> {
        let [first_counts, second_counts] = [first, second].map(|language| self.term_counts[language]);
        let (mut pairs, mut pivots) = (CsrMatrix::empty(first_counts.total), Vec::new());
        for (pivot, pivot_counts) in self.term_counts.iter().enumerate() {
            if self.get([pivot, second]).is_some()
                && let Some(to_pivot) = self.build_matrix([first, pivot])
                && let Some(from_pivot) = self.build_matrix([pivot, second])
            {
                let to_pivot = to_pivot.view().cropped(first_counts.corpus, pivot_counts.total);
                let from_pivot = from_pivot.view().cropped(pivot_counts.total, second_counts.corpus);
                let composed = compose_dictionaries(to_pivot.view(), from_pivot.view());
                pairs = pairs.view().merged(composed.view(), f32::max);
                pivots.push(pivot);
            }
        }
        let entry_count = pairs.values.len();
        let used_entry_count =
            pairs.view().cropped(first_counts.vocabulary, second_counts.vocabulary).values.len();
        (!pivots.is_empty()).then_some(EncodedDictionary { pairs, entry_count, used_entry_count, pivots })
    }

    fn get(&self, languages: [usize; 2]) -> Option<&TermPairs> {
        self.by_language_pair.get(&sort_languages(languages).0)
    }

    /// A term pair that occurs in several entries gets the largest of their weights.
    fn build_matrix(&self, languages: [usize; 2]) -> Option<CsrMatrix> {
        let (_, [row, column]) = sort_languages(languages);
        let to_entry =
            |&(terms, weight): &([u32; 2], f32)| (terms[row] as usize, terms[column] as usize, weight);
        let entries = self.get(languages)?.pairs.iter().map(to_entry);
        Some(CsrMatrix::from_entries(self.term_counts[languages[0]].total, entries, f32::max))
    }
}

impl TermPairs {
    /// Adds the term pairs of an entry, if one phrase is a single term and the other is short enough.
    fn add_entry(&mut self, languages: [DictionaryLanguage; 2], phrases: [u32; 2], weight: f64) {
        let [first, second] = [0, 1].map(|index| languages[index].phrases.row(phrases[index] as usize));
        let pair_count = first.len() * second.len();
        if first.len().min(second.len()) != 1 || pair_count > MAX_PHRASE_TERMS {
            return;
        }
        let is_in_vocabulary =
            |term: u32, index: usize| (term as usize) < languages[index].term_counts.vocabulary;
        self.used_entry_count += usize::from(is_in_vocabulary(first[0], 0) && is_in_vocabulary(second[0], 1));
        // A word is only a partial translation of each word of a phrase.
        let weight = (weight / pair_count.pow(2) as f64) as f32;
        self.pairs.extend(first.iter().flat_map(|&a| second.iter().map(move |&b| ([a, b], weight))));
    }
}

/// Returns two language indices in ascending order, and the permutation that was applied to them.
fn sort_languages([first, second]: [usize; 2]) -> ([usize; 2], [usize; 2]) {
    if first < second { ([first, second], [0, 1]) } else { ([second, first], [1, 0]) }
}
