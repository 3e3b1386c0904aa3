// Topic prevalence in a report, by each categorical field of the documents.
import { groupByKeys } from "../../core/math/groups.js";
import { formatLanguageBias, type GroupEstimator } from "../../tasks/analysis/group-estimator.js";
import { readLevels } from "../../tasks/analysis/levels.js";
import { listFieldNames, type Observation } from "../../tasks/analysis/observations.js";
import { sortByNaturalOrder } from "../../tasks/analysis/prevalence.js";
import {
  type Breakdown,
  formatExclusion,
  formatGroupExclusion,
  MAX_GROUP_COUNT,
  type ShareEstimate,
} from "../charts/breakdown.js";
import { abbreviateLabels, embedLabel } from "../charts/text.js";
import { roundForDisplay } from "./data.js";

const MAX_GROUP_NAME_LENGTH = 200;
/** These fields follow the user's metadata fields, in this order. */
const BUILT_IN_FIELDS = ["labels", "lang"];

/** The documents that a chart can use. */
export interface ChartSample {
  observations: Observation[];
  /** The input documents that are not among `observations`, as in `Breakdown`. */
  exclusions: string[];
  estimator: GroupEstimator;
  cluster?: string;
}

export interface Group {
  name?: string;
  period?: string;
  members: Observation[];
}

/** Returns the fields that categorize the documents, except `dateField`. */
export function listCategoricalFields(observations: Observation[], dateField?: string): string[] {
  const idCount = countDistinctIds(observations);
  const isCategorical = (field: string) => {
    const groups = groupBySize(observations, field);
    // A field such as a title or a URL identifies documents, and does not categorize them.
    const hasSharedValue = groups.slice(0, MAX_GROUP_COUNT).some(([, members]) => countDistinctIds(members) > 1);
    const isMostlyUnique = groups.length > idCount / 2 && groups.length > MAX_GROUP_COUNT;
    return groups.length > 1 && hasSharedValue && !isMostlyUnique;
  };
  return listFieldNames(observations)
    .filter((field) => field !== dateField && isCategorical(field))
    .sort((a, b) => BUILT_IN_FIELDS.indexOf(a) - BUILT_IN_FIELDS.indexOf(b));
}

export function buildBreakdown(sample: ChartSample, field: string): Promise<Breakdown> {
  const { groups, omittedGroups, exclusions } = selectGroups(sample, field, MAX_GROUP_COUNT);
  return estimateBreakdown({ ...sample, exclusions }, field, groups, omittedGroups);
}

/**
 * Returns the `limit` largest groups of `field` in natural order, and the sample's exclusions with the documents that
 * this adds. `omittedGroups` are the rest of the `MAX_GROUP_COUNT` largest.
 */
export function selectGroups({ observations, exclusions }: ChartSample, field: string, limit: number) {
  const entries = groupBySize(observations, field);
  const largest = sortByNaturalOrder(entries.slice(0, limit));
  const names = abbreviateLabels(
    largest.map(([name]) => name),
    ({ length }) => length <= MAX_GROUP_NAME_LENGTH,
  );
  const omitted = entries.slice(limit);
  const countMembers = (selected: typeof entries) => new Set(selected.flatMap(([, members]) => members)).size;
  return {
    groups: largest.map(([, members], index): Group => ({ name: names[index], members })),
    omittedGroups: entries.slice(limit, MAX_GROUP_COUNT).map(([name, members]): Group => ({ name, members })),
    exclusions: [
      ...exclusions,
      ...formatExclusion(observations.length - countMembers(entries), `with no ${embedLabel(field)}`),
      ...formatGroupExclusion(
        countMembers(omitted),
        omitted.map(([name]) => name),
      ),
    ],
  };
}

/** Estimates `groups`. `omittedGroups` inform the priors, as they do in `prevalence`, but are not in the result. */
export async function estimateBreakdown(
  { estimator, exclusions, cluster }: ChartSample,
  field: string,
  groups: Group[],
  omittedGroups: Group[] = [],
): Promise<Breakdown> {
  const { intervals, clusterCounts, languageBias } = await estimator.estimateGroups(
    [...groups, ...omittedGroups].map(({ members }) => members),
  );
  const toShareEstimate = (group: number, topic: number): ShareEstimate | null => {
    if (!intervals[group][topic]) return null;
    const { share, low, high } = intervals[group][topic];
    return (clusterCounts[group] > 1 ? [share, low, high] : [share]).map(roundForDisplay) as ShareEstimate;
  };
  return {
    field,
    groups: groups.map(({ members, ...key }) => ({ ...key, documentCount: members.length })),
    estimates: estimator.headings.map(({ topic }) => groups.map((_, group) => toShareEstimate(group, topic))),
    documentCount: new Set(groups.flatMap(({ members }) => members)).size,
    exclusions,
    cluster,
    languageNote: languageBias && formatLanguageBias(languageBias),
  };
}

/** Counts a document and its translations once. */
export function countDistinctIds(observations: Observation[]): number {
  return new Set(observations.map(({ id }) => id)).size;
}

/** Returns each level of `field` with its documents, in descending order of their number. */
function groupBySize(observations: Observation[], field: string): [name: string, members: Observation[]][] {
  const levels = readLevels(observations, field);
  const groups = groupByKeys(observations, (observation) => levels.get(observation) ?? []);
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}
