//! The words and scripts of a text, without its markup, URLs and mentions.

use icu_properties::props::Script;
use icu_properties::{CodePointMapData, PropertyNamesShort};

use crate::normalize::normalize;
use crate::script::{CHAR_CLASSES, CharClass};
use crate::{find_addresses, strip_markup};

/// Text in any script has Latin names and code, so another script is the main one from this fraction.
const MIN_NON_LATIN_FRACTION: f64 = 0.25;
/// A Han character or a syllable carries about as much as this many letters of an alphabet.
const SYLLABLE_WEIGHT: usize = 3;

pub struct Excerpt {
    /// The lower-case words, each followed by a space.
    pub text: String,
    /// The number of letters in each script.
    letter_counts: Vec<(Script, usize)>,
}

impl Excerpt {
    pub fn new(raw_text: &str) -> Self {
        let plain_text = strip_markup(raw_text);
        let mut excerpt =
            Self { text: String::with_capacity(plain_text.len() + 1), letter_counts: Vec::new() };
        let mut start = 0;
        for address in find_addresses(&plain_text) {
            excerpt.append_words(&plain_text[start..address.range.start]);
            start = address.range.end;
        }
        excerpt.append_words(&plain_text[start..]);
        excerpt
    }

    fn append_words(&mut self, text: &str) {
        let classes = &*CHAR_CLASSES;
        for character in normalize(text).chars().chain([' ']) {
            let is_in_word = !(self.text.is_empty() || self.text.ends_with(' '));
            if character.is_ascii_alphabetic() {
                self.count_letter(Script::Latin);
                self.text.push(character.to_ascii_lowercase());
                continue;
            }
            match classes.get(character) {
                CharClass::Mark if is_in_word => self.text.push(character),
                CharClass::Spaced | CharClass::Ideographic | CharClass::Katakana | CharClass::Unspaced
                    if !character.is_numeric() =>
                {
                    self.count_letter(get_script(character));
                    self.text.extend(character.to_lowercase().next());
                }
                _ if is_in_word => self.text.push(' '),
                _ => {}
            }
        }
    }

    fn count_letter(&mut self, script: Script) {
        match self.letter_counts.iter_mut().find(|(counted, _)| *counted == script) {
            Some((_, count)) => *count += 1,
            None => self.letter_counts.push((script, 1)),
        }
    }

    /// Iterates over the words, except those of one ASCII letter: initials and clitics occur in any language.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(' ').filter(|word| word.len() > 1)
    }

    /// Returns the number of letters in the scripts whose ISO 15924 codes satisfy `predicate`.
    pub fn count_letters(&self, predicate: impl Fn(&str) -> bool) -> usize {
        let counts = self.letter_counts.iter().filter(|(script, _)| predicate(get_script_code(*script)));
        counts.map(|(_, count)| count).sum()
    }

    /// Returns the ISO 15924 code of the main script, or `None` if the text has no letter.
    pub fn find_main_script(&self) -> Option<&'static str> {
        let get_weight = |&(script, count): &(Script, usize)| match script {
            Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul => count * SYLLABLE_WEIGHT,
            _ => count,
        };
        let total_weight: usize = self.letter_counts.iter().map(get_weight).sum();
        let non_latin = || self.letter_counts.iter().filter(|(script, _)| *script != Script::Latin);
        let non_latin_weight: usize = non_latin().map(get_weight).sum();
        if (non_latin_weight as f64) < MIN_NON_LATIN_FRACTION * total_weight as f64 {
            return Some("Latn");
        }
        non_latin().max_by_key(|entry| get_weight(entry)).map(|(script, _)| get_script_code(*script))
    }

    /// Removes the Latin words if the main script is another one, and otherwise the words that are not Latin.
    pub fn retain_main_script(mut self) -> Self {
        if self.letter_counts.len() > 1 {
            let is_latin = self.find_main_script() == Some("Latn");
            let is_kept = |character: char| match get_script(character) {
                Script::Common | Script::Inherited => true,
                script => (script == Script::Latin) == is_latin,
            };
            self.text.retain(is_kept);
            self.letter_counts.retain(|(script, _)| (*script == Script::Latin) == is_latin);
        }
        self
    }
}

fn get_script(character: char) -> Script {
    CodePointMapData::<Script>::new().get(character)
}

fn get_script_code(script: Script) -> &'static str {
    PropertyNamesShort::<Script>::new().get(script).unwrap_or("Zzzz")
}
