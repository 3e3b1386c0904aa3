// Validates and vectorizes the documents to index.
import { createInputError } from "../../core/errors.js";
import { stringifyWithBigInts } from "../../core/json.js";
import { resolveOptions } from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import { toDocuments } from "../../input/corpus/arguments.js";
import {
  createDuplicateIdError,
  type DocumentEntry,
  type DocumentInput,
  type Documents,
} from "../../input/corpus/document.js";
import type { ModelData } from "../../model/data.js";
import { checkMetadata } from "../metadata.js";
import { processBatches } from "../vectorizer.js";
import type { Segment, StoredFields } from "./document-store.js";
import { FieldReader, type FieldWeights } from "./fields.js";
import { IndexMemoryEstimate } from "./memory.js";

interface SegmentOptions {
  requireIds: boolean;
  idsOnly?: boolean;
  fields?: FieldWeights;
  /** Whether it is an error if there are documents, and none has one of `fields`. */
  requireFields?: boolean;
  /** Receives each document that is omitted because the model lacks its language. */
  onSetAside?: (entry: DocumentEntry) => void;
}

/**
 * Reads all of `input` before anything is indexed, so that an invalid document leaves an index unchanged. Unless
 * `requireIds` is set, a document without an id gets its position in the input, from 1. With `idsOnly`, labels and
 * metadata are neither checked nor kept.
 */
export async function readSegments(
  model: ModelData,
  input: Documents | DocumentInput,
  options: RunOptions,
  { requireIds, idsOnly = false, fields, requireFields = false, onSetAside }: SegmentOptions,
): Promise<Segment[]> {
  const seenKeys = new Set<string>();
  const resolveId = ({ document, location }: DocumentEntry, inputIndex: number): string => {
    if (requireIds && document.id === undefined) throw createInputError(location, 'this document needs an "id".');
    const { id = String(inputIndex + 1), lang } = document;
    const key = `${lang} ${id}`;
    if (seenKeys.has(key)) {
      throw createDuplicateIdError({ document: { id, lang }, location }, "Give each document a unique id.");
    }
    seenKeys.add(key);
    return id;
  };

  const segments: Segment[] = [];
  const memoryEstimate = new IndexMemoryEstimate(model.languages.length);
  const fieldReader = new FieldReader(fields);
  const runOptions = { ...resolveOptions(RUN_OPTIONS, options), skipOutliers: true };
  // Tokenized documents have token ids, and neither text nor fields.
  const batches = processBatches(model, toDocuments(input), runOptions, ({ vectorizer, entries, contents, context }) =>
    Array.isArray(contents)
      ? vectorizer.vectorizeFields(fieldReader.readContents(entries), fieldReader.weights, context)
      : vectorizer.vectorize(contents, context),
  );
  for await (const { entries, offset, groups } of batches) {
    for (const entry of entries) if (entry.isSetAside) onSetAside?.(entry);
    for (const { language, indices, output: vectors } of groups) {
      const documents = indices.map((index) => {
        const id = resolveId(entries[index], offset + index);
        return idsOnly ? { id } : toStoredFields(entries[index], id);
      });
      memoryEstimate.add(documents, vectors.entryCount);
      segments.push({ language, vectors, documents });
    }
  }
  if (requireFields && segments.length > 0) fieldReader.assertAllFound();
  return segments;
}

function toStoredFields({ document: { labels, metadata }, location }: DocumentEntry, id: string): StoredFields {
  const fields: StoredFields = labels ? { id, labels } : { id };
  if (!metadata) return fields;
  checkMetadata(metadata, location);
  // The JSON round trip makes a copy that the caller cannot change, with the same values as a saved index.
  return { ...fields, metadata: JSON.parse(stringifyWithBigInts(metadata)) };
}
