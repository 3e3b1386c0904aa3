// A covariate, coded as columns of the design.
import type { CodedCovariate } from "../../../core/binding.js";
import { createOptionError } from "../../../core/errors.js";
import { formatValue } from "../../../core/format.js";

export interface Covariate extends CodedCovariate {
  field: string;
  /** The field, or `s(field)` for a smooth trend. */
  name: string;
  kind: "categorical" | "numeric" | "smooth";
  /** The name of each column, such as `party=SPD`. */
  columnNames: string[];
  /** What a coefficient measures, such as `vs CDU`. */
  comparison: string;
  /** The change in a column that its coefficient refers to. It is 1 unless the column is standardized. */
  unit: number;
  /** The range of a column, in multiples of `unit`. */
  span: number;
  /** The columns' values at which the other covariates' coefficients apply: the reference level, 0 or the first date. */
  origin: number[];
  /** Describes `origin`, such as `party=CDU` or `age=0`. */
  originName: string;
  /** The level of each row of `basis`, if each document has one level. */
  levels?: string[];
  /** Present for numbers and dates. */
  axis?: Axis;
}

export interface Axis {
  isDate: boolean;
  /** The number of each row of `basis`. */
  values: number[];
  /** Returns the columns' values for any number within the range of `values`. */
  encode(value: number): number[];
}

/** Returns the row-major matrix with the row `encode(value)` for each of `values`. */
export function createBasis<Value>(values: Value[], width: number, encode: (value: Value) => number[]): Float64Array {
  const basis = new Float64Array(values.length * width);
  for (const [index, value] of values.entries()) basis.set(encode(value), index * width);
  return basis;
}

export function getBasisRow({ basis, width }: Covariate, index: number): number[] {
  return [...basis.subarray(index * width, (index + 1) * width)];
}

/** Returns the mean of each column over the documents. */
export function computeColumnMeans({ basis, width, valueIndices }: Covariate): number[] {
  const counts = new Uint32Array(basis.length / width);
  for (const index of valueIndices) counts[index]++;
  return Array.from({ length: width }, (_, column) =>
    counts.reduce((total, count, row) => total + (count * basis[row * width + column]) / valueIndices.length, 0),
  );
}

/** Returns `count` of the `sorted` values at evenly spaced ranks from the first to the last, or all if there are fewer. */
export function selectQuantiles(sorted: Float64Array, count: number): number[] {
  if (sorted.length <= count) return [...sorted];
  return Array.from({ length: count }, (_, index) => sorted[Math.round((index * (sorted.length - 1)) / (count - 1))]);
}

export function createConstantError(field: string, value: string | number): Error {
  const problem = `The covariate "${field}" is constant: it is ${formatValue(value)} in every usable document.`;
  return createOptionError(`${problem} Remove it, or add documents with another value.`);
}
