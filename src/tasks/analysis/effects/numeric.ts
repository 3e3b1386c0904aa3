// Codes numbers and dates: as one column for a linear trend, or as a spline for a smooth one.
import { createOptionError } from "../../../core/errors.js";
import { formatCount } from "../../../core/format.js";
import { checkLimit } from "../../../core/limits.js";
import { computeMeanAndStdDev } from "../../../core/math/statistics.js";
import { indexDistinct } from "../clusters.js";
import { type Axis, type Covariate, createBasis, createConstantError, selectQuantiles } from "./covariate.js";
import type { CovariateSpec } from "./formula.js";
import { createSplineBasis } from "./spline.js";
import { formatDayNumber } from "./variables.js";

const DAYS_PER_YEAR = 365.25;
const DEFAULT_SMOOTH_TERM_COUNT = 4;

type Trend = Pick<
  Covariate,
  "name" | "kind" | "columnNames" | "comparison" | "unit" | "span" | "origin" | "originName"
> &
  Pick<Axis, "encode">;

/** `numbers` has an item for each document. */
export function codeNumbers(spec: CovariateSpec, numbers: number[], isDate: boolean): Covariate {
  const { field } = spec;
  const { keys: values, indices: valueIndices } = indexDistinct(numbers, (number) => number);
  if (values.length < 2) throw createConstantError(field, isDate ? formatDayNumber(values[0]) : values[0]);
  const sorted = new Float64Array(values).sort();
  const { encode, ...trend } =
    spec.coding === "smooth"
      ? createSmoothTrend(spec, sorted, isDate)
      : createLinearTrend(field, numbers, sorted, isDate);
  const width = trend.columnNames.length;
  const basis = createBasis(values, width, encode);
  return { ...trend, field, valueIndices, basis, width, axis: { isDate, values, encode } };
}

/** The column is standardized, because raw years or Unix times would make the design numerically singular. */
function createLinearTrend(field: string, numbers: number[], sorted: Float64Array, isDate: boolean): Trend {
  const { mean, deviation = 1 } = computeMeanAndStdDev(numbers);
  const encode = (value: number) => [(value - mean) / deviation];
  const step = isDate ? DAYS_PER_YEAR : 1;
  return {
    name: field,
    kind: "numeric",
    columnNames: [field],
    comparison: isDate ? "per year" : "per unit",
    unit: step / deviation,
    span: (sorted[sorted.length - 1] - sorted[0]) / step,
    origin: encode(isDate ? sorted[0] : 0),
    originName: `${field}=${isDate ? formatDayNumber(sorted[0]) : 0}`,
    encode,
  };
}

/** The knots are quantiles of the `sorted` distinct values. Each term is the difference of a knot from the first. */
function createSmoothTrend({ field, termCount }: CovariateSpec, sorted: Float64Array, isDate: boolean): Trend {
  const name = `s(${field})`;
  const lastIndex = sorted.length - 1;
  const width = termCount ?? Math.min(DEFAULT_SMOOTH_TERM_COUNT, lastIndex);
  if (width < 1 || width > lastIndex) {
    const found = `"${field}" has ${formatCount(sorted.length, "distinct value")}`;
    throw createOptionError(`${name} can have 1 to ${lastIndex} terms, not ${width}, because ${found}.`);
  }
  checkLimit("regressionTerms", width, name);
  const knots = selectQuantiles(sorted, width + 1);
  const [firstLabel, ...labels] = knots.map(isDate ? formatDayNumber : String);
  const evaluateBasis = createSplineBasis(knots);
  return {
    name,
    kind: "smooth",
    columnNames: labels.map((label) => `${name}=${label}`),
    comparison: `vs ${firstLabel}`,
    unit: 1,
    span: 1,
    origin: labels.map(() => 0),
    originName: `${field}=${firstLabel}`,
    encode: (value) => evaluateBasis(value).slice(1),
  };
}
