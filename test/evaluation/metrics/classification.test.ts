import { beforeAll, expect, test } from "vitest";
import { evaluate } from "../../../lib/index.js";
import { rotateTopics, TEST_DOCUMENTS, TRAINING_DOCUMENTS, trainEvaluationModel } from "../../support/evaluation.ts";

let model;
beforeAll(async () => {
  model = await trainEvaluationModel();
});

test("separable topics give a micro-F1 of 1, and permuting the topics of one language gives 0", async () => {
  const getScores = async (topics, options) =>
    (await evaluate(topics, { test: TEST_DOCUMENTS, ...options })).classification.map(({ microF1 }) => microF1);
  expect(await getScores(model)).toEqual([1, 1]);
  expect(await getScores(rotateTopics(model, ["de"]), { train: TRAINING_DOCUMENTS })).toEqual([0, 0]);
});

test("translations of the examples cause a warning, but equal row numbers alone do not", async () => {
  const getWarnings = async (train, test) => (await evaluate(model, { train, test })).warnings;
  const selectLanguage = (lang, documents) => documents.filter((document) => document.lang === lang);
  const numbered = TEST_DOCUMENTS.map((document) => ({ ...document, id: document.id.slice(1) }));
  expect(await getWarnings(numbered, numbered)).toEqual(Array(2).fill(expect.stringContaining("40 of 40")));
  expect(await getWarnings(selectLanguage("en", TEST_DOCUMENTS), selectLanguage("de", TEST_DOCUMENTS))).toHaveLength(1);
  expect(await getWarnings(selectLanguage("en", numbered), selectLanguage("de", numbered))).toEqual([]);
  expect(await getWarnings(TRAINING_DOCUMENTS, TEST_DOCUMENTS)).toEqual([]);
});
