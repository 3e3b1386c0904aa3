// Inference in both engines, tested against enumeration and against its fixed-point equation.
import { describe, expect, test } from "vitest";
import { getExecutionContext, loadBinding } from "../../lib/core/binding.js";
import { inferProportions } from "../../lib/reference/inference.js";
import { sum } from "../support/corpora.ts";
import {
  dirichletMultinomial,
  enumerateStates,
  normalize,
  range,
  toRaggedArray,
  totalVariation,
} from "../support/oracle.ts";

const ALPHA = [0.2, 0.7, 0.1];
const BETA = 0.3;
/** A row for each word, and a column for each topic. `CSR_COUNTS` is the same matrix. */
const DENSE_COUNTS = [
  [5, 0, 1],
  [0, 3, 0],
  [2, 2, 7],
];
const CSR_COUNTS = {
  offsets: Uint32Array.of(0, 2, 3, 6),
  columns: Uint32Array.of(0, 2, 1, 0, 1, 2),
  values: Float32Array.of(5, 1, 3, 2, 2, 7),
};
const TOKENS = [0, 2, 1, 0];
/** The second document is empty. */
const DOCUMENTS = toRaggedArray([TOKENS, []]);

const ENGINES = {
  reference: (inference) =>
    inferProportions({ alpha: ALPHA, inference }, { counts: CSR_COUNTS, beta: BETA, words: range(3) }, DOCUMENTS),
  native: (inference) =>
    new (loadBinding().Topics)(CSR_COUNTS, ALPHA, BETA).infer(DOCUMENTS, inference, getExecutionContext()),
};

function computePhi(word, topic) {
  return (DENSE_COUNTS[word][topic] + BETA) / (sum(DENSE_COUNTS.map((row) => row[topic])) + 3 * BETA);
}

describe.each(Object.entries(ENGINES))("the %s engine", (_, infer) => {
  test("samples the posterior mean", async () => {
    const states = enumerateStates(TOKENS.map(() => 3));
    const countTopics = (state) => range(3).map((topic) => state.filter((assigned) => assigned === topic).length);
    const computeJoint = (state) =>
      state.reduce(
        (product, topic, token) => product * computePhi(TOKENS[token], topic),
        dirichletMultinomial(countTopics(state), ALPHA),
      );
    const posterior = normalize(states.map(computeJoint));
    const expected = range(3).map((topic) =>
      sum(states.map((state, index) => posterior[index] * (countTopics(state)[topic] + ALPHA[topic]))),
    );
    const actual = [...(await infer({ kind: "sampled", iterations: 100_000, seed: 1 }))];
    expect(totalVariation(actual.slice(0, 3), normalize(expected))).toBeLessThan(0.01);
    expect(totalVariation(actual.slice(3), normalize(ALPHA))).toBeLessThan(1e-12);
  });

  test("reaches the fixed point of fold-in", async () => {
    const theta = [...(await infer({ kind: "fold-in", iterations: 300, seed: 1 }))].slice(0, 3);
    const responsibilities = TOKENS.map((word) =>
      normalize(theta.map((value, topic) => value * computePhi(word, topic))),
    );
    const nextTheta = normalize(range(3).map((topic) => sum(responsibilities.map((row) => row[topic])) + ALPHA[topic]));
    expect(totalVariation(theta, nextTheta)).toBeLessThan(1e-6);
  });
});
