//! Unicode normalisation and case folding.

use std::borrow::Cow;

use icu_casemap::CaseMapperBorrowed;
use icu_normalizer::ComposingNormalizerBorrowed;

/// Applies NFKC, maps apostrophe variants to `'`, and removes characters that affect only layout.
pub fn normalize(text: &str) -> Cow<'_, str> {
    const REPLACEMENTS: [(&str, &str); 8] = [
        ("‘", "'"),
        ("’", "'"),
        ("ʼ", "'"),
        // The soft hyphen, the word joiner and the Arabic tatweel.
        ("\u{AD}", ""),
        ("\u{2060}", ""),
        ("\u{640}", ""),
        // NFKC decomposes the Thai and Lao vowel AM, but the segmenter's dictionaries have it composed.
        ("\u{E4D}\u{E32}", "\u{E33}"),
        ("\u{ECD}\u{EB2}", "\u{EB3}"),
    ];
    if text.is_ascii() {
        return text.into();
    }
    let nfkc = ComposingNormalizerBorrowed::new_nfkc();
    // U+00B4 is often typed as an apostrophe. NFKC would turn it into a space and a combining accent.
    let mut text = if text.contains('´') {
        nfkc.normalize(&text.replace('´', "'")).into_owned().into()
    } else {
        nfkc.normalize(text)
    };
    if text.contains(['‘', '’', 'ʼ', '\u{AD}', '\u{2060}', '\u{640}', '\u{E4D}', '\u{ECD}']) {
        text = REPLACEMENTS.iter().fold(text.into_owned(), |text, (from, to)| text.replace(from, to)).into();
    }
    text
}

/// Lower-cases `text`, with the dotted and dotless I of Turkish and Azerbaijani.
pub fn to_lowercase(text: &str, lang: &str) -> String {
    match lang {
        "tr" | "az" => text.replace('I', "ı").replace('İ', "i").to_lowercase(),
        _ if text.is_ascii() => text.to_ascii_lowercase(),
        // The default mapping of İ adds a combining dot, U+0307.
        _ if text.contains('İ') => text.replace('İ', "i").to_lowercase(),
        _ => text.to_lowercase(),
    }
}

/// Case-folds the lower-case `text` (ß, ς), removes optional diacritics, and merges interchangeable letters.
pub fn fold_variants(text: &str, lang: &str) -> String {
    if text.is_ascii() {
        return text.into();
    }
    let has_stress_marks = matches!(lang, "ru" | "uk" | "be" | "bg");
    let fold_character = |character| match character {
        // Hebrew points, Arabic vowels, joiners and variation selectors.
        '\u{591}'..='\u{5BD}' | '\u{5BF}' | '\u{5C1}' | '\u{5C2}' | '\u{5C7}' => None,
        '\u{64B}'..='\u{652}' | '\u{670}' | '\u{200C}' | '\u{200D}' | '\u{FE00}'..='\u{FE0F}' => None,
        '\u{301}' if has_stress_marks => None,
        'أ' | 'إ' | 'آ' | 'ٱ' => Some('ا'),
        'ё' if lang == "ru" => Some('е'),
        other => Some(other),
    };
    CaseMapperBorrowed::new().fold_string(text).chars().filter_map(fold_character).collect()
}
