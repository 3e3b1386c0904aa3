import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { check, chooseTopics, loadModel, readCorpus, train } from "../../../lib/index.js";
import { generateCorpus, sum } from "../../support/corpora.ts";
import { getArticleNumber, measureTopicAgreement, selectLinkedArticles } from "../../support/example-news.ts";
import { createSpec, runExperiment } from "../../support/experiments.ts";
import { createTempDirectory, createTempPath, ROOT, runCli, toJsonLines } from "../../support/files.ts";
import { getFixturePath, importFixtureModel } from "../../support/mallet.ts";
import { countCorpusWords, countModelWords } from "../../support/warm-start.ts";

const articles = selectLinkedArticles("en", "de");
const [oldArticles, newArticles] = [true, false].map((isOld) =>
  articles.filter((article) => getArticleNumber(article) <= 100 === isOld),
);
const initModel = await train(oldArticles, {
  topics: 8,
  iterations: 100,
  stopwords: ["minister"],
  minTermDocuments: 2,
});
const getFirstWords = (model) => model.topics().map(({ words }) => words.en[0].word);

test.each([1, 2, 3])(
  "a chain of updates counts each document once, whichever it sees again (seed %i)",
  async (seed) => {
    const random = seedrandom(`${seed}`);
    // Each batch has words of its own, and the cutoff lets a word that was too rare in one batch enter with a later one.
    const documents = generateCorpus({ tuples: 100, seed: `${seed}` }).map((document, index) => ({
      ...document,
      tokens: [...document.tokens, `batch${Math.floor(index / 40)}`, `rare${index % 40}`],
    }));
    const omitRareWords = (counts) =>
      Object.entries(counts)
        .filter(([word]) => !word.startsWith("rare"))
        .sort();
    let model = await train(documents.slice(0, 40), { topics: 4, iterations: 20, minDocuments: 2 });
    const firstCounts = countModelWords(model, "de");
    for (let end = 80; end <= documents.length; end += 40) {
      const input = documents.slice(0, end).filter((_, index) => index >= end - 40 || random() < 0.6);
      model = await train(input, { initModel: model, iterations: 5 });
      expect(sum(Object.values(model.summary.warmStart.documents).map((counts) => counts.new))).toBe(40);
      expect(model.summary.languages.de.documents).toBe(end / 2);
      const expected = new Map(omitRareWords(countCorpusWords(documents.slice(0, end), "de")));
      for (const [word, count] of omitRareWords(countModelWords(model, "de"))) {
        expect(count, word).toBeLessThanOrEqual(expected.get(word));
        // Any other word may have lost the tokens of a batch in which it was too rare.
        if (word in firstCounts) expect(count, word).toBe(expected.get(word));
      }
    }
    const complete = await train(documents, { initModel: model, iterations: 5 });
    expect(complete.summary.warmStart.documents.de).toEqual({ known: 100, new: 0, absent: 0 });
    expect(countModelWords(complete, "de")).toEqual(countCorpusWords(documents, "de"));
  },
);

test("new documents in one language lose neither the other language nor the lexicon", async () => {
  const input = newArticles.filter(({ lang }) => lang === "de");
  const path = createTempPath("model.ctm");
  await (await train(input, { initModel })).save(path);
  const model = await loadModel(path);
  expect(model.summary.warmStart.documents).toEqual({
    en: { known: 0, new: 0, absent: oldArticles.length / 2 },
    de: { known: 0, new: input.length, absent: oldArticles.length / 2 },
  });
  expect(countModelWords(model, "en")).toEqual(countModelWords(initModel, "en"));
  expect(model.summary.languages.de.tokens).toBeGreaterThan(initModel.summary.languages.de.tokens);
  expect(await measureTopicAgreement(model)).toBeGreaterThan(0.8);
  const index = await model.index(oldArticles.filter(({ lang }) => lang === "en"));
  const query = oldArticles.find(({ lang }) => lang === "de");
  expect((await index.search({ lang: "de", text: query.text })).matches[0].id).toBe(query.id);
});

describe("stop words", () => {
  const mentionsWord = async (model, word) => {
    const path = createTempPath("model.ctm");
    await model.save(path);
    return new RegExp(`["\\n]${word}["\\n]`).test(readFileSync(path, "utf8"));
  };

  test.each([[articles], [newArticles]])("are inherited with the other options", async (input) => {
    const model = await train(input, { initModel });
    expect(model.summary.options).toEqual({ ...initModel.summary.options, iterations: model.summary.iterations });
    expect(await mentionsWord(model, "minister")).toBe(false);
  });

  test("that are added leave the whole file, which needs all the documents", async () => {
    const [word] = getFirstWords(initModel);
    expect(await mentionsWord(await train(articles, { initModel }), word)).toBe(true);
    expect(await mentionsWord(await train(articles, { initModel, stopwords: [word] }), word)).toBe(false);
    await expect(train(newArticles, { initModel, stopwords: [word] })).rejects.toThrow(
      /require all the init model's documents/,
    );
  });
});

test("a model of format version 1 keeps its text rules and its counts", async () => {
  const directory = join(ROOT, "test/fixtures/stored/0.1.0");
  const stored = await loadModel(join(directory, "model"));
  const documents = await Array.fromAsync(await readCorpus(join(directory, "stories.jsonl")));
  const getWordSets = (model) => model.topics({ top: 6 }).map(({ words }) => new Set(words.en.map(({ word }) => word)));
  let model = stored;
  for (const input of [documents.slice(0, 12), documents]) {
    model = await train(input, { initModel: model });
    expect(model.summary.options.textVersion).toBe(1);
    expect(countModelWords(model, "de")).toEqual(countModelWords(stored, "de"));
    expect(getWordSets(model)).toEqual(getWordSets(stored));
  }
  const blsaPath = join(directory, "blsa-model");
  await expect(train(documents, { initModel: blsaPath })).rejects.toThrow(/blsa does not support/);
  expect((await train(documents, { initModel: blsaPath, method: "auto" })).summary.method).toBe("doclink");
});

test("a model from MALLET counts its documents once, although it has no hashes", async () => {
  const imported = await importFixtureModel();
  const documents = ["en", "de"].flatMap((lang) =>
    readFileSync(getFixturePath(`${lang}.txt`), "utf8")
      .trim()
      .split("\n")
      .map((line, index) => ({ id: `d${index}`, lang, tokens: line.split(/\s+/).slice(2) })),
  );
  const model = await train(documents, {
    initModel: imported,
    builtinStopwords: false,
    maxDocumentShare: 1,
    minDocuments: 1,
  });
  expect(countModelWords(model, "de")).toEqual(countModelWords(imported, "de"));
  expect(model.summary.warmStart.topics.filter(({ changed }) => changed)).toEqual([]);
});

test.each([
  [articles, { topics: 9 }, /"topics" is 9, but the init model has 8/],
  [articles, { stem: false }, /"stem" is false, but the init model has true/],
  [articles, { initModel: {} }, /Expected a model from train or loadModel/],
  [articles, { initModel: 3 }, /"initModel" must be a model or its path/],
  [selectLinkedArticles("es"), {}, /has en and de, but the input has es/],
  [generateCorpus(), {}, /knows 0% of the "en" tokens/],
  [[], {}, /contains no documents/],
])("a conflict with the init model is an error (%#)", async (input, options, message) => {
  await expect(train(input, { initModel, ...options })).rejects.toThrow(message);
});

test("only train accepts the option", async () => {
  const message = /no option "initModel"/;
  await expect(check(articles, { initModel })).rejects.toThrow(message);
  await expect(chooseTopics(articles, { initModel })).rejects.toThrow(message);
  await expect(runExperiment(createSpec({ options: { initModel: "model.ctm" } }))).rejects.toThrow(message);
});

test("the CLI updates a model in place, and no other output may replace it", async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, "articles.jsonl"), toJsonLines(articles));
  await initModel.named({ 1: "Second" }).save(join(cwd, "nightly.ctm"));
  const args = ["train", "articles.jsonl", "--init-model", "nightly.ctm", "-o"];
  expect(runCli([...args, "other.ctm", "--state", "nightly.ctm"], { cwd }).stderr).toContain(
    "Cannot write nightly.ctm",
  );

  const { stdout } = runCli([...args, "nightly.ctm"], { cwd });
  expect(stdout).toContain(
    `en: ${newArticles.length / 2} new documents, ${oldArticles.length / 2} already in the model`,
  );
  expect(stdout).toMatch(/en +\d+\/10 0\.\d\d +de +\d+\/10 0\.\d\d +topic 1 Second/);
  expect(readFileSync(join(cwd, "nightly.ctm"), "latin1")).not.toContain("nightly");
  const model = await loadModel(join(cwd, "nightly.ctm"));
  expect(model.summary.warmStart.topics[1].name).toBe("Second");
  expect(model.summary.languages.en.vocabulary).toBeGreaterThan(initModel.summary.languages.en.vocabulary);
});
