//! The vector space of a model, and the vectorization of documents in it.

use std::sync::Arc;

use crosstopic_retrieval::{space, string_bags, vectorizer, vectors::Idf};
use crosstopic_text as text;
use crosstopic_topics::inference;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray};
use crate::inference::{Inference, Topics};
use crate::string_list::StringList;
use crate::task::{ExecutionContext, Promise, create_disposed_error};
use crate::text::{Vocabulary, to_contents};
use crate::token_ids::TokenIds;
use crate::translation::TranslationGraph;

/// What a space needs to know about the terms of one language, besides their vocabulary.
#[napi(object, object_to_js = false)]
pub struct TermStatistics {
    /// Two languages can be compared only if they have the same group id.
    pub group_id: u32,
    /// For each term of the training corpus, the number of documents that contain it.
    pub document_frequencies: Uint32Array,
    /// The number of training documents.
    pub document_count: u32,
    /// A sample of training documents, as term ids.
    pub anchors: RaggedArray,
}

/// The terms of a model's languages, and the translations between them.
#[napi]
pub struct Space(pub(crate) Arc<space::Space>);

/// `vocabularies`, `surfaceForms` and `statistics` have an item for each language.
#[napi(catch_unwind)]
pub fn create_space(
    vocabularies: Vec<&Vocabulary>,
    #[napi(ts_arg_type = "StringList[]")] surface_forms: Vec<&mut StringList>,
    statistics: Vec<TermStatistics>,
    graph: &TranslationGraph,
) -> Space {
    let create_language = |(index, surface_forms): (usize, &mut StringList)| {
        let TermStatistics { document_frequencies, document_count, anchors, .. } = &statistics[index];
        space::Language {
            vocabulary: vocabularies[index].0.clone(),
            surface_forms: std::mem::take(&mut surface_forms.0),
            idf: Idf::new(document_frequencies, *document_count as usize),
            anchors: anchors.into(),
        }
    };
    let languages = surface_forms.into_iter().enumerate().map(create_language).collect();
    let group_ids = statistics.iter().map(|language| language.group_id as usize).collect();
    Space(Arc::new(space::Space::with_graph(languages, graph.0.clone(), group_ids)))
}

/// Documents of one language: the text or the tokens of each, or the token ids of all.
#[napi]
pub type DocumentContents<'env> = Either<Vec<Either<String, Vec<String>>>, TokenIds<'env>>;

/// A copy of [`DocumentContents`] that can move to another thread.
enum OwnedContents {
    Strings(Vec<text::Content>),
    TokenIds(text::TokenIds),
}

impl OwnedContents {
    fn new(documents: DocumentContents) -> Result<Self> {
        Ok(match documents {
            Either::A(strings) => Self::Strings(to_contents(strings)),
            Either::B(token_ids) => Self::TokenIds(token_ids.try_into()?),
        })
    }

    fn document_count(&self) -> usize {
        match self {
            Self::Strings(documents) => documents.len(),
            Self::TokenIds(documents) => documents.document_count(),
        }
    }

    /// Returns the text of each document that is short enough to be a typed query.
    fn copy_short_texts(&self) -> Vec<Option<String>> {
        const MAX_TYPED_BYTES: usize = 1024;
        let Self::Strings(documents) = self else { return Vec::new() };
        let copy_text = |content: &text::Content| match content {
            text::Content::Text(text) if text.len() <= MAX_TYPED_BYTES => Some(text.clone()),
            _ => None,
        };
        documents.iter().map(copy_text).collect()
    }

    fn into_terms(self, vocabulary: &text::Vocabulary) -> text::EncodedTerms {
        match self {
            Self::Strings(documents) => vocabulary.encode_terms(&vocabulary.tokenize(documents)),
            Self::TokenIds(documents) => documents.encode_terms(vocabulary),
        }
    }
}

/// Vectorizes the documents of one language.
#[napi]
pub struct Vectorizer(Arc<VectorizerState>);

struct VectorizerState {
    vectorizer: vectorizer::Vectorizer,
    topics: Arc<inference::Topics>,
    inference: inference::Inference,
}

#[napi]
impl Vectorizer {
    /// `topicWordIds` has, for each term, its id in the vocabulary of `topics`, or -1.
    #[napi(constructor, catch_unwind)]
    pub fn new(
        space: &Space,
        language: u32,
        topics: &Topics,
        topic_word_ids: &[i32],
        alpha: Vec<f64>,
        inference: Inference,
    ) -> Self {
        let vectorizer = vectorizer::Vectorizer {
            space: space.0.clone(),
            language: language as usize,
            topic_word_ids: topic_word_ids.to_vec(),
            alpha,
        };
        Self(Arc::new(VectorizerState { vectorizer, topics: topics.0.clone(), inference: inference.into() }))
    }

    /// Tokenizes `documents` and infers their topics. The vectors stay in native memory.
    #[napi(catch_unwind)]
    pub fn vectorize(
        &self,
        env: &Env,
        documents: DocumentContents,
        context: ExecutionContext,
    ) -> Result<Promise<VectorBatch>> {
        self.spawn(env, documents, &context, |_, batch| batch.into())
    }

    /// Like `vectorize`, for an index. Each document is a run of `fields`, one for each of `weights`.
    #[napi(catch_unwind)]
    pub fn vectorize_fields(
        &self,
        env: &Env,
        fields: Vec<Either<String, Vec<String>>>,
        weights: &[f32],
        context: ExecutionContext,
    ) -> Result<Promise<VectorBatch>> {
        let (state, fields, weights, level) =
            (self.0.clone(), to_contents(fields), weights.to_vec(), context.level());
        context.spawn_for(env, fields.len() / weights.len(), move || {
            let VectorizerState { vectorizer, topics, inference } = &*state;
            vectorizer
                .vectorize_fields(fields, &weights, |encoded| topics.infer(level, encoded, inference))
                .into()
        })
    }

    /// Vectorizes `documents` and passes the batch to `consume`, in one task.
    pub(crate) fn spawn<T: ToNapiValue + Send + 'static>(
        &self,
        env: &Env,
        documents: DocumentContents,
        context: &ExecutionContext,
        consume: impl FnOnce(&space::Space, vectorizer::Batch) -> T + Send + 'static,
    ) -> Result<Promise<T>> {
        let (state, documents, level) = (self.0.clone(), OwnedContents::new(documents)?, context.level());
        context.spawn_for(env, documents.document_count(), move || {
            let VectorizerState { vectorizer, topics, inference } = &*state;
            let short_texts = documents.copy_short_texts();
            let terms = documents.into_terms(vectorizer.vocabulary());
            let batch = vectorizer.vectorize(terms, |encoded| topics.infer(level, encoded, inference));
            consume(&vectorizer.space, vectorizer::Batch { short_texts, ..batch })
        })
    }
}

/// A bag of strings for each document.
#[napi(object)]
pub struct StringBags {
    pub strings: Vec<String>,
    /// A row for each document, with the weight of each of `strings`.
    pub bags: CsrMatrix,
}

impl From<string_bags::StringBags> for StringBags {
    fn from(string_bags::StringBags { strings, bags }: string_bags::StringBags) -> Self {
        Self { strings: strings.iter().map(Into::into).collect(), bags: bags.into() }
    }
}

impl From<StringBags> for string_bags::StringBags {
    fn from(StringBags { strings, bags }: StringBags) -> Self {
        Self { strings: text::Interner::from_list(strings), bags: (&bags).into() }
    }
}

/// The contents of a `VectorBatch` as JavaScript values. Both matrices have a row for each document.
#[napi(object)]
pub struct VectorBatchData {
    pub language: u32,
    /// The weight of each term. The columns after the model's terms are those of `unknownTerms`.
    pub term_vectors: CsrMatrix,
    /// Each row has unit length or is empty.
    pub topic_vectors: CsrMatrix,
    pub unknown_terms: Vec<String>,
    pub unknown_surface_forms: Vec<String>,
    /// The surface forms that the model lacks.
    pub surface_forms: StringBags,
    pub symbols: StringBags,
}

impl From<vectorizer::Batch> for VectorBatchData {
    fn from(batch: vectorizer::Batch) -> Self {
        Self {
            language: batch.language as u32,
            term_vectors: batch.term_vectors.into(),
            topic_vectors: batch.topic_vectors.into(),
            unknown_terms: batch.unknown_terms,
            unknown_surface_forms: batch.unknown_surface_forms,
            surface_forms: batch.surface_forms.into(),
            symbols: batch.symbols.into(),
        }
    }
}

/// Vectorized documents of one language, in native memory.
#[napi]
pub struct VectorBatch(Option<Arc<vectorizer::Batch>>);

impl From<vectorizer::Batch> for VectorBatch {
    fn from(batch: vectorizer::Batch) -> Self {
        Self(Some(Arc::new(batch)))
    }
}

#[napi]
impl VectorBatch {
    #[napi(constructor, catch_unwind)]
    pub fn new(data: VectorBatchData) -> Self {
        Self::from(vectorizer::Batch {
            language: data.language as usize,
            term_vectors: (&data.term_vectors).into(),
            topic_vectors: (&data.topic_vectors).into(),
            unknown_terms: data.unknown_terms,
            unknown_surface_forms: data.unknown_surface_forms,
            surface_forms: data.surface_forms.into(),
            symbols: data.symbols.into(),
            short_texts: Vec::new(),
        })
    }

    /// The number of entries in all vectors and bags together.
    #[napi(getter)]
    pub fn entry_count(&self) -> Result<f64> {
        let batch = self.get()?;
        let matrices =
            [&batch.term_vectors, &batch.topic_vectors, &batch.surface_forms.bags, &batch.symbols.bags];
        Ok(matrices.iter().map(|matrix| matrix.values.len() as f64).sum())
    }

    /// Moves the vectors to JavaScript, and disposes of the batch. No task may be using it.
    #[napi(catch_unwind)]
    pub fn take_data(&mut self) -> Result<VectorBatchData> {
        self.0.take().and_then(Arc::into_inner).map(Into::into).ok_or_else(create_disposed_error)
    }

    /// Frees the vectors, as soon as no running task uses them.
    #[napi]
    pub fn dispose(&mut self) {
        self.0 = None;
    }

    pub(crate) fn get(&self) -> Result<Arc<vectorizer::Batch>> {
        self.0.clone().ok_or_else(create_disposed_error)
    }
}
