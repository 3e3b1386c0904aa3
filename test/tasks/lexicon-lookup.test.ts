import { expect, test } from "vitest";
import { train } from "../../lib/index.js";
import { trainNewsModel } from "../support/news.ts";

const { model, trainingSet } = await trainNewsModel();

test("the lexicon translates any surface form of a word", async () => {
  const entries = await model.lexicon({ from: "de", to: "Spanish", top: 1, words: ["Raketen", "KRANKENHAUS", "Quux"] });
  const bestTranslations = entries.map(({ translations }) => translations[0]?.word);
  expect(bestTranslations).toEqual(["cohete", expect.stringMatching(/^hospital/), undefined]);
});

test("the lexicon translates dictionary words that are not in the corpus", async () => {
  const pairs = [
    ["aardvark", "Erdferkel"],
    ["rain", "Regen"],
  ];
  const dictionaryModel = await train(trainingSet, { iterations: 1, dictionary: { languages: ["en", "de"], pairs } });
  expect(await dictionaryModel.lexicon({ from: "en", to: "de", words: "aardvarks" })).toEqual([
    { word: "aardvarks", translations: [{ word: "erdferkel", score: 1 }] },
  ]);
});
