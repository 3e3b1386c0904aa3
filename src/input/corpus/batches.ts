// Reads documents from files or from a program as validated batches. Every later stage consumes these.
import { iterateAsyncUntilAborted, yieldToEventLoop } from "../../core/cancellation.js";
import { CrosstopicError, createInputError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { isDocuments } from "./arguments.js";
import { ColumnMapper } from "./column-mapper.js";
import { FileCorpus } from "./corpus.js";
import { convertZawgyiEntry, createDocumentEntry, type DocumentEntry, type Documents } from "./document.js";

/** The documents of a batch that are in one language. */
export interface LanguageGroup {
  /** The index of each document in the batch. */
  indices: number[];
  /** The text or the tokens of each document. */
  contents: (string | string[])[];
}

// A batch ends at either limit. It is large enough to divide among threads, and small enough for prompt cancellation.
const MAX_BATCH_DOCUMENTS = 4096;
const MAX_BATCH_CHARACTERS = 1 << 20;
/** Each token of a pre-tokenized document is a separate string, and takes as much memory as this many characters. */
const CHARACTERS_PER_TOKEN = 32;

/** Yields `documents` in batches. With `requireEqualLineCounts`, line-aligned files must be equally long. */
export async function* readBatches(
  documents: Documents,
  signal: AbortSignal | undefined,
  requireEqualLineCounts = false,
): AsyncGenerator<DocumentEntry[]> {
  let batch: DocumentEntry[] = [];
  let characterCount = 0;
  for await (const entries of iterateAsyncUntilAborted(signal, readEntries(documents, requireEqualLineCounts))) {
    for (const entry of entries) {
      const { text, tokens } = entry.document;
      convertZawgyiEntry(entry);
      batch.push(entry);
      characterCount += text?.length ?? CHARACTERS_PER_TOKEN * (tokens?.length ?? 0);
      if (batch.length < MAX_BATCH_DOCUMENTS && characterCount < MAX_BATCH_CHARACTERS) continue;
      yield batch;
      // An array is read without any I/O, and later stages read several batches ahead.
      await yieldToEventLoop(signal);
      batch = [];
      characterCount = 0;
    }
  }
  if (batch.length > 0) yield batch;
}

async function* readEntries(documents: Documents, requireEqualLineCounts: boolean): AsyncGenerator<DocumentEntry[]> {
  if (documents instanceof FileCorpus) return yield* documents.readEntries(requireEqualLineCounts);
  if (!isDocuments(documents)) {
    const message = `Expected documents, or the result of readCorpus, not ${formatValue(documents)}.`;
    throw new CrosstopicError("BAD_INPUT", message);
  }
  const columnMapper = new ColumnMapper();
  let documentCount = 0;
  for await (const record of documents) {
    const location = { kind: "Document", index: ++documentCount };
    const { rawDocuments, isWide } = columnMapper.mapRecord(record, location);
    if (isWide) throw createInputError(location, 'no "text" or "tokens" field. Give each language its own document.');
    yield [createDocumentEntry(rawDocuments[0], location)];
  }
}

/** Omits the entries that are set aside. */
export function groupByLanguage(entries: DocumentEntry[]): Map<string, LanguageGroup> {
  const groups = new Map<string, LanguageGroup>();
  for (const [index, { document, isSetAside }] of entries.entries()) {
    if (isSetAside) continue;
    const group = groups.getOrInsertComputed(document.lang, () => ({ indices: [], contents: [] }));
    group.indices.push(index);
    group.contents.push(document.tokens ?? document.text ?? "");
  }
  return groups;
}
