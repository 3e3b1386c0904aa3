// Charts of topic prevalence by group and over time, with a panel for each topic.
import { formatInteger } from "../../core/format.js";
import type { Period } from "../../tasks/analysis/dates.js";
import { createTimeAxis, formatPercentTick } from "./axes.js";
import { type Breakdown, type BreakdownGroup, NOT_COMPARABLE, type ShareEstimate } from "./breakdown.js";
import { drawDotPanels } from "./dot-panels.js";
import { drawLinePanels, splitIntoRuns } from "./line-panels.js";
import type { Estimate } from "./panels.js";
import { areAdjacent, getPeriodStart } from "./periods.js";
import type { Chart, ChartContext } from "./svg.js";
import { embedLabel, sanitizeLabel } from "./text.js";

export interface PrevalenceView {
  panels: { topic: number; title: string }[];
  /** Returns the accessible name of a point. */
  describe?(group: BreakdownGroup, estimate: ShareEstimate): string;
}

export function drawPrevalence(context: ChartContext, breakdown: Breakdown, view: PrevalenceView): Chart {
  const panels = view.panels.map(({ topic, title }) => ({
    title,
    estimates: breakdown.estimates[topic].map((estimate, index): Estimate | undefined => {
      if (!estimate) return undefined;
      const [value, low, high] = estimate;
      return { value, low, high, description: view.describe?.(breakdown.groups[index], estimate) };
    }),
  }));
  if (breakdown.period) return drawTimeline(context, breakdown, breakdown.period, panels);
  return drawDotPanels(context, {
    rows: breakdown.groups.map(({ name = "All documents", documentCount }) => ({
      label: sanitizeLabel(name),
      annotation: `n = ${formatInteger(documentCount)}`,
    })),
    panels: panels.map(({ title, estimates }) => ({
      title,
      estimates: estimates.map((item) => item ?? NOT_COMPARABLE),
    })),
    xTitle: "Mean share of a document",
    formatTick: formatPercentTick,
  });
}

function drawTimeline(
  context: ChartContext,
  { field, groups }: Breakdown,
  period: Period,
  panels: { title: string; estimates: (Estimate | undefined)[] }[],
): Chart {
  const starts = groups.map((group) => getPeriodStart(group.period ?? ""));
  const names = [...new Set(groups.map(({ name }) => name))];
  const listSegments = (estimates: (Estimate | undefined)[], name?: string) => {
    const points = estimates.flatMap((item, index) =>
      item && groups[index].name === name ? { ...item, x: starts[index] } : [],
    );
    return splitIntoRuns(
      points.sort((a, b) => a.x - b.x),
      (point, next) => areAdjacent(point.x, next.x, period),
    );
  };
  const labels = names.filter((name) => name !== undefined).map(sanitizeLabel);
  return drawLinePanels(context, {
    legend: labels.length > 0 ? { title: embedLabel(field), labels } : undefined,
    panels: panels.map(({ title, estimates }) => ({
      title,
      series: names.map((name) => listSegments(estimates, name)),
    })),
    placeholder: NOT_COMPARABLE,
    hasSymbols: true,
    createXAxis: (length) => createTimeAxis(starts, length, period),
    xTitle: period[0].toUpperCase() + period.slice(1),
    yTitle: "Mean share",
  });
}
