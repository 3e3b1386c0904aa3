// The memory check for documents that are about to be indexed.
import { formatCount } from "../../core/format.js";
import { checkLimit } from "../../core/limits.js";
import { requireHeap, requireMemory } from "../../core/memory.js";

/** A vector entry is in the forward index, in a postings list that grows by doubling, and in the copy for saving. */
const BYTES_PER_ENTRY = 28;
/** The overhead of a document's term vector and topic vector. */
const BYTES_PER_DOCUMENT = 100;
/** A document has two scales for each query language. */
const BYTES_PER_DOCUMENT_AND_LANGUAGE = 8;
/** The object with a document's stored fields, and its id in a map. */
const HEAP_BYTES_PER_DOCUMENT = 150;
/** The stored fields are converted to JSON when the index is saved. */
const HEAP_BYTES_PER_JSON_CHARACTER = 2;

/** A running estimate of the memory that an index needs. */
export class IndexMemoryEstimate {
  readonly #bytesPerDocument: number;
  #documentCount = 0;
  #nativeBytes = 0;
  #heapBytes = 0;

  constructor(languageCount: number) {
    this.#bytesPerDocument = BYTES_PER_DOCUMENT + BYTES_PER_DOCUMENT_AND_LANGUAGE * languageCount;
  }

  /** Adds `documents`, whose vectors have `entryCount` entries. Throws as soon as the total does not fit. */
  add(documents: object[], entryCount: number): void {
    this.#documentCount += documents.length;
    this.#nativeBytes += BYTES_PER_ENTRY * entryCount + this.#bytesPerDocument * documents.length;
    this.#heapBytes +=
      HEAP_BYTES_PER_DOCUMENT * documents.length + HEAP_BYTES_PER_JSON_CHARACTER * JSON.stringify(documents).length;

    checkLimit("documents", this.#documentCount, "The input");
    const task = `Indexing the first ${formatCount(this.#documentCount, "document")}`;
    const hint = "Divide the documents among several indexes, or give the program more memory.";
    requireMemory(this.#nativeBytes, task, hint);
    requireHeap(this.#heapBytes, task);
  }
}
