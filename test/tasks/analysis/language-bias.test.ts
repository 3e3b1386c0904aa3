import { join } from "node:path";
import { expect, test } from "vitest";
import { readSplitDictionary, readTuples, SPLITS } from "../../../bench/support/splits.js";
import { train } from "../../../lib/index.js";
import { DATA_DIRECTORY } from "../../support/files.ts";

/** Returns the number of unmarked topics whose intervals are disjoint in the two groups. */
function countDifferences([first, second]) {
  const areDisjoint = (a, b) => a.low > b.high || b.low > a.high;
  return first.topics.filter((estimate) => !estimate.mark && areDisjoint(estimate, second.topics[estimate.topic]))
    .length;
}

test("exact translations do not differ by language under a dictionary-only model", { tags: "corpora" }, async () => {
  const [directory, languages] = SPLITS.test.libre;
  const pairs = await readTuples(languages.map((lang) => join(DATA_DIRECTORY, directory, `${lang}.jsonl.gz`)));
  const dictionary = await readSplitDictionary(DATA_DIRECTORY, SPLITS.test.libre);
  const disjointHalves = pairs.map((pair, index) => pair[index % 2]);
  const model = await train(disjointHalves, { topics: 20, dictionary });

  // The negative control: estimated alone, the languages differ.
  const alone = await Promise.all([0, 1].map((index) => model.prevalence(pairs.map((pair) => pair[index]))));
  expect(countDifferences(alone.map(({ groups }) => groups[0]))).toBeGreaterThan(0);
  for (const documents of [pairs.flat(), pairs.flat().map(({ id, ...document }) => document)]) {
    expect(countDifferences((await model.prevalence(documents, { by: "lang" })).groups)).toBe(0);
    const { effects } = await model.effects(documents, { covariates: "lang" });
    const pValues = effects.filter(({ term, mark }) => term === "lang=km" && !mark).map(({ pValue }) => pValue);
    expect(pValues.length).toBeGreaterThan(5);
    expect(Math.min(...pValues)).toBeGreaterThan(0.05);
  }
});
