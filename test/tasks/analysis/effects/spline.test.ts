import { expect, test } from "vitest";
import { createSplineBasis } from "../../../../lib/tasks/analysis/effects/spline.js";

test("the basis interpolates as SciPy's natural CubicSpline does", () => {
  const evaluateBasis = createSplineBasis([0, 1, 3, 7, 8]);
  const interpolate = (value) =>
    evaluateBasis(value).reduce((total, weight, knot) => total + weight * [2, -1, 4, 0, 5][knot], 0);
  expect([0, 0.5, 2, 5, 7.5, 8].map(interpolate)).toEqual(
    [2.0, 0.0569349, 0.9195205, 1.260274, 2.1558219, 5.0].map((expected) => expect.closeTo(expected, 6)),
  );
});
