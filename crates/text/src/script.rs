//! Character classes for word segmentation.

use std::sync::LazyLock;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CharClass {
    /// White space, and control and format characters.
    Separator,
    /// Punctuation, a symbol or a line break. Each such character is one token.
    Punctuation,
    /// A decimal digit, or a letter of a script that delimits words with spaces.
    Spaced,
    /// Han and Hiragana, which occur together within Japanese words.
    Ideographic,
    Katakana,
    /// A letter of Thai, Lao, Khmer or Myanmar, which do not delimit words.
    Unspaced,
    /// An accent, a vowel sign or a joiner. It can continue any word, but cannot start one.
    Mark,
    /// Part of a word between two `Spaced` characters, and punctuation elsewhere.
    Apostrophe,
}

/// A lookup table of the classes of the Basic Multilingual Plane.
pub struct CharClassTable(Box<[CharClass; 1 << 16]>);

pub static CHAR_CLASSES: LazyLock<CharClassTable> = LazyLock::new(|| {
    let mut classes = Box::new([CharClass::Separator; 1 << 16]);
    ('\0'..='\u{FFFF}').for_each(|character| classes[character as usize] = classify_character(character));
    CharClassTable(classes)
});

impl CharClassTable {
    /// Returns the class of `character`, which is computed if it is outside the table.
    #[inline]
    pub fn get(&self, character: char) -> CharClass {
        self.0.get(character as usize).copied().unwrap_or_else(|| classify_character(character))
    }
}

/// Returns whether `token`, as produced by the segmenter, is punctuation or a line break.
pub fn is_punctuation(token: &str) -> bool {
    token.starts_with(|character| {
        matches!(CHAR_CLASSES.get(character), CharClass::Punctuation | CharClass::Apostrophe)
    })
}

/// Returns whether most letters of `first` and of `second` are in the same script, or either has no letter.
pub fn is_same_script(first: &str, second: &str) -> bool {
    whatlang::detect_script(first).zip(whatlang::detect_script(second)).is_none_or(|(a, b)| a == b)
}

/// Joins `tokens` with spaces, except where the script or the punctuation has none.
pub fn join_tokens(tokens: impl Iterator<Item = impl AsRef<str>>) -> String {
    let is_unspaced = |token: &str| {
        let class = token.chars().next().map(|character| CHAR_CLASSES.get(character));
        is_punctuation(token)
            || matches!(class, Some(CharClass::Ideographic | CharClass::Katakana | CharClass::Unspaced))
    };
    let (mut text, mut allows_space) = (String::new(), false);
    for token in tokens {
        let is_spaced = !is_unspaced(token.as_ref());
        if std::mem::replace(&mut allows_space, is_spaced) && is_spaced {
            text.push(' ');
        }
        text.push_str(token.as_ref());
    }
    text
}

pub fn is_hangul(character: char) -> bool {
    matches!(character, '가'..='힣' | '\u{1100}'..='\u{11FF}' | '\u{3131}'..='\u{318E}')
}

fn classify_character(character: char) -> CharClass {
    match character {
        '\'' | '’' | '‘' | '´' | '＇' | '׳' | '״' => return CharClass::Apostrophe,
        '\n' => return CharClass::Punctuation,
        // The soft hyphen, the joiners, and the length and voicing signs of kana.
        '\u{AD}' | '\u{200C}' | '\u{200D}' | '\u{2060}' | 'ー' | 'ｰ' | 'ﾞ' | 'ﾟ' => {
            return CharClass::Mark;
        }
        _ => {}
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    let is_letter = GeneralCategoryGroup::Letter.contains(category);
    match CodePointMapData::<Script>::new().get(character) {
        _ if GeneralCategoryGroup::Mark.contains(category) => CharClass::Mark,
        _ if category == GeneralCategory::DecimalNumber => CharClass::Spaced,
        // No `is_letter` test: text extracted from PDF often has radicals, which are symbols, for ideographs.
        Script::Han | Script::Hiragana => CharClass::Ideographic,
        Script::Katakana if is_letter => CharClass::Katakana,
        Script::Thai | Script::Lao | Script::Khmer | Script::Myanmar if is_letter => CharClass::Unspaced,
        _ if is_letter => CharClass::Spaced,
        _ if GeneralCategoryGroup::Separator.union(GeneralCategoryGroup::Other).contains(category) => {
            CharClass::Separator
        }
        _ => CharClass::Punctuation,
    }
}
