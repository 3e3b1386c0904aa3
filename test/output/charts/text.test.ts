import * as fc from "fast-check";
import { expect, test } from "vitest";
import { layOutLabels, measureText, wrapText } from "../../../lib/output/charts/text.js";

const PROPERTY_OPTIONS = { seed: 1, numRuns: 100 };

test("wrapping keeps every character, and no line exceeds the width", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab W-_/国ع "), maxLength: 120, size: "max" });
  const property = fc.property(text, fc.integer({ min: 20, max: 300 }), (input, width) => {
    const lines = wrapText(input, width);
    expect(lines.join("").replaceAll(" ", "")).toBe(input.replaceAll(" ", ""));
    expect(Math.max(...lines.map(measureText))).toBeLessThanOrEqual(width);
  });
  fc.assert(property, PROPERTY_OPTIONS);
});

test("labels stay distinct and within their lines, wherever they differ", () => {
  const part = fc.constantFrom("", "x", "y", "Regional Newspaper of the Far North ", "国".repeat(30));
  const labels = fc.uniqueArray(
    fc.array(part, { maxLength: 5 }).map((parts) => parts.join("").trim()),
    { maxLength: 6 },
  );
  const property = fc.property(labels, (inputs) => {
    const layouts = layOutLabels(inputs, 110, 2);
    expect(new Set(layouts.map((lines) => lines.join(""))).size).toBe(inputs.length);
    expect(layouts.filter(({ length }) => length > 2)).toEqual([]);
  });
  fc.assert(property, PROPERTY_OPTIONS);
});

test("labels with a long common prefix show the part where they differ", () => {
  const labels = ["North", "South"].map((edition) => `${"Frankfurter Allgemeine ".repeat(30)}${edition} Edition`);
  expect(layOutLabels([...labels, "Short"], 200, 1).flat()).toEqual([
    "Frankfurte… North Edition",
    "Frankfurte… South Edition",
    "Short",
  ]);
});
