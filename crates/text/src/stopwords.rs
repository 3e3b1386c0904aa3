//! The built-in stop lists: NLTK's if it has one and otherwise Stopwords ISO's, plus the files in
//! `stopwords/`. A model stores its list, so only the paper presets depend on the lists of version 1.

use crate::extract_primary_subtag;
use crate::rules::TextVersion;

macro_rules! include_lists {
    ($directory:literal: $($lang:literal)*) => {
        &[$(($lang, include_str!(concat!($directory, $lang, ".txt")))),*]
    };
}

/// Function words, small numbers and reporting verbs that the published lists lack.
const V1_ADDITIONS: &[(&str, &str)] =
    include_lists!("../stopwords/": "ar" "de" "en" "es" "fr" "ja" "ru" "zh");
const V2_ADDITIONS: &[(&str, &str)] = include_lists!(
    "../stopwords/version-2/":
    "bg" "ca" "cs" "da" "de" "el" "et" "fa" "fi" "fr" "he" "hi" "hr" "hu" "it" "ko" "lt" "lv" "nl" "no" "pt"
    "ro" "sv" "th" "tr" "uk" "ur" "vi" "zh"
);

/// Returns the built-in stop words of `lang`, or an empty list if it has none.
pub fn list_builtin_stopwords(lang: &str, version: TextVersion) -> Vec<&'static str> {
    let lang = match (extract_primary_subtag(lang), version) {
        ("nb" | "nn", _) => "no",
        ("fil", _) => "tl",
        ("sr" | "bs", TextVersion::V2) => "hr",
        (lang, _) => lang,
    };
    let published = match (lang, version) {
        // The Urdu list was extracted with a wrong font encoding, and the Lithuanian one with a wrong code
        // page. The Vietnamese one has syllables of common compounds, such as `chính` of `chính phủ`.
        ("ur" | "lt" | "vi", TextVersion::V2) => &[],
        _ => stop_words::lookup(lang).unwrap_or_default(),
    };
    let additions = V1_ADDITIONS.iter().chain(V2_ADDITIONS.iter().filter(|_| version >= TextVersion::V2));
    let added_words =
        additions.filter(|(code, _)| *code == lang).flat_map(|(_, words)| words.split_whitespace());
    published.iter().copied().chain(added_words).collect()
}
