// Variational inference for one document under a Dirichlet-tree prior. The topics are the first nodes, and branch `b`
// leads to node `b`. In the formulas, `a_b` is its prior, `g_b` its posterior, and `psi` the digamma function.
import type { DirichletTree } from "../core/binding.js";
import { sum } from "../core/math/statistics.js";
import { digamma, inverseDigamma, logGamma } from "./gamma.js";
import { dot } from "./matrix.js";

/** An E-step has converged once the mean absolute change of the topic counts is below this value. */
const TOLERANCE = 1e-3;
const FIXED_POINT_ITERATIONS = 20;
const MIN_PRIOR = 1e-6;
const MAX_PRIOR = 1e6;

/** A word of a document. */
export interface Word {
  /** `x_w`: the number of its occurrences in the document. */
  multiplicity: number;
  /** Its probability in each topic. */
  phi: Float64Array;
}

export interface Posterior {
  /** The document's factor of `q_wk`, which is proportional to `phi_kw*weights_k`. */
  weights: Float64Array;
  /** `n_k = sum_w x_w*q_wk` */
  counts: Float64Array;
}

/**
 * The E-step: alternately sets `weights_k` proportional to `exp(E[log theta_k] + logTopicRatio_k)` and recomputes the
 * counts, until convergence or for `maxIterations`.
 */
export function fitPosterior(
  tree: DirichletTree,
  words: Word[],
  initialCounts: Float64Array,
  maxIterations: number,
  logTopicRatio?: Float64Array,
): Posterior {
  const expectedLogs = sumAlongPaths(tree, computeExpectedLogs(tree, initialCounts), initialCounts.length);
  const exponents = expectedLogs.map((value, topic) => value + (logTopicRatio?.[topic] ?? 0));
  const maxExponent = Math.max(...exponents);
  const weights = exponents.map((exponent) => Math.exp(exponent - maxExponent));
  const counts = computeExpectedCounts(words, weights);
  const meanChange = sum(counts.map((count, topic) => Math.abs(count - initialCounts[topic]))) / counts.length;
  if (maxIterations === 1 || meanChange < TOLERANCE) return { weights, counts };
  return fitPosterior(tree, words, counts, maxIterations - 1, logTopicRatio);
}

/** Returns counts that spread the tokens of `words` uniformly over the topics. */
export function createUniformCounts(words: Word[], topicCount: number): Float64Array {
  return new Float64Array(topicCount).fill(sum(words.map(({ multiplicity }) => multiplicity)) / topicCount);
}

/** Adds `x_w*q_wk` to `counts`. A word whose probability is 0 in every topic adds nothing. */
export function addExpectedCounts({ multiplicity, phi }: Word, weights: Float64Array, counts: Float64Array): void {
  const normalizer = dot(phi, weights);
  if (normalizer === 0) return;
  for (let topic = 0; topic < counts.length; topic++) {
    counts[topic] += (multiplicity * phi[topic] * weights[topic]) / normalizer;
  }
}

/** Returns `e_b = psi(g_b) - psi(sum of g over b and its siblings)` for each branch. */
export function computeExpectedLogs(tree: DirichletTree, counts: Float64Array): number[] {
  const posterior = computePosteriorParameters(tree, counts);
  const sums = sumByParent(tree, posterior);
  return tree.parents.map((parent, branch) => digamma(posterior[branch]) - digamma(sums[parent]));
}

/** Returns the posterior mean of the topic proportions. */
export function computeTopicProportions(tree: DirichletTree, counts: Float64Array): Float64Array {
  const posterior = computePosteriorParameters(tree, counts);
  const sums = sumByParent(tree, posterior);
  const logs = tree.parents.map((parent, branch) => Math.log(posterior[branch] / sums[parent]));
  return sumAlongPaths(tree, logs, counts.length).map(Math.exp);
}

/**
 * Returns `sum_w x_w*log(sum_k phi_kw*weights_k) - sum_k n_k*log weights_k + LB(g) - LB(a)`, where `LB` is the sum over
 * the inner nodes of the log of the multivariate beta function.
 */
export function computeLowerBound(tree: DirichletTree, words: Word[], weights: Float64Array): number {
  const counts = computeExpectedCounts(words, weights);
  const logBeta = (parameters: number[]) =>
    sum(parameters.map(logGamma)) - sum(sumByParent(tree, parameters).slice(counts.length).map(logGamma));
  const wordTerm = sum(words.map(({ multiplicity, phi }) => multiplicity * Math.log(dot(phi, weights) || 1)));
  const weightTerm = sum(counts.map((count, topic) => count && count * Math.log(weights[topic])));
  return wordTerm - weightTerm + logBeta(computePosteriorParameters(tree, counts)) - logBeta(tree.priors);
}

/** Returns the tree whose priors fit the documents' mean `e`, by Minka's fixed-point iteration. */
export function fitTree(tree: DirichletTree, meanExpectedLogs: number[]): DirichletTree {
  let { parents, priors } = tree;
  for (let iteration = 0; iteration < FIXED_POINT_ITERATIONS; iteration++) {
    const sums = sumByParent(tree, priors);
    priors = parents
      .map((parent, branch) => inverseDigamma(digamma(sums[parent]) + meanExpectedLogs[branch]))
      .map((prior) => Math.min(Math.max(prior, MIN_PRIOR), MAX_PRIOR));
  }
  return { parents, priors };
}

function computeExpectedCounts(words: Word[], weights: Float64Array): Float64Array {
  const counts = new Float64Array(weights.length);
  for (const word of words) addExpectedCounts(word, weights, counts);
  return counts;
}

/** Returns `g_b = a_b + the number of tokens below b` for each branch. */
function computePosteriorParameters({ parents, priors }: DirichletTree, counts: Float64Array): number[] {
  const posterior = [...priors];
  counts.forEach((count, topic) => {
    for (let node = topic; node < parents.length; node = parents[node]) posterior[node] += count;
  });
  return posterior;
}

/** Returns, for each node, the sum of `branchValues` over the branches that leave it. */
function sumByParent({ parents }: DirichletTree, branchValues: number[]): number[] {
  const sums = new Array<number>(parents.length + 1).fill(0);
  for (const [branch, parent] of parents.entries()) sums[parent] += branchValues[branch];
  return sums;
}

/** Returns, for each topic, the sum of `branchValues` along its path from the root. */
function sumAlongPaths({ parents }: DirichletTree, branchValues: number[], topicCount: number): Float64Array {
  const sumToRoot = (node: number): number =>
    node === parents.length ? 0 : branchValues[node] + sumToRoot(parents[node]);
  return new Float64Array(topicCount).map((_, topic) => sumToRoot(topic));
}
