//! Hashtags. Their words are segmented like any others, and carry a suffix by which later steps recognise them.

use std::ops::Range;

use memchr::memchr_iter;

use crate::script::{CHAR_CLASSES, CharClass, is_punctuation};

/// Appended to each word of a hashtag. No other word from the segmenter ends with it, but a URL can.
pub(crate) const HASHTAG_SUFFIX: char = '#';

/// Returns the word of `token` if the segmenter produced it from a hashtag.
pub(crate) fn strip_hashtag_suffix(token: &str) -> Option<&str> {
    let word = token.strip_suffix(HASHTAG_SUFFIX)?;
    (!word.is_empty() && !is_punctuation(word) && !word.contains(['.', ':', '/'])).then_some(word)
}

/// Yields the range of each hashtag in `text`, without its `#`. `C#` and `#1` are not hashtags.
pub(crate) fn find_hashtags(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_spaced = |character| CHAR_CLASSES.get(character) == CharClass::Spaced;
    let is_tag_character = |character| {
        use CharClass::{Apostrophe, Punctuation, Separator};
        character == '_' || !matches!(CHAR_CLASSES.get(character), Separator | Punctuation | Apostrophe)
    };
    let mut previous_end = None;
    memchr_iter(b'#', text.as_bytes()).filter_map(move |offset| {
        let rest = &text[offset + 1..];
        let tag = &rest[..rest.len() - rest.trim_start_matches(is_tag_character).len()];
        // `#one#two` has two hashtags, but in Chinese posts the second `#` closes the first.
        let can_start = match previous_end == Some(offset) {
            true => tag.starts_with(is_spaced),
            false => !text[..offset].ends_with(is_spaced),
        };
        let range = offset + 1..offset + 1 + tag.len();
        let is_hashtag = can_start && tag.contains(char::is_alphabetic);
        previous_end = is_hashtag.then_some(range.end);
        is_hashtag.then_some(range)
    })
}
