//! Phrases: sequences of tokens that are words of a vocabulary.
//!
//! A document counts a phrase in addition to its words. Replacing the words makes the counts sparser, which
//! lowers the coherence of topics and the precision of retrieval.
//!
//! The **part** of a token is its stem, whether or not the rules skip the token. A phrase is stored in the
//! vocabulary as its parts joined by [`PART_SEPARATOR`], so it matches every inflection, and a vocabulary
//! needs no other record of its phrases.

mod collocations;
mod matcher;
mod selection;

pub(crate) use matcher::{PhraseMatch, PhraseMatcher, PhraseMode, encode_documents};
pub use selection::PhraseOptions;
pub(crate) use selection::{Phrases, select_phrases};

use crate::rules::{Analysis, Rules, SkipReason};
use crate::script::is_punctuation;
use crate::tokens::{Content, TokenizedCorpus};
use crate::vocabulary::tokenize_contents;

/// U+2004 THREE-PER-EM SPACE, which normalisation removes from raw text. It is part of the model format.
pub const PART_SEPARATOR: &str = "\u{2004}";

/// A longer phrase never matches. This bounds the work at each token.
const MAX_PARTS: usize = 16;

const APOSTROPHE: &str = "'";

/// Returns the part of `token`, given the result of [`Rules::analyze`] for it.
pub(crate) fn to_part<'a>(
    rules: &Rules,
    token: &str,
    analysis: &'a Result<Analysis, SkipReason>,
) -> std::borrow::Cow<'a, str> {
    match analysis {
        Ok(Analysis { word, .. }) => word.into(),
        Err(_) if matches!(token, "'" | "’" | "‘" | "´" | "＇") => APOSTROPHE.into(),
        Err(SkipReason::Punctuation) => token.to_owned().into(),
        Err(SkipReason::Url | SkipReason::Mention) => token.to_lowercase().into(),
        Err(_) => rules.to_word(&rules.to_surface_form(token)).into(),
    }
}

/// Returns a hash of two part ids that has `bit_count` bits, from 1 to 32.
#[inline]
fn hash_parts(first: u32, second: u32, bit_count: u32) -> usize {
    let pair = u64::from(first) << 32 | u64::from(second);
    (pair.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bit_count)) as usize
}

/// Returns the word that each of `texts` would be in a vocabulary: a phrase if it has several tokens.
pub fn to_vocabulary_words(rules: &Rules, texts: &[String]) -> Vec<String> {
    let corpus = tokenize_texts(rules, texts.iter().cloned());
    let to_word = |ids: &[u32]| {
        let tokens: Vec<_> = ids.iter().map(|&id| corpus.distinct_tokens.get(id)).collect();
        let get_part = |token: &&str| to_part(rules, token, &rules.analyze(token)).into_owned();
        trim_punctuation(&tokens).iter().map(get_part).collect::<Vec<_>>().join(PART_SEPARATOR)
    };
    corpus.documents.iter().map(to_word).collect()
}

/// Segments `texts`, or splits them at white space if `rules` are those of pretokenised text.
fn tokenize_texts(rules: &Rules, texts: impl Iterator<Item = String>) -> TokenizedCorpus {
    let to_content = if rules.is_pretokenized() { Content::Delimited } else { Content::Text };
    tokenize_contents(rules, &texts.map(to_content).collect::<Vec<_>>())
}

/// Returns `tokens` without leading and trailing punctuation, such as quotation marks.
fn trim_punctuation<'a, 'b>(mut tokens: &'a [&'b str]) -> &'a [&'b str] {
    while let [first, rest @ ..] = tokens
        && is_punctuation(first)
    {
        tokens = rest;
    }
    while let [rest @ .., last] = tokens
        && is_punctuation(last)
    {
        tokens = rest;
    }
    tokens
}
