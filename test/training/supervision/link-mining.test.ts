import { join } from "node:path";
import { expect, test } from "vitest";
import { readDictionary, train } from "../../../lib/index.js";
import { ROOT } from "../../support/files.ts";
import { splitNews } from "../../support/news.ts";

test("training mines links between documents without ids, and induces translations from them", async () => {
  const { trainingSet, testSet } = await splitNews();
  const documents = [...trainingSet, ...testSet]
    .filter(({ lang }) => lang === "en" || lang === "zh")
    .map(({ lang, text }) => ({ lang, text }));
  const [{ languages, pairs }] = await readDictionary(join(ROOT, "examples/dictionaries/en-zh.tsv"));
  const dictionary = { languages, pairs: pairs.filter(([word]) => word !== "rocket") };
  const translateRocket = async (model) =>
    (await model.lexicon({ from: "en", to: "zh", words: "rocket" }))[0].translations;

  const withMining = await train(documents, { dictionary, iterations: 1 });
  expect(withMining.summary.reason).toMatch(/found (9\d|1[01]\d) likely translations/);
  expect((await translateRocket(withMining))[0].word).toBe("火箭");
  const withoutMining = await train(documents, { dictionary, iterations: 1, learnLinks: false });
  expect(await translateRocket(withoutMining)).toEqual([]);
});
