// The estimation formulas have their oracles in crates/ngram/tests.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { buildLanguageModel, loadLanguageModel, readCorpus } from "../../../lib/index.js";
import { getArpaEntries, loadArpaContent, parseArpaEntries, saveAsArpaText } from "../../support/arpa.ts";
import { createTempDirectory, createTempPath, DATA_DIRECTORY, NEWS_FILES, toJsonLines } from "../../support/files.ts";

/** Returns the unigrams, without the markers, of a model that is built from `input`. */
async function buildVocabulary(input, options) {
  const entries = await getArpaEntries(await buildLanguageModel(input, options));
  return [...entries.keys()].filter((ngram) => !/[ <]/.test(ngram));
}

async function buildAndReload(input, options) {
  return loadArpaContent(await saveAsArpaText(await buildLanguageModel(input, options)));
}

test("the entries equal those of KenLM's lmplz", { tags: ["corpora"] }, async () => {
  const directory = join(DATA_DIRECTORY, "kenlm");
  const lm = await buildLanguageModel(await readCorpus(join(directory, "train.txt")));
  expect(lm.summary).toEqual({ order: 4, ngrams: [3357, 10368, 12927, 12957], fallbackOrders: [] });

  const actual = await getArpaEntries(lm);
  const expected = parseArpaEntries(gunzipSync(readFileSync(join(directory, "train.o4.arpa.gz"))).toString());
  // KenLM's probability of <s> is a placeholder.
  expected.get("<s>").logProbability = -99;
  const errors = [...expected].flatMap(([ngram, entry]) =>
    ["logProbability", "logBackoff"].map((field) => Math.abs(entry[field] - actual.get(ngram)[field])),
  );
  expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(1e-6);
});

test("by default, text files and strings are split at spaces, and documents are tokenized", async () => {
  const text = "It’s  Cold,\tsaid\u00A0Ann.";
  const directory = createTempDirectory({ "a.txt": text, "a.jsonl": toJsonLines([{ text }]) });
  const textFile = await readCorpus(join(directory, "a.txt"));
  const documents = await readCorpus(join(directory, "a.jsonl"));

  const splitWords = ["It’s", "Cold,", "said\u00A0Ann."];
  expect(await buildVocabulary(textFile)).toEqual(splitWords);
  expect(await buildVocabulary([text])).toEqual(splitWords);
  expect(await buildVocabulary(documents, { tokenize: false })).toEqual(splitWords);

  const tokenizedWords = ["it's", "cold", ",", "said", "ann", "."];
  expect(await buildVocabulary(documents)).toEqual(tokenizedWords);
  expect(await buildVocabulary(textFile, { tokenize: true })).toEqual(tokenizedWords);
});

test.each([{}, { foldCase: false }])("scoring tokenizes documents as building did with %o", async (options) => {
  const corpus = await readCorpus(NEWS_FILES);
  for (const lang of ["de", "zh"]) {
    const lm = await buildAndReload(corpus, { lang, ...options });
    expect(await lm.score(corpus, { lang })).toMatchObject({ sentences: 112, unknown: 0 });
  }
});

test("tokens that contain spaces or line breaks produce a valid file", async () => {
  const documents = [{ tokens: ["New York", "\n", "x\ty"] }, { text: "¨\n\n…" }];
  const lm = await buildAndReload(documents);
  expect(await lm.score(documents)).toMatchObject({ sentences: 4, unknown: 0 });
});

test("a signal aborts building, saving and loading, and leaves no file", async () => {
  const abortOnProgress = () => {
    const controller = new AbortController();
    return { signal: controller.signal, onProgress: () => controller.abort() };
  };
  const sentences = Array.from({ length: 30_000 }, (_, index) => `w${index} w${index % 97} w${index % 89}`);
  await expect(buildLanguageModel(sentences, abortOnProgress())).rejects.toMatchObject({ code: "ABORTED" });

  const lm = await buildLanguageModel(sentences);
  const path = createTempPath("lm.arpa");
  await expect(lm.save(path, { threads: 1, ...abortOnProgress() })).rejects.toMatchObject({ code: "ABORTED" });
  expect(existsSync(path)).toBe(false);

  await lm.save(path);
  await expect(loadLanguageModel(path, abortOnProgress())).rejects.toMatchObject({ code: "ABORTED" });
});
