// Corpora sampled from the generative process of LDA, so that their number of topics is known.
import seedrandom from "seedrandom";
import { sum } from "../../lib/core/math/statistics.js";

const VOCABULARY_SIZE = 3000;
/** The standard deviation of the log ratio between a word's weights in two languages. */
const LANGUAGE_NOISE = 0.3;
const DICTIONARY_COVERAGE = 0.6;

/**
 * Returns tokenized `documents`, and the `options` that training needs for them.
 *
 * Each topic is drawn from a Dirichlet whose mean is a Zipf distribution and whose parameters sum to `wordConcentration`,
 * so all topics share the frequent words, and more so at a higher value. Each document's proportions are drawn from a
 * Dirichlet whose parameters sum to `topicConcentration`, and in which topic k has the weight (k + 1)^-`sizeExponent`.
 * Document lengths are log-normal with the median `medianLength`.
 *
 * `supervision` is "monolingual"; "linked", where two documents with one id have the same proportions; or "dictionary",
 * where all documents are independent. `documentCount` is for each language.
 */
export function generatePlantedCorpus({
  topicCount,
  supervision,
  seed,
  documentCount = 1000,
  medianLength = 50,
  sizeExponent = 0,
  wordConcentration = 150,
  topicConcentration = 1,
}) {
  const random = seedrandom.alea(`planted ${topicCount} ${supervision} ${seed}`);
  const langs = supervision === "monolingual" ? ["en"] : ["en", "de"];
  const wordPrior = computePowerLaw(VOCABULARY_SIZE, 1, wordConcentration);
  const topicPrior = computePowerLaw(topicCount, sizeExponent, topicConcentration);
  const sampleWeights = (prior) => prior.map((shape) => sampleGamma(random, shape));

  const topics = Array.from({ length: topicCount }, () => sampleWeights(wordPrior));
  const addNoise = (weight) => weight * Math.exp(LANGUAGE_NOISE * sampleNormal(random));
  const wordSamplers = langs.map(() => topics.map((weights) => createSampler(random, weights.map(addNoise))));

  const documents = Array.from({ length: documentCount }).flatMap((_, index) => {
    const linkedWeights = supervision === "linked" ? sampleWeights(topicPrior) : undefined;
    return langs.map((lang, langIndex) => {
      const sampleTopic = createSampler(random, linkedWeights ?? sampleWeights(topicPrior));
      const length = Math.ceil(medianLength * Math.exp(0.5 * sampleNormal(random)));
      const tokens = Array.from({ length }, () => `${lang}${wordSamplers[langIndex][sampleTopic()]()}`);
      return { id: linkedWeights ? `d${index}` : `${lang}${index}`, lang, tokens };
    });
  });
  if (supervision !== "dictionary") return { documents, options: {} };
  const pairs = [...wordPrior.keys()]
    .filter(() => random() < DICTIONARY_COVERAGE)
    .map((word) => langs.map((lang) => `${lang}${word}`));
  return { documents, options: { dictionary: { languages: langs, pairs } } };
}

/** Returns `length` values that are proportional to rank^-`exponent` and sum to `total`. */
export function computePowerLaw(length, exponent, total) {
  const weights = Array.from({ length }, (_, index) => (index + 1) ** -exponent);
  const scale = total / sum(weights);
  return weights.map((weight) => weight * scale);
}

/** Returns a function that draws an index with a probability proportional to its weight. */
export function createSampler(random, weights) {
  let total = 0;
  const cumulativeWeights = weights.map((weight) => (total += weight));
  return () => {
    const target = random() * total;
    let [low, high] = [0, weights.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (cumulativeWeights[middle] > target) high = middle;
      else low = middle + 1;
    }
    return low;
  };
}

/** The Box-Muller transform. */
export function sampleNormal(random) {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Marsaglia and Tsang (2000), "A simple method for generating gamma variables", with their symbols. */
export function sampleGamma(random, shape) {
  if (shape < 1) return sampleGamma(random, shape + 1) * random() ** (1 / shape);
  const d = shape - 1 / 3;
  while (true) {
    const x = sampleNormal(random);
    const v = (1 + x / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(random()) < x ** 2 / 2 + d * (1 - v + Math.log(v))) return d * v;
  }
}
