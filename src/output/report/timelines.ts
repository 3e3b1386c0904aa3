// Topic prevalence in a report over time: for all documents, and with a line for each group of a field.
import { CrosstopicError } from "../../core/errors.js";
import { formatList } from "../../core/format.js";
import type { CalendarDate } from "../../tasks/analysis/date-parser.js";
import {
  assignPeriods,
  getPeriod,
  guessDateColumn,
  PERIODS,
  type Period,
  parseDateField,
} from "../../tasks/analysis/dates.js";
import { listFieldNames, type Observation } from "../../tasks/analysis/observations.js";
import { findDateColumn, sortByNaturalOrder } from "../../tasks/analysis/prevalence.js";
import { type Breakdown, formatExclusion, formatOutlierExclusion, listExclusionNotes } from "../charts/breakdown.js";
import { areAdjacent, findOutlyingPeriods, getPeriodStart } from "../charts/periods.js";
import { MAX_SERIES_COUNT } from "../charts/styles.js";
import { type ChartSample, countDistinctIds, estimateBreakdown, type Group, selectGroups } from "./breakdowns.js";
import { findDateOption, type ReportSettings } from "./options.js";

/** A timeline may have one period for this many documents. That limit is clamped to `PERIOD_LIMIT_RANGE`. */
const DOCUMENTS_PER_PERIOD = 25;
const PERIOD_LIMIT_RANGE = { min: 12, max: 72 };
/** The limit on the estimates of all timelines by group together. Each takes about 22 bytes of the report. */
const MAX_SERIES_ESTIMATE_COUNT = 60_000;

/** The documents that have a date on the time axis. */
export interface DatedSample extends ChartSample {
  field: string;
  period: Period;
  periodNames: Map<Observation, string>;
}

type Dates = Map<Observation, CalendarDate>;

/**
 * Returns the dated documents, if they fall in at least two periods. Invalid dates are an error if the user set a date
 * option. Otherwise the field was only guessed to hold dates, so the result is a warning and a note.
 */
export function tryAssignDates(sample: ChartSample, settings: ReportSettings): { dated?: DatedSample; note?: string } {
  const { observations } = sample;
  if (findDateOption(settings)) return assignDates(sample, findDateColumn(observations, settings.dateColumn), settings);
  const field = guessDateColumn(listFieldNames(observations));
  if (!field) return {};
  try {
    return assignDates(sample, field, settings);
  } catch (error) {
    if (!(error instanceof CrosstopicError && error.code === "BAD_INPUT")) throw error;
    settings.onNotice?.(`Warning: the report has no time charts. ${error.message}`);
    return { note: `There are no time charts, because the dates in "${field}" could not be read with certainty.` };
  }
}

function assignDates(sample: ChartSample, field: string, settings: ReportSettings) {
  const dates = parseDateField(sample.observations, field, settings.dateOrder);
  const datedCount = dates.size;
  // An outlier must not decide the period, so those that are years away are removed first.
  const outlyingYears = settings.period ? [] : removeOutliers(dates, "year", field);
  const period = settings.period ?? choosePeriod(dates);
  const outliers = [...outlyingYears, ...removeOutliers(dates, period, field)].sort();
  const periodNames = getPeriodNames(dates, period, field);
  const exclusions = [
    ...formatExclusion(sample.observations.length - datedCount, "with no date"),
    ...formatOutlierExclusion(datedCount - dates.size, outliers),
  ];
  if (new Set(periodNames.values()).size < 2) {
    const reason = `There are no time charts, because the dates in "${field}" do not span two ${period}s.`;
    return { note: [reason, ...listExclusionNotes(exclusions)].join(" ") };
  }
  const observations = [...dates.keys()];
  return {
    dated: { ...sample, observations, exclusions: [...sample.exclusions, ...exclusions], field, period, periodNames },
  };
}

function getPeriodNames(dates: Dates, period: Period, field: string): Map<Observation, string> {
  return new Map(
    assignPeriods(dates, period, field)
      .entries()
      .map(([observation, { name }]) => [observation, name]),
  );
}

/** Deletes the documents of outlying periods from `dates`, and returns the names of those periods. */
function removeOutliers(dates: Dates, period: Period, field: string): string[] {
  const names = getPeriodNames(dates, period, field);
  const members = Map.groupBy(names.keys(), (observation) => names.get(observation) ?? "");
  const outliers = findOutlyingPeriods(new Map(members.entries().map(([name, { length }]) => [name, length])), period);
  for (const observation of outliers.flatMap((name) => members.get(name) ?? [])) dates.delete(observation);
  return outliers;
}

/**
 * Returns the shortest period that every date is precise enough for, and that does not give too many groups. It prefers
 * one in which at least half of the groups are followed by the next period, since a line joins only those.
 */
function choosePeriod(dates: Dates): Period {
  const { min, max } = PERIOD_LIMIT_RANGE;
  const maxPeriodCount = Math.min(max, Math.max(min, countDistinctIds([...dates.keys()]) / DOCUMENTS_PER_PERIOD));
  const distinctDates = new Map(dates.values().map((date) => [`${date.year}-${date.month}-${date.day}`, date]));
  const candidates = PERIODS.flatMap((period) => {
    const names = [...new Set(distinctDates.values().map((date) => getPeriod(date, period)?.name))];
    if (names.includes(undefined) || names.length > maxPeriodCount) return [];
    const starts = (names as string[]).sort().map(getPeriodStart);
    const joinCount = starts.slice(1).filter((start, index) => areAdjacent(starts[index], start, period)).length;
    return { period, isMostlyJoined: joinCount > 0 && joinCount >= (starts.length - 1) / 2 };
  });
  return (candidates.find(({ isMostlyJoined }) => isMostlyJoined) ?? candidates[0])?.period ?? "year";
}

export async function buildTimeline(sample: DatedSample): Promise<Breakdown> {
  const groups = splitByPeriod(sample, [{ members: sample.observations }]);
  return { ...(await estimateBreakdown(sample, sample.field, groups)), period: sample.period };
}

/** Returns a timeline with a line for each group, for as many of `fields` as the size limit allows. */
export async function buildSeriesTimelines(
  sample: DatedSample,
  fields: string[],
): Promise<{ timelines: Breakdown[]; note?: string }> {
  const timelines: Breakdown[] = [];
  const omittedFields: string[] = [];
  let remainingCount = MAX_SERIES_ESTIMATE_COUNT;
  for (const field of fields) {
    const selection = selectGroups(sample, field, MAX_SERIES_COUNT);
    if (selection.groups.length === 0) continue;
    const groups = splitByPeriod(sample, selection.groups);
    const estimateCount = groups.length * sample.estimator.headings.length;
    if (estimateCount > remainingCount) {
      omittedFields.push(`"${field}"`);
      continue;
    }
    remainingCount -= estimateCount;
    const omittedGroups = splitByPeriod(sample, selection.omittedGroups);
    const breakdown = await estimateBreakdown(
      { ...sample, exclusions: selection.exclusions },
      field,
      groups,
      omittedGroups,
    );
    timelines.push({ ...breakdown, period: sample.period });
  }
  if (omittedFields.length === 0) return { timelines };
  return {
    timelines,
    note: `To limit the size of this file, the time charts have no lines by ${formatList(omittedFields)}.`,
  };
}

function splitByPeriod({ periodNames }: DatedSample, groups: Group[]): Group[] {
  return groups.flatMap(({ name, members }) =>
    sortByNaturalOrder(Map.groupBy(members, (observation) => periodNames.get(observation) ?? "")).map(
      ([period, members]) => ({ name, period, members }),
    ),
  );
}
