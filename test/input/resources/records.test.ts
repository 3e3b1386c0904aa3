// Every resource that is a table can be saved in any of the usual ways.
import { describe, expect, test } from "vitest";
import {
  readDictionary,
  readDocumentLinks,
  readSeedWords,
  readStopwords,
  readTopicNames,
  readWordLists,
} from "../../../lib/index.js";
import { createTableVariants, formatCsv, writeTempFile } from "../../support/reading.ts";

/** The readers may return NFD, because words are normalised later, together with the corpus. */
function toNfc(value) {
  return JSON.parse(JSON.stringify(value).normalize());
}

describe.each([
  {
    resource: "a dictionary",
    readResource: async (path, options) =>
      (await readDictionary(path, options)).map(({ languages, pairs }) => ({ languages, pairs })),
    table: [
      ["English", "de-AT", "weight"],
      ["size", "Größe; Maß", 0.5],
    ],
    expected: [
      {
        languages: ["en", "de"],
        pairs: [
          ["size", "Größe", 0.5],
          ["size", "Maß", 0.5],
        ],
      },
    ],
  },
  {
    resource: "a long stop list",
    readResource: readStopwords,
    table: [
      ["word", "lang"],
      ["über", "deu"],
      ["the", "EN"],
    ],
    expected: { de: ["über"], en: ["the"] },
  },
  {
    resource: "a wide stop list",
    readResource: readStopwords,
    table: [
      ["en", "de"],
      ["the", "über"],
    ],
    expected: { de: ["über"], en: ["the"] },
  },
  {
    resource: "document links",
    readResource: readDocumentLinks,
    table: [
      ["source lang", "source_id", "targetLang", "Target ID", "weight"],
      ["English", 7, "de", "é", "0,5"],
    ],
    expected: [{ sourceLang: "en", sourceId: "7", targetLang: "de", targetId: "é", weight: 0.5 }],
  },
  {
    resource: "a long codebook",
    readResource: readSeedWords,
    table: [
      ["Topic name", "seed words", "language"],
      ["Bäume", "Eiche,\nFöhre", "German"],
    ],
    expected: [{ name: "Bäume", words: ["Eiche", "Föhre"], lang: "de" }],
  },
  {
    resource: "a wide codebook",
    readResource: readSeedWords,
    table: [
      ["name", "en", "de"],
      ["Trees", "oak", "Föhre"],
    ],
    expected: [
      { name: "Trees", words: ["oak"], lang: "en" },
      { name: "Trees", words: ["Föhre"], lang: "de" },
    ],
  },
  {
    resource: "topic names",
    readResource: readTopicNames,
    table: [
      ["topic", "name"],
      [3, "Bäume"],
    ],
    expected: { 3: "Bäume" },
  },
  {
    resource: "word lists",
    readResource: readWordLists,
    table: [
      ["topic", "lang", "word"],
      [1, "en", "oak"],
      [0, "de", "Föhre"],
      [1, "eng", "elm"],
    ],
    expected: [{ de: ["Föhre"] }, { en: ["oak", "elm"] }],
  },
])("$resource", ({ readResource, table, expected }) => {
  test.each(createTableVariants(table))("saved with %s", async (_, extension, content) => {
    expect(toNfc(await readResource(writeTempFile(`file.${extension}`, content)))).toEqual(expected);
  });

  test("saved in Latin-1 requires the option encoding", async () => {
    const path = writeTempFile("file.csv", Buffer.from(formatCsv(table), "latin1"));
    await expect(readResource(path)).rejects.toThrow(/file.csv:\d: this is not utf-8 text.*encoding: "windows-1252"/);
    expect(toNfc(await readResource(path, { encoding: "windows-1252" }))).toEqual(expected);
  });
});

test("document links and codebooks may be JSON arrays", async () => {
  const links = [{ sourceLang: "en", sourceId: "1", targetLang: "de", targetId: "2", weight: 1 }];
  expect(await readDocumentLinks(writeTempFile("a.json", JSON.stringify(links, null, 2)))).toEqual(links);
  const topics = [{ name: "Trees", words: ["oak", "elm"] }];
  expect(await readSeedWords(writeTempFile("a.json", JSON.stringify(topics)))).toEqual(topics);
});

test("a wide stop list and a wide codebook may have row numbers", async () => {
  expect(await readStopwords(writeTempFile("a.csv", ",en,de\n0,the,war\n"))).toEqual({ en: ["the"], de: ["war"] });
  expect(await readSeedWords(writeTempFile("a.csv", "Nr,topic,en\n1,Trees,oak\n"))).toEqual([
    { name: "Trees", words: ["oak"], lang: "en" },
  ]);
});
