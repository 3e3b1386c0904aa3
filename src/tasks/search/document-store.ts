// The documents of an index: their vectors in native memory, and their ids, labels and metadata in JavaScript.
import {
  getExecutionContext,
  type InvertedIndex,
  loadBinding,
  type Space,
  type VectorBatch,
} from "../../core/binding.js";
import { sum } from "../../core/math/statistics.js";
import { runInTimeSlices } from "../../core/time-slices.js";
import type { Document } from "../../input/corpus/document.js";

/** The fields of a document that an index returns with a match. */
export type StoredFields = Required<Pick<Document, "id">> & Pick<Document, "labels" | "metadata">;

/** Documents of one language that are ready to be added to an index. */
export interface Segment {
  language: number;
  vectors: VectorBatch;
  documents: StoredFields[];
}

/** An exported segment has at most this many documents, so that converting it does not block the event loop. */
const MAX_SEGMENT_DOCUMENTS = 4096;

/** The documents of one language. A document's row is its id in the native index. */
export class DocumentTable {
  /** The row of a deleted document is `undefined`. */
  readonly rows: (StoredFields | undefined)[] = [];
  /** The rows of the live documents, in ascending order. */
  readonly rowById = new Map<string, number>();

  /** Deletes the document with `id`, if there is one, and appends its row to `deletedRows`. */
  delete(id: string, deletedRows: number[]): void {
    const row = this.rowById.get(id);
    if (row === undefined) return;
    this.rows[row] = undefined;
    this.rowById.delete(id);
    deletedRows.push(row);
  }

  /** `document` must have a new id. */
  append(document: StoredFields): void {
    this.rowById.set(document.id, this.rows.push(document) - 1);
  }
}

export class DocumentStore {
  readonly invertedIndex: InvertedIndex;
  /** A table for each language of the model. */
  readonly tables: DocumentTable[];
  readonly #space: Space;
  /** A dense integer for each id, by which the native index groups matches. */
  readonly #groupIds = new Map<string, number>();

  constructor(space: Space, languageCount: number) {
    this.#space = space;
    this.invertedIndex = new (loadBinding().InvertedIndex)(space);
    this.tables = Array.from({ length: languageCount }, () => new DocumentTable());
  }

  get liveCount(): number {
    return sum(this.tables.map(({ rowById }) => rowById.size));
  }

  /** The number of deleted documents, whose vectors are still in the native index. */
  get deletedCount(): number {
    return sum(this.tables.map(({ rows }) => rows.length)) - this.liveCount;
  }

  /** Adds the documents of `segment`, which replace those with the same ids, and disposes of its vectors. */
  async add({ language, vectors, documents }: Segment, threads?: number): Promise<void> {
    const groupIds = new Uint32Array(documents.length);
    await runInTimeSlices(documents.length, (index) => {
      groupIds[index] = this.#groupIds.getOrInsert(documents[index].id, this.#groupIds.size);
    });
    await this.invertedIndex.add(vectors, groupIds, getExecutionContext(threads));
    vectors.dispose();
    const table = this.tables[language];
    const replacedRows: number[] = [];
    await runInTimeSlices(documents.length, (index) => {
      table.delete(documents[index].id, replacedRows);
      table.append(documents[index]);
    });
    await this.#removeRows(language, replacedRows, threads);
  }

  /** Removes the documents of `language` that have one of `ids`, and resolves to their number. */
  async remove(language: number, ids: string[], threads?: number): Promise<number> {
    const rows: number[] = [];
    await runInTimeSlices(ids.length, (index) => this.tables[language].delete(ids[index], rows));
    await this.#removeRows(language, rows, threads);
    return rows.length;
  }

  /** Resolves to a store with only the live documents. This store must not change meanwhile. */
  compact(threads?: number): Promise<DocumentStore> {
    return this.#createStore(this.export(threads), threads);
  }

  /** Yields the live documents, without the terms below `minTermDocuments`. The store must not change meanwhile. */
  async *export(threads?: number, minTermDocuments = 1): AsyncGenerator<Segment> {
    if (minTermDocuments === 1) return yield* this.#generateSegments(MAX_SEGMENT_DOCUMENTS, 1, threads);
    // The native index counts a term's documents within one segment, so each language is first filtered as a whole.
    const filteredSegments = this.#generateSegments(Number.POSITIVE_INFINITY, minTermDocuments, threads);
    yield* (await this.#createStore(filteredSegments, threads)).export(threads);
  }

  async *#generateSegments(maxDocuments: number, minTermDocuments: number, threads?: number): AsyncGenerator<Segment> {
    const context = getExecutionContext(threads);
    for (const [language, table] of this.tables.entries()) {
      const liveRows = [...table.rowById.values()];
      for (let start = 0; start < liveRows.length; start += maxDocuments) {
        const rows = liveRows.slice(start, start + maxDocuments);
        const vectors = await this.invertedIndex.export(language, rows, minTermDocuments, context);
        yield { language, vectors, documents: rows.map((row) => table.rows[row] as StoredFields) };
      }
    }
  }

  async #createStore(segments: AsyncIterable<Segment>, threads?: number): Promise<DocumentStore> {
    const store = new DocumentStore(this.#space, this.tables.length);
    for await (const segment of segments) await store.add(segment, threads);
    return store;
  }

  async #removeRows(language: number, rows: number[], threads?: number): Promise<void> {
    if (rows.length > 0) await this.invertedIndex.remove(language, new Uint32Array(rows), getExecutionContext(threads));
  }
}
