import { expect, test } from "vitest";
import { digamma, inverseDigamma, logGamma } from "../../lib/reference/gamma.js";

test("the gamma functions match known values", () => {
  expect(logGamma(0.5)).toBeCloseTo(Math.log(Math.PI) / 2, 11);
  expect(logGamma(13)).toBeCloseTo(Math.log(479_001_600), 11);
  expect(digamma(1)).toBeCloseTo(-0.5772156649015329, 11);
});

test.each([1e-6, 0.1, 0.6, 3, 1e5])("inverseDigamma inverts digamma at %d", (x) => {
  expect(inverseDigamma(digamma(x)) / x).toBeCloseTo(1, 9);
});
