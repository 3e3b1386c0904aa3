//! Joining of words that are hyphenated at the end of a line, as in text from PDF files and scans.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::HashSet;

use memchr::memchr_iter;

const SOFT_HYPHEN: char = '\u{AD}';
/// The hyphen-minus, the hyphen, and the two signs with which OCR transcribes a hyphen in Fraktur.
const HYPHENS: [char; 4] = ['-', '\u{2010}', '¬', '⸗'];
const BLANKS: [char; 2] = [' ', '\t'];

/// Removes each hyphen and line break that divide a word. The lines of `text` must end with LF.
pub fn join_hyphenated_words<'a>(text: &'a str, conjunctions: &[&str]) -> Cow<'a, str> {
    let compounds = LazyCell::new(|| collect_compounds(text));
    let (mut joined, mut consumed) = (String::new(), 0);
    for line_end in memchr_iter(b'\n', text.as_bytes()) {
        let line = text[..line_end].trim_end_matches(BLANKS);
        let Some(before) = line.strip_suffix(|last| last == SOFT_HYPHEN || HYPHENS.contains(&last)) else {
            continue;
        };
        let after = text[line_end + 1..].trim_start_matches(BLANKS);
        let (head, tail) = (get_last_word(before), get_first_word(after));
        // `Nord-` `Süd`, `EU-` `weit`, `Ein-` `und Ausfuhr` and `state-of-` `the-art` have real hyphens.
        let is_divided = || {
            head.ends_with(char::is_lowercase)
                && tail.starts_with(char::is_lowercase)
                && !conjunctions.contains(&tail)
                && !(before[..before.len() - head.len()].ends_with('-')
                    && after[tail.len()..].starts_with('-'))
                && !compounds.contains(&(head.to_lowercase(), tail))
        };
        if !head.is_empty() && !tail.is_empty() && (line.ends_with(SOFT_HYPHEN) || is_divided()) {
            joined.push_str(&text[consumed..before.len()]);
            consumed = text.len() - after.len();
        }
    }
    if consumed == 0 { text.into() } else { (joined + &text[consumed..]).into() }
}

/// Returns the conjunctions that follow a suspended hyphen in `lang`.
pub fn list_conjunctions(lang: &str) -> &'static [&'static str] {
    match lang {
        "de" => &["und", "oder", "bzw", "sowie", "bis"],
        "en" => &["and", "or"],
        "nl" => &["en", "of"],
        "sv" | "da" | "no" | "nb" | "nn" => &["och", "og", "eller"],
        "fi" | "et" => &["ja", "tai", "või"],
        "hu" => &["és", "vagy"],
        _ => &[],
    }
}

/// Returns the pairs of words that `text` hyphenates within a line. The first of each is in lower case.
fn collect_compounds(text: &str) -> HashSet<(String, &str)> {
    let get_pair =
        |offset| (get_last_word(&text[..offset]).to_lowercase(), get_first_word(&text[offset + 1..]));
    memchr_iter(b'-', text.as_bytes()).map(get_pair).collect()
}

fn get_first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(char::is_alphabetic).len()]
}

fn get_last_word(text: &str) -> &str {
    &text[text.trim_end_matches(char::is_alphabetic).len()..]
}
