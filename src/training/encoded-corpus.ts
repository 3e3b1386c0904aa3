// The first stage of training: from documents to arrays of word ids.
import { getRowCount } from "../core/math/sparse.js";
import type { Warning } from "../core/warnings.js";
import type { Documents } from "../input/corpus/document.js";
import type { LanguageCounts, LanguageSummary, RepeatCounts } from "../model/summary.js";
import { mayUseIdLinks } from "./method.js";
import type { Settings } from "./options.js";
import { type PreparedLanguage, prepareLanguages } from "./preprocessing/prepare.js";
import { findRepeats, type InputDocuments, removeRepeats } from "./preprocessing/repeats.js";
import { type TokenizeOptions, tokenizeCorpus } from "./preprocessing/tokenize.js";
import { type InitLanguage, listEarlierVocabularies } from "./warm-start/init-language.js";
import { compareWithModel, countModelDocuments, excludeRepeats } from "./warm-start/overlap.js";
import { inheritLineFilter } from "./warm-start/preprocessing.js";
import { extendVocabulary } from "./warm-start/vocabulary.js";

/** A language whose `documents` lack duplicates and repeated lines. */
export interface TrainingLanguage extends PreparedLanguage {
  repeatCounts?: RepeatCounts;
  /** In a warm start, present for a language of the init model. */
  init?: InitLanguage;
  inputDocuments?: InputDocuments;
  /** The text of the largest repeated lines. No saved file may contain it. */
  lineExamples?: string[];
}

export interface EncodedCorpus {
  /** The documents as the caller passed them. They have been consumed, and serve only to name the input in messages. */
  source: Documents;
  languages: TrainingLanguage[];
  /** The warnings from reading the documents. */
  warnings: Warning[];
  languageCounts: LanguageCounts;
}

export async function encodeCorpus(
  documents: Documents,
  settings: Settings,
  onInputBatch?: TokenizeOptions["onInputBatch"],
): Promise<EncodedCorpus> {
  const { initModel } = settings;
  const warnings: Warning[] = [];
  const languageCounts: LanguageCounts = {};
  const tokenized = await tokenizeCorpus(documents, {
    ...settings,
    requireEqualLineCounts: mayUseIdLinks(settings),
    onInputBatch,
    initDocumentCounts: initModel && countModelDocuments(initModel),
    findRepeats: (language) => findRepeats(language, settings),
    onLanguageCounts: (counts) => Object.assign(languageCounts, counts),
    warn: (warning) => warnings.push(warning),
  });
  if (initModel) await compareWithModel(tokenized, initModel);
  const deduplicated = await removeRepeats(tokenized, mayUseIdLinks(settings));
  for (const language of deduplicated) await excludeRepeats(language);
  const prepared = await prepareLanguages(deduplicated, { ...settings, extendVocabulary });
  const languages = prepared.map((language, index) => {
    const { repeatCounts, inputDocuments, repeats, init } = deduplicated[index];
    const lineFilter = init?.absent ? inheritLineFilter(init, repeats?.lineFilter) : repeats?.lineFilter;
    const rules = lineFilter ? { ...language.rules, lineFilter } : language.rules;
    return { ...language, rules, repeatCounts, inputDocuments, lineExamples: repeats?.lineExamples, init };
  });
  return { source: documents, languages, warnings, languageCounts };
}

export function summarizeLanguage({ documents, words, repeatCounts, init }: TrainingLanguage): LanguageSummary {
  const { documentCount = 0, tokenCount = 0 } = init?.absent ?? {};
  const earlierVocabularies = listEarlierVocabularies(init);
  return {
    documents: getRowCount(documents) + (repeatCounts?.duplicates ?? 0) + documentCount,
    tokens: documents.values.length + tokenCount,
    vocabulary: words.length,
    ...repeatCounts,
    ...(earlierVocabularies && { earlierVocabularies }),
  };
}
