//! The spelling variants that [`TextVersion::V2`](crate::TextVersion::V2) merges, by language.

use icu_normalizer::DecomposingNormalizerBorrowed;

use crate::chinese::{fold_chinese, is_chinese};
use crate::normalize::fold_variants;

pub const ZERO_WIDTH_NON_JOINER: char = '\u{200C}';

/// Like [`fold_variants`], and also merges the spellings that writers of `lang` use interchangeably.
///
/// Persian keeps [`ZERO_WIDTH_NON_JOINER`], by which its stemmer recognises prefixes.
pub fn fold_spelling(text: &str, lang: &str) -> String {
    if text.is_ascii() && lang != "vi" {
        return text.into();
    }
    let folded = match lang {
        "fa" | "ur" => fold_perso_arabic(text, lang),
        _ => fold_variants(text, lang),
    };
    let folded = match lang {
        "el" => strip_greek_accents(&folded),
        "sr" | "bs" => transliterate_serbian(&folded),
        "vi" => fold_vietnamese(&folded),
        _ if is_chinese(lang) => fold_chinese(&folded),
        _ => folded,
    };
    let fold_character = |character| match (character, lang) {
        ('ş', "ro") => 'ș',
        ('ţ', "ro") => 'ț',
        ('ک', "ar") => 'ك',
        ('ی', "ar") => 'ي',
        ('•' | '‧' | '∙', _) => '·',
        ('״' | '”', _) => '"',
        ('׳', _) => '\'',
        _ => character,
    };
    folded.chars().map(fold_character).collect()
}

/// Maps the letters of an Arabic keyboard to those of Persian or Urdu. In both, آ is a letter of its own.
fn fold_perso_arabic(text: &str, lang: &str) -> String {
    let heh = if lang == "ur" { 'ہ' } else { 'ه' };
    let mut folded = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            'ك' => folded.push('ک'),
            'ي' | 'ى' => folded.push('ی'),
            'ه' | 'ہ' | 'ة' | 'ۃ' | 'ۀ' | 'ۂ' => folded.push(heh),
            // The hamza that marks the ezafe.
            '\u{654}' => {}
            'آ' => folded.push(character),
            ZERO_WIDTH_NON_JOINER if lang == "fa" => folded.push(character),
            _ => folded.push_str(&fold_variants(character.encode_utf8(&mut [0; 4]), lang)),
        }
    }
    folded.trim_matches(ZERO_WIDTH_NON_JOINER).into()
}

/// Greek capitals are written without accents, and so are many posts.
fn strip_greek_accents(text: &str) -> String {
    let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize(text);
    decomposed.chars().filter(|character| !('\u{300}'..='\u{36F}').contains(character)).collect()
}

fn transliterate_serbian(text: &str) -> String {
    const CYRILLIC: &str = "абвгдђежзијклљмнњопрстћуфхцчџш";
    const LATIN: [&str; 30] = [
        "a", "b", "v", "g", "d", "đ", "e", "ž", "z", "i", "j", "k", "l", "lj", "m", "n", "nj", "o", "p", "r",
        "s", "t", "ć", "u", "f", "h", "c", "č", "dž", "š",
    ];
    let mut latin = String::with_capacity(text.len());
    for character in text.chars() {
        match CYRILLIC.chars().position(|letter| letter == character) {
            Some(index) => latin.push_str(LATIN[index]),
            None => latin.push(character),
        }
    }
    latin
}

/// Moves the tone mark of `oa`, `oe` and `uy` to the second vowel (hóa, hoá), and spells a `y` that is the
/// whole rhyme as `i` (kỹ, kĩ).
fn fold_vietnamese(syllable: &str) -> String {
    // Each vowel without a tone mark, and then with each of the five.
    const A: [char; 6] = ['a', 'à', 'á', 'ả', 'ã', 'ạ'];
    const E: [char; 6] = ['e', 'è', 'é', 'ẻ', 'ẽ', 'ẹ'];
    const I: [char; 6] = ['i', 'ì', 'í', 'ỉ', 'ĩ', 'ị'];
    const O: [char; 6] = ['o', 'ò', 'ó', 'ỏ', 'õ', 'ọ'];
    const U: [char; 6] = ['u', 'ù', 'ú', 'ủ', 'ũ', 'ụ'];
    const Y: [char; 6] = ['y', 'ỳ', 'ý', 'ỷ', 'ỹ', 'ỵ'];
    let find_tone = |vowel: [char; 6], letter: char| vowel.iter().position(|&toned| toned == letter);

    // The capitals of Icelandic ð and of đ look the same.
    let mut letters: Vec<char> =
        syllable.chars().map(|letter| if letter == 'ð' { 'đ' } else { letter }).collect();
    for index in 1..letters.len() {
        for (first, second) in [(O, A), (O, E), (U, Y)] {
            if letters[index] == second[0]
                && let Some(tone) = find_tone(first, letters[index - 1])
            {
                (letters[index - 1], letters[index]) = (first[0], second[tone]);
            }
        }
    }
    if let ['h' | 'k' | 'l' | 'm' | 's' | 't', last] = &mut letters[..]
        && let Some(tone) = find_tone(Y, *last)
    {
        *last = I[tone];
    }
    letters.into_iter().collect()
}
