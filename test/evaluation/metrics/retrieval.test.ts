import { beforeAll, expect, test } from "vitest";
import { getExecutionContext, loadBinding } from "../../../lib/core/binding.js";
import { evaluate, readCorpus, train } from "../../../lib/index.js";
import { mean, TEST_DOCUMENTS, trainEvaluationModel } from "../../support/evaluation.ts";
import { NEWS_FILES } from "../../support/files.ts";

let themeModel;
beforeAll(async () => {
  themeModel = await trainEvaluationModel();
});

test("retrieval by topics equals ranking by Hellinger distance", async () => {
  // Each document gets some tokens of another, so that documents of one theme differ in their proportions.
  const documents = TEST_DOCUMENTS.map((document, index) => {
    const offset = 2 * (index >> 3);
    return {
      ...document,
      tokens: [...document.tokens, ...TEST_DOCUMENTS[(index + offset) % 80].tokens.slice(0, offset)],
    };
  });
  const inferred = await themeModel.infer(documents);
  const getDistance = (a, b) => Math.hypot(...a.topics.map((p, topic) => Math.sqrt(p) - Math.sqrt(b.topics[topic])));
  const hits = inferred.map((query) => {
    const candidates = inferred.filter(({ lang }) => lang !== query.lang);
    return candidates.sort((a, b) => getDistance(query, a) - getDistance(query, b))[0].id === query.id;
  });
  const [{ byTopics, links }] = (await evaluate(themeModel, { test: documents })).retrieval;
  expect(links).toBe(40);
  expect(byTopics).toBeCloseTo(mean(hits), 12);
});

test("tied candidates score at chance", async () => {
  const proportions = new Float64Array(5 * 2).fill(0.5);
  const precision = await loadBinding().computeHellingerPrecision(proportions, proportions, 2, getExecutionContext());
  expect(precision).toBeCloseTo(1 / 5, 12);
});

test("retrieval by search equals searching the raw text", async () => {
  const [en, de] = await Promise.all(
    NEWS_FILES.slice(0, 2).map(async (path) => Array.fromAsync(await readCorpus(path))),
  );
  const model = await train([...en.slice(0, 20), ...de.slice(0, 20)], { topics: 5, iterations: 30, method: "doclink" });
  const [english, german] = [en.slice(20), de.slice(20)];
  const measurePrecision = async (queries, targets) => {
    const results = await (await model.index(targets)).search(queries, { top: 1 });
    return mean(results.map(({ id, matches }) => matches[0]?.id === id));
  };
  const expected = mean([await measurePrecision(english, german), await measurePrecision(german, english)]);
  expect(expected).toBeLessThan(1);
  expect((await evaluate(model, { test: [...english, ...german] })).retrieval[0].bySearch).toBe(expected);
});
