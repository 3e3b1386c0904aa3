//! Bindings for duplicates and repeated lines.

use crosstopic_text as text;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::RaggedArray;

#[napi(object, object_to_js = false)]
pub struct RepeatConfig {
    pub finds_duplicates: bool,
    pub finds_lines: bool,
    /// The names of months and weekdays, in which the copies of a line may differ.
    pub date_words: Vec<String>,
    /// A line in fewer documents is not repeated, whatever the size of the corpus.
    pub min_line_documents: u32,
}

impl From<RepeatConfig> for text::RepeatConfig {
    fn from(config: RepeatConfig) -> Self {
        Self {
            finds_duplicates: config.finds_duplicates,
            finds_lines: config.finds_lines,
            date_words: config.date_words,
            min_line_documents: config.min_line_documents as usize,
        }
    }
}

/// The repeated lines that a model removes from new text, as hexadecimal hashes.
#[napi(object)]
pub struct LineFilter {
    pub line_hashes: Vec<String>,
    pub date_word_hashes: Vec<String>,
}

impl From<LineFilter> for text::LineFilter {
    fn from(filter: LineFilter) -> Self {
        Self::new(parse_hashes(&filter.line_hashes), parse_hashes(&filter.date_word_hashes))
    }
}

pub fn parse_hashes(hashes: &[String]) -> Vec<u64> {
    hashes.iter().filter_map(|hash| u64::from_str_radix(hash, 16).ok()).collect()
}

pub fn format_hashes(hashes: &[u64]) -> Vec<String> {
    hashes.iter().map(|hash| format!("{hash:016x}")).collect()
}

#[napi(object, object_from_js = false)]
pub struct Repeats {
    /// For each document, the index of the first of its duplicates, which may be itself, or -1 if it has no word.
    pub representatives: Int32Array,
    /// For each document, the start and the end token index of each repeated line. Absent if no document has one.
    pub line_ranges: Option<RaggedArray>,
    /// The number of distinct lines that were removed.
    pub line_count: u32,
    /// The lines that had the most tokens in all.
    pub line_examples: Vec<String>,
    /// The documents from which a line was removed, not counting duplicates.
    pub line_documents: Uint32Array,
    pub line_filter: Option<LineFilter>,
}

impl From<text::Repeats> for Repeats {
    fn from(repeats: text::Repeats) -> Self {
        let indices = repeats.representatives.iter().map(|index| index.map_or(-1, |index| index as i32));
        let filter = &repeats.filter;
        Self {
            representatives: indices.collect::<Vec<_>>().into(),
            line_ranges: repeats.line_ranges.map(Into::into),
            line_count: repeats.line_count as u32,
            line_examples: repeats.line_examples,
            line_documents: repeats.line_documents.into(),
            line_filter: (!filter.line_hashes().is_empty()).then(|| LineFilter {
                line_hashes: format_hashes(filter.line_hashes()),
                date_word_hashes: format_hashes(filter.date_word_hashes()),
            }),
        }
    }
}
