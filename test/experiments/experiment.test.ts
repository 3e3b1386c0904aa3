import { appendFileSync, cpSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTuples } from "../../bench/support/splits.js";
import { buildLanguageModel, check, evaluate, readDictionary, train } from "../../lib/index.js";
import {
  createSpec,
  EXAMPLES_DIRECTORY,
  HELD_OUT_SET,
  omitSeconds,
  readCsv,
  runExperiment,
  TRAINING_SET,
} from "../support/experiments.ts";
import { createTempDirectory, fromJsonLines, NEWS_FILES, runCli, toJsonLines } from "../support/files.ts";

const readNewsFile = (lang) => readFileSync(join(EXAMPLES_DIRECTORY, `news/${lang}.jsonl`), "utf8");

test("the demo writes a row for each run, means over seeds, and plots", () => {
  const output = createTempDirectory();
  expect(runCli(["experiment", "examples/experiments/demo.json", "-o", output]).status).toBe(0);
  const [rows, summary] = ["results.csv", "summary.csv"].map((name) => readCsv(output, name));
  expect(rows).toHaveLength(4 * 3 * 2 + 2 * 3 * 2 + 4);
  expect(JSON.stringify([rows, summary])).not.toMatch(/NaN|Infinity/);

  const [firstScore, secondScore] = rows.slice(0, 2).map(({ cnpmi }) => Number(cnpmi));
  expect(Number(summary[0].cnpmi)).toBeCloseTo((firstScore + secondScore) / 2, 5);
  expect(Number(summary[0]["cnpmi.sd"])).toBeCloseTo(Math.abs(firstScore - secondScore) / Math.SQRT2, 5);

  const doclinkRows = summary.filter(({ method }) => method === "doclink");
  expect(doclinkRows.map(({ aligned, documents }) => [aligned, documents])).toEqual([
    ["no", "84"],
    ["yes", "84"],
    ["yes", "84"],
  ]);
  expect(Number(doclinkRows[2].cnpmi)).toBeGreaterThan(3 * doclinkRows[0].cnpmi);
  expect(doclinkRows[0].referenceInTraining).toBe("0.375");
  expect(new Set(readCsv(output, "new-words.csv").map(({ scenario }) => scenario))).toEqual(new Set("BC"));
  expect(readCsv(output, "matches.csv")).toHaveLength(6);

  const markdown = readFileSync(join(output, "summary.md"), "utf8");
  expect(markdown).toContain("A reference overlaps training");
  for (const name of readdirSync(join(output, "plots"))) {
    expect(markdown).toContain(`(plots/${name})`);
    expect(readFileSync(join(output, "plots", name), "utf8")).toMatch(/^(?!.*NaN)<svg .*<\/svg>\n$/s);
  }
});

test("a run from stored tokens equals train and evaluate on the raw text", async () => {
  const pairs = await readTuples([NEWS_FILES[0], NEWS_FILES[3]]);
  const [english, chinese] = [0, 1].map((index) => pairs.map((pair) => pair[index]));
  const training = [...english.slice(0, 80), ...chinese.slice(0, 80)];
  const test = [...english.slice(80), ...chinese.slice(80)];
  const corpus = { pairs: [["en", "zh"]], classification: { theme: { train: TRAINING_SET, test: HELD_OUT_SET } } };

  const dictionary = await readDictionary(join(EXAMPLES_DIRECTORY, "dictionaries/en-zh.tsv"));
  const model = await train(training, { topics: 5, iterations: 30, method: "softlink+voclink", dictionary });
  const expected = await evaluate(model, { reference: test, test, train: training });
  const [row] = (await runExperiment(createSpec({ methods: ["softlink+voclink"] }, corpus))).rows;
  expect(row).toMatchObject({
    cnpmi: expected.cnpmi,
    perplexitySecond: expected.perplexity.zh.perplexity,
    retrieval: expected.retrieval[0].byTopics,
    "f1.theme": expected.classification[0].microF1,
    referenceInTraining: 0,
  });

  const background = await buildLanguageModel(chinese.slice(0, 80));
  const blsaModel = await train(training, { preset: "tam-schultz", topics: 5, iterations: 30, source: "en" });
  const { adapted } = await background.evaluate(blsaModel, test, { to: "zh", preset: "tam-schultz" });
  const [scenarioRow] = (await runExperiment(createSpec({ scenarios: ["F"] }, corpus))).rows;
  expect(scenarioRow.lmAdapted).toBeCloseTo(adapted.perplexityWithoutUnknown, 3);
});

test("a spec reaches the dictionary format, and the options for repeats and phrases", async () => {
  const dictionary = readFileSync(join(EXAMPLES_DIRECTORY, "dictionaries/en-de.tsv"), "utf8");
  const path = join(createTempDirectory({ "en-de.txt": dictionary }), "en-de.txt");
  const options = { keepDuplicates: true, keepRepeatedLines: true, phrases: false, languages: ["en", "German"] };
  const run = (dictionaryFormat, grid = { methods: ["voclink"], options }) =>
    runExperiment(createSpec(grid, { dictionary: path, dictionaryFormat }));
  expect((await run("tsv")).runs).toMatchObject({ finished: 1, failed: 0 });
  await expect(run("cedict")).rejects.toThrow(/expected a word and its translation/);
  await expect(run("xml")).rejects.toThrow(/"dictionaryFormat" must be/);
  await expect(run("tsv", { options: { languages: ["en", "es"] } })).rejects.toThrow(/"languages" omits "de"/);
});

test("a language of a pair is not set aside for being rare in its file", async () => {
  const [english, german] = ["en", "de"].map((lang) =>
    fromJsonLines(readNewsFile(lang)).map(({ id, text }) => ({ id, lang, text })),
  );
  const documents = [...english, ...english.map(({ text }) => ({ lang: "en", text })), ...german.slice(0, 2)];
  const { setAside } = await check(documents, { method: "lda" });
  expect(setAside).toEqual({ de: 2 });
  const data = createTempDirectory({ "all.jsonl": toJsonLines(documents) });
  const corpus = { pairs: [["en", "de"]], training: { path: "all.jsonl", linked: false } };
  const spec = { corpora: { corpus }, grids: { grid: { methods: ["lda"], options: { topics: 2, iterations: 2 } } } };
  expect((await runExperiment(spec, { data })).rows).toMatchObject([{ documents: documents.length }]);
});

test("label maps join two sources, and length imbalance is correlated across language pairs", async () => {
  const prefixLabels = (jsonLines) => jsonLines.replace(/(?<="labels":\[("\w+",)*")(?=\w)/g, "other-");
  const testDirectory = createTempDirectory(
    Object.fromEntries(["de", "es", "zh"].map((lang) => [`${lang}.jsonl`, prefixLabels(readNewsFile(lang))])),
  );
  const test = { path: join(testDirectory, "{lang}.jsonl"), linked: false };
  const mapped = {
    train: { ...TRAINING_SET, labels: { weather: "a", health: "b" } },
    test: { ...test, labels: { "other-weather": "a", "other-health": "b" } },
  };
  const corpus = {
    pairs: ["de", "es", "zh"].map((lang) => ["en", lang]),
    classification: { mapped, unmapped: { train: TRAINING_SET, test } },
  };
  const output = createTempDirectory();
  const { rows } = await runExperiment(createSpec({ methods: ["doclink"], topics: [7] }, corpus), { output });
  for (const row of rows) {
    expect(row).toMatchObject({ "f1.unmapped": 0 });
    expect(row["f1.mapped"]).toBeGreaterThan(0.5);
    expect(row.testInTraining).toBeGreaterThan(80);
  }
  expect(readCsv(output, "correlations.csv")[0]).toMatchObject({ score: "cnpmi", corpora: "3" });
});

test("an experiment continues after a failed run, resumes after an abort, and tokenizes each file once", async () => {
  const [data, output] = [createTempDirectory(), createTempDirectory()];
  cpSync(join(EXAMPLES_DIRECTORY, "news"), join(data, "news"), { recursive: true });
  const spec = createSpec({ methods: ["auto"], comparability: [0, 1], seeds: [1, 2, 3] }, { dictionary: undefined });
  const uninterrupted = await runExperiment(spec);
  expect(uninterrupted).toMatchObject({ runs: { finished: 3, reused: 0, failed: 3 }, tokenized: 2 });
  expect(uninterrupted.rows[0].error).toContain("No cross-language supervision aligns en and de");

  const controller = new AbortController();
  const onProgress = ({ phase, done }) => phase === "run" && done === 4 && controller.abort();
  const options = { data, output, threads: 1 };
  const aborted = runExperiment(spec, { ...options, signal: controller.signal, onProgress });
  await expect(aborted).rejects.toMatchObject({ code: "ABORTED" });
  const resumed = await runExperiment(spec, options);
  expect(resumed).toMatchObject({ runs: { finished: 2, reused: 1, failed: 3 }, tokenized: 0 });
  expect(omitSeconds(resumed.rows)).toEqual(omitSeconds(uninterrupted.rows));

  appendFileSync(join(data, "news/de.jsonl"), '{"id": "more", "text": "Noch ein Sturm"}\n');
  expect(await runExperiment(spec, options)).toMatchObject({ runs: { reused: 0 }, tokenized: 1 });
});

test("running one grid keeps the rows of the others, and a truncated token file is rebuilt", async () => {
  const output = createTempDirectory();
  const spec = { ...createSpec({}), grids: { a: { methods: ["doclink"] }, b: { methods: ["auto"], coverage: [0] } } };
  await runExperiment(spec, { output, grids: ["a"] });
  const tokenFile = readdirSync(join(output, "inputs")).find((name) => name.endsWith(".tokens"));
  truncateSync(join(output, "inputs", tokenFile), 100);
  const result = await runExperiment(spec, { output, grids: ["b"] });
  expect(result).toMatchObject({ runs: { finished: 1, failed: 0 }, tokenized: 1 });
  expect(readCsv(output, "results.csv").map(({ grid }) => grid)).toEqual(["a", "b"]);
});

test("a misaligned reference and a classifier that is tested on its examples are reported", async () => {
  const formatAsLines = (lang, offset) =>
    fromJsonLines(readNewsFile(lang))
      .slice(offset)
      .map(({ text }) => `${text.replaceAll("\n", " ")}\n`)
      .join("");
  const referenceDirectory = createTempDirectory({
    "en.txt": formatAsLines("en", 0),
    "de.txt": formatAsLines("de", 1),
  });
  const corpus = {
    reference: join(referenceDirectory, "{lang}.txt"),
    classification: { same: { train: HELD_OUT_SET, test: HELD_OUT_SET } },
  };
  const [output, notices] = [createTempDirectory(), []];
  const onNotice = (notice) => notices.push(notice);
  const { rows } = await runExperiment(createSpec({ methods: ["doclink"] }, corpus), { output, onNotice });
  expect(rows[0].testInExamples).toBe(32);
  expect(notices).toEqual([expect.stringContaining("misaligned")]);
  expect(readFileSync(join(output, "summary.md"), "utf8")).toMatch(/misaligned.*translations of its examples/s);
});
