import { expect, test } from "vitest";
import { computeF1Scores, computeLabelScores, computeMicroF1 } from "../../../lib/tasks/classification/scores.js";

test("micro-F1 pools true positives over labels", () => {
  expect(computeMicroF1([["a", "b"], ["c"]], [["a"], ["a", "c", "d"]])).toBeCloseTo((2 * 2) / (2 * 2 + 2 + 1));
  expect(computeMicroF1([], [])).toBe(0);
});

test("a label that is never predicted scores 0, and halves the macro-F1 of two labels", () => {
  const expected = [["a"], ["a"], ["a"], ["b"]];
  const predicted = expected.map(() => ["a"]);
  expect(Object.fromEntries(computeLabelScores(expected, predicted))).toEqual({
    a: { precision: 3 / 4, recall: 1, f1: 6 / 7, support: 3, predicted: 4 },
    b: { precision: 0, recall: 0, f1: 0, support: 1, predicted: 0 },
  });
  expect(computeF1Scores(expected, predicted)).toEqual({ macroF1: 3 / 7, microF1: 3 / 4 });
});
