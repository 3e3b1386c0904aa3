// Finds the terms that cannot be told from language, and the error that language bias adds to them.
//
// An indicator of each language is regressed on the design, like a topic. A contrast of those coefficients is the
// difference in the mix of languages between the documents that the contrast compares.
import { loadBinding, type OutcomeFit, type RegressionFit } from "../../../core/binding.js";
import { sum } from "../../../core/math/statistics.js";
import type { TopicHeading } from "../../../model/alignment.js";
import { computeContrastBias, type LanguageBiases } from "../language-bias.js";
import { MAX_IGNORED_FRACTION } from "../language-confounding.js";
import { computeMeanProportions, type Observation } from "../observations.js";
import type { DesignTerm } from "./design.js";

/** A chance difference in language is part of the sampling error. This is the level of `isConfoundedWithLanguage`. */
const SIGNIFICANCE_LEVEL = 0.01;
/** The design determines a language if the standard error of its fraction is no more than rounding error. */
const MAX_EXACT_DEVIATION = 1e-6;

export interface Confounding {
  extent: "wholly" | "partly";
  /** The languages whose fraction differs. */
  langs: string[];
}

/**
 * Returns, for each of `terms`, how it is confounded, if it is. They are the first contrasts of `fit`, and `langs` are
 * its last outcomes. An interaction shares the confounding of its main effects.
 */
export function findConfounding(terms: DesignTerm[], fit: RegressionFit, langs: string[]): (Confounding | undefined)[] {
  const indicators = fit.outcomes.slice(-langs.length);
  const confoundings = terms.map(({ block, span }, contrast): Confounding | undefined => {
    const differences = indicators.map(({ estimates, variances }, language) => ({
      lang: langs[language],
      size: Math.abs(estimates[contrast]) * span,
      deviation: Math.max(MAX_EXACT_DEVIATION, Math.sqrt(variances[contrast]) * span),
    }));
    const significant = differences.filter(({ size, deviation }) => {
      const pValue = loadBinding().computePValue((size / deviation) ** 2, 1, fit.degreesOfFreedom[contrast] ?? 1);
      return pValue * (langs.length - 1) < SIGNIFICANCE_LEVEL;
    });
    const distance = sum(differences.map(({ size }) => size)) / 2;
    if (block.length === 0 || significant.length === 0 || distance <= MAX_IGNORED_FRACTION) return undefined;
    const differing = differences.filter((item) => item.size > MAX_IGNORED_FRACTION || significant.includes(item));
    const isExact = differing.every(({ deviation }) => deviation === MAX_EXACT_DEVIATION);
    return { extent: isExact ? "wholly" : "partly", langs: differing.map(({ lang }) => lang) };
  });
  return terms.map(({ columnNames }) =>
    mergeConfounding(
      confoundings.filter((_, other) => terms[other].columnNames.every((name) => columnNames.includes(name))),
    ),
  );
}

export function mergeConfounding(confoundings: (Confounding | undefined)[]): Confounding | undefined {
  const present = confoundings.filter((confounding) => confounding !== undefined);
  if (present.length === 0) return undefined;
  const extent = present.some((confounding) => confounding.extent === "wholly") ? "wholly" : "partly";
  return { extent, langs: [...new Set(present.flatMap(({ langs }) => langs))] };
}

/** A mark that names no language applies to all. */
export function isComparable({ mark, languageMarks }: TopicHeading, confounding?: Confounding): boolean {
  if (!confounding || !mark) return true;
  return languageMarks !== undefined && !confounding.langs.some((lang) => Object.hasOwn(languageMarks, lang));
}

/**
 * Returns a function that gives the mean squared language bias of a contrast in a topic. `indicators` has the fit of
 * each language of `observationsByLanguage`.
 */
export function createBiasEstimator(
  biases: LanguageBiases,
  observationsByLanguage: Observation[][],
  indicators: OutcomeFit[],
): (topic: number, contrast: number) => number {
  const documentCount = sum(observationsByLanguage.map(({ length }) => length));
  const fractions = observationsByLanguage.map(({ length }) => length / documentCount);
  // Bias is relative to the input's own mix of languages, so weights are centered on that mix.
  const center = (weights: number[]) => {
    const total = sum(weights);
    return weights.map((weight, language) => weight - total * fractions[language]);
  };
  // A bias `b` in the log-odds changes a language's mean proportion `m` by about `b * m(1-m)`.
  const slopes = observationsByLanguage.map((observations) =>
    computeMeanProportions(observations, observations[0].proportions.length).map((share) => share * (1 - share)),
  );
  return (topic, contrast) => {
    const mixDifference = center(indicators.map(({ estimates }) => estimates[contrast]));
    const weights = center(mixDifference.map((weight, language) => weight * slopes[language][topic]));
    const { logOdds: bias, variance } = computeContrastBias(biases, topic, weights);
    return bias ** 2 + variance;
  };
}
