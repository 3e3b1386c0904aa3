// Interprets column headings and JSON keys as document fields and as languages.
import { findStandardLanguageCode } from "./languages/codes.js";

export type DocumentField = "id" | "lang" | "text" | "tokens" | "labels";

/** A column whose heading names a language. */
export interface LanguageColumn {
  heading: string;
  lang: string;
  /** The normalised heading without the language: `title` for `title_de`, and "" for `de`. */
  baseName: string;
}

/** Matches the normalised heading of a column whose values are languages. */
export const LANGUAGE_HEADING = /^lang(uage)?$/;

const FIELDS_BY_HEADING = new Map<string, DocumentField>([
  ["id", "id"],
  ["lang", "lang"],
  ["language", "lang"],
  ["text", "text"],
  ["tokens", "tokens"],
  ["labels", "labels"],
  ["label", "labels"],
]);

const MAX_HEADING_LENGTH = 60;
/** Captures the base name and the language of `title_de`, `title_de-AT` or `Title (German)`. */
const LANGUAGE_SUFFIX = /^(.+?)[\s_.:([-]+(\p{L}+(?:[_-][A-Z]\w+)?)[)\]]?$/u;
/** Captures the language and the base name of `de.title`. */
const LANGUAGE_PREFIX = /^(\p{L}+)[\s_.:-]+(.+)$/u;
/** Language codes that are also common headings of row numbers and timestamps. */
const ROW_NUMBER_HEADING = /(^|[\s_.-])(no|nr|nb|sl|sn|sr|ts)$/i;
const ROW_NUMBER_VALUE = /^([A-Z]{1,4}[_-]?)?\d[\d\s:./TZ+-]*$/;

/** Returns `sourcelang` for each of `Source Lang`, `source_lang` and `sourceLang`. */
export function normalizeHeading(heading: string): string {
  return heading
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\p{Cf}]+/gu, "");
}

/** Returns the one of `headings` that is `name`, or else the first that equals it after normalisation. */
export function findHeading(headings: string[], name?: string): string | undefined {
  if (name === undefined || headings.includes(name)) return name;
  return headings.find((heading) => normalizeHeading(heading) === normalizeHeading(name));
}

/** Returns the document field that `heading` denotes, if any. */
export function getDocumentField(heading: string): DocumentField | undefined {
  return FIELDS_BY_HEADING.get(heading) ?? FIELDS_BY_HEADING.get(heading.normalize("NFKC").trim().toLowerCase());
}

export function isDocumentField(heading: string): boolean {
  return getDocumentField(heading) !== undefined;
}

/** Returns the `headings` that name a language, such as `de`, `German`, `title_de`, `de.title` or `Title (German)`. */
export function findLanguageColumns(headings: readonly string[]): LanguageColumn[] {
  const columns = headings.flatMap((heading) => parseLanguageHeading(heading) ?? []);
  // "cat", "lat" and "src" are language codes too, so a three-letter code counts only if every column with the same
  // base name has one.
  return columns.filter(
    ({ baseName, hasThreeLetterCode }) =>
      !hasThreeLetterCode || columns.every((column) => column.baseName !== baseName || column.hasThreeLetterCode),
  );
}

function parseLanguageHeading(heading: string): (LanguageColumn & { hasThreeLetterCode: boolean }) | undefined {
  if (heading.length > MAX_HEADING_LENGTH) return undefined;
  const [, beforeSuffix = "", suffix = ""] = LANGUAGE_SUFFIX.exec(heading) ?? [];
  const [, prefix = "", afterPrefix = ""] = LANGUAGE_PREFIX.exec(heading) ?? [];
  const candidates = [
    [heading, ""],
    [suffix, beforeSuffix],
    [prefix, afterPrefix],
  ];
  for (const [tag, remainder] of candidates) {
    // "id" is the code of Indonesian, but as a heading it means an identifier, except as a key of `translation`.
    const isIdentifier = normalizeHeading(tag) === "id" && !/^translations?\./i.test(heading);
    const lang = tag && !isIdentifier ? findStandardLanguageCode(tag) : undefined;
    if (!lang) continue;
    return { heading, lang, baseName: normalizeHeading(remainder), hasThreeLetterCode: /^[a-z]{3}$/i.test(tag) };
  }
}

/**
 * Returns whether `record[key]` is a row number or a timestamp under a heading that looks like a language. A number
 * that another language's column repeats is text, such as a year.
 */
export function isRowNumberField(key: string, record: Record<string, unknown>): boolean {
  if (!ROW_NUMBER_HEADING.test(key) || !ROW_NUMBER_VALUE.test(String(record[key]))) return false;
  return findLanguageColumns(Object.keys(record))
    .filter(({ heading }) => !ROW_NUMBER_HEADING.test(heading))
    .every(({ heading }) => record[heading] !== record[key]);
}
