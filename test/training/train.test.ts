import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { demo, readCorpus, train } from "../../lib/index.js";
import { argmax, generateCorpus, getTheme, sum } from "../support/corpora.ts";
import { createTempPath, NEWS_FILES } from "../support/files.ts";
import { listVocabulary } from "../support/topics.ts";

describe.each(["native", "reference"])("the %s engine", (engine) => {
  test("gives each theme the same topic in every language, even if some translations are missing", async () => {
    const documents = generateCorpus({ languages: ["en", "de", "sw"] }).filter((_, index) => index % 7 !== 0);
    const model = await train(documents, { engine, topics: 4, iterations: 100, alpha: 1, beta: 1 });
    const themesByTopic = model.topics({ top: 5 }).map(({ words }) => {
      const topWords = Object.values(words).flat();
      return [...new Set(topWords.map(({ word }) => getTheme(word)))];
    });
    expect(themesByTopic.sort()).toEqual([[0], [1], [2], [3]]);
    expect(model.summary).toMatchObject({ method: "doclink", aligned: [["de", "sw", "en"]] });
  });

  test("does not block the event loop, and stops when its signal is aborted", async () => {
    const controller = new AbortController();
    const reports = [];
    let tickCount = 0;
    const timer = setInterval(() => ++tickCount === 20 && controller.abort(), 5);
    const training = train(generateCorpus(), {
      engine,
      iterations: 1e9,
      signal: controller.signal,
      onProgress: (progress) => reports.push(progress),
    });
    await expect(training).rejects.toMatchObject({ name: "AbortError", code: "ABORTED" });
    clearInterval(timer);
    expect(reports[0].phase).toBe("read");
  });

  test("writes a state in MALLET's format that agrees with the model", async () => {
    const state = createTempPath("state.gz");
    const documents = [
      { id: "a", lang: "en", tokens: ["cat", "dog", "cat"] },
      { id: "b", lang: "en", tokens: [] },
      { id: "b", lang: "de", tokens: ["zwei worte"] },
      { id: "a", lang: "de", tokens: ["hund", "katze", "katze"] },
    ];
    const model = await train(documents, { engine, method: "doclink", topics: 3, iterations: 9, samples: 1, state });
    const [header, ...lines] = gunzipSync(readFileSync(state)).toString().trimEnd().split("\n");
    expect(header).toBe("#doc lang pos typeindex type topic");
    expect(lines.map((line) => line.slice(0, -2))).toEqual([
      "0 0 0 0 cat",
      "0 0 1 1 dog",
      "0 0 2 0 cat",
      "0 1 0 1 hund",
      "0 1 1 0 katze",
      "0 1 2 0 katze",
      "1 1 0 2 zwei_worte",
    ]);
    for (const { topic, share } of model.topics()) {
      expect(share * 7).toBeCloseTo(lines.filter((line) => line.endsWith(` ${topic}`)).length);
    }
  });
});

test("both engines reach the same likelihood", async () => {
  const documents = await Array.fromAsync(await readCorpus(NEWS_FILES));
  // A single run can converge to a worse local optimum.
  const findBestLikelihood = async (engine) => {
    const runs = [1, 2, 3, 4].map((seed) => train(documents, { engine, seed, topics: 7, iterations: 150 }));
    return Math.max(...(await Promise.all(runs)).map(({ summary }) => summary.logLikelihoodPerToken));
  };
  expect(Math.abs((await findBestLikelihood("native")) - (await findBestLikelihood("reference")))).toBeLessThan(0.02);
});

test("the demo finds a topic for each label of the news, in all four languages", async () => {
  const results = await (await demo()).infer(await readCorpus(NEWS_FILES));
  const topicByLabel = new Map(
    results.filter(({ labels }) => labels.length === 1).map(({ labels, topics }) => [labels[0], argmax(topics)]),
  );
  expect(new Set(topicByLabel.values()).size).toBe(7);
  const correct = results.filter(({ labels, topics }) =>
    labels.some((label) => topicByLabel.get(label) === argmax(topics)),
  );
  expect(correct.length / results.length).toBeGreaterThan(0.97);
});

test("progress is reported for each phase, up to the last sweep", async () => {
  const reports = [];
  await train(generateCorpus(), { iterations: 70, onProgress: (progress) => reports.push(progress) });
  expect([...new Set(reports.map(({ phase }) => phase))]).toEqual(["read", "prepare", "train"]);
  expect(reports.at(-1)).toMatchObject({ done: 70, total: 70, secondsLeft: 0 });
  expect(reports.at(-1).tokensPerSecond).toBeGreaterThan(0);
});

test("any small tokenized corpus gives normalized distributions, and keeps every token", async () => {
  const token = fc.constantFrom("The", "the", "7", "a", "__proto__", "constructor", "经济");
  const corpus = fc.array(fc.array(token, { maxLength: 12 }), { maxLength: 8 });
  const property = fc.asyncProperty(corpus, fc.constantFrom(1, 2, 17), async (tokenLists, topics) => {
    const documents = [["x"], ...tokenLists].map((tokens) => ({ lang: "en", tokens }));
    const model = await train(documents, { topics, iterations: 60 });
    const allTokens = documents.flatMap(({ tokens }) => tokens);
    expect(model.summary.languages.en).toEqual({
      documents: documents.length,
      tokens: allTokens.length,
      vocabulary: new Set(allTokens).size,
    });
    expect(listVocabulary(model, "en")).toEqual(new Set(allTokens));
    expect(sum(model.topics().map(({ share }) => share))).toBeCloseTo(1);
    for (const { topics } of await model.infer(documents)) expect(sum(topics)).toBeCloseTo(1, 12);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("languages without supervision are rejected, unless the method is lda", async () => {
  const documents = generateCorpus().map(({ lang, tokens }) => ({ lang, tokens }));
  await expect(train(documents)).rejects.toMatchObject({ code: "NO_BRIDGE" });
  expect((await train(documents, { method: "lda", iterations: 1 })).summary.aligned).toEqual([["en"], ["de"]]);
});
