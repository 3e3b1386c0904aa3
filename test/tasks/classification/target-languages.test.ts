import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { train } from "../../../lib/index.js";
import { createTempPath } from "../../support/files.ts";
import { generateLabelledDocuments } from "../../support/labelled-corpus.ts";
import { range } from "../../support/oracle.ts";
import { packContainer, unpackContainer } from "../../support/stored.ts";

const THEME_WORDS = range(2).flatMap((theme) => range(40).map((word) => `${theme}_${word}`));
const NEUTRAL_WORDS = range(600).map((word) => `x_${word}`);
const examples = generateLabelledDocuments("en", [100, 100], "en");

function createDictionary(lang, extraPairs = []) {
  const pairs = [...THEME_WORDS, ...NEUTRAL_WORDS].map((word) => [`en${word}`, lang + word]);
  return { languages: ["en", lang], pairs: [...pairs, ...extraPairs] };
}

/** Every German document has these words, which the dictionary wrongly translates to words of label 0. */
const MISTRANSLATED_WORDS = range(30).map((word) => `dey_${word}`);
function generateGermanDocuments(seed) {
  return generateLabelledDocuments("de", [100, 100], seed).map((document) => ({
    ...document,
    tokens: [...document.tokens, ...MISTRANSLATED_WORDS],
  }));
}

const TRAIN_OPTIONS = { topics: 4, iterations: 50, learnLinks: false, verifyAlignment: false, maxDocumentShare: 1 };
const wrongPairs = MISTRANSLATED_WORDS.map((word, index) => [`en0_${index % 3}`, word]);
const corpus = [...examples, ...generateGermanDocuments("de"), ...generateLabelledDocuments("fr", [100, 100], "fr")];
const dictionary = [createDictionary("de", wrongPairs), createDictionary("fr")];
const model = await train(corpus, { ...TRAIN_OPTIONS, dictionary });
const german = generateGermanDocuments("test");

async function measureAccuracy(classifier, documents) {
  const predictions = await classifier.classify(documents);
  return predictions.filter(({ labels }, index) => labels[0] === documents[index].labels[0]).length / documents.length;
}

/** Saves `classifier`, applies `modifyManifest` to the file, and loads it. */
async function reloadClassifier(classifier, modifyManifest = (_) => {}) {
  const path = createTempPath("labels.ctc");
  await classifier.save(path);
  const container = unpackContainer(readFileSync(path));
  modifyManifest(container.sections.manifest);
  writeFileSync(path, packContainer(container));
  return model.loadClassifier(path);
}

const removeTargetModels = (classifier) => reloadClassifier(classifier, (manifest) => manifest.targetSets.splice(0));

test.each(["both", "words"])(
  "mistranslated frequent words do not bias the labels with features %s",
  async (features) => {
    const classifier = await model.classifier(examples, { features });
    expect(await measureAccuracy(classifier, german)).toBeGreaterThan(0.95);
    expect(await measureAccuracy(await removeTargetModels(classifier), german)).toBeLessThan(0.8);
  },
);

test("predictions in the language of the examples do not depend on the target languages", async () => {
  const classifier = await model.classifier(examples, { adaptTo: german });
  const english = generateLabelledDocuments("en", [20, 20], "test");
  const baseClassifier = await removeTargetModels(await model.classifier(examples));
  expect(await classifier.classify(english)).toEqual(await baseClassifier.classify(english));
});

describe("`summary.wordWeights`", () => {
  const getWeights = async (documents, options) => {
    const { wordWeights } = (await model.classifier(documents, { cost: 1, ...options })).summary;
    return Object.fromEntries(wordWeights.map(({ lang, weight }) => [lang, weight]));
  };

  test("is lower for the language with the worse dictionary, and 1 after self-training on it", async () => {
    const weights = await getWeights(examples);
    expect(weights.de).toBeLessThan(weights.fr - 0.05);
    expect(weights.fr).toBeGreaterThan(0.85);
    expect(await getWeights(examples, { adaptTo: german })).toEqual({ de: 1, fr: weights.fr });
  });

  test("omits a language with enough examples, and is empty without word features or with several labels", async () => {
    expect(Object.keys(await getWeights([...examples, ...german.slice(0, 19)]))).toEqual(["de", "fr"]);
    expect(Object.keys(await getWeights([...examples, ...german.slice(0, 20)]))).toEqual(["fr"]);
    expect(await getWeights(examples, { features: "topics" })).toEqual({});
    expect(await getWeights(examples, { multiLabel: true })).toEqual({});
  });

  test("is the same for all target languages if there are more than eight", async () => {
    const langs = ["de", "es", "fr", "it", "nl", "pl", "pt", "sv", "tr"];
    const documents = langs.flatMap((lang) => generateLabelledDocuments(lang, [20, 20], lang));
    const options = { ...TRAIN_OPTIONS, iterations: 5, dictionary: langs.map((lang) => createDictionary(lang)) };
    const classifier = await (await train([...examples, ...documents], options)).classifier(examples, { cost: 1 });
    const [{ weight }] = classifier.summary.wordWeights;
    expect(classifier.summary.wordWeights).toEqual(langs.map((lang) => ({ lang, weight })));
    expect(await measureAccuracy(classifier, documents)).toBeGreaterThan(0.95);
  });
});

describe("a saved classifier", () => {
  test("keeps the model of each language", async () => {
    const classifier = await model.classifier(examples, { adaptTo: german });
    const reloaded = await reloadClassifier(classifier);
    expect(reloaded.summary).toEqual(classifier.summary);
    expect(await reloaded.classify(corpus)).toEqual(await classifier.classify(corpus));
  });

  test.each([
    ["a language that the model lacks", { language: 3, count: 1 }],
    ["no documents", { language: 1, count: 0 }],
  ])("is rejected if a target has %s", async (_, target) => {
    const classifier = await model.classifier(examples, { cost: 1 });
    const reloading = reloadClassifier(classifier, ({ targetSets }) => targetSets[0].target.fill(target));
    await expect(reloading).rejects.toMatchObject({ code: "DAMAGED_FILE" });
  });
});
