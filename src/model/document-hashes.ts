// Hashes by which a model recognizes its training documents without storing their text.
import { loadBinding, type RaggedArray } from "../core/binding.js";
import type { LanguageData } from "./data.js";

/** What a language of a model records of its training documents. */
export type TrainingRecord = Pick<
  LanguageData,
  "words" | "trainingDocumentHashes" | "orderedDocumentHashes" | "earlierVocabularies"
>;

/** Returns a hash of each document that depends on the text of its `words`, and not on their ids or their order. */
export function hashDocuments(words: string[], documents: RaggedArray): Uint32Array {
  return loadBinding().hashDocuments(words, documents);
}

export function hasDocumentHashes({ trainingDocumentHashes, orderedDocumentHashes }: TrainingRecord): boolean {
  return trainingDocumentHashes !== undefined || orderedDocumentHashes !== undefined;
}

/** Returns, for each document, the vocabulary size with which the model last counted it, or 0 if it has no such hash. */
export function findTrainingDocuments(record: TrainingRecord, documents: RaggedArray): Uint32Array {
  const { words, earlierVocabularies = [] } = record;
  const { trainingDocumentHashes: hashes = new Uint32Array(), orderedDocumentHashes = new Uint32Array() } = record;
  return loadBinding().findTrainingDocuments(words, documents, hashes, orderedDocumentHashes, earlierVocabularies);
}
