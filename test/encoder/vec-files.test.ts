import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openVecFiles } from "../../lib/encoder/vec-files.js";
import { writeTempFile } from "../support/reading.ts";
import { toRows } from "../support/word-vectors.ts";

const writeVecFile = (content, name = "words.vec") => writeTempFile(name, content);

async function embedWords(content, words, lang = "en", runOptions = {}) {
  const source = await openVecFiles({ [lang]: writeVecFile(content) }, runOptions);
  return toRows(await source.embed(words, lang));
}

const ROWS = "dog 1 -2.5\ncat 5e-1 4\n";

test.each([
  ["a header", `2 2\n${ROWS}`],
  ["no header", ROWS],
  ["a header whose row count is too high", `2000000 2\n${ROWS}`],
  ["fastText's trailing spaces", `2 2\n${ROWS.replaceAll("\n", " \n")}`],
  ["no final line break", ROWS.trim()],
  ["CRLF and a byte order mark", `\uFEFF${ROWS.replaceAll("\n", "\r\n")}`],
  ["a byte order mark before the header", `\uFEFF2 2\n${ROWS}`],
  ["UTF-16", Buffer.from(`\uFEFF${ROWS}`, "utf16le")],
  ["tabs and blank lines", `\n${ROWS.replaceAll(" ", "\t")}\n`],
  ["gzip", gzipSync(`2 2\n${ROWS}`)],
  ["a word that is invalid UTF-8", Buffer.from(`\xE4\xB8 7 7\n${ROWS}`, "latin1")],
  ["a word with a no-break space", `dog\u00A0cat 7 7\n${ROWS}`],
  ["a malformed row that is not requested", ROWS.replace("\n", "\n. . . 7 7\n")],
])("reads a file with %s", async (_, content) => {
  expect((await embedWords(content, ["cat", "2", "dog"])).map(String)).toEqual(["0.5,4", "0,0", "1,-2.5"]);
});

test("finds every row of a file of several chunks, and reports progress", async () => {
  const rows = Array.from({ length: 9000 }, (_, row) => [`wört${row}`, row, -row / 4 - 1]);
  const content = rows.map((row) => `${row.join(" ")}${" ".repeat((row[1] * 37) % 500)}\n`).join("");
  let byteCount = 0;
  const onProgress = ({ done }) => (byteCount = done);
  const words = rows.map(([word]) => word);
  expect(await embedWords(content, words, "de", { onProgress })).toEqual(rows.map((row) => row.slice(1)));
  expect(byteCount).toBe(Buffer.byteLength(content));
  expect(byteCount).toBeGreaterThan(2 << 20);
  await expect(embedWords(`${content}ende 1 x\n`, ["ende"], "de")).rejects.toThrow("words.vec:9001:");
});

describe("matching", () => {
  test.each([
    ["de", "Straße", "strasse"],
    ["de", "U\u0308bung", "übung"],
    ["en", "ﬁnance", "finance"],
    ["en", "NASA", "Nasa"],
    ["fr", "aujourd’hui", "aujourd'hui"],
    ["tr", "IRMAK", "ırmak"],
    ["ru", "Ёлка", "елка"],
    ["ar", "كِتَاب", "كتاب"],
  ])("in %s, the first row for %s serves %s", async (lang, fileWord, corpusWord) => {
    expect(await embedWords(`x 9 9\n${fileWord} 1 2\n${corpusWord} 3 4\n`, [corpusWord, "y"], lang)).toEqual([
      [1, 2],
      [0, 0],
    ]);
  });

  test("keeps the accents that distinguish words", async () => {
    expect(await embedWords("schon 1 2\nschön 3 4\n", ["schön"], "de")).toEqual([[3, 4]]);
  });

  test("gives a phrase its own row, or else the mean of its words if all are known", async () => {
    const content = "new 1 2\nyork 9 9\nyear 3 6\nNew_York 7 8\n";
    const vectors = await embedWords(content, ["new york", "new year", "new_year", "new deal"]);
    expect(vectors.map(String)).toEqual(["7,8", "2,4", "2,4", "0,0"]);
  });

  test("segments a phrase that has no spaces", async () => {
    expect(await embedWords("政府 1 2\n报告 3 6\n", ["政府报告"], "zh")).toEqual([[2, 4]]);
  });
});

test("canonicalizes language codes, and names only base names", async () => {
  const source = await openVecFiles({ zh: writeVecFile(ROWS, "zh.vec"), German: writeVecFile(ROWS, "de.vec") });
  expect(["de", "zh-Hant", "en"].map(source.listsLanguage)).toEqual([true, true, false]);
  expect(source.name).toBe("de.vec, zh.vec");
});

test("has a revision that depends only on the vectors that were read", async () => {
  const getRevision = async (content) => {
    const source = await openVecFiles({ en: writeVecFile(content) });
    await source.embed(["dog"], "en");
    return source.revision;
  };
  const revision = await getRevision(ROWS);
  expect(await getRevision(gzipSync(`3 2\n${ROWS}cow 1 1\n`))).toBe(revision);
  expect(await getRevision(ROWS.replace("2.5", "2.6"))).not.toBe(revision);
});

test("aborts between chunks", async () => {
  const controller = new AbortController();
  const runOptions = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(embedWords(ROWS, ["cat"], "en", runOptions)).rejects.toMatchObject({ code: "ABORTED" });
});

describe("errors", () => {
  const floatBytes = Buffer.from(Float32Array.of(1, -2.5).buffer);

  test.each([
    ["an empty file", "", "words.vec: this file has no word vectors"],
    ["only a header", "0 300\n", "words.vec: this file has no word vectors"],
    ["a wrong header", `2 3\n${ROWS}`, 'words.vec:2: the word "dog" has 2 values, expected 3'],
    ["a short row", "dog 1 2\ncat 1\n", 'words.vec:2: the word "cat" has 1 value, expected 2'],
    ["a truncated last row", "dog 1 2\ncow 1", 'words.vec:2: the word "cow" has 1 value, expected 2'],
    ["NaN", "dog 1 2\ncat 1 nan\n", 'words.vec:2: the word "cat" has the value "nan"'],
    ["an overflow", "cat 1e39 1\n", 'has the value "1e39"'],
    ["decimal commas", "cat 0,5 1\n", 'has the value "0,5"'],
    ["a word list", "cat\ndog\n", 'words.vec:1: the word "cat" has 0 values, expected finite numbers'],
    ["a dictionary", "cat\tKatze\n", 'has the value "Katze"'],
    ["another language", "hund 1 2\n", `none of the corpus's "en" words, such as "cat"`],
    ["a fastText binary", Buffer.from(Int32Array.of(793712314, 12, 300).buffer), "words.vec: this is a binary file"],
    ["a word2vec binary", Buffer.concat([Buffer.from("1 2\ncat "), floatBytes]), "words.vec: this is a binary file"],
  ])("%s", async (_, content, message) => {
    await expect(embedWords(content, ["cat"])).rejects.toMatchObject({
      code: "BAD_ENCODER",
      message: expect.stringContaining(message),
    });
  });

  test("truncated gzip data", async () => {
    await expect(embedWords(gzipSync(ROWS).subarray(0, -12), ["cat"])).rejects.toThrow("the gzip data is truncated");
  });

  test.each([
    [
      { de: writeVecFile(ROWS), en: writeVecFile("dog 1 2 3\n") },
      "BAD_ENCODER",
      /3 dimensions, but those of .* have 2/,
    ],
    [{ de: writeVecFile(ROWS), deu: writeVecFile(ROWS) }, "BAD_OPTION", /several files for "de"/],
    [{}, "BAD_OPTION", /is empty/],
    [{ "1!": writeVecFile(ROWS) }, "UNKNOWN_LANGUAGE", /"1!" is not a language/],
    [{ de: "missing.vec" }, "CANNOT_READ", /missing.vec: no such file/],
  ])("invalid paths %#", async (pathsByLang, code, message) => {
    await expect(openVecFiles(pathsByLang)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });
});
