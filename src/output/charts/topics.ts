// A table of topics: a bar for each topic's share, beside its top words in each language.
import { gridX, rect, text } from "@observablehq/plot";
import type { TopicHeading } from "../../model/alignment.js";
import { createLinearAxis, formatPercentTick, getLabelOverhang } from "./axes.js";
import { getSeriesStyle, PAPER_PALETTE } from "./styles.js";
import {
  type Chart,
  type ChartContext,
  createChart,
  createSvgElement,
  drawLines,
  drawPlot,
  embedChart,
} from "./svg.js";
import {
  BOLD_WIDTH_RATIO,
  LINE_HEIGHT,
  layOutLabels,
  measureText,
  measureWidest,
  sanitizeLabel,
  wrapText,
} from "./text.js";
import { formatTopicLabel, selectLanguageMarks } from "./topic-labels.js";

const BAR_AREA_FRACTION = 0.26;
const MIN_BAR_AREA_WIDTH = 112;
const BAR_HEIGHT = 11;
const COLUMN_GAP = 8;
const ROW_GAP = 10;
const AXIS_HEIGHT = 22;
const MAX_CODE_WIDTH = 80;

export interface TopicRow extends TopicHeading {
  /** The topic's fraction of all tokens. */
  share: number;
  /** The top words by language code. */
  words: Record<string, string[]>;
}

/** Draws `topics` in the given order. */
export function drawTopics(topics: TopicRow[], context: ChartContext): Chart {
  const barWidth = Math.max(MIN_BAR_AREA_WIDTH, Math.round(BAR_AREA_FRACTION * context.width));
  const textWidth = context.width - barWidth - COLUMN_GAP;
  const titles = layOutLabels(
    topics.map((topic) => formatTopicLabel(topic)),
    textWidth / BOLD_WIDTH_RATIO,
    2,
  );

  const elements: SVGElement[] = [];
  let y = 0;
  const bars = topics.map((topic, index) => {
    const top = y + ROW_GAP / 2;
    const wordTop = top + LINE_HEIGHT * titles[index].length;
    const words = drawWordLists({ ...context, width: textWidth }, topic);
    elements.push(
      createSvgElement(context, "path", {
        d: `M0 ${y + 0.5}H${context.width}`,
        stroke: "currentColor",
        "stroke-opacity": 0.15,
      }),
      ...drawLines(context, titles[index], 0, top, { "font-weight": "bold" }),
      createSvgElement(context, "g", { transform: `translate(0,${wordTop})` }, words.elements),
    );
    y = wordTop + words.height + ROW_GAP / 2;
    return { share: topic.share, y: top + LINE_HEIGHT / 2 };
  });

  const barChart = embedChart(context, drawBars({ ...context, width: barWidth }, bars, y), context.width - barWidth, 0);
  const axisTitle = wrapText("Share of all words", barWidth);
  elements.push(
    ...drawLines(context, axisTitle, context.width - barWidth / 2, y + AXIS_HEIGHT, { "text-anchor": "middle" }),
  );
  return createChart(context, y + AXIS_HEIGHT + LINE_HEIGHT * axisTitle.length, [barChart, ...elements]);
}

/** Draws each language's code, and beside it the words and the language's mark. */
function drawWordLists(context: ChartContext, topic: TopicRow) {
  const [{ words }, languageMarks] = [topic, selectLanguageMarks(topic)];
  const codes = layOutLabels(Object.keys(words).map(sanitizeLabel), MAX_CODE_WIDTH, 1);
  const indent = measureWidest(codes.flat()) + COLUMN_GAP;
  const elements: SVGElement[] = [];
  let height = 0;
  for (const [index, [lang, list]] of Object.entries(words).entries()) {
    const mark = Object.hasOwn(languageMarks, lang) ? ` [${languageMarks[lang]}]` : "";
    const lines = wrapText(`${sanitizeLabel(list.join(", ")) || "(no words)"}${mark}`, context.width - indent);
    const muted = { fill: (context.palette ?? PAPER_PALETTE).mutedText };
    elements.push(...drawLines(context, codes[index], 0, height, muted), ...drawLines(context, lines, indent, height));
    height += LINE_HEIGHT * lines.length;
  }
  return { elements, height };
}

function drawBars(context: ChartContext, bars: { share: number; y: number }[], bottom: number): Chart {
  const marginRight = Math.ceil(measureText(" 100.0%"));
  const shares = [0, ...bars.map(({ share }) => share)];
  const axis = createLinearAxis(shares, context.width - marginRight - COLUMN_GAP, "horizontal", formatPercentTick);
  return drawPlot(context, {
    height: bottom + AXIS_HEIGHT,
    marginTop: 0,
    marginBottom: AXIS_HEIGHT,
    marginLeft: getLabelOverhang({ ...axis, ticks: [0] }),
    marginRight,
    x: { ...axis, type: "linear", label: null, tickSize: 4 },
    y: { type: "identity", axis: null },
    marks: [
      gridX(axis.ticks),
      rect(bars, {
        x1: 0,
        x2: "share",
        y1: ({ y }) => y - BAR_HEIGHT / 2,
        y2: ({ y }) => y + BAR_HEIGHT / 2,
        fill: getSeriesStyle(0, context.palette).color,
      }),
      text(bars, {
        x: "share",
        y: "y",
        text: ({ share }) => `${(100 * share).toFixed(1)}%`,
        textAnchor: "start",
        dx: 4,
      }),
    ],
  });
}
