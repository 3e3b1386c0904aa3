// Panels with a line and a band for each series. Both are interrupted wherever the series has no data.
import { areaY, dot, gridY, lineY, type Markish, ruleX, ruleY, text } from "@observablehq/plot";
import { type Axis, type AxisFactory, createLinearAxis, formatPercentTick, getLabelOverhang } from "./axes.js";
import { drawLegend } from "./legend.js";
import { drawPanelGrid, type Estimate, hasInterval, listBounds } from "./panels.js";
import { getSeriesStyle, PAPER_PALETTE } from "./styles.js";
import { type Chart, type ChartContext, createChart, drawLines, drawPlot, stackCharts } from "./svg.js";
import { LINE_HEIGHT, measureWidest } from "./text.js";

const MIN_PANEL_WIDTH = { oneSeries: 190, severalSeries: 280 };
const PANEL_HEIGHT = { onePanel: 220, oneSeries: 125, severalSeries: 155 };
const MARGIN_TOP = 10;
const AXIS_HEIGHT = 22;
const TICK_LABEL_GAP = 8;
/** The space between the ends of the data and those of the horizontal axis. */
const INSET = 12;
/** The usual width of the outer half of the last label of the horizontal axis. */
const LABEL_OVERHANG = 28;
/** Symbols that are closer than this would hide their line. */
const MIN_SYMBOL_SPACING = 5;
/** Series with symbols are shifted sideways by up to this distance each, so that equal values do not hide each other. */
const MAX_SERIES_OFFSET = 3;

export interface LinePoint extends Estimate {
  x: number;
}

/** Consecutive points, which a line may join. */
export type Segment = LinePoint[];

export interface LinePanels {
  /** The series, if they need a legend. */
  legend?: { title?: string; labels: string[] };
  /** Each panel has the segments of each series. One with no points shows `placeholder`. */
  panels: { title: string; series: Segment[][] }[];
  placeholder: string;
  /** False for fitted curves, whose points are not data. */
  hasSymbols: boolean;
  createXAxis: AxisFactory;
  xTitle: string;
  /** The vertical axis shows proportions, and is the same in all panels. */
  yTitle: string;
}

/** Splits `items` into runs, in which `isJoined` holds for each item and its successor. */
export function splitIntoRuns<T>(items: T[], isJoined: (item: T, next: T) => boolean): T[][] {
  const runs: T[][] = [];
  for (const [index, item] of items.entries()) {
    if (index > 0 && isJoined(items[index - 1], item)) runs[runs.length - 1].push(item);
    else runs.push([item]);
  }
  return runs;
}

export function drawLinePanels(context: ChartContext, chart: LinePanels): Chart {
  const { legend, panels, hasSymbols } = chart;
  const layout = panels[0].series.length > 1 ? "severalSeries" : "oneSeries";
  const height = PANEL_HEIGHT[panels.length > 1 ? layout : "onePanel"];
  const bounds = listBounds(panels.flatMap(({ series }) => series.flat(2)));
  const yAxis = createLinearAxis([0, ...bounds], height - MARGIN_TOP - AXIS_HEIGHT, "vertical", formatPercentTick);
  const marginLeft = Math.ceil(measureWidest(yAxis.ticks.map(yAxis.tickFormat))) + TICK_LABEL_GAP;
  const grid = drawPanelGrid(context, {
    titles: panels.map(({ title }) => title),
    minPanelWidth: MIN_PANEL_WIDTH[layout],
    gutterWidth: LINE_HEIGHT + 2,
    titleIndent: marginLeft,
    xTitle: chart.xTitle,
    drawGutter(gutter) {
      const style = { "text-anchor": "middle", transform: "rotate(-90)" };
      return createChart(
        gutter,
        height,
        drawLines(gutter, [chart.yTitle], (AXIS_HEIGHT - MARGIN_TOP - height) / 2, 0, style),
      );
    },
    drawPanel: (panelContext, index) =>
      drawLinePanel(panelContext, chart, panels[index].series, { yAxis, height, marginLeft }),
  });
  return stackCharts(
    context,
    [legend ? drawLegend(context, { ...legend, hasLines: true, hasSymbols }) : false, grid],
    6,
  );
}

function drawLinePanel(
  context: ChartContext,
  chart: LinePanels,
  series: Segment[][],
  { yAxis, height, marginLeft }: { yAxis: Axis; height: number; marginLeft: number },
): Chart {
  const axisLength = context.width - marginLeft - INSET - LABEL_OVERHANG;
  const xAxis = chart.createXAxis(axisLength);
  const spacing = chart.hasSymbols ? getMinSpacing(series.flat(2), xAxis) * axisLength : 0;
  const layers = series.map((segments, index) => createSeriesMarks(context, segments, index, series.length, spacing));
  const placeholders = series.flat().length === 0 ? [chart.placeholder] : [];
  return drawPlot(context, {
    height,
    marginTop: MARGIN_TOP,
    marginBottom: AXIS_HEIGHT,
    marginLeft,
    marginRight: Math.max(0, getLabelOverhang(xAxis) - INSET),
    x: { ...xAxis, type: "linear", label: null, inset: INSET, tickSize: 4 },
    y: { ...yAxis, type: "linear", label: null, tickSize: 0, tickPadding: 5 },
    color: { type: "identity" },
    marks: [
      gridY(yAxis.ticks),
      layers.map(({ intervals }) => intervals),
      ruleY([0], { strokeOpacity: 0.7 }),
      layers.map(({ values }) => values),
      text(placeholders, {
        frameAnchor: "middle",
        fill: (context.palette ?? PAPER_PALETTE).mutedText,
        fontStyle: "italic",
      }),
    ],
  });
}

/** Returns the least distance between the distinct positions of `points`, as a fraction of the axis. */
function getMinSpacing(points: LinePoint[], { domain: [min, max] }: Axis): number {
  const xs = [...new Set(points.map(({ x }) => x))].sort((a, b) => a - b);
  return xs.slice(1).reduce((spacing, x, index) => Math.min(spacing, (x - xs[index]) / (max - min)), 1);
}

/**
 * Returns the marks of one series in two layers, so that no band covers the line of another series. `spacing` is the
 * width that is available to each symbol.
 */
function createSeriesMarks(
  { palette = PAPER_PALETTE }: ChartContext,
  segments: Segment[],
  seriesIndex: number,
  seriesCount: number,
  spacing: number,
): { intervals: Markish; values: Markish } {
  const showsAllSymbols = spacing >= MIN_SYMBOL_SPACING;
  const { color, symbol, dashes } = getSeriesStyle(seriesIndex, palette);
  const bands = segments
    .flatMap((segment) => splitIntoRuns(segment, (point, next) => hasInterval(point) && hasInterval(next)))
    .filter(([point]) => hasInterval(point));
  // A line or a band of one point has no area, so such a point gets a symbol or an error bar.
  const errorBars = bands.filter(({ length }) => length === 1).flat();
  const isRequired = (point: LinePoint) => point.description !== undefined || !hasInterval(point);
  const symbols = segments.flatMap((segment) =>
    segment.filter((point) => showsAllSymbols || segment.length === 1 || isRequired(point)),
  );
  const joinRuns = (runs: Segment[]) =>
    runs.flatMap((run, z) => (run.length > 1 ? run.map((point) => ({ ...point, z })) : []));
  const dx = Math.min(MAX_SERIES_OFFSET, spacing / (2 * seriesCount)) * (seriesIndex - (seriesCount - 1) / 2);
  return {
    intervals: [
      areaY(joinRuns(bands), {
        x: "x",
        y1: "low",
        y2: "high",
        z: "z",
        dx,
        fill: color,
        fillOpacity: seriesCount > 2 ? 0.09 : 0.18,
      }),
      ruleX(errorBars, { x: "x", y1: "low", y2: "high", dx, stroke: color, strokeOpacity: 0.55, strokeWidth: 1.25 }),
    ],
    values: [
      lineY(joinRuns(segments), {
        x: "x",
        y: "value",
        z: "z",
        dx,
        stroke: color,
        strokeDasharray: dashes,
        strokeLinecap: "butt",
      }),
      dot(symbols, {
        x: "x",
        y: "value",
        r: showsAllSymbols ? 2.5 : 1.5,
        dx,
        symbol,
        stroke: color,
        strokeWidth: 1,
        fill: (point) => (hasInterval(point) ? color : palette.background),
        ariaLabel: "description",
      }),
    ],
  };
}
