// The types of plot that the papers use, as standalone SVG files.
import { cell, dot, line, type Markish, type PlotOptions, ruleX, ruleY, text } from "@observablehq/plot";
import { WORD_SETS } from "../../evaluation/matching.js";
import { drawLegend } from "../../output/charts/legend.js";
import { getSeriesStyle, REFERENCE_DASHES } from "../../output/charts/styles.js";
import { drawPlot, stackCharts } from "../../output/charts/svg.js";
import { measureWidest, sanitizeLabel } from "../../output/charts/text.js";
import { renderFigure } from "../../output/figures/render.js";
import { type Axis, listVaryingAxes } from "../axes.js";
import type { Row } from "../job.js";
import { aggregateRows, getNumericValues, listScoreColumns, type SummaryTables } from "./tables.js";

// Lengths are in pixels.
const FIGURE_WIDTH = 672;
const DEFAULT_LAYOUT = { height: 280, marginTop: 12, marginLeft: 52, marginBottom: 42 };
const DOT_ROW_HEIGHT = 26;

/** Returns the SVG of each plot of one grid, by name. */
export function drawGridPlots({ summary, correlations, matches }: SummaryTables): Map<string, string> {
  const plots = new Map<string, string>();
  const selectRowsWith = (metric: string) => summary.filter((row) => row[metric] !== undefined);
  for (const metric of [...listScoreColumns(summary), "transferStrength"]) {
    const rows = selectRowsWith(metric);
    if (rows.length > 0) plots.set(metric, drawMetricPlot(rows, metric));
  }
  for (const score of listDistinctValues(correlations, "score")) {
    plots.set(`imbalance-${score}`, drawImbalancePlot(selectRowsWith(score), score));
  }
  if (matches.length > 0) plots.set("entropy", drawEntropyPlot(matches));
  return plots;
}

/** Draws a heat map over comparability and coverage, lines over one numeric axis, or otherwise dots. */
function drawMetricPlot(rows: Row[], metric: string): string {
  const varyingAxes = listVaryingAxes(rows);
  if (varyingAxes.includes("comparability") && varyingAxes.includes("coverage")) return drawHeatMap(rows, metric);
  const hasScenarios = rows[0].scenario !== undefined;
  const numericAxis = (["coverage", "comparability", "topics"] as const).find((axis) => varyingAxes.includes(axis));
  if (numericAxis && !hasScenarios) return drawLinePlot(rows, metric, numericAxis);

  const axes: Axis[] = ["corpus", "languages", "scenario", "method"];
  const points = aggregateRows(rows, axes).map((row) => ({
    label: hasScenarios ? `${formatDataset(row)}: ${row.scenario}` : formatDataset(row),
    series: String(row.method),
    value: row[metric],
  }));
  const baselines = metric === "lmAdapted" ? [...new Set(getNumericValues(rows, "lmBackground"))] : [];
  const title = `${metric}${formatAveraging(rows, axes)}${baselines.length > 0 ? " (dashed: the background)" : ""}`;
  return drawDotPlot(title, points, ruleX(baselines, { strokeDasharray: REFERENCE_DASHES }));
}

/** Draws a line for each method, which is horizontal and dashed if `axis` does not apply to the method. */
function drawLinePlot(rows: Row[], metric: string, axis: Axis): string {
  const means = aggregateRows(rows, ["method", axis]);
  const points = means.filter((row) => row[axis] !== undefined);
  const constants = means.filter((row) => row[axis] === undefined);
  const title = `${metric} by ${axis}${formatAveraging(rows, ["method", axis])}`;
  return renderSvg(title, listDistinctValues(means, "method"), {
    x: { type: "point", label: axis, tickFormat: String },
    y: { label: null, grid: true, nice: true },
    marks: [
      line(points, { x: axis, y: metric, stroke: "method", sort: axis }),
      dot(points, { x: axis, y: metric, fill: "method", symbol: "method" }),
      ruleY(constants, { y: metric, stroke: "method", strokeDasharray: REFERENCE_DASHES }),
    ],
  });
}

function drawHeatMap(rows: Row[], metric: string): string {
  const axes: Axis[] = ["method", "comparability", "coverage"];
  const rowsWithCoverage = rows.filter(({ coverage }) => coverage !== undefined);
  const means = aggregateRows(rowsWithCoverage, axes);
  const channels = { x: "comparability", y: "coverage", fx: "method" };
  return renderSvg(`${metric}${formatAveraging(rows, axes)}`, [], {
    marginTop: 30,
    x: { tickFormat: String },
    y: { reverse: true, tickFormat: String },
    fx: { label: null },
    color: { type: "linear", scheme: "blues", range: [0.05, 0.6] },
    marks: [
      cell(means, { ...channels, fill: metric }),
      text(means, { ...channels, text: (row) => row[metric].toFixed(3) }),
    ],
  });
}

function drawImbalancePlot(rows: Row[], score: string): string {
  return renderSvg(`${score} by length imbalance`, listDistinctValues(rows, "method"), {
    x: { label: "length imbalance", nice: true },
    y: { label: null, grid: true, nice: true },
    marks: [dot(rows, { x: "lengthImbalance", y: score, stroke: "method", symbol: "method", r: 4 })],
  });
}

function drawEntropyPlot(matches: Row[]): string {
  const [firstMethod, secondMethod] = String(matches[0].method).split(" / ");
  const seriesNames = { shared: "shared", onlyFirst: `only ${firstMethod}`, onlySecond: `only ${secondMethod}` };
  const points = matches.flatMap((row) =>
    WORD_SETS.map((set) => ({
      label: `${formatDataset(row)}: ${row.lang}`,
      series: seriesNames[set],
      value: row[set],
    })),
  );
  return drawDotPlot("Corpus entropy of the words of matched topics", points);
}

/** Draws a row for each label, with a dot for each series. */
function drawDotPlot(
  title: string,
  points: { label: string; series: string; value: Row[string] }[],
  backgroundMark: Markish = null,
): string {
  const labels = listDistinctValues(points, "label");
  return renderSvg(title, listDistinctValues(points, "series"), {
    height: DEFAULT_LAYOUT.marginTop + DOT_ROW_HEIGHT * labels.length + DEFAULT_LAYOUT.marginBottom,
    marginLeft: 12 + Math.ceil(measureWidest(labels)),
    x: { label: null, grid: true, nice: true },
    y: { label: null, domain: labels, grid: true },
    marks: [backgroundMark, dot(points, { x: "value", y: "label", stroke: "series", symbol: "series", r: 4.5 })],
  });
}

/** Renders a plot below `title` and a legend of `series`. */
function renderSvg(title: string, series: string[], options: PlotOptions): string {
  const styles = series.map((_, index) => getSeriesStyle(index));
  const scales = {
    color: { domain: series, range: styles.map(({ color }) => color) },
    symbol: { domain: series, range: styles.map(({ symbol }) => symbol) },
  };
  return renderFigure(FIGURE_WIDTH, (context) => {
    const legend =
      series.length > 0 &&
      drawLegend(context, { labels: series.map(sanitizeLabel), hasLines: false, hasSymbols: true });
    const plot = drawPlot(context, { ...DEFAULT_LAYOUT, ...scales, ...options });
    return { name: title, title, chart: stackCharts(context, [legend, plot], 0), caption: [] };
  });
}

function listDistinctValues(rows: Row[], column: string): string[] {
  return [...new Set(rows.map((row) => String(row[column])))];
}

function formatDataset({ corpus, languages }: Row): string {
  return sanitizeLabel(`${corpus} ${languages}`);
}

/** Returns a suffix for a title that names the axes that vary in `rows`, other than `plottedAxes`. */
function formatAveraging(rows: Row[], plottedAxes: Axis[]): string {
  const averagedAxes = listVaryingAxes(rows).filter((axis) => !plottedAxes.includes(axis));
  return averagedAxes.length > 0 ? `, mean over ${averagedAxes.join(" and ")}` : "";
}
