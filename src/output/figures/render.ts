// Renders a figure in Node, where a virtual document stands in for the browser's.
import { DOMParser } from "linkedom/worker";
import { composeFigure, FIGURE_PADDING, type Figure } from "../charts/figure.js";
import { type ChartContext, SVG_NAMESPACE } from "../charts/svg.js";

/** Returns the SVG file of the figure that `draw` returns, `width` pixels wide. */
export function renderFigure(width: number, draw: (context: ChartContext) => Figure): string {
  // Only an XML document escapes its attributes as XML requires.
  const document = new DOMParser().parseFromString("<svg/>", "image/svg+xml") as unknown as Document;
  const figure = composeFigure(document, draw({ document, width: width - 2 * FIGURE_PADDING }));
  figure.setAttribute("xmlns", SVG_NAMESPACE);
  return `${figure.outerHTML}\n`;
}
