import { expect, test } from "vitest";
import { computeCorrelation, computeMeanAndStdDev } from "../../../lib/core/math/statistics.js";

test("correlation is Pearson's, and undefined for a constant series", () => {
  expect(computeCorrelation([1, 2, 3], [1, 3, 2])).toBeCloseTo(0.5, 12);
  expect(computeCorrelation([0.1, 0.1, 0.1], [1, 3, 2])).toBeUndefined();
});

test("the standard deviation is that of a sample, and absent for a single value", () => {
  expect(computeMeanAndStdDev([1, 3, 5])).toEqual({ mean: 3, deviation: 2 });
  expect(computeMeanAndStdDev([1])).toEqual({ mean: 1 });
});
