import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { train } from "../../lib/index.js";
import { createTempPath, fromJsonLines, NEWS_FILES } from "../support/files.ts";

const [ENGLISH, GERMAN, SPANISH] = ["en", "de", "es"].map((lang, index) =>
  fromJsonLines(readFileSync(NEWS_FILES[index], "utf8")).map(({ id, text }) => ({ id, lang, text })),
);

/** Resolves to the rows of the document topics, and to the language numbers that each tuple has in the state. */
async function trainWithOutputs(documents, options) {
  const [state, outputDocTopics] = [createTempPath("state.gz"), createTempPath("topics.txt")];
  await train(documents, { topics: 2, iterations: 2, state, outputDocTopics, ...options });
  const getRows = (bytes) => bytes.toString().trim().split("\n").slice(1);
  const rows = getRows(readFileSync(outputDocTopics));
  const languages = rows.map(() => new Set());
  for (const [tuple, language] of getRows(gunzipSync(readFileSync(state))).map((row) => row.split(" "))) {
    languages[tuple].add(language);
  }
  return { rows, languages: languages.map((numbers) => [...numbers].join()) };
}

test("each unlinked document has the row of its position, even if it is set aside or a duplicate", async () => {
  const interleaved = ENGLISH.flatMap((document, index) => [document, GERMAN[index]]);
  const documents = [SPANISH[0], ...interleaved, ENGLISH[0], { text: "12345" }].map(({ id, ...fields }) => fields);
  const { rows, languages } = await trainWithOutputs(documents, { method: "lda" });
  expect(languages).toEqual(documents.map(({ lang }) => ({ en: "0", de: "1" })[lang] ?? ""));
  expect(rows.map((row) => row.includes("NaN"))).toEqual(languages.map((numbers) => numbers === ""));
  expect(rows.at(-2).replace(/^\d+/, "1")).toBe(rows[1]);
});

test("a document that is set aside shares the row of its translations", async () => {
  const documents = [...SPANISH.slice(0, 3), ...ENGLISH.slice(1), ...GERMAN.slice(2)];
  const { languages } = await trainWithOutputs(documents, { method: "doclink", languages: ["en", "de"] });
  expect(languages).toEqual(["", "0", ...ENGLISH.slice(2).map(() => "0,1")]);
});
