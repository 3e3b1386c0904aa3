// The colors, symbols and dashes of charts. Series differ in all three, so that they survive printing in greyscale.
import type { SymbolName } from "@observablehq/plot";

export interface Palette {
  series: string[];
  background: string;
  mutedText: string;
}

/** The series have the colors of Okabe and Ito, which color-blind readers can distinguish. */
export const PAPER_PALETTE: Palette = {
  series: ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000"],
  background: "#ffffff",
  mutedText: "#555555",
};

export const MAX_SERIES_COUNT = PAPER_PALETTE.series.length;
export const REFERENCE_DASHES = "4 3";

const SYMBOLS: SymbolName[] = ["circle", "square", "triangle", "diamond", "cross", "star", "wye"];
const DASHES = [undefined, "6 3", "1.5 2.5", "8 2.5 1.5 2.5", "3 2", "11 3", "5 2 1.5 2 1.5 2"];

export interface SeriesStyle {
  color: string;
  symbol: SymbolName;
  dashes?: string;
}

export function getSeriesStyle(seriesIndex: number, palette = PAPER_PALETTE): SeriesStyle {
  const index = seriesIndex % MAX_SERIES_COUNT;
  return { color: palette.series[index], symbol: SYMBOLS[index], dashes: DASHES[index] };
}
