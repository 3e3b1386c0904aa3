import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readSplit, SPLITS } from "../../../bench/support/splits.js";
import { evaluate, readCorpus, train } from "../../../lib/index.js";
import { generateCorpus } from "../../support/corpora.ts";
import { mean } from "../../support/evaluation.ts";
import { DATA_DIRECTORY, fromJsonLines, NEWS_FILES } from "../../support/files.ts";

/** Each pair holds the English and the German tokens, as lists or as strings of one-letter tokens. */
function createLinkedDocuments(pairs) {
  return pairs.flatMap(([en, de], id) => [
    { id, lang: "en", tokens: [...en] },
    { id, lang: "de", tokens: [...de] },
  ]);
}

/** Computes NPMI from its definition. `occurrences` says for each document whether it has each of the two words. */
function computeNaiveNpmi(occurrences, neverTogether) {
  const getFraction = (predicate) => occurrences.filter(predicate).length / occurrences.length;
  const [first, second] = [getFraction(([a]) => a), getFraction(([, b]) => b)];
  const joint = getFraction(([a, b]) => a && b);
  if (first === 0 || second === 0) return 0;
  if (joint === 0) return neverTogether;
  if (joint === 1) return 1;
  return Math.log(joint / (first * second)) / -Math.log(joint);
}

const REFERENCE = createLinkedDocuments([
  ["ab", "xy"],
  ["a", "xz"],
  ["bc", "z"],
  ["c", "y"],
]);

test.each([
  ["words that always occur together score 1", "a", "x", 0, 1],
  ["independent words score 0", "a", "y", -1, 0],
  ["words that never occur together score 0", "c", "x", 0, 0],
  ["words that never occur together score -1 if neverTogether is -1", "c", "x", -1, -1],
  ["an absent word scores 0 even if neverTogether is -1", "q", "x", -1, 0],
])("%s", async (_, en, de, neverTogether, expected) => {
  const { cnpmi } = await evaluate([{ en: [en], de: [de] }], { reference: REFERENCE, neverTogether });
  expect(cnpmi).toBeCloseTo(expected, 12);
});

test("coherence equals a naive count, and each topic is scored independently", async () => {
  const word = fc.constantFrom(..."abcdefgh");
  const tokens = fc.array(word, { minLength: 1, maxLength: 6 });
  const topWords = fc.uniqueArray(fc.oneof(word, fc.constant("unseen")), { minLength: 2, maxLength: 4 });
  const inputs = [
    fc.array(fc.tuple(tokens, tokens), { minLength: 1, maxLength: 70, size: "max" }),
    fc.array(fc.record({ en: topWords, de: topWords }), { minLength: 1, maxLength: 3 }),
    fc.constantFrom(0, -1),
  ];
  const property = fc.asyncProperty(...inputs, async (pairs, topics, neverTogether) => {
    // An unlinked document counts toward NPMI, but not toward CNPMI.
    const reference = [{ lang: "en", tokens: ["a"] }, ...createLinkedDocuments(pairs).reverse()];
    const result = await evaluate(topics, { reference, neverTogether });
    const englishDocuments = [["a"], ...pairs.map(([en]) => en)];
    const computeMeanNpmi = (wordPairs) => mean(wordPairs.map((pair) => computeNaiveNpmi(pair, neverTogether)));
    for (const [topic, { en, de }] of topics.entries()) {
      const crossLingual = en.flatMap((a) => de.map((b) => pairs.map(([x, y]) => [x.includes(a), y.includes(b)])));
      const monolingual = en.flatMap((a, index) =>
        en.slice(index + 1).map((b) => englishDocuments.map((x) => [x.includes(a), x.includes(b)])),
      );
      expect(result.topics[topic].cnpmi).toBeCloseTo(computeMeanNpmi(crossLingual), 12);
      expect(result.topics[topic].npmi.en).toBeCloseTo(computeMeanNpmi(monolingual), 12);
    }
    const isCovered = topics.flatMap((topic) =>
      ["en", "de"].flatMap((lang, index) => topic[lang].map((a) => pairs.some((pair) => pair[index].includes(a)))),
    );
    expect(result.coverage).toBeCloseTo(mean(isCovered), 12);
    const englishWords = topics.flatMap(({ en }) => en);
    expect(result.diversity.en).toBe(new Set(englishWords).size / englishWords.length);
    expect((await evaluate(topics.slice(-1), { reference, neverTogether })).cnpmi).toBe(result.topics.at(-1).cnpmi);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("CNPMI is skipped if ids are not links", async () => {
  const { cnpmi, skipped } = await evaluate([{ en: ["a"], de: ["x"] }], { reference: REFERENCE, links: "none" });
  expect([cnpmi, skipped[0].reason]).toEqual([undefined, "no id links en and de in the reference"]);
});

test("empty word lists and empty documents give no NaN", async () => {
  const reference = createLinkedDocuments([["", ""]]);
  const result = await evaluate([{ en: [], de: ["x"] }, { en: ["a"] }], { reference });
  expect(result).toMatchObject({ cnpmi: 0, coverage: 0, npmi: { en: 0, de: 0 } });
  expect(JSON.stringify(result)).not.toContain("null");
});

test("a model and its word lists have the same score, despite stemming and case folding", async () => {
  const reference = await readCorpus(NEWS_FILES.slice(0, 3));
  // Word lists have no stop words, and a stop word of a model may have the same stem as a top word.
  const model = await train(reference, { topics: 7, iterations: 60, builtinStopwords: false });
  const modelResult = await evaluate(model, { reference, top: 8 });
  const listResult = await evaluate(model.topics({ top: 30 }), { reference, top: 8 });
  expect(modelResult.pairs).toHaveLength(3);
  expect(modelResult.cnpmi).toBeGreaterThan(0.1);
  expect(listResult.cnpmi).toBeCloseTo(modelResult.cnpmi, 12);
  expect(modelResult.reference).toEqual({ documents: 336, seenInTraining: 336 });
});

test("a misaligned reference causes a warning", async () => {
  const [en, de] = NEWS_FILES.slice(0, 2).map((path) => fromJsonLines(readFileSync(path, "utf8")));
  const assignRowIds = (lang, documents) => documents.map(({ text }, id) => ({ id, lang, text }));
  const getWarnings = async (offset) => {
    const reference = [...assignRowIds("en", en), ...assignRowIds("de", de.slice(offset))];
    return (await evaluate([{ en: ["rain"], de: ["Regen"] }], { reference })).warnings.join();
  };
  expect(await getWarnings(0)).not.toContain("links look wrong");
  expect(await getWarnings(1)).toContain("misaligned");
});

test("a relevance of 0 removes a word that all topics share from their top words", async () => {
  const documents = generateCorpus().map((document) => ({
    ...document,
    tokens: [...document.tokens, "all", "all", "all"],
  }));
  const model = await train(documents, { topics: 4, iterations: 40 });
  expect((await evaluate(model, { top: 5 })).diversity.en).toBe(17 / 20);
  expect((await evaluate(model, { top: 5, relevance: 0 })).diversity.en).toBe(1);
});

test("the default topics of Debian's descriptions are more coherent than MALLET's", { tags: "corpora" }, async () => {
  const { training, reference } = await readSplit(DATA_DIRECTORY, SPLITS.test.debian);
  const { cnpmi } = await evaluate(await train(training.flat()), { reference: reference.flat() });
  // This is the best of MALLET's scores in docs/benchmarks.md.
  expect(cnpmi).toBeGreaterThan(0.114);
});
