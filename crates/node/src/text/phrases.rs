//! Bindings for phrases.

use crosstopic_text as text;
use napi_derive::napi;

use crate::text::Rules;

/// The sources of the phrases of one language.
#[napi(object, object_to_js = false)]
pub struct PhraseOptions {
    pub learns_collocations: bool,
    /// An entry of several words is a phrase if it recurs in the corpus.
    pub dictionary_entries: Vec<String>,
    /// A seed of several tokens is a phrase whatever the cutoffs.
    pub seeds: Vec<String>,
    /// The number of documents that a seed phrase must occur in.
    pub min_seed_documents: u32,
}

impl From<PhraseOptions> for text::PhraseOptions {
    fn from(options: PhraseOptions) -> Self {
        Self {
            learns_collocations: options.learns_collocations,
            dictionary_entries: options.dictionary_entries,
            seeds: options.seeds,
            min_seed_documents: options.min_seed_documents as usize,
        }
    }
}

/// Returns the string between the parts of a phrase in a vocabulary.
#[napi]
pub fn get_part_separator() -> &'static str {
    text::PART_SEPARATOR
}

/// Returns the word that each of `texts` would be in a vocabulary: a phrase if it has several tokens.
#[napi(catch_unwind)]
pub fn to_vocabulary_words(rules: Rules, texts: Vec<String>) -> Vec<String> {
    text::to_vocabulary_words(&rules.into(), &texts)
}
