// What saved files reveal about the documents and the stop words: docs/deployment.md has the promises.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { evaluate, loadModel, train } from "../../lib/index.js";
import { selectLinkedArticles } from "../support/example-news.ts";
import { createTempDirectory, createTempPath, runCli, toJsonLines } from "../support/files.ts";
import { writeReport } from "../support/report.ts";
import { packContainer, RELEASES, unpackContainer } from "../support/stored.ts";

const ARTICLES = selectLinkedArticles("en", "de");
const OPTIONS = { topics: 5, iterations: 20, threads: 1 };
const NOTES = [
  { id: "note", lang: "en", text: "Zelda Quorvak-Brandt, phone 555-0173, told the bank about her sarcoidosis." },
  { id: "note", lang: "de", text: "Zelda Quorvak-Brandt, Telefon 555-0173, sprach mit der Bank über ihre Sarkoidose." },
];
const SECRETS = ["zelda", "quorvak", "0173", "sarcoidos"];
const model = await train(ARTICLES, OPTIONS);
/** Phrases that recur in several documents are the only word order that a file keeps. */
const modelWithoutPhrases = await train(ARTICLES, { ...OPTIONS, phrases: false });

async function saveToBytes(object) {
  const path = createTempPath("saved");
  await object.save(path);
  return readFileSync(path);
}

function writeTempFile(bytes) {
  return join(createTempDirectory({ saved: bytes }), "saved");
}

/** Returns those of `SECRETS` that `contents` has, other than inside a hexadecimal hash or a fraction. */
function findSecrets(contents) {
  const text = contents.toString().toLowerCase();
  return SECRETS.filter((secret) => new RegExp(`(?<![0-9a-f.])${secret}`).test(text));
}

/** Shuffles the words of each line. Lines stay in order, because lexicon induction aligns them. */
function shuffleWords(documents, seed) {
  const random = seedrandom(String(seed));
  const shuffleLine = (line) =>
    line
      .split(" ")
      .map((word) => ({ word, key: random() }))
      .sort((a, b) => a.key - b.key)
      .map(({ word }) => word)
      .join(" ");
  return documents.map((document) => ({ ...document, text: document.text.replace(/.+/g, shuffleLine) }));
}

describe("word order", () => {
  /** Returns the sections of both files, without the summary statistics and the hashes of the whole corpus. */
  async function trainToSections(documents, phrases) {
    const checkpoint = createTempPath("checkpoint");
    const { sections } = unpackContainer(
      await saveToBytes(await train(documents, { ...OPTIONS, phrases, checkpoint })),
    );
    const { run, ...checkpointSections } = unpackContainer(readFileSync(checkpoint)).sections;
    sections.manifest = sections.manifest.languages;
    const toBytes = ([name, section]) => [name, Buffer.from(section.buffer ?? JSON.stringify(section))];
    return Object.fromEntries(Object.entries({ ...sections, ...checkpointSections }).map(toBytes));
  }

  test("of one document changes no section of a model, a checkpoint or an index", async () => {
    const expected = await trainToSections([...ARTICLES, ...NOTES]);
    const expectedIndex = await saveToBytes(await model.index(NOTES));
    const notes = shuffleWords(NOTES, 1);
    expect(notes).not.toEqual(NOTES);
    const actual = await trainToSections([...ARTICLES, ...notes]);
    expect(Object.keys(expected).filter((name) => !expected[name].equals(actual[name]))).toEqual([]);
    expect((await saveToBytes(await model.index(notes))).equals(expectedIndex)).toBe(true);
  });

  test("changes no section of a model without phrases, or of its checkpoint", async () => {
    const documents = [...ARTICLES, ...NOTES];
    const expected = await trainToSections(documents, false);
    const findChangedSections = async (changedDocuments) => {
      const actual = await trainToSections(changedDocuments, false);
      return Object.keys(expected).filter((name) => !expected[name].equals(actual[name]));
    };
    for (const seed of [1, 2]) expect(await findChangedSections(shuffleWords(documents, seed))).toEqual([]);
    expect(await findChangedSections(ARTICLES)).toEqual(
      expect.arrayContaining([
        "terms/0/words",
        "terms/0/anchors/values",
        "lexicon/en/de/rows",
        "en/documentHashes",
        "topics/0",
      ]),
    );
  });

  test("is not in a checkpoint of the reference engine, whose state is in text order", async () => {
    const checkpoint = createTempPath("checkpoint");
    const documents = Array.from({ length: 20 }, (_, index) => ({
      lang: "en",
      tokens: Array.from({ length: 40 }, (_, position) => (index < 10 ? "ab"[position % 2] : "ab"[index % 2])),
    }));
    await train(documents, {
      engine: "reference",
      topics: 2,
      iterations: 100,
      beta: 1e-6,
      learnPriors: false,
      checkpoint,
    });
    // Each word has its own topic, so in text order the topics of the first document would alternate.
    const topics = unpackContainer(readFileSync(checkpoint)).sections["topics/0"].slice(0, 40);
    expect(topics.join("")).toMatch(/^(0{20}1{20}|1{20}0{20})$/);
  });

  test("does not stop a saved model from recognizing its training documents", async () => {
    const loaded = await loadModel(writeTempFile(await saveToBytes(modelWithoutPhrases)));
    const { reference } = await evaluate(loaded, { reference: [...shuffleWords(ARTICLES, 1), ...NOTES] });
    expect(reference.seenInTraining).toBe(ARTICLES.length);
  });

  test("changes no byte of an index without phrases, and neither do batches or removed documents", async () => {
    const documents = [
      ...NOTES,
      ...ARTICLES.slice(0, 30).map((article) => ({ ...article, text: `${article.text} zyx` })),
    ];
    const expected = await saveToBytes(await modelWithoutPhrases.index(documents));
    for (const seed of [1, 2, 3]) {
      const index = await modelWithoutPhrases.index([
        { id: "removed", lang: "en", text: "zyx Yolanda sarcoidosis bank Abernathy" },
      ]);
      for (const document of shuffleWords(documents, seed)) await index.add(document);
      expect((await saveToBytes(index)).includes("yolanda")).toBe(true);
      await index.remove("removed");
      expect((await saveToBytes(index)).equals(expected)).toBe(true);
    }
  });

  test("leaves a version 1 index when it is saved again", async () => {
    const expected = await saveToBytes(await model.index(NOTES.slice(0, 1)));
    const { format, sections } = unpackContainer(expected);
    // All unknown terms occur once in the only document, so reversing their list leaves the vectors valid.
    const { words, spellings } = sections["0/terms"];
    expect(words.length).toBeGreaterThan(3);
    sections["0/terms"] = { words: words.toReversed(), spellings: spellings.toReversed() };
    delete sections.manifest.minTermDocuments;
    const index = await model.loadIndex(writeTempFile(packContainer({ format, version: "1", sections })));
    expect((await saveToBytes(index)).equals(expected)).toBe(true);
  });
});

describe("minTermDocuments", () => {
  test("keeps the words of one document out of a model", async () => {
    const documents = [...ARTICLES, ...NOTES];
    expect(findSecrets(await saveToBytes(await train(documents, OPTIONS)))).toEqual(SECRETS);
    const trimmed = await train(documents, { ...OPTIONS, minDocuments: 1, minTermDocuments: 2 });
    expect(findSecrets(await saveToBytes(trimmed))).toEqual([]);
    expect((await trimmed.lexicon({ from: "en", to: "de", words: "bank" }))[0].translations[0].word).toMatch(/^bank/);
  });

  test("applies to every save of an index, with the counts at that time", async () => {
    const [note] = NOTES;
    const index = await model.index([note, { id: "other", lang: "en", text: "Zelda" }], { minTermDocuments: 2 });
    const bytes = await saveToBytes(index);
    expect(findSecrets(bytes)).toEqual(["zelda"]);

    const loaded = await model.loadIndex(writeTempFile(bytes));
    // "bank" is in one indexed document, but in several training documents.
    const [{ id, reason }] = (await loaded.search({ lang: "en", text: "bank" })).matches;
    expect([id, reason.words.length]).toEqual(["note", 1]);
    await loaded.remove("other");
    await loaded.add(note);
    expect(findSecrets(await saveToBytes(loaded))).toEqual([]);
  });

  test("applies to surface forms and symbols, which also leave with their document", async () => {
    const documents = ["Quorvak Node.js", "Quorvak Node.js", "Quorvaks Zelda.js"].map((text, id) => ({
      id,
      lang: "en",
      text,
    }));
    const listSaved = async (index) => {
      const bytes = await saveToBytes(index);
      return ["node.js", "quorvaks", "zelda.js"].filter((word) => bytes.includes(word));
    };
    expect(await listSaved(await model.index(documents, { minTermDocuments: 2 }))).toEqual(["node.js"]);
    const loaded = await model.loadIndex(writeTempFile(await saveToBytes(await model.index(documents))));
    expect(await listSaved(loaded)).toEqual(["node.js", "quorvaks", "zelda.js"]);
    await loaded.remove(2);
    expect(await listSaved(loaded)).toEqual(["node.js"]);
  });

  test("removes from an index the ids of terms that are rare in the model too", async () => {
    const modelWithNotes = await train([...ARTICLES, ...NOTES], OPTIONS);
    const terms = unpackContainer(await saveToBytes(modelWithNotes)).sections["terms/0/words"];
    const listIndexedTerms = async (minTermDocuments) => {
      const { sections } = unpackContainer(await saveToBytes(await modelWithNotes.index(NOTES, { minTermDocuments })));
      return Array.from(sections["0/bags/columns"], (term) => terms[term]).join(" ");
    };
    expect(findSecrets(await listIndexedTerms(1))).toEqual(SECRETS);
    expect(findSecrets(await listIndexedTerms(2))).toEqual([]);
  });

  test("is a flag of train and index", () => {
    const cwd = createTempDirectory({ "notes.jsonl": toJsonLines([...ARTICLES, ...NOTES]) });
    const flags = ["notes.jsonl", "--min-term-documents", "2", "--threads", "1", "-o"];
    expect(runCli(["train", "--iterations", "5", ...flags, "m.ctm"], { cwd }).status).toBe(0);
    expect(runCli(["index", "m.ctm", ...flags, "i.cti"], { cwd }).status).toBe(0);
    for (const name of ["m.ctm", "i.cti"]) expect(findSecrets(readFileSync(join(cwd, name)))).toEqual([]);
  });
});

describe("stop words", () => {
  const stopwords = ["Zelda Quorvak-Brandt", "555-0173"];

  test("are in no file and no summary, and a loaded model still drops them", async () => {
    const checkpoint = createTempPath("checkpoint");
    const trained = await train([...ARTICLES, ...NOTES], { ...OPTIONS, stopwords, checkpoint });
    const bytes = await saveToBytes(trained);
    const loaded = await loadModel(writeTempFile(bytes));
    // The diagnosis is no stop word, which shows that the search finds what a file has.
    expect(findSecrets(bytes)).toEqual(["sarcoidos"]);
    expect(findSecrets(await saveToBytes(await loaded.index(NOTES)))).toEqual([]);
    expect(findSecrets(await saveToBytes(await model.index(NOTES)))).toEqual(SECRETS);
    const report = readFileSync(await writeReport(trained, { documents: NOTES, excerpts: false }));
    for (const contents of [report, readFileSync(checkpoint), JSON.stringify(trained.summary)]) {
      expect(findSecrets(contents)).toEqual([]);
    }
  });

  test("of a version 1 model are not in its summary, its report or its saved copy", async () => {
    const container = unpackContainer(readFileSync(RELEASES[0].path("model")));
    const { manifest, "terms/0/rules": termRules } = container.sections;
    for (const owner of [manifest.summary.options, manifest.languages[0].rules, termRules]) owner.stopwords = ["Zelda"];
    const path = createTempPath("old.ctm");
    writeFileSync(path, packContainer(container));
    const loaded = await loadModel(path);
    const copy = await saveToBytes(loaded);
    for (const contents of [JSON.stringify(loaded.summary), readFileSync(await writeReport(loaded)), copy]) {
      expect(findSecrets(contents)).toEqual([]);
    }
    const reloaded = await loadModel(writeTempFile(copy));
    expect(await reloaded.infer({ lang: "en", text: "Zelda Quorvak rain" })).toMatchObject({ known: 1, unknown: 1 });
  });
});

test("a version 1 model recognizes its training documents, also after it is saved again", async () => {
  const [{ path, stories }] = RELEASES;
  const loaded = await loadModel(path("model"));
  for (const candidate of [loaded, await loadModel(writeTempFile(await saveToBytes(loaded)))]) {
    expect((await evaluate(candidate, { reference: stories })).reference.seenInTraining).toBe(stories.length);
  }
});
