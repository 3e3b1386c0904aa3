// The files that crosstopic writes in MALLET's formats, against those that MALLET wrote.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readCorpus } from "../../lib/index.js";
import { formatJavaDouble } from "../../lib/mallet/formats.js";
import { argmax } from "../support/corpora.ts";
import { createTempDirectory, createTempPath, fromJsonLines, runCli } from "../support/files.ts";
import { getFixturePath, importFixtureModel } from "../support/mallet.ts";

const OUTPUT_FLAGS = ["--output-topic-keys", "keys", "--output-doc-topics", "documents", "--state", "state.gz"];

const readText = (...segments) => readFileSync(join(...segments), "utf8");
const readGzippedText = (...segments) => gunzipSync(readFileSync(join(...segments))).toString();
const readFixture = (name) => readText(getFixturePath(name));

async function exportDocTopics(model, documents) {
  const path = createTempPath("doc-topics");
  await model.export(path, { format: "mallet-doc-topics", documents });
  return readText(path);
}

test("importing MALLET's state reproduces its three output files byte for byte", () => {
  const cwd = createTempDirectory({ "input.gz": gzipSync(readFixture("state.txt")) });
  const flags = ["--languages", "en,de", "--topic-keys", getFixturePath("topic-keys.txt"), "-o", "m.ctm"];
  expect(runCli(["import", "input.gz", ...flags, ...OUTPUT_FLAGS], { cwd }).status).toBe(0);
  expect(readText(cwd, "keys")).toBe(readFixture("topic-keys.txt"));
  expect(readText(cwd, "documents")).toBe(readFixture("doc-topics.txt"));
  expect(readGzippedText(cwd, "state.gz")).toBe(readFixture("state.txt"));
  runCli(["export", "m.ctm", "--format", "mallet-topic-keys", "-o", "exported"], { cwd });
  // MALLET orders words with equal counts by first occurrence, which a model file does not reveal.
  const sortWords = (text) => text.replace(/[^\t\n]+ $/gm, (words) => words.split(" ").sort().join(" "));
  expect(sortWords(readText(cwd, "exported"))).toBe(sortWords(readFixture("topic-keys.txt")));
});

test.each([
  [1, "1.0"],
  [0, "0.0"],
  [0.001, "0.001"],
  [0.0009, "9.0E-4"],
  [1 / 2048, "4.8828125E-4"],
  [1e7, "1.0E7"],
])("%d is formatted as Java's %s", (value, expected) => {
  expect(formatJavaDouble(value)).toBe(expected);
});

test("exported document topics have each document's name and inferred proportions", async () => {
  const model = await importFixtureModel();
  const documents = [
    { id: "a b", lang: "en", text: "Rain, CLOUD and wind" },
    { lang: "de", text: "Straße" },
  ];
  const names = ["a_b", "2"];
  const lines = (await model.infer(documents)).map(
    ({ topics }, row) => `${row}\t${names[row]}\t${topics.join("\t")}\n`,
  );
  expect(await exportDocTopics(model, documents)).toBe(`#doc name topic proportion ...\n${lines.join("")}`);
});

test("exported document topics have the format of infer-topics, and mostly the same largest topic", async () => {
  const documents = await readCorpus(getFixturePath("en.txt"), { malletLines: true });
  const actual = await exportDocTopics(await importFixtureModel(), documents);
  const expected = readFixture("inferred.txt");
  const maskProportions = (text) => text.replace(/\d\.\d+/g, "P");
  expect(maskProportions(actual)).toBe(maskProportions(expected));

  const [actualTopics, expectedTopics] = [actual, expected].map((text) => {
    const lines = text.trim().split("\n").slice(1);
    return lines.map((line) => argmax(line.split("\t").slice(2).map(Number)));
  });
  expect(actualTopics.filter((topic, row) => topic === expectedTopics[row]).length).toBeGreaterThanOrEqual(12);
});

test("training on MALLET's input links lines by position, and writes its output files", async () => {
  const inputs = ["en.txt", "de.txt"].map(getFixturePath);
  const documents = await Array.fromAsync(await readCorpus(inputs, { malletLines: true }));
  expect(documents[17]).toEqual({ id: "4", lang: "de", text: "", labels: ["farm"], metadata: { name: "de3" } });

  const cwd = createTempDirectory();
  const flags = ["--mallet-lines", "--topics", "3", "-o", "m.ctm", "--json", ...OUTPUT_FLAGS];
  const [{ method, languages }] = fromJsonLines(runCli(["train", ...inputs, ...flags], { cwd }).stdout);
  const expectedTokenCount = readFixture("state.txt").match(/^\d+ 0 /gm).length;
  expect([method, languages.en.tokens]).toEqual(["doclink", expectedTokenCount]);
  const lines = readText(cwd, "documents").split("\n");
  expect([lines.length, lines[7]]).toEqual([16, "6 2 NaN 1 NaN 0 NaN  "]);
});

test.each([
  { format: "mallet-topic-keys" },
  { format: "mallet-doc-topics", documents: [{ lang: "en", text: "rain" }] },
])("$format is gzipped if the path ends in .gz", async (options) => {
  const model = await importFixtureModel();
  const directory = createTempDirectory();
  for (const name of ["out", "out.gz"]) await model.export(join(directory, name), options);
  expect(readGzippedText(directory, "out.gz")).toBe(readText(directory, "out"));
});
