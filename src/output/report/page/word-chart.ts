// The selected topic's word lists as an SVG chart, for download.
import { type Chart, type ChartContext, createChart, createSvgElement, drawLines } from "../../charts/svg.js";
import { BOLD_WIDTH_RATIO, LINE_HEIGHT, measureWidest, sanitizeLabel } from "../../charts/text.js";
import type { TopicWord } from "../data.js";
import { formatWordProbability, getLanguageColor } from "./components.js";

const MAX_COLUMNS_PER_ROW = 3;
const MIN_COLUMN_WIDTH_PX = 200;
const COLUMN_GAP_PX = 16;
const VALUE_WIDTH_PX = 52;
const TEXT_INDENT_PX = 4;
const ROW_HEIGHT_PX = LINE_HEIGHT + 4;

export interface WordList {
  languageName: string;
  words: TopicWord[];
}

/** Draws a column for each of `lists`, wide enough for the longest word. All bars have one scale. */
export function drawWordLists(lists: WordList[]): Chart {
  const labels = lists.flatMap(({ languageName, words }) => [languageName, ...words.map(([word]) => word)]);
  const columnWidth = Math.ceil(
    Math.max(MIN_COLUMN_WIDTH_PX, BOLD_WIDTH_RATIO * measureWidest(labels) + VALUE_WIDTH_PX),
  );
  const columnHeight = ROW_HEIGHT_PX * (2 + Math.max(...lists.map(({ words }) => words.length)));
  const columnCount = Math.min(lists.length, MAX_COLUMNS_PER_ROW);
  const context: ChartContext = { document, width: columnCount * (columnWidth + COLUMN_GAP_PX) - COLUMN_GAP_PX };
  const maxProbability = Math.max(...lists.flatMap(({ words }) => words.map(([, probability]) => probability)));

  const columns = lists.map(({ languageName, words }, index) => {
    const rows = words.flatMap(([word, probability], rank) => {
      const y = ROW_HEIGHT_PX * (rank + 1);
      const bar = { y: y - 1, width: (columnWidth * probability) / maxProbability, height: ROW_HEIGHT_PX - 2 };
      return [
        createSvgElement(context, "rect", { ...bar, fill: getLanguageColor(index), "fill-opacity": 0.25 }),
        ...drawLines(context, [sanitizeLabel(word)], TEXT_INDENT_PX, y),
        ...drawLines(context, [formatWordProbability(probability)], columnWidth - TEXT_INDENT_PX, y, {
          "text-anchor": "end",
        }),
      ];
    });
    const heading = drawLines(context, [sanitizeLabel(languageName)], 0, 0, { "font-weight": "bold" });
    const offset = [
      (index % columnCount) * (columnWidth + COLUMN_GAP_PX),
      Math.floor(index / columnCount) * columnHeight,
    ];
    return createSvgElement(context, "g", { transform: `translate(${offset})` }, [...heading, ...rows]);
  });
  return createChart(context, Math.ceil(lists.length / columnCount) * columnHeight - ROW_HEIGHT_PX, columns);
}
