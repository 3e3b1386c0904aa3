//! A cluster's block of the hat matrix, in a form whose size does not grow with its documents.
//!
//! CR2 multiplies the cluster's residuals by `A = (I - X_g M X_g')^(-1/2)` (Bell and McCaffrey 2002). That block has
//! no more non-zero eigenvalues than `X_g` has non-zero columns. They are the leverages of components: the rows of a
//! matrix `C` for which `C'C = X_g'X_g` and `C M C'` is diagonal.

use nalgebra::{DMatrix, DVector};

use crate::design::{Design, compute_gram, select_submatrix};
use crate::lanes::{Lanes, add_scaled, compute_dot};

/// A component with a higher leverage is fitted exactly, and `A` is then a pseudo-inverse.
const MAX_LEVERAGE: f64 = 1.0 - 1e-7;

pub struct Cluster {
    /// The columns of the design that are non-zero in the cluster, in ascending order.
    pub columns: Vec<usize>,
    /// `C'`, with a row for each of `columns`.
    components: DMatrix<f64>,
    /// `M C'`, with the same rows.
    dual_components: DMatrix<f64>,
    pub leverages: DVector<f64>,
}

impl Cluster {
    /// `bread` is `M`.
    pub fn new(design: &Design, bread: &DMatrix<f64>, documents: &[usize]) -> Self {
        let rows = documents.iter().map(|&document| design.rows.row(document));
        let mut columns: Vec<_> = rows.clone().flatten().map(|&(column, _)| column).collect();
        columns.sort_unstable();
        columns.dedup();
        columns.shrink_to_fit();
        let get_index = |column| columns.partition_point(|&other| other < column);

        // `root * root' = X_g'X_g`, with as few columns as is cheap.
        let root = if documents.len() <= columns.len() {
            let mut root = DMatrix::zeros(columns.len(), documents.len());
            for (index, row) in rows.enumerate() {
                row.iter().for_each(|&(column, value)| root[(get_index(column), index)] = value);
            }
            root
        } else {
            let indices: Vec<_> = (0..design.column_count).map(get_index).collect();
            let gram = compute_gram(rows.map(|row| (1.0, row)), columns.len(), |column| indices[column])
                .symmetric_eigen();
            gram.eigenvectors * DMatrix::from_diagonal(&gram.eigenvalues.map(|value| value.max(0.0).sqrt()))
        };
        let dual_root = select_submatrix(bread, &columns) * &root;
        let hat = root.tr_mul(&dual_root).symmetric_eigen();
        Self {
            columns,
            components: root * &hat.eigenvectors,
            dual_components: dual_root * &hat.eigenvectors,
            leverages: hat.eigenvalues,
        }
    }

    /// Returns the `(column, value)` entries of a component.
    pub fn component(&self, index: usize) -> impl Iterator<Item = (usize, f64)> {
        self.label_entries(&self.components, index)
    }

    /// Replaces the score `X_g'e` with `X_g'A e`.
    pub fn adjust_score(&self, score: &mut [Lanes]) {
        // The components are orthogonal under `M`, so the update of one does not change the projection on another.
        for (index, &leverage) in self.leverages.iter().enumerate() {
            // This is `(inflation - 1) / leverage`, in a form that is stable at a leverage of 0.
            let scale = compute_inflation(leverage)
                .map_or(-1.0, |inflation| inflation * inflation / (inflation + 1.0));
            let projection = compute_dot(self.label_entries(&self.dual_components, index), score);
            for (column, value) in self.component(index) {
                add_scaled(&mut score[column], scale * value, &projection);
            }
        }
    }

    fn label_entries(&self, matrix: &DMatrix<f64>, index: usize) -> impl Iterator<Item = (usize, f64)> {
        let values = &matrix.as_slice()[index * self.columns.len()..];
        self.columns.iter().copied().zip(values.iter().copied())
    }
}

/// Returns the eigenvalue of `A` for a component, or `None` if the component is fitted exactly.
pub fn compute_inflation(leverage: f64) -> Option<f64> {
    (leverage < MAX_LEVERAGE).then(|| 1.0 / (1.0 - leverage).sqrt())
}
