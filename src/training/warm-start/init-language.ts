// What a warm start knows about each language of its init model.
import type { CsrMatrix } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import type { LanguageData, LanguageTerms } from "../../model/data.js";
import { hasDocumentHashes, type TrainingRecord } from "../../model/document-hashes.js";
import type { LanguageSummary } from "../../model/summary.js";

/** A language of the init model, and how the input overlaps its training documents. */
export interface InitLanguage {
  data: LanguageData;
  /** The counts of `data`, followed by those of its dropped topics. */
  counts: CsrMatrix;
  terms: LanguageTerms;
  summary: LanguageSummary;
  /**
   * For each document, the vocabulary size with which the model counted it, or 0 if it is new. A model without hashes
   * is assumed to have every document, so that none counts twice.
   */
  countedSizes: Uint32Array;
  /** Present if the input lacks some of the model's documents. */
  absent?: AbsentDocuments;
}

export interface AbsentDocuments {
  /** Their part of `InitLanguage.counts`, rounded to integers. */
  counts: CsrMatrix;
  documentCount: number;
  tokenCount: number;
}

/** Returns whether the input lacks most of a language's documents, and so is no fair sample of the model's corpus. */
export function isMostlyAbsent(init?: InitLanguage): boolean {
  return init?.absent !== undefined && 2 * init.absent.documentCount > init.summary.documents;
}

/** Returns, for each document, 1 if the init model was trained on it. */
export function markKnownDocuments({ countedSizes }: InitLanguage): Uint8Array {
  return Uint8Array.from(countedSizes, (size) => Math.sign(size));
}

/** Returns the vocabulary sizes for which the hashes of the absent documents were computed. */
export function listEarlierVocabularies(init?: InitLanguage): number[] | undefined {
  return init?.absent && [...new Set(init.data.earlierVocabularies).add(init.data.words.length)];
}

/** Returns a record of the input, which has the sorted `hashes`, and of the absent documents. It is empty if those have no hashes. */
export function inheritTrainingRecord(hashes: Uint32Array, init?: InitLanguage): Omit<TrainingRecord, "words"> {
  if (!init?.absent) return { trainingDocumentHashes: hashes };
  if (!hasDocumentHashes(init.data)) return {};
  const { trainingDocumentHashes: initHashes, orderedDocumentHashes } = init.data;
  return {
    trainingDocumentHashes: Uint32Array.from(new Set(initHashes).union(new Set(hashes))).sort(),
    orderedDocumentHashes,
    earlierVocabularies: listEarlierVocabularies(init),
  };
}

export function createMismatchError(problem: string): CrosstopicError {
  return new CrosstopicError("OTHER_MODEL", `${problem} For a new model, omit ${formatOption("initModel")}.`);
}
