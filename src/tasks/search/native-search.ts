// Runs queries on the native index. The caller holds the read lock of the store.
import { getExecutionContext, loadBinding, type MatchOptions, type MatchTable } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import type { ModelData } from "../../model/data.js";
import type { GroupInput } from "../vectorizer.js";
import type { DocumentStore } from "./document-store.js";
import { createDocumentFilters, type SearchFilter } from "./filter.js";
import { decodeMatches, type QueryMatches } from "./matches.js";
import type { ResolvedSearchOptions } from "./options.js";

const MAX_UINT32 = 2 ** 32 - 1;

/** The arguments that all queries of one call share. */
export interface SearchRequest {
  model: ModelData;
  store: DocumentStore;
  filter: SearchFilter;
  options: ResolvedSearchOptions;
}

/** Returns the matches of each query of `group`. An abort stops the native task, and rejects when it has stopped. */
export async function findMatches(request: SearchRequest, group: GroupInput): Promise<QueryMatches[]> {
  const { model, store, options } = request;
  const { language, vectorizer, contents, context } = group;
  const filters = await createDocumentFilters(request, language);
  const matchOptions = toMatchOptions(request, group.entries[0].isIdentified === true);
  const token = new (loadBinding().CancellationToken)();
  const task = store.invertedIndex.search(vectorizer, contents, filters, matchOptions, token, context);
  const matchTable = await rejectOnAbort(options.signal, task).catch(async (error) => {
    token.cancel();
    // The caller's read lock must be held for as long as the task reads the index.
    await task;
    throw error;
  });
  return decodeMatches(matchTable as MatchTable, model, store.tables);
}

/** Returns the matches of the indexed document at `row` of `language`, without the document itself. */
export async function findRelated(request: SearchRequest, language: number, row: number): Promise<QueryMatches> {
  const { model, store, options } = request;
  const filters = await createDocumentFilters(request, language);
  const [matchOptions, context] = [toMatchOptions(request, false), getExecutionContext(options.threads)];
  const matchTable = await store.invertedIndex.searchByDocument(language, row, filters, matchOptions, context);
  return decodeMatches(matchTable, model, store.tables)[0];
}

function toMatchOptions({ model, options }: SearchRequest, isLanguageInferred: boolean): MatchOptions {
  // Without translations, only topics can match a document in another language.
  const lacksTranslations = model.languages.length > 1 && model.getTerms().tables.length === 0;
  const { minScore, topical = lacksTranslations, groupById, prefix, typos } = options;
  const [top, offset] = [options.top, options.offset].map((count) => Math.min(count, MAX_UINT32));
  return { top, offset, minScore, topical, groupById, prefix, typos, isLanguageInferred };
}
