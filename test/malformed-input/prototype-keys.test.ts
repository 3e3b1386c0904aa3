// The keys of Object.prototype are ordinary words, ids, languages, labels, columns and values.
import { readFileSync } from "node:fs";
import { parquetMetadata } from "hyparquet";
import { beforeAll, expect, test } from "vitest";
import { buildLanguageModel, check, loadModel, readCorpus, train } from "../../lib/index.js";
import { createTempPath } from "../support/files.ts";
import { writeTempFile } from "../support/reading.ts";

const KEYS = ["__proto__", "constructor", "toString", "hasOwnProperty"];
const LANGUAGES = ["en", "constructor"];
const QUERY = { lang: "en", tokens: ["plain", "__proto__"] };

let corpus;
let model;
beforeAll(async () => {
  const rows = LANGUAGES.flatMap((lang) =>
    KEYS.map((key) => `${key},${lang},${`${key} `.repeat(9)}plain,${key},${key},x`),
  );
  corpus = await readCorpus(writeTempFile("a.csv", `id,lang,tokens,label,__proto__,toString\n${rows.join("\n")}`));
  const dictionary = { languages: LANGUAGES, pairs: KEYS.map((key) => [key, key]) };
  const seedWords = KEYS.map((key) => ({ name: key, words: [key], lang: "en" }));
  const path = createTempPath("m.ctm");
  await (await train(corpus, { method: "doclink", topics: 4, iterations: 50, dictionary, seedWords })).save(path);
  model = await loadModel(path);
});

test("in topics, links and the lexicon", async () => {
  const namesAndTopWords = model.topics({ top: 1 }).map(({ name, words }) => [name, words.en[0].word]);
  expect(namesAndTopWords).toEqual(KEYS.map((key) => [key, key]));
  expect((await check(corpus, { method: "doclink", iterations: 1 })).pairs[0].links).toBe(4);
  const [{ translations }] = await model.lexicon({ from: "en", to: "constructor", words: "__proto__" });
  expect(translations[0].word).toBe("__proto__");
});

test("in search filters", async () => {
  const path = createTempPath("index");
  await (await model.index(corpus)).save(path);
  const index = await model.loadIndex(path);
  const findIds = async (where) => (await index.search(QUERY, { languages: "en", where })).matches.map(({ id }) => id);
  expect(await findIds(JSON.parse('{"__proto__": "__proto__"}'))).toEqual(["__proto__"]);
  expect(await findIds({ constructor: String(Object) })).toEqual([]);
});

test("in classification and prevalence", async () => {
  expect((await (await model.classifier(corpus)).classify(QUERY)).labels).toEqual(["__proto__"]);
  const { groups } = await model.prevalence(corpus, { by: "__proto__" });
  expect(groups.map(({ value }) => value).sort()).toEqual(KEYS.toSorted());
});

test("in output files", async () => {
  const writeResults = async (name) => {
    const path = createTempPath(name);
    await model.writeResults(path, await model.infer(corpus));
    return readFileSync(path);
  };
  expect(String(await writeResults("r.jsonl"))).toContain('"__proto__":"constructor"');
  expect(String(await writeResults("r.csv"))).toMatch(/id,lang,labels,__proto__,toString,/);
  const { schema } = parquetMetadata(new Uint8Array(await writeResults("r.parquet")).buffer);
  expect(schema.map(({ name }) => name)).toContain("__proto__");
  await model.report(createTempPath("r.html"), { documents: corpus });
});

test("in a language model", async () => {
  const languageModel = await buildLanguageModel([KEYS.join(" ")], { order: 2 });
  expect((await languageModel.score(["__proto__ constructor valueOf"])).unknown).toBe(1);
});
