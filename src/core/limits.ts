// Every size limit, each well above real use. A test checks that docs/limits.md lists the same values.
import { CrosstopicError } from "./errors.js";
import { formatInteger } from "./format.js";
import type { Location } from "./location.js";

interface Limit {
  max: number;
  /** The unit of `max`, to follow it in a message. */
  unit: string;
  /** Tells the user what to change. */
  hint: string;
}

export const LIMITS = {
  topics: { max: 10_000, unit: "topics", hint: "Use fewer topics." },
  languages: { max: 500, unit: "languages", hint: 'Check the "lang" field.' },
  threads: { max: 256, unit: "threads", hint: "Use fewer threads." },
  order: { max: 6, unit: "words in an n-gram", hint: "Use a lower order." },
  arpaOrder: { max: 32, unit: "words in an n-gram of an ARPA file", hint: "Check its header." },
  // A JavaScript Map holds at most 2^24 entries.
  documents: { max: 16_000_000, unit: "documents in a corpus or an index", hint: "Use a sample of them." },
  vocabulary: {
    max: 16_000_000,
    unit: "distinct tokens in a language",
    hint: "Use fewer documents, or clean the text.",
  },
  // Offsets have 32 bits, and the core stores each token more than once.
  tokens: { max: 2_000_000_000, unit: "tokens in a language", hint: "Train on a sample, and infer the rest." },
  // The n-grams of all six orders share one range of 32-bit ids.
  sentenceTokens: { max: 700_000_000, unit: "tokens for a language model", hint: "Use a part of the text." },
  // 32-bit floats represent counts exactly up to 2^24.
  tupleTokens: { max: 2 ** 24, unit: "tokens in a document and its translations", hint: "Split them up." },
  storedBytes: { max: 2 ** 32 - 1, unit: "bytes in a saved file", hint: "Use fewer topics, words or documents." },
  // A JSON section becomes one string, and V8's maximum string length is 2^29 - 24.
  sectionBytes: {
    max: 500_000_000,
    unit: "bytes of words or metadata in one language of a saved file",
    hint: "Keep fewer words, or less metadata.",
  },
  headerBytes: { max: 2 ** 27, unit: "bytes in the header of a saved file", hint: "Use fewer languages." },
  runs: { max: 100_000, unit: "runs in a grid", hint: "Give its axes fewer values." },
  characters: { max: 50_000_000, unit: "characters in one line, row or document", hint: "Split it up." },
  columns: { max: 20_000, unit: "cells in a row", hint: "Check the file's line breaks." },
  entryPairs: { max: 10_000, unit: "word pairs in one dictionary entry", hint: "Give each sense a line of its own." },
  xmlDepth: { max: 100, unit: "levels of XML elements", hint: "Check the file." },
  gzipRatio: { max: 500, unit: "times its gzipped size", hint: "Text does not compress that much. Check the file." },
  bufferedBytes: { max: 2 ** 31, unit: "bytes from a pipe", hint: "Save them to a file, which is streamed." },
  workbookBytes: { max: 500_000_000, unit: "bytes in an unpacked workbook", hint: "Save it as CSV." },
  workbookCells: { max: 50_000_000, unit: "cells in a workbook, rows times columns", hint: "Save it as CSV." },
  regressionTerms: { max: 200, unit: "terms in a regression", hint: "Use fewer covariates, or merge rare levels." },
} satisfies Record<string, Limit>;

export type LimitName = keyof typeof LIMITS;

/** `location` is the position in the input that exceeded the limit, or the name of that input. */
export function createLimitError(name: LimitName, location: Location | string): CrosstopicError {
  const { max, unit, hint } = LIMITS[name];
  return new CrosstopicError("TOO_LARGE", `over ${formatInteger(max)} ${unit}. ${hint}`, { location });
}

export function checkLimit(name: LimitName, amount: number, location: Location | string): void {
  if (amount > LIMITS[name].max) throw createLimitError(name, location);
}
