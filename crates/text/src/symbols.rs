//! Names that word segmentation splits or drops: `C++`, `C#`, `.NET`, `Node.js`, and letters such as `R`.
//!
//! Only search uses them. They are found in a separate pass, so they do not depend on the
//! [`TextVersion`](crate::TextVersion), and change no word of a model.

use std::cell::LazyCell;
use std::ops::Range;

use memchr::memchr;

use crate::addresses::find_addresses;
use crate::markup::strip_markup;
use crate::normalize::normalize;
use crate::rules::{Rules, SkipReason};
use crate::script::{CHAR_CLASSES, CharClass};

/// After a word and a dot, a longer word starts a sentence that lacks its space.
const MAX_EXTENSION_BYTES: usize = 4;
/// The languages in the Latin script whose prepositions include single consonants.
const CONSONANT_WORD_LANGUAGES: [&str; 7] = ["bs", "cs", "hr", "pl", "sk", "sl", "sr"];
/// The first byte of the full-width forms in UTF-8.
const FULL_WIDTH_LEAD_BYTE: u8 = 0xEF;

/// Returns the symbols of the document `text`, in lower case. A letter that is a stop word counts only
/// as a capital, as in `vitamin A`.
pub fn find_symbols(text: &str, rules: &Rules) -> Vec<String> {
    let mut symbols = Vec::new();
    scan_symbols(text, rules, |symbol, _| {
        if !(symbol.starts_with(char::is_lowercase) && is_stop_letter(symbol, rules)) {
            symbols.push(symbol.to_lowercase());
        }
    });
    symbols
}

/// Returns the symbols of a query, in lower case. A letter that is a stop word counts if it is the last word, or a
/// capital after the first word.
pub fn find_query_symbols(text: &str, rules: &Rules) -> Vec<String> {
    let mut symbols = Vec::new();
    scan_symbols(text, rules, |symbol, [before, after]| {
        let is_name =
            after.trim().is_empty() || (symbol.starts_with(char::is_uppercase) && !before.trim().is_empty());
        if is_name || !is_stop_letter(symbol, rules) {
            symbols.push(symbol.to_lowercase());
        }
    });
    symbols
}

/// Calls `visit` with each symbol as it is written, and with the text before and after it.
fn scan_symbols(text: &str, rules: &Rules, mut visit: impl FnMut(&str, [&str; 2])) {
    let stripped = strip_markup(text);
    let has_full_width_forms = memchr(FULL_WIDTH_LEAD_BYTE, stripped.as_bytes()).is_some();
    let text = if has_full_width_forms { normalize(&stripped) } else { stripped };
    let addresses = LazyCell::new(|| find_addresses(&text));
    let is_in_address = |range: &Range<usize>| {
        let next = addresses.partition_point(|address| address.range.end <= range.start);
        addresses.get(next).is_some_and(|address| address.range.start < range.end)
    };
    let mut offset = 0;
    while let Some(distance) = text[offset..].find(is_word_character) {
        let start = offset + distance;
        offset = start + measure_word(&text[start..]);
        let Some(range) = match_symbol(&text, start..offset) else { continue };
        offset = range.end;
        let symbol = &text[range.clone()];
        if !is_in_address(&range) && !has_stopword(symbol, rules) {
            visit(symbol, [&text[..range.start], &text[range.end..]]);
        }
    }
}

/// Returns the range of the symbol whose first word is `text[word]`, if there is one.
#[inline]
fn match_symbol(text: &str, Range { start, end }: Range<usize>) -> Option<Range<usize>> {
    let (before, word, after) = (&text[..start], &text[start..end], &text[end..]);
    let has_dot = before.strip_suffix('.').is_some_and(|rest| {
        rest.chars().next_back().is_none_or(|previous| {
            !is_word_character(previous) && (previous.is_whitespace() || previous.is_alphabetic())
                || "(（、，".contains(previous)
        })
    });
    let suffix_length = measure_suffix(after);
    if (has_dot || suffix_length > 0) && word.starts_with(|first: char| first.is_ascii_alphabetic()) {
        let prefix_length = usize::from(has_dot && has_uniform_case(word));
        if prefix_length + suffix_length > 0 {
            return Some(start - prefix_length..end + suffix_length);
        }
    }
    let is_separate = || !continues_word(before.chars().rev()) && !continues_word(after.chars());
    (is_letter(word) && is_separate()).then_some(start..end)
}

/// Returns the length of the `++`, `+`, `#` or extensions such as `.js` at the start of `text`.
#[inline]
fn measure_suffix(text: &str) -> usize {
    match text.as_bytes() {
        [b'+', b'+', ..] => 2,
        [b'+' | b'#', rest @ ..] => usize::from(!rest.first().is_some_and(u8::is_ascii_alphanumeric)),
        [b'.', next, ..] if next.is_ascii_alphabetic() => {
            let mut rest = text;
            while let Some(tail) = rest.strip_prefix('.')
                && let (extension, after) = tail.split_at(measure_word(tail))
                && (1..=MAX_EXTENSION_BYTES).contains(&extension.len())
                && has_uniform_case(extension)
            {
                rest = after;
            }
            text.len() - rest.len()
        }
        _ => 0,
    }
}

#[inline]
fn measure_word(text: &str) -> usize {
    text.find(|character| !is_word_character(character)).unwrap_or(text.len())
}

#[inline]
fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || !character.is_ascii() && matches!(CHAR_CLASSES.get(character), CharClass::Spaced | CharClass::Mark)
}

fn has_uniform_case(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_lowercase()) || word.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// Returns whether `word` is one letter of a script that has letter case.
#[inline]
fn is_letter(word: &str) -> bool {
    let mut characters = word.chars();
    characters
        .next()
        .is_some_and(|first| characters.as_str().is_empty() && (first.is_lowercase() || first.is_uppercase()))
}

/// Returns whether `characters` start with an apostrophe inside a word, as next to the `l` of `l'eau`.
fn continues_word(mut characters: impl Iterator<Item = char>) -> bool {
    characters.next().is_some_and(|first| CHAR_CLASSES.get(first) == CharClass::Apostrophe)
        && characters.next().is_some_and(is_word_character)
}

/// Returns whether `symbol` is a stop word of one letter. Stop lists also have the consonants that remain of
/// contractions, which are not words.
fn is_stop_letter(symbol: &str, rules: &Rules) -> bool {
    let is_consonant = |letter: char| letter.is_ascii() && !"aeiouy".contains(letter.to_ascii_lowercase());
    is_letter(symbol)
        && (!symbol.starts_with(is_consonant) || CONSONANT_WORD_LANGUAGES.contains(&rules.lang()))
        && rules.analyze(symbol) == Err(SkipReason::Stopword)
}

/// Returns whether a word of `symbol` is one that the user removed, or a stop word after a dot, as in `end.the`.
fn has_stopword(symbol: &str, rules: &Rules) -> bool {
    symbol.trim_end_matches(['+', '#']).split('.').enumerate().any(|(position, word)| {
        rules.is_inflected_stopword(&rules.to_surface_form(word))
            || position > 0
                && word.len() > 1
                && word.starts_with(char::is_lowercase)
                && rules.analyze(word) == Err(SkipReason::Stopword)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RulesConfig;

    fn create_rules() -> Rules {
        Rules::new(RulesConfig {
            lang: "en".into(),
            fold_case: true,
            stop_surface_forms: ["a", "d", "the"].map(String::from).into(),
            stopwords: vec!["Zelda".into()],
            ..RulesConfig::default()
        })
    }

    #[test]
    fn documents_have_symbols_outside_words_and_addresses() {
        for (text, expected) in [
            ("C, C++17, C# and <b>F#</b>.", "c c++ c# f#"),
            ("(.NET) or ASP.NET with Node.js.", ".net asp.net node.js"),
            ("用Ｃ＋＋和.NET写维生素D", "c++ .net d"),
            ("a vitamin A or d", "a d"),
            ("l'eau isn't B2, 3.14 or page#top", ""),
            ("end.Next end.the end. Net wait...what", ""),
            ("j.doe@example.org https://example.org/a.js Zelda.js", ""),
        ] {
            assert_eq!(find_symbols(text, &create_rules()).join(" "), expected, "{text}");
        }
    }

    #[test]
    fn a_stop_letter_of_a_query_counts_by_its_position() {
        let count_symbols = |text| find_query_symbols(text, &create_rules()).len();
        assert_eq!(["vitamin a", "vitamin A foods", "A tale", "buy a car"].map(count_symbols), [1, 1, 0, 0]);
    }
}
