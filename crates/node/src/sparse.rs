//! Synchronous operations on ragged arrays and CSR matrices. `src/core/math/sparse.ts` documents them.

use crosstopic_sparse as sparse;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::arrays::{CsrMatrix, RaggedArray};

/// Returns the function that combines entries with the same row and column.
fn parse_merge_rule(rule: &str) -> fn(f32, f32) -> f32 {
    if rule == "sum" { std::ops::Add::add } else { f32::max }
}

/// `coordinates` has the row and the column of each of `values`, interleaved.
#[napi(catch_unwind)]
pub fn build_csr_matrix(
    coordinates: &[u32],
    values: &[f32],
    row_count: u32,
    #[napi(ts_arg_type = "'max' | 'sum'")] merge_rule: String,
) -> CsrMatrix {
    let entries = coordinates.as_chunks().0.iter().zip(values);
    let entries = entries.map(|(&[row, column], &value)| (row as usize, column as usize, value));
    sparse::CsrMatrix::from_entries(row_count as usize, entries, parse_merge_rule(&merge_rule)).into()
}

#[napi(catch_unwind)]
pub fn merge_matrices(
    matrices: Vec<CsrMatrix>,
    row_count: u32,
    #[napi(ts_arg_type = "'max' | 'sum'")] merge_rule: String,
) -> CsrMatrix {
    let views = matrices.iter().map(CsrMatrix::view);
    sparse::CsrMatrix::merge_all(row_count as usize, views, parse_merge_rule(&merge_rule)).into()
}

#[napi(catch_unwind)]
pub fn transpose_matrix(matrix: CsrMatrix, column_count: u32) -> CsrMatrix {
    matrix.view().transposed(column_count as usize).into()
}

#[napi(catch_unwind)]
pub fn crop_matrix(matrix: CsrMatrix, row_count: u32, column_count: u32) -> CsrMatrix {
    matrix.view().cropped(row_count as usize, column_count as usize).into()
}

#[napi(catch_unwind)]
pub fn remap_matrix(matrix: CsrMatrix, new_rows: &[i32], new_columns: &[i32], row_count: u32) -> CsrMatrix {
    matrix.view().remapped(new_rows, new_columns, row_count as usize).into()
}

#[napi(catch_unwind)]
pub fn scale_and_round_rows(matrix: CsrMatrix, row_factors: &[f64]) -> CsrMatrix {
    matrix.view().scaled_and_rounded(row_factors).into()
}

#[napi(catch_unwind)]
pub fn subtract_matrix(matrix: CsrMatrix, other: CsrMatrix, min_value: f64) -> CsrMatrix {
    matrix.view().minus(other.view(), min_value as f32).into()
}

#[napi(catch_unwind)]
pub fn sum_rows(matrix: CsrMatrix) -> Float64Array {
    matrix.view().row_sums().into()
}

#[napi(catch_unwind)]
pub fn sum_columns(matrix: CsrMatrix, column_count: u32) -> Float64Array {
    matrix.view().column_sums(column_count as usize).into()
}

#[napi(catch_unwind)]
pub fn find_non_empty_columns(matrix: CsrMatrix) -> Uint32Array {
    matrix.view().non_empty_columns().into()
}

#[napi(catch_unwind)]
pub fn find_non_empty_rows(array: RaggedArray) -> Uint32Array {
    array.view().non_empty_rows().into()
}

#[napi(catch_unwind)]
pub fn remap_ids(array: RaggedArray, new_ids: &[i32]) -> RaggedArray {
    array.view().remap_ids(new_ids).into()
}
