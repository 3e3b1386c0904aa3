import {
  integer,
  number,
  type OptionTable,
  optIn,
  toggle,
  type WithDefaults,
  withDefault,
} from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import type { DocumentInput } from "../../input/corpus/document.js";
import { MIN_TERM_DOCUMENTS_OPTION } from "../../model/term-lexicon.js";
import { createLanguagesOption, WHERE_OPTION, type Where } from "../filter.js";
import { FIELDS_OPTION } from "./fields.js";

/** The options of `Model.index`. */
export interface IndexOptions extends RunOptions {
  /**
   * The metadata fields whose text is indexed besides `text`, with their weights, such as `{ title: 3 }`. `text` has
   * weight 1. The file records the option, and it also applies to documents that are added later. Default: none.
   */
  fields?: Readonly<Record<string, number>>;
  /**
   * Every save omits the words and numbers that occur in fewer indexed documents of their language, unless that many
   * training documents have them. With 2, a name or phone number from one document is not in the file. The file
   * records the option, so it also applies to the index that is loaded from it. Default: 1.
   */
  minTermDocuments?: number;
}

/** The options that an index keeps for its lifetime, and records in its file. */
export type IndexSettings = Pick<IndexOptions, "fields"> & { minTermDocuments: number };

export const INDEX_OPTIONS = {
  fields: FIELDS_OPTION,
  minTermDocuments: MIN_TERM_DOCUMENTS_OPTION,
  ...RUN_OPTIONS,
} satisfies OptionTable<IndexOptions>;

/** The options of `Model.loadIndex`. */
export type LoadIndexOptions = Pick<RunOptions, "threads" | "signal">;

export const LOAD_INDEX_OPTIONS = {
  threads: RUN_OPTIONS.threads,
  signal: RUN_OPTIONS.signal,
} satisfies OptionTable<LoadIndexOptions>;

/** The options of a search. Filters apply before the `top` matches are selected. */
export interface SearchOptions<Input = DocumentInput> extends RunOptions {
  /** The maximum number of matches for each query. Default: 10. */
  top?: number;
  /** The number of best matches to skip, for paging. Default: 0. */
  offset?: number;
  /** The minimum score of a match. Default: 0. */
  minScore?: number;
  /** The languages of the matches. Default: all. */
  languages?: string | readonly string[];
  /**
   * A filter on the matches: a predicate, or an object with the required values of `id`, `labels` or metadata fields.
   * Field names match in any letter case, and a list of values matches any of them. A `Date` matches an equal `Date`
   * or ISO 8601 string, and a {@link Range} such as `{ $gt: 3 }` compares numbers or dates. A predicate must return a
   * boolean synchronously, and receives dates as ISO 8601 strings. An async predicate, an `undefined` value or an unknown
   * operator is a `BAD_OPTION` error.
   */
  where?: Where<Input>;
  /**
   * Returns only the best match among the documents that share an id, so that translations do not fill a page. `top`,
   * `offset` and `total` then count ids. Default: false.
   */
  groupById?: boolean;
  /**
   * Also matches documents that share a topic with the query, but no word or translation. Default: false, unless the
   * model has several languages and no translations, as one from MALLET does.
   */
  topical?: boolean;
  /** The last word of a short query also matches the words that start with it. Default: true. */
  prefix?: boolean;
  /** A word of a short query also matches the words that differ from it by one typo. Default: true. */
  typos?: boolean;
}

export const SEARCH_OPTIONS = {
  top: withDefault(10, integer("matches for each query", 1)),
  offset: withDefault(0, integer("skip this many of the best matches", 0)),
  minScore: withDefault(0, number("leave out matches that score less", 0, 1)),
  languages: createLanguagesOption("only matches in these languages, like de,es (default: all)"),
  where: WHERE_OPTION,
  groupById: withDefault(false, optIn("only the best match among the documents that share an id")),
  topical: optIn("also match documents that share only a topic with the query"),
  prefix: withDefault(true, toggle("complete the last word of a short query")),
  typos: withDefault(true, toggle("allow one typo in each word of a short query")),
  ...RUN_OPTIONS,
} satisfies OptionTable<SearchOptions>;

export type ResolvedSearchOptions = WithDefaults<SearchOptions, typeof SEARCH_OPTIONS>;
