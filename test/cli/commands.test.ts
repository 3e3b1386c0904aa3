// The output of the commands when they succeed.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { loadModel, readCorpus } from "../../lib/index.js";
import { CLI, createTempDirectory, createTempPath, fromJsonLines, NEWS_FILES, runCli } from "../support/files.ts";
import { readReportData } from "../support/report.ts";

const MODEL_PATH = createTempPath("news.ctm");

let trainRun;
beforeAll(() => {
  const flags = ["--topics", "12", "--iterations", "60", "--no-learn-priors", "--json"];
  trainRun = runCli(["train", ...NEWS_FILES, "-o", MODEL_PATH, ...flags]);
});

test("demo writes a report, but never overwrites another file", () => {
  const emptyDirectory = createTempDirectory();
  expect(runCli(["demo"], { cwd: emptyDirectory }).stdout).toContain("crosstopic-demo.html");
  expect(readReportData(join(emptyDirectory, "crosstopic-demo.html")).map.points.length).toBe(448);

  const cwd = createTempDirectory({ "crosstopic-demo.html": "original" });
  expect(runCli(["demo"], { cwd })).toMatchObject({ status: 0, stderr: expect.stringContaining("--report") });
  expect(readFileSync(join(cwd, "crosstopic-demo.html"), "utf8")).toBe("original");
});

test("train prints its summary as JSON", () => {
  const anyNumber = expect.any(Number);
  expect(trainRun.status).toBe(0);
  expect(JSON.parse(trainRun.stdout)).toMatchObject({
    method: "doclink",
    topics: 12,
    iterations: 60,
    logLikelihoodPerToken: anyNumber,
    languages: { zh: { documents: 112, tokens: anyNumber, vocabulary: anyNumber } },
    seconds: { read: anyNumber, prepare: anyNumber, train: anyNumber },
    options: { learnPriors: false },
  });
});

test("train reads a table and a dictionary from pipes", () => {
  const cwd = createTempDirectory({ "c.csv": "lang,text\nen,rain storm\nde,Regen Sturm\n", d: "rain\tRegen\n" });
  const script = `mkfifo in.csv; cat c.csv > in.csv & cat d | "${process.execPath}" "${CLI}" train in.csv --dictionary en:de=/dev/stdin -o m.ctm`;
  expect(spawnSync("sh", ["-c", script], { cwd, encoding: "utf8" }).stderr).toMatch(/1 usable pair/);
});

test("train ignores trailing blank lines in a line-aligned file", () => {
  const cwd = createTempDirectory({ "en.txt": "rain\nwind\n\n\n", "de.txt": "Regen\nWind" });
  expect(runCli(["train", "en.txt", "de.txt", "-o", "m.ctm"], { cwd }).status).toBe(0);
});

test("topics prints a line of JSON for each topic, or a table whose words start in one column", () => {
  const topics = fromJsonLines(runCli(["topics", MODEL_PATH, "--top", "2", "--json"]).stdout);
  expect(topics.map(({ topic }) => topic)).toEqual([...Array(12).keys()]);
  expect(topics[0].words.zh).toEqual(
    Array(2).fill({ word: expect.any(String), probability: expect.any(Number), count: expect.any(Number) }),
  );
  const lines = runCli(["topics", MODEL_PATH]).stdout.split("\n");
  expect(lines.filter((line) => /^[ \d.%]{9} {2}(en|de|es|zh) {2}\S/.test(line)).length).toBe(48);
});

test("infer prints a result for each document, in input order", () => {
  const cwd = createTempDirectory({ "de.txt": "Die Zinsen steigen\n\nDer Sturm" });
  const results = fromJsonLines(runCli(["infer", MODEL_PATH, "de.txt", "--json"], { cwd }).stdout);
  expect(results.map(({ id, known, topics }) => [id, known, topics.length])).toEqual([
    ["1", 2, 12],
    ["2", 0, 12],
    ["3", 1, 12],
  ]);
  expect(runCli(["infer", MODEL_PATH, "--text", "Die Zinsen steigen", "--lang", "de"]).stdout).toMatch(
    /2 of 2 words known\n.*zinsen/,
  );
});

test("infer reports the largest topic, unless the document has no known word", () => {
  const cwd = createTempDirectory({ "de.txt": "Die Zinsen steigen\nQuux" });
  const [known, unknown] = fromJsonLines(runCli(["infer", MODEL_PATH, "de.txt", "--json"], { cwd }).stdout);
  expect(known.topic).toBe(known.topics.indexOf(Math.max(...known.topics)));
  expect(unknown).not.toHaveProperty("topic");
});

test("search filters by --languages and by a case-insensitive --where field, and warns of an unknown field", () => {
  const runSearch = (...flags) =>
    runCli(["search", MODEL_PATH, "--in", ...NEWS_FILES, "--lang", "en", "--text", "storm", "--json", ...flags]);
  const { matches } = JSON.parse(runSearch("--languages", "de,es", "--where", "OUTLET=Harbour Post").stdout);
  expect(new Set(matches.map(({ lang, metadata }) => `${lang} ${metadata.outlet}`))).toEqual(
    new Set(["de Harbour Post", "es Harbour Post"]),
  );
  expect(runSearch("--where", "outlte=Harbour Post").stderr).toMatch(/nothing matched.*--where/);
});

test("classify matches the library with `adaptTo` and reports the adaptation, unless --no-adapt is given", async () => {
  const [trainingFile, ...targetFiles] = NEWS_FILES;
  const model = await loadModel(MODEL_PATH);
  const examples = await readCorpus(trainingFile);
  const documents = await readCorpus(targetFiles);
  const args = [
    "classify",
    MODEL_PATH,
    "--train",
    trainingFile,
    "--predict",
    ...targetFiles,
    "--no-multi-label",
    "--json",
  ];
  for (const adaptTo of [documents, undefined]) {
    const { stdout, stderr } = runCli(adaptTo ? args : [...args, "--no-adapt"]);
    const classifier = await model.classifier(examples, { multiLabel: false, adaptTo });
    expect(fromJsonLines(stdout)).toEqual(await classifier.classify(documents));
    expect(stderr.includes("Adapted to 336 documents")).toBe(adaptTo !== undefined);
  }
});
