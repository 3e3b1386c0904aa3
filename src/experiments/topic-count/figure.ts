// The figure of `choose-topics`: each score by the number of topics, with the recommendation.
import { dot, gridY, lineY, ruleX } from "@observablehq/plot";
import { formatCount, formatInteger } from "../../core/format.js";
import type { Spread } from "../../core/math/statistics.js";
import { createLinearAxis, formatNumberTick, formatPercentTick, type TickFormatter } from "../../output/charts/axes.js";
import type { Figure } from "../../output/charts/figure.js";
import { drawPanelGrid } from "../../output/charts/panels.js";
import { getSeriesStyle, REFERENCE_DASHES } from "../../output/charts/styles.js";
import { type Chart, type ChartContext, createChart, drawPlot } from "../../output/charts/svg.js";
import { measureText, sanitizeLabel } from "../../output/charts/text.js";
import type { TopicsChoice } from "./choose.js";

const MIN_PANEL_WIDTH = 190;
const LAYOUT = { height: 180, marginTop: 12, marginRight: 8, marginBottom: 22, marginLeft: 46 };
const TICK_LABEL_GAP = 5;

interface ScorePanel {
  title: string;
  /** The score of each candidate. */
  scores: Spread[];
  formatTick: TickFormatter;
}

export function drawTopicsChoiceFigure(context: ChartContext, choice: TopicsChoice): Figure {
  const { candidates, recommended, documents, stable, edge } = choice;
  const panels: ScorePanel[] = [
    {
      title: `Coherence (${sanitizeLabel(choice.coherence.toUpperCase())})`,
      scores: candidates.map(({ coherence }) => coherence),
      formatTick: formatNumberTick,
    },
    {
      title: "Held-out perplexity",
      scores: candidates.map(({ perplexity }) => perplexity),
      formatTick: formatNumberTick,
    },
    {
      title: "Stability across seeds",
      scores: candidates.map(({ stability }) => ({ mean: stability })),
      formatTick: formatPercentTick,
    },
  ];
  const caveats = [...(stable ? [] : ["is not stable"]), ...(edge ? [`is the ${edge} candidate`] : [])];
  return {
    name: "Scores by the number of topics",
    chart: drawPanelGrid(context, {
      titles: panels.map(({ title }) => title),
      minPanelWidth: MIN_PANEL_WIDTH,
      gutterWidth: 0,
      titleIndent: LAYOUT.marginLeft,
      xTitle: "Number of topics (K)",
      drawGutter: (gutter, height) => createChart(gutter, height, []),
      drawPanel: (panelContext, index) => drawScorePanel(panelContext, choice, panels[index]),
    }),
    caption: [
      `The dashed line marks the recommended K = ${recommended}${caveats.length > 0 ? `, which ${caveats.join(" and ")}` : ""}.`,
      sanitizeLabel(choice.reason),
      "Higher coherence, lower perplexity and higher stability are better.",
      "Points are means over the seeds, and bars are ± 1 standard deviation.",
      `Trained on ${formatCount(documents.training, "document")}, and scored on ${formatInteger(documents.heldOut)} others.`,
    ].filter(Boolean),
  };
}

function drawScorePanel(context: ChartContext, { candidates, recommended }: TopicsChoice, panel: ScorePanel): Chart {
  const points = panel.scores.map(({ mean, deviation = 0 }, index) => ({
    topicCount: candidates[index].topics,
    mean,
    low: mean - deviation,
    high: mean + deviation,
  }));
  const topicCounts = points.map(({ topicCount }) => topicCount);
  const bounds = points.flatMap(({ low, high }) => [low, high]);
  const yAxis = createLinearAxis(
    bounds,
    LAYOUT.height - LAYOUT.marginTop - LAYOUT.marginBottom,
    "vertical",
    panel.formatTick,
  );
  // If the labels of all candidates do not fit, every n-th is kept, counting from the recommended one.
  const spacing = (context.width - LAYOUT.marginLeft - LAYOUT.marginRight) / points.length;
  const stride = Math.ceil((measureText(String(Math.max(...topicCounts))) + TICK_LABEL_GAP) / spacing);
  const ticks = topicCounts.filter((_, index) => (index - topicCounts.indexOf(recommended)) % stride === 0);
  const { color } = getSeriesStyle(0);
  return drawPlot(context, {
    ...LAYOUT,
    x: { type: "point", domain: topicCounts, ticks, tickFormat: String, label: null, tickSize: 4, round: false },
    y: { ...yAxis, type: "linear", label: null, tickSize: 0, tickPadding: 5 },
    marks: [
      gridY(yAxis.ticks),
      ruleX([recommended], { strokeDasharray: REFERENCE_DASHES }),
      ruleX(points, { x: "topicCount", y1: "low", y2: "high", stroke: color, strokeWidth: 1.75 }),
      lineY(points, { x: "topicCount", y: "mean", stroke: color }),
      dot(points, {
        x: "topicCount",
        y: "mean",
        fill: color,
        r: ({ topicCount }) => (topicCount === recommended ? 5 : 3),
      }),
    ],
    r: { type: "identity" },
  });
}
