import { expect, test } from "vitest";
import { readCorpus, train } from "../../../lib/index.js";
import { NEWS_FILES } from "../../support/files.ts";
import { listVocabulary } from "../../support/topics.ts";

const SHORT_RUN = { topics: 3, iterations: 5 };

test("topics show surface forms, and exclude stop words, numbers and rare words", async () => {
  const words = listVocabulary(await train(await readCorpus(NEWS_FILES[0]), SHORT_RUN), "en");
  expect(["economy", "inflation", "voters"].filter((word) => !words.has(word))).toEqual([]);
  expect([...words].filter((word) => /^(the|economi|inflat|\d+)$/.test(word))).toEqual([]);
});

test("the user's stop words are dropped with their inflections, and only in their own language", async () => {
  const corpus = await readCorpus(NEWS_FILES.slice(0, 2));
  const model = await train(corpus, { ...SHORT_RUN, stopwords: { EN: ["Voter", "film"] } });
  const englishWords = listVocabulary(model, "en");
  expect(["voter", "voters", "film", "films"].filter((word) => englishWords.has(word))).toEqual([]);
  expect(listVocabulary(model, "de")).toContain("film");
});

test("the most frequent words are dropped in a language that has no stop list", async () => {
  const documents = await Array.fromAsync(await readCorpus(NEWS_FILES[0]), ({ text }) => ({ lang: "xx", text }));
  const words = listVocabulary(await train(documents, SHORT_RUN), "xx");
  expect(["the", "of", "and", "for"].filter((word) => words.has(word))).toEqual([]);
  expect(words).toContain("inflation");
});

test("tokenized input is preprocessed only by the options that are set", async () => {
  const documents = [{ lang: "en", tokens: ["The", "Banks", "bank", "bank", "7"] }];
  expect(listVocabulary(await train(documents, { ...SHORT_RUN, preset: "hao-paul" }), "en").size).toBe(4);
  const textOptions = { foldCase: true, stem: true, builtinStopwords: true, dropNumbers: true };
  expect(listVocabulary(await train(documents, { ...SHORT_RUN, ...textOptions }), "en")).toEqual(new Set(["bank"]));
});

test("a preset applies the paper's settings, except for the options that are set", async () => {
  const corpus = await readCorpus(NEWS_FILES[0]);
  const model = await train(corpus, { preset: "hao-paul", topics: 4 });
  const unfiltered = await train(corpus, { ...SHORT_RUN, minDocuments: 1, maxDocumentShare: 1, phrases: false });
  expect(model.summary.options).toMatchObject({
    topics: 4,
    iterations: 1000,
    learnPriors: false,
    inference: "sampled",
  });
  expect(model.summary.languages.en.vocabulary).toBe(unfiltered.summary.languages.en.vocabulary - 100);
});
