// What a classifier reports about itself: how it was trained, its scores, and their limits.
import { formatCount, formatValue } from "../../core/format.js";
import { mean, sum } from "../../core/math/statistics.js";
import type { F1Scores, LabelScore } from "./scores.js";

/** How a classifier was trained, and how well it scores. */
export interface ClassifierSummary {
  /** The labels that the classifier can predict, sorted. */
  labels: string[];
  multiLabel: boolean;
  features: "both" | "topics" | "words";
  balance: boolean;
  cost: number;
  /** The number of labelled training documents. */
  examples: number;
  /** Whether the classifier self-trained on `adaptTo`, or else why not. */
  adaptation: "adapted" | "off" | "multi-label" | "too-few-documents" | "one-label-dominates";
  /** The number of unlabelled documents used for self-training. */
  adaptedTo: number;
  /**
   * For each language with few examples or none, the weight of the word features against the topics, from 0 to 1. It
   * falls where words translate badly, and is 1 after self-training on the language or with `features: "words"`. Empty
   * with `features: "topics"` or `multiLabel`, and in a classifier that version 0.1.0 saved.
   */
  wordWeights: { lang: string; weight: number }[];
  /** The score that selected `cost`: `validation.macroF1`, or micro-F1 if `balance` is false. Absent if `cost` was set. */
  crossValidatedF1?: number;
  /** Absent if `cost` was set, and in a classifier that version 0.1.0 saved. */
  validation?: ClassifierValidation;
  /** What the scores do not show: the languages and labels that they say nothing about, and labels that always fail. */
  warnings: string[];
}

/** The scores of five-fold cross-validation on the examples, before any self-training. */
export interface ClassifierValidation extends F1Scores {
  /** The number of examples, not counting copies and translations. */
  distinctExamples: number;
  /** The scores of always predicting the most frequent label, and with `multiLabel` any that most examples have. */
  baseline: F1Scores;
  /** The scores of each label, in the order of `ClassifierSummary.labels`. */
  labels: (LabelScore & {
    label: string;
    /** True if the label has fewer than five examples, not counting copies and translations. Its scores are unreliable. */
    tooFewExamples: boolean;
  })[];
  /** The languages that the scores were measured on, each with its number of examples and its own scores. */
  languages: (F1Scores & { lang: string; examples: number })[];
  /** The languages that the classifier accepts, but that have few examples or none. The scores do not hold for them. */
  unmeasuredLanguages: string[];
}

/** A summary without the fields that are derived from the others. */
export type TrainingRecord = Omit<ClassifierSummary, "warnings">;

const MAX_LISTED_LABEL_COUNT = 10;

/** Returns the warnings about the scores. If `classifiedLanguages` is given, no other language gets one. */
export function listWarnings(record: TrainingRecord, classifiedLanguages?: ReadonlySet<string>): string[] {
  const { validation, crossValidatedF1, examples } = record;
  if (!validation) {
    if (crossValidatedF1 === undefined) return [];
    return [
      "The score holds only for the languages of the examples, and can hide a rare label that is always wrong. Train the classifier again to score each label.",
    ];
  }

  const warnings: string[] = [];
  const unmeasured = validation.unmeasuredLanguages.filter((lang) => classifiedLanguages?.has(lang) ?? true);
  if (unmeasured.length > 0) {
    const measured = validation.languages.flatMap(({ lang }) =>
      validation.unmeasuredLanguages.includes(lang) ? [] : lang,
    );
    warnings.push(
      `The scores were measured on ${measured.join(", ")}, and do not hold for ${unmeasured.join(", ")}. Other languages usually score lower: add labelled examples in a language to measure it.`,
    );
  }
  const unscored = validation.labels.filter(({ tooFewExamples }) => tooFewExamples);
  if (unscored.length > 0) {
    warnings.push(`Too few distinct examples to score ${formatLabels(unscored)}. Add examples, or merge rare labels.`);
  }
  const scored = validation.labels.filter(({ tooFewExamples }) => !tooFewExamples);
  const alwaysWrong = scored.filter(({ recall }) => recall === 0);
  if (alwaysWrong.length > 0) {
    warnings.push(`Cross-validation found no example of ${formatLabels(alwaysWrong)}.`);
  }
  if (scored.length >= 2 && !isAboveChance(scored, examples, validation.distinctExamples)) {
    warnings.push("The scores are not clearly above those of random predictions. Check the labels, or add examples.");
  }
  return warnings;
}

function formatLabels(scores: { label: string }[]): string {
  const names = scores.slice(0, MAX_LISTED_LABEL_COUNT).map(({ label }) => formatValue(label));
  const suffix = scores.length > names.length ? ", ..." : "";
  return `${formatCount(scores.length, "label")}: ${names.join(", ")}${suffix}`;
}

/** Whether the macro-F1 is two standard errors above that of the same predictions in random order. */
function isAboveChance(scores: LabelScore[], exampleCount: number, distinctCount: number): boolean {
  const chanceScores = scores.map(({ support, predicted }) => {
    // The number of true positives is hypergeometric.
    const expectedCount = (support * predicted) / exampleCount;
    const variance = expectedCount * (1 - support / exampleCount) * (1 - predicted / exampleCount);
    const scale = 2 / (support + predicted);
    return { f1: scale * expectedCount, variance: scale ** 2 * variance };
  });
  // Labels compete for documents, which at most doubles the variance of the sum. Copies multiply it too.
  const varianceFactor = (2 * exampleCount) / distinctCount;
  const standardError = Math.sqrt(varianceFactor * sum(chanceScores.map(({ variance }) => variance))) / scores.length;
  return mean(scores.map(({ f1 }) => f1)) > mean(chanceScores.map(({ f1 }) => f1)) + 2 * standardError;
}
