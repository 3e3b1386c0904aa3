// A standalone figure: a chart with its title and caption, in SVG that needs no style sheet.
import { PAPER_PALETTE } from "./styles.js";
import {
  type Chart,
  type ChartContext,
  createChart,
  createSvgElement,
  drawLines,
  embedChart,
  getChartSize,
  stackCharts,
} from "./svg.js";
import { BOLD_WIDTH_RATIO, LINE_HEIGHT, sanitizeLabel, wrapText } from "./text.js";

/** The margin around the content of a figure. */
export const FIGURE_PADDING = 12;
const SECTION_GAP = 10;
const FONT_FAMILY = "Arial, Helvetica, 'Liberation Sans', 'Noto Sans', sans-serif";
const TEXT_COLOR = "#000000";
const COORDINATE_ATTRIBUTES = /^(d|transform|c?[xy][12]?|width|height)$/;

export interface Figure {
  /** The accessible name, such as `Topic prevalence by party`. */
  name: string;
  /** A visible heading. */
  title?: string;
  chart: Chart;
  /** The sentences below the chart. */
  caption: string[];
}

export function composeFigure(document: Document, { name, title, chart, caption }: Figure): Chart {
  const context: ChartContext = { document, width: getChartSize(chart).width };
  const drawParagraph = (text: string, width: number, style: Record<string, string>) => {
    const lines = wrapText(text, width);
    return text !== "" && createChart(context, LINE_HEIGHT * lines.length, drawLines(context, lines, 0, 0, style));
  };
  const heading = drawParagraph(sanitizeLabel(title ?? ""), context.width / BOLD_WIDTH_RATIO, {
    "font-weight": "bold",
  });
  const footer = drawParagraph(caption.join(" "), context.width, { fill: PAPER_PALETTE.mutedText });
  const content = stackCharts(context, [heading, chart, footer], SECTION_GAP);

  const size = { width: context.width + 2 * FIGURE_PADDING, height: getChartSize(content).height + 2 * FIGURE_PADDING };
  const figure = createChart({ document, width: size.width }, size.height, [
    createSvgElement(context, "title", {}, [sanitizeLabel(title || name)]),
    createSvgElement(context, "desc", {}, [caption.join(" ")]),
    createSvgElement(context, "rect", { ...size, fill: PAPER_PALETTE.background }),
    embedChart(context, content, FIGURE_PADDING, FIGURE_PADDING),
  ]);
  figure.setAttribute("role", "img");
  figure.setAttribute("font-family", FONT_FAMILY);
  for (const element of [figure, ...figure.querySelectorAll("*")]) simplifyAttributes(element);
  return figure;
}

/** Removes what some editors do not support, and rounds coordinates to two decimals. */
function simplifyAttributes(element: Element): void {
  if (element.localName === "style" || (element.localName === "g" && !element.firstChild)) element.remove();
  for (const { name, value } of [...element.attributes]) {
    if (name === "font-variant") element.removeAttribute(name);
    else if (value === "currentColor") element.setAttribute(name, TEXT_COLOR);
    else if (COORDINATE_ATTRIBUTES.test(name)) {
      element.setAttribute(
        name,
        value.replace(/\d+\.\d{3,}(e-\d+)?/g, (number) => String(Number(Number(number).toFixed(2)))),
      );
    }
  }
}
