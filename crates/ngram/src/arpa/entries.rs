//! Parsing the entries of one order. Each line has `log p`, the words, and optionally `log bo`.

use std::ops::Range;

use crate::error::ParseError;
use crate::model::{LOG_ZERO, Model};
use crate::trie::{NodeId, ROOT};
use crate::words::{Word, split_words};

/// IRSTLM rounds some probabilities of 1 to slightly more.
const MAX_LOG_PROBABILITY: f32 = 1e-3;
const MAX_LOG_BACKOFF: f32 = 100.0;
const MAX_EXCERPT_BYTES: usize = 60;

#[derive(Clone, Copy)]
pub struct Entry {
    pub history: NodeId,
    pub word: u32,
    pub log_probability: f32,
    pub log_backoff: f32,
    pub line: u32,
}

/// An n-gram whose history is not listed in the file. Some pruning tools produce these.
pub struct MissingHistoryNgram {
    pub words: Vec<u32>,
    /// Its `history` is a placeholder.
    pub entry: Entry,
}

#[derive(Default)]
pub struct ParsedEntries {
    pub entries: Vec<Entry>,
    pub missing_history: Vec<MissingHistoryNgram>,
}

/// Quotes `text` for an error message, truncated to [`MAX_EXCERPT_BYTES`].
pub fn format_excerpt(text: &str) -> String {
    let text = text.trim();
    let excerpt = &text[..text.floor_char_boundary(MAX_EXCERPT_BYTES)];
    format!("\"{}{}\"", excerpt.replace('\t', " "), if excerpt.len() < text.len() { "..." } else { "" })
}

/// Parses `text[range]`, and stores its words in `words`. Returns the log probability and the log
/// back-off, or `None` for a blank line.
#[inline(always)]
fn parse_line<'a>(
    text: &'a str,
    range: Range<usize>,
    words: &mut [Word<'a>],
) -> Result<Option<(f32, f32)>, String> {
    let order = words.len();
    let format_error = || {
        let expected = if order == 1 { "1 word".into() } else { format!("{order} words") };
        let actual = format_excerpt(&text[range.clone()]);
        format!("expected a log probability, {expected} and an optional log back-off, found {actual}.")
    };
    let parse_weight = |field: Word, max: f32, name: &str| match fast_float2::parse::<f32, _>(field.as_str())
    {
        Ok(value) if value <= max => Ok(value.max(LOG_ZERO)),
        Ok(_) => {
            Err(format!("expected a log {name} of at most {max}, found {}.", format_excerpt(field.as_str())))
        }
        Err(_) => Err(format_error()),
    };
    let mut fields = split_words(text, range.clone());
    let Some(first) = fields.next() else { return Ok(None) };
    let log_probability = parse_weight(first, MAX_LOG_PROBABILITY, "probability")?.min(0.0);
    for word in words {
        *word = fields.next().ok_or_else(format_error)?;
    }
    let log_backoff =
        fields.next().map_or(Ok(0.0), |field| parse_weight(field, MAX_LOG_BACKOFF, "back-off"))?;
    if fields.next().is_some() { Err(format_error()) } else { Ok(Some((log_probability, log_backoff))) }
}

/// Iterates over the line number and the byte range of each LF-terminated line of `text`.
fn enumerate_lines(text: &str, first_line: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes());
    (first_line..).zip(ends.map(move |end| std::mem::replace(&mut start, end + 1)..end))
}

/// Parses unigram entries, and adds their words to the vocabulary of `model`. `text` must be whole lines.
pub fn parse_unigrams(model: &mut Model, text: &str, first_line: usize) -> Result<ParsedEntries, ParseError> {
    let (mut parsed, mut words) = (ParsedEntries::default(), [Word::default()]);
    for (line, range) in enumerate_lines(text, first_line) {
        let weights =
            parse_line(text, range, &mut words).map_err(|message| ParseError::new(line, message))?;
        parsed.entries.extend(weights.map(|(log_probability, log_backoff)| {
            let word = model.vocabulary.intern(words[0]);
            Entry { history: ROOT, word, log_probability, log_backoff, line: line as u32 }
        }));
    }
    Ok(parsed)
}

/// Parses entries of the order that follows the highest order of `model`. `text` must be whole lines.
pub fn parse_ngrams(model: &Model, text: &str, first_line: usize) -> Result<ParsedEntries, ParseError> {
    let order = model.trie.order() + 1;
    let (mut entries, mut words, mut ngram) = (Vec::new(), Vec::new(), vec![Word::default(); order]);
    let mut syntax_result = Ok(());
    for (line, range) in enumerate_lines(text, first_line) {
        match parse_line(text, range, &mut ngram) {
            Ok(None) => {}
            Ok(Some((log_probability, log_backoff))) => {
                words.extend(ngram.iter().copied());
                entries.push(Entry {
                    history: ROOT,
                    word: 0,
                    log_probability,
                    log_backoff,
                    line: line as u32,
                });
            }
            Err(message) => {
                syntax_result = Err(ParseError::new(line, message));
                break;
            }
        }
    }
    // Ids are looked up in a separate loop, so that the cache misses overlap.
    let mut ids = Vec::with_capacity(words.len());
    for &word in &words {
        let create_error = || {
            let message = format!("the word {} is not listed in the 1-grams.", format_excerpt(word.as_str()));
            ParseError::new(entries[ids.len() / order].line as usize, message)
        };
        ids.push(model.vocabulary.find_id(word).ok_or_else(create_error)?);
    }
    // An unlisted word is on an earlier line than the syntax error, so it is reported first.
    syntax_result?;

    // All lines descend the trie together, one level at a time, so that the cache misses overlap.
    let mut histories = vec![Some(ROOT); entries.len()];
    for depth in 0..order - 1 {
        // Consecutive lines often share a prefix, so the last (history, word, child) lookup is cached.
        let mut cached = (None, 0, None);
        for (history, ngram) in histories.iter_mut().zip(ids.chunks(order)) {
            if (*history, ngram[depth]) != (cached.0, cached.1) {
                let child = history.and_then(|node| model.trie.find_child(node, ngram[depth]));
                cached = (*history, ngram[depth], child);
            }
            *history = cached.2;
        }
    }
    let mut parsed =
        ParsedEntries { entries: Vec::with_capacity(entries.len()), missing_history: Vec::new() };
    for ((entry, history), ngram) in entries.into_iter().zip(histories).zip(ids.chunks(order)) {
        let entry = Entry { word: ngram[order - 1], ..entry };
        match history {
            Some(history) => parsed.entries.push(Entry { history, ..entry }),
            None => parsed.missing_history.push(MissingHistoryNgram { words: ngram.to_vec(), entry }),
        }
    }
    Ok(parsed)
}
