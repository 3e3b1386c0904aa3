import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readCorpus, train } from "../../../lib/index.js";
import { MINIMAL_TRAINING, readDocuments, writeTempFile } from "../../support/reading.ts";

test.each(["%s\n", "[%s]"])("reads Python's NaN as a missing value in JSON of the form %j", async (template) => {
  const json = template.replace("%s", String.raw`{"text": "a \"NaN\" \\", "label": NaN, "title": "NaN"}`);
  expect(await readDocuments({ "en.json": json })).toEqual([
    { lang: "en", text: 'a "NaN" \\', metadata: { title: "NaN" } },
  ]);
});

test.each([
  ["en.jsonl", '{"text":"a"}\n\n{"text":', /en.jsonl:3: this is not valid JSON/],
  ["en.json", '[\n{"text":"a"},\n{"text":\n"b" "c"}]', /en.json:4: this is not valid JSON/],
  ["en.json", '[{"text":"a"},', /a bracket is never closed/],
  ["en.json", '[\n"a"]', /en.json:2: expected a list of JSON objects/],
])("rejects %s with the content %j", async (name, content, pattern) => {
  await expect(readDocuments({ [name]: content })).rejects.toThrow(pattern);
});

test("keeps every digit of any integer, and changes no other value", async () => {
  const integers = await fc.sample(fc.bigInt({ min: -(2n ** 64n), max: 2n ** 64n }), { seed: 1, numRuns: 200 });
  integers.push(2n ** 53n - 1n, 2n ** 53n, 2n ** 53n + 1n);
  const formatLine = (integer) =>
    String.raw`{"id":${integer},"text":"\" ${integer}","user":{"ids":[${integer}]},"floats":[0.12345678901234568,1e30,10000000000000000.5]}`;
  const expected = integers.map((integer) => ({
    id: String(integer),
    lang: "en",
    text: `" ${integer}`,
    metadata: {
      user: { ids: [integer > -(2n ** 53n) && integer < 2n ** 53n ? Number(integer) : String(integer)] },
      floats: [0.12345678901234568, 1e30, 1e16],
    },
  }));
  expect(await readDocuments({ "en.jsonl": integers.map(formatLine).join("\n") })).toEqual(expected);
  expect(await readDocuments({ "en.json": `[${integers.map(formatLine)}]` })).toEqual(expected);
});

test("large integers that differ in the last digit stay apart in groups and filters", async () => {
  const authors = [2n ** 62n + 1n, 2n ** 62n + 2n];
  const lines = authors.map(
    (author, id) => `{"id":${id},"text":"rain storm","author":${author},"user":{"id":${author}}}`,
  );
  const corpus = await readCorpus(writeTempFile("en.jsonl", lines.join("\n")));
  const model = await train(corpus, MINIMAL_TRAINING);
  const index = await model.index(corpus);
  for (const field of ["author", "user.id"]) {
    const { groups } = await model.prevalence(corpus, { by: field });
    expect(groups.map(({ value }) => value)).toEqual(authors.map(String));
    const { matches } = await index.search({ lang: "en", text: "rain" }, { where: { [field]: authors[1] } });
    expect(matches.map(({ id }) => id)).toEqual(["1"]);
  }
  const where = { author: Number(authors[1]) };
  await expect(index.search({ lang: "en", text: "rain" }, { where })).rejects.toThrow(/BigInt or a string/);
});
