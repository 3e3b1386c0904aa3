//! The design matrix: its construction from covariates, and the detection of collinear columns.

use crosstopic_sparse::RaggedArray;
use nalgebra::DMatrix;

/// A column is collinear if the earlier ones explain all but this fraction of its sum of squares.
const COLLINEARITY_TOLERANCE: f64 = 1e-9;
/// A column takes part in a dependency if it contributes this fraction of the dependent column's norm.
const MIN_CONTRIBUTION: f64 = 1e-4;

/// One variable of the documents, coded as `width` columns.
pub struct Covariate {
    /// For each document, its row of `basis`.
    pub value_indices: Vec<u32>,
    /// A row-major matrix with `width` columns and a row for each distinct value.
    pub basis: Vec<f64>,
    pub width: usize,
}

/// A sparse matrix with a row for each document.
pub struct Design {
    /// The non-zero `(column, value)` entries, in ascending column order.
    pub(crate) rows: RaggedArray<(usize, f64)>,
    pub(crate) column_count: usize,
}

/// A column that is a linear combination of earlier ones.
#[derive(Debug, PartialEq)]
pub struct Dependency {
    pub column: usize,
    /// The earlier columns of the combination. Empty if the column is 0.
    pub sources: Vec<usize>,
}

impl Design {
    /// Each of `blocks` lists indices of `covariates`, and contributes the Kronecker product of their columns. The
    /// empty block is the intercept.
    pub fn new(document_count: usize, covariates: &[Covariate], blocks: &[Vec<u32>]) -> Self {
        let count_columns =
            |block: &Vec<u32>| block.iter().map(|&index| covariates[index as usize].width).product::<usize>();
        let mut rows = RaggedArray::default();
        let (mut product, mut factor) = (Vec::new(), Vec::new());
        for document in 0..document_count {
            let mut offset = 0;
            for block in blocks {
                product.push((0, 1.0));
                for Covariate { value_indices, basis, width } in
                    block.iter().map(|&i| &covariates[i as usize])
                {
                    let basis_row = &basis[value_indices[document] as usize * width..][..*width];
                    std::mem::swap(&mut product, &mut factor);
                    for (column, value) in factor.drain(..) {
                        let entries = (column * width..).zip(basis_row).filter(|&(_, &entry)| entry != 0.0);
                        product.extend(entries.map(|(column, entry)| (column, value * entry)));
                    }
                }
                rows.values.extend(product.drain(..).map(|(column, value)| (offset + column, value)));
                offset += count_columns(block);
            }
            rows.end_row();
        }
        Self { rows, column_count: blocks.iter().map(count_columns).sum() }
    }

    /// Returns the columns that the earlier ones determine. The design has full rank if there are none.
    pub fn find_dependencies(&self) -> Vec<Dependency> {
        let gram = self.compute_gram();
        let (mut independent, mut dependencies) = (Vec::new(), Vec::new());
        for column in 0..self.column_count {
            let products = gram.column(column).select_rows(&independent);
            let factor = select_submatrix(&gram, &independent).cholesky();
            let coefficients = factor.expect("the columns are independent").solve(&products);
            let sum_of_squares = gram[(column, column)];
            if sum_of_squares - coefficients.dot(&products) > COLLINEARITY_TOLERANCE * sum_of_squares {
                independent.push(column);
                continue;
            }
            let sources = independent.iter().zip(&coefficients).filter(|&(&source, coefficient)| {
                coefficient.abs() * gram[(source, source)].sqrt() > MIN_CONTRIBUTION * sum_of_squares.sqrt()
            });
            dependencies.push(Dependency { column, sources: sources.map(|(&source, _)| source).collect() });
        }
        dependencies
    }

    /// Returns `X'X`.
    pub(crate) fn compute_gram(&self) -> DMatrix<f64> {
        compute_gram(self.rows.iter().map(|row| (1.0, row)), self.column_count, |column| column)
    }

    /// Returns `X'H X`, where the diagonal `H` has each document's leverage `x' M x`. `bread` is `M`.
    pub(crate) fn compute_leverage_gram(&self, bread: &DMatrix<f64>) -> DMatrix<f64> {
        let compute_leverage = |row: &[(usize, f64)]| {
            let multiply =
                |column| row.iter().map(|&(other, value)| value * bread[(other, column)]).sum::<f64>();
            row.iter().map(|&(column, value)| value * multiply(column)).sum()
        };
        compute_gram(self.rows.iter().map(|row| (compute_leverage(row), row)), self.column_count, |column| {
            column
        })
    }
}

/// Returns the Gram matrix of sparse `rows` with their weights, whose columns `get_index` maps to `0..size`.
pub fn compute_gram<'a>(
    rows: impl Iterator<Item = (f64, &'a [(usize, f64)])>,
    size: usize,
    get_index: impl Fn(usize) -> usize,
) -> DMatrix<f64> {
    let mut gram = DMatrix::zeros(size, size);
    for (weight, row) in rows {
        for &(first, first_value) in row {
            for &(second, second_value) in row {
                gram[(get_index(second), get_index(first))] += weight * first_value * second_value;
            }
        }
    }
    gram
}

/// Returns the rows and columns `indices` of a square matrix.
pub fn select_submatrix(matrix: &DMatrix<f64>, indices: &[usize]) -> DMatrix<f64> {
    DMatrix::from_fn(indices.len(), indices.len(), |row, column| matrix[(indices[row], indices[column])])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_numeric(values: &[f64]) -> Covariate {
        Covariate { value_indices: (0..values.len() as u32).collect(), basis: values.to_vec(), width: 1 }
    }

    #[test]
    fn an_interaction_is_the_kronecker_product_of_its_covariates() {
        let level =
            Covariate { value_indices: vec![0, 2], basis: vec![0.0, 0.0, 1.0, 0.0, 0.0, 1.0], width: 2 };
        let design = Design::new(2, &[level, create_numeric(&[3.0, 5.0])], &[vec![], vec![0], vec![0, 1]]);
        assert_eq!(design.column_count, 5);
        assert_eq!(design.rows.row(0), [(0, 1.0)]);
        assert_eq!(design.rows.row(1), [(0, 1.0), (2, 1.0), (4, 5.0)]);
    }

    #[test]
    fn a_dependency_lists_only_the_columns_that_take_part() {
        let columns = [[1.0, 2.0, 3.0, 5.0], [1.0, 0.0, 0.0, 1.0], [3.0, 5.0, 7.0, 11.0], [0.0; 4]];
        let covariates = columns.map(|values| create_numeric(&values));
        let design = Design::new(4, &covariates, &[vec![], vec![0], vec![1], vec![2], vec![3]]);
        let expected =
            [Dependency { column: 3, sources: vec![0, 1] }, Dependency { column: 4, sources: vec![] }];
        assert_eq!(design.find_dependencies(), expected);
    }
}
