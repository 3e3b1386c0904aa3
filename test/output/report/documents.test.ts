// The documents that a report embeds: their number, ids and translations, and the note on those it omits.
import { expect, test } from "vitest";
import { readCorpus, train } from "../../../lib/index.js";
import { generateCorpus } from "../../support/corpora.ts";
import { toJsonLines } from "../../support/files.ts";
import { writeTempFile } from "../../support/reading.ts";
import { readReportData, writeReport } from "../../support/report.ts";

const corpus = generateCorpus({ languages: ["en", "de", "fr"] });
// Seed words give each theme its own topic.
const seedWords = [0, 1, 2, 3].map((theme) => ({ name: `Theme ${theme}`, words: [`en${theme}_0`, `en${theme}_1`] }));
const model = await train(corpus, { topics: 4, iterations: 40, seedWords });
const buildReport = async (documents, options) => readReportData(await writeReport(model, { documents, ...options }));

/** Returns the distinct sets of languages that the report's tuples have. */
function listLinkedLanguages({ documents, languages }) {
  const linkedDocuments = documents.filter(({ tuple }) => tuple !== undefined);
  const tuples = [...Map.groupBy(linkedDocuments, ({ tuple }) => tuple).values()];
  for (const members of tuples) expect(new Set(members.map(({ id }) => id)).size).toBe(1);
  const listCodes = (members) => members.map(({ language }) => languages[language].code).sort();
  return [...new Set(tuples.map((members) => listCodes(members).join(" ")))].sort();
}

/** Gives the documents of `lang` the ids of others. Adding `offset` to the index makes their themes differ. */
function shiftIds(documents, lang, offset) {
  const shift = (id) => `d${(Number(id.slice(1)) + offset) % 120}`;
  return documents.map((document) => (document.lang === lang ? { ...document, id: shift(document.id) } : document));
}

test("equal ids link translations, but not documents that only have the same row number", async () => {
  expect(listLinkedLanguages(await buildReport(corpus))).toEqual(["de en fr"]);
  expect(listLinkedLanguages(await buildReport(shiftIds(corpus, "de", 1)))).toEqual(["en fr"]);
  expect(listLinkedLanguages(await buildReport(shiftIds(shiftIds(corpus, "de", 1), "fr", 2)))).toEqual([]);
});

test("an id that repeats within a language links neither of its documents", async () => {
  const { documents } = await buildReport([...corpus, { ...corpus[3], id: "d0" }]);
  const repeated = documents.filter(({ id, language }) => id === "d0" && language === 0);
  expect(repeated.map(({ tuple, occurrence }) => [tuple, occurrence])).toEqual([
    [undefined, undefined],
    [undefined, 1],
  ]);
});

test("long ids stay distinct, wherever they differ", async () => {
  for (const padding of ["x".repeat(90), "語".repeat(2000)]) {
    const { documents } = await buildReport(corpus.map((item) => ({ ...item, id: padding + item.id + padding })));
    expect(new Set(documents.map(({ id }) => id)).size).toBe(120);
    expect(Math.max(...documents.map(({ id }) => id.length))).toBeLessThanOrEqual(200);
  }
});

test("each topic has ten typical documents in each language, of its own theme", async () => {
  // A theme has so few words that the excerpts of its documents would count as copies of each other.
  const { topics, documents } = await buildReport(corpus, { excerpts: false });
  for (const { topic, byLanguage } of topics) {
    for (const [language, { typicalDocuments }] of byLanguage.entries()) {
      const expected = Array(10).fill(expect.objectContaining({ topic, language }));
      expect(typicalDocuments.map(([index]) => documents[index])).toEqual(expected);
    }
  }
});

test("the map counts the documents that it leaves out", async () => {
  expect((await buildReport(corpus)).map.omissionNote).toBeUndefined();
  const { map } = await buildReport([...corpus, { lang: "en", tokens: ["unknown"] }], { languages: ["en", "de"] });
  expect(map).toMatchObject({
    documentCount: 240,
    omissionNote: "Left out: 1 document with no word that the model knows; 120 documents in other languages.",
  });
});

test("the topics have the diagnostics of `topics`", async () => {
  const { topics, languages } = await buildReport(corpus);
  for (const { topic, coherence, exclusivity, diagnostics } of model.topics({ top: 5, diagnostics: true })) {
    expect([topics[topic].coherence, topics[topic].exclusivity]).toEqual([
      expect.closeTo(coherence, 3),
      expect.closeTo(exclusivity, 3),
    ]);
    expect(topics[topic].byLanguage.map(({ frexWords }) => frexWords)).toEqual(
      languages.map(({ code }) => diagnostics[code].frex.map(({ word }) => word)),
    );
  }
});

test("a document in a language that the model lacks is not counted as one without known words", async () => {
  const spanish = "El gobierno ha anunciado que las escuelas de la ciudad estarán cerradas durante toda la semana.";
  const path = writeTempFile("posts.jsonl", toJsonLines([{ text: spanish }]));
  const documents = [...corpus, ...(await Array.fromAsync(await readCorpus(`auto=${path}`)))];
  expect((await buildReport(documents)).map.omissionNote).toBe("Left out: 1 document in other languages.");
});
