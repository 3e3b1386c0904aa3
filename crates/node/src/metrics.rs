//! Evaluation metrics of trained topics.

use crosstopic_sparse as sparse;
use crosstopic_topics::metrics::{self, WordOccurrences};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray};
use crate::inference::{Inference, Topics};
use crate::task::{ExecutionContext, Promise};

/// One language's top words and reference documents, as ids in the same vocabulary.
#[napi(object, object_to_js = false)]
pub struct CoherenceInput {
    /// A row for each topic.
    pub top_words: RaggedArray,
    pub documents: RaggedArray,
}

impl CoherenceInput {
    /// Copies the arrays, and returns a function that indexes the copies on a worker thread.
    fn defer_indexing(self) -> impl FnOnce() -> WordOccurrences {
        let [top_words, documents] = [&self.top_words, &self.documents].map(sparse::RaggedArray::from);
        move || WordOccurrences::new(&top_words, &documents)
    }
}

#[napi(object, object_from_js = false)]
pub struct CrossLingualCoherence {
    /// The CNPMI of each topic.
    pub topics: Vec<f64>,
    /// The fraction of the top words that occur in the documents.
    pub coverage: f64,
}

/// One language's word-topic counts, and held-out documents to score under them.
#[napi(object, object_to_js = false)]
pub struct CompletionInput {
    pub counts: CsrMatrix,
    pub topic_count: u32,
    pub beta: f64,
    pub documents: RaggedArray,
}

#[napi(object, object_from_js = false)]
pub struct HeldOutLikelihood {
    pub log_likelihood: f64,
    pub token_count: u32,
}

/// Resolves to the NPMI of each topic.
#[napi]
pub fn compute_npmi(
    env: &Env,
    input: CoherenceInput,
    never_together: f64,
    context: ExecutionContext,
) -> Result<Promise<Vec<f64>>> {
    let index_words = input.defer_indexing();
    context.spawn(env, move || metrics::compute_npmi(&index_words(), never_together))
}

/// Returns the NPMI of each topic, or null if too few of its words occur in `minDocuments` documents.
#[napi(catch_unwind)]
pub fn estimate_npmi(input: CoherenceInput, min_documents: u32) -> Vec<Option<f64>> {
    metrics::estimate_npmi(&input.defer_indexing()(), min_documents)
}

/// Resolves to the CNPMI of each topic. Documents with the same index are linked.
#[napi]
pub fn compute_cnpmi(
    env: &Env,
    first: CoherenceInput,
    second: CoherenceInput,
    never_together: f64,
    context: ExecutionContext,
) -> Result<Promise<CrossLingualCoherence>> {
    let (index_first, index_second) = (first.defer_indexing(), second.defer_indexing());
    context.spawn(env, move || {
        let (first, second) = rayon::join(index_first, index_second);
        CrossLingualCoherence {
            topics: metrics::compute_cnpmi(&first, &second, never_together),
            coverage: metrics::compute_coverage(&[&first, &second]),
        }
    })
}

/// Resolves to the likelihood of the second half of each document, given the first half.
#[napi(catch_unwind)]
pub fn compute_completion_likelihood(
    env: &Env,
    CompletionInput { counts, topic_count, beta, documents }: CompletionInput,
    topics: &Topics,
    inference: Inference,
    context: ExecutionContext,
) -> Result<Promise<HeldOutLikelihood>> {
    let (counts, documents) = ((&counts).into(), (&documents).into());
    let (topics, inference, level) = (topics.0.clone(), inference.into(), context.level());
    context.spawn(env, move || {
        let metrics::HeldOutLikelihood { log_likelihood, token_count } =
            metrics::compute_completion_likelihood(
                &counts,
                topic_count as usize,
                beta,
                &documents,
                |observed| topics.infer(level, observed, &inference),
            );
        HeldOutLikelihood { log_likelihood, token_count: token_count as u32 }
    })
}

/// Resolves to the precision at 1 of retrieving translations by Hellinger distance. `first` and
/// `second` hold `topicCount` proportions for each document, and equal indices are translations.
#[napi]
pub fn compute_hellinger_precision(
    env: &Env,
    first: Float64Array,
    second: Float64Array,
    topic_count: u32,
    context: ExecutionContext,
) -> Result<Promise<f64>> {
    let (first, second) = (first.to_vec(), second.to_vec());
    context.spawn(env, move || metrics::compute_hellinger_precision(first, second, topic_count as usize))
}

/// Resolves to the corpus entropy of each word, which is NaN for a word that is in no document.
#[napi]
pub fn compute_corpus_entropy(
    env: &Env,
    documents: RaggedArray,
    vocabulary_size: u32,
    context: ExecutionContext,
) -> Result<Promise<Float64Array>> {
    let documents = (&documents).into();
    context.spawn(env, move || {
        let entropies = metrics::compute_corpus_entropy(&documents, vocabulary_size as usize);
        Float64Array::new(entropies.into_iter().map(|entropy| entropy.unwrap_or(f64::NAN)).collect())
    })
}

/// Returns a score for each entry of `counts`, which ranks the words of a topic by relevance.
#[napi(catch_unwind)]
pub fn compute_relevance_scores(counts: CsrMatrix, relevance: f64) -> Float32Array {
    metrics::compute_relevance_scores(counts.view(), relevance).into()
}

#[napi(object, object_from_js = false)]
pub struct TopicFrex {
    pub exclusivity: Option<f64>,
    /// Word ids by descending FREX score.
    pub words: Vec<u32>,
    /// The count in the topic of each of `words`.
    pub counts: Vec<f64>,
}

/// Returns each topic's exclusivity and its `limit` FREX words. `counts` has a row for each word.
#[napi(catch_unwind)]
pub fn compute_frex(counts: CsrMatrix, topic_count: u32, beta: f64, limit: u32) -> Vec<TopicFrex> {
    let convert = |metrics::TopicFrex { exclusivity, words }| {
        let (words, counts) = words.into_iter().map(|(word, count)| (word, f64::from(count))).unzip();
        TopicFrex { exclusivity, words, counts }
    };
    let topics = metrics::compute_frex(counts.view(), topic_count as usize, beta, limit as usize);
    topics.into_iter().map(convert).collect()
}
