import { expect, test } from "vitest";
import { evaluate } from "../../../lib/index.js";
import { sum } from "../../support/corpora.ts";
import { mean, TEST_DOCUMENTS, trainEvaluationModel } from "../../support/evaluation.ts";

/** The first half of a document of 25 tokens. */
const OBSERVED_LENGTH = 13;

test("perplexity equals document completion computed through the public API", async () => {
  const model = await trainEvaluationModel();
  const documents = TEST_DOCUMENTS.filter(({ lang }) => lang === "en");
  const wordDistributions = model.topics({ top: 1000 }).map(({ words: { en } }) => {
    const unlistedCount = model.summary.languages.en.vocabulary - en.length;
    const unlistedProbability = (1 - sum(en.map(({ probability }) => probability))) / unlistedCount;
    return (token) => en.find(({ word }) => word === token)?.probability ?? unlistedProbability;
  });
  const inferred = await model.infer(
    documents.map(({ lang, tokens }) => ({ lang, tokens: tokens.slice(0, OBSERVED_LENGTH) })),
  );
  const logProbabilities = documents.flatMap(({ tokens }, index) => {
    const theta = inferred[index].topics;
    const getProbability = (token) => sum(wordDistributions.map((phi, topic) => phi(token) * theta[topic]));
    return tokens.slice(OBSERVED_LENGTH).map((token) => Math.log(getProbability(token)));
  });

  const { perplexity } = await evaluate(model, { test: documents });
  expect(perplexity.en.tokens).toBe(logProbabilities.length);
  expect(perplexity.en.perplexity).toBeCloseTo(Math.exp(-mean(logProbabilities)), 3);
});
