// Panels with a row for each label, and in each row a dot with its interval.
import { dot, gridX, ruleX, ruleY, text } from "@observablehq/plot";
import { type Axis, createLinearAxis, getLabelOverhang, type TickFormatter } from "./axes.js";
import { drawPanelGrid, type Estimate, hasInterval, listBounds } from "./panels.js";
import { getSeriesStyle, PAPER_PALETTE, REFERENCE_DASHES } from "./styles.js";
import { type Chart, type ChartContext, createChart, drawLines, drawPlot } from "./svg.js";
import { LINE_HEIGHT, layOutLabels, measureWidest } from "./text.js";

const MIN_PANEL_WIDTH = 140;
/** The labels take at most this fraction of the width: less beside several panels than beside one. */
const MAX_LABEL_FRACTION = { onePanel: 0.42, severalPanels: 0.3 };
const MAX_LABEL_LINE_COUNT = 3;
const LABEL_GAP = 8;
const ROW_PADDING = 5;
const MARGIN_TOP = 4;
const AXIS_HEIGHT = 22;
/** The usual width of the outer halves of an axis's first and last labels. */
const LABEL_OVERHANG = 16;

export interface DotPanels {
  /** `annotation` is a short text after the label that is never abbreviated, such as a count. */
  rows: { label: string; annotation?: string }[];
  panels: DotPanel[];
  xTitle: string;
  formatTick: TickFormatter;
}

export interface DotPanel {
  title: string;
  /** For each row its estimate, or the reason why it has none. */
  estimates: (Estimate | string)[];
  /** Panels with the same key have the same axis. By default, all have. */
  scaleKey?: string;
}

export function drawDotPanels(context: ChartContext, { rows, panels, xTitle, formatTick }: DotPanels): Chart {
  const annotationWidth = measureWidest(rows.map(({ annotation }) => (annotation ? `  ${annotation}` : "")));
  const maxLabelWidth = context.width * MAX_LABEL_FRACTION[panels.length > 1 ? "severalPanels" : "onePanel"];
  const labels = rows.map(({ label }) => label);
  const labelLines = layOutLabels(labels, maxLabelWidth - annotationWidth / 2, MAX_LABEL_LINE_COUNT);
  const gutterWidth = Math.ceil(measureWidest(labelLines.flat()) + annotationWidth);

  let bottom = MARGIN_TOP;
  const centers = labelLines.map(({ length }) => {
    const rowHeight = LINE_HEIGHT * length + ROW_PADDING;
    bottom += rowHeight;
    return bottom - rowHeight / 2;
  });
  const drawRowLabel = (gutter: ChartContext, { annotation }: DotPanels["rows"][number], row: number) => {
    const top = centers[row] - (LINE_HEIGHT * labelLines[row].length) / 2;
    const style = { "text-anchor": "end", fill: (context.palette ?? PAPER_PALETTE).mutedText };
    return [
      ...drawLines(gutter, labelLines[row], 0, top),
      ...drawLines(gutter, annotation ? [annotation] : [], gutterWidth, centers[row] - LINE_HEIGHT / 2, style),
    ];
  };

  return drawPanelGrid(context, {
    titles: panels.map(({ title }) => title),
    minPanelWidth: MIN_PANEL_WIDTH,
    gutterWidth,
    titleIndent: LABEL_GAP,
    xTitle,
    drawGutter: (gutter, height) =>
      createChart(
        gutter,
        height,
        rows.flatMap((row, index) => drawRowLabel(gutter, row, index)),
      ),
    drawPanel(panelContext, index) {
      const peers = panels.filter(({ scaleKey }) => scaleKey === panels[index].scaleKey);
      const bounds = listBounds(peers.flatMap(({ estimates }) => estimates.filter((item) => typeof item !== "string")));
      const axis = createLinearAxis([0, ...bounds], panelContext.width - 2 * LABEL_OVERHANG, "horizontal", formatTick);
      return drawDotPanel(panelContext, panels[index], axis, centers, bottom);
    },
  });
}

/** `centers` are the vertical positions of the rows, and `bottom` that of the axis. */
function drawDotPanel(context: ChartContext, panel: DotPanel, axis: Axis, centers: number[], bottom: number): Chart {
  const { background, mutedText } = context.palette ?? PAPER_PALETTE;
  const { color } = getSeriesStyle(0, context.palette);
  const points = panel.estimates.flatMap((item, row) => (typeof item === "string" ? [] : { ...item, y: centers[row] }));
  const reasons = panel.estimates.flatMap((item, row) => (typeof item === "string" ? { item, y: centers[row] } : []));
  const overhang = Math.max(LABEL_GAP, getLabelOverhang(axis));
  return drawPlot(context, {
    height: bottom + AXIS_HEIGHT,
    marginTop: MARGIN_TOP,
    marginBottom: AXIS_HEIGHT,
    marginLeft: overhang,
    marginRight: overhang,
    x: { ...axis, type: "linear", label: null, tickSize: 4 },
    y: { type: "identity", axis: null },
    color: { type: "identity" },
    marks: [
      gridX(axis.ticks),
      ruleY(centers, { strokeOpacity: 0.08 }),
      ruleX([0], { strokeOpacity: 0.7, strokeDasharray: axis.domain[0] < 0 ? REFERENCE_DASHES : undefined }),
      ruleY(points.filter(hasInterval), { y: "y", x1: "low", x2: "high", stroke: color, strokeWidth: 1.75 }),
      dot(points, {
        x: "value",
        y: "y",
        r: 3.25,
        stroke: color,
        fill: (point) => (hasInterval(point) ? color : background),
        ariaLabel: "description",
      }),
      text(reasons, { y: "y", text: "item", frameAnchor: "left", dx: 5, fill: mutedText, fontStyle: "italic" }),
    ],
  });
}
