//! Compares each sparse operation with the same operation on dense matrices.

use crosstopic_sparse::{CsrMatrix, RaggedArray};
use fastrand::Rng;

const SIZE: usize = 7;

type Dense = [[f32; SIZE]; SIZE];

fn build_dense(cell: impl Fn(usize, usize) -> f32) -> Dense {
    std::array::from_fn(|row| std::array::from_fn(|column| cell(row, column)))
}

/// Also asserts that the columns of each row are strictly ascending.
fn to_dense(matrix: &CsrMatrix) -> Dense {
    assert!((0..matrix.row_count()).all(|row| matrix.row_slices(row).0.is_sorted_by(|a, b| a < b)));
    let mut dense = Dense::default();
    matrix.entries().for_each(|(row, column, value)| dense[row][column] = value);
    dense
}

/// The values are small integers, so that sums are exact in any order.
fn generate_entries(random: &mut Rng, row_count: usize) -> Vec<(usize, usize, f32)> {
    let entry_count = random.usize(..40);
    let generate = |_| (random.usize(..row_count), random.usize(..SIZE), f32::from(random.u8(1..9)));
    (0..entry_count).map(generate).collect()
}

fn generate_matrix(random: &mut Rng, row_count: usize) -> (CsrMatrix, Dense) {
    let matrix =
        CsrMatrix::from_entries(row_count, generate_entries(random, row_count).into_iter(), f32::max);
    let dense = to_dense(&matrix);
    (matrix, dense)
}

fn for_each_seed(test: impl Fn(&mut Rng)) {
    (0..100).for_each(|seed| test(&mut Rng::with_seed(seed)));
}

#[test]
fn from_entries_sorts_entries_and_merges_duplicates() {
    for_each_seed(|random| {
        let entries = generate_entries(random, SIZE);
        let mut expected = Dense::default();
        entries.iter().for_each(|&(row, column, value)| expected[row][column] += value);
        assert_eq!(to_dense(&CsrMatrix::from_entries(SIZE, entries.into_iter(), |a, b| a + b)), expected);
    });
}

#[test]
fn duplicates_are_merged_in_input_order() {
    let append_digit = |number, digit| 10.0 * number + digit;
    let entries = [(1, 4, 1.0), (0, 0, 9.0), (1, 4, 2.0), (1, 2, 9.0), (1, 4, 3.0)];
    assert_eq!(CsrMatrix::from_entries(2, entries.into_iter(), append_digit).values, [9.0, 9.0, 123.0]);

    let matrices =
        [1.0, 2.0, 3.0].map(|digit| CsrMatrix::from_entries(1, [(0, 0, digit)].into_iter(), f32::max));
    assert_eq!(CsrMatrix::merge_all(1, matrices.iter().map(CsrMatrix::view), append_digit).values, [123.0]);
}

#[test]
fn transposed_swaps_rows_and_columns() {
    for_each_seed(|random| {
        let (matrix, dense) = generate_matrix(random, 4);
        assert_eq!(to_dense(&matrix.transposed(SIZE)), build_dense(|row, column| dense[column][row]));
    });
}

#[test]
fn cropped_truncates_or_pads_to_the_requested_shape() {
    for_each_seed(|random| {
        let (matrix, dense) = generate_matrix(random, 4);
        let (row_count, column_count) = (random.usize(..=SIZE), random.usize(..=SIZE));
        let cropped = matrix.view().cropped(row_count, column_count);
        let is_inside = |row, column| row < row_count && column < column_count;
        assert_eq!(cropped.row_count(), row_count);
        assert_eq!(to_dense(&cropped), build_dense(|i, j| if is_inside(i, j) { dense[i][j] } else { 0.0 }));
    });
}

#[test]
fn plus_adds_matrices_of_different_heights() {
    for_each_seed(|random| {
        let ((short, short_dense), (tall, tall_dense)) =
            (generate_matrix(random, 3), generate_matrix(random, 6));
        let expected = build_dense(|row, column| short_dense[row][column] + tall_dense[row][column]);
        assert_eq!(to_dense(&short.plus(&tall)), expected);
        assert_eq!(to_dense(&tall.plus(&short)), expected);
    });
}

#[test]
fn product_equals_dense_multiplication() {
    for_each_seed(|random| {
        let ((left, a), (right, b)) = (generate_matrix(random, SIZE), generate_matrix(random, SIZE));
        let product = left.view().product(right.view(), |_, _, x, y| Some(x * y), |x, y| x + y);
        assert_eq!(to_dense(&product), build_dense(|i, k| (0..SIZE).map(|j| a[i][j] * b[j][k]).sum()));
    });
}

#[test]
fn row_and_column_sums_equal_dense_sums() {
    for_each_seed(|random| {
        let (matrix, dense) = generate_matrix(random, SIZE);
        let sum_rows = |dense: Dense| dense.map(|row| f64::from(row.iter().sum::<f32>()));
        assert_eq!(matrix.view().row_sums(), sum_rows(dense));
        assert_eq!(matrix.view().column_sums(SIZE), sum_rows(build_dense(|row, column| dense[column][row])));
    });
}

#[test]
fn non_empty_columns_are_those_with_an_entry() {
    for_each_seed(|random| {
        let (matrix, dense) = generate_matrix(random, 2);
        let has_entry = |&column: &u32| dense.iter().any(|row| row[column as usize] > 0.0);
        assert_eq!(matrix.view().non_empty_columns(), (0..SIZE as u32).filter(has_entry).collect::<Vec<_>>());
    });
}

#[test]
fn remap_ids_removes_ids_without_a_mapping() {
    let documents: RaggedArray = [vec![0, 1, 2, 0], vec![], vec![1, 3]].into_iter().collect();
    let remapped = documents.view().remap_ids(&[5, -1, 0]);
    assert_eq!(remapped, [vec![5, 0, 5], vec![], vec![]].into_iter().collect());
    assert_eq!(documents.view().non_empty_rows(), [0, 2]);
}
