//! A sentence-transformers model: a BERT encoder, pooling, and optional dense layers.
//!
//! Words have three to ten tokens, so attention is negligible and nearly all the time goes to the linear layers.
//! Words of equal length share a batch, which therefore needs no padding and no attention mask.

mod layers;

use crosstopic_sparse::RaggedView;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;

pub use self::layers::{Layer, Parameters};
use self::layers::{LayerShape, add_in_place, map_lanes};
use crate::dense::{DenseMatrix, LANE_COUNT, write_lane};

/// A task has about this many batches, over which it amortizes reading the weights from memory.
const BATCHES_PER_TASK: usize = 16;

/// How the states of a sequence become one vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pooling {
    /// The state of the first token.
    Cls,
    Mean,
}

/// A linear layer that follows pooling.
#[derive(Clone)]
pub struct Projection {
    pub parameters: Parameters,
    pub has_tanh: bool,
}

/// Every parameter except the token embeddings. Those are most of a multilingual model, and few of them are needed.
#[derive(Clone)]
pub struct Transformer {
    /// A row for each position of a sequence.
    pub position_embeddings: DenseMatrix,
    /// The embedding of the first token type.
    pub type_embedding: Vec<f32>,
    pub embedding_norm: Parameters,
    pub layers: Vec<Layer>,
    pub head_count: usize,
    /// The constant that each layer normalization adds to the variance.
    pub epsilon: f32,
    pub pooling: Pooling,
    pub projections: Vec<Projection>,
}

impl Transformer {
    /// Returns a row for each of `sequences`, whose tokens are row indices of `token_embeddings`.
    ///
    /// A sequence must have at least one token, and no more than there are position embeddings.
    pub fn embed(&self, sequences: RaggedView, token_embeddings: &DenseMatrix, level: Level) -> DenseMatrix {
        let get_length = |&sequence: &usize| sequences.row(sequence).len();
        let mut order = Vec::from_iter(0..sequences.row_count());
        order.sort_by_key(get_length);
        let tasks: Vec<&[usize]> = order
            .chunk_by(|a, b| get_length(a) == get_length(b))
            .flat_map(|run| run.chunks(LANE_COUNT * BATCHES_PER_TASK.div_ceil(get_length(&run[0]))))
            .collect();
        let run_task = |task: &&[usize]| {
            let tokens = Vec::from_iter(task.iter().map(|&sequence| sequences.row(sequence)));
            dispatch!(level, simd => self.embed_equal_lengths(simd, &tokens, token_embeddings))
        };
        let vectors = tasks.par_iter().with_max_len(1).map(run_task).collect::<Vec<_>>().concat();

        let column_count = self.dimension();
        let mut values = vec![0.0; vectors.len()];
        for (sequence, vector) in order.into_iter().zip(vectors.chunks(column_count)) {
            values[sequence * column_count..][..column_count].copy_from_slice(vector);
        }
        DenseMatrix { column_count, values }
    }

    /// The length of the vectors that [`Self::embed`] returns.
    pub fn dimension(&self) -> usize {
        self.projections.last().map_or(self.type_embedding.len(), |last| last.parameters.bias.len())
    }

    /// Returns the vectors of `sequences`, concatenated.
    #[inline(always)]
    fn embed_equal_lengths<S: Simd>(
        &self,
        simd: S,
        sequences: &[&[u32]],
        token_embeddings: &DenseMatrix,
    ) -> Vec<f32> {
        let sequence_length = sequences[0].len();
        let mut states = self.embed_tokens(simd, sequences, token_embeddings);
        let shape = LayerShape { sequence_length, head_count: self.head_count, epsilon: self.epsilon };
        let mut buffers = Default::default();
        for layer in &self.layers {
            layer.apply(simd, &mut states, shape, &mut buffers);
        }
        let mut batches = self.pool(simd, &states, sequence_length);
        for Projection { parameters, has_tanh } in &self.projections {
            parameters.apply_linear(simd, &batches.clone(), &mut batches);
            if *has_tanh {
                batches.iter_mut().for_each(|lanes| *lanes = map_lanes(*lanes, libm::tanhf));
            }
        }
        let dimension = self.dimension();
        let read_vector = |index: usize| {
            batches[index / LANE_COUNT * dimension..][..dimension]
                .iter()
                .map(move |lanes| lanes[index % LANE_COUNT])
        };
        (0..sequences.len()).flat_map(read_vector).collect()
    }

    /// Returns a batch for each position of each group of 16 sequences.
    #[inline(always)]
    fn embed_tokens<S: Simd>(
        &self,
        simd: S,
        sequences: &[&[u32]],
        token_embeddings: &DenseMatrix,
    ) -> Vec<f32x16<S>> {
        let mut states = Vec::new();
        for group in sequences.chunks(LANE_COUNT) {
            for position in 0..group[0].len() {
                let mut batch = vec![f32x16::splat(simd, 0.0); self.type_embedding.len()];
                for (lane, tokens) in group.iter().enumerate() {
                    write_lane(&mut batch, lane, token_embeddings.row(tokens[position] as usize));
                }
                let offsets = self.position_embeddings.row(position).iter().zip(&self.type_embedding);
                for (lanes, (position_value, type_value)) in batch.iter_mut().zip(offsets) {
                    *lanes += position_value + type_value;
                }
                states.extend(batch);
            }
        }
        self.embedding_norm.apply_layer_norm(simd, &mut states, self.epsilon);
        states
    }

    /// Returns a batch for each group of 16 sequences.
    #[inline(always)]
    fn pool<S: Simd>(&self, simd: S, states: &[f32x16<S>], sequence_length: usize) -> Vec<f32x16<S>> {
        let hidden_size = self.type_embedding.len();
        let pooled_length = if self.pooling == Pooling::Cls { 1 } else { sequence_length };
        let mut batches = vec![f32x16::splat(simd, 0.0); states.len() / sequence_length];
        for (batch, group) in
            batches.chunks_mut(hidden_size).zip(states.chunks(sequence_length * hidden_size))
        {
            for state in group.chunks(hidden_size).take(pooled_length) {
                add_in_place(batch, state);
            }
        }
        for lanes in &mut batches {
            *lanes /= pooled_length as f32;
        }
        batches
    }
}
