import { brotliCompressSync, gzipSync, zstdCompressSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import * as crosstopic from "../../../lib/index.js";
import { readDocumentSummaries, writeTempFile } from "../../support/reading.ts";

const TAR_HEADER = Buffer.alloc(512);
TAR_HEADER.write("ustar", 257);

const READERS = [
  ["en.jsonl", async (path) => Array.fromAsync(await crosstopic.readCorpus(path))],
  ["en.parquet", async (path) => Array.fromAsync(await crosstopic.readCorpus(path))],
  ["en-de.tsv", crosstopic.readDictionary],
  ["words.txt", crosstopic.readStopwords],
  ["codebook.csv", crosstopic.readSeedWords],
  ["links.csv", crosstopic.readDocumentLinks],
  ["en.arpa", crosstopic.loadLanguageModel],
  ["state", (path) => crosstopic.importMallet(path, { languages: ["en"] })],
  ["model.ctm", crosstopic.loadModel],
];

// Python's bz2 and lzma modules compressed the text "a".
describe.each([
  ["bzip2", ".bz2", Buffer.from("425a683931415926535919939b6b00000001002000200021184682ee48a70a120332736d60", "hex")],
  [
    "xz",
    ".xz",
    Buffer.from("/Td6WFoAAATm1rRGAgAhARYAAAB0L+WjAQAAYQAAAAAFK2Uud4QCMwABGQGlLIHMH7bzfQEAAAAABFla", "base64"),
  ],
  ["LZMA", ".lzma", Buffer.from("5d00008000ffffffffffffffff0030c1fbffffffe0000000", "hex")],
  ["Zstandard", "", zstdCompressSync("a")],
])("%s", (format, suffix, content) => {
  test.each(READERS)("is named for %s", async (name, read) => {
    await expect(read(writeTempFile(name + suffix, content))).rejects.toThrow(new RegExp(`: this .* ${format}\\b`));
  });
});

test.each([
  ["en.txt.gz", gzipSync(TAR_HEADER), /tar archive/],
  ["en.txt.br", brotliCompressSync("a"), /Brotli/],
  ["en.txt", "%PDF-1.7", /PDF file/],
  ["en.tar.gz", gzipSync(TAR_HEADER), /tar archive/],
  ["dump.7z", Buffer.from("377abcaf271c", "hex"), /7z archive/],
])("names the format of %s", async (name, content, pattern) => {
  await expect(readDocumentSummaries({ [name]: content })).rejects.toThrow(pattern);
});

test.each(["a.jsonl.zst", "AA/wiki_00.bz2"])("%s in a directory is not skipped silently", async (name) => {
  const files = { "data/en.txt": "a", [`data/${name}`]: zstdCompressSync("a") };
  await expect(readDocumentSummaries(files, { inputs: ["data"] })).rejects.toThrow(/Zstandard/);
});

test("a compressed file in a directory is skipped if it has been decompressed there", async () => {
  const files = { "data/en.txt": "a", "data/en.txt.zst": zstdCompressSync("a") };
  expect(await readDocumentSummaries(files, { inputs: ["data"] })).toEqual(["en 1 a"]);
});

test.each(["BZh9 is a code", "PAR1 is a gene", "LZIP is a tool"])("the text %j is not a signature", async (text) => {
  expect(await readDocumentSummaries({ "en.txt": text })).toEqual([`en 1 ${text}`]);
});
