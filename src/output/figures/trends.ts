// The fitted curves of one smooth trend, with a panel for each topic and a line for each group.
import { formatCount } from "../../core/format.js";
import { sum } from "../../core/math/statistics.js";
import type { EffectCurve, TopicCurve } from "../../tasks/analysis/effects/result.js";
import { createLinearAxis, createTimeAxis } from "../charts/axes.js";
import { formatOutlierExclusion, NOT_COMPARABLE } from "../charts/breakdown.js";
import { drawLinePanels, splitIntoRuns } from "../charts/line-panels.js";
import type { Estimate } from "../charts/panels.js";
import { findOutlyingPeriods } from "../charts/periods.js";
import { MAX_SERIES_COUNT } from "../charts/styles.js";
import type { Chart, ChartContext } from "../charts/svg.js";
import { embedLabel, layOutLabels, sanitizeLabel } from "../charts/text.js";
import type { LabeledTopic } from "./topic-selection.js";

/** A curve breaks where its documents are further apart than this fraction of the axis, and this many median gaps. */
const MAX_GAP = { axisFraction: 1 / 8, medianGaps: 3 };

/** One of a curve's `values`. */
interface CurvePoint {
  index: number;
  name: string;
  x: number;
  documentCount: number;
}

export function drawTrend(
  context: ChartContext,
  allCurves: EffectCurve[],
  topics: LabeledTopic[],
): { chart: Chart; notes: string[] } {
  const countDocuments = (curve: EffectCurve) => sum(listCurvePoints(curve).map(({ documentCount }) => documentCount));
  const largest = allCurves.toSorted((a, b) => countDocuments(b) - countDocuments(a)).slice(0, MAX_SERIES_COUNT);
  const curves = allCurves.filter((curve) => largest.includes(curve));
  const [{ field, group, values }] = curves;
  const isDate = typeof values[0] === "string";

  const pointsByName = Map.groupBy(curves.flatMap(listCurvePoints), ({ name }) => name);
  const documentCounts = new Map(
    [...pointsByName].map(([name, points]) => [name, sum(points.map((point) => point.documentCount))]),
  );
  const outliers = isDate ? findOutlyingPeriods(documentCounts, "day") : [];
  const pointLists = curves.map((curve) => listCurvePoints(curve).filter(({ name }) => !outliers.includes(name)));
  const xs = pointLists.flat().map(({ x }) => x);
  const runLists = pointLists.map((points) => splitAtGaps(points, Math.max(...xs) - Math.min(...xs)));

  const listSegments = (topic: number, curveIndex: number) => {
    const fit = curves[curveIndex].topics.find((candidate) => candidate.topic === topic);
    if (!fit || fit.comparable === false) return [];
    return runLists[curveIndex].map((run) => run.map(({ x, index }) => ({ x, ...getEstimate(fit, index) })));
  };
  const labels = curves.map((curve) => sanitizeLabel(curve.group.map(({ value }) => value).join(" / ")));
  const chart = drawLinePanels(context, {
    legend: group.length > 0 ? { title: embedLabel(group.map(({ field }) => field).join(" / ")), labels } : undefined,
    panels: topics.map(({ topic, label }) => ({
      title: label,
      series: curves.map((_, index) => listSegments(topic, index)),
    })),
    placeholder: NOT_COMPARABLE,
    hasSymbols: false,
    createXAxis: (length) => (isDate ? createTimeAxis(xs, length, "day") : createLinearAxis(xs, length, "horizontal")),
    xTitle: layOutLabels([sanitizeLabel(field)], context.width / 2, 1)[0][0],
    yTitle: "Fitted share",
  });

  const outlierCount = sum(outliers.map((name) => documentCounts.get(name) ?? 0));
  const notes = [
    "Curves are fitted shares at the means of the other covariates, with pointwise bands. Both are cut at 0% and 100%.",
    runLists.some((runs) => runs.length > 1) && "They break over long ranges without documents.",
    ...formatOutlierExclusion(outlierCount, outliers).map((phrase) => `In the fit, but beyond the axis: ${phrase}.`),
    curves.length < allCurves.length &&
      `Shown: the curves of the largest ${curves.length} of ${formatCount(allCurves.length, "group")}.`,
    curves.some(({ confoundedWithLanguage }) => confoundedWithLanguage) &&
      `The mix of languages differs between the curves or along ${embedLabel(field)}.`,
  ];
  return { chart, notes: notes.filter((note) => note !== false) };
}

/** A linear model may exceed the range of a proportion, and would then flatten every curve on the same axis. */
function getEstimate({ estimates, lower, upper }: TopicCurve, index: number): Estimate {
  const clamp = (share: number) => Math.min(1, Math.max(0, share));
  const value = clamp(estimates[index]);
  return lower && upper ? { value, low: clamp(lower[index]), high: clamp(upper[index]) } : { value };
}

/** Returns the values of `curve` that have documents near them. */
function listCurvePoints({ values, documents }: EffectCurve): CurvePoint[] {
  return values
    .map((value, index) => ({
      index,
      name: String(value),
      x: typeof value === "string" ? Date.parse(value) : value,
      documentCount: documents[index],
    }))
    .filter(({ documentCount }) => documentCount > 0);
}

function splitAtGaps(points: CurvePoint[], axisRange: number): CurvePoint[][] {
  const gaps = points.slice(1).map(({ x }, index) => x - points[index].x);
  const medianGap = gaps.sort((a, b) => a - b)[Math.floor((gaps.length - 1) / 2)] ?? 0;
  const maxGap = Math.max(MAX_GAP.axisFraction * axisRange, MAX_GAP.medianGaps * medianGap);
  return splitIntoRuns(points, (point, next) => next.x - point.x <= maxGap);
}
