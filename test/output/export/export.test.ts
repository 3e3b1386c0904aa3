// The tables that commands write: results, words and topics.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { beforeAll, expect, test } from "vitest";
import { demo, loadModel, readCorpus } from "../../../lib/index.js";
import { argmax } from "../../support/corpora.ts";
import { createTempDirectory, createTempPath, fromJsonLines, NEWS_FILES, runCli } from "../../support/files.ts";
import { TABLE_READERS } from "../../support/tables.ts";

const MODEL_PATH = createTempPath("news.ctm");
const TOPIC_COUNT = 7;

let model;
let filmTopic;
beforeAll(async () => {
  const unnamedModel = await demo();
  filmTopic = unnamedModel.topics().find(({ words }) => words.en[0].word === "film").topic;
  model = unnamedModel.named({ [filmTopic]: "Film & TV" });
  await model.save(MODEL_PATH);
});

/** Runs the CLI with an output file of `format`, and returns the rows of that file. */
async function runToTable(format, ...args) {
  const path = createTempPath(`out.${format}`);
  expect(runCli([...args, "-o", path]).status).toBe(0);
  return TABLE_READERS[format](path);
}

const runToJson = (...args) => fromJsonLines(runCli([...args, "--json"]).stdout);

test.each(Object.keys(TABLE_READERS))(
  "infer writes %s with each document's fields and topic proportions",
  async (format) => {
    const rows = await runToTable(format, "infer", MODEL_PATH, ...NEWS_FILES);
    const results = await model.infer(await readCorpus(NEWS_FILES));
    const topicColumns = Array.from({ length: TOPIC_COUNT }, (_, topic) =>
      topic === filmTopic ? `topic_${topic}_Film_TV` : `topic_${topic}`,
    );
    const documentColumns = ["id", "lang", "labels", "outlet", "date"];
    expect(Object.keys(rows[0])).toEqual([
      ...documentColumns,
      "known",
      "unknown",
      "topic",
      "topic_name",
      ...topicColumns,
    ]);
    expect(
      rows.map((row) => [
        row.id,
        row.lang,
        row.outlet,
        Number(row.topic),
        row.topic_name || undefined,
        topicColumns.map((name) => Number(row[name])),
      ]),
    ).toEqual(
      results.map(({ id, lang, metadata, topics }) => [
        id,
        lang,
        metadata.outlet,
        argmax(topics),
        argmax(topics) === filmTopic ? "Film & TV" : undefined,
        topics,
      ]),
    );
  },
);

test("search writes the results that it would print", async () => {
  const args = ["search", MODEL_PATH, "--in", NEWS_FILES[1], "--queries", NEWS_FILES[0], "--top", "2"];
  const results = runToJson(...args);
  const rows = await runToTable("parquet", ...args);
  expect(rows.map((row) => [row.id, row.date, row.match_1_id, row.match_2_score])).toEqual(
    results.map(({ id, metadata, matches }) => [id, metadata.date, matches[0].id, matches[1].score]),
  );
  const filmRowIndex = results.findIndex(({ matches }) => matches[0].reason.names[0] === "Film & TV");
  expect(rows[filmRowIndex].match_1_topics).toContain(`${filmTopic} Film & TV`);
});

test("classify writes the results that it would print", async () => {
  const args = ["classify", MODEL_PATH, "--train", NEWS_FILES[0], "--predict", NEWS_FILES[3], "--cost", "1"];
  const rows = await runToTable("csv", ...args);
  expect(rows.map(({ id, outlet, labels, score }) => [id, outlet, labels, Number(score)])).toEqual(
    runToJson(...args).map(({ id, metadata, labels, scores }) => [id, metadata.outlet, labels.join("; "), scores[0]]),
  );
});

test("the words and topics tables have the values that `topics` returns", async () => {
  const wordRows = await runToTable("parquet", "export", MODEL_PATH, "--top", "3");
  for (const { topic, name = null, words } of model.topics({ top: 3 })) {
    expect(wordRows.filter((row) => row.topic === topic && row.lang === "zh")).toEqual(
      words.zh.map((entry, index) => ({ topic, name, lang: "zh", rank: index + 1, ...entry })),
    );
  }
  const path = createTempPath("topics.csv.gz");
  await model.export(path, { table: "topics", top: 2 });
  expect(parse(gunzipSync(readFileSync(path)), { bom: true, columns: true })[filmTopic]).toMatchObject({
    name: "Film & TV",
    words_en: `film; ${model.topics()[filmTopic].words.en[1].word}`,
  });
});

test("names from an edited topics table are imported, and appear in the output of other commands", async () => {
  const cwd = createTempDirectory();
  const runCommand = (...args) => runCli(args, { cwd });
  const tablePath = join(cwd, "topics.csv");
  await model.export(tablePath, { table: "topics" });
  writeFileSync(tablePath, readFileSync(tablePath, "utf8").replace("Film & TV", "'=Cinema").replaceAll("\n", "\r\n"));

  const otherTopic = (filmTopic + 1) % TOPIC_COUNT;
  expect(
    runCommand("name", MODEL_PATH, `${otherTopic}=Other`, "--from-file", "topics.csv", "-o", "named.ctm").status,
  ).toBe(0);
  const names = (await loadModel(join(cwd, "named.ctm"))).topics().map(({ name }) => name);
  expect([names[filmTopic], names[otherTopic], names.filter(Boolean).length]).toEqual(["=Cinema", "Other", 2]);
  expect(runCommand("topics", "named.ctm").stdout).toMatch(
    new RegExp(`${filmTopic} +[\\d.]+% {2}=Cinema\n +en {2}film`),
  );
  expect(runCommand("infer", "named.ctm", "--text", "Der Regisseur", "--lang", "de").stdout).toContain("%  =Cinema: ");
  expect(runCommand("name", "named.ctm", "7=Late")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("0 to 6"),
  });
});
