import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { generateCorpus, sum } from "../../support/corpora.ts";
import { createTempPath } from "../../support/files.ts";
import { range } from "../../support/oracle.ts";

const computeCosine = (a, b) => sum(a.map((value, k) => value * b[k])) / Math.hypot(...a) / Math.hypot(...b);

describe("transfer strength", () => {
  const [TUPLE_COUNT, DOCUMENT_LENGTH, TOPIC_COUNT, LINK_WEIGHT] = [10, 8, 3, 0.5];
  /** The priors of the preset `hao-paul`. With its chi of 2, a document's pseudo-count is its length. */
  const [ALPHA, BETA] = [0.1, 0.01];

  const documents = generateCorpus({ tuples: TUPLE_COUNT, length: DOCUMENT_LENGTH, themes: 2 }).map((document) => ({
    ...document,
    tokens: document.tokens.map((token) => token.slice(0, 5)),
  }));
  const listWords = (code) => [
    ...new Set(documents.filter(({ lang }) => lang === code).flatMap(({ tokens }) => tokens)),
  ];
  const wordPairs = listWords("en")
    .slice(0, 6)
    .map((word) => [word, word.replace("en", "de")])
    .filter(([, word]) => listWords("de").includes(word));
  const documentLinks = documents
    .filter(({ lang }) => lang === "en")
    .map(({ id }) => ({ sourceLang: "en", sourceId: id, targetLang: "de", targetId: id, weight: LINK_WEIGHT }));
  const supervisionByMethod = {
    voclink: { dictionary: { languages: ["en", "de"], pairs: wordPairs } },
    softlink: { documentLinks },
  };

  /** Translations get the same `tuple` even where the method does not link them, and they are consecutive tuples. */
  function readTokens(statePath, method) {
    const tuplesPerId = method in supervisionByMethod ? 2 : 1;
    const lines = gunzipSync(readFileSync(statePath)).toString().trim().split("\n").slice(1);
    return lines
      .map((line) => line.split(" "))
      .map(([tuple, lang, , , word, topic]) => ({
        tuple: Math.floor(tuple / tuplesPerId),
        lang,
        word,
        topic: Number(topic),
      }));
  }

  /** Returns the document factor and the word factor of `token` for one topic, which has the tokens `topicTokens`. */
  function computeFactors(method, token, topicTokens) {
    const countTokens = (predicate) => topicTokens.filter(predicate).length;
    const documentCount = countTokens(({ tuple, lang }) => tuple === token.tuple && lang === token.lang);
    const linkedCount = countTokens(({ tuple, lang }) => tuple === token.tuple && lang !== token.lang);
    const linkWeight = { softlink: LINK_WEIGHT, voclink: 0 }[method] ?? 1;
    const selector =
      method === "cbilda" ? (documentCount + DOCUMENT_LENGTH) / (documentCount + linkedCount + 2 * DOCUMENT_LENGTH) : 1;

    const pairs = method === "voclink" ? wordPairs : [];
    const translations = new Map([...pairs, ...pairs.map((pair) => pair.toReversed())]);
    const wordCount = countTokens(({ word }) => word === token.word || word === translations.get(token.word));
    const topicTotal = countTokens(({ lang, word }) => lang === token.lang || translations.has(word));
    const wordPrior = translations.has(token.word) ? 2 * BETA : BETA;
    const priorTotal = BETA * (listWords(token.word.slice(0, 2)).length + pairs.length);
    return {
      documentFactor: (documentCount + linkWeight * linkedCount + ALPHA) * selector,
      wordFactor: (wordCount + wordPrior) / (topicTotal + priorTotal),
    };
  }

  const cases = ["doclink", "cbilda", "softlink", "voclink"].flatMap((method) =>
    ["native", "reference"].map((engine) => [method, engine]),
  );

  test.each(cases)("of %s on the %s engine matches its definition on the state file", async (method, engine) => {
    const state = createTempPath("state.gz");
    const options = { preset: "hao-paul", topics: TOPIC_COUNT, iterations: 12, samples: 3, analyze: true };
    const { summary } = await train(documents, { ...options, ...supervisionByMethod[method], method, engine, state });
    const tokens = readTokens(state, method);
    const strengths = tokens.map((token) => {
      const factors = range(TOPIC_COUNT).map((topic) => {
        const topicTokens = tokens.filter((other) => other !== token && other.topic === topic);
        return computeFactors(method, token, topicTokens);
      });
      const documentFactors = factors.map(({ documentFactor }) => documentFactor);
      const wordFactors = factors.map(({ wordFactor }) => wordFactor);
      const weights = factors.map(({ documentFactor, wordFactor }) => documentFactor * wordFactor);
      return computeCosine(documentFactors, weights) / computeCosine(wordFactors, weights);
    });
    expect(summary.analysis.transferStrength).toBeCloseTo(sum(strengths) / strengths.length, 5);
  });
});

test("lengths of 30 and 10 give an imbalance of 0.5, and one usable pair in four a dictionary usage of 0.25", async () => {
  const documents = [
    { id: 1, lang: "en", tokens: Array(30).fill("cat") },
    { id: 1, lang: "de", tokens: Array(10).fill("katze") },
  ];
  const pairs = [
    ["cat", "katze"],
    ["cat", "kater"],
    ["dog", "hund"],
    ["kitten", "katze"],
  ];
  const options = { method: "voclink", dictionary: { languages: ["en", "de"], pairs }, iterations: 2, analyze: true };
  expect((await train(documents, options)).summary.analysis.pairs).toEqual([
    { languages: ["en", "de"], lengthImbalance: 0.5, dictionaryUsage: 0.25 },
  ]);
});
