import { join } from "node:path";
import { expect, test } from "vitest";
import { TopicModel } from "../../lib/api/model.js";
import { check, evaluate, loadModel, train } from "../../lib/index.js";
import { fitClassifier } from "../../lib/tasks/classification/fit.js";
import { generateCorpus, getTheme } from "../support/corpora.js";
import { createTempDirectory } from "../support/files.js";

const OPTIONS = { topics: 4, iterations: 20 };

const listLanguages = (count) => Array.from({ length: count }, (_, index) => `qd${String.fromCharCode(97 + index)}`);

function listStoredPairs(model) {
  const { languages, tables } = TopicModel.getData(model).getTerms();
  return tables.map(({ first, second }) => `${languages[first].rules.lang}-${languages[second].rules.lang}`);
}

/** Generates translations: a document has the same words in every language, each with the language's prefix. */
function generateTranslations(languages, tuples = 80, seed = "translations") {
  return generateCorpus({ languages: ["_"], tuples, length: 12, seed }).flatMap(({ id, tokens }) =>
    languages.map((lang) => ({ id: seed + id, lang, tokens: tokens.map((token) => lang + token.slice(1)) })),
  );
}

function createDictionary(first, second) {
  const words = Array.from({ length: 120 }, (_, index) => `${index % 4}_${index >> 2}`);
  return { languages: [first, second], pairs: words.map((word) => [first + word, second + word]) };
}

async function translateWord(model, from, to) {
  const [{ translations }] = await model.lexicon({ from, to, words: `${from}2_3` });
  return translations[0]?.word;
}

test("six languages store the 9 tables of two pivots, and the others are composed after saving, editing and updating", async () => {
  const languages = listLanguages(6);
  const model = await train(generateTranslations(languages), OPTIONS);
  const path = join(createTempDirectory(), "model.ctm");
  await model.save(path);
  const initModel = await loadModel(path);
  const updated = await train(generateTranslations(languages, 60, "update"), { initModel, iterations: 20 });
  expect(TopicModel.getData(initModel).getTerms().pivots).toEqual(TopicModel.getData(model).getTerms().pivots);
  for (const candidate of [model, initModel, await initModel.edit({ merge: [[0, 1]] }), updated]) {
    expect(listStoredPairs(candidate)).toHaveLength(9);
    const { pivots } = TopicModel.getData(candidate).getTerms();
    const [from, to] = languages.filter((_, index) => !pivots.includes(index));
    expect(await translateWord(candidate, from, to)).toBe(`${to}2_3`);
  }
});

test("a pair is stored if the pivots have little of its supervision, or if it has its own dictionary", async () => {
  const languages = listLanguages(6);
  const documents = [
    ...generateTranslations(languages),
    ...generateTranslations(languages.slice(0, 2), 300, "pivots"),
    ...generateTranslations(languages.slice(2, 4), 150, "pair"),
  ];
  const listOtherPairs = (model) => listStoredPairs(model).filter((pair) => !/qda|qdb/.test(pair));
  expect(listOtherPairs(await train(documents, OPTIONS))).toEqual(["qdc-qdd"]);

  const dictionary = ["qda", "qdb"].flatMap((pivot) => languages.slice(2).map((lang) => createDictionary(pivot, lang)));
  dictionary.push(createDictionary("qde", "qdf"));
  expect(listOtherPairs(await train(generateTranslations(languages), { ...OPTIONS, dictionary }))).toEqual(["qde-qdf"]);
});

test("among 20 languages, dictionaries are composed for a bounded number of pairs, which aligns them all", async () => {
  const languages = listLanguages(20);
  const dictionary = languages.map((lang) => createDictionary("qzz", lang));
  const documents = generateTranslations(languages);
  const { pairs, aligned, problems } = await check(documents, { ...OPTIONS, dictionary, links: "none" });
  expect(problems).toEqual([]);
  expect(pairs.filter((pair) => pair.dictionary).length).toBeLessThanOrEqual(3 * languages.length);
  expect(aligned).toEqual([languages]);
});

test("among 14 languages, evaluation scores the pairs of a pivot, and a classifier has the features of four", async () => {
  const languages = listLanguages(14);
  const documents = generateTranslations(languages, 60).map((document) => ({
    ...document,
    labels: [`theme${getTheme(document.tokens[0])}`],
  }));
  const model = await train(documents, OPTIONS);
  const test = generateTranslations(languages, 8, "test");
  const { retrieval, warnings } = await evaluate(model, { test });
  expect(retrieval.map((scores) => scores.languages)).toEqual(languages.slice(1).map((lang) => ["qda", lang]));
  expect(warnings).toEqual([expect.stringContaining("more than 12 aligned languages")]);

  const { baseModel } = await fitClassifier(TopicModel.getData(model), documents, { cost: 1 });
  expect(baseModel.featureSet.languages).toHaveLength(4);
  expect(baseModel.featureSet.languages).toEqual(expect.arrayContaining(TopicModel.getData(model).getTerms().pivots));
  const results = await (await model.classifier(documents, { cost: 1 })).classify(test);
  expect(results.map(({ labels }) => labels)).toEqual(test.map(({ tokens }) => [`theme${getTheme(tokens[0])}`]));
});
