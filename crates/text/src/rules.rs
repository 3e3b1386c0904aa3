//! The rules that map the tokens of one language to words. A model stores its rules, so that new text is
//! preprocessed exactly as the training text was.

use siphasher::sip::SipHasher24;

use crate::addresses::{AddressKind, MARKER_SUFFIX, classify_address};
use crate::extract_primary_subtag;
use crate::hashtags::strip_hashtag_suffix;
use crate::interner::Interner;
use crate::normalize::{fold_variants, normalize, to_lowercase};
use crate::script::is_punctuation;
use crate::spelling::{ZERO_WIDTH_NON_JOINER, fold_spelling};
use crate::stemmer::Stemmer;

/// The revision of segmentation and normalisation. A released version never changes, because stored models
/// contain its words.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum TextVersion {
    /// The rules of release 0.1.0. Pretokenised text and the paper presets also use them.
    #[default]
    V1,
    /// Adds addresses as single tokens, and the rules for individual languages in `docs/text.md`.
    V2,
}

#[derive(Clone, Debug, Default)]
pub struct RulesConfig {
    /// A BCP 47 language tag.
    pub lang: String,
    pub version: TextVersion,
    /// Whether the user supplied the tokens. Such tokens are not normalised, and are never skipped as
    /// punctuation or fragments.
    pub pretokenized: bool,
    pub fold_case: bool,
    pub stem: bool,
    pub drop_numbers: bool,
    /// Whether to skip URLs and e-mail addresses. [`TextVersion::V1`] does not recognise them.
    pub drop_urls: bool,
    /// Whether to skip mentions and retweet markers. [`TextVersion::V1`] does not recognise them.
    pub drop_mentions: bool,
    /// Whether to skip the words of hashtags. [`TextVersion::V1`] does not recognise them.
    pub drop_hashtags: bool,
    /// Stop words that are matched before stemming, so that "will" does not remove "willing".
    pub stop_surface_forms: Vec<String>,
    /// Stop words that are matched after stemming, and so remove every inflection.
    pub stopwords: Vec<String>,
    /// More such stop words, as [`Rules::stopword_hashes`] returned them.
    pub stopword_hashes: Vec<u64>,
}

/// The reason why [`Rules::analyze`] skips a token.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SkipReason {
    Punctuation,
    Stopword,
    Number,
    Fragment,
    Url,
    Mention,
    Hashtag,
}

/// The two forms of a token that the rules keep.
#[derive(Debug, PartialEq)]
pub struct Analysis {
    pub surface_form: String,
    pub word: String,
}

/// A [`RulesConfig`] with its stemmer loaded and its stop words indexed.
pub struct Rules {
    config: RulesConfig,
    stemmer: Option<Stemmer>,
    stop_surface_forms: Interner,
    stopword_hashes: Vec<u64>,
}

impl Rules {
    pub fn new(config: RulesConfig) -> Self {
        let stemmer = Stemmer::new(&config.lang, config.version).filter(|_| config.stem);
        let mut rules =
            Self { config, stemmer, stop_surface_forms: Interner::default(), stopword_hashes: Vec::new() };
        rules.stop_surface_forms =
            rules.config.stop_surface_forms.iter().map(|token| rules.to_caseless(token)).collect();
        let hash_token = |token: &String| hash_word(&rules.to_word(&rules.to_surface_form(token)));
        let mut hashes: Vec<_> = rules.config.stopwords.iter().map(hash_token).collect();
        hashes.extend(&rules.config.stopword_hashes);
        hashes.sort_unstable();
        hashes.dedup();
        rules.stopword_hashes = hashes;
        rules
    }

    /// Returns the hashes of the stop words that are matched after stemming, in ascending order. A model
    /// stores these instead of the words, which may be names that the user wants removed.
    pub fn stopword_hashes(&self) -> &[u64] {
        &self.stopword_hashes
    }

    /// Returns the primary subtag of the language.
    pub fn lang(&self) -> &str {
        extract_primary_subtag(&self.config.lang)
    }

    pub fn version(&self) -> TextVersion {
        self.config.version
    }

    pub fn is_pretokenized(&self) -> bool {
        self.config.pretokenized
    }

    /// Returns the normalised, unstemmed form of `token`, which is the form displayed to users.
    pub fn to_surface_form(&self, token: &str) -> String {
        let token = match token.strip_suffix(MARKER_SUFFIX) {
            Some(marker) if self.classify_address(token) == Some(AddressKind::RetweetMarker) => marker,
            _ => self.strip_hashtag_suffix(token).unwrap_or(token),
        };
        let token = if self.config.pretokenized { token.into() } else { normalize(token) };
        if self.config.fold_case { to_lowercase(&token, self.lang()) } else { token.into_owned() }
    }

    /// Returns the folded and stemmed form of `surface_form`, which is the form that a model counts.
    pub fn to_word(&self, surface_form: &str) -> String {
        let folded = if self.config.fold_case { self.fold_text(surface_form) } else { surface_form.into() };
        let word = match self.stemmer.as_ref().map(|stemmer| stemmer.stem_word(&folded)) {
            Some(stem) if !stem.is_empty() && stem != folded => stem.into_owned(),
            _ => folded,
        };
        if self.config.fold_case { remove_non_joiners(word) } else { word }
    }

    /// Case-folds the lower-case `text`, and merges the spelling variants of the language.
    fn fold_text(&self, text: &str) -> String {
        match self.version() {
            TextVersion::V1 => fold_variants(text, self.lang()),
            TextVersion::V2 => fold_spelling(text, self.lang()),
        }
    }

    /// Returns the surface form and the word of `token`, or the reason to skip it.
    pub fn analyze(&self, token: &str) -> Result<Analysis, SkipReason> {
        self.analyze_token(token, self.config.drop_numbers)
    }

    /// Like [`Self::analyze`], but keeps numbers, which are terms even where they are not words.
    pub(crate) fn analyze_term(&self, token: &str) -> Result<Analysis, SkipReason> {
        self.analyze_token(token, false)
    }

    fn analyze_token(&self, token: &str, drop_numbers: bool) -> Result<Analysis, SkipReason> {
        if let Some(kind) = self.classify_address(token) {
            return self.analyze_address(token, kind);
        }
        let is_from_segmenter = !self.config.pretokenized;
        if is_from_segmenter && is_punctuation(token) {
            return Err(SkipReason::Punctuation);
        }
        if self.config.drop_hashtags && self.strip_hashtag_suffix(token).is_some() {
            return Err(SkipReason::Hashtag);
        }
        let surface_form = self.to_surface_form(token);
        let word = self.to_word(&surface_form);
        let without_particle =
            self.stemmer.as_ref().and_then(|stemmer| stemmer.strip_particle(&surface_form));
        let is_stopword = self.is_stopword(&surface_form, &word)
            || without_particle.is_some_and(|form| self.is_stopword(form, &word));
        let surface_form = without_particle.map(str::to_owned).unwrap_or(surface_form);
        if drop_numbers && surface_form.chars().all(char::is_numeric) {
            Err(SkipReason::Number)
        } else if is_stopword {
            Err(SkipReason::Stopword)
        } else if is_from_segmenter
            && is_fragment(&surface_form)
            && !self.is_vietnamese_syllable(&surface_form)
        {
            Err(SkipReason::Fragment)
        } else {
            Ok(Analysis { surface_form, word })
        }
    }

    /// Returns whether the single `letter` is a syllable, as in `y tế` (health) and `ô tô` (car).
    fn is_vietnamese_syllable(&self, letter: &str) -> bool {
        let is_vowel =
            |letter: char| "yýuùúũôàáãèéêìíĩòóõơư".contains(|vowel| letter.to_lowercase().eq([vowel]));
        self.version() >= TextVersion::V2 && self.lang() == "vi" && letter.starts_with(is_vowel)
    }

    fn classify_address(&self, token: &str) -> Option<AddressKind> {
        (self.version() >= TextVersion::V2 && !self.config.pretokenized).then(|| classify_address(token))?
    }

    /// Returns the word of `token` if it is part of a hashtag.
    pub(crate) fn strip_hashtag_suffix<'a>(&self, token: &'a str) -> Option<&'a str> {
        strip_hashtag_suffix(token).filter(|_| self.version() >= TextVersion::V2 && !self.config.pretokenized)
    }

    pub(crate) fn is_dropped_address_or_hashtag(&self, token: &str) -> bool {
        self.classify_address(token).is_some_and(|kind| self.analyze_address(token, kind).is_err())
            || self.config.drop_hashtags && self.strip_hashtag_suffix(token).is_some()
    }

    /// An address that is kept is not stemmed.
    fn analyze_address(&self, token: &str, kind: AddressKind) -> Result<Analysis, SkipReason> {
        match kind {
            AddressKind::Url if self.config.drop_urls => Err(SkipReason::Url),
            AddressKind::Mention | AddressKind::RetweetMarker if self.config.drop_mentions => {
                Err(SkipReason::Mention)
            }
            _ => {
                let word = if self.config.fold_case { token.to_lowercase() } else { token.into() };
                let surface_form = self.to_surface_form(token);
                if self.is_stopword(&surface_form, &self.to_word(&surface_form)) {
                    return Err(SkipReason::Stopword);
                }
                Ok(Analysis { surface_form, word })
            }
        }
    }

    fn is_stopword(&self, surface_form: &str, word: &str) -> bool {
        // Only Vietnamese has spelling variants in ASCII.
        let is_caseless = surface_form.bytes().all(|byte| byte.is_ascii_lowercase()) && self.lang() != "vi";
        let caseless = if is_caseless { surface_form } else { &self.to_caseless(surface_form) };
        self.is_stopword_stem(word) || self.stop_surface_forms.find(caseless).is_some()
    }

    /// Returns whether `surface_form` is an inflection of a stop word that is matched after stemming.
    pub(crate) fn is_inflected_stopword(&self, surface_form: &str) -> bool {
        !self.stopword_hashes.is_empty() && self.is_stopword_stem(&self.to_word(surface_form))
    }

    fn is_stopword_stem(&self, word: &str) -> bool {
        !self.stopword_hashes.is_empty() && self.stopword_hashes.binary_search(&hash_word(word)).is_ok()
    }

    /// Normalises and case-folds `token`, regardless of the configuration.
    pub fn to_caseless(&self, token: &str) -> String {
        remove_non_joiners(self.fold_text(&to_lowercase(&normalize(token), self.lang())))
    }
}

/// SipHash-2-4 with a zero key. Model files store the results, so this function is part of their format.
fn hash_word(word: &str) -> u64 {
    SipHasher24::new().hash(word.as_bytes())
}

fn remove_non_joiners(text: String) -> String {
    if text.contains(ZERO_WIDTH_NON_JOINER) { text.replace(ZERO_WIDTH_NON_JOINER, "") } else { text }
}

/// Returns whether `surface_form` is a single letter, or one or two hiragana. The Japanese segmenter
/// emits inflectional endings as such tokens.
fn is_fragment(surface_form: &str) -> bool {
    // From U+0900 (Devanagari) upwards, one character can be a whole syllable or word.
    let is_letter = |character: char| character < '\u{900}' && character.is_alphabetic();
    let is_hiragana = |character| ('ぁ'..='ゟ').contains(&character);
    match surface_form.chars().take(3).count() {
        0 => true,
        1 => surface_form.starts_with(is_letter) || surface_form.starts_with(is_hiragana),
        2 => surface_form.chars().all(is_hiragana),
        _ => false,
    }
}
