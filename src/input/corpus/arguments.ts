// Handles the document argument of public functions, which is one document or an iterable of them.
import * as v from "valibot";
import { CrosstopicError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { recordSourceFiles } from "../../io/output/source-files.js";
import type { DocumentLike, Documents } from "./document.js";

export const DOCUMENTS_OPTION = { expected: "documents, or the result of readCorpus", schema: v.custom(isDocuments) };

const uncheckedDocuments = new WeakSet<Documents>();

export function isDocuments(value: unknown): value is Documents {
  return typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);
}

/** Wraps a single document in an array, and returns an iterable unchanged. */
export function toDocuments(input: Documents | DocumentLike): Documents {
  if (input instanceof Promise) {
    throw new CrosstopicError("BAD_INPUT", `Expected documents, not ${formatValue(input)}.`);
  }
  return isDocuments(input) ? input : [input];
}

/** Collects the results of `transform`: an array if `input` is an iterable, and one result if it is one document. */
export async function mapDocuments<Result>(
  input: Documents | DocumentLike,
  transform: (documents: Documents) => AsyncIterable<Result>,
): Promise<Result | Result[]> {
  const stream = transform(toDocuments(input));
  const results = await Array.fromAsync(stream);
  return isDocuments(input) ? recordSourceFiles(results, [stream]) : results[0];
}

/** Exempts `documents` from the language check, because they have passed it or the user turned it off. */
export function disableLanguageCheck<T extends Documents>(documents: T): T {
  uncheckedDocuments.add(documents);
  return documents;
}

export function isLanguageCheckEnabled(documents: Documents): boolean {
  return !uncheckedDocuments.has(documents);
}
