// Small multiples: a grid of titled panels, and the estimates that they show.
import { type Chart, type ChartContext, createChart, drawLines, embedChart, getChartSize, stackCharts } from "./svg.js";
import { BOLD_WIDTH_RATIO, LINE_HEIGHT, layOutLabels, wrapText } from "./text.js";

const COLUMN_GAP = 10;
const ROW_GAP = 10;
const MAX_TITLE_LINE_COUNT = 3;

/** A value with its interval. One without an interval is drawn with a hollow symbol. */
export interface Estimate {
  value: number;
  low?: number;
  high?: number;
  /** The accessible name of its symbol. The report's page makes the symbols that have one focusable. */
  description?: string;
}

export interface PanelGrid {
  /** The title of each panel, which is empty for none. */
  titles: string[];
  minPanelWidth: number;
  /** The width that is reserved to the left of the panels. */
  gutterWidth: number;
  /** The offset of each title from the left of its panel. */
  titleIndent: number;
  /** The title of the horizontal axis, which is drawn once below the grid. */
  xTitle: string;
  drawPanel(context: ChartContext, index: number): Chart;
  /** Draws the gutter of one row of panels. */
  drawGutter(context: ChartContext, height: number): Chart;
}

export function hasInterval({ low, high }: Estimate): boolean {
  return low !== undefined && high !== undefined;
}

/** Returns the numbers that an axis must cover to show `estimates`. */
export function listBounds(estimates: Estimate[]): number[] {
  return estimates.flatMap(({ value, low = value, high = value }) => [value, low, high]);
}

export function drawPanelGrid(context: ChartContext, grid: PanelGrid): Chart {
  const { titles, gutterWidth, titleIndent } = grid;
  const gridWidth = context.width - gutterWidth;
  const maxColumnCount = Math.max(1, Math.floor((gridWidth + COLUMN_GAP) / (grid.minPanelWidth + COLUMN_GAP)));
  const rowCount = Math.ceil(titles.length / maxColumnCount);
  const columnCount = Math.ceil(titles.length / rowCount);
  const width = Math.floor((gridWidth + COLUMN_GAP) / columnCount) - COLUMN_GAP;
  const titleWidth = (width - titleIndent) / BOLD_WIDTH_RATIO;
  const titleLines = titles.some(Boolean)
    ? layOutLabels(titles, titleWidth, MAX_TITLE_LINE_COUNT)
    : titles.map(() => []);

  const rows = Array.from({ length: rowCount }, (_, row) => {
    const indices = [...titles.keys()].slice(row * columnCount, (row + 1) * columnCount);
    const top = LINE_HEIGHT * Math.max(...indices.map((index) => titleLines[index].length));
    const panels = indices.map((index) => grid.drawPanel({ ...context, width }, index));
    const { height } = getChartSize(panels[0]);
    const elements = indices.flatMap((index, column) => {
      const [x, lines] = [gutterWidth + column * (width + COLUMN_GAP), titleLines[index]];
      const title = drawLines(context, lines, x + titleIndent, top - LINE_HEIGHT * lines.length, {
        "font-weight": "bold",
      });
      return [...title, embedChart(context, panels[column], x, top)];
    });
    const gutter = embedChart(context, grid.drawGutter({ ...context, width: gutterWidth }, height), 0, top);
    return createChart(context, top + height, [gutter, ...elements]);
  });

  const xTitleLines = wrapText(grid.xTitle, gridWidth);
  const xTitle = drawLines(context, xTitleLines, gutterWidth + gridWidth / 2, 0, { "text-anchor": "middle" });
  const footer = createChart(context, LINE_HEIGHT * xTitleLines.length, xTitle);
  return stackCharts(context, [stackCharts(context, rows, ROW_GAP), footer], 2);
}
