// The mean topic proportions of groups of documents, with 95% confidence intervals.
//
// A topic's proportions are skewed: near zero in most documents, and large in a few. The interval
// `mean +- 2 standard errors` is therefore too short, and may include negative values. This module uses Wilson's
// interval for a variance of `dispersion * p(1-p) / clusterCount`. Unless the caller has clusters, documents with the
// same id form one, because a translation is not independent evidence.
import { loadBinding } from "../../core/binding.js";
import { sum } from "../../core/math/statistics.js";
import type { RunOptions } from "../../core/run-options.js";
import type { Clusters } from "./clusters.js";
import type { Observation } from "./observations.js";
import { computeGroupMeans } from "./regression.js";

/** A mean proportion, and the bounds of its confidence interval. */
export interface Interval {
  share: number;
  low: number;
  high: number;
}

/** The 97.5% quantile of the normal distribution. */
export const NORMAL_QUANTILE = 1.95996;
/**
 * A group in which a topic is rare has too little data to estimate its dispersion. The estimate is shrunk towards the
 * topic's dispersion in all groups, which is shrunk towards that of all topics. Each prior has the weight of this many
 * single-topic documents.
 */
const PRIOR_WEIGHT = 1;
/** The maximum number of degrees of freedom that a group gains from the prior. */
const MAX_PRIOR_DEGREES_OF_FREEDOM = 30;

export interface GroupIntervals {
  /** By group and then by topic. */
  intervals: Interval[][];
  /** The number of independent units in each group: clusters, or else documents with their translations. */
  clusterCounts: number[];
}

/** The dispersion is `observed / binomial`. */
interface SumsOfSquares {
  /** The variance of the mean, times `clusterCount * (clusterCount - 1)`. */
  observed: number;
  /** The expected value of `observed` if the topic's proportion in each cluster were 0 or 1. */
  binomial: number;
}

/** Estimates an interval for each topic in each of `groups`. */
export async function estimateProportions(
  groups: Observation[][],
  runOptions: RunOptions = {},
  clusters?: Clusters,
): Promise<GroupIntervals> {
  const { clusterCounts, degreesOfFreedom, means, variances } = await computeGroupMeans(groups, clusters, runOptions);
  const topics = Array.from({ length: means.length / groups.length }, (_, topic) => topic);
  const getMean = (group: number, topic: number) => means[group * topics.length + topic];
  const computeSquares = (group: number, topic: number): SumsOfSquares => {
    const [count, mean] = [clusterCounts[group], getMean(group, topic)];
    const observed = variances[group * topics.length + topic] * count * (count - 1);
    return { observed, binomial: (count - 1) * mean * (1 - mean) };
  };
  const priorDispersions = estimatePriorDispersions(
    topics.map((topic) => poolSquares(groups.map((_, group) => computeSquares(group, topic)))),
  );
  const totalDegreesOfFreedom = sum(degreesOfFreedom);
  // The variance of a cluster's mean depends on its size, so other groups' clusters say little about it.
  const priorDegreesOfFreedom = clusters ? 0 : MAX_PRIOR_DEGREES_OF_FREEDOM;
  const criticalValues = new Map<number, number>();
  const intervals = groups.map((_, group) => {
    const pooledDegreesOfFreedom = Math.min(totalDegreesOfFreedom, degreesOfFreedom[group] + priorDegreesOfFreedom);
    if (pooledDegreesOfFreedom === 0) return topics.map((topic) => ({ share: getMean(group, topic), low: 0, high: 1 }));
    const criticalValue = criticalValues.getOrInsertComputed(
      pooledDegreesOfFreedom,
      loadBinding().computeCriticalValue,
    );
    return topics.map((topic) => {
      const dispersion = estimateDispersion(computeSquares(group, topic), priorDispersions[topic]);
      return computeWilsonInterval(getMean(group, topic), (criticalValue ** 2 * dispersion) / clusterCounts[group]);
    });
  });
  return { intervals, clusterCounts: [...clusterCounts] };
}

/** Returns the dispersion of each topic, from its sums of squares over all groups. */
function estimatePriorDispersions(byTopic: SumsOfSquares[]): number[] {
  const { observed, binomial } = poolSquares(byTopic);
  return byTopic.map((squares) => estimateDispersion(squares, binomial > 0 ? observed / binomial : 0));
}

function poolSquares(squares: SumsOfSquares[]): SumsOfSquares {
  return {
    observed: sum(squares.map(({ observed }) => observed)),
    binomial: sum(squares.map(({ binomial }) => binomial)),
  };
}

function estimateDispersion({ observed, binomial }: SumsOfSquares, priorDispersion: number): number {
  return (observed + PRIOR_WEIGHT * priorDispersion) / (binomial + PRIOR_WEIGHT);
}

/** The bounds are the two roots `p` of `(mean - p)^2 = scale * p(1-p)`. */
function computeWilsonInterval(mean: number, scale: number): Interval {
  const center = mean + scale / 2;
  const radius = Math.sqrt(scale * mean * (1 - mean) + scale ** 2 / 4);
  return {
    share: mean,
    low: Math.max(0, (center - radius) / (1 + scale)),
    high: Math.min(1, (center + radius) / (1 + scale)),
  };
}
