// The query argument of a search: a text, a document, or an iterable of either.
import { disableLanguageCheck, isDocuments, isLanguageCheckEnabled } from "../../input/corpus/arguments.js";
import { FileCorpus } from "../../input/corpus/corpus.js";
import type { DocumentLike, Documents } from "../../input/corpus/document.js";
import { TokenizedDocuments } from "../tokenized-documents.js";

/** A document, or only its text. */
export type Query = string | DocumentLike;

/** Any iterable of queries. A string is one query, not an iterable of characters. */
export type Queries = (Iterable<Query> & object) | AsyncIterable<Query>;

export function toQueryDocument(query: Query): DocumentLike {
  return typeof query === "string" ? { text: query } : query;
}

/** Converts the strings among `queries`. Any other argument is returned as it is, for the reader to check. */
export function toQueryDocuments(queries: Queries): Documents {
  const documents = queries as Documents;
  if (!isDocuments(queries) || queries instanceof FileCorpus || queries instanceof TokenizedDocuments) return documents;
  const converted = Array.isArray(queries) ? queries.map(toQueryDocument) : generateDocuments(queries);
  return isLanguageCheckEnabled(documents) ? converted : disableLanguageCheck(converted);
}

async function* generateDocuments(queries: Queries): AsyncGenerator<DocumentLike> {
  for await (const query of queries) yield toQueryDocument(query);
}
