// The normalization of adapted models has its oracles in crates/ngram/tests.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { STORY_SPLITS } from "../../../bench/support/scenarios.js";
import { buildLanguageModel, demo, loadModel, readCorpus, train } from "../../../lib/index.js";
import { getArpaEntries, loadArpaContent, saveAsArpaText } from "../../support/arpa.ts";
import { argmax, generateCorpus, sum } from "../../support/corpora.ts";
import { createTempDirectory, createTempPath, DATA_DIRECTORY, NEWS_FILES } from "../../support/files.ts";

const SOURCE = { lang: "de", text: "Der Sturm brachte Regen und Hochwasser." };
const TRANSLATION = "the storm brought rain and floods .";
const modelPath = createTempPath("news.ctm");

let documents;
let model;
let lm;
beforeAll(async () => {
  documents = await Array.fromAsync(await readCorpus(NEWS_FILES));
  model = await demo({ iterations: 100 });
  lm = await buildLanguageModel(documents, { lang: "en" });
  await model.save(modelPath);
});

/**
 * Adapts `background`, and returns a function that recovers each word's scaling factor from the two ARPA files.
 * Dividing by the change of `</s>`, which is never scaled, cancels the normalizer.
 */
async function measureScalingFactors(background, ...adaptArguments) {
  const before = await getArpaEntries(background);
  const after = await getArpaEntries(await background.adapt(...adaptArguments));
  const getLogRatio = (word) => after.get(word).logProbability - before.get(word).logProbability;
  return (word) => 10 ** (getLogRatio(word) - getLogRatio("</s>"));
}

/** Returns the unigram probability of `word`, renormalized over `words`. */
function getRelativeProbability(entries, word, words) {
  const getProbability = (unigram) => 10 ** entries.get(unigram).logProbability;
  return getProbability(word) / sum(words.map(getProbability));
}

describe("scaling factors", () => {
  test("of the paper's method are the square root of the topic marginal over the background marginal", async () => {
    const corpus = generateCorpus({ languages: ["en", "de"] });
    const topicModel = await train(corpus, { topics: 4, iterations: 50, learnPriors: false, beta: 1e-3, links: "id" });
    // The marginal of a unigram model is its unigram distribution. The topic model lacks the word "extra".
    const unigrams = await buildLanguageModel([...corpus, { lang: "en", tokens: ["extra"] }], { lang: "en", order: 1 });
    const getFactor = await measureScalingFactors(unigrams, topicModel, corpus[1], { to: "en", preset: "tam-schultz" });

    const { topics: theta } = await topicModel.infer(corpus[1]);
    const topics = topicModel.topics({ top: 1000 });
    const { word } = topics[argmax(theta)].words.en[0];
    const getPhi = ({ words }) => words.en.find((entry) => entry.word === word)?.probability ?? 0;
    const topicMarginal = sum(topics.map((topic) => theta[topic.topic] * getPhi(topic)));
    const entries = await getArpaEntries(unigrams);
    const topicWords = [...entries.keys()].filter((unigram) => unigram.startsWith("en"));
    expect(getFactor(word)).toBeCloseTo(
      Math.sqrt(topicMarginal / getRelativeProbability(entries, word, topicWords)),
      3,
    );
    expect(getFactor("extra")).toBeCloseTo(1, 5);
  });

  test.each([
    ["cautious", 0.4],
    ["bold", 0.8],
  ])("with %s weights interpolate the source's words with the background", async (weights, lexiconWeight) => {
    // The topic model has none of these words, and within one language each word translates to itself.
    const unigrams = await buildLanguageModel(["xx xx xx yy zz"], { order: 1 });
    const options = { from: "en", to: "en", weights, allowMismatch: true };
    const getFactor = await measureScalingFactors(unigrams, model, "yy YY zz", options);
    const entries = await getArpaEntries(unigrams);
    for (const [word, sourceFraction] of Object.entries({ xx: 0, yy: 2 / 3, zz: 1 / 3 })) {
      const ratio = sourceFraction / getRelativeProbability(entries, word, ["xx", "yy", "zz"]);
      expect(getFactor(word)).toBeCloseTo((lexiconWeight * ratio + 1 - lexiconWeight) ** 0.9, 4);
    }
  });

  test("of the paper's method are equal for all forms of a stem, and 1 for stop words and punctuation", async () => {
    const text = [...documents, { lang: "en", text: "Storms storms Storm" }];
    const cased = await buildLanguageModel(text, { lang: "en", foldCase: false });
    const getFactor = await measureScalingFactors(cased, model, SOURCE, { to: "en", preset: "tam-schultz" });
    expect(getFactor("storm")).toBeGreaterThan(1.3);
    for (const word of ["Storms", "storms", "Storm"]) expect(getFactor(word)).toBeCloseTo(getFactor("storm"), 4);
    for (const word of ["the", "The", ",", "<unk>"]) expect(getFactor(word)).toBeCloseTo(1, 4);
  });
});

test("preserve mode keeps the exact probabilities of stop words, and cannot be saved", async () => {
  const functionWords = ["of the , and"];
  const preserved = await lm.adapt(model, SOURCE, { to: "en", mode: "preserve" });
  const rescaled = await lm.adapt(model, SOURCE, { to: "en" });
  expect(await preserved.score(functionWords)).toEqual(await lm.score(functionWords));
  expect(await rescaled.score(functionWords)).not.toEqual(await lm.score(functionWords));
  expect((await preserved.score([TRANSLATION])).perplexity).toBeLessThan((await lm.score([TRANSLATION])).perplexity);
  await expect(preserved.save(createTempPath("lm.arpa"))).rejects.toThrow(/preserve mode/);
});

test("concurrent views give the same scores as sequential ones, and do not modify the background model", async () => {
  const arpaText = await saveAsArpaText(lm);
  const reloaded = await loadArpaContent(arpaText);
  const scoreAdapted = async (background, source, threads) =>
    (await background.adapt(model, source, { to: "en", threads })).score([TRANSLATION], { threads });
  const sources = documents.filter(({ id }) => id <= "story-003");
  const concurrentScores = await Promise.all(sources.map((source) => scoreAdapted(reloaded, source, 3)));
  for (const [index, source] of sources.entries()) {
    expect(await scoreAdapted(lm, source, 1)).toEqual(concurrentScores[index]);
  }
  expect(await saveAsArpaText(reloaded)).toBe(arpaText);
});

describe("incompatible models", () => {
  function buildFromTransformedText(lang, transform) {
    const texts = documents.filter((document) => document.lang === lang).map(({ text }) => transform(text));
    return buildLanguageModel(texts, { order: 2 });
  }

  test.each([
    ["subword-nmt units", "en", (text) => text.replace(/(\w{4})(\w{3})/g, "$1@@ $2"), /subword/],
    ["SentencePiece units", "en", (text) => text.replace(/(?<=^| )/g, "▁"), /subword/],
    ["single characters", "zh", (text) => [...text].join(" "), /single characters/],
  ])("%s are rejected unless allowMismatch is set", async (_, to, transform, message) => {
    const mismatched = await buildFromTransformedText(to, transform);
    await expect(mismatched.adapt(model, SOURCE, { to })).rejects.toMatchObject({ code: "VOCABULARY_MISMATCH" });
    await expect(mismatched.adapt(model, SOURCE, { to })).rejects.toThrow(message);
    const adapted = await mismatched.adapt(model, SOURCE, { to, allowMismatch: true });
    expect((await adapted.score([TRANSLATION])).perplexity).toBeGreaterThan(1);
  });

  test("a difference in case is rejected only if the topic model is case-sensitive", async () => {
    const upperCase = await buildFromTransformedText("en", (text) => text.toUpperCase());
    expect((await upperCase.adapt(model, SOURCE, { to: "en" })).adaptation.changed).toBe(true);
    const casedModel = await demo({ iterations: 5, foldCase: false, stem: false });
    await expect(upperCase.adapt(casedModel, SOURCE, { to: "en" })).rejects.toThrow(/differ in case/);
  });

  test("unaligned topics, an unknown source language and unpaired documents are rejected", async () => {
    const unaligned = await demo({ method: "lda", iterations: 5 });
    await expect(lm.adapt(unaligned, SOURCE, { to: "en" })).rejects.toMatchObject({ code: "NO_BRIDGE" });
    expect((await lm.adapt(model, "Sturm", { to: "en" })).adaptation.from).toBe("de");
    await expect(lm.adapt(model, "2025", { to: "en" })).rejects.toThrow(/with "from"/);
    await expect(lm.evaluate(model, [SOURCE], { from: "de", to: "en" })).rejects.toMatchObject({ code: "NO_BRIDGE" });
  });
});

describe("the surface form lexicon", () => {
  test.each([
    ["de", "Krankenhaus", "en", "hospital"],
    ["en", "rain", "de", "regen"],
    ["de", "Sturm", "es", "tormenta"],
  ])("translates %s %s to %s %s", async (lang, text, to, translation) => {
    const unigrams = await buildLanguageModel(documents, { lang: to, order: 1 });
    const adapted = await unigrams.adapt(await loadModel(modelPath), { lang, text }, { to, weights: "bold" });
    const entries = [...(await getArpaEntries(adapted))];
    const [likeliestWord] = entries[argmax(entries.map(([, { logProbability }]) => logProbability))];
    expect(likeliestWord).toBe(translation);
  });

  test.each([{ learnLexicon: false }, { preset: "hao-paul" }, { preset: "tam-schultz" }])(
    "is not learned with %o",
    async (options) => {
      const topicsOnly = await train(await readCorpus(NEWS_FILES.slice(0, 2)), { iterations: 5, ...options });
      expect((await lm.adapt(topicsOnly, SOURCE, { to: "en" })).adaptation.weights).toBe("topics");
      await expect(lm.adapt(topicsOnly, SOURCE, { to: "en", weights: "bold" })).rejects.toThrow(/no lexicon/);
    },
  );

  test("learns a word from one sentence pair", async () => {
    const corpus = generateCorpus({ length: 8 });
    corpus[0].tokens.push("once");
    corpus[1].tokens.push("einmal");
    const topicModel = await train(corpus, { iterations: 5, links: "id" });
    const unigrams = await buildLanguageModel(corpus, { lang: "en", order: 1 });
    const getFactor = await measureScalingFactors(unigrams, topicModel, "einmal", { to: "en" });
    expect(getFactor("once")).toBeGreaterThan(20);
  });

  test("has its checksum verified by adaptation, but not by inference", async () => {
    const bytes = readFileSync(modelPath);
    bytes[bytes.indexOf("\nkrankenhaus\n") + 1] ^= 1;
    const corrupted = await loadModel(join(createTempDirectory({ "model.ctm": bytes }), "model.ctm"));
    expect(await corrupted.infer(SOURCE)).toEqual(await model.infer(SOURCE));
    await expect(lm.adapt(corrupted, SOURCE, { to: "en" })).rejects.toMatchObject({ code: "DAMAGED_FILE" });
  });
});

test("adaptation reduces the perplexity of real news by the target amounts", { tags: ["corpora"] }, async () => {
  const { training, test: heldOut } = await STORY_SPLITS.news(DATA_DIRECTORY);
  const topicModel = await train(training.flat(), { topics: 50, iterations: 100 });
  const newsLm = await buildLanguageModel(training.flat(), { lang: "en" });
  for (const [weights, minReduction] of Object.entries({ topics: 0.06, cautious: 0.38, bold: 0.47 })) {
    const { background, adapted } = await newsLm.evaluate(topicModel, heldOut.flat(), { to: "en", weights });
    expect(1 - adapted.perplexityWithoutUnknown / background.perplexityWithoutUnknown).toBeGreaterThan(minReduction);
  }
});
