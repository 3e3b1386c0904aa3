// The dictionary types, and the expansion of an entry into word pairs, which all formats share.
import { createInputError } from "../../../core/errors.js";
import { formatValue } from "../../../core/format.js";
import { checkLimit } from "../../../core/limits.js";
import type { Location } from "../../../core/location.js";
import { stripMarkup } from "../../markup.js";

/** A word, its translation, and the weight of the pair, which is 1 by default. */
export type WordPair = readonly [string, string, number?];

/** The format of a dictionary file. `csv` has commas, semicolons or bars, and `tei` is FreeDict's XML. */
export type DictionaryFormat = "tsv" | "csv" | "xlsx" | "parquet" | "muse" | "cedict" | "ding" | "tei";

/** A bilingual dictionary. */
export interface Dictionary {
  /** The languages of the first and the second word of each pair. */
  languages: readonly [string, string];
  pairs: readonly WordPair[];
  /** Identifies the dictionary in messages. */
  name?: string;
  /** The format of the file that it was read from. */
  format?: DictionaryFormat;
}

export type LanguagePair = Dictionary["languages"];

/** Matches an innermost annotation, such as grammar, a sense, a pronunciation or an abbreviation. */
const ANNOTATION = /\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}|<[^<>]*>|(?<=^|\s)\/[^/]*\//g;
/** Matches an abbreviation that stands for an object of the entry, as in `jdm. etw. leihen` and `to lend sb. sth.` */
const PLACEHOLDER = /(?<![^\s/])(etw|jd[mns]?|jmd[mn]?|sb|sth|qn|qc|qch)\.(['’]s)?\/?/gu;
const MAX_ANNOTATION_DEPTH = 8;
const SYNONYM_SEPARATOR = /[;,，、；]/;

/** Returns false for a blank line and for a comment. */
export function isEntryLine(line: string): boolean {
  return line.trim() !== "" && !/^#(\s|!|$)/.test(line);
}

/** Returns the synonyms in one language's part of an entry, without markup, annotations or placeholders. */
export function splitSynonyms(entryText: string, separator: RegExp | string = SYNONYM_SEPARATOR): string[] {
  let text = stripMarkup(entryText);
  for (let depth = 0; depth < MAX_ANNOTATION_DEPTH; depth++) {
    const strippedText = text.replace(ANNOTATION, " ");
    if (strippedText === text) break;
    text = strippedText;
  }
  return text
    .split(separator)
    .map((word) => removePlaceholders(word).trim())
    .filter(Boolean);
}

/** An entry that consists of a placeholder alone is the abbreviation itself, and is kept. */
function removePlaceholders(phrase: string): string {
  if (!phrase.includes(".")) return phrase;
  return phrase.replace(PLACEHOLDER, "").replace(/\s+/g, " ").trim() || phrase;
}

export function createWordPair(source: string, target: string, weight?: number): WordPair {
  return weight === undefined ? [source, target] : [source, target, weight];
}

/** Returns the Cartesian product of the synonyms `sources` and `targets`. */
export function createWordPairs(sources: string[], targets: string[], location: Location, weight?: number): WordPair[] {
  checkLimit("entryPairs", sources.length * targets.length, location);
  return sources.flatMap((source) => targets.map((target) => createWordPair(source, target, weight)));
}

export function createEntryError(location: Location, text: string): Error {
  return createInputError(location, `expected a word and its translation, found ${formatValue(text)}.`);
}
