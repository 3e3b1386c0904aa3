// The building blocks of charts. A chart is an `svg` element with a size, and charts nest to form larger ones.
// This directory is also bundled into the report's page, so it must not import a module that needs Node.
/// <reference lib="dom" />
import { type PlotOptions, plot } from "@observablehq/plot";
import type { Palette } from "./styles.js";
import { applyDirection, FONT_SIZE, LINE_HEIGHT } from "./text.js";

export const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
/** The distance from the top of a line of text to its baseline. */
const BASELINE_OFFSET = 11.5;

/** Lengths are in pixels. */
export interface ChartContext {
  /** The browser's document, or a virtual one in Node. */
  document: Document;
  width: number;
  /** Default: the colors for paper. */
  palette?: Palette;
}

export type Chart = SVGSVGElement;
type Attributes = Record<string, string | number>;

export function createSvgElement(
  { document }: ChartContext,
  name: string,
  attributes: Attributes,
  children: (Node | string)[] = [],
): SVGElement {
  const element = document.createElementNS(SVG_NAMESPACE, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

export function createChart(context: ChartContext, height: number, children: Node[]): Chart {
  const size = { width: context.width, height: Math.ceil(height) };
  const attributes = { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-size": FONT_SIZE };
  return createSvgElement(context, "svg", { ...attributes, fill: "currentColor" }, children) as Chart;
}

/** Draws with Observable Plot, without the style sheet and the font that it adds. */
export function drawPlot({ document, width }: ChartContext, options: PlotOptions): Chart {
  const chart = plot({ document, width, ...options }) as Chart;
  chart.querySelector("style")?.remove();
  for (const name of ["class", "font-family", "font-size"]) chart.removeAttribute(name);
  return chart;
}

/** Returns a `text` element for each of `lines`, of which the first has its top at `y`. */
export function drawLines(context: ChartContext, lines: string[], x: number, y: number, style: Attributes = {}) {
  return lines.map((line, index) => {
    const position = { x, y: y + BASELINE_OFFSET + LINE_HEIGHT * index };
    return createSvgElement(context, "text", { ...position, ...style }, [applyDirection(line)]);
  });
}

export function getChartSize(chart: Chart): { width: number; height: number } {
  return { width: Number(chart.getAttribute("width")), height: Number(chart.getAttribute("height")) };
}

/** Moves the content of `chart` into a group at (`x`, `y`). Vector editors handle a nested `svg` element poorly. */
export function embedChart(context: ChartContext, chart: Chart, x: number, y: number): SVGElement {
  const inherited = ["fill", "font-size", "text-anchor"].filter((name) => chart.hasAttribute(name));
  const attributes = Object.fromEntries(inherited.map((name) => [name, String(chart.getAttribute(name))]));
  return createSvgElement(context, "g", { ...attributes, transform: `translate(${x},${y})` }, [...chart.childNodes]);
}

/** Arranges `charts` from top to bottom, and skips those that are `false`. */
export function stackCharts(context: ChartContext, charts: (Chart | false)[], gap: number): Chart {
  let y = 0;
  const groups = charts
    .filter((chart) => chart !== false)
    .map((chart) => {
      const group = embedChart(context, chart, 0, y);
      y += getChartSize(chart).height + gap;
      return group;
    });
  return createChart(context, y - gap, groups);
}
