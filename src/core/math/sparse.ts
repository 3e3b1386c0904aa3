// Ragged arrays and CSR matrices. The accessors are plain TypeScript, so the reference engine can use them. The
// algebra is in crates/sparse.
import { type CsrMatrix, loadBinding, type RaggedArray } from "../binding.js";

/** How to combine entries that have the same row and column. Sums are accumulated in input order. */
export type MergeRule = "max" | "sum";

type RowOffsets = Pick<RaggedArray, "offsets">;

export function getRowCount({ offsets }: RowOffsets): number {
  return offsets.length - 1;
}

export function getRowLength({ offsets }: RowOffsets, row: number): number {
  return offsets[row + 1] - offsets[row];
}

/** Returns a view of the row's values, not a copy. */
export function getRow({ offsets, values }: RaggedArray, row: number): Uint32Array {
  return values.subarray(offsets[row], offsets[row + 1]);
}

export function getRowEntries({ offsets, columns, values }: CsrMatrix, row: number): [column: number, value: number][] {
  const entries: [number, number][] = [];
  for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) entries.push([columns[entry], values[entry]]);
  return entries;
}

export function forEachEntry(matrix: CsrMatrix, visit: (row: number, column: number, value: number) => void): void {
  const { offsets, columns, values } = matrix;
  for (let row = 0; row < offsets.length - 1; row++) {
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) visit(row, columns[entry], values[entry]);
  }
}

export function toRaggedArray(rows: ArrayLike<number>[]): RaggedArray {
  const offsets = new Uint32Array(rows.length + 1);
  for (const [index, row] of rows.entries()) offsets[index + 1] = offsets[index] + row.length;
  const values = new Uint32Array(offsets[rows.length]);
  for (const [index, row] of rows.entries()) values.set(row, offsets[index]);
  return { offsets, values };
}

/** Returns a copy of `values`, padded with zeros to twice the length. */
export function doubleCapacity<Values extends Uint8Array | Uint32Array | Float32Array>(values: Values): Values {
  const copy = new (values.constructor as new (length: number) => Values)(2 * values.length);
  copy.set(values);
  return copy;
}

/** Collects the entries of a sparse matrix in any order, off the JavaScript heap. */
export class CooMatrixBuilder {
  /** The number of entries added, including duplicates. */
  size = 0;
  /** The row and the column of each entry, interleaved. */
  #coordinates = new Uint32Array(32);
  #values = new Float32Array(16);

  add(row: number, column: number, value: number): void {
    if (this.size === this.#values.length) {
      this.#coordinates = doubleCapacity(this.#coordinates);
      this.#values = doubleCapacity(this.#values);
    }
    this.#coordinates[2 * this.size] = row;
    this.#coordinates[2 * this.size + 1] = column;
    this.#values[this.size++] = value;
  }

  toCsr(rowCount: number, mergeRule: MergeRule = "max"): CsrMatrix {
    const coordinates = this.#coordinates.subarray(0, 2 * this.size);
    return loadBinding().buildCsrMatrix(coordinates, this.#values.subarray(0, this.size), rowCount, mergeRule);
  }
}

/** Returns the union of the defined `matrices`, each of which has at most `rowCount` rows. */
export function mergeMatrices(matrices: (CsrMatrix | undefined)[], rowCount: number, mergeRule: MergeRule): CsrMatrix {
  const definedMatrices = matrices.filter((matrix) => matrix !== undefined);
  return loadBinding().mergeMatrices(definedMatrices, rowCount, mergeRule);
}

export function transposeMatrix(matrix: CsrMatrix, columnCount: number): CsrMatrix {
  return loadBinding().transposeMatrix(matrix, columnCount);
}

/** Returns the top-left block of the given shape. */
export function cropMatrix(matrix: CsrMatrix, rowCount: number, columnCount: number): CsrMatrix {
  return loadBinding().cropMatrix(matrix, rowCount, columnCount);
}

/** Returns `matrix` with the rows that `isKept` rejects made empty. */
export function selectRows(matrix: CsrMatrix, isKept: (row: number) => boolean): CsrMatrix {
  const newRows = new Int32Array(getRowCount(matrix)).map((_, row) => (isKept(row) ? row : -1));
  return mergeRows(matrix, newRows, newRows.length);
}

/** Adds row `i` of `matrix` to row `newRows[i]` of the result, or drops it if that is -1. */
export function mergeRows(matrix: CsrMatrix, newRows: Int32Array, rowCount: number): CsrMatrix {
  const builder = new CooMatrixBuilder();
  forEachEntry(matrix, (row, column, value) => {
    if (newRows[row] >= 0) builder.add(newRows[row], column, value);
  });
  return builder.toCsr(rowCount, "sum");
}

/** Moves each entry to `newRows[row]` and `newColumns[column]`, or drops it if either is -1. Collisions are added. */
export function remapMatrix(matrix: CsrMatrix, newRows: Int32Array, newColumns: Int32Array, rowCount: number) {
  return loadBinding().remapMatrix(matrix, newRows, newColumns, rowCount);
}

/** Multiplies each row by its factor, and rounds the entries to integers so that the row's sum is rounded correctly. */
export function scaleAndRoundRows(matrix: CsrMatrix, rowFactors: Float64Array): CsrMatrix {
  return loadBinding().scaleAndRoundRows(matrix, rowFactors);
}

/** Returns `matrix - other`, without the entries that are then below `minValue`. */
export function subtractMatrix(matrix: CsrMatrix, other: CsrMatrix, minValue: number): CsrMatrix {
  return loadBinding().subtractMatrix(matrix, other, minValue);
}

export function sumRows(matrix: CsrMatrix): Float64Array {
  return loadBinding().sumRows(matrix);
}

export function sumColumns(matrix: CsrMatrix, columnCount: number): Float64Array {
  return loadBinding().sumColumns(matrix, columnCount);
}

/** Returns the indices of the rows that have at least one value, in ascending order. */
export function findNonEmptyRows(array: RaggedArray): Uint32Array {
  return loadBinding().findNonEmptyRows(array);
}

/** Returns the indices of the columns that have at least one entry, in ascending order. */
export function findNonEmptyColumns(matrix: CsrMatrix): Uint32Array {
  return loadBinding().findNonEmptyColumns(matrix);
}

/** Replaces each id with `newIds[id]`. An id whose entry is negative or out of range is removed. */
export function remapIds(array: RaggedArray, newIds: Int32Array): RaggedArray {
  return loadBinding().remapIds(array, newIds);
}
