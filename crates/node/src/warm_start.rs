//! Comparisons of a corpus or a new model with the model that training starts from.

use crosstopic_topics::{documents, drift};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray};

/// Returns, for each document, the vocabulary size with which a model last counted it, or 0 if it never did.
#[napi(catch_unwind)]
pub fn find_training_documents(
    words: Vec<String>,
    documents: RaggedArray,
    hashes: &[u32],
    ordered_hashes: &[u32],
    earlier_vocabulary_sizes: Vec<u32>,
) -> Uint32Array {
    let record = documents::TrainingRecord {
        hashes,
        ordered_hashes,
        earlier_vocabulary_sizes: &earlier_vocabulary_sizes,
    };
    documents::find_training_documents(&words, documents.view(), &record).into()
}

/// Returns the number of tokens of each word, counting in each document only the ids below its item of `idLimits`.
#[napi(catch_unwind)]
pub fn count_words_below(documents: RaggedArray, id_limits: &[u32], vocabulary_size: u32) -> Uint32Array {
    documents::count_words_below(documents.view(), id_limits, vocabulary_size as usize).into()
}

/// Returns the Jensen-Shannon divergence, in bits, between each column of `first` and that of `second`.
#[napi(catch_unwind)]
pub fn compute_topic_divergences(first: CsrMatrix, second: CsrMatrix, topic_count: u32) -> Vec<f64> {
    drift::compute_divergences(first.view(), second.view(), topic_count as usize)
}

/// Averages two words x topics matrices of one shape, keeping the row sums of `counts`. See `average_counts`.
#[napi(catch_unwind)]
pub fn average_counts(counts: CsrMatrix, earlier: CsrMatrix, weight: f64) -> CsrMatrix {
    drift::average_counts(counts.view(), earlier.view(), weight).into()
}
