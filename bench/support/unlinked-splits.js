// Splits in which no training document has a translation, and the scores of a model on one.
import { join } from "node:path";
import { TopicModel } from "../../lib/api/model.js";
import { encodeSubsets } from "../../lib/evaluation/encoded-subset.js";
import { computeCnpmi } from "../../lib/evaluation/metrics/coherence.js";
import { tokenizeSubsets } from "../../lib/evaluation/subset.js";
import { getModelTopWords } from "../../lib/evaluation/top-words.js";
import { removePhrases } from "../../lib/model/phrases.js";
import { measureLabelF1, measureTopicPrecision } from "./precision.js";
import { keepLinkFraction, readSplit, readSplitDictionary, readTuples } from "./splits.js";

export const MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
export const LABSE = "sentence-transformers/LaBSE";
export const TOP_WORD_COUNT = 20;
/** More reference pairs only make scoring slower. */
const MAX_REFERENCE_PAIRS = 2000;

/** Defines a split of a linked corpus. Each language trains on a different half of the `trainingCount` pairs. */
function defineLinkedSplit(directory, languages, trainingCount, testCount, encoder = MINILM) {
  const readDocuments = async (data) => {
    const { training, test, reference } = await readSplit(data, [directory, languages, trainingCount, testCount]);
    return {
      documents: keepLinkFraction(training, 0),
      testPairs: test,
      testDocuments: test.map(([, target]) => target),
      referencePairs: [...test, ...reference],
    };
  };
  return { languages, encoder, readDocuments };
}

/**
 * Defines a split of a corpus that has no translations. `training` and `test` are a directory and the maximum number of
 * documents in each language. `references` are the directories of the linked corpora on which CNPMI is scored.
 */
function defineNativeSplit(languages, { training, test, references }, encoder = MINILM) {
  const readDocuments = async (data) => {
    const getPath = (directory, lang) => join(data, directory, `${lang}.jsonl.gz`);
    const readSample = async ([directory, count], lang) =>
      (await readTuples([getPath(directory, lang)])).slice(0, count).flat();
    const readPairs = async (directory) =>
      (await readTuples(languages.map((lang) => getPath(directory, lang)))).map((pair) =>
        pair.map((document) => ({ ...document, id: `${directory}/${document.id}` })),
      );
    const [source, target] = await Promise.all(languages.map((lang) => readSample(training, lang)));
    // The languages of MasakhaNEWS have different label sets. Only the labels that both have can be transferred.
    const [sourceLabels, targetLabels] = [source, target].map((part) => new Set(part.map(({ labels }) => labels[0])));
    return {
      documents: [...source, ...target],
      testDocuments: await readSample(test, languages[1]),
      referencePairs: (await Promise.all(references.map(readPairs))).flat(),
      sharedLabels: sourceLabels.intersection(targetLabels),
    };
  };
  return { languages, encoder, readDocuments };
}

function defineMasakhaSplit(lang, references) {
  const parts = { training: ["masakhanews/test", 3000], test: ["masakhanews/dev", 300] };
  return defineNativeSplit(["en", lang], { ...parts, references: ["ntrex-news", ...references] }, LABSE);
}

function defineChineseSplit(corpus) {
  const parts = { training: [`${corpus}/train`, 3000], test: [`${corpus}/test`, 1000] };
  return defineNativeSplit(["en", "zh"], { ...parts, references: ["news-zh-en/train", "news-zh-en/test"] });
}

/** Settings are chosen on `tuning`, never on `test`. The two parts share no training corpus. */
export const UNLINKED_SPLITS = {
  test: {
    "unesco-ru": defineLinkedSplit("unesco-heritage", ["en", "ru"], 700, 300),
    "unesco-zh": defineLinkedSplit("unesco-heritage", ["en", "zh"], 700, 300),
    "unesco-ar": defineLinkedSplit("unesco-heritage", ["en", "ar"], 700, 300),
    "debian-de": defineLinkedSplit("debian-descriptions", ["en", "de"], 2000, 500),
    "debian-ru": defineLinkedSplit("debian-descriptions", ["en", "ru"], 1600, 500),
    "kyoto-ja": defineLinkedSplit("wikipedia-kyoto-ja-en", ["en", "ja"], 1000, 300),
    ecnews: defineChineseSplit("ecnews"),
    "bible-sw": defineLinkedSplit("bible", ["en", "sw"], 800, 300, LABSE),
    "bible-am": defineLinkedSplit("bible", ["en", "am"], 800, 300, LABSE),
    "masakha-sw": defineMasakhaSplit("sw", ["global-voices/en-sw/test", "global-voices/en-sw/train"]),
    "masakha-am": defineMasakhaSplit("am", ["global-voices/en-am"]),
  },
  tuning: {
    "libre-ru": defineLinkedSplit("libreoffice-help", ["en", "ru"], 800, 300),
    "libre-zh": defineLinkedSplit("libreoffice-help", ["en", "zh"], 1200, 300),
    "mlqa-zh": defineLinkedSplit("wikipedia-mlqa/test", ["de", "zh"], 1000, 300),
    "news-zh": defineLinkedSplit("news-zh-en/train", ["en", "zh"], 500, 240),
    amazon: defineChineseSplit("amazon-review"),
  },
};

/**
 * Reads the split `name` of either part from the directory `data`. The result has:
 * - `name`, `languages` (source, target) and `encoder`;
 * - `documents` for training, and `dictionary`, the real one;
 * - `testPairs` for retrieval, unless the corpus has no translations;
 * - `examples` in the source language and `testDocuments` in the target language, each with its first label only, and
 *   empty if the corpus has no labels;
 * - `reference`, the tokenized held-out pairs for CNPMI.
 */
export async function readUnlinkedSplit(data, name) {
  const definition = UNLINKED_SPLITS.test[name] ?? UNLINKED_SPLITS.tuning[name];
  if (!definition) {
    const names = Object.values(UNLINKED_SPLITS).flatMap(Object.keys);
    throw new Error(`Unknown split "${name}". Expected one of: ${names.join(", ")}.`);
  }
  const { languages, encoder, readDocuments } = definition;
  const { documents, testPairs, testDocuments, referencePairs, sharedLabels } = await readDocuments(data);
  const selectLabeled = (candidates) =>
    candidates
      .filter(({ labels }) => labels?.length > 0 && (sharedLabels?.has(labels[0]) ?? true))
      .map((document) => ({ ...document, labels: document.labels.slice(0, 1) }));
  return {
    name,
    languages,
    encoder,
    documents,
    dictionary: await readSplitDictionary(data, [name, languages]),
    testPairs,
    examples: selectLabeled(documents.filter(({ lang }) => lang === languages[0])),
    testDocuments: selectLabeled(testDocuments),
    reference: await tokenizeSubsets(referencePairs.slice(0, MAX_REFERENCE_PAIRS).flat(), {}),
  };
}

/** Returns the mean CNPMI of the topics. Each of `languages` is a vocabulary with `topWords`, word ids by topic. */
export async function measureCnpmi(languages, { reference }) {
  return (await computeCnpmi(await encodeSubsets(languages, reference, {}), 0, {})).cnpmi;
}

/**
 * Returns `cnpmi` of single words, `retrieval` (precision at 1 by topic vectors, in percent) and `transfer` (accuracy of
 * the classifier with `classifierOptions`, in percent). A score that `split` has no data for is `undefined`.
 */
export async function scoreModel(model, split, classifierOptions = {}) {
  const { testPairs, examples, testDocuments } = split;
  const data = TopicModel.getData(model);
  const languages = data.languages.map((language) => ({ ...language, ...removePhrases(language) }));
  return {
    cnpmi: await measureCnpmi(getModelTopWords({ ...data, languages }, TOP_WORD_COUNT), split),
    retrieval: testPairs && (await measureTopicPrecision(model, testPairs)),
    transfer: examples.length > 0 ? await measureLabelF1(model, examples, testDocuments, classifierOptions) : undefined,
  };
}
