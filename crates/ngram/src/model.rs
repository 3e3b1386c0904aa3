//! The back-off model and its probability lookup.

use std::borrow::Cow;
use std::collections::HashMap;
use std::f64::consts::LN_10;
use std::sync::OnceLock;

use crosstopic_sparse::prefetch;
use icu_normalizer::ComposingNormalizerBorrowed;

use crate::adapt::MarkovChain;
use crate::trie::{NodeId, ROOT, Trie, to_unigram_node};
use crate::words::{Word, WordTable};

pub const START_MARKER: &str = "<s>";
pub const END_MARKER: &str = "</s>";
pub const UNKNOWN_MARKER: &str = "<unk>";

/// The value that represents the logarithm of zero in ARPA files.
pub const LOG_ZERO: f32 = -99.0;

/// The parameters of a model, indexed by node.
#[derive(Clone)]
pub struct Weights {
    pub(crate) log_probabilities: Vec<f32>,
    /// Has no entries for the nodes of the highest order.
    pub(crate) log_backoffs: Vec<f32>,
}

impl Default for Weights {
    /// Returns weights for the root node only: log probability 0, log back-off 0.
    fn default() -> Self {
        Self { log_probabilities: vec![0.0], log_backoffs: vec![0.0] }
    }
}

/// A back-off n-gram model.
#[derive(Default)]
pub struct Model {
    pub vocabulary: WordTable,
    pub weights: Weights,
    pub(crate) trie: Trie,
    pub(crate) start_id: u32,
    pub(crate) end_id: u32,
    pub(crate) unknown_id: Option<u32>,
    /// Maps the NFC form of each non-NFC word to its id. Built on first use, after a failed lookup.
    pub(crate) ids_by_nfc_form: OnceLock<HashMap<String, u32>>,
    /// Built on first use, since only adaptation needs it.
    pub(crate) chain: OnceLock<MarkovChain>,
    pub(crate) is_cased: OnceLock<bool>,
}

impl Model {
    /// Returns the number of n-grams of each order, starting with the unigrams.
    pub fn ngram_counts(&self) -> Vec<usize> {
        (1..=self.trie.order()).map(|order| self.trie.level(order).len()).collect()
    }

    /// Returns whether the vocabulary contains `<unk>`.
    pub fn has_unknown(&self) -> bool {
        self.unknown_id.is_some()
    }

    /// Returns whether more than 1% of the words start with a capital, which indicates that the training
    /// text was not lower-cased. The threshold allows for a few upper-case tags.
    pub fn is_cased(&self) -> bool {
        let is_capitalized =
            |word: &&str| word.starts_with(char::is_uppercase) && word.to_lowercase() != *word;
        let count_capitalized = || self.vocabulary.iter().filter(is_capitalized).count();
        *self.is_cased.get_or_init(|| 100 * count_capitalized() > self.vocabulary.len())
    }

    /// Returns the id of `word`, or else that of a canonically equivalent word.
    ///
    /// The vocabulary itself is not normalised, because a decoder looks up the exact bytes of the file.
    #[inline]
    pub(crate) fn find_word(&self, word: Word) -> Option<u32> {
        self.vocabulary.find_id(word).or_else(|| self.find_equivalent_word(word.as_str()))
    }

    fn find_equivalent_word(&self, word: &str) -> Option<u32> {
        let index_non_nfc_words = || {
            let words = self.vocabulary.iter().zip(0..);
            let non_nfc_words = words.filter_map(|(word, id)| match to_nfc(word) {
                Cow::Owned(form) => Some((form, id)),
                Cow::Borrowed(_) => None,
            });
            non_nfc_words.collect()
        };
        let form = to_nfc(word);
        let find_non_nfc_word = || self.ids_by_nfc_form.get_or_init(index_non_nfc_words).get(&*form).copied();
        self.vocabulary.find(&form).or_else(|| if form.is_ascii() { None } else { find_non_nfc_word() })
    }

    /// Returns `log p(word | history)`. Both arguments are word ids.
    pub(crate) fn predict_word(&self, history: &[u32], word: u32) -> f64 {
        let words: Vec<_> = history.iter().copied().chain([word]).map(Some).collect();
        self.predict_sequence(&words)[history.len()].1
    }

    /// Returns, for each of `words`, its longest listed history and its log probability given the
    /// preceding words. A `None` is a boundary that no history crosses.
    ///
    /// The log probability is that of the longest listed n-gram, plus the log back-offs of all longer
    /// histories.
    pub(crate) fn predict_sequence(&self, words: &[Option<u32>]) -> Vec<(NodeId, f64)> {
        let Self { trie, weights, .. } = self;
        // For each word: the longest history so far, the longest n-gram so far, and the sum of the log
        // back-offs since that n-gram.
        let mut matches: Vec<_> =
            words.iter().map(|word| (ROOT, word.map_or(ROOT, to_unigram_node), 0.0)).collect();
        // Uses `ngram`, which ends at `index`, as the history of the next word.
        let create_query = |index: usize, ngram: NodeId| {
            let word = (*words.get(index + 1)?)?;
            trie.prefetch_children(ngram);
            trie.is_history(ngram).then_some((index + 1, ngram, word))
        };
        let mut queries: Vec<_> = (0..words.len())
            .filter_map(|index| create_query(index, to_unigram_node(words[index]?)))
            .collect();
        // Each iteration handles one order, whose lookups are independent and can be batched.
        while !queries.is_empty() {
            queries.iter().for_each(|&(_, history, _)| prefetch(&weights.log_backoffs[history as usize]));
            let ngrams = trie.find_children(queries.iter().map(|&(_, history, word)| (history, word)));
            let mut next_queries = Vec::with_capacity(queries.len());
            for (&(index, history, _), ngram) in queries.iter().zip(ngrams) {
                let (_, shorter, log_backoff) = matches[index];
                matches[index] = match ngram {
                    Some(ngram) => (history, ngram, 0.0),
                    None => {
                        (history, shorter, log_backoff + f64::from(weights.log_backoffs[history as usize]))
                    }
                };
                next_queries.extend(ngram.and_then(|ngram| create_query(index, ngram)));
            }
            queries = next_queries;
        }
        let to_prediction = |(history, ngram, log_backoff): (NodeId, NodeId, f64)| {
            (history, f64::from(weights.log_probabilities[ngram as usize]) + log_backoff)
        };
        matches.into_iter().map(to_prediction).collect()
    }
}

pub fn to_nfc(word: &str) -> Cow<'_, str> {
    if word.is_ascii() { word.into() } else { ComposingNormalizerBorrowed::new_nfc().normalize(word) }
}

/// Returns `10^log`. It uses `libm`, so that the result is the same on every platform.
#[inline]
pub fn exp10(log: f32) -> f64 {
    libm::exp(f64::from(log) * LN_10)
}
