// A legend in SVG. That of Observable Plot is HTML, which a standalone file cannot hold.
import { dot, ruleY } from "@observablehq/plot";
import { getSeriesStyle } from "./styles.js";
import { type Chart, type ChartContext, createChart, drawLines, drawPlot, embedChart } from "./svg.js";
import { LINE_HEIGHT, layOutLabels, measureText } from "./text.js";

const SWATCH_WIDTH = 34;
const SWATCH_GAP = 5;
const ENTRY_GAP = 14;
const ROW_HEIGHT = LINE_HEIGHT + 3;

export interface Legend {
  /** What the series are, such as the name of a field. */
  title?: string;
  labels: string[];
  hasLines: boolean;
  hasSymbols: boolean;
}

/** Draws the entries from left to right, on as many rows as they need. */
export function drawLegend(context: ChartContext, legend: Legend): Chart {
  const elements: SVGElement[] = [];
  let [x, y] = [0, 0];
  if (legend.title) {
    const [lines] = layOutLabels([`${legend.title}:`], context.width, 1);
    elements.push(...drawLines(context, lines, 0, 0));
    x = measureText(lines[0]) + ENTRY_GAP;
  }
  const labelOffset = SWATCH_WIDTH + SWATCH_GAP;
  for (const [index, lines] of layOutLabels(legend.labels, context.width - labelOffset, 1).entries()) {
    const width = labelOffset + measureText(lines[0]);
    if (x > 0 && x + width > context.width) [x, y] = [0, y + ROW_HEIGHT];
    const swatch = embedChart(context, drawSwatch(context, legend, index), x, y);
    elements.push(swatch, ...drawLines(context, lines, x + labelOffset, y));
    x += width + ENTRY_GAP;
  }
  return createChart(context, y + ROW_HEIGHT, elements);
}

function drawSwatch(context: ChartContext, { hasLines, hasSymbols }: Legend, index: number): Chart {
  const { color, symbol, dashes } = getSeriesStyle(index, context.palette);
  return drawPlot(context, {
    width: SWATCH_WIDTH,
    height: LINE_HEIGHT,
    margin: 0,
    axis: null,
    marks: [
      hasLines ? ruleY([0], { stroke: color, strokeWidth: 1.5, strokeDasharray: dashes }) : null,
      hasSymbols
        ? dot([0], {
            frameAnchor: hasLines ? "middle" : "right",
            dx: hasLines ? 0 : -6,
            x: null,
            y: null,
            symbol,
            fill: color,
            r: 3.5,
          })
        : null,
    ],
  });
}
