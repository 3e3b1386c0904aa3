// The first and last steps of every task that applies a model to documents: reading them, and labelling their results.
import type { RunOptions } from "../core/run-options.js";
import { isLanguageCheckEnabled } from "../input/corpus/arguments.js";
import { readBatches } from "../input/corpus/batches.js";
import type { DocumentEntry, Documents } from "../input/corpus/document.js";
import { LanguageChecker, type LanguageCheckerOptions } from "../input/corpus/language-check.js";
import { createUnsupportedLanguageError, getLanguageData, type ModelData } from "../model/data.js";
import { getLanguageCandidate, identifyModelBatches, listLanguageCandidates } from "../model/language-candidates.js";

/** A declared language that the model lacks is an error if such documents are a larger fraction of the input. */
const MAX_UNSUPPORTED_FRACTION = 0.1;

/**
 * Reads `documents` in batches, and uses the model's vocabularies to identify or check their languages. Documents in
 * other languages are marked as set aside. `requireEqualLineCounts` rejects line-aligned files of different lengths.
 */
export function readBatchesForModel(
  model: ModelData,
  documents: Documents,
  {
    threads,
    signal,
    skipOutliers,
  }: Pick<RunOptions, "threads" | "signal"> & Pick<LanguageCheckerOptions, "skipOutliers"> = {},
  requireEqualLineCounts = false,
): AsyncGenerator<DocumentEntry[]> {
  const input = readBatches(documents, signal, requireEqualLineCounts);
  const batches = identifyModelBatches(model, input, { threads, signal });
  if (model.summary.options.checkLanguage === false || !isLanguageCheckEnabled(documents)) return batches;
  const candidates = {
    getCandidate: (lang: string) => getLanguageCandidate(getLanguageData(model, lang)),
    listCandidates: () => listLanguageCandidates(model),
  };
  return new LanguageChecker({ model: candidates, threads, skipOutliers }).checkBatches(batches);
}

/** Throws for documents that declare a language that the model lacks, unless they are few or training set it aside. */
export async function* rejectUnsupportedLanguages(
  model: ModelData,
  batches: AsyncIterable<DocumentEntry[]>,
): AsyncGenerator<DocumentEntry[]> {
  const { setAside = {} } = model.summary;
  let documentCount = 0;
  let unsupportedCount = 0;
  let firstUnsupported: DocumentEntry | undefined;
  // The fraction is known only at the end. From the first such document on, each batch waits for the next one, so that
  // a short input is rejected before any result.
  let pendingBatch: DocumentEntry[] | undefined;
  for await (const entries of batches) {
    if (pendingBatch) yield pendingBatch;
    const unsupported = entries.filter(
      ({ document, isSetAside, isIdentified }) =>
        isSetAside && !isIdentified && !Object.hasOwn(setAside, document.lang),
    );
    documentCount += entries.length;
    unsupportedCount += unsupported.length;
    firstUnsupported ??= unsupported[0];
    if (firstUnsupported) pendingBatch = entries;
    else yield entries;
  }
  if (firstUnsupported && unsupportedCount > MAX_UNSUPPORTED_FRACTION * documentCount) {
    throw createUnsupportedLanguageError(model, firstUnsupported.document.lang, firstUnsupported.location);
  }
  if (pendingBatch) yield pendingBatch;
}

/**
 * Combines the `fields` that a task computed with the document's id, language, labels and metadata. A document without
 * an id gets `index + 1`, its position in the input. Labels among `fields` replace the document's own.
 */
export function createDocumentResult<Fields extends object>(entry: DocumentEntry, index: number, fields: Fields) {
  const { document, looksLike } = entry;
  const { id = String(index + 1), lang, labels, metadata } = document;
  return {
    id,
    lang,
    ...fields,
    ...(looksLike && { looksLike }),
    ...(labels && !("labels" in fields) && { labels }),
    ...(metadata && { metadata }),
  };
}
