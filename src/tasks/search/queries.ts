// Reads the queries of a search, assigns a language to the short ones that have none, and labels their results.
import { type ExecutionContext, type InvertedIndex, loadBinding } from "../../core/binding.js";
import { disableLanguageCheck } from "../../input/corpus/arguments.js";
import type { DocumentEntry, Documents } from "../../input/corpus/document.js";
import { UNDETERMINED_LANGUAGE } from "../../input/languages/codes.js";
import type { ModelData } from "../../model/data.js";
import { type GroupInput, processDocuments } from "../vectorizer.js";
import type { QueryMatches, SearchResult } from "./matches.js";
import type { ResolvedSearchOptions } from "./options.js";

/** Up to this size, known words are better evidence of a language than its identification. */
const MAX_SHORT_WORDS = 4;
const MAX_SHORT_BYTES = 80;
/** A longer text that could not be identified is a document in another language. */
const MAX_UNIDENTIFIED_BYTES = 160;

/** What the queries need from an index. Each call holds the read lock of the store. */
interface IndexAccess {
  readIndex<T>(read: (index: InvertedIndex) => Promise<T>): Promise<T>;
  /** Searches for the queries of one language. */
  findMatches(group: GroupInput): Promise<QueryMatches[]>;
}

/** Yields a result for each of `queries` in input order. */
export function processQueries(
  model: ModelData,
  queries: Documents,
  options: ResolvedSearchOptions,
  { readIndex, findMatches }: IndexAccess,
): AsyncGenerator<SearchResult> {
  const assignLanguages = async (entries: DocumentEntry[], context: ExecutionContext) => {
    const groups = Map.groupBy(entries.filter(needsLanguageInference), ({ document }) => isShortText(document.text));
    for (const [isShort, untagged] of groups) {
      const texts = untagged.map(({ document }) => document.text as string);
      // A sentence in any language has some word that is one typo or completion away from a known word.
      const [prefix, typos] = [isShort && options.prefix, isShort && options.typos];
      const languages = await readIndex((index) =>
        loadBinding().inferQueryLanguages(index, texts, prefix, typos, context),
      );
      for (const [position, language] of languages.entries()) {
        if (typeof language !== "number") continue;
        untagged[position].document.lang = model.languages[language].rules.lang;
        untagged[position].isSetAside = false;
      }
    }
  };
  const createEmptyResult = () => ({ known: 0, total: 0, matches: [] });
  // A few typed words may be in any language, and checking them would take a quarter of the time of their search.
  const isTyped = Array.isArray(queries) && queries.every((query) => isShortText(query?.text));
  const documents = isTyped ? disableLanguageCheck([...queries]) : queries;
  return processDocuments(model, documents, { ...options, assignLanguages }, findMatches, createEmptyResult);
}

function needsLanguageInference({ document: { lang, text }, isIdentified }: DocumentEntry): boolean {
  if (!isIdentified || text === undefined) return false;
  return lang === UNDETERMINED_LANGUAGE ? Buffer.byteLength(text) <= MAX_UNIDENTIFIED_BYTES : isShortText(text);
}

function isShortText(text: unknown): boolean {
  if (typeof text !== "string") return false;
  return Buffer.byteLength(text) <= MAX_SHORT_BYTES && text.trim().split(/\s+/).length <= MAX_SHORT_WORDS;
}
