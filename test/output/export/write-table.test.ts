import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from "hyparquet";
import { beforeAll, expect, test } from "vitest";
import { demo } from "../../../lib/index.js";
import { createTempDirectory, createTempPath, runCli } from "../../support/files.ts";
import { TABLE_READERS } from "../../support/tables.ts";

const MODEL_PATH = createTempPath("news.ctm");

let model;
beforeAll(async () => {
  model = await demo();
  await model.save(MODEL_PATH);
});

function createResult(metadata, id = "a") {
  return { id, lang: "en", topic: 0, known: 1, unknown: 0, topics: [1, 0, 0, 0, 0, 0, 0], metadata };
}

test("any text round-trips in every format, and CSV escapes text that starts like a formula", async () => {
  const character = fc.constantFrom(...'=+-@\t\r\n",;1A\u2028\0语😀');
  const text = fc.string({ unit: character, minLength: 1, maxLength: 6 });
  const checkRoundTrip = async (field, values) => {
    for (const [format, readTable] of Object.entries(TABLE_READERS)) {
      const path = createTempPath(`out.${format}`);
      await model.writeResults(
        path,
        values.map((value) => createResult({ [field]: value }, value)),
      );
      const toExpected = (value) =>
        format === "csv" && /^[=+\-@\t\r]/.test(value) && Number.isNaN(Number(value)) ? `'${value}` : value;
      expect((await readTable(path)).map((row) => [row.id, row[toExpected(field)]])).toEqual(
        values.map((value) => [toExpected(value), toExpected(value)]),
      );
    }
  };
  await fc.assert(fc.asyncProperty(text, fc.array(text, { minLength: 1 }), checkRoundTrip), {
    seed: 1,
    numRuns: 25,
    examples: [["=B2", ["=1+1"]]],
  });
});

test("a column or type that first appears in the last row applies to every row group", async () => {
  const uniformRowCount = 40_000;
  function* generateResults() {
    for (let row = 0; row < uniformRowCount; row++)
      yield createResult({ year: 2025, score: 1, topic: "mine", flag: true });
    yield createResult({ year: "unknown", score: 0.5, late: { a: 1 }, weight: 0.25 });
  }
  const path = createTempPath("out.parquet");
  await model.writeResults(path, generateResults());
  const file = await asyncBufferFromFile(path);
  expect((await parquetMetadataAsync(file)).row_groups.length).toBeGreaterThan(1);
  expect(await parquetReadObjects({ file, rowStart: uniformRowCount - 1 })).toMatchObject([
    { year: "2025", score: 1, metadata_topic: "mine", topic: 0, flag: true, late: null, weight: null },
    { year: "unknown", score: 0.5, metadata_topic: null, flag: null, late: '{"a":1}', weight: 0.25 },
  ]);
});

test.each(Object.keys(TABLE_READERS))("%s keeps dates and nested BigInts, and rejects a Map", async (format) => {
  const path = createTempPath(`out.${format}`);
  await model.writeResults(path, [createResult({ date: new Date("2024-02-29T12:00Z"), counts: { views: 7n } })]);
  expect(await TABLE_READERS[format](path)).toMatchObject([
    { date: "2024-02-29T12:00:00.000Z", counts: format === "jsonl" ? { views: "7" } : '{"views":"7"}' },
  ]);

  const metadata = { source: { headers: new Map([["etag", "1"]]) } };
  const error = {
    code: "BAD_INPUT",
    message: expect.stringMatching(/^Document 2: .*"source.headers" is an instance of Map/),
  };
  await expect(model.writeResults(path, [createResult(), createResult(metadata)])).rejects.toMatchObject(error);
  const documents = [
    { lang: "en", text: "film" },
    { lang: "en", text: "film", ...metadata },
  ];
  await expect(model.export(path, { documents })).rejects.toMatchObject(error);
});

test("invalid input or an abort leaves the existing file unchanged", async () => {
  const cwd = createTempDirectory({ "out.csv": "original", "en.jsonl": '{"text":"film"}\n{broken\n' });
  for (const [args, message] of [
    [["infer", MODEL_PATH, "en.jsonl", "-o", "out.csv"], "en.jsonl:2"],
    [["infer", MODEL_PATH, "en.jsonl", "-o", "en.jsonl"], "is the same file as the input"],
    [["export", MODEL_PATH, "-o", "out.xlsx"], ".parquet"],
  ]) {
    expect(runCli(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
  const path = join(cwd, "out.csv");
  await expect(model.writeResults(path, [createResult()], { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: "ABORTED",
  });
  expect([readFileSync(path, "utf8"), readdirSync(cwd).sort()]).toEqual(["original", ["en.jsonl", "out.csv"]]);
});
