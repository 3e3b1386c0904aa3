//! Building the levels of a model from unsorted entries.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::entries::{Entry, MissingHistoryNgram};
use crate::error::ParseError;
use crate::model::{LOG_ZERO, Model};

/// Sorts `entries`, and appends them to `model` as its next order. Rejects duplicate n-grams.
pub fn push_level(
    model: &mut Model,
    mut entries: Vec<Entry>,
    is_highest_order: bool,
) -> Result<(), ParseError> {
    let to_key = |entry: &Entry| u64::from(entry.history) << 32 | u64::from(entry.word);
    entries.par_sort_unstable_by_key(to_key);
    if let Some([a, b]) = entries.array_windows().find(|[a, b]| to_key(a) == to_key(b)) {
        let message = format!("this n-gram duplicates line {}. Remove one of the two.", a.line.min(b.line));
        return Err(ParseError::new(a.line.max(b.line) as usize, message));
    }
    model.trie.reserve_level(entries.len());
    model.weights.log_probabilities.reserve_exact(entries.len());
    model.trie.push_level(entries.iter().map(|entry| (entry.history, entry.word)));
    model.weights.log_probabilities.extend(entries.iter().map(|entry| entry.log_probability));
    if !is_highest_order {
        model.weights.log_backoffs.extend(entries.iter().map(|entry| entry.log_backoff));
    }
    Ok(())
}

/// Rebuilds `original` with `ngrams` and their missing histories.
///
/// An inserted history gets the probability that backing off assigns to it, so no prediction changes.
pub fn insert_missing_histories(
    original: Model,
    ngrams: &[MissingHistoryNgram],
) -> Result<Model, ParseError> {
    let Model { vocabulary, trie, weights, .. } = original;
    let mut model = Model { vocabulary, ..Model::default() };
    for order in 1..=trie.order() {
        let find_history = |words: &[u32]| {
            model.trie.find_ngram(&words[..order - 1]).expect("all shorter prefixes have been inserted")
        };
        let create_entry = |words: &[u32], log_probability, log_backoff| Entry {
            history: find_history(words),
            word: words[order - 1],
            log_probability,
            log_backoff,
            line: 0,
        };
        let mut entries = Vec::new();
        trie.visit_ngrams(order, trie.level(order), |node, words| {
            let log_backoff = weights.log_backoffs.get(node as usize).copied().unwrap_or(0.0);
            entries.push(create_entry(words, weights.log_probabilities[node as usize], log_backoff));
        });
        let prefixes = ngrams.iter().filter_map(|ngram| ngram.words.get(..order));
        let mut missing: BTreeSet<_> = prefixes.filter(|words| trie.find_ngram(words).is_none()).collect();
        for ngram in ngrams.iter().filter(|ngram| ngram.words.len() == order) {
            missing.remove(&ngram.words[..]);
            entries.push(Entry { history: find_history(&ngram.words), ..ngram.entry });
        }
        for words in missing {
            let log_lower_order = model.predict_word(&words[1..order - 1], words[order - 1]) as f32;
            let log_probability = model.weights.log_backoffs[find_history(words) as usize] + log_lower_order;
            entries.push(create_entry(words, log_probability.clamp(LOG_ZERO, 0.0), 0.0));
        }
        push_level(&mut model, entries, order == trie.order())?;
    }
    Ok(model)
}
