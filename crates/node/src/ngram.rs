//! Bindings for n-gram models: estimation, ARPA files and scoring.
//!
//! Invalid input resolves to an error object instead of rejecting, so that the caller can add the location.

use std::sync::Arc;

use crosstopic_ngram::{self as ngram, adapt, arpa};
use crosstopic_text as text;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::task::{ExecutionContext, Owned, Promise};
use crate::text::{to_contents, to_text_version};

/// A malformed ARPA file.
#[napi(object, object_from_js = false)]
pub struct ArpaParseError {
    /// The 1-based line number.
    pub line: f64,
    pub message: String,
    pub is_encoding_error: bool,
}

impl From<ngram::ParseError> for ArpaParseError {
    fn from(ngram::ParseError { line, message, is_encoding_error }: ngram::ParseError) -> Self {
        Self { line: line as f64, message, is_encoding_error }
    }
}

/// A sentence that contains a token which is reserved for markers.
#[napi(object, object_from_js = false)]
pub struct ReservedTokenError {
    /// The 0-based index of the sentence in its batch.
    pub sentence_index: u32,
    pub message: String,
}

impl From<ngram::ReservedTokenError> for ReservedTokenError {
    fn from(error: ngram::ReservedTokenError) -> Self {
        Self { sentence_index: error.sentence_index as u32, message: error.to_string() }
    }
}

/// Counting the n-grams up to `order` needs `requiredBytes` of memory, which exceeds the budget.
#[napi(object, object_from_js = false)]
pub struct MemoryBudgetError {
    pub order: u32,
    pub required_bytes: f64,
}

impl From<ngram::MemoryBudgetError> for MemoryBudgetError {
    fn from(ngram::MemoryBudgetError { order, required_bytes }: ngram::MemoryBudgetError) -> Self {
        Self { order: order as u32, required_bytes: required_bytes as f64 }
    }
}

fn to_either<T, E>(result: std::result::Result<impl Into<T>, impl Into<E>>) -> Either<T, E> {
    result.map_or_else(|error| Either::B(error.into()), |value| Either::A(value.into()))
}

/// Sentences that are preprocessed in the same way.
#[napi(object, object_to_js = false)]
pub struct NgramSentences {
    pub contents: Vec<Either<String, Vec<String>>>,
    pub lang: String,
    /// Whether strings are raw text. Otherwise they are split at ASCII white space.
    pub tokenize: bool,
    /// The revision of the tokeniser.
    pub text_version: u32,
    pub fold_case: bool,
}

impl NgramSentences {
    /// Takes the sentences if they are all strings that need only splitting, which the scorer does faster.
    fn take_delimited_lines(&mut self) -> Option<Vec<String>> {
        let is_string = |content: &_| matches!(content, Either::A(_));
        let need_only_splitting = !self.tokenize && !self.fold_case && self.contents.iter().all(is_string);
        let into_string = |content| if let Either::A(line) = content { Some(line) } else { None };
        need_only_splitting.then(|| self.contents.drain(..).filter_map(into_string).collect())
    }

    fn into_surface_forms(self) -> text::SurfaceFormCorpus {
        let Self { lang, tokenize, fold_case, .. } = self;
        let version = to_text_version(if tokenize { self.text_version } else { 1 });
        let config =
            text::RulesConfig { lang, version, pretokenized: !tokenize, fold_case, ..Default::default() };
        let mark_delimited = |content| match content {
            text::Content::Text(line) if !tokenize => text::Content::Delimited(line),
            content => content,
        };
        let sentences: Vec<_> = to_contents(self.contents).into_iter().map(mark_delimited).collect();
        text::SurfaceFormCorpus::from_documents(&sentences, &text::Rules::new(config))
    }
}

/// The scores of a batch. Each array has one entry per sentence.
#[napi(object, object_from_js = false)]
pub struct SentenceScores {
    pub known_log_probabilities: Float64Array,
    pub unknown_log_probabilities: Float64Array,
    pub token_counts: Uint32Array,
    pub unknown_counts: Uint32Array,
}

impl From<Vec<ngram::Score>> for SentenceScores {
    fn from(scores: Vec<ngram::Score>) -> Self {
        fn collect_field<T>(scores: &[ngram::Score], get: impl Fn(&ngram::Score) -> T) -> Vec<T> {
            scores.iter().map(get).collect()
        }
        Self {
            known_log_probabilities: collect_field(&scores, |score| score.known_log_probability).into(),
            unknown_log_probabilities: collect_field(&scores, |score| score.unknown_log_probability).into(),
            token_counts: collect_field(&scores, |score| score.token_count).into(),
            unknown_counts: collect_field(&scores, |score| score.unknown_count).into(),
        }
    }
}

/// Accumulates training sentences, and estimates a Kneser-Ney model from them.
#[napi]
pub struct NgramBuilder {
    corpus: Owned<ngram::Corpus>,
    context: ExecutionContext,
}

#[napi]
impl NgramBuilder {
    #[napi(constructor)]
    pub fn new(context: ExecutionContext) -> Self {
        Self { corpus: Owned::new(ngram::Corpus::default()), context }
    }

    /// Appends `sentences`. Resolves to the total token count, including markers.
    #[napi]
    pub fn add_sentences(
        &self,
        env: &Env,
        sentences: NgramSentences,
    ) -> Result<Promise<Either<f64, ReservedTokenError>>> {
        self.corpus.spawn(env, &self.context, |corpus| {
            to_either(
                corpus.add_sentences(&sentences.into_surface_forms()).map(|()| corpus.token_count() as f64),
            )
        })
    }

    /// Consumes the sentences, and estimates a model in at most `budgetBytes` of memory.
    #[napi]
    pub fn estimate(
        &self,
        env: &Env,
        order: u32,
        budget_bytes: f64,
    ) -> Result<Promise<Either<NgramModel, MemoryBudgetError>>> {
        self.corpus.spawn(env, &self.context, move |corpus| {
            to_either(std::mem::take(corpus).estimate(order as usize, budget_bytes as usize))
        })
    }

    #[napi]
    pub fn dispose(&mut self) {
        self.corpus.dispose();
    }
}

/// The state of an `ArpaReader` after a chunk.
#[napi(object, object_from_js = false)]
pub struct ArpaReadProgress {
    pub error: Option<ArpaParseError>,
    /// The highest order that the header has declared so far.
    pub order: u32,
    /// The estimated additional memory that the rest of the file needs.
    pub remaining_bytes: f64,
}

#[napi]
pub struct ArpaReader {
    reader: Owned<arpa::Reader>,
    context: ExecutionContext,
}

#[napi]
impl ArpaReader {
    #[napi(constructor)]
    pub fn new(max_order: u32, context: ExecutionContext) -> Self {
        Self { reader: Owned::new(arpa::Reader::new(max_order as usize)), context }
    }

    /// Parses the next `bytes` of the file. A chunk may end at any byte.
    #[napi]
    pub fn feed(&self, env: &Env, bytes: &[u8]) -> Result<Promise<ArpaReadProgress>> {
        let bytes = bytes.to_vec();
        self.reader.spawn(env, &self.context, move |reader| ArpaReadProgress {
            error: reader.feed(&bytes).err().map(Into::into),
            order: reader.order() as u32,
            remaining_bytes: reader.estimate_remaining_bytes(),
        })
    }

    /// Checks that the file is complete, and resolves to its model.
    #[napi]
    pub fn finish(&self, env: &Env) -> Result<Promise<Either<NgramModel, ArpaParseError>>> {
        self.reader.spawn(env, &self.context, |reader| to_either(std::mem::take(reader).finish()))
    }

    #[napi]
    pub fn dispose(&mut self) {
        self.reader.dispose();
    }
}

#[napi(object, object_from_js = false)]
pub struct NgramModelInfo {
    /// The number of n-grams of each order, starting with the unigrams.
    pub ngram_counts: Vec<u32>,
    /// The orders whose discounts could not be estimated.
    pub fallback_orders: Vec<u32>,
    /// Whether the training text kept its capitals.
    pub is_cased: bool,
    /// Whether the vocabulary contains `<unk>`.
    pub has_unknown: bool,
}

/// A background model, or an adapted view of one.
#[napi]
#[derive(Clone)]
pub struct NgramModel {
    pub(crate) model: Arc<ngram::Model>,
    pub(crate) adapted: Option<Arc<adapt::AdaptedModel>>,
    fallback_orders: Vec<usize>,
    /// Computed on a worker thread, since it scans the vocabulary.
    is_cased: bool,
}

impl From<ngram::Model> for NgramModel {
    fn from(model: ngram::Model) -> Self {
        Self {
            is_cased: model.is_cased(),
            model: Arc::new(model),
            adapted: None,
            fallback_orders: Vec::new(),
        }
    }
}

impl From<ngram::Estimate> for NgramModel {
    fn from(ngram::Estimate { model, fallback_orders }: ngram::Estimate) -> Self {
        Self { fallback_orders, ..model.into() }
    }
}

impl NgramModel {
    fn score_sync(
        &self,
        sentences: &(impl ngram::Sentences + ?Sized),
    ) -> Either<SentenceScores, ReservedTokenError> {
        to_either(match &self.adapted {
            Some(adapted) => adapted.score(sentences),
            None => self.model.score(sentences),
        })
    }
}

#[napi]
impl NgramModel {
    #[napi]
    pub fn get_info(&self) -> NgramModelInfo {
        let to_u32 = |values: &[usize]| values.iter().map(|&value| value as u32).collect();
        NgramModelInfo {
            ngram_counts: to_u32(&self.model.ngram_counts()),
            fallback_orders: to_u32(&self.fallback_orders),
            is_cased: self.is_cased,
            has_unknown: self.model.has_unknown(),
        }
    }

    #[napi]
    pub fn score_sentences(
        &self,
        env: &Env,
        mut sentences: NgramSentences,
        context: ExecutionContext,
    ) -> Result<Promise<Either<SentenceScores, ReservedTokenError>>> {
        let model = self.clone();
        context.spawn_for(env, sentences.contents.len(), move || match sentences.take_delimited_lines() {
            Some(lines) => model.score_sync(&lines[..]),
            None => model.score_sync(&sentences.into_surface_forms()),
        })
    }

    /// Resolves to null for a view in preserve mode, which the ARPA format cannot represent.
    #[napi]
    pub fn create_arpa_writer(
        &self,
        env: &Env,
        context: ExecutionContext,
    ) -> Result<Promise<Option<ArpaWriter>>> {
        let Self { model, adapted, .. } = self.clone();
        context.clone().spawn(env, move || {
            let weights = match adapted {
                Some(adapted) => Some(adapted.to_weights()?),
                None => None,
            };
            Some(ArpaWriter { writer: Owned::new(arpa::Writer::new(model, weights)), context })
        })
    }
}

#[napi]
pub struct ArpaWriter {
    writer: Owned<arpa::Writer>,
    context: ExecutionContext,
}

#[napi]
impl ArpaWriter {
    /// Resolves to the next chunks of the file, or to an empty list at its end.
    #[napi]
    pub fn format_next_chunks(&self, env: &Env) -> Result<Promise<Vec<Buffer>>> {
        self.writer.spawn(env, &self.context, |writer| {
            writer.format_next_chunks().into_iter().map(Buffer::from).collect()
        })
    }

    #[napi]
    pub fn dispose(&mut self) {
        self.writer.dispose();
    }
}
