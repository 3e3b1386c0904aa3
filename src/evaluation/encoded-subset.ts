// Subsets encoded in the vocabulary of the topics under evaluation. Every metric takes these.
import { getExecutionContext, loadBinding, type RaggedArray } from "../core/binding.js";
import { rejectOnAbort } from "../core/cancellation.js";
import { listPairs } from "../core/math/groups.js";
import { getRow, getRowLength, toRaggedArray } from "../core/math/sparse.js";
import { argmax, sum } from "../core/math/statistics.js";
import type { RunOptions } from "../core/run-options.js";
import { getNativeVocabulary } from "../model/compiled.js";
import type { LanguageData } from "../model/data.js";
import { findTrainingDocuments, hashDocuments, type TrainingRecord } from "../model/document-hashes.js";
import { toTokenIds } from "../tasks/tokenized-documents.js";
import { type Subset, selectDocuments } from "./subset.js";

/** Beyond this many aligned languages, not every pair is scored, so that the time is linear in their number. */
export const MAX_FULLY_PAIRED_LANGUAGES = 12;

/** The vocabulary of one language of a model, or of word lists. */
export type LanguageVocabulary = Pick<LanguageData, "rules"> & TrainingRecord;

export interface EncodedSubset<Language extends LanguageVocabulary = LanguageVocabulary> extends Subset {
  language: Language;
  /** A row for each of `documents`. Repeated lines and tokens outside the vocabulary of `language` are dropped. */
  wordIds: RaggedArray;
  /** A hash of each document with its repeated lines. */
  hashes: Uint32Array;
  /** For each document, whether the model was trained on it. */
  isSeen: boolean[];
}

export type Pair<T> = [T, T];

/** Encodes the subset of each of `languages`, in their order. A language with no documents is omitted. */
export function encodeSubsets<Language extends LanguageVocabulary>(
  languages: Language[],
  subsets: Subset[],
  runOptions: RunOptions,
): Promise<EncodedSubset<Language>[]> {
  return Promise.all(
    languages.flatMap((language) => {
      const subset = subsets.find(({ lang, documents }) => lang === language.rules.lang && documents.length > 0);
      return subset ? encodeSubset(language, subset, runOptions) : [];
    }),
  );
}

async function encodeSubset<Language extends LanguageVocabulary>(
  language: Language,
  subset: Subset,
  { threads, signal }: RunOptions,
): Promise<EncodedSubset<Language>> {
  const { encodeTokenIds, encodeTokenIdsWithoutLines } = loadBinding();
  const encodeWith = (encode: typeof encodeTokenIds) =>
    rejectOnAbort(signal, encode(toTokenIds(subset), getNativeVocabulary(language), getExecutionContext(threads)));
  // Training hashes each document as it was read. Metrics see it as inference does.
  const inputWordIds = await encodeWith(encodeTokenIds);
  const wordIds = language.rules.lineFilter ? await encodeWith(encodeTokenIdsWithoutLines) : inputWordIds;
  return {
    ...subset,
    language,
    wordIds,
    hashes: hashDocuments(language.words, inputWordIds),
    isSeen: Array.from(findTrainingDocuments(language, inputWordIds), Boolean),
  };
}

export function selectEncodedDocuments<Language extends LanguageVocabulary>(
  subset: EncodedSubset<Language>,
  indices: number[],
): EncodedSubset<Language> {
  return {
    ...selectDocuments(subset, indices),
    language: subset.language,
    wordIds: toRaggedArray(indices.map((index) => getRow(subset.wordIds, index))),
    hashes: Uint32Array.from(indices, (index) => subset.hashes[index]),
    isSeen: indices.map((index) => subset.isSeen[index]),
  };
}

/** Returns the indices of the documents that are empty, or whose hash no training document has. */
function findUnseenIndices({ wordIds, isSeen }: EncodedSubset): number[] {
  return [...isSeen.keys()].filter((index) => !isSeen[index] || getRowLength(wordIds, index) === 0);
}

export function countSeenInTraining(subsets: EncodedSubset[]): number {
  return sum(subsets.map((subset) => subset.documents.length - findUnseenIndices(subset).length));
}

/** Returns `subset` without the documents that the model was trained on, whatever their ids. */
export function excludeSeenInTraining<Language extends LanguageVocabulary>(
  subset: EncodedSubset<Language>,
): EncodedSubset<Language> {
  return selectEncodedDocuments(subset, findUnseenIndices(subset));
}

/**
 * Returns the pairs of `subsets` whose languages are in the same one of `alignedGroups`. In a group of more than
 * `MAX_FULLY_PAIRED_LANGUAGES`, they are only the pairs with its pivot: the first language with the most documents.
 */
export function listAlignedPairs<T extends Subset>(subsets: T[], alignedGroups: string[][]): Pair<T>[] {
  const groups = alignedGroups.map((group) => subsets.filter(({ lang }) => group.includes(lang)));
  const isScored = (group: T[], pair: Pair<T>) =>
    pair.every((subset) => group.includes(subset)) &&
    (group.length <= MAX_FULLY_PAIRED_LANGUAGES ||
      pair.includes(group[argmax(group.map(({ documents }) => documents.length))]));
  return listPairs(subsets).filter((pair) => groups.some((group) => isScored(group, pair)));
}
