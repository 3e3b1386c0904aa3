// Detects groups of documents that differ in language, as countries and outlets usually do.
import { sum } from "../../core/math/statistics.js";
import type { TopicHeading } from "../../model/alignment.js";

/** A group and the other groups are alike if their language fractions are within this total variation distance. */
export const MAX_IGNORED_FRACTION = 0.05;
/** The 99% quantile of the normal distribution. */
const SIGNIFICANT_Z_SCORE = 2.326;

/**
 * Returns whether groups differ in their mix of languages: either each has one language, or the difference is both
 * significant and above `MAX_IGNORED_FRACTION`. A chance difference is part of the sampling error, which the intervals
 * cover already. `counts` has the number of documents of each group (row) in each language (column).
 */
export function isConfoundedWithLanguage(counts: number[][]): boolean {
  const languageTotals = sumByLanguage(counts);
  const languageCount = languageTotals.filter(Boolean).length;
  if (counts.length < 2 || languageCount < 2) return false;
  if (counts.every((row) => row.filter(Boolean).length === 1)) return true;

  const total = sum(languageTotals);
  let [pearson, likelihoodRatio, maxDistance] = [0, 0, 0];
  for (const row of counts) {
    const size = sum(row);
    let distance = 0;
    for (const [language, observed] of row.entries()) {
      const expected = (size * languageTotals[language]) / total;
      if (expected > 0) pearson += (observed - expected) ** 2 / expected;
      if (observed > 0) likelihoodRatio += 2 * observed * Math.log(observed / expected);
      distance += Math.abs(observed / size - (languageTotals[language] - observed) / (total - size)) / 2;
    }
    maxDistance = Math.max(maxDistance, distance);
  }
  // Pearson's statistic is too large if a language is rare, and the likelihood ratio if the groups are very small.
  const threshold = computeChiSquaredQuantile((counts.length - 1) * (languageCount - 1));
  return maxDistance > MAX_IGNORED_FRACTION && Math.min(pearson, likelihoodRatio) > threshold;
}

/**
 * Returns `heading` without its marks if they do not concern an analysis of `langs`: the topic is absent from none of
 * them, and no mismatched one is compared with another.
 */
export function omitIrrelevantMarks<Heading extends TopicHeading>(heading: Heading, langs: string[]): Heading {
  const { languageMarks } = heading;
  const marks = langs.map((lang) => (languageMarks ? languageMarks[lang] : "mismatched"));
  const isRelevant = marks.includes("absent") || (langs.length > 1 && marks.includes("mismatched"));
  return isRelevant ? heading : { ...heading, mark: undefined, languageMarks: undefined };
}

/** Returns the sum of each column of `counts`. */
export function sumByLanguage(counts: number[][]): number[] {
  return counts[0]?.map((_, language) => sum(counts.map((row) => row[language]))) ?? [];
}

/** Returns the 99% quantile for `df` degrees of freedom, by Wilson and Hilferty's approximation. */
function computeChiSquaredQuantile(df: number): number {
  const variance = 2 / (9 * df);
  return df * (1 - variance + SIGNIFICANT_Z_SCORE * Math.sqrt(variance)) ** 3;
}
