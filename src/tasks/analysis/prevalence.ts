// Topic prevalence: the mean proportion of each topic by outlet, month or another grouping of documents.
import * as v from "valibot";
import { createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { groupByKeys } from "../../core/math/groups.js";
import { choice, type OptionTable, resolveOptions, text } from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import { NON_EMPTY_STRING } from "../../core/schema.js";
import type { Documents } from "../../input/corpus/document.js";
import type { TopicHeading } from "../../model/alignment.js";
import type { ModelData } from "../../model/data.js";
import {
  assignClusters,
  CLUSTER_OPTION,
  checkClusterCount,
  resolveClusterField,
  selectClusterable,
} from "./clusters.js";
import {
  assignPeriods,
  type DateOptions,
  guessDateColumn,
  type NamedPeriod,
  PERIODS,
  type Period,
  parseDateField,
} from "./dates.js";
import { GroupEstimator, type LanguageBiasSummary } from "./group-estimator.js";
import { readLevels } from "./levels.js";
import {
  collectAlignedObservations,
  countLeftOut,
  type FieldRecord,
  LANGUAGES_OPTION,
  type LeftOut,
  listFieldNames,
  listLanguages,
  type Observation,
  resolveFieldName,
} from "./observations.js";

/** The options of `Model.prevalence`. Without `by` and `period`, all documents form one group. */
export interface PrevalenceOptions extends DateOptions, RunOptions {
  /**
   * The field to group by: a metadata field, `lang` or `labels`. A document with a list is in each item's group.
   * An array of fields gives a group for each combination of their values that occurs.
   */
  by?: string | readonly string[];
  /** The unit of time to group by. */
  period?: Period;
  /** A field whose equal values mark documents as dependent, such as a speaker or a day. Intervals allow for it. */
  cluster?: string;
  /** The languages whose documents are used. Within one language, every topic is comparable. Default: all. */
  languages?: readonly string[];
}

/** The result of `Model.prevalence`. */
export interface Prevalence {
  /** The field that the documents are grouped by, if the option `by` is a string. */
  by?: string;
  /** The fields that the documents are grouped by, if the option `by` is an array. */
  fields?: string[];
  /** The unit of time that the documents are grouped by. */
  period?: Period;
  /** The field that the documents are clustered by. */
  cluster?: string;
  /** The number of clusters in all groups, if there is a `cluster`. */
  clusters?: number;
  groups: PrevalenceGroup[];
  /** The languages of the documents that were used, in the model's order. */
  languages: string[];
  /** Present if the groups differ in language. The shares and intervals then allow for the bias of each language. */
  languageBias?: LanguageBiasSummary;
  /** The numbers of documents in no group. */
  leftOut: LeftOut;
}

export interface PrevalenceGroup {
  /** The group's value of the field `by`. */
  value?: string;
  /** The group's value of each of `fields`, in the same order. */
  values?: string[];
  /** The group's period, such as `2025-03-31`, `2025-W14`, `2025-03`, `2025-Q1` or `2025`. */
  period?: string;
  /** The number of documents in the group. */
  documents: number;
  /** The number of independent clusters among them. Present if there is a `cluster`, or if some are translations. */
  clusters?: number;
  topics: TopicPrevalence[];
}

/** The prevalence of a topic in a group. It has `share`, `low` and `high` unless `comparable` is `false`. */
export interface TopicPrevalence extends TopicHeading {
  /** The documents' mean proportion of the topic. */
  share?: number;
  /** The lower bound of the 95% confidence interval of `share`. */
  low?: number;
  /** The upper bound of that interval. */
  high?: number;
  /** `false` if the groups differ in language, and the topic is marked in a language of this group. */
  comparable?: false;
}

export const DATE_OPTIONS = {
  dateColumn: text("the column of dates (default: one named like date, published or year)", "name"),
  dateOrder: choice("whether 03/04/2025 has the day or the month first", ["dmy", "mdy"]),
} satisfies OptionTable<DateOptions>;

export const PREVALENCE_OPTIONS = {
  by: {
    help: "group by lang, labels or any other column; repeatable",
    placeholder: "column",
    expected: "a string or a list of strings",
    schema: v.union([NON_EMPTY_STRING, v.pipe(v.array(NON_EMPTY_STRING), v.nonEmpty())]),
    // The flag's text is not split, because a column name may contain a comma.
    parseFlag: (column: string) => [column],
  },
  period: choice("group by date", PERIODS),
  ...DATE_OPTIONS,
  cluster: CLUSTER_OPTION,
  languages: LANGUAGES_OPTION,
  ...RUN_OPTIONS,
} satisfies OptionTable<PrevalenceOptions>;

export async function estimatePrevalence(
  model: ModelData,
  documents: Documents,
  options: PrevalenceOptions,
): Promise<Prevalence> {
  const { by, period, dateColumn, dateOrder, cluster, languages, ...runOptions } = resolveOptions(
    PREVALENCE_OPTIONS,
    options,
  );
  if (!period && (dateColumn || dateOrder)) {
    const dateOption = formatOption(dateColumn ? "dateColumn" : "dateOrder");
    throw createOptionError(
      `The option ${dateOption} requires ${formatOption("period")}: one of ${PERIODS.join(", ")}.`,
    );
  }
  const checkFields = (records: FieldRecord[]) => {
    for (const name of [by ?? [], dateColumn ?? []].flat()) resolveFieldName(records, name);
    if (cluster !== undefined) resolveClusterField(records, cluster);
  };
  const observationSet = await collectAlignedObservations(model, documents, { languages, checkFields }, runOptions);
  const { observations } = observationSet;
  const { clusterField, clusterable } = selectClusterable(observations, cluster);

  const requestedFields = [...new Set([by ?? []].flat().map((name) => resolveFieldName(observations, name)))];
  const dateField = period && findDateColumn(observations, dateColumn, requestedFields);
  // Grouping by the date field means grouping by its periods, and not also by its raw values.
  const fields = requestedFields.filter((field) => field !== dateField);
  const periods = dateField
    ? assignPeriods(parseDateField(observations, dateField, dateOrder), period, dateField)
    : undefined;
  const groups = groupObservations(clusterable, fields, periods);

  const memberLists = groups.map(({ members }) => members);
  const grouped = new Set(memberLists.flat());
  const clusters =
    clusterField === undefined
      ? undefined
      : assignClusters(
          clusterable.filter((item) => grouped.has(item)),
          clusterField,
        );
  if (clusters) checkClusterCount(clusters, clusterField);
  const estimator = new GroupEstimator(model, observations, runOptions, clusters);
  const { intervals, clusterCounts, languageBias } = await estimator.estimateGroups(memberLists);
  const isFieldList = Array.isArray(by);
  return {
    ...(isFieldList ? { fields } : fields.length > 0 && { by: fields[0] }),
    ...(period && { period }),
    ...(clusters && { cluster: clusterField, clusters: new Set(clusters.values()).size }),
    groups: groups.map(({ values, periodName, members }, index) => ({
      ...(isFieldList ? { values } : values.length > 0 && { value: values[0] }),
      ...(periodName && { period: periodName }),
      documents: members.length,
      ...((clusters || clusterCounts[index] < members.length) && { clusters: clusterCounts[index] }),
      topics: estimator.headings.map((heading, topic) => ({
        ...heading,
        ...(intervals[index][topic] ?? { comparable: false }),
      })),
    })),
    languages: listLanguages(model, grouped),
    ...(languageBias && { languageBias }),
    leftOut: countLeftOut(observationSet, grouped.size),
  };
}

interface ObservationGroup {
  values: string[];
  periodName?: string;
  members: Observation[];
}

/** Groups `observations` by the values of each of `fields` in turn, and then by `periods` if there are any. */
function groupObservations(
  observations: Observation[],
  fields: string[],
  periods?: Map<Observation, NamedPeriod>,
): ObservationGroup[] {
  let groups: ObservationGroup[] = [{ values: [], members: observations }];
  for (const field of fields) {
    const levels = readLevels(observations, field);
    groups = groups.flatMap((group) =>
      sortByNaturalOrder(groupByKeys(group.members, (observation) => levels.get(observation) ?? [])).map(
        ([value, members]) => ({ values: [...group.values, value], members }),
      ),
    );
  }
  if (!periods) return groups;
  const getPeriodNames = (observation: Observation) => [periods.get(observation)?.name ?? []].flat();
  return groups.flatMap((group) =>
    sortByNaturalOrder(groupByKeys(group.members, getPeriodNames)).map(([periodName, members]) => ({
      values: [...group.values],
      periodName,
      members,
    })),
  );
}

let collator: Intl.Collator | undefined;

/** Sorts `entries` by key, comparing digits as numbers, so that `week 2` comes before `week 10`. */
export function sortByNaturalOrder<T>(entries: Iterable<[string, T]>): [string, T][] {
  collator ??= new Intl.Collator("en", { numeric: true });
  const { compare } = collator;
  return [...entries].sort(([a], [b]) => compare(a, b));
}

/**
 * Returns the field with the dates: `dateColumn`, or else a field that is named like a date, preferring `groupFields`,
 * or else the only one of `groupFields` whatever its name.
 */
export function findDateColumn(observations: Observation[], dateColumn?: string, groupFields: string[] = []): string {
  if (dateColumn) return resolveFieldName(observations, dateColumn);
  const fields = listFieldNames(observations);
  const onlyGroupField = groupFields.length === 1 ? groupFields[0] : undefined;
  const field = guessDateColumn(groupFields) ?? guessDateColumn(fields) ?? onlyGroupField;
  if (field) return field;
  const hint = `Set ${formatOption("dateColumn")} to one of: ${fields.join(", ")}.`;
  throw createOptionError(`No field of the documents is named like a date. ${hint}`);
}
