// The document types, and the validation of one document's fields.

import { CrosstopicError, createInputError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { checkLimit } from "../../core/limits.js";
import type { Location } from "../../core/location.js";
import { isRecord } from "../../core/schema.js";
import type { DocumentField } from "../headings.js";
import { type FileLanguage, isBlankLanguage, resolveLanguage, UNDETERMINED_LANGUAGE } from "../languages/codes.js";
import { convertZawgyiText } from "../languages/zawgyi.js";

/** The fields of a document that are not metadata. `null` means that a field is absent, as in a database row. */
export interface DocumentFields {
  /** Documents of different languages with the same id are linked. A document without an id is unlinked. */
  id?: string | number | bigint | null;
  /**
   * `en`, `EN`, `en-US`, `eng` and `English` all mean `en`. Any other short name is used as a custom code. If it is
   * absent, `auto` or `und`, the language is identified from the text.
   */
  lang?: string | null;
  text?: string | null;
  /** An alternative to `text`. Tokens are used exactly as given, unless a preprocessing option is set. */
  tokens?: readonly string[] | null;
  labels?: string | readonly string[] | null;
}

/** A document as a program passes it. Fields other than {@link DocumentFields} are kept as metadata. */
export interface DocumentInput extends DocumentFields {
  [field: string]: unknown;
}

/** A {@link DocumentInput}, or a value of an interface or class with the same fields, which has no index signature. */
export type DocumentLike = DocumentInput | DocumentFields;

/** A validated document. It has either `text` or `tokens`. */
export type Document = {
  id?: string;
  /** `und` if the language is not declared and cannot be identified. */
  lang: string;
  text?: string;
  tokens?: string[];
  labels?: string[];
  metadata?: Record<string, unknown>;
};

/** Any iterable of documents, such as an array or the result of `readCorpus`. */
export type Documents<Input = DocumentLike> = Iterable<Input> | AsyncIterable<Input>;

/** The fields of a document before validation. */
export type RawDocument = Partial<Record<DocumentField, unknown>> & Pick<Document, "metadata">;

/** A document, with what is known about its origin. */
export interface DocumentEntry {
  document: Document;
  location: Location;
  /** True if the document is a line of a text file, or a group of its lines. */
  isFromTextFile?: boolean;
  /** The language or script that the text appears to be in, if that is not the declared one. */
  looksLike?: string;
  /** True if the language comes from the name of a file, directory or sheet. */
  isLanguageFromPath?: boolean;
  /** True if no field, prefix or path gives a language or requests identification. */
  isFallbackLanguage?: boolean;
  /** True if the language comes from the text. */
  isIdentified?: boolean;
  /** True if the model that reads the document lacks its language. */
  isSetAside?: boolean;
  /** The text as it was read, if `document.text` has been converted from Zawgyi. */
  originalText?: string;
}

/** Matches an id that may be a row number, alone or after a file name. */
export const ROW_NUMBER_ID = /(^|:)\d+$/;

/** Converts the entry's text to Unicode if it is Burmese in the Zawgyi encoding. */
export function convertZawgyiEntry(entry: DocumentEntry): void {
  const { text, lang } = entry.document;
  const convertedText = text && convertZawgyiText(text, lang);
  if (convertedText === text) return;
  entry.originalText ??= text;
  entry.document.text = convertedText;
}

/** Validates and normalises `raw`. This runs once for each document, so it does not use a schema. */
export function createDocumentEntry(raw: RawDocument, location: Location, fileLanguage?: FileLanguage): DocumentEntry {
  const { text, tokens, labels } = raw;
  // By default, pandas writes each column as an object whose keys are row numbers.
  if (isRecord(text) && "0" in text) {
    const hint = 'In pandas, use to_json(orient="records").';
    throw createInputError(location, `this object holds columns, not a document. ${hint}`);
  }
  const id = parseDocumentId(raw.id, location);
  const isUntagged = isBlankLanguage(raw.lang) && !fileLanguage?.declared;
  const pathLang = isUntagged ? fileLanguage?.infer?.() : undefined;
  const lang = isUntagged
    ? (pathLang ?? fileLanguage?.fallback ?? UNDETERMINED_LANGUAGE)
    : resolveLanguage(raw.lang, location, fileLanguage);
  const document: Document = id === undefined ? { lang } : { id, lang };
  if (tokens === undefined || tokens === null) document.text = parseText(text, location);
  else {
    document.tokens = parseTokens(tokens, location);
    if (lang === UNDETERMINED_LANGUAGE) document.lang = parseSpecialCode(raw.lang) ?? lang;
  }

  let { metadata } = raw;
  if (labels !== undefined && labels !== null) {
    const labelList: unknown[] = Array.isArray(labels) ? labels : [labels];
    if (labelList.every(isScalar)) document.labels = labelList.map(normalizeIdentifier).filter(Boolean);
    else metadata = { ...metadata, labels };
  }
  if (metadata) document.metadata = metadata;
  return {
    document,
    location,
    isLanguageFromPath: pathLang !== undefined && pathLang !== fileLanguage?.fallback,
    isFallbackLanguage: isUntagged && pathLang === undefined && fileLanguage?.fallback !== UNDETERMINED_LANGUAGE,
  };
}

/** Returns the normalised `id`, or undefined if it is absent or blank. */
export function parseDocumentId(id: unknown, location: Location): string | undefined {
  if (id === undefined || id === null) return undefined;
  if (!isScalar(id)) throw createInputError(location, `"id" must be a string or a number, not ${formatValue(id)}.`);
  if (typeof id === "number" && Math.abs(id) > Number.MAX_SAFE_INTEGER) {
    throw createInputError(location, "this id has more digits than a number can represent. Put it in quotes.");
  }
  return normalizeIdentifier(id) || undefined;
}

/** Makes ids or labels that look the same equal: trims `value`, converts full-width ASCII, and applies NFC. */
export function normalizeIdentifier(value: unknown): string {
  const text = String(value).trim();
  if (/^[ -~]*$/.test(text)) return text;
  return text.replace(/[\uFF01-\uFF5E]+/g, (fullWidth) => fullWidth.normalize("NFKC")).normalize();
}

export function createDuplicateIdError({ document, location }: DocumentEntry, hint: string): CrosstopicError {
  const problem = `a second "${document.lang}" document has the id ${formatValue(document.id)}`;
  return new CrosstopicError("DUPLICATE_ID", `${problem}. ${hint}`, { location });
}

/** Returns a code for tokens that are in several languages or in none, such as product ids. They are not identified. */
function parseSpecialCode(name: unknown): string | undefined {
  return typeof name === "string" ? /^(mul|mis|zxx|unk)$/.exec(name.trim().toLowerCase())?.[0] : undefined;
}

function parseText(text: unknown, location: Location): string {
  if (typeof text === "string") {
    checkLimit("characters", text.length, location);
    return text;
  }
  if (text === undefined || text === null || typeof text === "number") return String(text ?? "");
  throw createInputError(location, `"text" must be a string, not ${formatValue(text)}.`);
}

function parseTokens(tokens: unknown, location: Location): string[] {
  if (Array.isArray(tokens) && tokens.every((token) => typeof token === "string")) {
    return tokens.filter((token) => token !== "");
  }
  throw createInputError(location, `"tokens" must be a list of strings, not ${formatValue(tokens)}.`);
}

function isScalar(value: unknown): value is string | number | bigint | boolean {
  return (
    typeof value === "string" || typeof value === "number" || typeof value === "bigint" || typeof value === "boolean"
  );
}
