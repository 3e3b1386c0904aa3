// Precision, recall and F1 of predicted labels.
import { mean } from "../../core/math/statistics.js";

/** Returns `2TP / (2TP + FP + FN)`, pooled over all labels. With one label per document, this is the accuracy. */
export function computeMicroF1<Label>(expected: Label[][], predicted: Label[][]): number {
  const truePositiveCount = expected.reduce(
    (count, labels, row) => count + predicted[row].filter((label) => labels.includes(label)).length,
    0,
  );
  return (2 * truePositiveCount) / Math.max(1, expected.flat().length + predicted.flat().length);
}

/** The scores of a set of predictions, from 0 to 1. */
export interface F1Scores {
  /** The mean F1 of the labels that the documents have. A rare label counts as much as a frequent one. */
  macroF1: number;
  /** F1 pooled over labels, which frequent labels dominate. With one label per document, this is the accuracy. */
  microF1: number;
}

/** The scores of one label. A ratio whose denominator is 0 is 0. */
export interface LabelScore {
  precision: number;
  recall: number;
  f1: number;
  /** The number of documents that have the label. */
  support: number;
  /** The number of documents for which the label was predicted. */
  predicted: number;
}

/** Returns the scores of each label that occurs in `expected`. */
export function computeLabelScores<Label>(expected: Label[][], predicted: Label[][]): Map<Label, LabelScore> {
  const supports = countLabels(expected);
  const predictedCounts = countLabels(predicted);
  const truePositiveCounts = countLabels(
    predicted.map((labels, row) => labels.filter((label) => expected[row].includes(label))),
  );
  return new Map(
    Array.from(supports, ([label, support]) => {
      const truePositiveCount = truePositiveCounts.get(label) ?? 0;
      const predictedCount = predictedCounts.get(label) ?? 0;
      const precision = truePositiveCount / Math.max(1, predictedCount);
      const f1 = (2 * truePositiveCount) / (support + predictedCount);
      return [label, { precision, recall: truePositiveCount / support, f1, support, predicted: predictedCount }];
    }),
  );
}

export function computeF1Scores<Label>(expected: Label[][], predicted: Label[][]): F1Scores {
  const macroF1 = mean(Array.from(computeLabelScores(expected, predicted).values(), ({ f1 }) => f1));
  return { macroF1, microF1: computeMicroF1(expected, predicted) };
}

/** Returns the number of `rows` that have each label. */
export function countLabels<Label>(rows: Label[][]): Map<Label, number> {
  const counts = new Map<Label, number>();
  for (const labels of rows) for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}
