//! The alignment scores of trained topics.

use std::sync::Arc;

use crosstopic_lexicon::topic_alignment::{self as alignment, Evidence};
use crosstopic_topics::inference::{Inference, Topics};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray};
use crate::cancellation::CancellationToken;
use crate::task::{ExecutionContext, Promise};

/// The translations known between two languages, which are given by their indices.
#[napi(object, object_to_js = false)]
pub struct AlignmentPair {
    pub first: u32,
    pub second: u32,
    /// The two documents of each link, interleaved.
    pub links: Uint32Array,
    /// Whether the links passed their test, and join most documents of both languages.
    pub is_parallel: Option<bool>,
    pub translations: Option<CsrMatrix>,
}

#[napi(object, object_to_js = false)]
pub struct TopicAlignmentInput {
    /// The own word-topic counts of each language, or `null` for a language that is in no pair.
    pub counts: Vec<Option<CsrMatrix>>,
    pub beta: Vec<f64>,
    pub alpha: Vec<f64>,
    pub fold_in_iterations: u32,
}

#[napi(object, object_from_js = false)]
pub struct PairAlignmentScores {
    #[napi(ts_type = "'links' | 'lexicon'")]
    pub evidence: &'static str,
    /// The score of each topic.
    pub scores: Vec<f64>,
    /// The standard deviation of a score under random pairing.
    pub null_deviation: f64,
}

#[napi(object, object_from_js = false)]
pub struct TopicAlignmentScores {
    /// The scores for each pair, or `null` if it has too little evidence.
    pub pairs: Vec<Option<PairAlignmentScores>>,
    /// For each language that was not skipped, the mean proportion of each topic in its documents.
    pub mean_proportions: Vec<Option<Vec<f64>>>,
}

impl From<alignment::AlignmentScores> for TopicAlignmentScores {
    fn from(alignment::AlignmentScores { pairs, mean_proportions }: alignment::AlignmentScores) -> Self {
        let convert = |alignment::PairScores { evidence, scores, null_deviation }| PairAlignmentScores {
            evidence: if evidence == Evidence::Links { "links" } else { "lexicon" },
            scores,
            null_deviation,
        };
        Self { pairs: pairs.into_iter().map(|pair| pair.map(convert)).collect(), mean_proportions }
    }
}

/// The part of the training corpus that the alignment scores need.
#[napi]
pub struct TopicAlignmentSample(Arc<alignment::AlignmentSample>);

#[napi]
impl TopicAlignmentSample {
    /// `corpus` holds the training documents of each language.
    #[napi(constructor, catch_unwind)]
    pub fn new(corpus: Vec<RaggedArray>, pairs: Vec<AlignmentPair>, topic_count: u32) -> Self {
        let corpus: Vec<_> = corpus.iter().map(RaggedArray::view).collect();
        let pairs = Vec::from_iter(pairs.iter().map(|pair| alignment::LanguagePair {
            languages: [pair.first as usize, pair.second as usize],
            links: pair.links.as_chunks().0,
            is_parallel: pair.is_parallel.unwrap_or_default(),
            translations: pair.translations.as_ref().map(CsrMatrix::view),
        }));
        Self(Arc::new(alignment::AlignmentSample::new(&corpus, &pairs, topic_count as usize)))
    }

    #[napi(catch_unwind)]
    pub fn score_topics(
        &self,
        env: &Env,
        input: TopicAlignmentInput,
        token: &CancellationToken,
        context: ExecutionContext,
    ) -> Result<Promise<TopicAlignmentScores>> {
        let TopicAlignmentInput { counts, beta, alpha, fold_in_iterations } = input;
        let copy_topics = |(counts, beta): (&Option<CsrMatrix>, f64)| {
            Some(alignment::LanguageTopics { counts: counts.as_ref()?.into(), beta })
        };
        let topics: Vec<_> = counts.iter().zip(beta).map(copy_topics).collect();
        let inference = Inference::FoldIn { iterations: fold_in_iterations as usize };
        let (sample, token, level) = (self.0.clone(), token.clone(), context.level());
        context.spawn(env, move || {
            let scores = sample.score(&topics, &alpha, |topics, documents| {
                let infer = || {
                    Topics::new(topics.counts.clone(), alpha.clone(), topics.beta)
                        .infer(level, documents, &inference)
                };
                (!token.poll()).then(infer)
            });
            scores.unwrap_or_default().into()
        })
    }
}
