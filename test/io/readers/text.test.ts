import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../../lib/core/limits.js";
import { buildLanguageModel, readCorpus } from "../../../lib/index.js";
import { createTempPath, toJsonLines } from "../../support/files.ts";
import { expectLimitError, readDocuments, writeTempFile } from "../../support/reading.ts";

const CHUNK_BYTES = 2 ** 18;

test("decodes the specified encoding", async () => {
  const files = { "de.txt": Buffer.from("Größe \x80", "latin1") };
  expect(await readDocuments(files, { encoding: "windows-1252" })).toMatchObject([{ text: "Größe €" }]);
});

test.each([
  ["windows-1252", "Größe\n"],
  ["utf-16le", "gut\n"],
])("rejects a UTF-8 file if the specified encoding is %s", async (encoding, content) => {
  await expect(readDocuments({ "de.txt": content }, { encoding })).rejects.toThrow(
    `this is UTF-8, which ${encoding} would decode incorrectly`,
  );
});

test.each([
  ["Latin-1", Buffer.from("gut\nGröße", "latin1"), /de.txt:2: this is not utf-8 text/],
  ["UTF-16 without a BOM", Buffer.from("no mark", "utf16le"), /NUL character.*encoding: "utf-16le"/],
])("rejects %s by default", async (_, content, pattern) => {
  await expect(readDocuments({ "de.txt": content })).rejects.toThrow(pattern);
});

test("rejects a line above the length limit", async () => {
  await expectLimitError({ "en.jsonl": Buffer.alloc(LIMITS.characters.max + 1, "a") }, /en.jsonl:1: over 50,000,000/);
});

test("any text round-trips through CSV and JSON across a chunk boundary", async () => {
  const unit = fc.constantFrom("a", "é", "经", "😀", '"', ",", ";", "\n", "\r\n", "\t", "\u2028", " ", "\\", "}", "{");
  const textLists = fc.array(fc.string({ unit }), { minLength: 1 });
  const property = fc.asyncProperty(textLists, fc.nat(40), async (texts, offset) => {
    const padding = "x".repeat(CHUNK_BYTES - 50 + offset);
    const documents = [padding, ...texts].map((text, index) => ({ id: String(index), lang: "en", text }));
    const rows = documents.map(({ id, text }) => `${id},"${text.replaceAll('"', '""')}"\r\n`);
    expect(await readDocuments({ "en.csv": `id,text\r\n${rows.join("")}` })).toEqual(documents);
    expect(await readDocuments({ "en.jsonl": toJsonLines(documents).replaceAll("\n", "\r\n") })).toEqual(documents);
    expect(await readDocuments({ "en.json": JSON.stringify(documents) })).toEqual(documents);
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test("line endings and byte order marks do not change a language model", async () => {
  const buildArpa = async (content) => {
    const languageModel = await buildLanguageModel(await readCorpus(writeTempFile("text.txt", content)), { order: 2 });
    const path = createTempPath("model.arpa");
    await languageModel.save(path);
    return readFileSync(path, "utf8");
  };
  const text = "the <b> café\nsays\u2028so &apos;s\n";
  const expected = await buildArpa(text);
  expect(expected).toContain("says\u2028so &apos;s");
  expect(await buildArpa(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toBe(expected);
  expect(await buildArpa(text.replaceAll("\n", "\r"))).toBe(expected);
  expect(await buildArpa(Buffer.from(`\uFEFF${text}`, "utf16le"))).toBe(expected);
});
