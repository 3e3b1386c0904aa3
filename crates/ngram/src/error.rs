//! The errors of this crate. Messages omit the location, which the caller prepends.

use std::error::Error;
use std::fmt::{self, Display, Formatter};

/// A malformed ARPA file.
#[derive(Debug, PartialEq)]
pub struct ParseError {
    /// The 1-based line number.
    pub line: usize,
    pub message: String,
    /// Whether the line is invalid UTF-8, in which case the caller may be able to transcode the file.
    pub is_encoding_error: bool,
}

impl ParseError {
    pub(crate) fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), is_encoding_error: false }
    }
}

impl Display for ParseError {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Error for ParseError {}

/// A sentence that contains `<s>`, `</s>` or, in training text, `<unk>`.
#[derive(Debug, PartialEq)]
pub struct ReservedTokenError {
    /// The 0-based index of the sentence in its batch.
    pub sentence_index: usize,
    pub token: String,
}

impl Display for ReservedTokenError {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let hint = "Remove it: the language model adds its own markers.";
        write!(formatter, "the text contains the reserved token \"{}\". {hint}", self.token)
    }
}

impl Error for ReservedTokenError {}

/// Counting the n-grams up to `order` needs `required_bytes` of memory, which exceeds the budget.
#[derive(Debug)]
pub struct MemoryBudgetError {
    pub order: usize,
    pub required_bytes: usize,
}

impl Display for MemoryBudgetError {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "counting the {}-grams needs {} bytes of memory.", self.order, self.required_bytes)
    }
}

impl Error for MemoryBudgetError {}
