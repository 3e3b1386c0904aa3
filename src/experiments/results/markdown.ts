// The Markdown summary: a pivot table for each grid and metric, with the axis under study as its columns.
import { listVaryingAxes } from "../axes.js";
import type { Row } from "../job.js";
import { getNumericValues, groupByAxes, listScoreColumns, type SummaryTables } from "./tables.js";

/** The first of these axes that varies in a grid gives the columns of its pivot tables. */
const COLUMN_AXES = ["scenario", "coverage", "comparability", "topics", "method"] as const;

/** These metrics describe a run and do not judge it. Their tables follow those of the scores. */
const DIAGNOSTIC_METRICS = ["lmBackground", "transferStrength", "dictionaryUsage", "lengthImbalance"];

const UNALIGNED_NOTE = "† The supervision was insufficient or failed the alignment test: an unaligned baseline.";

/** Each note is shown if its column has a positive value. */
const NOTES_BY_COLUMN = {
  unverified: "The alignment of some runs was not tested, or had too little evidence: see `unverified`.",
  referenceInTraining:
    "**A reference overlaps training**, so its coherence is not held out: see `referenceInTraining`.",
  testInTraining: "Test documents that training had seen were left out: see `testInTraining`.",
  testInExamples:
    "**A classifier was tested on translations of its examples**, so its F1 is not held out: see `testInExamples`.",
  failed: "Some runs failed, and are not in the means: see `error` in results.csv.",
};

export function formatSummary(description: string | undefined, warnings: string[], gridSections: string[]): string {
  const blocks = [
    "# Results",
    description,
    "Each figure is a mean over seeds, with its standard deviation if there are several.",
    ...warnings.map((warning) => `**Warning:** ${warning}`),
    ...gridSections,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

export function formatGridSection(name: string, tables: SummaryTables, plotNames: string[]): string {
  const { summary, correlations, matches } = tables;
  const blocks = [`## ${name}`];
  if (summary.some(({ aligned }) => aligned === "no")) blocks.push(UNALIGNED_NOTE);
  for (const [column, note] of Object.entries(NOTES_BY_COLUMN)) {
    if (getNumericValues(summary, column).some((value) => value > 0)) blocks.push(note);
  }
  const diagnostics = DIAGNOSTIC_METRICS.filter((metric) => getNumericValues(summary, metric).length > 0);
  for (const metric of [...listScoreColumns(summary), ...diagnostics]) {
    blocks.push(`### ${metric}`, formatPivotTable(summary, metric));
  }
  if (correlations.length > 0) {
    blocks.push("### Correlation with length imbalance");
    blocks.push(formatFlatTable(correlations, ["score", "corpora"], ["pearson"]));
  }
  if (matches.length > 0) {
    blocks.push("### Matched topics, and their words' corpus entropy");
    blocks.push(formatFlatTable(matches, ["method", "lang"], ["overlap", "shared", "onlyFirst", "onlySecond"]));
  }
  return [...blocks, ...plotNames.map((plotName) => `![${plotName}](plots/${plotName}.svg)`)].join("\n\n");
}

function formatPivotTable(rows: Row[], metric: string): string {
  const axes = listVaryingAxes(rows);
  const columnAxis = COLUMN_AXES.find((axis) => axes.includes(axis)) ?? "method";
  const rowAxes = axes.filter((axis) => axis !== columnAxis);
  const columnValues = [...new Set(rows.map((row) => row[columnAxis]))];
  const headings = columnValues.map((value) =>
    typeof value === "string" ? value : `${columnAxis} ${value ?? "none"}`,
  );
  const body = groupByAxes(rows, rowAxes)
    .filter((group) => getNumericValues(group, metric).length > 0)
    .map((group) => {
      const columnRows = columnValues.map((value) => group.find((row) => row[columnAxis] === value));
      return [...rowAxes.map((axis) => group[0][axis]), ...columnRows.map((row) => formatMean(row, metric))];
    });
  return formatTable([...rowAxes, ...headings], body);
}

function formatFlatTable(rows: Row[], labelColumns: string[], metrics: string[]): string {
  const columns = [...new Set([...listVaryingAxes(rows), ...labelColumns])];
  const body = rows.map((row) => [
    ...columns.map((column) => row[column]),
    ...metrics.map((metric) => formatMean(row, metric)),
  ]);
  return formatTable([...columns, ...metrics], body);
}

function formatTable(header: unknown[], body: unknown[][]): string {
  return [header, header.map(() => "-"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Returns text such as `0.123 ± 0.004 †`, in which the dagger marks an unaligned model. */
function formatMean(row: Row | undefined, metric: string): string {
  const [mean, deviation] = [row?.[metric], row?.[`${metric}.sd`]];
  if (typeof mean !== "number") return row?.failed ? "failed" : "";
  const decimals = Math.abs(mean) >= 10 ? 1 : 3;
  const spread = typeof deviation === "number" ? ` ± ${deviation.toFixed(decimals)}` : "";
  return `${mean.toFixed(decimals)}${spread}${row?.aligned === "no" ? " †" : ""}`;
}
