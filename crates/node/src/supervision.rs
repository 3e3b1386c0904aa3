//! Links between documents: mining, nearest neighbors and soft-link weights.
//!
//! A list of links is an array that interleaves the first and the second document of each link.

use crosstopic_lexicon::soft_links::{self, ThresholdScope};
use crosstopic_lexicon::{anchors, induction};
use crosstopic_retrieval::nearest::{Matcher, SearchOptions, Similarity};
use crosstopic_retrieval::vectors;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray};
use crate::cancellation::CancellationToken;
use crate::task::{ExecutionContext, Promise};
use crate::word_pairs::WordPairSources;

/// Returns, for each word, the number of documents that contain it.
#[napi(catch_unwind)]
pub fn count_document_frequencies(documents: RaggedArray, vocabulary_size: u32) -> Uint32Array {
    vectors::count_document_frequencies(documents.view(), vocabulary_size as usize).into()
}

/// Returns a sample of `documents`, without word order and without the terms that occur in only one document.
#[napi(catch_unwind)]
pub fn sample_anchors(documents: RaggedArray, document_frequencies: &[u32]) -> RaggedArray {
    anchors::sample_anchors(documents.view(), document_frequencies).into()
}

#[napi(object, object_to_js = false)]
pub struct InductionInput {
    /// The term ids of the documents of each language.
    pub first: RaggedArray,
    pub second: RaggedArray,
    /// Its `induced` pairs are the lexicon of an init model, if there is one.
    pub word_pairs: WordPairSources,
    /// With such a lexicon, for each language, 1 for each document whose links it already accounts for.
    pub is_known: Vec<Uint8Array>,
    pub id_links: Uint32Array,
    pub document_links: Option<CsrMatrix>,
    pub mines_links: bool,
    /// The number of co-occurring term pairs that one word alignment may process.
    pub budget: u32,
}

#[napi(object, object_from_js = false)]
pub struct InducedLexicon {
    /// Term pairs, weighted by expected count.
    pub pairs: CsrMatrix,
    /// The supplied links, and then the mined links.
    pub links: Uint32Array,
    /// Those of `links` from which the pairs were estimated: all but the ones between known documents.
    pub new_links: Uint32Array,
    pub mined_link_count: u32,
    pub first_round_link_count: u32,
}

/// Estimates a lexicon from the supplied and the mined links. Resolves to `null` if there are no links.
#[napi(catch_unwind)]
pub fn induce_lexicon(
    env: &Env,
    input: InductionInput,
    token: &CancellationToken,
    context: ExecutionContext,
) -> Result<Promise<Option<InducedLexicon>>> {
    let token = token.clone();
    let input = induction::InductionInput {
        documents: [(&input.first).into(), (&input.second).into()],
        term_counts: input.word_pairs.view().term_counts,
        id_links: input.id_links.as_chunks().0.to_vec(),
        document_links: input.document_links.as_ref().map(Into::into),
        dictionary: input.word_pairs.dictionary.as_ref().map(Into::into),
        identical_pairs: input.word_pairs.identical.as_ref().map(Into::into),
        mines_links: input.mines_links,
        budget: input.budget as usize,
        init_lexicon: input.word_pairs.induced.as_ref().map(|pairs| induction::InitLexicon {
            pairs: pairs.into(),
            is_known: [0, 1].map(|language| input.is_known[language].iter().map(|&flag| flag != 0).collect()),
        }),
    };
    context.spawn(env, move || {
        let lexicon = induction::induce_lexicon(&input, || token.poll()).ok()??;
        Some(InducedLexicon {
            pairs: lexicon.pairs.into(),
            links: lexicon.links.into_flattened().into(),
            new_links: lexicon.new_links.into_flattened().into(),
            mined_link_count: lexicon.mined_link_count as u32,
            first_round_link_count: lexicon.first_round_link_count as u32,
        })
    })
}

/// Two document collections, and the word pairs by which they are compared.
#[napi(object, object_to_js = false)]
pub struct MatcherInput {
    pub first: RaggedArray,
    pub second: RaggedArray,
    /// A row for each word of the first language, and a column for each word of the second.
    pub pairs: CsrMatrix,
    pub second_vocabulary_size: u32,
    #[napi(ts_type = "'cosine' | 'overlap'")]
    pub similarity: String,
}

#[napi(object, object_to_js = false)]
pub struct NeighborQueries {
    /// For each collection, a mask that is 1 for the documents whose neighbors are needed.
    pub masks: (Uint8Array, Uint8Array),
    pub neighbor_count: u32,
    /// Whether to disable the limit on the postings that a query reads.
    pub is_exact: bool,
}

/// Returns a matrix for each collection, with the scores of each document's nearest neighbors in the other.
#[napi(catch_unwind)]
pub fn find_nearest_documents(
    env: &Env,
    input: MatcherInput,
    queries: NeighborQueries,
    token: &CancellationToken,
    context: ExecutionContext,
) -> Result<Promise<Vec<CsrMatrix>>> {
    let (token, documents, pairs) =
        (token.clone(), [(&input.first).into(), (&input.second).into()], (&input.pairs).into());
    let vocabulary_size = input.second_vocabulary_size as usize;
    let similarity = if input.similarity == "overlap" { Similarity::Overlap } else { Similarity::Cosine };
    let [first_mask, second_mask]: [Vec<_>; 2] =
        [queries.masks.0, queries.masks.1].map(|mask| mask.iter().map(|&flag| flag != 0).collect());
    let options =
        SearchOptions { neighbor_count: queries.neighbor_count as usize, is_exact: queries.is_exact };
    context.spawn(env, move || {
        let matcher = Matcher::new(documents.each_ref(), pairs, vocabulary_size, similarity);
        drop(documents);
        let scores = matcher.find_neighbors([&first_mask, &second_mask], options, || token.poll());
        scores.into_iter().flatten().map(Into::into).collect()
    })
}

#[napi(catch_unwind)]
pub fn threshold_and_normalize_rows(
    scores: CsrMatrix,
    fraction: f64,
    #[napi(ts_arg_type = "'document' | 'corpus'")] scope: String,
) -> CsrMatrix {
    let scope = if scope == "corpus" { ThresholdScope::Matrix } else { ThresholdScope::Row };
    soft_links::threshold_and_normalize_rows(scores.view(), fraction, scope).into()
}

#[napi(catch_unwind)]
pub fn cap_row_sums(weights: CsrMatrix) -> CsrMatrix {
    soft_links::cap_row_sums(weights.view()).into()
}
