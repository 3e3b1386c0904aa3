// Language bias: the amount by which a model's topic proportions differ between a text and its translation.
//
// For a topic and two languages, the bias `b` is the difference in the log-odds of the topic's mean proportion. Its
// prior is normal with mean 0, and is wider the less of the text the lexicon translates. Translations in the input
// measure `b`. Without any, the posterior is the prior, which corrects nothing and widens the intervals.
import { yieldToEventLoop } from "../../core/cancellation.js";
import { cropMatrix, findNonEmptyColumns, findNonEmptyRows } from "../../core/math/sparse.js";
import { argmax, sum } from "../../core/math/statistics.js";
import type { RunOptions } from "../../core/run-options.js";
import { getLanguageCodes, type ModelData } from "../../model/data.js";
import { loadTranslationTable } from "../../model/translations.js";
import { computeMeanProportions, type Observation } from "./observations.js";
import { findTranslationPairs, type ObservationPair } from "./translation-pairs.js";

/** An estimate on the log-odds scale. */
export interface Bias {
  logOdds: number;
  variance: number;
}

export interface LanguageBiases {
  /** The bias of each language in each topic. The errors are independent, and only contrasts are meaningful. */
  byLanguage: Bias[][];
  linkedPairCount: number;
  minedPairCount: number;
}

/**
 * The prior's standard deviation with a lexicon that translates every word, and its increase with one that has none.
 * The line bounds the root mean square bias of every model of the tuning corpora.
 */
const BASE_DEVIATION = 0.13;
const UNTRANSLATED_DEVIATION = 0.4;
/** The fraction of the prior's variance by which the bias of unpaired documents may differ from that of the pairs. */
const EXTRAPOLATION_VARIANCE_FRACTION = 0.25;
/** One pseudo-pair disagrees by this proportion, so that pairs which lack a topic are no evidence about it. */
const PSEUDO_RESIDUAL = 0.5;

/** Estimates the bias of two or more languages. `observationsByLanguage` has a non-empty list for each. */
export async function estimateLanguageBiases(
  model: ModelData,
  observationsByLanguage: Observation[][],
  runOptions: RunOptions,
): Promise<LanguageBiases> {
  // Each language is compared with the largest, so the time is linear in the number of languages.
  const pivot = argmax(observationsByLanguage.map(({ length }) => length));
  const sources = observationsByLanguage[pivot];
  const differences: Bias[][] = [];
  let [linkedPairCount, minedPairCount] = [0, 0];
  for (const targets of observationsByLanguage.toSpliced(pivot, 1)) {
    const { linked, mined } = await findTranslationPairs(model, sources, targets, runOptions);
    linkedPairCount += linked.length;
    minedPairCount += mined.length;
    const pairs = [...linked, ...mined];
    const priorVariance = (await computePriorDeviation(model, [sources[0].lang, targets[0].lang], runOptions)) ** 2;
    // If every target has a pair, both languages can be read in the pivot, and nothing is extrapolated.
    const unpairedFraction = 1 - pairs.length / targets.length;
    const extrapolationVariance = unpairedFraction * EXTRAPOLATION_VARIANCE_FRACTION * priorVariance;
    differences.push(
      measureBiases(pairs, model.alpha.length).map(({ logOdds, variance }) =>
        computePosterior({ logOdds, variance: variance + extrapolationVariance }, priorVariance),
      ),
    );
    await yieldToEventLoop(runOptions.signal);
  }

  // The pivot takes half of the smallest variance of a difference, and each other language the rest of its own.
  const pivotBiases = model.alpha.map((_, topic) => ({
    logOdds: 0,
    variance: Math.min(...differences.map((biases) => biases[topic].variance)) / 2,
  }));
  for (const biases of differences) {
    for (const [topic, bias] of biases.entries()) bias.variance -= pivotBiases[topic].variance;
  }
  return { byLanguage: differences.toSpliced(pivot, 0, pivotBiases), linkedPairCount, minedPairCount };
}

/** Returns the bias of a contrast in `topic`. `weights` has an item for each language, and sums to 0. */
export function computeContrastBias({ byLanguage }: LanguageBiases, topic: number, weights: number[]): Bias {
  return {
    logOdds: sum(weights.map((weight, language) => weight * byLanguage[language][topic].logOdds)),
    variance: sum(weights.map((weight, language) => weight ** 2 * byLanguage[language][topic].variance)),
  };
}

export function toLogOdds(proportion: number): number {
  return Math.log(proportion / (1 - proportion));
}

export function fromLogOdds(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** Returns each topic's bias of the targets of `pairs` against their sources, with its variance by the delta method. */
function measureBiases(pairs: ObservationPair[], topicCount: number): Bias[] {
  const [sourceMeans, targetMeans] = [0, 1].map((index) =>
    computeMeanProportions(
      pairs.map((pair) => pair[index]),
      topicCount,
    ),
  );
  const toResidual = (difference: number, center: number) => difference / (center * (1 - center));
  const sumsOfSquares = sourceMeans.map(
    (mean, topic) => toResidual(PSEUDO_RESIDUAL, (mean + targetMeans[topic]) / 2) ** 2,
  );
  for (const [{ proportions: source }, { proportions: target }] of pairs) {
    for (let topic = 0; topic < topicCount; topic++) {
      const targetResidual = toResidual(target[topic] - targetMeans[topic], targetMeans[topic]);
      sumsOfSquares[topic] +=
        (targetResidual - toResidual(source[topic] - sourceMeans[topic], sourceMeans[topic])) ** 2;
    }
  }
  return Array.from(sumsOfSquares, (sumOfSquares, topic) => {
    const logOdds = toLogOdds(targetMeans[topic]) - toLogOdds(sourceMeans[topic]);
    return Number.isFinite(logOdds)
      ? { logOdds, variance: sumOfSquares / pairs.length ** 2 }
      : { logOdds: 0, variance: Infinity };
  });
}

/** The prior widens to fit a measurement that contradicts it, so a large bias is not shrunk as if it were noise. */
function computePosterior({ logOdds, variance }: Bias, minPriorVariance: number): Bias {
  const priorVariance = Math.max(minPriorVariance, logOdds ** 2 - variance);
  const weight = priorVariance / (priorVariance + variance);
  return { logOdds: weight * logOdds, variance: (1 - weight) * priorVariance };
}

async function computePriorDeviation(model: ModelData, langs: string[], { threads }: RunOptions): Promise<number> {
  // These methods align topics by links alone, so the lexicon says nothing about their bias.
  if (["doclink", "blsa"].includes(model.summary.method)) return BASE_DEVIATION;
  const [source, target] = langs.map((lang) => getLanguageCodes(model).indexOf(lang));
  return BASE_DEVIATION + UNTRANSLATED_DEVIATION * (1 - (await computeLexiconCoverage(model, source, target, threads)));
}

/** Returns the fraction of words, weighted by document frequency, that have a translation in the other vocabulary. */
async function computeLexiconCoverage(
  model: ModelData,
  source: number,
  target: number,
  threads?: number,
): Promise<number> {
  const [sourceSize, targetSize] = [source, target].map((language) => model.languages[language].words.length);
  const table = cropMatrix(await loadTranslationTable(model, [source, target], threads), sourceSize, targetSize);
  const computeFraction = (language: number, vocabularySize: number, translatedWords: Uint32Array) => {
    const frequencies = model.getTerms().languages[language].frequencies.subarray(0, vocabularySize);
    return sum(translatedWords.map((word) => frequencies[word])) / Math.max(1, sum(frequencies));
  };
  const sourceFraction = computeFraction(source, sourceSize, findNonEmptyRows({ ...table, values: table.columns }));
  return (sourceFraction + computeFraction(target, targetSize, findNonEmptyColumns(table))) / 2;
}
