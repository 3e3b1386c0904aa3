//! The layers of BERT (Devlin et al. 2019), over batches of hidden states. See [`crate::dense`] for their layout.

use fearless_simd::{f32x16, prelude::*};

use crate::dense::multiply;

/// The parameters of a linear layer, or the elementwise ones of a layer normalization.
#[derive(Clone)]
pub struct Parameters {
    /// For a linear layer, a row-major matrix with a row for each output.
    pub weight: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Parameters {
    #[inline(always)]
    pub(super) fn apply_linear<S: Simd>(&self, simd: S, inputs: &[f32x16<S>], outputs: &mut Vec<f32x16<S>>) {
        multiply(simd, &self.weight, self.weight.len() / self.bias.len(), inputs, outputs);
        for output in outputs.chunks_mut(self.bias.len()) {
            for (value, &bias) in output.iter_mut().zip(&self.bias) {
                *value += bias;
            }
        }
    }

    #[inline(always)]
    pub(super) fn apply_layer_norm<S: Simd>(&self, simd: S, states: &mut [f32x16<S>], epsilon: f32) {
        let size = self.bias.len();
        for state in states.chunks_mut(size) {
            let mut sum = f32x16::splat(simd, 0.0);
            for &value in &*state {
                sum += value;
            }
            let mean = sum / size as f32;
            for value in &mut *state {
                *value -= mean;
            }
            let scale = (compute_dot_product(simd, state, state) / size as f32 + epsilon).sqrt().recip();
            for ((value, &weight), &bias) in state.iter_mut().zip(&self.weight).zip(&self.bias) {
                *value = *value * scale * weight + bias;
            }
        }
    }
}

/// Self-attention and a feed-forward network, each with a residual connection and a layer normalization.
#[derive(Clone)]
pub struct Layer {
    pub query: Parameters,
    pub key: Parameters,
    pub value: Parameters,
    pub attention_output: Parameters,
    pub attention_norm: Parameters,
    pub intermediate: Parameters,
    pub output: Parameters,
    pub output_norm: Parameters,
}

#[derive(Clone, Copy)]
pub(super) struct LayerShape {
    pub sequence_length: usize,
    pub head_count: usize,
    pub epsilon: f32,
}

/// Scratch buffers that every layer reuses.
pub(super) type Buffers<S> = [Vec<f32x16<S>>; 4];

impl Layer {
    /// `states` has a batch for each position of one or more groups of 16 sequences.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(
        &self,
        simd: S,
        states: &mut [f32x16<S>],
        shape: LayerShape,
        [queries, keys, values, outputs]: &mut Buffers<S>,
    ) {
        let hidden_size = self.query.bias.len();
        for (parameters, outputs) in [(&self.query, &mut *queries), (&self.key, keys), (&self.value, values)]
        {
            parameters.apply_linear(simd, states, outputs);
        }
        let group_size = shape.sequence_length * hidden_size;
        let groups =
            queries.chunks_mut(group_size).zip(keys.chunks(group_size)).zip(values.chunks(group_size));
        for ((queries, keys), values) in groups {
            attend(simd, queries, keys, values, hidden_size, shape.head_count);
        }
        self.attention_output.apply_linear(simd, queries, outputs);
        add_in_place(states, outputs);
        self.attention_norm.apply_layer_norm(simd, states, shape.epsilon);

        let activations = values;
        self.intermediate.apply_linear(simd, states, activations);
        for activation in activations.iter_mut() {
            *activation = compute_gelu(simd, *activation);
        }
        self.output.apply_linear(simd, activations, outputs);
        add_in_place(states, outputs);
        self.output_norm.apply_layer_norm(simd, states, shape.epsilon);
    }
}

/// Replaces each head of each query with the mean of the values, weighted by the softmax of its key scores.
#[inline(always)]
fn attend<S: Simd>(
    simd: S,
    queries: &mut [f32x16<S>],
    keys: &[f32x16<S>],
    values: &[f32x16<S>],
    hidden_size: usize,
    head_count: usize,
) {
    let head_size = hidden_size / head_count;
    let mut weights = vec![f32x16::splat(simd, 0.0); keys.len() / hidden_size];
    for (index, query) in queries.chunks_mut(head_size).enumerate() {
        let head_start = index % head_count * head_size;
        for (weight, key) in weights.iter_mut().zip(keys.chunks(hidden_size)) {
            *weight = compute_dot_product(simd, query, &key[head_start..]) / (head_size as f32).sqrt();
        }
        apply_softmax(simd, &mut weights);
        query.fill(f32x16::splat(simd, 0.0));
        for (&weight, value) in weights.iter().zip(values.chunks(hidden_size)) {
            for (sum, &value) in query.iter_mut().zip(&value[head_start..]) {
                *sum += weight * value;
            }
        }
    }
}

#[inline(always)]
fn apply_softmax<S: Simd>(simd: S, scores: &mut [f32x16<S>]) {
    let (mut max_score, mut sum) = (scores[0], f32x16::splat(simd, 0.0));
    for &score in &*scores {
        max_score = max_score.max(score);
    }
    for score in &mut *scores {
        *score = map_lanes(*score - max_score, libm::expf);
        sum += *score;
    }
    for score in scores {
        *score /= sum;
    }
}

/// Returns `x * Phi(x)`. The error function is formula 7.1.28 of Abramowitz and Stegun, which is within 3e-7.
#[inline(always)]
fn compute_gelu<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    const COEFFICIENTS: [f32; 7] =
        [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270527e-3, 4.228201e-2, 7.052308e-2, 1.0];
    let argument = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let mut polynomial = f32x16::splat(simd, 0.0);
    for coefficient in COEFFICIENTS {
        polynomial = polynomial * argument + coefficient;
    }
    // The power is taken before the reciprocal: it overflows to infinity, where the reverse order would be subnormal.
    for _ in 0..4 {
        polynomial *= polynomial;
    }
    (x + x.abs() * (-polynomial.min(1e30).recip() + 1.0)) * 0.5
}

#[inline(always)]
fn compute_dot_product<S: Simd>(simd: S, first: &[f32x16<S>], second: &[f32x16<S>]) -> f32x16<S> {
    let mut sum = f32x16::splat(simd, 0.0);
    for (&a, &b) in first.iter().zip(second) {
        sum += a * b;
    }
    sum
}

#[inline(always)]
pub(super) fn add_in_place<S: Simd>(sums: &mut [f32x16<S>], addends: &[f32x16<S>]) {
    for (sum, &addend) in sums.iter_mut().zip(addends) {
        *sum += addend;
    }
}

#[inline(always)]
pub(super) fn map_lanes<S: Simd>(mut lanes: f32x16<S>, map: fn(f32) -> f32) -> f32x16<S> {
    for value in lanes.as_mut_slice() {
        *value = map(*value);
    }
    lanes
}
