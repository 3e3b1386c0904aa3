//! Symbols such as `C++` and `R`, as terms of an index.
//!
//! A symbol has a postings list, which short queries read. It is not in the bag of a document, so it does not affect
//! the similarity of whole documents.

use super::term_counts::TERM_COUNTS;
use super::{Index, LanguageIndex};
use crate::vectorizer::Batch;

/// Distinguishes the term of a symbol from every word.
pub(super) const TERM_PREFIX: char = '\0';

impl LanguageIndex {
    /// Adds the surface forms and the symbols of `batch`. The model has `term_count` terms in this language.
    pub(super) fn add_forms_and_symbols(&mut self, batch: &Batch, term_count: u32) {
        let intern_symbol = |symbol| term_count + self.unknown_terms.intern(&to_term(symbol), symbol);
        let terms: Vec<_> = batch.symbols.strings.iter().map(intern_symbol).collect();
        let first_document = self.symbols.bags.row_count();
        for (row, symbol, tf) in batch.symbols.bags.entries() {
            let (document, count) = (first_document + row, TERM_COUNTS.get(tf).round() as u32);
            self.words.add_posting(terms[symbol], document as u32, tf);
            self.lengths[document] += count;
            self.length_sum += u64::from(count);
        }
        self.symbols.append(&batch.symbols, batch.document_count());
        self.surface_forms.append(&batch.surface_forms, batch.document_count());
    }
}

impl Index {
    /// Returns the term id of `symbol` in `language`, if a document has it.
    pub(super) fn find_symbol(&self, language: usize, symbol: &str) -> Option<u32> {
        self.find_term(language, &to_term(symbol))
    }
}

fn to_term(symbol: &str) -> String {
    format!("{TERM_PREFIX}{symbol}")
}
