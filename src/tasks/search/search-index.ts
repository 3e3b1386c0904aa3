// The public interface of a search index.
import type { RunOptions } from "../../core/run-options.js";
import type { DocumentInput, DocumentLike, Documents } from "../../input/corpus/document.js";
import type { Indexed } from "../stored-document.js";
import type { SearchResult } from "./matches.js";
import type { SearchOptions } from "./options.js";
import type { Queries, Query } from "./query-input.js";

/**
 * An index for cross-language search, from `Model.index` or `Model.loadIndex`. Updates are atomic: a query sees all of
 * an update or none of it. They apply in the order of the calls. `Input` is the type of the documents, from which the
 * type of the results' `metadata` follows.
 */
export interface SearchIndex<Input extends DocumentLike = DocumentInput> {
  /** The number of documents in the index. */
  readonly size: number;

  /**
   * By language code, the number of documents that were not indexed because the model lacks their language. `und`
   * counts those whose language could not be identified. The counts are not saved.
   */
  readonly setAside: Readonly<Record<string, number>>;

  /**
   * Tests whether the index has a document.
   *
   * @param id The id of the document.
   * @param lang The language of the document. Default: any.
   * @returns True if there is such a document.
   * @example
   * if (!index.has("story-113", "de")) await index.add(article);
   */
  has(id: string | number, lang?: string): boolean;

  /**
   * Returns the stored fields of a document.
   *
   * @param id The id of the document.
   * @param lang The language of the document. Default: the first of the model's languages in which the id exists.
   * @returns A copy of its id, language, labels and metadata, or `undefined` if there is no such document.
   * @example
   * console.log(index.get("story-001", "en")?.metadata);
   */
  get(id: string | number, lang?: string): Indexed<Input> | undefined;

  /**
   * Lists the ids of the documents.
   *
   * @param lang The language of the documents. Default: every language.
   * @returns A new array with each id once: language by language, in the order of their latest `add`.
   * @example
   * await index.remove(index.ids().filter((id) => !publishedIds.has(id)));
   */
  ids(lang?: string): string[];

  /**
   * Adds documents. A document replaces the one with the same id and language.
   *
   * @param documents One document or several. Each needs an `id`.
   * @param options Threads, cancellation and progress.
   * @returns A promise that resolves when queries can find the documents. If it rejects, the index is unchanged.
   * @example
   * await index.add({ id: "story-113", lang: "de", text: "Die Zentralbank senkt die Zinsen." });
   */
  add<Added extends Addable<Input>>(documents: Documents<Added> | Added, options?: RunOptions): Promise<void>;

  /**
   * Removes the documents with an id, or with any of several ids.
   *
   * @param ids One id, or an array or other iterable of ids. An id that the index lacks is ignored.
   * @param lang The language to remove them from. Default: every language.
   * @returns The number of documents removed.
   * @example
   * await index.remove("story-113", "de");
   * await index.remove(["story-001", "story-002"]);
   */
  remove(ids: string | number | Iterable<string | number>, lang?: string): Promise<number>;

  /**
   * Finds the documents that are most similar to each query, in any language.
   *
   * @param queries Texts or documents.
   * @param options The number of matches, and filters on them.
   * @returns A result for each query in input order, with its matches best first.
   * @example
   * const results = await index.search(await readCorpus("queries.jsonl"), { top: 3 });
   */
  search(queries: Queries, options?: SearchOptions<Input>): Promise<SearchResult<Input>[]>;
  /**
   * Finds the documents that are most similar to one query, in any language.
   *
   * @param query A text or a document. If it has no language, that is inferred.
   * @param options The number of matches, and filters on them.
   * @returns The result, with its matches best first.
   * @example
   * const { matches } = await index.search({ lang: "en", text: "Rates fall" }, { languages: "de" });
   * const { total } = await index.search("central ba", { offset: 10, where: { views: { $gt: 3 } } });
   */
  search(query: Query, options?: SearchOptions<Input>): Promise<SearchResult<Input>>;

  /**
   * Like {@link SearchIndex.search}, but streams the results in constant memory.
   *
   * @param queries Texts or documents.
   * @param options The number of matches, and filters on them.
   * @returns A result for each query in input order.
   * @example
   * for await (const { id, matches } of index.searchEach(await readCorpus("queries.jsonl"))) {
   *   console.log(id, matches[0]?.id);
   * }
   */
  searchEach(queries: Queries, options?: SearchOptions<Input>): AsyncIterable<SearchResult<Input>>;

  /**
   * Finds the documents that are most similar to an indexed document.
   *
   * @param id The id of the document.
   * @param lang The language of the document.
   * @param options The number of matches, and filters on them.
   * @returns The result, whose matches exclude the document itself. If the index lacks the document, the promise
   * rejects with the code `UNKNOWN_ID`.
   * @example
   * const { matches } = await index.related("story-001", "en", { top: 5 });
   */
  related(id: string | number, lang: string, options?: SearchOptions<Input>): Promise<SearchResult<Input>>;

  /**
   * Writes the index to a file. The file contains each document's id, labels, metadata and terms, but no word order. It
   * opens only with the model that built the index.
   *
   * @param path The file to write.
   * @returns A promise that resolves when the file is complete.
   * @example
   * await index.save("news.cti");
   * const reopened = await model.loadIndex("news.cti");
   */
  save(path: string): Promise<void>;
}

/** The documents that an index of `Input` accepts. An index without a declared type accepts any. */
type Addable<Input> = string extends keyof Input ? DocumentLike : Input;
