// The text that `classify` prints about its classifier.
import { formatCount, formatInteger } from "../core/format.js";
import type { F1Scores } from "../tasks/classification/scores.js";
import { MAX_MAJORITY_FRACTION, MIN_UNLABELLED_COUNT } from "../tasks/classification/self-training.js";
import type { ClassifierSummary, ClassifierValidation } from "../tasks/classification/summary.js";
import { formatPercent, sanitizeText } from "./print.js";

const LABEL_TABLE_HEADINGS = ["precision", "recall", "F1", "support"];
const COLUMN_WIDTH = 9;

/** `couldAdapt` is whether the classifier was trained in this run, with documents to label. */
export function formatClassifierSummary(summary: ClassifierSummary, couldAdapt: boolean): string {
  const { labels, examples, cost } = summary;
  const heading = `Learned ${formatCount(labels.length, "label")} from ${formatCount(examples, "example")} at cost ${cost}.`;
  const adaptation = couldAdapt ? formatAdaptation(summary) : formatPastAdaptation(summary);
  return [heading, ...formatScores(summary), ...formatWordWeights(summary), adaptation].map(sanitizeText).join("\n");
}

function formatScores({ validation, crossValidatedF1, multiLabel }: ClassifierSummary): string[] {
  const microName = multiLabel ? "micro-F1" : "accuracy";
  if (!validation) {
    if (crossValidatedF1 === undefined) return ["It has no scores, because --cost skips cross-validation."];
    return [`Cross-validated ${microName} on them: ${formatPercent(crossValidatedF1)}.`];
  }
  const formatF1Scores = ({ macroF1, microF1 }: F1Scores) =>
    `macro-F1 ${formatPercent(macroF1)}, ${microName} ${formatPercent(microF1)}`;
  const { languages, baseline } = validation;
  const languageLines = languages.map(
    (language) => `  ${language.lang}, ${formatCount(language.examples, "example")}: ${formatF1Scores(language)}`,
  );
  return [
    `Cross-validated on ${languages.map(({ lang }) => lang).join(", ")}: ${formatF1Scores(validation)}.`,
    ...(languages.length > 1 ? languageLines : []),
    `Majority baseline: ${formatF1Scores(baseline)}.`,
    ...formatLabelTable(validation),
  ];
}

function formatLabelTable({ labels }: ClassifierValidation): string[] {
  const formatRow = (cells: string[], name: string) =>
    `${cells.map((cell) => cell.padStart(COLUMN_WIDTH)).join(" ")}  ${name}`;
  const rows = labels.map(({ label, precision, recall, f1, support, tooFewExamples }) =>
    formatRow(
      [...[precision, recall, f1].map(formatPercent), formatInteger(support)],
      tooFewExamples ? `${label} [too few examples to score]` : label,
    ),
  );
  return [formatRow(LABEL_TABLE_HEADINGS, "label"), ...rows];
}

function formatWordWeights({ wordWeights }: ClassifierSummary): string[] {
  const weights = wordWeights.flatMap(({ lang, weight }) => (weight < 1 ? `${lang} ${weight.toFixed(2)}` : []));
  if (weights.length === 0) return [];
  return [`Weight of word features, by how well they translate (at most 1): ${weights.join(", ")}.`];
}

function formatAdaptation({ adaptation, adaptedTo }: ClassifierSummary): string {
  const prefix = "Did not adapt to the documents to label";
  switch (adaptation) {
    case "adapted":
      return `Adapted to ${formatCount(adaptedTo, "document")} to label by self-training, which the scores do not include. --no-adapt turns this off.`;
    case "off":
      return `${prefix}, because of --no-adapt.`;
    case "multi-label":
      return `${prefix}: a multi-label classifier cannot self-train.`;
    case "too-few-documents":
      return `${prefix}: fewer than ${MIN_UNLABELLED_COUNT} have a known word. --adapt self-trains on any number.`;
    case "one-label-dominates":
      return `${prefix}: more than ${Math.round(100 * MAX_MAJORITY_FRACTION)}% get one label. --adapt self-trains regardless.`;
  }
}

function formatPastAdaptation({ adaptedTo }: ClassifierSummary): string {
  return adaptedTo > 0
    ? `Adapted to ${formatCount(adaptedTo, "unlabelled document")} when it was trained, and does not adapt again.`
    : "Not adapted to any unlabelled documents.";
}
