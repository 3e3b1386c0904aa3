import { join } from "node:path";
import { expect, test } from "vitest";
import { readCorpus } from "../../../../lib/index.js";
import { DATA_DIRECTORY } from "../../../support/files.ts";
import { readDocuments } from "../../../support/reading.ts";

const url = "https://de.wikipedia.org/wiki?curid=5";
const ARTICLE = `<doc id="5" url="${url}" title="Q&amp;A">\nQ&A\n\nWenn a < b.\n</doc>\n`;

test("reads both output formats, and takes the language from the URL", async () => {
  const expected = { id: "5", lang: "de", text: "Q&A\nWenn a < b.", metadata: { title: "Q&A", url } };
  const json = JSON.stringify({ id: "5", url, title: "Q&A", text: expected.text });
  const files = { "text/AA/wiki_00": ARTICLE, "text/AB/wiki_00": json };
  expect(await readDocuments(files, { inputs: ["text"] })).toEqual([expected, expected]);
});

test("rejects a truncated file", async () => {
  await expect(readDocuments({ "de.txt": ARTICLE.slice(0, -8) })).rejects.toThrow(
    /de.txt:1: this <doc> is never closed/,
  );
});

test("reads every article of a real file", { tags: ["corpora"] }, async () => {
  const path = join(DATA_DIRECTORY, "native-formats/wikiextractor-arz-sample.txt");
  const documents = await Array.fromAsync(await readCorpus(path));
  expect(documents.map(({ lang }) => lang)).toEqual(Array(20).fill("arz"));
  expect(new Set(documents.map(({ id }) => id)).size).toBe(20);
});
