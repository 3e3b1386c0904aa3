import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { buildLanguageModel, demo, readCorpus } from "../../../lib/index.js";
import { TINY_ARPA } from "../../support/arpa.ts";
import { sum } from "../../support/corpora.ts";
import {
  createTempDirectory,
  DATA_DIRECTORY,
  fromJsonLines,
  NEWS_FILES,
  runCli,
  toJsonLines,
} from "../../support/files.ts";

const PYTHON = process.env.PYTHON ?? "python3";
const HAS_KENLM = spawnSync(PYTHON, ["-c", "import kenlm"]).status === 0;

const SOURCE = { lang: "de", text: "Der Sturm brachte Regen und Hochwasser." };
const TRANSLATION = "the storm brought rain and floods .";
const ADAPT_FLAGS = ["--model", "news.ctm", "--to", "en"];

const cwd = createTempDirectory({
  "story.de.txt": SOURCE.text.replace(" Regen", "\nRegen"),
  "text.txt": `${TRANSLATION}\n`,
});
const runLm = (...args) => runCli(["lm", ...args], { cwd });
const runLmAsJson = (...args) => JSON.parse(runLm(...args, "--json").stdout);

let documents;
let model;
let lm;
beforeAll(async () => {
  documents = await Array.fromAsync(await readCorpus(NEWS_FILES));
  model = await demo({ iterations: 100 });
  lm = await buildLanguageModel(documents, { lang: "en" });
  await Promise.all([model.save(join(cwd, "news.ctm")), lm.save(join(cwd, "en.arpa"))]);
});

describe("lm build", () => {
  test("uses fallback discounts for three sentences, with a warning", () => {
    writeFileSync(join(cwd, "three.txt"), "the cat sat\nthe dog sat\n\n");
    const { status, stdout, stderr } = runLm("build", "three.txt", "-o", "three.arpa.gz", "--json");
    expect([status, JSON.parse(stdout).ngrams]).toEqual([0, [7, 7, 6, 4]]);
    expect(stderr).toMatch(/discounts cannot be estimated at order 1, 2, 3, 4/);
    expect(gunzipSync(readFileSync(join(cwd, "three.arpa.gz"))).toString()).toMatch(/\t<s> <\/s>\t/);
    expect(runLm("score", "three.arpa.gz", "three.txt").stdout).toMatch(/3 sentences, 9 tokens, 0 unknown/);
  });

  test.each([
    ["a reserved token", ["marked.txt"], /marked.txt:2: the text contains the reserved token "<s>"/],
    ["empty input", ["empty.txt"], /contains no text/],
    ["an order above 6", ["valid.txt", "--order", "7"], /from 1 to 6/],
    ["two languages", NEWS_FILES, /de.jsonl:1: found "de" text after "en" text. Select one language with --lang/],
    ["an absent language", [...NEWS_FILES, "--lang", "fr"], /no "fr" text/],
    ["an input as the output", ["old.arpa.txt", "-o", "old.arpa.txt"], /is the same file as/],
  ])("rejects %s, and keeps the existing output file", (_, args, message) => {
    const files = { "marked.txt": "a\n<s> b\n", "empty.txt": "", "valid.txt": "a", "old.arpa.txt": "old" };
    const directory = createTempDirectory(files);
    const { status, stderr } = runCli(["lm", "build", "-o", "old.arpa.txt", ...args], { cwd: directory });
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(readFileSync(join(directory, "old.arpa.txt"), "utf8")).toBe("old");
    expect(readdirSync(directory)).toHaveLength(4);
  });
});

describe("lm score", () => {
  test("reproduces KenLM's perplexities with KenLM's model", { tags: ["corpora"] }, () => {
    const directory = join(DATA_DIRECTORY, "kenlm");
    const result = runLmAsJson("score", join(directory, "train.o4.arpa.gz"), join(directory, "test.txt"));
    expect(result).toMatchObject({ tokens: 1204, unknown: 301 });
    expect(result.perplexity / 586.6631973).toBeCloseTo(1, 6);
    expect(result.perplexityWithoutUnknown / 194.2269816).toBeCloseTo(1, 6);
  });

  test("keeps the ids and metadata of n-best lists", () => {
    const directory = createTempDirectory({
      "lm.arpa": TINY_ARPA,
      "nbest.txt": "u1 café b\nu1 b\nu2\n",
      "nbest.tsv": "id\ttext\tam\nu1\tb\t-7\nu1\tb\t-8",
    });
    const scoreSentences = (...args) =>
      runCli(["lm", "score", "lm.arpa", "--sentences", ...args], { cwd: directory }).stdout;
    expect(scoreSentences("nbest.txt", "--leading-id")).toBe(
      "u1\t1\t-0.900000\t3\t0\nu1\t1\t-1.800000\t2\t0\nu2\t1\t-1.100000\t1\t0\n",
    );
    expect(fromJsonLines(scoreSentences("nbest.tsv", "--json"))).toMatchObject([
      { id: "u1", metadata: { am: "-7" } },
      { id: "u1", metadata: { am: "-8" } },
    ]);
  });

  test("names the flag --encoding for a model that is not UTF-8", () => {
    writeFileSync(join(cwd, "latin1.arpa"), TINY_ARPA, "latin1");
    expect(runLm("score", "latin1.arpa", "text.txt").stderr).toMatch(/:9: .*--encoding windows-1252/);
  });
});

describe("lm adapt", () => {
  let inMemoryResult;
  beforeAll(() => {
    runLm("adapt", "en.arpa", "story.de.txt", ...ADAPT_FLAGS, "-o", "adapted.arpa");
    inMemoryResult = runLmAsJson("score", "en.arpa", "text.txt", "--story", "story.de.txt", ...ADAPT_FLAGS);
  });

  test("writes a file that scores like the in-memory view of the whole story", async () => {
    const view = await lm.adapt(model, SOURCE, { to: "en" });
    expect(inMemoryResult).toMatchObject(await view.score([TRANSLATION]));
    expect(inMemoryResult.adaptation.matched).toBeGreaterThan(0.95);
    const { perplexity } = runLmAsJson("score", "adapted.arpa", "text.txt");
    expect(perplexity / inMemoryResult.perplexity).toBeCloseTo(1, 5);
  });

  test.skipIf(!HAS_KENLM)("writes a file that has the same perplexity in KenLM", () => {
    const script = "import kenlm, sys; print(kenlm.Model('adapted.arpa').perplexity(sys.argv[1]))";
    const output = execFileSync(PYTHON, ["-c", script, TRANSLATION], { cwd, encoding: "utf8", stdio: "pipe" });
    expect(Number(output) / inMemoryResult.perplexity).toBeCloseTo(1, 5);
  });

  test.each(["", "?! …", "qqqzzz ☃"])("leaves the model unchanged for the story %j, with a warning", (text) => {
    writeFileSync(join(cwd, "unknown.txt"), text);
    const args = ["en.arpa", "de=unknown.txt", ...ADAPT_FLAGS, "-o", "unchanged.arpa", "--json"];
    const { status, stdout, stderr } = runLm("adapt", ...args);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/the language model is unchanged/)]);
    expect(JSON.parse(stdout)).toMatchObject({ known: 0, changed: false });
    expect(readFileSync(join(cwd, "unchanged.arpa"), "utf8")).toBe(readFileSync(join(cwd, "en.arpa"), "utf8"));
  });

  test.each([
    [["--to", "zh"], /few words in common/],
    [["--to", "fr"], /no language "fr"/],
    [[], /with --to/],
    [["--to", "en", "--mode", "preserve"], /preserve mode/],
    [["--to", "en", "-o", "en.arpa"], /is the same file as/],
  ])("rejects the flags %j with status 2", (flags, message) => {
    const outputFlags = flags.includes("-o") ? [] : ["-o", "rejected.arpa"];
    const args = ["en.arpa", "story.de.txt", "--model", "news.ctm", ...outputFlags, ...flags];
    const { status, stderr } = runLm("adapt", ...args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

describe("lm evaluate", () => {
  test("treats the lines of text files that --document-ids groups as pretokenized sentences", () => {
    const files = {
      "s.de.txt": "Der Sturm\nRegen\nDie Zinsen",
      "s.en.txt": "the Storm.\n\nrates",
      "ids.lst": "a\na\nb",
    };
    const directory = createTempDirectory(files);
    const [german, english, ids] = Object.keys(files).map((name) => join(directory, name));
    const flags = [...ADAPT_FLAGS, "--from", "de", "--document-ids", ids];
    const result = runLmAsJson("evaluate", "en.arpa", german, english, ...flags);
    expect(result).toMatchObject({ stories: 2, adapted: { sentences: 3, tokens: 6, unknown: 1 } });
  });

  test("pools the scores of the individually adapted models", async () => {
    const pairs = ["story-001", "story-002"].map((id) => documents.filter((document) => document.id === id));
    const scores = [];
    for (const [english, german] of pairs) {
      const adapted = await lm.adapt(model, german, { to: "en" });
      scores.push(...(await Array.fromAsync(adapted.scoreEach([english]))));
    }
    const logProbability = sum(scores.map((score) => score.logProbability));
    const perplexity = 10 ** (-logProbability / sum(scores.map((score) => score.tokens)));

    writeFileSync(join(cwd, "pairs.jsonl"), toJsonLines([...pairs.flat(), { ...SOURCE, id: "unpaired" }]));
    const result = runLmAsJson("evaluate", "en.arpa", "pairs.jsonl", ...ADAPT_FLAGS, "--from", "de");
    expect(result).toMatchObject({ stories: 2, unpaired: 1, adapted: { perplexity: expect.closeTo(perplexity, 9) } });
    expect(result.background).toEqual(await lm.score(pairs.map(([english]) => english)));
  });
});
