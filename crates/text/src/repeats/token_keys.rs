//! What the comparison of documents and of lines needs to know about each distinct token.

use icu_properties::CodePointSetData;
use icu_properties::props::SentenceTerminal;
use siphasher::sip::SipHasher13;

use crate::classify_address;
use crate::hashtags::strip_hashtag_suffix;
use crate::normalize::{normalize, to_lowercase};
use crate::script::is_punctuation;
use crate::segment::LINE_BREAK;
use crate::tokens::TokenizedCorpus;

/// After a letter, this many digits make a reference number. With fewer, the token is a name such as `A320`.
const MIN_REFERENCE_DIGITS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TokenKind {
    Word,
    /// A token that starts with a digit, a reference number, or the name of a month or a weekday.
    Variable,
    LineBreak,
    /// Punctuation that ends a sentence.
    Terminator,
    Ellipsis,
    Colon,
    /// Other punctuation, a URL, an e-mail address, a mention or a retweet marker.
    Ignored,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct TokenKey {
    pub kind: TokenKind,
    /// The result of [`hash_token`] for a word or a variable, and otherwise 0.
    pub hash: u64,
    pub is_hashtag: bool,
}

impl TokenKey {
    pub fn without_text(kind: TokenKind) -> Self {
        Self { kind, hash: 0, is_hashtag: false }
    }

    #[inline]
    pub fn is_text(self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Variable)
    }
}

/// Returns the key of each distinct token of `corpus`. `date_word_hashes` must be sorted.
pub(super) fn compute_token_keys(corpus: &TokenizedCorpus, date_word_hashes: &[u64]) -> Vec<TokenKey> {
    corpus.map_distinct_tokens(|token| {
        if classify_address(token).is_some() {
            return TokenKey::without_text(TokenKind::Ignored);
        }
        if is_punctuation(token) {
            return TokenKey::without_text(classify_punctuation(token));
        }
        let hashtag = strip_hashtag_suffix(token);
        let word = hashtag.unwrap_or(token);
        let hash = hash_token(word);
        let is_variable = word.starts_with(char::is_numeric)
            || word.matches(char::is_numeric).count() >= MIN_REFERENCE_DIGITS
            || date_word_hashes.binary_search(&hash).is_ok();
        let kind = if is_variable { TokenKind::Variable } else { TokenKind::Word };
        TokenKey { kind, hash, is_hashtag: hashtag.is_some() }
    })
}

fn classify_punctuation(token: &str) -> TokenKind {
    let is_terminator = |character| CodePointSetData::new::<SentenceTerminal>().contains(character);
    match token {
        LINE_BREAK => TokenKind::LineBreak,
        "…" => TokenKind::Ellipsis,
        ":" | "：" => TokenKind::Colon,
        _ if token == "|" || token.starts_with(is_terminator) => TokenKind::Terminator,
        _ => TokenKind::Ignored,
    }
}

/// SipHash-1-3 with a zero key, of the normalised lower-case `token`. Model files store sums of the results, so
/// this function is part of their format.
pub(super) fn hash_token(token: &str) -> u64 {
    let hasher = SipHasher13::new();
    if token.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        hasher.hash(token.as_bytes())
    } else {
        hasher.hash(to_lowercase(&normalize(token), "").as_bytes())
    }
}

/// Returns the hash of the sequence whose hash is `sequence_hash`, with `item_hash` appended.
#[inline]
pub(super) fn extend_hash(sequence_hash: u64, item_hash: u64) -> u64 {
    (sequence_hash.rotate_left(23) ^ item_hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
