import { join } from "node:path";
import { expect, test } from "vitest";
import { importMallet, train } from "../../lib/index.js";
import { argmax, generateCorpus } from "../support/corpora.ts";
import { createTempDirectory, createTempPath } from "../support/files.ts";
import { importFixtureModel } from "../support/mallet.ts";

const HEADER = "#doc lang pos typeindex type topic\n";

function importText(state, options = {}) {
  return importMallet(join(createTempDirectory({ state }), "state"), { languages: ["en"], ...options });
}

test("an imported model infers raw text with MALLET's topic ids", async () => {
  const model = await importFixtureModel();
  const results = await model.infer([
    { id: "a b", lang: "en", text: "Rain, CLOUD and wind" },
    { lang: "de", text: "Straße" },
  ]);
  expect(results.map(({ known, topics }) => [known, argmax(topics)])).toEqual([
    [3, 2],
    [1, 1],
  ]);
});

test("a model imported from its own state has the same top words and likelihood", async () => {
  const [state, outputTopicKeys] = [createTempPath("state.gz"), createTempPath("keys")];
  const options = { topics: 4, iterations: 30, samples: 1, links: "id", state, outputTopicKeys };
  const original = await train(generateCorpus(), options);
  const imported = await importMallet(state, { languages: ["en", "de"], topicKeys: outputTopicKeys });
  expect(imported.topics({ top: 5 })).toEqual(original.topics({ top: 5 }));
  expect(imported.summary.logLikelihoodPerToken).toBeCloseTo(original.summary.logLikelihoodPerToken, 8);
});

test("the priors in the header of a train-topics state are used", async () => {
  const header = "#doc source pos typeindex type topic\n#alpha : 0.5 1.5 \n#beta : 0.02\n";
  const model = await importText(`${header}0 NA 0 0 cat 0\n1 NA 0 1 bank 1\n`);
  expect((await model.infer({ lang: "en", text: "" })).topics).toEqual([0.25, 0.75]);
});

test.each(["minutes 2024 03 board.txt", "a 0 0 b.txt", "report 1 2"])(
  "the source %j is not read as a token",
  async (source) => {
    const formatState = (path) =>
      `#doc source pos typeindex type topic\n0 ${path} 0 0 cat 0\n0 ${path} 1 1 won 0 3 away 1\n1 ${path} 0 1 won 0 3 away 1\n`;
    const [topic0, topic1] = (await importText(formatState(source))).topics({ top: 1 });
    expect([topic0.words.en[0].word, topic1.words.en[0].word]).toEqual(["cat", "won 0 3 away"]);
  },
);

test("a state without linked documents aligns no languages", async () => {
  const state = createTempPath("state.gz");
  const documents = generateCorpus().map((document) => ({ ...document, id: document.lang + document.id }));
  await train(documents, { method: "lda", topics: 4, iterations: 5, state });
  expect((await importMallet(state, { languages: ["en", "de"] })).summary.aligned).toEqual([["en"], ["de"]]);
});

test.each([
  ["no header", "0 0 0 0 cat 0\n", /state:1: expected "#doc lang/],
  ["a truncated line", `${HEADER}0 0 0 0 cat 0\n0 0 1 1 do`, /state:3: expected a token/],
  ["two surface forms for a word id", `${HEADER}0 0 0 0 cat 0\n0 0 1 0 dog 0`, /state:3: word 0 is both/],
  ["more languages than are named", `${HEADER}0 0 0 0 cat 0\n0 1 0 0 katze 0`, /has 2 languages/],
])("a state with %s is rejected", async (_, state, message) => {
  await expect(importText(state)).rejects.toThrow(message);
});

test("a state with a topic beyond the topic count is rejected", async () => {
  await expect(importText(`${HEADER}0 0 0 0 cat 2`, { topics: 2 })).rejects.toThrow(
    /has topic 2, expected less than 2/,
  );
});
