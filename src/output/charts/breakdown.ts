// Topic prevalence in groups of documents, as the charts take it, and the sentences that explain such a chart.
import { formatCount, formatList } from "../../core/format.js";
import type { Period } from "../../tasks/analysis/dates.js";
import { embedLabel } from "./text.js";

/** A chart by group has at most this many rows. */
export const MAX_GROUP_COUNT = 30;
export const NO_KNOWN_WORD = "with no word that the model knows";
export const IN_DROPPED_TOPICS = "with nearly all words in dropped topics";
export const NOT_COMPARABLE = "not comparable";
/** A caption lists at most this many names, with at most this many characters in total. */
const MAX_LISTED_NAMES = 3;
const MAX_LISTED_LENGTH = 80;

/** The prevalence of topics by the values of a field, by period, or by both. */
export interface Breakdown {
  /** The field whose values name the groups. If they have no names, it is the field of the dates, or empty. */
  field: string;
  period?: Period;
  /** The groups. Those with the same name are in chronological order. */
  groups: BreakdownGroup[];
  /** By topic and then by group, or `null` if the topic is not comparable in that group. */
  estimates: (ShareEstimate | null)[][];
  /** The number of documents in `groups`, if it is known. One document may be in several groups. */
  documentCount?: number;
  /** The documents that are in none of `groups`, as phrases such as `3 documents with no date`. */
  exclusions: string[];
  /** The field that the intervals are clustered by. */
  cluster?: string;
  /** How the estimates allow for language, if the groups differ in it. */
  languageNote?: string;
}

export interface BreakdownGroup {
  name?: string;
  /** A name such as `2025-03`. */
  period?: string;
  documentCount: number;
}

/** A mean proportion and its 95% confidence interval. A group with one independent document has no interval. */
export type ShareEstimate = [mean: number, low?: number, high?: number];

/** Returns a phrase for `Breakdown.exclusions`, or none if `documentCount` is 0. */
export function formatExclusion(documentCount: number | undefined, reason: string): string[] {
  return documentCount ? [`${formatCount(documentCount, "document")} ${reason}`] : [];
}

/** Like `formatExclusion`, for the documents of `outlyingPeriods`, which are in chronological order. */
export function formatOutlierExclusion(documentCount: number, outlyingPeriods: string[]): string[] {
  const listed = outlyingPeriods.slice(0, MAX_LISTED_NAMES);
  const otherCount = outlyingPeriods.length - listed.length;
  const periods = formatList(otherCount > 0 ? [...listed, formatCount(otherCount, "other period")] : listed);
  return formatExclusion(documentCount, `dated far from the rest (${periods})`);
}

/** Like `formatExclusion`, for the documents of the groups that a chart has no room for. */
export function formatGroupExclusion(documentCount: number, groupNames: string[]): string[] {
  const isListed = groupNames.length <= MAX_LISTED_NAMES && groupNames.join("").length <= MAX_LISTED_LENGTH;
  const names = isListed ? ` (${formatList(groupNames.map(embedLabel))})` : "";
  return formatExclusion(documentCount, `in ${formatCount(groupNames.length, "smaller group")}${names}`);
}

/** Returns a sentence that lists `exclusions`, or none if there are none. */
export function listExclusionNotes(exclusions: string[]): string[] {
  return exclusions.length > 0 ? [`Left out: ${exclusions.join("; ")}.`] : [];
}

export function formatIntervalKind(cluster?: string): string {
  return `95% confidence intervals${cluster ? `, clustered by ${embedLabel(cluster)}` : ""}`;
}

/** Returns the sentences that say what a chart of `topics` shows, and which documents it does not show. */
export function listBreakdownNotes(breakdown: Breakdown, topics: number[]): string[] {
  const { period, cluster, documentCount, exclusions } = breakdown;
  const hasSingleCluster = topics.some((topic) =>
    breakdown.estimates[topic].some((estimate) => estimate?.length === 1),
  );
  const unit = cluster ? `one ${embedLabel(cluster)}` : "one document, or one and its translations";
  return [
    `Mean share of a document, with ${formatIntervalKind(cluster)}.`,
    period ? `A line breaks at each ${period} without documents.` : "",
    hasSingleCluster ? `A hollow symbol has no interval, because it stands for ${unit}.` : "",
    documentCount ? `Based on ${formatCount(documentCount, "document")}.` : "",
    ...listExclusionNotes(exclusions),
  ].filter(Boolean);
}
