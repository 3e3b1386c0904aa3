import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createMarginalScorer } from "../../../bench/support/marginal.js";
import { readScenarios } from "../../../bench/support/scenarios.js";
import { check, loadModel, train } from "../../../lib/index.js";
import { readModel, writeModel } from "../../../lib/model/file.js";
import { argmax, generateCorpus, getTheme, sum } from "../../support/corpora.ts";
import {
  createTempDirectory,
  createTempPath,
  DATA_DIRECTORY,
  fromJsonLines,
  NEWS_FILES,
  runCli,
  toJsonLines,
} from "../../support/files.ts";
import { listTopWords } from "../../support/topics.ts";

const trainBlsa = (documents, options = {}) => train(documents, { method: "blsa", topics: 6, ...options });
const getTupleIndex = ({ id }) => Number(id.slice(1));

/** Generates 24 linked tuples, then unlinked documents that each have a new word for their theme, such as `en2_new`. */
function generatePartlyLinkedCorpus(options = {}) {
  return generateCorpus(options).map((document) => {
    const { lang, tokens } = document;
    return getTupleIndex(document) < 24 ? document : { lang, tokens: [...tokens, `${lang}${getTheme(tokens[0])}_new`] };
  });
}

/** Asserts that each non-negligible topic has one theme in every language, and that all four themes have a topic. */
function expectAlignedTopics(model) {
  const topics = model.topics({ top: 3 }).filter(({ share }) => share > 0.05);
  const themesByTopic = topics.map(
    (topic) => new Set(model.languages.flatMap((lang) => listTopWords([topic], lang).map(getTheme))),
  );
  expect(themesByTopic.map(({ size }) => size)).toEqual(topics.map(() => 1));
  expect(new Set(themesByTopic.flatMap((themes) => [...themes])).size).toBe(4);
}

describe("training", () => {
  const languages = ["en", "de", "es"];
  test.each([
    ["one language", generateCorpus({ languages: ["en"] }), {}],
    ["two languages, with a flat prior", generateCorpus(), { prior: "flat" }],
    ["three languages, with clusters", generatePartlyLinkedCorpus({ languages }), { clusterSimilarity: "cosine" }],
    [
      "languages that are linked only through a pivot",
      generateCorpus({ languages }).filter(
        (document) => document.lang !== (getTupleIndex(document) < 60 ? "es" : "en"),
      ),
      { source: "English" },
    ],
  ])("recovers the themes of %s", async (_, documents, options) => {
    expectAlignedTopics(await trainBlsa(documents, options));
  });

  test.each(["clusters", "blind"])("gives the same model in both engines if unlinked is %s", async (unlinked) => {
    const documents = generatePartlyLinkedCorpus({ tuples: 48 });
    const options = { unlinked, topics: 4, iterations: 8, unlinkedIterations: 2 };
    const native = await trainBlsa(documents, options);
    const reference = await trainBlsa(documents, { ...options, engine: "reference" });
    expect(native.summary.logLikelihoodPerToken).toBeCloseTo(reference.summary.logLikelihoodPerToken, 3);
    const document = { lang: "de", tokens: ["de0_0", "de1_0", "de1_1", "de3_new"] };
    const { topics } = await reference.infer(document, { engine: "reference" });
    expect((await native.infer(document)).topics).toEqual(topics.map((proportion) => expect.closeTo(proportion, 3)));
  });

  test("stores the tree prior, which correlates sibling topics in inference", async () => {
    const path = createTempPath("tree.ctm");
    await (await trainBlsa(generateCorpus(), { topics: 4, seed: 2 })).save(path);
    // With these priors, evidence for topic 0 also raises the proportion of topic 1.
    const data = await readModel(path);
    data.inference.tree.priors = [50, 50, 50, 50, 0.5, 0.5];
    await writeModel(path, data);

    const model = await loadModel(path);
    const { word } = model.topics({ top: 1 })[0].words.en[0];
    const expected = [(0.95 * 59) / 109, (0.95 * 50) / 109, 0.025, 0.025];
    for (const engine of ["native", "reference"]) {
      const { topics } = await model.infer({ lang: "en", tokens: new Array(9).fill(word) }, { engine });
      expect(topics).toEqual(expected.map((proportion) => expect.closeTo(proportion, 3)));
    }
  });

  test("gives no NaN for any small corpus or extreme prior", async () => {
    const tokens = fc.array(fc.constantFrom("a", "b", "c", "d", "e"), { maxLength: 6 });
    const document = fc.record({ id: fc.constantFrom(undefined, "x"), tokens });
    const prior = fc.constantFrom(1e-6, 0.1, 1e6);
    const options = fc.record({
      topics: fc.constantFrom(1, 2, 3, 17, 40),
      alpha: prior,
      beta: prior,
      prior: fc.constantFrom("tree", "flat"),
      unlinked: fc.constantFrom("clusters", "blind", "ignore"),
    });
    const property = fc.asyncProperty(document, document, options, async (en, de, options) => {
      const pair = ["en", "de"].map((lang) => ({ id: "pair", lang, tokens: ["a"] }));
      const documents = [...pair, { ...en, lang: "en" }, { ...de, lang: "de" }];
      const model = await trainBlsa(documents, { ...options, iterations: 5 });
      expect(JSON.stringify([model.summary, model.topics()])).not.toContain("null");
      const results = await model.infer([[], en.tokens].map((tokens) => ({ lang: "en", tokens })));
      for (const { topics } of results) expect(sum(topics)).toBeCloseTo(1, 9);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test("reports complete progress after converging early", async () => {
    const reports = [];
    const { summary } = await trainBlsa(generatePartlyLinkedCorpus(), {
      learnPriors: false,
      onProgress: (progress) => progress.phase === "train" && reports.push(progress),
    });
    expect(summary.iterations).toBeLessThan(50);
    // The bootstrap has 10 iterations, and the unlinked stage 15.
    const total = summary.iterations + 25;
    expect(reports.at(-1)).toMatchObject({ done: total, total, secondsLeft: 0 });
  });

  test("runs no further iteration after its signal is aborted", async () => {
    const controller = new AbortController();
    let completedIterations = 0;
    const onProgress = ({ phase, done }) => {
      if (phase === "train") completedIterations = done;
      if (completedIterations === 2) controller.abort();
    };
    const training = trainBlsa(generateCorpus(), { signal: controller.signal, onProgress });
    await expect(training).rejects.toMatchObject({ code: "ABORTED" });
    await setTimeout(50);
    expect(completedIterations).toBe(2);
  });

  test("records options that reproduce the model", async () => {
    const { summary } = await trainBlsa(generateCorpus(), { parallelShare: 0.25, unlinked: "ignore" });
    expect(summary.blsa.documents.de).toEqual({ seeds: 30, unlinked: 0, discarded: 90 });
    expect((await train(generateCorpus(), summary.options)).summary).toEqual(summary);
  });
});

describe("unlinked documents", () => {
  test("add their new words to the topic of their theme", async () => {
    const documents = generatePartlyLinkedCorpus();
    const parallelWords = new Set(documents.flatMap(({ id, tokens }) => (id ? tokens : [])));
    const model = await trainBlsa(documents, { topics: 4, seed: 2 });
    const newWordTopics = model.topics({ newWords: true, top: 1000 });
    for (const lang of model.languages) {
      expect(listTopWords(newWordTopics, lang).filter((word) => parallelWords.has(word))).toEqual([]);
      for (const theme of [0, 1, 2, 3]) {
        const newWord = `${lang}${theme}_new`;
        const topic = argmax((await model.infer({ lang, tokens: new Array(20).fill(newWord) })).topics);
        expect(newWordTopics[topic].words[lang][0].word).toBe(newWord);
        expect(getTheme(model.topics()[topic].words.en[0].word)).toBe(theme);
      }
    }
  });

  test("add no words to the vocabulary if they are ignored", async () => {
    const model = await trainBlsa(generatePartlyLinkedCorpus(), { unlinked: "ignore" });
    expect(listTopWords(model.topics({ newWords: true }), "en")).toEqual([]);
    expect(await model.infer({ lang: "en", tokens: ["en0_new", "en0_0"] })).toMatchObject({ known: 1, unknown: 1 });
    expectAlignedTopics(model);
  });

  test("are discarded if they are below the similarity threshold or have no known word", async () => {
    const unlinked = [["en0_0", "en1_0", "en2_0", "en3_0"], ["strange"], ["en0_0"]];
    const documents = [...generateCorpus(), ...unlinked.map((tokens) => ({ lang: "en", tokens }))];
    const countDocuments = async (options) =>
      (await trainBlsa(documents, { topics: 4, seed: 2, ...options })).summary.blsa.documents.en;
    expect(await countDocuments({})).toEqual({ seeds: 120, unlinked: 2, discarded: 1 });
    expect(await countDocuments({ clusterThreshold: 0.6 })).toEqual({ seeds: 120, unlinked: 1, discarded: 2 });
    expect(await countDocuments({ unlinked: "blind" })).toEqual({ seeds: 120, unlinked: 3, discarded: 0 });
  });

  test("improve the prediction of a real news story's translation", { tags: "corpora" }, async () => {
    const split = await readScenarios(DATA_DIRECTORY, "news");
    const trainScenario = (name) => train(split.scenarios[name].documents, split.scenarios[name].options);
    const seedsOnlyModel = await trainScenario("A");
    const { background, score } = createMarginalScorer(seedsOnlyModel, split);
    const baseline = Math.min(background, await score(seedsOnlyModel));
    for (const name of ["B", "C", "F"]) expect(await score(await trainScenario(name))).toBeLessThan(0.9 * baseline);
  });
});

describe("the CLI", () => {
  test("writes the same bytes at any thread count and SIMD level", () => {
    const trainWith = (threads, simd) => {
      const path = createTempPath("model.ctm");
      const flags = ["--preset", "tam-schultz", "--parallel-share", "0.3", "--unlinked-iterations", "3"];
      const env = { CROSSTOPIC_SIMD: simd };
      const { stdout } = runCli(["train", ...NEWS_FILES, "-o", path, ...flags, "--threads", threads], { env });
      expect(stdout).toMatch(/50 topics with blsa.*zh: 34 seeds, 78 unlinked documents used.*gap left/s);
      return readFileSync(path);
    };
    const expected = trainWith("1", "portable");
    expect(trainWith("2", "avx2").equals(expected)).toBe(true);
    expect(trainWith("5", "avx512").equals(expected)).toBe(true);
  });

  test("lists new words only for a blsa model", () => {
    const cwd = createTempDirectory({ "in.jsonl": toJsonLines(generatePartlyLinkedCorpus()) });
    const listNewWords = (method) => {
      runCli(["train", "in.jsonl", "-o", "m.ctm", "--method", method, "--topics", "6", "--iterations", "20"], { cwd });
      return runCli(["topics", "m.ctm", "--new-words", "--top", "1", "--json"], { cwd });
    };
    expect(listTopWords(fromJsonLines(listNewWords("blsa").stdout), "de")).toContain("de2_new");
    expect(listNewWords("lda")).toMatchObject({ status: 2, stderr: expect.stringContaining("Only a blsa model") });
  });
});

test("check estimates the running time, or reports the problem that would stop training", async () => {
  const report = await check(generatePartlyLinkedCorpus(), { method: "blsa" });
  expect(report).toMatchObject({ method: "blsa", aligned: [["en", "de"]], problems: [] });
  expect(report.estimate.seconds).toBeGreaterThan(0);
  const { problems } = await check(generateCorpus(), { method: "blsa", links: "none" });
  expect(problems).toMatchObject([{ code: "NO_BRIDGE" }]);
});

test.each([
  [{ focus: 0.1 }, "BAD_OPTION", /"focus" does not apply.*softlink/],
  [{ state: "state.gz" }, "BAD_OPTION", /"state" does not apply.*Gibbs sampler/],
  [{ preset: "hao-paul" }, "BAD_OPTION", /preset: "hao-paul" } does not apply/],
  [{ method: "doclink", prior: "flat" }, "BAD_OPTION", /"prior" does not apply.*requires { method: "blsa" }/],
  [{ unlinked: "blind", clusterThreshold: 0.5 }, "BAD_OPTION", /requires { unlinked: "clusters" }/],
  [{ source: "fr" }, "UNKNOWN_LANGUAGE", /"fr" is not in the input. Use one of: en, de/],
  [{ links: "none" }, "NO_BRIDGE", /none link en to de/],
])("the options %j are rejected", async (options, code, message) => {
  const expected = { code, message: expect.stringMatching(message) };
  await expect(trainBlsa(generateCorpus(), options)).rejects.toMatchObject(expected);
});
