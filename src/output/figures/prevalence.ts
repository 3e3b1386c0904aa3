// The figure of `prevalence`: a panel for each topic, by group or over time.
import { formatList } from "../../core/format.js";
import { sum } from "../../core/math/statistics.js";
import { formatLanguageBias } from "../../tasks/analysis/group-estimator.js";
import type { Prevalence, PrevalenceGroup } from "../../tasks/analysis/prevalence.js";
import {
  type Breakdown,
  formatGroupExclusion,
  formatOutlierExclusion,
  listBreakdownNotes,
  MAX_GROUP_COUNT,
  type ShareEstimate,
} from "../charts/breakdown.js";
import type { Figure } from "../charts/figure.js";
import { findOutlyingPeriods } from "../charts/periods.js";
import { drawPrevalence } from "../charts/prevalence.js";
import { MAX_SERIES_COUNT } from "../charts/styles.js";
import type { ChartContext } from "../charts/svg.js";
import { embedLabel } from "../charts/text.js";
import { listInputExclusions, NOT_COMPARABLE_NOTE } from "./captions.js";
import { selectTopics, type TopicSettings } from "./topic-selection.js";

export function drawPrevalenceFigure(context: ChartContext, result: Prevalence, settings: TopicSettings): Figure {
  const breakdown = toBreakdown(result);
  const candidates = result.groups[0].topics.map((heading, index) => ({
    ...heading,
    index,
    share: sum(result.groups.map(({ documents, topics }) => documents * (topics[index].share ?? 0))),
  }));
  const { topics, notes } = selectTopics(candidates, settings, result.languages);
  const indices = topics.map(({ index }) => index);
  const groupings = [breakdown.field, result.period].filter((name): name is string => Boolean(name));
  return {
    name: `Topic prevalence${groupings.length > 0 ? ` by ${formatList(groupings)}` : ""}`,
    chart: drawPrevalence(context, breakdown, {
      panels: topics.map(({ index, label }) => ({ topic: index, title: label })),
    }),
    caption: [
      ...listBreakdownNotes(breakdown, indices),
      ...notes,
      ...(indices.some((index) => breakdown.estimates[index].includes(null)) ? [NOT_COMPARABLE_NOTE] : []),
      ...(result.languageBias ? [embedLabel(formatLanguageBias(result.languageBias))] : []),
    ],
  };
}

/** Keeps the groups that a chart has room for, and records the others as exclusions. */
function toBreakdown(result: Prevalence): Breakdown {
  const { by, fields = by ? [by] : [], period, cluster } = result;
  const outlyingPeriods = period
    ? findOutlyingPeriods(
        countDocumentsBy(result.groups, (group) => group.period ?? ""),
        period,
      )
    : [];
  const inRange = result.groups.filter((group) => !outlyingPeriods.includes(group.period ?? ""));

  const sizes = [...countDocumentsBy(inRange, getGroupName)].sort(([, a], [, b]) => b - a);
  const omittedSizes = new Map(sizes.slice(period ? MAX_SERIES_COUNT : MAX_GROUP_COUNT));
  const groups = inRange.filter((group) => !omittedSizes.has(getGroupName(group)));
  return {
    field: fields.join(" / "),
    period,
    cluster,
    groups: groups.map((group) => ({
      name: fields.length > 0 ? getGroupName(group) : undefined,
      period: group.period,
      documentCount: group.documents,
    })),
    estimates: groups[0].topics.map((_, index) => groups.map((group) => toShareEstimate(group, index))),
    exclusions: [
      ...listInputExclusions(result.leftOut, [...fields, ...(period ? ["date"] : []), ...(cluster ? [cluster] : [])]),
      ...formatOutlierExclusion(countDocuments(result.groups) - countDocuments(inRange), outlyingPeriods),
      ...formatGroupExclusion(sum([...omittedSizes.values()]), [...omittedSizes.keys()]),
    ],
  };
}

function toShareEstimate(
  { documents, clusters = documents, topics }: PrevalenceGroup,
  index: number,
): ShareEstimate | null {
  const { share, low, high } = topics[index];
  if (share === undefined) return null;
  return clusters > 1 && low !== undefined ? [share, low, high] : [share];
}

/** A value that contains the separator is quoted, so that different combinations have different names. */
function getGroupName({ value = "", values = [value] }: PrevalenceGroup): string {
  return values.map((item) => (values.length > 1 && item.includes(" / ") ? `"${item}"` : item)).join(" / ");
}

function countDocuments(groups: PrevalenceGroup[]): number {
  return sum(groups.map(({ documents }) => documents));
}

function countDocumentsBy(groups: PrevalenceGroup[], getKey: (group: PrevalenceGroup) => string): Map<string, number> {
  return new Map([...Map.groupBy(groups, getKey)].map(([key, members]) => [key, countDocuments(members)]));
}
