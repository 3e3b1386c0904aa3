import { isDeepStrictEqual } from "node:util";
import { describe, expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { computeMicroF1 } from "../../../lib/tasks/classification/scores.js";
import { generateCorpus, getTheme } from "../../support/corpora.ts";
import { createTempPath } from "../../support/files.ts";
import { filterByLanguage, trainNewsModel } from "../../support/news.ts";
import { range } from "../../support/oracle.ts";

const { model, trainingSet, testSet } = await trainNewsModel({ seed: 2 });
const english = filterByLanguage(trainingSet, "en");
const chinese = filterByLanguage(testSet, "zh");

async function evaluateClassifier(classifier, documents) {
  const getLabels = ({ labels }) => labels;
  return computeMicroF1(documents.map(getLabels), (await classifier.classify(documents)).map(getLabels));
}

test.each(["both", "topics", "words"])("labels transfer from English to Chinese with features %s", async (features) => {
  const classifier = await model.classifier(english, { features });
  expect(classifier.summary).toMatchObject({ multiLabel: true, examples: 84 });
  // Seven topics cannot separate the stories that have two labels. Random labels score about 0.15.
  expect(await evaluateClassifier(classifier, chinese)).toBeGreaterThan(features === "topics" ? 0.75 : 0.85);
});

test("a saved classifier predicts the same labels, and none for a document with no known word", async () => {
  const classifier = await model.classifier(english, { multiLabel: false });
  const path = createTempPath("news.ctc");
  await classifier.save(path);
  const predictions = await (await model.loadClassifier(path)).classify(chinese, { threads: 1 });
  expect(predictions).toEqual(await classifier.classify(chinese));
  expect(new Set(predictions.map(({ labels }) => labels.length))).toEqual(new Set([1]));
  expect((await classifier.classify({ lang: "es", text: "Quux" })).labels).toEqual([]);
});

test("training rejects examples with fewer than two labels", async () => {
  const unlabelled = english.map(({ lang, text }) => ({ lang, text }));
  await expect(model.classifier(unlabelled)).rejects.toThrow(/84 examples with 0 labels/);
});

describe("self-training", () => {
  test("learns words that are not in the dictionary", async () => {
    const documents = generateCorpus({ tuples: 400, length: 4 }).map(({ lang, tokens }) => ({
      lang,
      tokens,
      labels: [String(getTheme(tokens[0]))],
    }));
    const pairs = range(4).flatMap((theme) => range(3).map((word) => [`en${theme}_${word}`, `de${theme}_${word}`]));
    const dictionary = { languages: ["en", "de"], pairs };
    const dictionaryModel = await train(documents, { dictionary, iterations: 1, learnLinks: false });
    const [examples, targets] = ["en", "de"].map((lang) => filterByLanguage(documents, lang));
    const evaluateAdaptedTo = async (adaptTo) =>
      evaluateClassifier(await dictionaryModel.classifier(examples, { features: "words", cost: 1, adaptTo }), targets);

    const baselineF1 = await evaluateAdaptedTo([]);
    const adaptedF1 = await evaluateAdaptedTo(targets.map(({ lang, tokens }) => ({ lang, tokens })));
    expect(adaptedF1).toBeGreaterThan(baselineF1 + 0.03);
  });

  test("is skipped if the unlabelled documents are all on one subject", async () => {
    const countAdaptedTo = async (documents) => {
      const adaptTo = range(200).map((index) => documents[index % documents.length]);
      return (await model.classifier(english, { multiLabel: false, adaptTo })).summary.adaptedTo;
    };
    expect(await countAdaptedTo(chinese.filter(({ labels }) => labels[0] === chinese[0].labels[0]))).toBe(0);
    expect(await countAdaptedTo(chinese)).toBe(200);
  });

  const repeatDocuments = (documents, count) => range(count).map((index) => documents[index % documents.length]);
  const oneSubject = chinese.filter(({ labels }) => labels[0] === chinese[0].labels[0]);
  test.each([
    ["off", 0, {}],
    ["off", 0, { adaptTo: repeatDocuments(chinese, 200), adapt: false }],
    ["too-few-documents", 0, { adaptTo: repeatDocuments(chinese, 199) }],
    ["too-few-documents", 0, { adaptTo: repeatDocuments([{ lang: "es", text: "Quux" }], 200) }],
    ["one-label-dominates", 0, { adaptTo: repeatDocuments(oneSubject, 200) }],
    ["adapted", 28, { adaptTo: chinese, adapt: true }],
    ["adapted", 200, { adaptTo: repeatDocuments(oneSubject, 200), adapt: true }],
  ])(
    "reports %s with %i documents, and changes predictions only if it adapted",
    async (adaptation, adaptedTo, options) => {
      const classifier = await model.classifier(english, { multiLabel: false, ...options });
      const unadapted = await model.classifier(english, { multiLabel: false });
      const wordWeights = unadapted.summary.wordWeights.map((item) =>
        item.lang === "zh" && adaptation === "adapted" ? { ...item, weight: 1 } : item,
      );
      expect(classifier.summary).toEqual({ ...unadapted.summary, adaptation, adaptedTo, wordWeights });
      const isUnchanged = isDeepStrictEqual(await classifier.classify(chinese), await unadapted.classify(chinese));
      expect(isUnchanged).toBe(adaptation !== "adapted");
    },
  );

  test("cannot be requested without documents, or with several labels", async () => {
    await expect(model.classifier(english, { adapt: true })).rejects.toThrow(/"adapt" requires "adaptTo"/);
    await expect(model.classifier(english, { adapt: true, adaptTo: chinese })).rejects.toThrow(/cannot self-train/);
    expect((await model.classifier(english, { adaptTo: chinese })).summary.adaptation).toBe("multi-label");
  });
});
