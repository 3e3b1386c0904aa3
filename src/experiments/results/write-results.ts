// Writes the results of an experiment: CSV tables, SVG plots and a Markdown summary.
import { join } from "node:path";
import { formatCsvLines } from "../../io/output/csv.js";
import { writeAtomically } from "../../io/output/write.js";
import type { Row } from "../job.js";
import type { ExperimentSpec } from "../spec.js";
import { formatGridSection, formatSummary } from "./markdown.js";
import {
  aggregateRows,
  buildCorrelationTable,
  buildMatchTable,
  buildNewWordTable,
  listColumns,
  type RunRecord,
  toResultRow,
} from "./tables.js";

const TABLE_FILE_NAMES = ["results.csv", "summary.csv", "correlations.csv", "matches.csv", "new-words.csv"] as const;
const SUMMARY_FILE_NAME = "summary.md";
export const RESULT_FILE_NAMES = [...TABLE_FILE_NAMES, SUMMARY_FILE_NAME];

/** Further digits carry no information, and the last ones of a logarithm differ between versions of Node. */
const SIGNIFICANT_DIGITS = 6;
const TRAILING_COLUMNS = ["seconds", "error"];

/** Resolves to the paths of the files that were written. An empty table is not written. */
export async function writeResultFiles(root: string, spec: ExperimentSpec, records: RunRecord[]): Promise<string[]> {
  const paths: string[] = [];
  const writeFile = async (name: string, chunks: Iterable<string>) => {
    const path = join(root, name);
    await writeAtomically(path, chunks);
    paths.push(path);
  };

  const results = records.map(toResultRow);
  const summary = aggregateRows(results);
  const correlations = buildCorrelationTable(summary);
  const matches = buildMatchTable(records, spec.grids);
  const tables: Record<(typeof TABLE_FILE_NAMES)[number], Row[]> = {
    "results.csv": results,
    "summary.csv": summary,
    "correlations.csv": correlations,
    "matches.csv": matches,
    "new-words.csv": buildNewWordTable(records),
  };
  for (const [name, rows] of Object.entries(tables)) if (rows.length > 0) await writeFile(name, formatCsv(rows));

  const { drawGridPlots } = await import("./plots.js");
  const sections: string[] = [];
  for (const gridName of Object.keys(spec.grids)) {
    const isInGrid = ({ grid }: Row) => grid === gridName;
    const gridTables = {
      summary: summary.filter(isInGrid),
      correlations: correlations.filter(isInGrid),
      matches: matches.filter(isInGrid),
    };
    const plotNames: string[] = [];
    for (const [name, svg] of drawGridPlots(gridTables)) {
      plotNames.push(`${gridName}-${name}`);
      await writeFile(join("plots", `${gridName}-${name}.svg`), [svg]);
    }
    sections.push(formatGridSection(gridName, gridTables, plotNames));
  }
  const warnings = new Set(records.flatMap(({ warning }) => warning || []));
  await writeFile(SUMMARY_FILE_NAME, [formatSummary(spec.description, [...warnings], sections)]);
  return paths;
}

function formatCsv(rows: Row[]): Iterable<string> {
  const header = listColumns(rows).sort((a, b) => TRAILING_COLUMNS.indexOf(a) - TRAILING_COLUMNS.indexOf(b));
  const cells = rows.map((row) => header.map((column) => roundCell(row[column])));
  return formatCsvLines(header, cells);
}

function roundCell(value: Row[string]): Row[string] {
  return typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : value;
}
