// Inference of the topic proportions of new documents, with the topics held fixed.
import seedrandom from "seedrandom";
import type { RaggedArray } from "../core/binding.js";
import { yieldToEventLoop } from "../core/cancellation.js";
import { getRow, getRowCount } from "../core/math/sparse.js";
import { sum } from "../core/math/statistics.js";
import { computeInferenceCounts, computeTopicTotals, type LanguageData, type ModelData } from "../model/data.js";
import { sampleCategorical } from "./categorical.js";
import { computeTopicProportions, createUniformCounts, fitPosterior } from "./dirichlet-tree.js";

/** Returns the topic proportions of `documents` as a row-major matrix with a column for each topic. */
export async function inferProportions(
  model: ModelData,
  language: LanguageData,
  documents: RaggedArray,
  signal?: AbortSignal,
): Promise<Float64Array> {
  const topicCount = model.alpha.length;
  const { beta, words } = language;
  const counts = computeInferenceCounts(language);
  const totals = computeTopicTotals({ counts }, topicCount);
  const computePhi = (word: number) => {
    const wordCounts = new Float64Array(topicCount);
    for (let entry = counts.offsets[word]; entry < counts.offsets[word + 1]; entry++) {
      wordCounts[counts.columns[entry]] = counts.values[entry];
    }
    return wordCounts.map((count, topic) => (count + beta) / (totals[topic] + words.length * beta));
  };

  const proportions = new Float64Array(getRowCount(documents) * topicCount);
  for (let document = 0; document < getRowCount(documents); document++) {
    await yieldToEventLoop(signal);
    const tokens = [...getRow(documents, document)];
    proportions.set(inferDocument(model, tokens, tokens.map(computePhi)), document * topicCount);
  }
  return proportions;
}

/** `phis` holds the probability of each of the `tokens` in each topic. */
function inferDocument({ alpha, inference }: ModelData, tokens: number[], phis: Float64Array[]): Float64Array {
  const { kind, iterations, seed, tree } = inference;
  if (tree) {
    const words = phis.map((phi) => ({ multiplicity: 1, phi }));
    const { counts } = fitPosterior(tree, words, createUniformCounts(words, alpha.length), iterations);
    return computeTopicProportions(tree, counts);
  }
  const counts =
    kind === "fold-in"
      ? foldIn(phis, alpha, iterations)
      : sampleCounts(phis, alpha, iterations, seedrandom.alea(`${seed} ${tokens}`));
  const total = tokens.length + sum(alpha);
  return counts.map((count, topic) => (count + alpha[topic]) / total);
}

/** Returns `phi_kw*(n_k + alpha_k)` for each topic. */
function computeTopicWeights(phi: Float64Array, counts: Float64Array, alpha: number[]): Float64Array {
  return phi.map((probability, topic) => probability * (counts[topic] + alpha[topic]));
}

/** Returns the topic counts after `iterations` updates that distribute each token in proportion to its weights. */
function foldIn(phis: Float64Array[], alpha: number[], iterations: number): Float64Array {
  let counts = new Float64Array(alpha.length).fill(phis.length / alpha.length);
  for (let iteration = 0; iteration < iterations; iteration++) {
    const nextCounts = new Float64Array(alpha.length);
    for (const phi of phis) {
      const weights = computeTopicWeights(phi, counts, alpha);
      const total = sum(weights);
      for (let topic = 0; topic < alpha.length; topic++) nextCounts[topic] += weights[topic] / total;
    }
    counts = nextCounts;
  }
  return counts;
}

/** Returns the topic counts of a Gibbs sampler, averaged over the second half of its `sweeps`. */
function sampleCounts(phis: Float64Array[], alpha: number[], sweeps: number, random: () => number): Float64Array {
  const assignments = phis.map(() => Math.floor(random() * alpha.length));
  const counts = new Float64Array(alpha.length);
  const meanCounts = new Float64Array(alpha.length);
  const burnIn = Math.floor(sweeps / 2);
  for (const topic of assignments) counts[topic]++;
  for (let sweep = 0; sweep < sweeps; sweep++) {
    phis.forEach((phi, token) => {
      counts[assignments[token]]--;
      assignments[token] = sampleCategorical(computeTopicWeights(phi, counts, alpha), random);
      counts[assignments[token]]++;
    });
    if (sweep >= burnIn) for (const topic of assignments) meanCounts[topic] += 1 / (sweeps - burnIn);
  }
  return meanCounts;
}
