//! Dense matrices, and their product with batches of 16 vectors.
//!
//! A batch is stored by dimension, and each SIMD lane holds one of its vectors. No operation combines lanes, so
//! the result for a vector has the same bits in every batch and on every instruction set.

use fearless_simd::{f32x16, prelude::*};

/// The number of vectors in a batch.
pub const LANE_COUNT: usize = 16;
/// The accumulators of this many rows, an input and a weight fill 15 of the 16 registers of AVX2.
const TILE_ROW_COUNT: usize = 6;

/// A row-major matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct DenseMatrix {
    pub column_count: usize,
    pub values: Vec<f32>,
}

impl DenseMatrix {
    pub fn row_count(&self) -> usize {
        self.values.len() / self.column_count
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.column_count..][..self.column_count]
    }
}

/// Multiplies the row-major `matrix` by each batch of `inputs`, and replaces `outputs` with the resulting batches.
#[inline(always)]
pub fn multiply<S: Simd>(
    simd: S,
    matrix: &[f32],
    column_count: usize,
    inputs: &[f32x16<S>],
    outputs: &mut Vec<f32x16<S>>,
) {
    let row_count = matrix.len() / column_count;
    outputs.resize(inputs.len() / column_count * row_count, f32x16::splat(simd, 0.0));
    for (tile_index, tile) in matrix.chunks(TILE_ROW_COUNT * column_count).enumerate() {
        for (input, output) in inputs.chunks(column_count).zip(outputs.chunks_mut(row_count)) {
            let output = &mut output[tile_index * TILE_ROW_COUNT..];
            if let Some(output) = output.first_chunk_mut::<TILE_ROW_COUNT>() {
                *output = multiply_tile(simd, tile, input);
            } else {
                for (output, row) in output.iter_mut().zip(tile.chunks(column_count)) {
                    [*output] = multiply_tile(simd, row, input);
                }
            }
        }
    }
}

/// This is not inlined: within a larger function, the compiler spills the accumulators.
#[inline(never)]
fn multiply_tile<S: Simd, const ROWS: usize>(
    simd: S,
    tile: &[f32],
    input: &[f32x16<S>],
) -> [f32x16<S>; ROWS] {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut rows = [tile; ROWS];
            for (index, row) in rows.iter_mut().enumerate() {
                *row = &tile[index * input.len()..][..input.len()];
            }
            let mut sums = [f32x16::splat(simd, 0.0); ROWS];
            for column in 0..input.len() {
                for row in 0..ROWS {
                    sums[row] = input[column].mul_add_precise(rows[row][column], sums[row]);
                }
            }
            sums
        },
    )
}

/// Copies `vector` into one lane of `batch`.
#[inline(always)]
pub fn write_lane<S: Simd>(batch: &mut [f32x16<S>], lane: usize, vector: &[f32]) {
    for (lanes, &value) in batch.iter_mut().zip(vector) {
        lanes[lane] = value;
    }
}
