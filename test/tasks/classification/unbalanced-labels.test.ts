import { describe, expect, test } from "vitest";
import { generateLabelledDocuments, trainLabelledModel, translateDocuments } from "../../support/labelled-corpus.ts";

const model = await trainLabelledModel();
const SEEDS = ["a", "b", "c"];
const targets = generateLabelledDocuments("de", [30, 30], "targets");

/** Returns, for the labels 0 and 1, the fraction of its `documents` that get it and not the other. */
async function measureRecalls(classifier, documents = targets) {
  const results = await classifier.classify(documents);
  return ["0", "1"].map((label) => {
    const predictions = results.filter((_, index) => documents[index].labels[0] === label);
    const hits = predictions.filter(({ labels }) => labels.filter((name) => name !== "any").join() === label);
    return hits.length / predictions.length;
  });
}

describe.each([
  [15, 1],
  [100, 5],
])("with %i examples against %i", (...counts) => {
  test.each(SEEDS)("both labels are predicted in another language (seed %s)", async (seed) => {
    const examples = generateLabelledDocuments("en", counts, seed);
    const withSharedLabel = examples.map((example) => ({ ...example, labels: ["any", ...example.labels] }));
    const withTranslations = ["en", "de", "fr"].flatMap((lang) => translateDocuments(examples, lang));
    for (const documents of [examples, withSharedLabel, withTranslations]) {
      expect(Math.min(...(await measureRecalls(await model.classifier(documents))))).toBeGreaterThan(0.7);
    }
  });

  // The topics of this corpus are its labels, so only the words show the difference with five examples.
  test("most documents of the rare label are missed without `balance`", async () => {
    const examples = generateLabelledDocuments("en", counts, "a");
    const measureRareRecall = async (balance) =>
      (await measureRecalls(await model.classifier(examples, { features: "words", balance })))[1];
    expect(await measureRareRecall(false)).toBeLessThan(0.5);
    expect(await measureRareRecall(true)).toBeGreaterThan(0.7);
  });
});

test.each([
  [150, 150],
  [100, 200],
  [30, 270],
  [270, 30],
])("self-training from 100 examples against 5 keeps both labels of %i and %i documents", async (...counts) => {
  const adaptTo = generateLabelledDocuments("de", counts, "batch");
  const classifier = await model.classifier(generateLabelledDocuments("en", [100, 5], "a"), { adaptTo, adapt: true });
  expect(Math.min(...(await measureRecalls(classifier, adaptTo)))).toBeGreaterThan(0.9);
});

test("a label whose examples have no known word is an error", async () => {
  const examples = [...generateLabelledDocuments("en", [15], "a"), { lang: "en", tokens: ["quux"], labels: ["rare"] }];
  await expect(model.classifier(examples)).rejects.toMatchObject({
    code: "BAD_INPUT",
    message: expect.stringMatching(/Cannot learn the label "rare"/),
  });
});
