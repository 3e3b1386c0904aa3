//! Cross-language supervision: weighted pairs of words and weighted pairs of documents.
//!
//! | Module | Purpose |
//! |---|---|
//! | [`dictionary`], [`pivot`] | Encode dictionaries as matrices, and compose them through a pivot. |
//! | [`validation`] | Test whether linked documents, and paired words, are translations. |
//! | [`alignment`] | Estimate word translations from linked documents with IBM Model 1. |
//! | [`induction`] | Alternate word alignment with mining for more links. |
//! | [`word_pairs`] | Combine the sources of word translations into one table. |
//! | [`soft_links`] | Turn document similarities into SOFTLINK weights. |
//! | [`topic_alignment`] | Score how well each trained topic agrees across languages. |
//! | [`anchors`] | Sample the documents that a model stores for search. |
//!
//! A matrix for a pair of languages has a row for each item of the first language and a column for each item
//! of the second. No result depends on the thread count.
//!
//! ```
//! use crosstopic_lexicon::alignment::{Bitext, Ibm1Config, UnitKind, align_words};
//!
//! let english = ["the", "house", "book", "a"];
//! let german = ["buch", "das", "ein", "haus"];
//! // "the house", "the book", "a book", and their translations.
//! let bitext = Bitext {
//!     units: [
//!         [[0, 1], [0, 2], [3, 2]].into_iter().collect(),
//!         [[1, 3], [1, 0], [2, 0]].into_iter().collect(),
//!     ],
//!     vocabulary_sizes: [english.len(), german.len()],
//!     unit_kind: UnitKind::Line,
//! };
//! let lexicon = align_words(bitext, Ibm1Config::ALL_PAIRS, 0.0);
//!
//! let translate = |word| lexicon.row(word).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| german[id]);
//! assert_eq!([0, 1, 2, 3].map(translate), ["das", "haus", "buch", "ein"].map(Some));
//! ```

pub mod alignment;
pub mod anchors;
pub mod dictionary;
pub mod induction;
pub mod pivot;
pub mod soft_links;
pub mod topic_alignment;
pub mod validation;
pub mod word_pairs;

use crosstopic_sparse::RaggedView;

/// The index of a document in the first language, and the index of its translation in the second.
pub type Link = [u32; 2];

/// The sizes of the three nested term sets of a language. Each set is a prefix of the term ids.
#[derive(Clone, Copy, Debug, Default)]
pub struct TermCounts {
    /// The terms that the topic model counts.
    pub vocabulary: usize,
    /// The vocabulary and the other terms of the corpus, such as rare words and numbers.
    pub corpus: usize,
    /// The corpus terms and the terms that occur only in dictionaries.
    pub total: usize,
}

/// Returns `min(length, sample_size)` evenly spaced indices in `0..length`, in ascending order.
fn sample_evenly(length: usize, sample_size: usize) -> impl Iterator<Item = usize> + Clone {
    let count = length.min(sample_size);
    (0..count).map(move |index| index * length / count)
}

/// Returns the indices of evenly spaced non-empty documents that have about `token_count` tokens in all,
/// counting at most `max_length` of each.
fn sample_documents(
    documents: RaggedView,
    token_count: usize,
    max_length: usize,
) -> impl Iterator<Item = usize> + Clone {
    let total: usize = documents.iter().map(|tokens| tokens.len().min(max_length)).sum();
    let sample_size = (documents.row_count() * token_count).div_ceil(total.max(1));
    sample_evenly(documents.row_count(), sample_size).filter(move |&index| !documents.row(index).is_empty())
}
