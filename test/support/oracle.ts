// Exact probabilities by enumeration. This code shares nothing with either engine.
import { sum } from "./corpora.ts";

const risingFactorial = (base, count) => (count === 0 ? 1 : (base + count - 1) * risingFactorial(base, count - 1));

/** Returns the probability of one sequence with `counts`, under the Dirichlet `prior`. */
export function dirichletMultinomial(counts, prior) {
  const numerator = counts.reduce((product, count, index) => product * risingFactorial(prior[index], count), 1);
  return numerator / risingFactorial(sum(prior), sum(counts));
}

/** Returns every array whose element `i` is an integer in `[0, valueCounts[i])`, in lexicographic order. */
export function enumerateStates(valueCounts) {
  return valueCounts.reduce(
    (states, valueCount) => states.flatMap((state) => range(valueCount).map((value) => [...state, value])),
    [[]],
  );
}

export const range = (length) => Array.from({ length }, (_, index) => index);

export const normalize = (weights) => weights.map((weight) => weight / sum(weights));

/** Returns the total variation distance between the distributions `p` and `q`. */
export const totalVariation = (p, q) => sum(p.map((value, index) => Math.abs(value - q[index]))) / 2;

export const toRaggedArray = (rows) => ({
  offsets: Uint32Array.from([0, ...rows.map((_, index) => rows.slice(0, index + 1).flat().length)]),
  values: Uint32Array.from(rows.flat()),
});
