//! Ragged arrays and CSR matrices as objects of typed arrays.
//!
//! `view` borrows the JavaScript memory, and is for synchronous calls. A task converts with `From`, which
//! copies.

use crosstopic_sparse::{self as sparse, CsrView, RaggedView};
use napi::bindgen_prelude::*;
use napi_derive::napi;

/// A list of rows. Row `i` is `values[offsets[i]..offsets[i + 1]]`.
#[napi(object)]
pub struct RaggedArray {
    pub offsets: Uint32Array,
    pub values: Uint32Array,
}

impl RaggedArray {
    pub fn row_count(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    pub fn view(&self) -> RaggedView<'_> {
        RaggedView { offsets: &self.offsets, values: &self.values }
    }
}

impl From<sparse::RaggedArray> for RaggedArray {
    fn from(array: sparse::RaggedArray) -> Self {
        Self { offsets: array.offsets.into(), values: array.values.into() }
    }
}

impl From<&RaggedArray> for sparse::RaggedArray {
    fn from(array: &RaggedArray) -> Self {
        Self { offsets: array.offsets.to_vec(), values: array.values.to_vec() }
    }
}

/// A sparse matrix. The entries of row `i` are at `offsets[i]..offsets[i + 1]`, in ascending column order.
#[napi(object)]
pub struct CsrMatrix {
    pub offsets: Uint32Array,
    pub columns: Uint32Array,
    pub values: Float32Array,
}

impl CsrMatrix {
    pub fn view(&self) -> CsrView<'_> {
        CsrView { offsets: &self.offsets, columns: &self.columns, values: &self.values }
    }
}

impl From<sparse::CsrMatrix> for CsrMatrix {
    fn from(matrix: sparse::CsrMatrix) -> Self {
        Self { offsets: matrix.offsets.into(), columns: matrix.columns.into(), values: matrix.values.into() }
    }
}

impl From<&CsrMatrix> for sparse::CsrMatrix {
    fn from(matrix: &CsrMatrix) -> Self {
        Self {
            offsets: matrix.offsets.to_vec(),
            columns: matrix.columns.to_vec(),
            values: matrix.values.to_vec(),
        }
    }
}

/// Copies JavaScript values into their native form.
pub fn copy_all<'a, Js, Native: From<&'a Js>>(values: &'a [Js]) -> Vec<Native> {
    values.iter().map(Into::into).collect()
}

/// Moves native values into their JavaScript form.
pub fn convert_all<Native, Js: From<Native>>(values: Vec<Native>) -> Vec<Js> {
    values.into_iter().map(Into::into).collect()
}
