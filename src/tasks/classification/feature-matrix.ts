// The features of a classifier's training documents, which stay in the native core.
import { type FeatureSet, getExecutionContext, loadBinding, type TrainingSet } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import { formatCount, formatOption } from "../../core/format.js";
import { requireMemory } from "../../core/memory.js";
import type { RunOptions } from "../../core/run-options.js";
import { assertAligned, getLanguageData, type ModelData } from "../../model/data.js";
import { getSpace } from "../space.js";
import type { VectorizedCorpus } from "./examples.js";

/** Each document is translated into at most this many languages, so its cost does not grow with their number. */
const MAX_FEATURE_LANGUAGE_COUNT = 4;

export interface FeatureMatrix {
  trainingSet: TrainingSet;
  featureSet: FeatureSet;
  /** The columns of `featureSet` that occur in the documents, in ascending order. */
  columns: Uint32Array;
  /** The rows of the documents that have no known word. */
  emptyRows: Set<number>;
  /** The norm of the word features, relative to their norm without `featureSet.transfer`. */
  wordWeight: number;
  signal?: AbortSignal;
}

export interface FeatureOptions extends RunOptions, Pick<FeatureSet, "transfer"> {
  features: FeatureSet["kind"];
}

export interface LinearModel {
  featureSet: FeatureSet;
  /** The columns of `featureSet` that occur in the training documents, in ascending order. */
  columns: Uint32Array;
  /** A row-major matrix with a row for each of `columns`, a last row for the bias, and a weight for each label. */
  weights: Float32Array;
}

/** Calls `task` with a matrix that has a row for each document of `corpora` in turn, and then frees the matrix. */
export async function withFeatureMatrix<Result>(
  model: ModelData,
  corpora: VectorizedCorpus[],
  labelCount: number,
  { features, transfer, threads, signal }: FeatureOptions,
  task: (matrix: FeatureMatrix) => Promise<Result>,
): Promise<Result> {
  const batches = corpora.flatMap((corpus) => corpus.batches);
  const documentLanguages = [...new Set(batches.map(({ language }) => language))].sort((a, b) => a - b);
  assertAligned(model, documentLanguages);
  const languages = selectFeatureLanguages(model, corpora, documentLanguages);
  const featureSet = { kind: features, topicCount: model.alpha.length, languages, transfer };
  const space = await getSpace(model, threads);
  const trainingSet = new (loadBinding().TrainingSet)(featureSet, labelCount, getExecutionContext(threads));
  try {
    for (const { vectors } of batches) await rejectOnAbort(signal, trainingSet.add(space, vectors));
    const columns = await rejectOnAbort(signal, trainingSet.compactColumns());
    const documentCount = corpora.reduce((count, { documents }) => count + documents.length, 0);
    requireTrainingMemory(labelCount, columns.length, documentCount);
    const emptyRows = new Set(await rejectOnAbort(signal, trainingSet.findEmptyRows()));
    const wordWeight = await rejectOnAbort(signal, trainingSet.computeWordWeight(space));
    return await task({ trainingSet, featureSet, columns, emptyRows, wordWeight, signal });
  } finally {
    trainingSet.dispose();
  }
}

/**
 * Selects among `languages` the pivots, whose tables need no composition, then those with the most examples, then those
 * with the most other documents. The result is in ascending order.
 */
function selectFeatureLanguages(model: ModelData, corpora: VectorizedCorpus[], languages: number[]): number[] {
  const countByLanguage = (documents: { lang: string }[]) => {
    const groups = Map.groupBy(documents, ({ lang }) => getLanguageData(model, lang));
    return model.languages.map((language) => groups.get(language)?.length ?? 0);
  };
  const exampleCounts = countByLanguage(corpora[0].documents.filter(({ labels }) => labels?.some(Boolean)));
  const documentCounts = countByLanguage(corpora.flatMap(({ documents }) => documents));
  const { pivots = [] } = model.getTerms();
  const ranked = languages.toSorted(
    (a, b) => exampleCounts[b] - exampleCounts[a] || documentCounts[b] - documentCounts[a],
  );
  return [...new Set([...pivots.filter((pivot) => languages.includes(pivot)), ...ranked])]
    .slice(0, MAX_FEATURE_LANGUAGE_COUNT)
    .sort((a, b) => a - b);
}

/** Each label has a weight for each feature and a score for each document, in several copies during cross-validation. */
function requireTrainingMemory(labelCount: number, featureCount: number, documentCount: number): void {
  const byteCount = 3 * Float32Array.BYTES_PER_ELEMENT * labelCount * (featureCount + documentCount);
  const hint = `Use fewer labels, or ${formatOption("features", "topics")}.`;
  requireMemory(byteCount, `Learning ${formatCount(labelCount, "label")}`, hint);
}

/** Gives each of `documents` a group, which it shares with those that have its id, or nearly its words in any language. */
export async function assignGroups<Item extends { id?: string; row: number }>(
  { trainingSet, signal }: FeatureMatrix,
  documents: Item[],
): Promise<(Item & { group: number })[]> {
  const firstIndexById = new Map<string, number>();
  const links = Uint32Array.from(documents, ({ id }, index) =>
    id === undefined ? index : firstIndexById.getOrInsert(id, index),
  );
  const rows = Uint32Array.from(documents, ({ row }) => row);
  const groups = await rejectOnAbort(signal, trainingSet.groupDuplicates(rows, links));
  return documents.map((document, index) => ({ ...document, group: groups[index] }));
}
