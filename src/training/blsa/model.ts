// The parts of a model that are specific to `blsa`: its tree prior, its new words and its summary.
import { type EmEstimate, type Language, loadBinding } from "../../core/binding.js";
import { sum } from "../../core/math/statistics.js";
import { getLanguageCodes, type LanguageData, type ModelData } from "../../model/data.js";
import type { BlsaSummary } from "../../model/summary.js";
import { countDocumentTokens, type Schedule } from "./schedule.js";
import type { TrainingSet } from "./stages.js";

/** The iteration limit of the E-step in inference. It equals the limit in training. */
const MAX_INFERENCE_ITERATIONS = 100;

export interface BlsaResult extends EmEstimate {
  /** The number of EM iterations on the source language. */
  iterations: number;
  /** The variational lower bound on the log likelihood of the training set. */
  lowerBound: number;
  trainingSet: TrainingSet;
}

/** Returns `model` with variational inference, and with its vocabulary and summary restricted to the training set. */
export function addBlsaResult(model: ModelData, corpus: Language[], schedule: Schedule, result: BlsaResult): ModelData {
  const { trainingSet } = result;
  const langs = getLanguageCodes(model);
  const blsa = createBlsaSummary(langs, schedule, trainingSet);
  const languages = model.languages.map((language, index) => {
    const isTrained = findOccurringWords(corpus[index], trainingSet.documents[index]);
    return restrictVocabulary(language, isTrained, findOccurringWords(corpus[index], schedule.splits[index].seeds));
  });
  const languageSummaries = langs.map((lang, index) => ({
    ...model.summary.languages[lang],
    documents: model.summary.languages[lang].documents - blsa.documents[lang].discarded,
    tokens: countDocumentTokens(corpus[index], trainingSet.documents[index]),
    vocabulary: languages[index].words.length,
  }));
  return {
    ...model,
    summary: {
      ...model.summary,
      iterations: result.iterations,
      logLikelihoodPerToken: result.lowerBound / sum(languageSummaries.map(({ tokens }) => tokens)),
      languages: Object.fromEntries(langs.map((lang, index) => [lang, languageSummaries[index]])),
      blsa,
    },
    inference: { ...model.inference, kind: "variational", iterations: MAX_INFERENCE_ITERATIONS, tree: result.tree },
    languages,
  };
}

function createBlsaSummary(
  langs: string[],
  { splits, source }: Schedule,
  { documents, gap }: TrainingSet,
): BlsaSummary {
  const documentCounts = splits.map(({ seeds, unlinked }, index) => {
    const usedCount = documents[index].length - seeds.length;
    return [langs[index], { seeds: seeds.length, unlinked: usedCount, discarded: unlinked.length - usedCount }];
  });
  return { source: langs[source], documents: Object.fromEntries(documentCounts), ...(gap && { gap }) };
}

/** Returns, for each word, 1 if it occurs in any of the documents at `documentIndices`. */
function findOccurringWords({ vocabularySize, documents }: Language, documentIndices: Uint32Array): Uint8Array {
  return loadBinding().findOccurringWords(documents, documentIndices, vocabularySize);
}

/** Removes the words that occur only in discarded documents, and marks those that occur in no seed as new. */
function restrictVocabulary(language: LanguageData, isTrained: Uint8Array, isInSeeds: Uint8Array): LanguageData {
  const { words, surfaceForms, counts } = language;
  const isKept = (_: unknown, word: number) => isTrained[word] === 1;
  // The removed words have no counts, so removing their rows changes only the offsets.
  const offsets = counts.offsets.filter((_, word) => word === words.length || isTrained[word] === 1);
  return {
    ...language,
    words: words.filter(isKept),
    surfaceForms: surfaceForms.filter(isKept),
    counts: { ...counts, offsets },
    isNew: isInSeeds.filter(isKept).map((flag) => 1 - flag),
  };
}
