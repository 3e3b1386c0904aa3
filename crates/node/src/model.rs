//! Single passes over the documents or the counts of a model. They are fast, so they run synchronously and
//! borrow their arguments.

use crosstopic_topics::{documents, top_words};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray};

/// The top words of topic `k` are at `offsets[k]..offsets[k + 1]`, by descending score.
#[napi(object, object_from_js = false)]
pub struct RankedWords {
    pub offsets: Uint32Array,
    pub words: Uint32Array,
    pub scores: Float32Array,
}

/// Selects up to `limit` words for each topic from `scores`, which has a row for each word and a column for
/// each topic. Words whose entry in `isEligible` is 0 are skipped.
#[napi(catch_unwind)]
pub fn select_top_words(
    scores: CsrMatrix,
    topic_count: u32,
    limit: u32,
    is_eligible: Option<&[u8]>,
) -> RankedWords {
    let entries =
        scores.view().entries().filter(|&(word, ..)| is_eligible.is_none_or(|flags| flags[word] != 0));
    let selected = top_words::select_top_words(entries, topic_count as usize, limit as usize);
    let (words, scores): (Vec<_>, Vec<_>) = selected.values.into_iter().unzip();
    RankedWords { offsets: selected.offsets.into(), words: words.into(), scores: scores.into() }
}

/// Returns a hash of each document, whose tokens are indices into `words`.
#[napi(catch_unwind)]
pub fn hash_documents(words: Vec<String>, documents: RaggedArray) -> Uint32Array {
    documents::hash_documents(&words, documents.view().iter()).into()
}

/// Returns the topic `assignments` of each document's tokens in order of word id.
#[napi(catch_unwind)]
pub fn sort_assignments(documents: RaggedArray, assignments: &[u16]) -> Uint16Array {
    documents::sort_assignments(documents.view(), assignments).into()
}

/// The inverse of `sortAssignments`.
#[napi(catch_unwind)]
pub fn unsort_assignments(documents: RaggedArray, sorted_assignments: &[u16]) -> Uint16Array {
    documents::unsort_assignments(documents.view(), sorted_assignments).into()
}

/// Returns the rank of each word by descending token count, and then by first occurrence.
#[napi(catch_unwind)]
pub fn rank_words(documents: RaggedArray, vocabulary_size: u32) -> Int32Array {
    documents::rank_words(documents.view().values, vocabulary_size as usize).into()
}

/// Returns, for each word id, 1 if it occurs in any of the documents at `indices`.
#[napi(catch_unwind)]
pub fn find_occurring_words(documents: RaggedArray, indices: &[u32], vocabulary_size: u32) -> Uint8Array {
    let selected = indices.iter().map(|&index| documents.view().row(index as usize));
    let occurs = documents::find_occurring_words(selected, vocabulary_size as usize);
    occurs.into_iter().map(u8::from).collect::<Vec<_>>().into()
}
