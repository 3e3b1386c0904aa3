import { expect, test } from "vitest";
import { createTempPath, fromJsonLines, NEWS_FILES, runCli } from "../../support/files.ts";
import { trainNewsModel } from "../../support/news.ts";
import { range } from "../../support/oracle.ts";

const { modelPath } = await trainNewsModel({ seed: 2 });
const [ENGLISH_FILE, GERMAN_FILE] = NEWS_FILES;
const runClassify = (...flags) => runCli(["classify", modelPath, "--predict", GERMAN_FILE, ...flags]);

test("classify prints a line for each document, and the same lines from a saved classifier", () => {
  const classifierPath = createTempPath("news.ctc");
  const { stdout } = runClassify("--train", ENGLISH_FILE, "--save", classifierPath, "--json");
  const expectedIds = range(112).map((index) => `story-${String(index + 1).padStart(3, "0")}`);
  expect(fromJsonLines(stdout).map(({ id }) => id)).toEqual(expectedIds);
  expect(runClassify("--classifier", classifierPath, "--json").stdout).toBe(stdout);
});

test("classify requires --train or --classifier", () => {
  expect(runClassify().status).toBe(2);
});

test("classify prints each label's scores, their language and its adaptation, also for a saved classifier", () => {
  const classifierPath = createTempPath("news.ctc");
  const trained = runClassify("--train", ENGLISH_FILE, "--no-multi-label", "--save", classifierPath).stderr;
  expect(trained).toMatch(/Did not adapt to the documents to label: fewer than 200/);
  for (const stderr of [trained, runClassify("--classifier", classifierPath).stderr]) {
    expect(stderr).toMatch(/Cross-validated on en: macro-F1 [\d.]+%, accuracy [\d.]+%\.\nMajority baseline: /);
    expect(stderr.match(/^( +[\d.]+%){3} +\d+ {2}\w+$/gm)).toHaveLength(7);
    expect(stderr).toMatch(/Warning: The scores were measured on en, and do not hold for de\./);
  }
});

test("classify --adapt self-trains on a small batch, and the examples' own language gets no warning", () => {
  const { stderr } = runClassify("--train", GERMAN_FILE, "--no-multi-label", "--adapt");
  expect(stderr).toMatch(/Adapted to 112 documents/);
  expect(stderr).not.toMatch(/Warning/);
});
