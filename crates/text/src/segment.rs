//! Word segmentation.
//!
//! The text is first split into runs of one character class. Runs in scripts without word delimiters are
//! then segmented with a dictionary, whatever the language of the document.

use std::sync::LazyLock;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use crate::addresses::{Address, AddressKind, MARKER_SUFFIX, find_addresses};
use crate::chinese::{is_chinese, segment_as_simplified, segment_as_written};
use crate::extract_primary_subtag;
use crate::hashtags::{HASHTAG_SUFFIX, find_hashtags};
use crate::hyphenation::{join_hyphenated_words, list_conjunctions};
use crate::markup::strip_markup;
use crate::normalize::normalize;
use crate::rules::TextVersion;
use crate::script::{CHAR_CLASSES, CharClass, is_punctuation};

static ICU: LazyLock<WordSegmenterBorrowed> =
    LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));

/// The token that represents LF, CR or CRLF.
pub const LINE_BREAK: &str = "\n";

/// Longer runs are segmented in chunks, because they slow the dictionary segmenters. No real sentence is
/// affected.
const MAX_RUN_BYTES: usize = 4096;

#[derive(Clone, Copy)]
pub struct Segmenter {
    version: TextVersion,
    is_chinese: bool,
    /// Elided clitics, which are split off at the apostrophe: the `l` of `l'économie`.
    elisions: &'static [&'static str],
    /// The words before which a hyphen at the end of a line is a suspended hyphen.
    conjunctions: &'static [&'static str],
}

impl Segmenter {
    pub fn new(lang: &str, version: TextVersion) -> Self {
        let lang = extract_primary_subtag(lang);
        let elisions: &[&str] = match lang {
            "fr" => &["c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"],
            "it" => &[
                "c", "d", "l", "m", "s", "t", "v", "un", "all", "dall", "dell", "nell", "sull", "quest",
                "quell",
            ],
            "ca" => &["d", "l", "m", "n", "s", "t"],
            _ => &[],
        };
        Self { version, is_chinese: is_chinese(lang), elisions, conjunctions: list_conjunctions(lang) }
    }

    /// Strips HTML from `text`, and calls `visit` with each word, [`Address`], punctuation mark and [`LINE_BREAK`].
    pub fn segment(&self, text: &str, mut visit: impl FnMut(&str)) {
        let mut text = strip_markup(text);
        if text.contains('\r') {
            text = text.replace("\r\n", LINE_BREAK).replace('\r', LINE_BREAK).into();
        }
        if self.version == TextVersion::V1 {
            return self.segment_prose(&text, &mut visit);
        }
        let text = join_hyphenated_words(&text, self.conjunctions);
        let mut start = 0;
        for Address { range, kind } in find_addresses(&text) {
            self.segment_with_hashtags(&text[start..range.start], &mut visit);
            start = range.end;
            match kind {
                AddressKind::RetweetMarker => visit(&format!("{}{MARKER_SUFFIX}", &text[range])),
                AddressKind::Url | AddressKind::Mention => visit(&text[range]),
            }
        }
        self.segment_with_hashtags(&text[start..], &mut visit);
    }

    /// Like [`Self::segment_prose`], and appends [`HASHTAG_SUFFIX`] to the words of hashtags.
    fn segment_with_hashtags(&self, text: &str, visit: &mut impl FnMut(&str)) {
        let mut start = 0;
        for range in find_hashtags(text) {
            self.segment_prose(&text[start..range.start], visit);
            start = range.end;
            self.segment_prose(&text[range], &mut |token| match is_punctuation(token) {
                true => visit(token),
                false => visit(&format!("{token}{HASHTAG_SUFFIX}")),
            });
        }
        self.segment_prose(&text[start..], visit);
    }

    /// Segments `text`, which has no markup and no addresses.
    fn segment_prose(&self, text: &str, visit: &mut impl FnMut(&str)) {
        let classes = &*CHAR_CLASSES;
        let (mut start, mut run_class) = (0, CharClass::Separator);
        for (index, character) in text.char_indices() {
            let class = classes.get(character);
            let is_single_character_token =
                matches!(run_class, CharClass::Punctuation | CharClass::Apostrophe);
            if !is_single_character_token && (class == run_class || class == CharClass::Mark) {
                continue;
            }
            if matches!(character, '"' | '”' | '·' | '•' | '‧' | '∙')
                && run_class == CharClass::Spaced
                && self.version >= TextVersion::V2
                && is_within_word(&text[start..index], character, &text[index + character.len_utf8()..])
            {
                continue;
            }
            if class == CharClass::Apostrophe && run_class == CharClass::Spaced {
                let next_class = text[index..].chars().nth(1).map(|next| classes.get(next));
                if next_class == Some(CharClass::Spaced) && !self.is_elision(&text[start..index]) {
                    continue;
                }
            }
            self.emit_run(run_class, &text[start..index], visit);
            (start, run_class) = (index, class);
        }
        self.emit_run(run_class, &text[start..], visit);
    }

    fn is_elision(&self, run: &str) -> bool {
        const MAX_ELISION_BYTES: usize = 18;
        run.len() <= MAX_ELISION_BYTES
            && self.elisions.iter().any(|word| word.eq_ignore_ascii_case(&normalize(run)))
    }

    #[inline]
    fn emit_run(&self, class: CharClass, run: &str, visit: &mut impl FnMut(&str)) {
        match class {
            CharClass::Spaced | CharClass::Katakana | CharClass::Punctuation | CharClass::Apostrophe => {
                visit(run)
            }
            CharClass::Ideographic | CharClass::Unspaced => {
                self.segment_with_dictionary(class, &normalize(run), visit)
            }
            CharClass::Separator | CharClass::Mark => {}
        }
    }

    fn segment_with_dictionary(&self, class: CharClass, mut rest: &str, visit: &mut dyn FnMut(&str)) {
        while !rest.is_empty() {
            let chunk;
            (chunk, rest) = rest.split_at(rest.floor_char_boundary(MAX_RUN_BYTES));
            if self.is_chinese && class == CharClass::Ideographic {
                match self.version {
                    TextVersion::V1 => segment_as_written(chunk, visit),
                    TextVersion::V2 => segment_as_simplified(chunk, visit),
                }
            } else {
                let mut start = 0;
                ICU.segment_str(chunk)
                    .skip(1)
                    .for_each(|end| visit(&chunk[std::mem::replace(&mut start, end)..end]));
            }
        }
    }
}

/// Returns whether `mark`, between the word `before` and the text `after`, is the quotation mark of a Hebrew
/// acronym (צה"ל) or the middle dot of Catalan `l·l`.
fn is_within_word(before: &str, mark: char, after: &str) -> bool {
    if !matches!(mark, '"' | '”') {
        return before.ends_with(['l', 'L']) && after.starts_with(['l', 'L']);
    }
    let is_hebrew = |character| ('א'..='ת').contains(&character);
    let letter_count = after.chars().take(3).take_while(|&character| is_hebrew(character)).count();
    // A prefix such as "the" or "in" is written directly before an opening quotation mark.
    let opens_quotation = letter_count > 2 && before.chars().all(|letter| "ובלכמשה".contains(letter));
    before.ends_with(is_hebrew) && letter_count > 0 && !opens_quotation
}
