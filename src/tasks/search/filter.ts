// Converts the `languages` and `where` options of a search to document masks.
import type { DocumentFilter } from "../../core/binding.js";
import { memoize } from "../../core/memoize.js";
import { runInTimeSlices } from "../../core/time-slices.js";
import { assertAligned, type ModelData, resolveLanguageIndex } from "../../model/data.js";
import { createPredicate, type Predicate } from "../filter.js";
import type { DocumentStore, DocumentTable } from "./document-store.js";
import { assertIdsAreLinks } from "./id-check.js";
import type { SearchOptions } from "./options.js";

/** The validated `languages` and `where` options. An absent field allows every document. */
export interface SearchFilter {
  languages?: number[];
  predicate?: Predicate;
}

interface FilterRequest {
  model: ModelData;
  store: DocumentStore;
  filter: SearchFilter;
  options: SearchOptions;
}

/** A store keeps the masks of this many object filters. Each takes a byte for each document. */
const MAX_CACHED_FILTERS = 64;
const EMPTY_MASK = new Uint8Array();

export function parseSearchFilter(model: ModelData, { languages, where }: SearchOptions): SearchFilter {
  const resolveLanguage = (name: string) => resolveLanguageIndex(model, name, "The search");
  const predicate = where && createPredicate(where);
  return {
    languages: languages === undefined ? undefined : [languages].flat().map(resolveLanguage),
    predicate: predicate?.cacheKey === "{}" ? undefined : predicate,
  };
}

/**
 * Returns a filter for each selected language that has documents. Each must be aligned with `queryLanguage`. The caller
 * holds the read lock of `store`.
 */
export async function createDocumentFilters(
  { model, store, filter, options }: FilterRequest,
  queryLanguage: number,
): Promise<DocumentFilter[]> {
  const masks = filter.predicate && getMasks(store, filter.predicate);
  const filters: DocumentFilter[] = [];
  for (const [language, table] of store.tables.entries()) {
    if (table.rowById.size === 0 || filter.languages?.includes(language) === false) continue;
    assertAligned(model, [queryLanguage, language]);
    const { lang } = model.languages[language].rules;
    filters.push(masks ? { language, mask: await masks.get(table, lang, options.signal) } : { language });
  }
  if (masks) assertComparable(store, masks.predicate);
  if (options.groupById)
    await assertIdsAreLinks(
      model,
      store,
      filters.map(({ language }) => language),
      options.threads,
    );
  return filters;
}

/** The results of a predicate. A row never changes, so only rows that were added since the last search are tested. */
class PredicateMasks {
  readonly #masksByTable = new Map<DocumentTable, Uint8Array>();

  constructor(readonly predicate: Predicate) {}

  /** Resolves to a byte for each row of `table`. It is never modified, because a native task may be reading it. */
  async get(table: DocumentTable, lang: string, signal?: AbortSignal): Promise<Uint8Array> {
    const { rows } = table;
    const cachedMask = this.#masksByTable.get(table) ?? EMPTY_MASK;
    const start = cachedMask.length;
    if (start === rows.length) return cachedMask;
    const mask = new Uint8Array(rows.length);
    mask.set(cachedMask);
    const testRow = (row: number) => {
      const document = rows[row];
      if (document && this.predicate.test({ lang, ...document })) mask[row] = 1;
    };
    await runInTimeSlices(rows.length - start, (index) => testRow(start + index), signal);
    this.#masksByTable.set(table, mask);
    return mask;
  }
}

/** The least recently used filter is first. */
const getMaskCache = memoize((_: DocumentStore) => new Map<string, PredicateMasks>());

/** Evicts a `predicate` that throws, because the documents that caused the error may be removed later. */
function assertComparable(store: DocumentStore, predicate: Predicate): void {
  try {
    predicate.assertComparable();
  } catch (error) {
    if (predicate.cacheKey !== undefined) getMaskCache(store).delete(predicate.cacheKey);
    throw error;
  }
}

function getMasks(store: DocumentStore, predicate: Predicate): PredicateMasks {
  const { cacheKey } = predicate;
  if (cacheKey === undefined) return new PredicateMasks(predicate);
  const cache = getMaskCache(store);
  const masks = cache.get(cacheKey) ?? new PredicateMasks(predicate);
  cache.delete(cacheKey);
  cache.set(cacheKey, masks);
  const [oldestKey] = cache.keys();
  if (cache.size > MAX_CACHED_FILTERS) cache.delete(oldestKey);
  return masks;
}
