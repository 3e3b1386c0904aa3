// A search index that can be updated while it serves queries.
import { rejectOnAbort, throwIfAborted } from "../../core/cancellation.js";
import { CrosstopicError, createInputError, createOptionError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import type { Location } from "../../core/location.js";
import { resolveOptions } from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import { mapDocuments, toDocuments } from "../../input/corpus/arguments.js";
import {
  type DocumentEntry,
  type DocumentLike,
  type Documents,
  normalizeIdentifier,
} from "../../input/corpus/document.js";
import { recordSourceFiles } from "../../io/output/source-files.js";
import { checkOutput } from "../../io/output/write.js";
import { type ModelData, resolveLanguageIndex } from "../../model/data.js";
import { formatValueType } from "../metadata.js";
import { getSpace } from "../space.js";
import type { Indexed } from "../stored-document.js";
import { DocumentStore, type Segment } from "./document-store.js";
import { readIndex, writeIndex } from "./file.js";
import { parseSearchFilter } from "./filter.js";
import type { SearchResult } from "./matches.js";
import { findMatches, findRelated, type SearchRequest } from "./native-search.js";
import {
  INDEX_OPTIONS,
  type IndexOptions,
  type IndexSettings,
  LOAD_INDEX_OPTIONS,
  type LoadIndexOptions,
  SEARCH_OPTIONS,
  type SearchOptions,
} from "./options.js";
import { processQueries } from "./queries.js";
import { type Queries, type Query, toQueryDocument, toQueryDocuments } from "./query-input.js";
import { ReadWriteLock } from "./read-write-lock.js";
import type { SearchIndex } from "./search-index.js";
import { readSegments } from "./segments.js";

/** The store is not compacted until it has more deleted documents than this. */
const MIN_DELETED_TO_COMPACT = 1000;

type ParsedRequest = Omit<SearchRequest, "store">;

export class DocumentIndex implements SearchIndex {
  readonly #model: ModelData;
  /** Queries read the store under this lock, and updates write it. */
  readonly #storeLock = new ReadWriteLock();
  /** Serializes updates and saves in call order. It is separate so that queries run while an update reads its input. */
  readonly #updateLock = new ReadWriteLock();
  /** The `threads` option that the index was created with. It applies to `remove` and `save`, which have none. */
  readonly #threads: number | undefined;
  readonly #settings: IndexSettings;
  readonly #setAsideCounts = new Map<string, number>();
  #store: DocumentStore;

  private constructor(model: ModelData, store: DocumentStore, threads: number | undefined, settings: IndexSettings) {
    this.#model = model;
    this.#store = store;
    this.#threads = threads;
    this.#settings = settings;
  }

  static async create(model: ModelData, documents: Documents, options: IndexOptions): Promise<DocumentIndex> {
    const { minTermDocuments = 1, fields, ...runOptions } = resolveOptions(INDEX_OPTIONS, options);
    const settings = { minTermDocuments, fields: fields && { ...fields } };
    const setAsideLangs: string[] = [];
    const onSetAside = ({ document }: DocumentEntry) => setAsideLangs.push(document.lang);
    const segments = await readSegments(model, documents, runOptions, {
      ...settings,
      requireIds: false,
      requireFields: true,
      onSetAside,
    });
    const index = new DocumentIndex(
      model,
      await createStore(model, segments, runOptions),
      runOptions.threads,
      settings,
    );
    index.#countSetAside(setAsideLangs);
    return recordSourceFiles(index, [documents]);
  }

  static async load(model: ModelData, path: string, options: LoadIndexOptions): Promise<DocumentIndex> {
    const { threads, signal } = resolveOptions(LOAD_INDEX_OPTIONS, options);
    throwIfAborted(signal);
    const { segments, settings } = await readIndex(path, model, signal);
    return new DocumentIndex(model, await createStore(model, segments, { threads, signal }), threads, settings);
  }

  get size(): number {
    return this.#store.liveCount;
  }

  get setAside(): Record<string, number> {
    return Object.fromEntries(this.#setAsideCounts);
  }

  has(id: string | number, lang?: string): boolean {
    const normalizedId = parseIdArgument(id);
    return this.#selectLanguages(lang).some((language) => this.#store.tables[language].rowById.has(normalizedId));
  }

  get(id: string | number, lang?: string): Indexed | undefined {
    const normalizedId = parseIdArgument(id);
    for (const language of this.#selectLanguages(lang)) {
      const { rows, rowById } = this.#store.tables[language];
      const row = rowById.get(normalizedId);
      if (row === undefined) continue;
      return { id: normalizedId, lang: this.#model.languages[language].rules.lang, ...structuredClone(rows[row]) };
    }
    return undefined;
  }

  ids(lang?: string): string[] {
    const ids = new Set<string>();
    for (const language of this.#selectLanguages(lang)) {
      for (const id of this.#store.tables[language].rowById.keys()) ids.add(id);
    }
    return [...ids];
  }

  async add(documents: Documents | DocumentLike, options: RunOptions = {}): Promise<void> {
    const runOptions = resolveOptions(RUN_OPTIONS, options);
    let isCommitting = false;
    const update = this.#updateLock.write(async () => {
      const setAsideLangs: string[] = [];
      const setAsideIds = new Map<string, Location>();
      const onSetAside = ({ document: { id, lang }, isIdentified, location }: DocumentEntry) => {
        setAsideLangs.push(lang);
        if (isIdentified && id !== undefined && this.has(id)) setAsideIds.set(id, location);
      };
      const segments = await readSegments(this.#model, toDocuments(documents), runOptions, {
        ...this.#settings,
        requireIds: true,
        onSetAside,
      });
      assertReplaced(setAsideIds, segments);
      await this.#storeLock.write(async () => {
        throwIfAborted(runOptions.signal);
        isCommitting = true;
        for (const segment of segments) await this.#store.add(segment, runOptions.threads);
      });
      this.#countSetAside(setAsideLangs);
      recordSourceFiles(this, [documents]);
      await this.#compactIfSparse(runOptions.threads);
    });
    // The update is atomic, so the signal is ignored once the first segment is being stored.
    return rejectOnAbort(runOptions.signal, update).catch((error) => (isCommitting ? update : Promise.reject(error)));
  }

  async remove(ids: string | number | Iterable<string | number>, lang?: string): Promise<number> {
    const isIterable = typeof ids === "object" && ids !== null && Symbol.iterator in ids;
    const normalizedIds = Array.from(isIterable ? ids : [ids], parseIdArgument);
    const languages = this.#selectLanguages(lang);
    return this.#updateLock.write(async () => {
      let removedCount = 0;
      await this.#storeLock.write(async () => {
        for (const language of languages)
          removedCount += await this.#store.remove(language, normalizedIds, this.#threads);
      });
      await this.#compactIfSparse(this.#threads);
      return removedCount;
    });
  }

  search(queries: Queries, options?: SearchOptions): Promise<SearchResult[]>;
  search(query: Query, options?: SearchOptions): Promise<SearchResult>;
  search(input: Queries | Query, options?: SearchOptions) {
    return mapDocuments(toQueryDocument(input as Query), (queries) => this.searchEach(queries, options));
  }

  searchEach(queries: Queries, options: SearchOptions = {}): AsyncGenerator<SearchResult> {
    // The caller may change `options` before the first iteration, so they are read now. That iteration throws any error.
    const request = Promise.try(() => this.#parseRequest(options));
    request.catch(() => {});
    return recordSourceFiles(this.#generateResults(toQueryDocuments(queries), request), [queries, this]);
  }

  #parseRequest(userOptions: SearchOptions): ParsedRequest {
    const options = resolveOptions(SEARCH_OPTIONS, userOptions);
    return { model: this.#model, filter: parseSearchFilter(this.#model, options), options };
  }

  async *#generateResults(queries: Documents, pendingRequest: Promise<ParsedRequest>): AsyncGenerator<SearchResult> {
    const request = await pendingRequest;
    yield* processQueries(this.#model, queries, request.options, {
      readIndex: (read) => this.#storeLock.read(() => read(this.#store.invertedIndex)),
      findMatches: (group) => this.#storeLock.read(() => findMatches({ ...request, store: this.#store }, group)),
    });
  }

  async related(id: string | number, lang: string, userOptions: SearchOptions = {}): Promise<SearchResult> {
    const request = this.#parseRequest(userOptions);
    if (typeof lang !== "string") {
      throw createOptionError('Pass the language after the id, as in related("story-001", "en").');
    }
    const language = this.#resolveLanguage(lang);
    const normalizedId = parseIdArgument(id);
    const result = this.#storeLock.read(async () => {
      const row = this.#store.tables[language].rowById.get(normalizedId);
      if (row === undefined) {
        throw new CrosstopicError("UNKNOWN_ID", `The index has no "${lang}" document with the id ${formatValue(id)}.`);
      }
      const queryMatches = await findRelated({ ...request, store: this.#store }, language, row);
      return { id: normalizedId, lang: this.#model.languages[language].rules.lang, ...queryMatches };
    });
    return rejectOnAbort(request.options.signal, result);
  }

  save(path: string): Promise<void> {
    return this.#updateLock.write(async () => {
      await checkOutput(path, [this.#model, this]);
      const segments = this.#store.export(this.#threads, this.#settings.minTermDocuments);
      await writeIndex(path, this.#model, segments, this.#settings);
    });
  }

  /**
   * Compacts the store if most of its documents are deleted, so that memory stays proportional to `size`. The caller
   * holds the update lock, so queries continue on the old store meanwhile.
   */
  async #compactIfSparse(threads: number | undefined): Promise<void> {
    if (this.#store.deletedCount <= Math.max(MIN_DELETED_TO_COMPACT, this.#store.liveCount)) return;
    const store = await this.#store.compact(threads);
    await this.#storeLock.write(async () => {
      this.#store = store;
    });
  }

  #countSetAside(langs: string[]): void {
    for (const lang of langs) this.#setAsideCounts.set(lang, (this.#setAsideCounts.get(lang) ?? 0) + 1);
  }

  /** Returns the index of the language `lang`, or of every language if it is undefined. */
  #selectLanguages(lang: string | undefined): number[] {
    return lang === undefined ? [...this.#model.languages.keys()] : [this.#resolveLanguage(lang)];
  }

  #resolveLanguage(name: string): number {
    return resolveLanguageIndex(this.#model, String(name), "The index");
  }
}

async function createStore(
  model: ModelData,
  segments: Segment[],
  { threads, signal }: RunOptions,
): Promise<DocumentStore> {
  const store = new DocumentStore(await rejectOnAbort(signal, getSpace(model, threads)), model.languages.length);
  for (const segment of segments) await rejectOnAbort(signal, store.add(segment, threads));
  return store;
}

/**
 * `setAsideIds` are the indexed ids of new documents whose language could not be identified. Throws unless `segments`
 * also have them, because the index would otherwise keep the old text and metadata after a successful update.
 */
function assertReplaced(setAsideIds: Map<string, Location>, segments: Segment[]): void {
  if (setAsideIds.size === 0) return;
  const addedIds = new Set(segments.flatMap(({ documents }) => documents.map(({ id }) => id)));
  for (const [id, location] of setAsideIds) {
    if (addedIds.has(id)) continue;
    const problem = "the text is in no identifiable language of the model, so it cannot replace the indexed document";
    throw createInputError(location, `${problem} ${formatValue(id)}. Give it a "lang", or remove that document first.`);
  }
}

/** Returns the normalized `id`. A number above `MAX_SAFE_INTEGER` is rejected, because it may have been rounded. */
function parseIdArgument(id: unknown): string {
  const isExactNumber = typeof id === "number" && Math.abs(id) <= Number.MAX_SAFE_INTEGER;
  if (typeof id === "string" || typeof id === "bigint" || isExactNumber) return normalizeIdentifier(id);
  throw createOptionError(`An id must be a string or a number below 2^53, not ${formatValueType(id)}.`);
}
