import { expect, test } from "vitest";
import { applyComparability, applyCoverage } from "../../lib/experiments/designs.js";

test("comparability sets the number of links, and both languages keep the same size", () => {
  const ids = [...Array(21).keys()];
  const [first, second] = applyComparability(ids, ids, 0.3);
  expect([first.length, second.length, first.filter((id) => second.includes(id)).length]).toEqual([10, 10, 3]);
});

test("coverage draws nested samples that depend on the seed", () => {
  const samplePairs = (coverage, seed) => applyCoverage({ pairs: [...Array(200).keys()] }, coverage, seed).pairs;
  expect([0, 0.1, 1].map((coverage) => samplePairs(coverage, 1).length)).toEqual([0, 20, 200]);
  expect(samplePairs(0.4, 1)).toEqual(expect.arrayContaining(samplePairs(0.1, 1)));
  expect(samplePairs(0.1, 2)).not.toEqual(samplePairs(0.1, 1));
});
