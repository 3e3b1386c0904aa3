// A trained model as plain data, and the lookups by language that every task needs.
import type { CsrMatrix, Inference, RaggedArray, Rules, WordPairs } from "../core/binding.js";
import { CrosstopicError } from "../core/errors.js";
import type { Location } from "../core/location.js";
import { areInSameGroup } from "../core/math/groups.js";
import { getRowCount, mergeMatrices, sumColumns } from "../core/math/sparse.js";
import { requireLanguageCode, toLanguageCode } from "../input/languages/codes.js";
import type { Alignment } from "./alignment.js";
import type { Summary } from "./summary.js";
import type { SurfaceFormLexicon } from "./surface-form-tables.js";

export interface ModelData {
  summary: Summary;
  /** The prior of each topic in a document. */
  alpha: number[];
  inference: Inference;
  languages: LanguageData[];
  /** The name of each topic, or `""` for a topic without one. Absent if no topic has a name. */
  names?: string[];
  /** Absent if no two languages are aligned. */
  alignment?: Alignment;
  /** Returns the term lexicon. For a model loaded from a file, the first call validates and decodes it. */
  getTerms(): TermLexicon;
  /** Does the work of the first `getTerms` without blocking the event loop. Absent if there is none. */
  decodeTerms?(): Promise<void>;
  /** Translations between surface forms, for adapting language models. */
  lexicon: SurfaceFormLexicon[];
}

/** The topics of one language: `phi_kw = (counts_wk + beta) / sum_w (counts_wk + beta)`. */
export interface LanguageData {
  rules: Rules;
  /** The vocabulary, usually of stems, indexed by word id. */
  words: string[];
  /** The form in which each word is displayed. */
  surfaceForms: string[];
  /** The prior of each word in a topic. */
  beta: number;
  /**
   * The number of the language's own tokens of each word (row) in each topic (column). In a VOCLINK model from a file
   * of format version 1, it includes the transferred counts, which cannot be separated.
   */
  counts: CsrMatrix;
  /** What VOCLINK adds to `counts` from each word's translations. It is for inference, and is never displayed. */
  transferredCounts?: CsrMatrix;
  /** Present in an edited model, which infers with these topics and not with `counts`. */
  unedited?: UneditedTopics;
  /** Each topic's coherence, or null without evidence. Absent in a model that was first saved in format version 1. */
  coherence?: (number | null)[];
  /** For each word, 1 if it occurs in no parallel document. Present only in a `blsa` model. */
  isNew?: Uint8Array;
  /** The sorted hashes by which the training documents are recognized. Absent in an imported model. */
  trainingDocumentHashes?: Uint32Array;
  /** The same for the documents of a model that was first saved in format version 1. They depend on word order. */
  orderedDocumentHashes?: Uint32Array;
  /** A hash may cover only the first `n` of `words`, for an `n` in this list. The summary stores it. */
  earlierVocabularies?: number[];
}

export type TopicCounts = Pick<LanguageData, "counts" | "transferredCounts">;

/** For each topic before an edit, its number after the edit, or null if it was dropped. */
export type TopicMap = (number | null)[];

/** The topics before every edit. They are the leaves of `inference.tree`. Only the counts differ between languages. */
export interface UneditedTopics extends TopicCounts {
  alpha: number[];
  topicMap: TopicMap;
}

/** The terms of each language and their translations, for search, classification and lexicon lookups. */
export interface TermLexicon {
  /** Indexed like the model's languages. */
  languages: LanguageTerms[];
  /** Each table has a row for each term of its first language, and a column for each term of its second. */
  tables: WordPairs[];
  /** The indices of the languages through which a missing table is composed. Without them, any shortest path is used. */
  pivots?: number[];
}

export interface LanguageTerms {
  rules: Rules;
  /** The terms of the training corpus, followed by those that occur only in a dictionary. */
  words: string[];
  surfaceForms: string[];
  /** The document frequency of each term of the training corpus. */
  frequencies: Uint32Array;
  /** The terms of a sample of training documents. Search uses them to detect hubs: documents similar to any query. */
  anchors: RaggedArray;
}

/** Like `model.getTerms`, but does not block the event loop. */
export async function loadTerms(model: ModelData): Promise<TermLexicon> {
  await model.decodeTerms?.();
  return model.getTerms();
}

export function getLanguageCodes({ languages }: ModelData): string[] {
  return languages.map(({ rules }) => rules.lang);
}

/** Returns the language whose code is `lang`. A model of format version 1 may store it as `iw` or `ko-Hang`. */
export function findLanguageData({ languages }: ModelData, lang: string): LanguageData | undefined {
  return (
    languages.find(({ rules }) => rules.lang === lang) ??
    languages.find(({ rules }) => toLanguageCode(rules.lang) === lang)
  );
}

/** Like `findLanguageData`, but throws if there is none. `location` is where the code came from, for the error message. */
export function getLanguageData(model: ModelData, lang: string, location?: Location | string): LanguageData {
  const language = findLanguageData(model, lang);
  if (language) return language;
  throw createUnsupportedLanguageError(model, lang, location);
}

export function createUnsupportedLanguageError(model: ModelData, lang: string, location?: Location | string): Error {
  const message = `the model has no language "${lang}". It has: ${getLanguageCodes(model).join(", ")}.`;
  return new CrosstopicError("UNKNOWN_LANGUAGE", message, { location });
}

/** Returns the index of the language that the user calls `name`, such as `de`, `DE` or `German`. */
export function resolveLanguageIndex(model: ModelData, name: string, location: string): number {
  return model.languages.indexOf(getLanguageData(model, requireLanguageCode(name, location), location));
}

/**
 * Throws unless the languages at `languageIndices` are all aligned, because comparing the topics or words of unaligned
 * languages gives plausible but wrong results. `hint` is appended to the message.
 */
export function assertAligned({ languages, summary }: ModelData, languageIndices: number[], hint = ""): void {
  const [first, ...others] = languageIndices.map((index) => languages[index].rules.lang);
  const unaligned = others.find((lang) => !areInSameGroup(summary.aligned, first, lang));
  if (unaligned === undefined) return;
  const problem = `Languages "${first}" and "${unaligned}" are not aligned in this model.`;
  throw new CrosstopicError("NO_BRIDGE", `${problem} Retrain with linked documents or a dictionary. ${hint}`.trim());
}

/** Returns the counts from which topic proportions are inferred: the language's own plus the transferred ones. */
export function computeInferenceCounts({ counts, transferredCounts }: TopicCounts): CsrMatrix {
  return transferredCounts ? mergeMatrices([counts, transferredCounts], getRowCount(counts), "sum") : counts;
}

/** Returns the number of tokens in each topic. */
export function computeTopicTotals({ counts }: Pick<LanguageData, "counts">, topicCount: number): Float64Array {
  return sumColumns(counts, topicCount);
}
