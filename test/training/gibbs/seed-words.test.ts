import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findSteeredTopics } from "../../../bench/seed-words.js";
import { demo, readCorpus, readDictionary, train } from "../../../lib/index.js";
import { generateCorpus, getTheme } from "../../support/corpora.ts";
import {
  createTempDirectory,
  createTempPath,
  DATA_DIRECTORY,
  fromJsonLines,
  NEWS_FILES,
  ROOT,
  runCli,
} from "../../support/files.ts";

const getTopWords = (topic, lang) => topic.words[lang].map(({ word }) => word);
const REVERSED_THEMES = [3, 2, 1, 0];
const CODEBOOK = REVERSED_THEMES.map((theme) => ({ name: `theme ${theme}`, words: [`en${theme}_0`, `en${theme}_1`] }));

test.each([{ engine: "reference" }, { kernel: "sparse" }, { kernel: "dense" }])(
  "English seed words order and name the German topics, and add no counts (%o)",
  async (options) => {
    const documents = generateCorpus();
    const model = await train(documents, { topics: 4, iterations: 40, links: "id", seedWords: CODEBOOK, ...options });
    const topics = model.topics({ top: 1 });
    expect(topics.map(({ name, words }) => [name, getTheme(words.de[0].word)])).toEqual(
      REVERSED_THEMES.map((theme) => [`theme ${theme}`, theme]),
    );
    const seedFrequency = documents.flatMap(({ tokens }) => tokens).filter((token) => token === "en3_0").length;
    expect(topics[0].words.en[0].probability).toBeCloseTo(seedFrequency / 750, 2);
  },
);

test("a seeded model has the same bytes on any thread count, and after resuming from a checkpoint", async () => {
  const trainToBytes = async (overrides) => {
    const options = { topics: 6, iterations: 40, links: "id", partitions: 4, seedWords: CODEBOOK, ...overrides };
    const path = createTempPath("model.ctm");
    await (await train(generateCorpus(), options)).save(path);
    return readFileSync(path);
  };
  const checkpoint = createTempPath("run");
  const controller = new AbortController();
  const onProgress = ({ phase, done }) => {
    // The first checkpoint is due after one second.
    if (phase === "train" && done === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1050);
    if (existsSync(checkpoint)) controller.abort();
  };
  const { signal } = controller;
  await expect(trainToBytes({ checkpoint, onProgress, signal })).rejects.toMatchObject({ code: "ABORTED" });
  await expect(trainToBytes({ checkpoint, seedWords: CODEBOOK.slice(1) })).rejects.toMatchObject({ code: "OTHER_RUN" });

  const notices = [];
  const resumedBytes = await trainToBytes({ checkpoint, threads: 2, onNotice: (notice) => notices.push(notice) });
  expect(notices.join()).toContain("Resuming");
  expect(resumedBytes.equals(await trainToBytes({ threads: 1 }))).toBe(true);
});

test("seed words guide another language when a dictionary is the only supervision", async () => {
  const corpus = await readCorpus(NEWS_FILES.slice(0, 2));
  const documents = await Array.fromAsync(corpus, ({ lang, text }) => ({ lang, text }));
  const dictionary = await readDictionary(join(ROOT, "examples/dictionaries/en-de.tsv"));
  const seedWords = [
    { name: "Health", words: ["hospitals", "patient"] },
    { name: "Sport", words: ["coach", "players"] },
  ];
  const [health, sport] = (await train(documents, { topics: 7, iterations: 150, dictionary, seedWords })).topics();
  expect(getTopWords(health, "de")).toContain("patienten");
  expect(getTopWords(sport, "de")).toContain("trainer");
});

test("the CLI detects the codebook's language, expands prefixes, and warns of unmatched words", () => {
  const cwd = createTempDirectory({ "codes.txt": "Wahlen: wahl*, Partei, Einhorn\nWetter: Regen, Hochwasser\n" });
  const flags = ["--topics", "7", "--iterations", "100", "--seed-words", "codes.txt", "-o", "m.ctm"];
  const { stderr } = runCli(["train", ...NEWS_FILES, ...flags], { cwd });
  expect(stderr).toMatch(/Left out 1 seed word .*"Einhorn"/);
  const [elections, weather] = fromJsonLines(runCli(["topics", "m.ctm", "--json"], { cwd }).stdout);
  expect([elections.name, weather.name]).toEqual(["Wahlen", "Wetter"]);
  expect(getTopWords(elections, "en")).toContain("voters");
  expect(getTopWords(weather, "zh")).toContain("洪水");
});

test.each([
  ["no word in the vocabulary", { seedWords: [{ name: "A", words: ["the", "unicorn"] }] }, /All the seed words of "A"/],
  ["a language without documents", { seedWords: [{ name: "A", lang: "fr", words: ["film"] }] }, /are in "fr"/],
  ["an empty language", { seedWords: [{ name: "A", lang: "", words: ["film"] }] }, /are in ""/],
  ["more topics than the model", { seedWords: CODEBOOK, topics: 3 }, /Raise "topics"/],
  ["the method blsa", { seedWords: CODEBOOK, method: "blsa" }, /"seedWords" does not apply/],
])("a codebook is rejected with %s", async (_, options, message) => {
  await expect(demo(options)).rejects.toThrow(message);
});

test("a seed weight is rejected without seed words", async () => {
  await expect(demo({ seedWeight: 2 })).rejects.toThrow('The option "seedWeight" requires "seedWords".');
});

describe("on unesco-heritage", { tags: "corpora" }, () => {
  test("English seed words place the matching Russian and Chinese words in their topics", async () => {
    const countMatchedTopics = async (options) =>
      (await findSteeredTopics(DATA_DIRECTORY, options)).filter(Boolean).length;
    expect(await countMatchedTopics({})).toBeGreaterThanOrEqual(4);
    expect(await countMatchedTopics({ seedWords: [] })).toBeLessThanOrEqual(1);
  });
});
