// The Dirichlet-multinomial distribution: each row of counts comes from its own multinomial, and all rows share one
// Dirichlet prior, which has a value for each column.
import { sum } from "../core/math/statistics.js";
import type { Matrix } from "./matrix.js";

const FIXED_POINT_ITERATIONS = 5;
const MIN_PRIOR = 1e-6;

/** Returns `lgamma(prior + count) - lgamma(prior)` for an integer `count`. */
function computeLogGammaDifference(prior: number, count: number): number {
  let total = 0;
  for (let i = 0; i < count; i++) total += Math.log(prior + i);
  return total;
}

/** Returns `digamma(prior + count) - digamma(prior)` for an integer `count`. */
function computeDigammaDifference(prior: number, count: number): number {
  let total = 0;
  for (let i = 0; i < count; i++) total += 1 / (prior + i);
  return total;
}

/** Returns the log probability of sequences that have the counts in `rows`. */
export function computeLogLikelihood(rows: Matrix, prior: number[]): number {
  const concentration = sum(prior);
  const rowTerms = rows.map((row) => {
    const cellTerms = row.reduce((total, count, column) => total + computeLogGammaDifference(prior[column], count), 0);
    return cellTerms - computeLogGammaDifference(concentration, sum(row));
  });
  return sum(rowTerms);
}

/** Fits the prior to `rows` by Minka's fixed-point iteration. A symmetric prior has one value for all columns. */
export function fitPrior(rows: Matrix, initialPrior: number[], { isSymmetric }: { isSymmetric: boolean }): number[] {
  let prior = initialPrior;
  for (let iteration = 0; iteration < FIXED_POINT_ITERATIONS; iteration++) {
    const concentration = sum(prior);
    const denominator = sum(rows.map((row) => computeDigammaDifference(concentration, sum(row))));
    const numerators = prior.map((value, column) =>
      rows.reduce((total, row) => total + computeDigammaDifference(value, row[column]), 0),
    );
    if (isSymmetric) numerators.fill(sum(numerators) / numerators.length);
    prior = prior.map((value, column) => Math.max(MIN_PRIOR, (value * numerators[column]) / denominator));
  }
  return prior;
}
