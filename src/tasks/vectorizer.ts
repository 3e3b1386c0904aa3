// Streams documents through a model's vectorizers, with one native call for each language of each input batch.
import {
  type DocumentContents,
  type ExecutionContext,
  getExecutionContext,
  type VectorBatch,
  type Vectorizer,
} from "../core/binding.js";
import { iterateUntilAborted, rejectOnAbort, throwIfAborted } from "../core/cancellation.js";
import { readAhead } from "../core/read-ahead.js";
import type { RunOptions } from "../core/run-options.js";
import { groupByLanguage, type LanguageGroup } from "../input/corpus/batches.js";
import type { DocumentEntry, Documents } from "../input/corpus/document.js";
import type { LanguageCheckerOptions } from "../input/corpus/language-check.js";
import { getLanguageData, type ModelData } from "../model/data.js";
import { createDocumentResult, readBatchesForModel, rejectUnsupportedLanguages } from "./documents.js";
import { getSpace, getVectorizer } from "./space.js";
import { TokenizedDocuments } from "./tokenized-documents.js";

/** The documents of an input batch that are in one language, with the arguments of a native call on them. */
export interface GroupInput {
  language: number;
  entries: DocumentEntry[];
  contents: DocumentContents;
  vectorizer: Vectorizer;
  context: ExecutionContext;
}

export interface ProcessOptions extends RunOptions, Pick<LanguageCheckerOptions, "skipOutliers"> {
  /**
   * May change the languages of the entries of a batch. If it is given, either all entries of a group declare their
   * language, or none does.
   */
  assignLanguages?: (entries: DocumentEntry[], context: ExecutionContext) => Promise<void>;
}

export interface ProcessedBatch<Output> {
  entries: DocumentEntry[];
  /** The number of documents in the preceding batches. */
  offset: number;
  /** For each language of the batch, the `indices` of its documents in `entries`, and their output. Entries that are set aside are in none. */
  groups: { language: number; indices: number[]; output: Output }[];
}

/** Yields the vectors of `documents`, batch by batch. */
export function vectorizeDocuments(
  model: ModelData,
  documents: Documents,
  runOptions: RunOptions,
): AsyncGenerator<ProcessedBatch<VectorBatch>> {
  return processBatches(model, documents, runOptions, ({ vectorizer, contents, context }) =>
    vectorizer.vectorize(contents, context),
  );
}

/**
 * Yields a result for each of `documents` in input order. `processGroup` returns one for each document of a group, and
 * `createEmptyResult` one for a document that is set aside.
 */
export async function* processDocuments<Result extends object>(
  model: ModelData,
  documents: Documents,
  options: ProcessOptions,
  processGroup: (group: GroupInput) => Promise<Result[]>,
  createEmptyResult: () => Result,
) {
  for await (const { entries, offset, groups } of processBatches(model, documents, options, processGroup)) {
    const outputs = new Array<Result>(entries.length);
    for (const { indices, output } of groups) {
      for (const [row, index] of indices.entries()) outputs[index] = output[row];
    }
    const results = entries.map((entry, index) =>
      createDocumentResult(entry, offset + index, outputs[index] ?? createEmptyResult()),
    );
    yield* iterateUntilAborted(options.signal, results);
  }
}

/** Yields the output of `processGroup` for each language of each batch of `documents`. */
export async function* processBatches<Output>(
  model: ModelData,
  documents: Documents,
  options: ProcessOptions,
  processGroup: (group: GroupInput) => Promise<Output>,
): AsyncGenerator<ProcessedBatch<Output>> {
  const { threads, signal, onProgress } = options;
  throwIfAborted(signal);
  const space = await rejectOnAbort(signal, getSpace(model, threads));
  const context = getExecutionContext(threads);
  let offset = 0;
  for await (const { entries, groups } of readGroupedBatches(model, documents, options)) {
    throwIfAborted(signal);
    const pending = groups.map(async ({ language, indices, contents }) => {
      const vectorizer = getVectorizer(model, space, language);
      const group = { language, entries: indices.map((index) => entries[index]), contents, vectorizer, context };
      return { language, indices, output: await processGroup(group) };
    });
    yield { entries, offset, groups: await rejectOnAbort(signal, Promise.all(pending)) };
    offset += entries.length;
    onProgress?.({ phase: "infer", done: offset });
  }
}

/** Yields the batches of `documents`, each grouped by language. Tokenized documents stay token ids. */
async function* readGroupedBatches(model: ModelData, documents: Documents, options: ProcessOptions) {
  const { threads, signal, assignLanguages } = options;
  const createGroup = (entries: DocumentEntry[], indices: number[], contents: DocumentContents) => {
    const { document, location } = entries[indices[0]];
    return { language: model.languages.indexOf(getLanguageData(model, document.lang, location)), indices, contents };
  };
  if (documents instanceof TokenizedDocuments) {
    for (const { entries, tokenIds } of documents.generateBatches()) {
      yield { entries, groups: [createGroup(entries, [...entries.keys()], tokenIds)] };
    }
    return;
  }
  const batches = rejectUnsupportedLanguages(model, readBatchesForModel(model, documents, options));
  for await (const entries of readAhead(batches)) {
    if (assignLanguages) await rejectOnAbort(signal, assignLanguages(entries, getExecutionContext(threads)));
    const groups = Array.from(groupByLanguage(entries).values())
      .flatMap((group) => (assignLanguages ? splitByIdentification(group, entries) : group))
      .map(({ indices, contents }) => createGroup(entries, indices, contents));
    yield { entries, groups };
  }
}

function splitByIdentification({ indices, contents }: LanguageGroup, entries: DocumentEntry[]): LanguageGroup[] {
  const rowGroups = Map.groupBy(indices.keys(), (row) => entries[indices[row]].isIdentified === true);
  return Array.from(rowGroups.values(), (rows) => ({
    indices: rows.map((row) => indices[row]),
    contents: rows.map((row) => contents[row]),
  }));
}
