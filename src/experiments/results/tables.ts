// The result tables of an experiment: a row for each run, means over seeds, and the analyses that span runs.
import { groupByJsonKey } from "../../core/math/groups.js";
import { computeCorrelation, computeMeanAndStdDev } from "../../core/math/statistics.js";
import { compareProfiles } from "../../evaluation/matching.js";
import { AXES, type Axis, listAxesExcept, pickAxes } from "../axes.js";
import type { Outcome, Row } from "../job.js";
import type { GridSpec } from "../spec.js";
import type { CellStatus } from "../storage/formats.js";

/** Fewer points always lie on a line. */
const MIN_CORRELATION_POINTS = 3;

/** Matches the columns by which the papers judge a model. */
const SCORE_COLUMN = /^(cnpmi|retrieval|lmAdapted|f1\.[^.]+)$/;

/** A run that has ended, with either an `outcome` or an `error`. */
export interface RunRecord extends Omit<CellStatus, "key"> {
  outcome?: Outcome;
}

/** The tables from which a grid's plots and its section of the summary are made. */
export interface SummaryTables {
  summary: Row[];
  correlations: Row[];
  matches: Row[];
}

export function toResultRow({ coordinates, outcome, error }: RunRecord): Row {
  return { ...coordinates, ...outcome?.metrics, seconds: outcome && Number(outcome.seconds.toFixed(2)), error };
}

export function listColumns(rows: Row[]): string[] {
  return [...new Set(rows.flatMap(Object.keys))];
}

export function getNumericValues(rows: Row[], column: string): number[] {
  return rows.map((row) => row[column]).filter((value) => typeof value === "number");
}

export function listScoreColumns(rows: Row[]): string[] {
  return listColumns(rows).filter((column) => SCORE_COLUMN.test(column) && getNumericValues(rows, column).length > 0);
}

export function groupByAxes(rows: Row[], axes: Axis[]): Row[][] {
  return groupByJsonKey(rows, (row) => pickAxes(row, axes));
}

/** Returns a row for each combination of `axes`, with each metric's mean and, as `METRIC.sd`, its standard deviation. */
export function aggregateRows(rows: Row[], axes = listAxesExcept("seed")): Row[] {
  const metrics = listColumns(rows).filter((column) => !AXES.includes(column as Axis));
  return groupByAxes(rows, axes).map((group) => {
    const succeeded = group.filter(({ error }) => error === undefined);
    const row: Row = { ...pickAxes(group[0], axes), runs: succeeded.length, failed: group.length - succeeded.length };
    if (succeeded.some(({ aligned }) => aligned)) {
      row.aligned = succeeded.every(({ aligned }) => aligned === "yes") ? "yes" : "no";
    }
    for (const metric of metrics) {
      const values = getNumericValues(succeeded, metric);
      if (values.length === 0) continue;
      const { mean, deviation } = computeMeanAndStdDev(values);
      row[metric] = mean;
      row[`${metric}.sd`] = deviation;
    }
    return row;
  });
}

/** Correlates each score with the length imbalance, across the corpora and language pairs of a grid. */
export function buildCorrelationTable(summary: Row[]): Row[] {
  const axes = listAxesExcept("corpus", "languages", "seed");
  return groupByAxes(summary, axes).flatMap((group) =>
    listScoreColumns(group).flatMap((score) => {
      const points = group.filter((row) => row.lengthImbalance !== undefined && row[score] !== undefined);
      const pearson = computeCorrelation(getNumericValues(points, "lengthImbalance"), getNumericValues(points, score));
      if (pearson === undefined || points.length < MIN_CORRELATION_POINTS) return [];
      return { ...pickAxes(group[0], axes), score, corpora: points.length, pearson };
    }),
  );
}

/** Compares the topics of the two methods that a grid names in `compare`, by language and as means over seeds. */
export function buildMatchTable(records: RunRecord[], grids: Record<string, GridSpec>): Row[] {
  const sharedAxes = listAxesExcept("method", "coverage");
  const rows = groupByJsonKey(records, ({ coordinates }) => pickAxes(coordinates, sharedAxes)).flatMap((group) => {
    const methods = grids[String(group[0].coordinates.grid)].compare;
    if (!methods) return [];
    const [firstRuns, secondRuns] = methods.map((method) => group.filter((run) => run.coordinates.method === method));
    return firstRuns.flatMap((first) => secondRuns.flatMap((second) => compareRuns(first, second)));
  });
  return [...Map.groupBy(rows, ({ lang }) => lang)].flatMap(([lang, langRows]) =>
    // The first spread puts the column `lang` directly after the axes.
    aggregateRows(langRows).map((row) => ({ ...pickAxes(row, listAxesExcept("seed")), lang, ...row })),
  );
}

/** Returns a row for each language, or none if a run failed or the two used different coverages. */
function compareRuns(first: RunRecord, second: RunRecord): Row[] {
  const coverages = new Set([first, second].flatMap(({ coordinates }) => coordinates.coverage ?? []));
  if (!first.outcome || !second.outcome || coverages.size > 1) return [];
  const [coverage] = coverages;
  const method = `${first.coordinates.method} / ${second.coordinates.method}`;
  const { overlap, entropy = {} } = compareProfiles(first.outcome.profile, second.outcome.profile);
  const coordinates = { ...first.coordinates, method, coverage };
  return Object.entries(entropy).map(([lang, means]) => ({ ...coordinates, lang, overlap, ...means }));
}

/** Lists each topic's top words beside those that unlinked text added, as in Tam and Schultz's Table 1. */
export function buildNewWordTable(records: RunRecord[]): Row[] {
  return records.flatMap(({ coordinates, outcome }) =>
    (outcome?.newWords ?? []).flatMap(({ topic, words }) =>
      Object.entries(words).flatMap(([lang, newWords]) => {
        if (newWords.length === 0) return [];
        const topWords = outcome?.profile[lang][topic].slice(0, newWords.length);
        return {
          ...coordinates,
          topic,
          lang,
          topWords: topWords?.map(({ surfaceForm }) => surfaceForm.replaceAll(" ", "_")).join(" "),
          newWords: newWords.map(({ word }) => word.replaceAll(" ", "_")).join(" "),
        };
      }),
    ),
  );
}
