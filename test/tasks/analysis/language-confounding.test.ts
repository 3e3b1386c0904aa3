import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { isConfoundedWithLanguage } from "../../../lib/tasks/analysis/language-confounding.js";
import { range } from "../../support/oracle.ts";

test.each([
  ["each group has one language", "2,0 0,1", true],
  ["one group of many has one language", "50,50 50,50 50,50 40,0", true],
  ["the mixes differ significantly", "70,30 45,55", true],
  ["the same mixes differ by chance", "7,3 4,6", false],
  ["the difference is significant but small", "51000,49000 49000,51000", false],
  ["a small group has the only document of a language", "500,0 500,0 14,1", false],
  ["there is one group", "5,0", false],
  ["there is one language", "5,0 7,0", false],
])("%s: %s is confounded: %s", (_, table, expected) => {
  const counts = table.split(" ").map((row) => row.split(",").map(Number));
  expect(isConfoundedWithLanguage(counts)).toBe(expected);
});

test.each([
  [2, 30],
  [12, 10],
  [200, 2],
])("%i groups of %i documents in random languages are rarely confounded", (groupCount, groupSize) => {
  const random = seedrandom(`confounding ${groupCount}`);
  const sampleGroup = () => {
    const counts = [0, 0, 0];
    for (const draw of range(groupSize).map(random)) counts[[0.6, 0.97, 1].findIndex((bound) => draw < bound)]++;
    return counts;
  };
  const confoundedCount = range(500).filter(() => isConfoundedWithLanguage(range(groupCount).map(sampleGroup))).length;
  expect(confoundedCount).toBeLessThanOrEqual(10);
});
