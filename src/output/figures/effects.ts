// The figure of `effects`: a coefficient plot, followed by the fitted curves of each smooth trend.
import { formatCount, formatInteger } from "../../core/format.js";
import { groupByJsonKey } from "../../core/math/groups.js";
import type { Effect, Effects, EffectTerm } from "../../tasks/analysis/effects/result.js";
import { formatLanguageBias } from "../../tasks/analysis/group-estimator.js";
import { formatPercentagePointTick } from "../charts/axes.js";
import { formatIntervalKind, listExclusionNotes, MAX_GROUP_COUNT, NOT_COMPARABLE } from "../charts/breakdown.js";
import { drawDotPanels } from "../charts/dot-panels.js";
import type { Figure } from "../charts/figure.js";
import type { Estimate } from "../charts/panels.js";
import { type Chart, type ChartContext, stackCharts } from "../charts/svg.js";
import { embedLabel } from "../charts/text.js";
import { listInputExclusions, NOT_COMPARABLE_NOTE } from "./captions.js";
import { type LabeledTopic, selectTopics, type TopicSettings } from "./topic-selection.js";
import { drawTrend } from "./trends.js";

const SECTION_GAP = 18;
/** Up to this many terms get a panel each, however few the topics. */
const MAX_TERMS_IN_ONE_ROW = 3;

export function drawEffectsFigure(context: ChartContext, result: Effects, settings: TopicSettings): Figure {
  const headings = [...Map.groupBy(result.effects, ({ topic }) => topic).values()].map(([heading]) => heading);
  const { topics, notes } = selectTopics(headings, settings, result.languages);
  const smoothTerms = result.terms.filter(({ kind }) => kind === "smooth");
  const terms = result.terms.filter(({ kind }) => kind !== "intercept" && kind !== "smooth");
  const isSmooth = (field: string) => smoothTerms.some(({ covariate }) => covariate.includes(`s(${field})`));
  const trends = groupByJsonKey(
    result.curves.filter(({ field }) => isSmooth(field)),
    ({ field, group }) => [field, group.map((level) => level.field)],
  );
  const sections = [
    ...(terms.length > 0 ? [drawCoefficients(context, result, terms, topics)] : []),
    ...trends.map((curves) => drawTrend(context, curves, topics)),
  ];

  const { documents, clusters, cluster, languageBias } = result;
  const covariates = [...new Set(result.terms.slice(1).map(({ covariate }) => embedLabel(covariate)))].join(" + ");
  const sample = `${formatCount(documents, "document")}${clusters < documents ? ` in ${formatCount(clusters, "cluster")}` : ""}`;
  const drawnEffects = result.effects.filter((effect) => topics.some(({ topic }) => topic === effect.topic));
  return {
    name: `Effects of ${covariates} on topic shares`,
    chart: stackCharts(
      context,
      sections.map(({ chart }) => chart),
      SECTION_GAP,
    ),
    caption: [
      `Linear regression of each topic's share on ${covariates}, over ${sample}, with ${formatIntervalKind(cluster)}.`,
      "The intervals are not adjusted for the number of topics.",
      ...new Set(sections.flatMap(({ notes }) => notes)),
      ...listExclusionNotes(
        listInputExclusions(result.leftOut, ["value in a covariate", ...(cluster ? ["the cluster"] : [])]),
      ),
      ...notes,
      ...(drawnEffects.some(({ comparable }) => comparable === false) ? [NOT_COMPARABLE_NOTE] : []),
      ...(languageBias ? [embedLabel(formatLanguageBias(languageBias))] : []),
    ],
  };
}

/** Draws a panel for each term with a row for each topic, or the transpose if there are more terms than topics. */
function drawCoefficients(
  context: ChartContext,
  { effects }: Effects,
  allTerms: EffectTerm[],
  topics: LabeledTopic[],
): { chart: Chart; notes: string[] } {
  const terms = allTerms.slice(0, MAX_GROUP_COUNT);
  const effectsByTerm = Map.groupBy(effects, ({ term }) => term);
  const estimates = terms.map(({ term }) =>
    topics.map(({ topic }) => toEstimate(effectsByTerm.get(term)?.find((effect) => effect.topic === topic))),
  );
  const layout =
    terms.length <= Math.max(MAX_TERMS_IN_ONE_ROW, topics.length)
      ? {
          rows: topics.map(({ label }) => ({ label })),
          // The terms of different covariates have different units.
          panels: terms.map((term, index) => ({
            title: formatTerm(term),
            estimates: estimates[index],
            scaleKey: term.covariate,
          })),
        }
      : {
          rows: terms.map((term) => ({ label: formatTerm(term) })),
          panels: topics.map(({ label }, index) => ({ title: label, estimates: estimates.map((row) => row[index]) })),
        };
  const chart = drawDotPanels(context, {
    ...layout,
    xTitle: "Difference in the topic's share (percentage points)",
    formatTick: formatPercentagePointTick,
  });
  const notes = [
    terms.length < allTerms.length && `Shown: the first ${terms.length} of ${formatInteger(allTerms.length)} terms.`,
    terms.some(({ confoundedWithLanguage }) => confoundedWithLanguage) &&
      "* The term is confounded with language: the documents that it compares also differ in language.",
    estimates.flat().some((estimate) => typeof estimate !== "string" && estimate.low === undefined) &&
      "A hollow symbol has no interval, because one document or cluster determines it.",
  ];
  return { chart, notes: notes.filter((note) => note !== false) };
}

function toEstimate(effect?: Effect): Estimate | string {
  if (!effect) return "no estimate";
  return effect.comparable === false
    ? NOT_COMPARABLE
    : { value: effect.estimate, low: effect.lower, high: effect.upper };
}

function formatTerm({ term, comparison, confoundedWithLanguage }: EffectTerm): string {
  return `${confoundedWithLanguage ? "* " : ""}${embedLabel(term)} ${embedLabel(comparison)}`;
}
