// The prevalence of topics in groups of documents that may differ in language.
//
// If they do, a difference between them may be the model's and not the documents'. Each estimate is then corrected for
// language bias, and a topic that is marked in a language gets no estimate in the groups that have that language.
import { formatCount } from "../../core/format.js";
import { sum } from "../../core/math/statistics.js";
import type { RunOptions } from "../../core/run-options.js";
import type { TopicHeading } from "../../model/alignment.js";
import type { ModelData } from "../../model/data.js";
import type { Clusters } from "./clusters.js";
import { estimateProportions, type GroupIntervals, type Interval, NORMAL_QUANTILE } from "./intervals.js";
import {
  type Bias,
  computeContrastBias,
  estimateLanguageBiases,
  fromLogOdds,
  type LanguageBiases,
  toLogOdds,
} from "./language-bias.js";
import { isConfoundedWithLanguage, MAX_IGNORED_FRACTION, sumByLanguage } from "./language-confounding.js";
import type { Observation } from "./observations.js";
import { getTopicHeading } from "./topics.js";

/** With fewer pairs, the estimate of the bias is close to its prior, and the note to the reader says so. */
const MIN_INFORMATIVE_PAIRS = 10;

/** The evidence from which language bias was estimated. Without pairs, the intervals allow for a typical bias. */
export interface LanguageBiasSummary {
  /** The number of pairs of input documents that have the same id and are translations. */
  linkedPairs: number;
  /** The number of likely translations that were found among the other input documents. */
  minedPairs: number;
  /** The pairs of the input's languages whose alignment was not verified in training. */
  unverified: [string, string][];
}

export interface GroupEstimates extends Pick<GroupIntervals, "clusterCounts"> {
  /** By group and then by topic. An item is absent if the topic is not comparable in that group. */
  intervals: (Interval | undefined)[][];
  /** Present if the groups differ in language. */
  languageBias?: LanguageBiasSummary;
}

/** Estimates prevalence for any number of groupings of the same observations. The bias is estimated at most once. */
export class GroupEstimator {
  readonly headings: TopicHeading[];
  readonly #model: ModelData;
  readonly #runOptions: RunOptions;
  readonly #observationsByLanguage: Map<string, Observation[]>;
  readonly #clusters?: Clusters;
  #biases?: LanguageBiases;

  constructor(model: ModelData, observations: Observation[], runOptions: RunOptions, clusters?: Clusters) {
    this.headings = model.alpha.map((_, topic) => getTopicHeading(model, topic));
    this.#model = model;
    this.#clusters = clusters;
    this.#runOptions = runOptions;
    this.#observationsByLanguage = Map.groupBy(observations, ({ lang }) => lang);
  }

  async estimateGroups(groups: Observation[][]): Promise<GroupEstimates> {
    const { intervals: rawIntervals, clusterCounts } = await estimateProportions(
      groups,
      this.#runOptions,
      this.#clusters,
    );
    const langs = [...this.#observationsByLanguage.keys()];
    const counts = groups.map((group) => countByLanguage(group, langs));
    if (!isConfoundedWithLanguage(counts)) return { intervals: rawIntervals, clusterCounts };

    const model = this.#model;
    this.#biases ??= await estimateLanguageBiases(model, [...this.#observationsByLanguage.values()], this.#runOptions);
    const biases = this.#biases;
    const languageTotals = sumByLanguage(counts);
    const comparisons = this.headings.map((heading) => {
      const isExcluded = findIncomparableLanguages(heading, langs, counts);
      const comparableTotals = languageTotals.map((total, language) => (isExcluded[language] ? 0 : total));
      // Shares are corrected towards the mean of the comparable languages, so a group with that mix stays as it is.
      return { isExcluded, reference: toFractions(sum(comparableTotals) > 0 ? comparableTotals : languageTotals) };
    });

    const intervals = counts.map(toFractions).map((fractions, group) => {
      const groupBiases = comparisons.map(({ reference }, topic) => {
        const weights = fractions.map((fraction, language) => fraction - reference[language]);
        return computeContrastBias(biases, topic, weights);
      });
      return correctIntervals(rawIntervals[group], groupBiases).map((interval, topic) => {
        const excludedFraction = sum(fractions.filter((_, language) => comparisons[topic].isExcluded[language]));
        return excludedFraction > MAX_IGNORED_FRACTION ? undefined : interval;
      });
    });
    return { intervals, clusterCounts, languageBias: summarizeLanguageBias(model, langs, biases) };
  }
}

export function summarizeLanguageBias(model: ModelData, langs: string[], biases: LanguageBiases): LanguageBiasSummary {
  const unverified = (model.summary.unverified ?? []).filter((pair) => pair.every((lang) => langs.includes(lang)));
  const evidence = { linkedPairs: biases.linkedPairCount, minedPairs: biases.minedPairCount };
  return { ...evidence, unverified: structuredClone(unverified) };
}

/** Returns the sentences that tell a reader how the estimates allow for language. */
export function formatLanguageBias(summary: LanguageBiasSummary): string {
  const treatment = formatBiasTreatment(summary, "shares and intervals");
  const pairNames = summary.unverified.map((pair) => pair.join("-")).join(", ");
  return `The groups differ in language, so ${treatment}.${pairNames && ` The alignment of ${pairNames} is unverified.`}`;
}

/** Returns a clause that says how `quantities` allow for language bias, and on what evidence. */
export function formatBiasTreatment({ linkedPairs, minedPairs }: LanguageBiasSummary, quantities: string): string {
  const sources = [
    linkedPairs > 0 && formatCount(linkedPairs, "linked pair"),
    minedPairs > 0 && formatCount(minedPairs, "likely translation"),
  ].filter(Boolean);
  return linkedPairs + minedPairs >= MIN_INFORMATIVE_PAIRS
    ? `the ${quantities} allow for language bias, estimated from ${sources.join(" and ")}`
    : "the intervals are widened for a typical language bias: the input has too few translations to measure it";
}

function countByLanguage(group: Observation[], langs: string[]): number[] {
  const membersByLanguage = Map.groupBy(group, ({ lang }) => lang);
  return langs.map((lang) => membersByLanguage.get(lang)?.length ?? 0);
}

function toFractions(counts: number[]): number[] {
  const total = sum(counts);
  return counts.map((count) => count / total);
}

/**
 * Returns, for each of `langs`, whether it makes the groups incomparable in a topic. A mark that names no language
 * applies to all. Marked languages do no harm if every group has the same fraction of them.
 */
function findIncomparableLanguages(heading: TopicHeading, langs: string[], counts: number[][]): boolean[] {
  const { mark, languageMarks } = heading;
  if (!languageMarks) return langs.map(() => mark !== undefined);
  const isMarked = langs.map((lang) => Object.hasOwn(languageMarks, lang));
  const countsWithUnmarkedMerged = counts.map((row) => [
    ...row.filter((_, language) => isMarked[language]),
    sum(row.filter((_, language) => !isMarked[language])),
  ]);
  return isConfoundedWithLanguage(countsWithUnmarkedMerged) ? isMarked : langs.map(() => false);
}

/** Subtracts each topic's bias from one group's `intervals`, and adds its error to theirs. The shares still sum to 1. */
function correctIntervals(intervals: Interval[], biases: Bias[]): Interval[] {
  const shares = toFractions(
    intervals.map(({ share }, topic) => fromLogOdds(toLogOdds(share) - biases[topic].logOdds)),
  );
  return intervals.map((interval, topic) => {
    const [center, correctedCenter] = [toLogOdds(interval.share), toLogOdds(shares[topic])];
    if (!Number.isFinite(center + correctedCenter)) return interval;
    const biasMargin = NORMAL_QUANTILE * Math.sqrt(biases[topic].variance);
    const computeMargin = (bound: number) => Math.hypot(toLogOdds(bound) - center, biasMargin);
    return {
      share: shares[topic],
      low: fromLogOdds(correctedCenter - computeMargin(interval.low)),
      high: fromLogOdds(correctedCenter + computeMargin(interval.high)),
    };
  });
}
