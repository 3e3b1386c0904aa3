// Dense matrices for the reference engine.
import type { CsrMatrix } from "../core/binding.js";
import { CooMatrixBuilder, forEachEntry, getRowCount } from "../core/math/sparse.js";

/** A list of rows of equal length. */
export type Matrix = Float64Array[];

/** Returns a matrix of zeros whose rows share one buffer. */
export function createMatrix(rowCount: number, columnCount: number): Matrix {
  const values = new Float64Array(rowCount * columnCount);
  return Array.from({ length: rowCount }, (_, row) => values.subarray(row * columnCount, (row + 1) * columnCount));
}

export function addMatrices(a: Matrix, b: Matrix): Matrix {
  return a.map((values, row) => values.map((value, column) => value + b[row][column]));
}

export function transposeDense(matrix: Matrix): Matrix {
  const result = createMatrix(matrix[0].length, matrix.length);
  for (let row = 0; row < matrix.length; row++) {
    for (let column = 0; column < result.length; column++) result[column][row] = matrix[row][column];
  }
  return result;
}

/** Returns the positive entries of `matrix`. */
export function denseToCsr(matrix: Matrix): CsrMatrix {
  const builder = new CooMatrixBuilder();
  for (const [row, values] of matrix.entries()) {
    for (const [column, value] of values.entries()) if (value > 0) builder.add(row, column, value);
  }
  return builder.toCsr(matrix.length);
}

export function csrToDense(sparse: CsrMatrix, columnCount: number): Matrix {
  const matrix = createMatrix(getRowCount(sparse), columnCount);
  forEachEntry(sparse, (row, column, value) => {
    matrix[row][column] = value;
  });
  return matrix;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index] * b[index];
  return total;
}
