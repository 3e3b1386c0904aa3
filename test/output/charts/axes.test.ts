import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createLinearAxis, createTimeAxis } from "../../../lib/output/charts/axes.js";
import { measureWidest } from "../../../lib/output/charts/text.js";

const PROPERTY_OPTIONS = { seed: 1, numRuns: 300 };
const LENGTH = fc.integer({ min: 130, max: 900 });

function expectLegibleAxis({ domain: [min, max], ticks, tickFormat }, values, length) {
  expect(values.concat(ticks).filter((value) => value < min || value > max)).toEqual([]);
  const labels = ticks.map(tickFormat);
  expect(new Set(labels).size).toBe(Math.max(2, ticks.length));
  const distances = ticks.slice(1).map((tick, index) => (length * (tick - ticks[index])) / (max - min));
  expect(Math.min(...distances)).toBeGreaterThan(measureWidest(labels));
}

test("a linear axis covers its values, with distinct labels that do not overlap", () => {
  const values = fc.array(fc.integer({ min: -999, max: 999 }), { minLength: 1, maxLength: 3 });
  const property = fc.property(values, fc.integer({ min: -4, max: 1 }), LENGTH, (integers, exponent, length) => {
    const scaled = integers.map((value) => value * 10 ** exponent);
    expectLegibleAxis(createLinearAxis(scaled, length, "horizontal"), scaled, length);
  });
  fc.assert(property, PROPERTY_OPTIONS);
});

test("so does a time axis", () => {
  const property = fc.property(fc.nat(20_000), fc.integer({ min: 1, max: 5000 }), LENGTH, (start, dayCount, length) => {
    const times = [start, start + dayCount].map((day) => day * 86_400_000);
    expectLegibleAxis(createTimeAxis(times, length, "day"), times, length);
  });
  fc.assert(property, PROPERTY_OPTIONS);
});
