import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readDictionary } from "../../../lib/index.js";
import { readParquetRecords } from "../../../lib/io/readers/parquet.js";
import { createTempPath, ROOT } from "../../support/files.ts";
import { createParquet, readDocuments } from "../../support/reading.ts";

// pyarrow wrote this file in two row groups, with Snappy, Zstandard, gzip, Brotli and LZ4 for its first five columns.
const FIXTURE_PATH = join(ROOT, "test/fixtures/posts.parquet");
const FIXTURE = readFileSync(FIXTURE_PATH);

test.each([
  ["posts.parquet", FIXTURE],
  ["posts.parquet.gz", gzipSync(FIXTURE)],
  ["part-0", FIXTURE],
])("reads the types and codecs of %s", async (name, content) => {
  const nullFields = { day: null, time: null, score: null, account: null, image: null, user: null };
  const first = {
    id: "9223372036854775807",
    labels: ["a", "b"],
    metadata: {
      day: "2025-04-01",
      time: "2025-04-01T23:30:00.000Z",
      score: 0.5,
      account: "100000000000000000001",
      image: null,
      user: { id: "18446744073709551615" },
    },
  };
  const second = { id: "7", labels: [], metadata: { ...nullFields, account: -5, image: "text" } };
  expect(await readDocuments({ [name]: content })).toEqual([
    { ...first, lang: "en", text: "rain" },
    { ...first, lang: "de", text: "Regen" },
    { ...second, lang: "en", text: "size" },
    { ...second, lang: "de", text: "Größe" },
    {
      id: "-9007199254740993",
      lang: "en",
      text: "sun",
      metadata: { ...nullFields, day: "1969-12-31", user: { id: 3 } },
    },
  ]);
});

test("the fields of a struct are the columns of a dictionary, whose score is the weight", async () => {
  const pairs = [
    ["rain", "Regen", 0.5],
    ["size", "Größe"],
  ];
  expect(await readDictionary(FIXTURE_PATH)).toMatchObject([{ languages: ["en", "de"], format: "parquet", pairs }]);
});

test("an error gives the row's number in the file, not in its row group", async () => {
  const rows = ["en", "en", "en", "?"].map((lang) => [lang, "a"]);
  const content = createParquet([["lang", "text"], ...rows], { rowGroupSize: 2 });
  await expect(readDocuments({ "a.parquet": content })).rejects.toThrow(/a.parquet:4: /);
});

test.each([
  ["truncated", FIXTURE.subarray(0, -20)],
  ["without its data", Buffer.concat([FIXTURE.subarray(0, 40), FIXTURE.subarray(600)])],
  ["empty", ""],
  ["CSV", "text\na\n"],
])("rejects a file that is %s", async (_, content) => {
  const expected = { code: "BAD_INPUT", message: expect.stringMatching(/en.parquet: this is not a Parquet file/) };
  await expect(readDocuments({ "en.parquet": content })).rejects.toMatchObject(expected);
});

// test/fixtures/parquet/make.py writes these files.
const readFixture = (name) => readFileSync(join(ROOT, "test/fixtures/parquet", name));

test("reads pandas's range index, local dates, and every digit of a decimal or of JSON", async () => {
  const [first, second] = await readDocuments({ "en.parquet": readFixture("pandas.parquet") });
  expect([first.id, second.id]).toEqual(["10", "12"]);
  expect(first.metadata).toEqual({
    date: "2025-04-01T00:00:00.000+02:00",
    time: "12:30:00.000",
    score: 0.1,
    account: "1790000000000000123",
    user: { id: "1790000000000000124" },
    json: { id: "1790000000000000125" },
    category: "a",
  });
  expect(second.metadata).toMatchObject({ date: null, account: -0.25, user: null, category: null });
});

test("the directories of a partitioned dataset are columns", async () => {
  const content = createParquet([["text"], ["a"]]);
  const paths = ["data/lang=de/city=K%C3%B6ln/0.parquet", "data/lang=en/city=__HIVE_DEFAULT_PARTITION__/0.parquet"];
  expect(await readDocuments(Object.fromEntries(paths.map((path) => [path, content])), { inputs: ["data"] })).toEqual([
    { lang: "de", text: "a", metadata: { city: "Köln" } },
    { lang: "en", text: "a", metadata: { city: null } },
  ]);
});

test("rejects a changed page that has a checksum", async () => {
  const content = readFixture("checksums.parquet");
  expect(await readDocuments({ "en.parquet": content })).toHaveLength(12);
  content.write("R", content.indexOf("rain"));
  await expect(readDocuments({ "en.parquet": content })).rejects.toThrow(/does not match its checksum/);
});

// The patterns are a long run, a negative run, a negative Snappy literal, and the end of a header.
test.each(["pages-v1.parquet", "pages-v2.parquet", "snappy.parquet"])(
  "a corrupt count at any offset of the pages of %s gives rows or an error",
  async (name) => {
    const original = readFixture(name);
    const pagesEnd = original.length - 8 - original.readUInt32LE(original.length - 8);
    const path = createTempPath("en.parquet");
    const outcomes = new Set();
    for (const pattern of ["feffffff07", "ffffffff0f", "fcfaffffff", "00"]) {
      for (let offset = 4; offset < pagesEnd; offset++) {
        const content = Buffer.from(original);
        content.write(pattern, offset, "hex");
        writeFileSync(path, content);
        outcomes.add(
          await Array.fromAsync(readParquetRecords({ path })).then(
            () => "rows",
            ({ code }) => code,
          ),
        );
      }
    }
    expect(outcomes).toEqual(new Set(["rows", "BAD_INPUT"]));
  },
);
