// Updates whose input lacks some documents of the init model.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { evaluate, loadModel, readCorpus, train } from "../../../lib/index.js";
import { generateCorpus } from "../../support/corpora.ts";
import { getArticleNumber, selectLinkedArticles } from "../../support/example-news.ts";
import { createTempPath, ROOT } from "../../support/files.ts";
import { countModelWords } from "../../support/warm-start.ts";

const OPTIONS = { topics: 4, iterations: 20 };
const articles = selectLinkedArticles("en");
const [oldArticles, newArticles] = [true, false].map((isOld) =>
  articles.filter((article) => getArticleNumber(article) <= 100 === isOld),
);
const initModel = await train(oldArticles, OPTIONS);

async function saveAndLoad(model) {
  const path = createTempPath("model.ctm");
  await model.save(path);
  return loadModel(path);
}

test("copies of a known document erase no tokens of the absent ones", async () => {
  const copies = Array.from({ length: 30 }, (_, index) => ({ ...oldArticles[0], id: `copy ${index}` }));
  const model = await train(copies, { initModel });
  expect(countModelWords(model, "en")).toMatchObject(countModelWords(initModel, "en"));
});

// The larger input reveals the footer by itself, so that both searches find it.
test.each([2, 50])("a footer of the init model is removed from %i new documents", async (count) => {
  const footer = "\nSubscribe to the quarterly newsletter for exclusive vouchers and discounts.";
  const addFooter = (article) => ({ ...article, text: article.text + footer });
  const first = await train(articles.slice(50).map(addFooter), { ...OPTIONS, minDocuments: 1 });
  const input = articles.slice(0, count);
  const [model, expected] = await Promise.all(
    [input.map(addFooter), input].map((documents) => train(documents, { initModel: first })),
  );
  expect(countModelWords(model, "en")).toEqual(countModelWords(expected, "en"));
});

test("evaluate recognizes carried documents that have words of a later update", async () => {
  const [heldOut, ...added] = newArticles;
  const model = await saveAndLoad(await train(added, { initModel }));
  expect(model.summary.languages.en.vocabulary).toBeGreaterThan(initModel.summary.languages.en.vocabulary);
  const { test: counts } = await evaluate(model, { test: [heldOut, ...added, ...oldArticles] });
  expect(counts).toEqual({ documents: 1, seenInTraining: articles.length - 1 });
});

test("updates of a format version 1 model add each new document once", async () => {
  const directory = join(ROOT, "test/fixtures/stored/0.1.0");
  const stories = await Array.fromAsync(await readCorpus(join(directory, "stories.jsonl")));
  const story = stories.find(({ lang }) => lang === "de");
  const createDocument = (copyCount) => ({ lang: "de", text: `${story.text} `.repeat(copyCount) });
  let model = await loadModel(join(directory, "model"));
  const getTokenCount = () => model.summary.languages.de.tokens;
  const update = async (input) => {
    const before = getTokenCount();
    model = await saveAndLoad(await train(input, { initModel: model }));
    return getTokenCount() - before;
  };
  const storyTokenCount = (await update([createDocument(2)])) / 2;
  expect(storyTokenCount).toBeGreaterThan(0);
  expect(await update([createDocument(3)])).toBe(3 * storyTokenCount);
  expect(await update([story, createDocument(2)])).toBe(0);
});

describe.each(["doclink", "voclink"])("an edited %s model", (method) => {
  const documents = generateCorpus({ tuples: 100 });
  const words = new Set(documents.flatMap(({ lang, tokens }) => (lang === "en" ? tokens : [])));
  const dictionary = { languages: ["en", "de"], pairs: Array.from(words, (word) => [word, word.replace("en", "de")]) };

  test("keeps its token count and its record of edits in a rolling window", async () => {
    const first = await train(documents, { ...OPTIONS, method, dictionary });
    const edited = await saveAndLoad(first.edit({ merge: [[0, 2]] }).edit({ drop: [0] }));
    const model = await train(documents.slice(100), { initModel: edited });
    expect(model.summary.languages.de.tokens).toBe(first.summary.languages.de.tokens);
    expect(model.summary.edits).toEqual(edited.summary.edits);
  });
});
