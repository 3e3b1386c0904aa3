//! Tests of links and word pairs.

use crosstopic_lexicon::validation::{links, word_pairs};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray, convert_all};
use crate::task::{ExecutionContext, Promise};

#[napi(object, object_to_js = false)]
pub struct LinkTestInput {
    pub first: RaggedArray,
    pub second: RaggedArray,
    /// The two documents of each link, interleaved.
    pub links: Uint32Array,
    /// Translations that were not derived from the links.
    pub word_pairs: Option<CsrMatrix>,
}

#[napi(object, object_from_js = false)]
pub struct LinkStatistics {
    /// The correlation between the document similarities of the two languages.
    pub correlation: f64,
    /// The z-score by which the given pairing beats both a random pairing and the best shifted pairing.
    pub margin: f64,
    /// The best shift, which pairs the first document of link `i` with the second of link `i + offset`.
    pub offset: i32,
    /// The z-score by which the given pairing beats the pairing with one language in reverse order.
    pub reversal_margin: f64,
}

impl From<links::LinkStatistics> for LinkStatistics {
    fn from(
        links::LinkStatistics { correlation, margin, offset, reversal_margin }: links::LinkStatistics,
    ) -> Self {
        Self { correlation, margin, offset: offset as i32, reversal_margin }
    }
}

/// Returns the statistics of a sample of the links, of its first half and of its second half.
#[napi(catch_unwind)]
pub fn compute_link_statistics(
    env: &Env,
    input: LinkTestInput,
    context: ExecutionContext,
) -> Result<Promise<Vec<LinkStatistics>>> {
    let word_pairs = input.word_pairs.as_ref().map(Into::into).unwrap_or_default();
    let sample = links::LinkSample::new(
        [input.first.view(), input.second.view()],
        input.links.as_chunks().0,
        word_pairs,
    );
    context.spawn(env, move || convert_all(sample.compute_statistics()))
}

#[napi(object, object_to_js = false)]
pub struct WordPairTestInput {
    /// The term ids of the documents of each language.
    pub first: RaggedArray,
    pub second: RaggedArray,
    /// The number of terms that occur in the documents of each language.
    pub term_counts: (u32, u32),
    pub pairs: CsrMatrix,
}

impl From<WordPairTestInput> for word_pairs::WordPairSample {
    fn from(WordPairTestInput { first, second, term_counts, pairs }: WordPairTestInput) -> Self {
        let term_counts = [term_counts.0 as usize, term_counts.1 as usize];
        Self::new([first.view(), second.view()], term_counts, (&pairs).into())
    }
}

#[napi(object, object_from_js = false)]
pub struct WordPairStatistics {
    /// The number of pairs whose words both occur in a sample of the documents.
    pub pair_count: u32,
    /// The z-score of the correlation between the word similarities of the two languages.
    pub context_score: f64,
    /// The same z-score between two halves of one language's documents.
    pub attainable_score: f64,
    /// The z-score of the correlation between the frequencies of paired words.
    pub frequency_score: f64,
}

/// Tests whether the paired words, as a whole, are used alike.
#[napi(catch_unwind)]
pub fn compute_word_pair_statistics(
    env: &Env,
    input: WordPairTestInput,
    context: ExecutionContext,
) -> Result<Promise<WordPairStatistics>> {
    let sample = word_pairs::WordPairSample::from(input);
    context.spawn(env, move || {
        let word_pairs::WordPairStatistics { pair_count, context_score, attainable_score, frequency_score } =
            sample.compute_statistics();
        WordPairStatistics { pair_count: pair_count as u32, context_score, attainable_score, frequency_score }
    })
}

#[napi(object, object_from_js = false)]
pub struct PairAgreement {
    pub first: u32,
    pub second: u32,
    /// The number of sampled documents that contain the rarer word.
    pub document_count: u32,
    /// The z-score of the correlation between the two words' similarities to the other pairs.
    pub context_score: f64,
    /// The smaller of the two words' fractions of their language's tokens.
    pub token_fraction: f64,
}

impl From<word_pairs::PairAgreement> for PairAgreement {
    fn from(agreement: word_pairs::PairAgreement) -> Self {
        let word_pairs::PairAgreement {
            words: [first, second],
            document_count,
            context_score,
            token_fraction,
        } = agreement;
        Self { first, second, document_count, context_score, token_fraction }
    }
}

/// Tests each of the most frequent pairs against the others.
#[napi(catch_unwind)]
pub fn compare_word_pairs(
    env: &Env,
    input: WordPairTestInput,
    context: ExecutionContext,
) -> Result<Promise<Vec<PairAgreement>>> {
    let sample = word_pairs::WordPairSample::from(input);
    context.spawn(env, move || convert_all(sample.compare_pairs()))
}
