//! Selection of the stemmer of a language.

use std::borrow::Cow;

use frostem::Algorithm;

use crate::rules::TextVersion;
use crate::{extract_primary_subtag, korean};

pub enum Stemmer {
    Snowball(frostem::Stemmer),
    Korean,
}

impl Stemmer {
    /// Returns the stemmer for the BCP 47 tag `lang`, if there is one.
    pub fn new(lang: &str, version: TextVersion) -> Option<Self> {
        let algorithm = match (extract_primary_subtag(lang), version) {
            ("nb" | "nn", _) => "no",
            ("ko", TextVersion::V2) => return Some(Self::Korean),
            // The Serbian algorithm covers the Latin alphabet and the Ijekavian forms.
            ("hr" | "bs", TextVersion::V2) => "sr",
            (lang, _) => lang,
        };
        Algorithm::from_name(algorithm).ok().map(|algorithm| Self::Snowball(frostem::Stemmer::new(algorithm)))
    }

    pub fn stem_word<'a>(&self, word: &'a str) -> Cow<'a, str> {
        match self {
            Self::Snowball(stemmer) => stemmer.stem(word),
            Self::Korean => korean::stem_word(word).into(),
        }
    }

    /// Returns `surface_form` without its particle, if it has one. Unlike a stem, the result can be displayed.
    pub fn strip_particle<'a>(&self, surface_form: &'a str) -> Option<&'a str> {
        let stripped = matches!(self, Self::Korean).then(|| korean::strip_suffix(surface_form))?;
        (stripped.len() < surface_form.len()).then_some(stripped)
    }
}
