import { readFileSync } from "node:fs";
import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { readCorpus, train } from "../../../lib/index.js";
import { createTempPath } from "../../support/files.ts";
import { generateLabelledDocuments, trainLabelledModel, translateDocuments } from "../../support/labelled-corpus.ts";

const model = await trainLabelledModel();
const getSummary = async (examples, options) => (await model.classifier(examples, options)).summary;
const countWarnings = ({ warnings }, pattern) => warnings.filter((warning) => pattern.test(warning)).length;

test("a label with one example is reported as unscored, and lowers the headline score", async () => {
  const summary = await getSummary(generateLabelledDocuments("en", [15, 1], "a"));
  expect(summary.validation.labels).toMatchObject([
    { label: "0", support: 15, tooFewExamples: false },
    { label: "1", support: 1, f1: 0, tooFewExamples: true },
  ]);
  expect(summary.validation.baseline).toEqual({ macroF1: 15 / 31, microF1: 15 / 16 });
  expect(summary.crossValidatedF1).toBeLessThan(0.5);
  expect(countWarnings(summary, /Too few distinct examples to score 1 label: "1"/)).toBe(1);
});

test("translations of one example do not make its label scorable", async () => {
  const english = generateLabelledDocuments("en", [15, 2], "a");
  const { validation } = await getSummary(["en", "de", "fr"].flatMap((lang) => translateDocuments(english, lang)));
  expect(validation.labels[1]).toMatchObject({ support: 6, tooFewExamples: true });
});

test("a label that is always wrong is named", async () => {
  const examples = generateLabelledDocuments("en", [100, 5], "a");
  const pattern = /found no example of 1 label: "1"/;
  expect(countWarnings(await getSummary(examples), pattern)).toBe(0);
  // The two labels have the same theme.
  const relabelled = generateLabelledDocuments("en", [105], "a").map((example, index) => ({
    ...example,
    labels: examples[index].labels,
  }));
  expect(countWarnings(await getSummary(relabelled, { balance: false }), pattern)).toBe(1);
});

test.each([
  ["translations with the same id", (documents) => translateDocuments(documents, "de")],
  [
    "translations with no id",
    (documents) => translateDocuments(documents, "de").map(({ id, ...document }) => document),
  ],
  [
    "copies with one more word",
    (documents) => documents.map(({ id, ...copy }) => ({ ...copy, tokens: [...copy.tokens, "enx_1"] })),
  ],
])("random labels score at chance despite %s", async (_, duplicate) => {
  const random = seedrandom("labels");
  const documents = generateLabelledDocuments("en", [101], "a").map((document, index) => ({
    ...document,
    id: `d${index}`,
    labels: [random() < 0.5 ? "heads" : "tails"],
  }));
  const summary = await getSummary([...documents, ...duplicate(documents).toReversed()]);
  expect(summary.validation.distinctExamples).toBe(101);
  expect(summary.validation.microF1).toBeLessThan(0.65);
  expect(countWarnings(summary, /random predictions/)).toBe(1);
});

test("the scores name their languages, and a language with few examples is not measured", async () => {
  const generate = (lang, count) => generateLabelledDocuments(lang, [count, count], lang);
  const summary = await getSummary([...generate("en", 40), ...generate("de", 10), ...generate("fr", 2)]);
  expect(summary.validation).toMatchObject({
    languages: [
      { lang: "en", examples: 80 },
      { lang: "de", examples: 20 },
      { lang: "fr", examples: 4 },
    ],
    unmeasuredLanguages: ["fr"],
  });
  expect(summary.validation.macroF1).toBeGreaterThan(0.9);
  expect(summary.warnings).toEqual([expect.stringContaining("measured on en, de, and do not hold for fr.")]);
});

test("a saved classifier keeps its summary, and its bytes depend on neither word order nor threads", async () => {
  const examples = generateLabelledDocuments("en", [30, 8], "a");
  const adaptTo = generateLabelledDocuments("de", [100, 100], "b");
  const saveClassifier = async (reorder, threads) => {
    const convert = (documents) => documents.map((document) => ({ ...document, tokens: reorder(document.tokens) }));
    const classifier = await model.classifier(convert(examples), { adaptTo: convert(adaptTo), threads });
    const path = createTempPath("labels.ctc");
    await classifier.save(path);
    expect((await model.loadClassifier(path)).summary).toEqual({ ...classifier.summary, adaptation: "adapted" });
    return readFileSync(path);
  };
  const bytes = await saveClassifier((tokens) => tokens, 1);
  expect(bytes.equals(await saveClassifier((tokens) => tokens.toReversed(), 2))).toBe(true);
  expect(bytes.equals(await saveClassifier((tokens) => tokens.slice(1), 1))).toBe(false);
});

test("real translations without ids are grouped", { tags: "corpora" }, async () => {
  const directory = `${process.env.CROSSTOPIC_DATA}/unesco-heritage`;
  const corpus = await Array.fromAsync(await readCorpus([`${directory}/en.jsonl.gz`, `${directory}/zh.jsonl.gz`]));
  const pairs = [...Map.groupBy(corpus, ({ id }) => id).values()].filter((pair) => pair.length === 2);
  const heritageModel = await train(pairs.slice(200, 900).flat(), { iterations: 20 });
  const examples = pairs.slice(0, 200).flatMap((pair) => pair.map(({ id, ...document }) => document));
  const { validation } = (await heritageModel.classifier(examples, { multiLabel: false })).summary;
  expect(Math.abs(validation.distinctExamples - 200)).toBeLessThanOrEqual(10);
});
