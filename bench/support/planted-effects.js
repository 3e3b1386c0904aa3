// Documents whose mean topic proportions are a known linear function of their metadata.
import seedrandom from "seedrandom";
import { sum } from "../../lib/core/math/statistics.js";
import { computePowerLaw, createSampler, sampleGamma, sampleNormal } from "./planted-corpora.js";

export const TOPIC_COUNT = 10;
const VOCABULARY_SIZE = 2000;
/** The sums of the Dirichlet parameters: of a topic's words, a cluster's mean, and a document around that mean. */
const CONCENTRATIONS = { words: 100, cluster: 30, document: 3 };
const BASELINE = 1 / TOPIC_COUNT;

/** The coefficient of each term in each topic. `group` is a property of a cluster, and `dose` one of a document. */
export const PLANTED_EFFECTS = {
  "group=b": [0.03, -0.03, 0.02, -0.02, 0, 0, 0, 0, 0, 0],
  dose: [0, 0, 0.02, -0.02, 0.03, -0.03, 0, 0, 0, 0],
};

export function sampleDirichlet(random, means, concentration) {
  const weights = means.map((mean) => sampleGamma(random, concentration * mean));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/**
 * Returns `metadata` and true `proportions` for documents in `clusterCount` clusters, whose sizes are log-normal with
 * the median `clusterSize`. With a `clusterSize` of 1, the documents are independent.
 */
export function generateProportions(random, { clusterCount, clusterSize }) {
  return Array.from({ length: clusterCount }).flatMap((_, cluster) => {
    const isTreated = cluster % 2;
    const groupMeans = PLANTED_EFFECTS["group=b"].map((effect) => BASELINE + isTreated * effect);
    // Half of a document's mean is its cluster's and half follows its dose, so no mean is ever negative.
    const clusterMeans = sampleDirichlet(random, groupMeans, CONCENTRATIONS.cluster);
    const size = clusterSize === 1 ? 1 : Math.ceil(clusterSize * Math.exp(0.7 * sampleNormal(random)));
    return Array.from({ length: size }, () => {
      const dose = random();
      const means = groupMeans.map(
        (mean, topic) => (mean + clusterMeans[topic]) / 2 + dose * PLANTED_EFFECTS.dose[topic],
      );
      const metadata = { group: isTreated ? "b" : "a", dose, cluster };
      return { metadata, proportions: sampleDirichlet(random, means, CONCENTRATIONS.document) };
    });
  });
}

/** Returns a function that draws `length` English tokens for the given topic proportions. The topics share words. */
export function createTextSampler(seed) {
  const random = seedrandom.alea(`words ${seed}`);
  const wordMeans = computePowerLaw(VOCABULARY_SIZE, 0.7, 1);
  const wordSamplers = Array.from({ length: TOPIC_COUNT }, () =>
    createSampler(random, sampleDirichlet(random, wordMeans, CONCENTRATIONS.words)),
  );
  const words = wordMeans.map((_, word) => `w${word}`);
  return (proportions, length) => {
    const sampleTopic = createSampler(random, proportions);
    return Array.from({ length }, () => words[wordSamplers[sampleTopic()]()]);
  };
}
