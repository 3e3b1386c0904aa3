// The calls to the core's least squares, from which `effects` and `prevalence` get their variances.
import {
  type GroupMeans,
  getExecutionContext,
  loadBinding,
  type Regression,
  type RegressionFit,
} from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import type { RunOptions } from "../../core/run-options.js";
import { type Clusters, indexDistinct } from "./clusters.js";
import type { Observation } from "./observations.js";

/**
 * Regresses the topic proportions of `observations`. If there are `langs`, an indicator of each is a further outcome
 * after the topics.
 */
export function regressProportions(
  observations: Observation[],
  { langs, ...regression }: Omit<Regression, "outcomes"> & { langs?: string[] },
  { threads, signal }: RunOptions,
): Promise<RegressionFit> {
  const outcomes = createOutcomeMatrix(observations, langs);
  return rejectOnAbort(signal, loadBinding().fitRegression({ ...regression, outcomes }, getExecutionContext(threads)));
}

/** Returns the mean proportions of each of `groups`. Without `clusters`, the documents with one id are a cluster. */
export function computeGroupMeans(
  groups: Observation[][],
  clusters: Clusters | undefined,
  { threads, signal }: RunOptions,
): Promise<GroupMeans> {
  const members = groups.flat();
  const offsets = new Uint32Array(groups.length + 1);
  for (const [index, { length }] of groups.entries()) offsets[index + 1] = offsets[index] + length;
  const input = {
    outcomes: createOutcomeMatrix(members),
    clusterIndices: indexDistinct(members, (member) => clusters?.get(member) ?? member.id).indices,
    offsets,
    // The two agree if the clusters have equal sizes, which sets of translations nearly do.
    correction: clusters ? "cr2" : "cr1",
  } as const;
  return rejectOnAbort(signal, loadBinding().computeGroupMeans(input, getExecutionContext(threads)));
}

function createOutcomeMatrix(observations: Observation[], langs: string[] = []): Float32Array {
  const topicCount = observations[0]?.proportions.length ?? 0;
  const width = topicCount + langs.length;
  const outcomes = new Float32Array(observations.length * width);
  for (const [index, { proportions, lang }] of observations.entries()) {
    outcomes.set(proportions, index * width);
    if (langs.length > 0) outcomes[index * width + topicCount + langs.indexOf(lang)] = 1;
  }
  return outcomes;
}
