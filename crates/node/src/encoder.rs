//! Word vectors from a transformer, and the supervision that word vectors give.

use std::sync::Arc;

use crosstopic_encoder::{dense, induction, smoothing, transformer};
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray};
use crate::cancellation::CancellationToken;
use crate::task::{ExecutionContext, Promise, create_disposed_error};

/// A row-major matrix.
#[napi(object)]
pub struct DenseMatrix {
    pub column_count: u32,
    pub values: Float32Array,
}

impl From<&DenseMatrix> for dense::DenseMatrix {
    fn from(matrix: &DenseMatrix) -> Self {
        Self { column_count: matrix.column_count as usize, values: matrix.values.to_vec() }
    }
}

impl From<dense::DenseMatrix> for DenseMatrix {
    fn from(matrix: dense::DenseMatrix) -> Self {
        Self { column_count: matrix.column_count as u32, values: matrix.values.into() }
    }
}

/// The parameters of a linear layer, whose `weight` has a row for each output, or of a layer normalization.
#[napi(object, object_to_js = false)]
pub struct LayerParameters {
    pub weight: Float32Array,
    pub bias: Float32Array,
}

impl From<LayerParameters> for transformer::Parameters {
    fn from(LayerParameters { weight, bias }: LayerParameters) -> Self {
        Self { weight: weight.to_vec(), bias: bias.to_vec() }
    }
}

#[napi(object, object_to_js = false)]
pub struct TransformerLayer {
    pub query: LayerParameters,
    pub key: LayerParameters,
    pub value: LayerParameters,
    pub attention_output: LayerParameters,
    pub attention_norm: LayerParameters,
    pub intermediate: LayerParameters,
    pub output: LayerParameters,
    pub output_norm: LayerParameters,
}

#[napi(object, object_to_js = false)]
pub struct TransformerConfig {
    pub position_embeddings: DenseMatrix,
    pub type_embedding: Float32Array,
    pub embedding_norm: LayerParameters,
    pub head_count: u32,
    pub epsilon: f64,
    #[napi(ts_type = "\"cls\" | \"mean\"")]
    pub pooling: String,
}

/// Layers are added one at a time, so that JavaScript never holds a copy of all the weights.
#[napi]
pub struct Transformer(Option<Arc<transformer::Transformer>>);

#[napi]
impl Transformer {
    #[napi(constructor)]
    pub fn new(config: TransformerConfig) -> Self {
        let is_cls = config.pooling == "cls";
        Self(Some(Arc::new(transformer::Transformer {
            position_embeddings: (&config.position_embeddings).into(),
            type_embedding: config.type_embedding.to_vec(),
            embedding_norm: config.embedding_norm.into(),
            layers: Vec::new(),
            head_count: config.head_count as usize,
            epsilon: config.epsilon as f32,
            pooling: if is_cls { transformer::Pooling::Cls } else { transformer::Pooling::Mean },
            projections: Vec::new(),
        })))
    }

    fn get_model(&mut self) -> Result<&mut Arc<transformer::Transformer>> {
        self.0.as_mut().ok_or_else(create_disposed_error)
    }

    #[napi]
    pub fn add_layer(&mut self, layer: TransformerLayer) -> Result<()> {
        Arc::make_mut(self.get_model()?).layers.push(transformer::Layer {
            query: layer.query.into(),
            key: layer.key.into(),
            value: layer.value.into(),
            attention_output: layer.attention_output.into(),
            attention_norm: layer.attention_norm.into(),
            intermediate: layer.intermediate.into(),
            output: layer.output.into(),
            output_norm: layer.output_norm.into(),
        });
        Ok(())
    }

    /// Adds a linear layer after pooling.
    #[napi]
    pub fn add_projection(&mut self, parameters: LayerParameters, has_tanh: bool) -> Result<()> {
        let projection = transformer::Projection { parameters: parameters.into(), has_tanh };
        Arc::make_mut(self.get_model()?).projections.push(projection);
        Ok(())
    }

    /// Returns a row for each of `sequences`, whose tokens are row indices of `token_embeddings`.
    #[napi(catch_unwind)]
    pub fn embed(
        &mut self,
        env: &Env,
        sequences: RaggedArray,
        token_embeddings: DenseMatrix,
        context: ExecutionContext,
    ) -> Result<Promise<DenseMatrix>> {
        let (model, level) = (self.get_model()?.clone(), context.level());
        let sequences = crosstopic_sparse::RaggedArray::from(&sequences);
        let token_embeddings = (&token_embeddings).into();
        context.spawn(env, move || model.embed(sequences.view(), &token_embeddings, level).into())
    }

    #[napi]
    pub fn dispose(&mut self) {
        self.0 = None;
    }
}

#[napi(object, object_to_js = false)]
pub struct EmbeddedLanguage {
    /// A row for each of the most frequent words, by id. The row of a word without a vector is zero.
    pub word_vectors: DenseMatrix,
    /// The word ids of each document. Without them, no links are induced.
    pub documents: Option<RaggedArray>,
    pub document_frequencies: Uint32Array,
}

impl From<EmbeddedLanguage> for induction::EmbeddedLanguage {
    fn from(language: EmbeddedLanguage) -> Self {
        Self {
            word_vectors: (&language.word_vectors).into(),
            documents: language.documents.as_ref().map(Into::into).unwrap_or_default(),
            document_frequencies: language.document_frequencies.to_vec(),
        }
    }
}

#[napi(object, object_from_js = false)]
pub struct InducedSupervision {
    pub word_pairs: CsrMatrix,
    /// For each language, a row for each word with its nearest words in the other. A full row sums to 1.
    pub word_neighbors: Vec<CsrMatrix>,
    pub document_links: CsrMatrix,
    /// The mutual best matches whose score is confident.
    pub confident_matches: CsrMatrix,
    /// The z-score by which frequent words are nearer to the other language than random directions are.
    pub chance_margin: f64,
}

/// Resolves to `null` only if it was cancelled.
#[napi(catch_unwind)]
pub fn induce_supervision(
    env: &Env,
    first: EmbeddedLanguage,
    second: EmbeddedLanguage,
    token: &CancellationToken,
    context: ExecutionContext,
) -> Result<Promise<Option<InducedSupervision>>> {
    let (languages, token, level) = ([first.into(), second.into()], token.clone(), context.level());
    context.spawn(env, move || {
        let induced = induction::induce_supervision(languages, level, &|| token.poll())?;
        Some(InducedSupervision {
            word_pairs: induced.word_pairs.into(),
            word_neighbors: induced.word_neighbors.map(Into::into).into(),
            document_links: induced.document_links.into(),
            chance_margin: induced.chance_margin,
            confident_matches: induced.confident_matches.into(),
        })
    })
}

/// A word's neighbors in one other language, and the words x topics counts of that language.
#[napi(object, object_to_js = false)]
pub struct NeighborTopics {
    pub word_neighbors: CsrMatrix,
    pub counts: CsrMatrix,
}

/// Returns the words x topics counts that the words of one language receive from their neighbors.
#[napi(catch_unwind)]
pub fn compute_neighbor_counts(languages: Vec<NeighborTopics>) -> CsrMatrix {
    let views = languages.iter().map(|language| smoothing::NeighborTopics {
        word_neighbors: language.word_neighbors.view(),
        counts: language.counts.view(),
    });
    smoothing::compute_neighbor_counts(&Vec::from_iter(views)).into()
}
