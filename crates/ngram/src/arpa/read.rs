//! An incremental parser for the structure of a file: `\data\`, the counts, one section per order, `\end\`.

use memchr::{memchr, memchr_iter, memmem, memrchr};
use rayon::prelude::*;

use super::entries::{
    Entry, MissingHistoryNgram, ParsedEntries, format_excerpt, parse_ngrams, parse_unigrams,
};
use super::levels::{insert_missing_histories, push_level};
use crate::error::ParseError;
use crate::model::{END_MARKER, Model, START_MARKER, UNKNOWN_MARKER};

const BYTES_PER_TASK: usize = 1 << 16;
const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_PREAMBLE_LINES: usize = 100_000;
/// A section may exceed its declared count by this many entries before parsing stops. A smaller excess is
/// reported at the end of the section, where a duplicate can be distinguished from a wrong count.
const MAX_EXCESS_ENTRIES: usize = 10_000;
const COUNT_MISMATCH_HINT: &str = "Copy the file again, or correct the header.";
/// The magic number of each toolkit's binary models.
const BINARY_FORMATS: [(&[u8], &str); 5] = [
    (b"mmap lm ", "KenLM"),
    (b"blmt", "IRSTLM"),
    (b"Qblmt", "IRSTLM"),
    (b"SRILM_BINARY_NGRAM", "SRILM"),
    (b"Trie Language Model", "CMU Sphinx"),
];

/// The estimated size of a word's text and hash table entries.
const BYTES_PER_WORD: f64 = 64.0;
/// The size of an n-gram's last word and log probability.
const BYTES_PER_NGRAM: f64 = 8.0;
/// The size of a history's child offset and log back-off.
const BYTES_PER_HISTORY: f64 = 8.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// Before `\data\`, where toolkits write comments.
    #[default]
    Preamble,
    Counts,
    Ngrams,
    End,
}

/// Builds a [`Model`] from the chunks of an ARPA file: call [`Self::feed`] for each, then [`Self::finish`].
#[derive(Default)]
pub struct Reader {
    max_order: usize,
    state: State,
    /// Whether the last byte was a CR, so that an LF that follows it is skipped.
    is_after_carriage_return: bool,
    line_count: usize,
    /// The bytes after the last line terminator.
    partial_line: Vec<u8>,
    /// The number of n-grams of each order, according to the header.
    declared_counts: Vec<usize>,
    /// The orders whose sections are complete.
    model: Model,
    /// The entries of the current section.
    section: ParsedEntries,
    /// The n-grams of completed sections that are not yet in `model`.
    missing_history: Vec<MissingHistoryNgram>,
}

impl Reader {
    /// Creates a reader that rejects a file whose order exceeds `max_order`.
    pub fn new(max_order: usize) -> Self {
        Self { max_order, ..Self::default() }
    }

    /// Returns the highest order that the header has declared so far.
    pub fn order(&self) -> usize {
        self.declared_counts.len()
    }

    /// Estimates the additional memory that reading the rest of the file needs.
    pub fn estimate_remaining_bytes(&self) -> f64 {
        let iter_counts = || self.declared_counts.iter().map(|&count| count as f64);
        let model_bytes_above = |order: usize| {
            let history_count: f64 = iter_counts().take(self.order().saturating_sub(1)).skip(order).sum();
            BYTES_PER_NGRAM * iter_counts().skip(order).sum::<f64>() + BYTES_PER_HISTORY * history_count
        };
        let entry_bytes_above =
            |order: usize| size_of::<Entry>() as f64 * iter_counts().skip(order).fold(0.0, f64::max);
        let unread_word_count = iter_counts().next().unwrap_or(0.0) - self.model.vocabulary.len() as f64;
        let allocated_bytes = size_of_val(&self.section.entries[..]) as f64;
        let completed_order = self.model.trie.order();
        let parsing_bytes = BYTES_PER_WORD * unread_word_count
            + model_bytes_above(completed_order)
            + entry_bytes_above(completed_order)
            - allocated_bytes;

        let missing_count = self.missing_history.len() + self.section.missing_history.len();
        if missing_count == 0 {
            return parsing_bytes;
        }
        // `insert_missing_histories` builds a second model, with up to one new history per order and n-gram.
        let insertion_bytes = (missing_count * self.order() * size_of::<MissingHistoryNgram>()) as f64;
        parsing_bytes + model_bytes_above(0) + entry_bytes_above(0) + insertion_bytes
    }

    /// Parses the next `bytes` of the file. A chunk may end at any byte.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), ParseError> {
        let mut buffer = std::mem::take(&mut self.partial_line);
        self.append_with_lf_endings(bytes, &mut buffer);
        if self.line_count == 0
            && let Some((_, toolkit)) = BINARY_FORMATS.iter().find(|(magic, _)| buffer.starts_with(magic))
        {
            let hint = "Use the ARPA file that it was built from.";
            return Err(self.create_error(format!("the file is in {toolkit}'s binary format. {hint}")));
        }
        let complete_length = memrchr(b'\n', &buffer).map_or(0, |last| last + 1);
        self.read_lines(&buffer[..complete_length])?;
        buffer.drain(..complete_length);
        self.partial_line = buffer;
        if self.partial_line.len() > MAX_LINE_BYTES {
            return Err(self.create_error("the line is longer than 1 MiB, so this is not an ARPA file."));
        }
        Ok(())
    }

    /// Checks that the file is complete, and returns its model.
    pub fn finish(mut self) -> Result<Model, ParseError> {
        let last_line = (self.line_count + usize::from(!self.partial_line.is_empty())).max(1);
        // An unterminated last line is either `\end\` or the result of truncation.
        if self.partial_line.trim_ascii() == b"\\end\\" {
            self.feed(b"\n")?;
        }
        if self.state != State::End {
            let message = match self.state {
                State::Preamble => "there is no \\data\\ line, so this is not an ARPA file.",
                _ => "the file is truncated: there is no \\end\\ line. Copy it again.",
            };
            return Err(ParseError::new(last_line, message));
        }
        let mut model = self.model;
        if !self.missing_history.is_empty() {
            model = insert_missing_histories(model, &self.missing_history)?;
        }
        let find_marker = |marker: &str| {
            model.vocabulary.find(marker).or_else(|| model.vocabulary.find(&marker.to_uppercase()))
        };
        let require_marker = |marker| {
            find_marker(marker)
                .ok_or_else(|| ParseError::new(last_line, format!("the 1-grams do not include {marker}.")))
        };
        (model.start_id, model.end_id, model.unknown_id) =
            (require_marker(START_MARKER)?, require_marker(END_MARKER)?, find_marker(UNKNOWN_MARKER));
        Ok(model)
    }

    /// Appends `bytes` to `buffer`, converting CR and CRLF line endings to LF.
    fn append_with_lf_endings(&mut self, mut bytes: &[u8], buffer: &mut Vec<u8>) {
        while let Some(&first) = bytes.first() {
            if std::mem::take(&mut self.is_after_carriage_return) && first == b'\n' {
                bytes = &bytes[1..];
            }
            let Some(end) = memchr(b'\r', bytes) else { return buffer.extend_from_slice(bytes) };
            buffer.extend_from_slice(&bytes[..end]);
            buffer.push(b'\n');
            (bytes, self.is_after_carriage_return) = (&bytes[end + 1..], true);
        }
    }

    /// Creates an error at the first line that has not been consumed.
    fn create_error(&self, message: impl Into<String>) -> ParseError {
        ParseError::new(self.line_count + 1, message)
    }

    fn read_lines(&mut self, mut bytes: &[u8]) -> Result<(), ParseError> {
        while !bytes.is_empty() && self.state != State::End {
            let lines;
            if self.state == State::Ngrams && bytes[0] != b'\\' {
                let next_heading = memmem::find(bytes, b"\n\\").map_or(bytes.len(), |offset| offset + 1);
                (lines, bytes) = bytes.split_at(next_heading);
                self.read_entries(lines)?;
            } else {
                (lines, bytes) = split_after_line(bytes, 0);
                self.read_heading(String::from_utf8_lossy(lines).trim_start_matches('\u{FEFF}').trim())?;
                self.line_count += 1;
            }
        }
        Ok(())
    }

    /// Handles a line that is not an n-gram entry.
    fn read_heading(&mut self, line: &str) -> Result<(), ParseError> {
        match (self.state, line) {
            (State::Preamble, "\\data\\") => self.state = State::Counts,
            (State::Preamble, "iARPA") => {
                let hint = "Convert it with IRSTLM's compile-lm --text=yes.";
                return Err(self.create_error(format!("the file is in {line} format. {hint}")));
            }
            // The order and the size of each codebook follow the name.
            (State::Preamble, _) if line.split_whitespace().next() == Some("qARPA") => {
                let hint = "Use the ARPA file that it was quantized from.";
                return Err(self.create_error(format!("the file is in IRSTLM's qARPA format. {hint}")));
            }
            (State::Preamble, _) if self.line_count == MAX_PREAMBLE_LINES => {
                let cause = format!("there is no \\data\\ line in the first {MAX_PREAMBLE_LINES} lines");
                return Err(self.create_error(format!("{cause}, so this is not an ARPA file.")));
            }
            (State::Preamble, _) | (_, "") => {}
            (State::Counts, "\\1-grams:") if !self.declared_counts.is_empty() => self.state = State::Ngrams,
            (State::Counts, _) => self.read_declared_count(line)?,
            _ => self.close_section(line)?,
        }
        Ok(())
    }

    fn read_declared_count(&mut self, line: &str) -> Result<(), ParseError> {
        let order = self.order() + 1;
        let compact_line = line.replace([' ', '\t'], "");
        let Some(Ok(count)) = compact_line.strip_prefix(&format!("ngram{order}=")).map(str::parse) else {
            let actual = format_excerpt(line);
            return Err(self.create_error(format!("expected \"ngram {order}=COUNT\", found {actual}.")));
        };
        self.declared_counts.push(count);
        if order > self.max_order {
            return Err(
                self.create_error(format!("the order is {order}, expected at most {}.", self.max_order))
            );
        }
        Ok(())
    }

    /// Adds the current section to the model. `heading` is the line that follows the section.
    fn close_section(&mut self, heading: &str) -> Result<(), ParseError> {
        let order = self.model.trie.order() + 1;
        let is_highest_order = order == self.order();
        let expected = if is_highest_order { "\\end\\".into() } else { format!("\\{}-grams:", order + 1) };
        if heading != expected {
            return Err(
                self.create_error(format!("expected \"{expected}\", found {}.", format_excerpt(heading)))
            );
        }
        let ParsedEntries { entries, missing_history } = std::mem::take(&mut self.section);
        let (count, declared_count) =
            (entries.len() + missing_history.len(), self.declared_counts[order - 1]);
        push_level(&mut self.model, entries, is_highest_order)?;
        if count != declared_count {
            let cause = format!("found {count} {order}-grams, but the header declares {declared_count}");
            return Err(self.create_error(format!("{cause}. {COUNT_MISMATCH_HINT}")));
        }
        self.missing_history.extend(missing_history);
        self.state = if is_highest_order { State::End } else { State::Ngrams };
        Ok(())
    }

    /// Parses whole lines of the current section. Only unigrams are parsed serially, since they assign
    /// word ids.
    fn read_entries(&mut self, mut bytes: &[u8]) -> Result<(), ParseError> {
        let mut tasks = Vec::new();
        while !bytes.is_empty() {
            let lines;
            (lines, bytes) = split_after_line(bytes, BYTES_PER_TASK.min(bytes.len() - 1));
            tasks.push((lines, self.line_count + 1));
            self.line_count += count_lines(lines);
        }
        let model = &mut self.model;
        let results: Vec<_> = if model.trie.order() == 0 {
            tasks
                .iter()
                .map(|&(lines, line)| parse_unigrams(model, decode_utf8(lines, line)?, line))
                .collect()
        } else {
            tasks
                .par_iter()
                .map(|&(lines, line)| parse_ngrams(model, decode_utf8(lines, line)?, line))
                .collect()
        };
        results.into_iter().try_for_each(|parsed| self.extend_section(parsed?))
    }

    fn extend_section(
        &mut self,
        ParsedEntries { entries, missing_history }: ParsedEntries,
    ) -> Result<(), ParseError> {
        let (order, section) = (self.model.trie.order() + 1, &mut self.section);
        let (declared_count, length) = (self.declared_counts[order - 1], section.entries.len());
        if length + entries.len() > section.entries.capacity() {
            // The capacity doubles up to the declared count. That count may be wrong, so it is not
            // reserved at once.
            section
                .entries
                .reserve_exact(length.min(declared_count.saturating_sub(length)).max(entries.len()));
        }
        section.entries.extend(entries);
        section.missing_history.extend(missing_history);
        let count = section.entries.len() + section.missing_history.len();
        if count.saturating_sub(declared_count) > MAX_EXCESS_ENTRIES {
            let cause =
                format!("found at least {count} {order}-grams, but the header declares {declared_count}");
            return Err(self.create_error(format!("{cause}. {COUNT_MISMATCH_HINT}")));
        }
        Ok(())
    }
}

/// Splits `bytes` after the line that contains the byte at `offset`.
fn split_after_line(bytes: &[u8], offset: usize) -> (&[u8], &[u8]) {
    bytes.split_at(memchr(b'\n', &bytes[offset..]).map_or(bytes.len(), |end| offset + end + 1))
}

fn count_lines(bytes: &[u8]) -> usize {
    memchr_iter(b'\n', bytes).count()
}

fn decode_utf8(lines: &[u8], first_line: usize) -> Result<&str, ParseError> {
    str::from_utf8(lines).map_err(|error| ParseError {
        line: first_line + count_lines(&lines[..error.valid_up_to()]),
        message: "the line is not valid UTF-8.".into(),
        is_encoding_error: true,
    })
}
