// Maps the keys of a record to document fields. A record in long format is one document. A record in wide format has
// a text column for each language, and so holds several linked documents.
import { createInputError, createOptionError } from "../../core/errors.js";
import { formatOption, formatValue } from "../../core/format.js";
import type { Location } from "../../core/location.js";
import { suggestName } from "../../core/options.js";
import { isRecord } from "../../core/schema.js";
import { formatHeadings, type HeaderSpec } from "../../io/readers/table.js";
import { liftPaths, listPaths } from "../field-paths.js";
import {
  type DocumentField,
  findHeading,
  findLanguageColumns,
  getDocumentField,
  isDocumentField,
  isRowNumberField,
  normalizeHeading,
} from "../headings.js";
import { toLanguageCode } from "../languages/codes.js";
import type { RawDocument } from "./document.js";
import {
  createVariantError,
  parseTranslations,
  selectTranslations,
  TRANSLATION_KEY,
  type Translation,
} from "./translations.js";

/**
 * The names of a table's columns or of a JSON object's fields, in any letter case. A nested field is named by its
 * dotted path, such as `user.name`. A file that lacks a named column uses the default name.
 */
export interface ColumnOptions {
  /**
   * The columns to join as the text, with a line break between them. `title` also selects `title_en` and `title_de`,
   * and `de=Name` selects the column of one language. Default `text`.
   */
  textColumns?: readonly string[];
  /** The column of document ids. Default `id`. */
  idColumn?: string;
  /** The column of languages. Default `lang` or `language`. */
  langColumn?: string;
  /** The column of labels. Default `labels` or `label`. */
  labelColumn?: string;
}

/** A column of text. It has a language only in wide format. */
interface TextColumn {
  heading: string;
  lang?: string;
  /** The heading without its language, if the language was found in the heading. */
  baseName?: string;
}

/** The columns whose values are joined as the text of one document. It has a language only in wide format. */
interface TextGroup {
  columns: TextColumn[];
  lang?: string;
}

/** The key that holds each field of a record. */
interface RecordLayout extends Partial<Record<Exclude<DocumentField, "text">, string>> {
  textGroups: TextGroup[];
  metadataKeys: string[];
}

export class ColumnMapper implements HeaderSpec {
  readonly expected: string;
  readonly #options: ColumnOptions;
  readonly #requestedTextColumns: TextColumn[];
  /** The column names in `#options` that no record has had so far. */
  readonly #unmatchedNames: Set<string>;
  /** The column names in `#options` that may be the paths of nested fields. */
  readonly #paths: string[];
  /** The keys of the records so far, from which an unmatched name gets a suggestion. */
  readonly #seenKeys = new Set<string>();
  /** Consecutive records nearly always have the same keys, so the last layout is cached. */
  #cache?: { keys: string[]; layout: RecordLayout };

  constructor(options: ColumnOptions = {}) {
    const { textColumns = [], idColumn, langColumn, labelColumn } = options;
    this.#options = options;
    this.#requestedTextColumns = textColumns.map(parseTextColumnOption);
    const headings = this.#requestedTextColumns.map(({ heading }) => heading);
    this.#unmatchedNames = new Set(
      [...headings, idColumn, langColumn, labelColumn].filter((name) => name !== undefined),
    );
    this.#paths = [...this.#unmatchedNames].filter((name) => name.includes("."));
    this.expected = headings.length > 0 ? headings.map(formatValue).join(" or ") : '"text" or "tokens"';
  }

  get hint(): string {
    return `Select the text with ${formatOption("textColumns")}.`;
  }

  matches(keys: string[]): boolean {
    return this.#findTextGroups(keys).length > 0 || findFieldKey(keys, "tokens") !== undefined;
  }

  /** Returns whether a JSON object with this `key` is a record, and not a wrapper around a list of records. */
  isRecordKey(key: string): boolean {
    const isPathStart = this.#paths.some((path) => findHeading([key], path.split(".")[0]));
    return this.matches([key]) || TRANSLATION_KEY.test(key) || isPathStart;
  }

  mustBeUnique(heading: string): boolean {
    return isDocumentField(heading);
  }

  /**
   * Returns the one document of a long record, or a document for each language of a wide record that has text.
   * `parseText` is applied to the value of each text column.
   */
  mapRecord(
    input: unknown,
    location: Location,
    parseText = (value: unknown) => value,
  ): { rawDocuments: RawDocument[]; isWide: boolean } {
    if (!isRecord(input)) {
      throw createInputError(location, `expected an object with a "text" field, found ${formatValue(input)}.`);
    }
    const record = this.#paths.length > 0 ? this.#liftPaths(input) : input;
    const layout = this.#getLayout(record, location);
    const getValue = (key?: string) => (key === undefined ? undefined : record[key]);
    const [id, tokens, labels] = [getValue(layout.id), getValue(layout.tokens), getValue(layout.labels)];
    const isWide = layout.textGroups[0].lang !== undefined;
    const createRawDocument = (lang: unknown, text: unknown) => {
      return { id, lang, text, tokens, labels, metadata: collectMetadata(record, layout.metadataKeys) };
    };
    const nestedTexts =
      isWide || tokens ? undefined : collectNestedTexts(record, layout.textGroups[0].columns, location);
    if (nestedTexts) {
      return { rawDocuments: nestedTexts.map(({ lang, text }) => createRawDocument(lang, text)), isWide: true };
    }
    const rawDocuments = layout.textGroups.map(({ columns, lang = getValue(layout.lang) }) => {
      const parts = columns.map(({ heading }) => parseText(record[heading]));
      // A path through a list selects a text from each item.
      const isOneText = parts.length === 1 && !(Array.isArray(parts[0]) && this.#paths.length > 0);
      return createRawDocument(lang, isOneText ? parts[0] : joinTextParts(parts));
    });
    return {
      rawDocuments: isWide ? rawDocuments.filter(({ text }) => String(text ?? "").trim()) : rawDocuments,
      isWide,
    };
  }

  /**
   * Returns one text for each language of a translation unit. A text column such as `pt=pt-BR` selects among the
   * variants of a language, or gives a variant a code of its own.
   */
  selectTranslations(translations: Translation[], location: Location): Translation[] {
    const tags = translations.map(({ tag }) => tag);
    const requested = this.#requestedTextColumns.flatMap(({ heading, lang }) => {
      const translation = translations.find(({ tag }) => tag === findHeading(tags, heading));
      if (translation) this.#unmatchedNames.delete(heading);
      return translation ? { ...translation, lang: lang ?? translation.lang } : [];
    });
    const others = translations.filter(
      ({ tag, lang }) => !requested.some((item) => item.tag === tag || item.lang === lang),
    );
    return selectTranslations([...requested, ...others], location);
  }

  /** Throws if an option names a column that no record has had. A column may be absent from some of the files. */
  checkNamesMatched(inputName: string): void {
    const [name] = this.#unmatchedNames;
    if (name === undefined || this.#seenKeys.size === 0) return;
    const keys = [...this.#seenKeys];
    const suggestion = suggestName(name, keys);
    const hint = suggestion ? `Did you mean ${formatValue(suggestion)}?` : `The columns are ${formatHeadings(keys)}.`;
    throw createOptionError(`there is no column ${formatValue(name)}. ${hint}`, inputName);
  }

  /** A key that contains a dot takes precedence over a nested field. */
  #liftPaths(record: Record<string, unknown>): Record<string, unknown> {
    const keys = Object.keys(record).filter((key) => key.includes("."));
    return liftPaths(
      record,
      this.#paths.filter((path) => findHeading(keys, path) === undefined),
    );
  }

  #getLayout(record: Record<string, unknown>, location: Location): RecordLayout {
    const keys = Object.keys(record);
    const cache = this.#cache;
    if (cache?.keys.length === keys.length && cache.keys.every((key, index) => key === keys[index]))
      return cache.layout;
    const layout = this.#createLayout(record, keys, location);
    this.#cache = { keys, layout };
    this.#markMatchedNames(record, keys);
    return layout;
  }

  #createLayout(record: Record<string, unknown>, keys: string[], location: Location): RecordLayout {
    const { idColumn, langColumn, labelColumn } = this.#options;
    const [idKey, langKey, labelKey] = [idColumn, langColumn, labelColumn].map((name) => findHeading(keys, name));
    const requestedTextKeys = this.#requestedTextColumns.map(({ heading }) => findHeading(keys, heading));
    const mayHoldText = (key: string) =>
      requestedTextKeys.includes(key) || !(key === idKey || key === labelKey || isRowNumberField(key, record));
    const textGroups = this.#findTextGroups(keys.filter(mayHoldText));
    if (textGroups.length === 0 && findFieldKey(keys, "tokens") === undefined) {
      const heading = keys.find((key) => TRANSLATION_KEY.test(key) && typeof record[key] === "object");
      if (heading !== undefined) textGroups.push({ columns: [{ heading }] });
    }
    const textColumns = textGroups.flatMap(({ columns }) => columns);
    rejectVariants(textColumns, location);
    const textKeys = textColumns.map(({ heading }) => heading);

    const isWide = textGroups[0]?.lang !== undefined;
    // A "tokens" field takes precedence over "text", but not over any other text column.
    const hasCustomText = textKeys.some((key) => getDocumentField(key) !== "text");
    const fieldKeys = {
      id: idKey ?? findFieldKey(keys, "id"),
      lang: isWide ? undefined : (langKey ?? findFieldKey(keys, "lang")),
      tokens: hasCustomText ? undefined : findFieldKey(keys, "tokens"),
      labels: labelKey ?? findFieldKey(keys, "labels"),
    };
    if (textGroups.length === 0 && fieldKeys.tokens === undefined) {
      throw createInputError(
        location,
        `no ${this.expected} field among ${formatHeadings(listPaths(record))}. ${this.hint}`,
      );
    }
    const usedKeys = new Set([...Object.values(fieldKeys), ...textKeys]);
    return {
      ...fieldKeys,
      textGroups: textGroups.length > 0 ? textGroups : [{ columns: [] }],
      metadataKeys: keys.filter((key) => !usedKeys.has(key)),
    };
  }

  #markMatchedNames(record: Record<string, unknown>, keys: string[]): void {
    for (const name of this.#unmatchedNames) {
      const isMatched = findHeading(keys, name) !== undefined || findLanguageVariants(keys, name).length > 0;
      if (isMatched) this.#unmatchedNames.delete(name);
    }
    if (this.#unmatchedNames.size > 0) for (const key of listPaths(record)) this.#seenKeys.add(key);
  }

  /** Tries the requested columns, `text`, `tokens`, columns such as `text_de`, such as `de`, then such as `translation.de`. */
  #findTextGroups(keys: string[]): TextGroup[] {
    const requestedColumns = this.#findRequestedTextColumns(keys);
    if (requestedColumns.length > 0) return groupTextColumns(requestedColumns);
    const textKey = findFieldKey(keys, "text");
    if (textKey !== undefined) return [{ columns: [{ heading: textKey }] }];
    if (findFieldKey(keys, "tokens") !== undefined) return [];
    const textVariants = findLanguageVariants(keys, "text");
    if (textVariants.length > 0) return groupTextColumns(textVariants);
    const languageColumns = findLanguageVariants(keys, "");
    if (languageColumns.length > 1) return groupTextColumns(languageColumns);
    const translationColumns = findLanguageVariants(keys, "translation");
    return translationColumns.length > 1 ? groupTextColumns(translationColumns) : [];
  }

  #findRequestedTextColumns(keys: string[]): TextColumn[] {
    if (this.#requestedTextColumns.length === 0) return [];
    const hasLangColumn = (findHeading(keys, this.#options.langColumn) ?? findFieldKey(keys, "lang")) !== undefined;
    const languageColumns = hasLangColumn ? [] : findLanguageColumns(keys);
    const columns = this.#requestedTextColumns.flatMap((requested): TextColumn | TextColumn[] => {
      const heading = findHeading(keys, requested.heading);
      if (heading === undefined) return findLanguageVariants(keys, requested.heading);
      if (requested.lang) return { heading, lang: requested.lang };
      return languageColumns.find((column) => column.heading === heading) ?? { heading };
    });
    if (columns.every(({ lang }) => lang)) return columns;
    if (this.#requestedTextColumns.every(({ lang }) => !lang)) return columns.map(({ heading }) => ({ heading }));
    throw createOptionError(`In ${formatOption("textColumns")}, give every column a language, as in de=NAME, or none.`);
  }
}

/** Parses an item of `textColumns`, which has the form `[LANG=]HEADING`. */
function parseTextColumnOption(value: string): TextColumn {
  const [, prefix, heading] = /^([^=]+)=(.+)$/s.exec(value) ?? [];
  const lang = prefix && toLanguageCode(prefix);
  return lang ? { heading, lang } : { heading: value };
}

/** Returns the key that denotes `field`. The exact name takes precedence over a variant, which becomes metadata. */
function findFieldKey(keys: string[], field: DocumentField): string | undefined {
  return keys.includes(field) ? field : keys.find((key) => getDocumentField(key) === field);
}

/** Returns the columns `title_en` and `title_de` for the `name` `title`. */
function findLanguageVariants(keys: string[], name: string): TextColumn[] {
  return findLanguageColumns(keys).filter(({ baseName }) => baseName === normalizeHeading(name));
}

function groupTextColumns(columns: TextColumn[]): TextGroup[] {
  const columnsByLanguage = Map.groupBy(columns, ({ lang }) => lang);
  return Array.from(columnsByLanguage, ([lang, group]) => ({ lang, columns: group }));
}

/** Throws if two headings, such as `pt-BR` and `pt-PT`, differ only in how they name one language. */
function rejectVariants(columns: TextColumn[], location: Location): void {
  for (const { heading, lang, baseName } of columns) {
    if (lang === undefined || baseName === undefined) continue;
    const first = columns.find((column) => column.lang === lang && column.baseName === baseName);
    if (first && first.heading !== heading) throw createVariantError([first.heading, heading], lang, columns, location);
  }
}

/** Returns the text of each language, if the `columns` of `record` hold objects with a text for each language. */
function collectNestedTexts(
  record: Record<string, unknown>,
  columns: TextColumn[],
  location: Location,
): { lang: string; text: unknown }[] | undefined {
  // Document validation explains the object of rows that pandas writes.
  if (!columns.some(({ heading }) => isRecord(record[heading]) && !("0" in record[heading]))) return undefined;
  const translations = columns.flatMap(({ heading }) => {
    const value = record[heading] ?? "";
    const items = value === "" ? [] : parseTranslations(value);
    if (items) return selectTranslations(items, location, `${heading}.`);
    const problem = `${formatValue(heading)} must be a string, or an object with a text for each language, not ${formatValue(value)}.`;
    const [path] = listPaths({ [heading]: value });
    throw createInputError(location, `${problem} Select a nested field as in ${formatOption("textColumns", [path])}.`);
  });
  const groups = Map.groupBy(translations, ({ lang }) => lang);
  return Array.from(groups, ([lang, group]) => ({ lang, text: joinTextParts(group.map(({ text }) => text)) }));
}

/** Joins the non-empty `parts` with line breaks. A part that is an object is returned, for validation to reject. */
function joinTextParts(parts: unknown[]): unknown {
  const nonEmptyParts = parts.flat().filter((part) => part !== undefined && part !== null && part !== "");
  return nonEmptyParts.find((part) => typeof part === "object") ?? nonEmptyParts.join("\n");
}

/** Returns the fields of `record` under `keys`. The fields of a nested `metadata` object are merged in. */
function collectMetadata(record: Record<string, unknown>, keys: string[]): RawDocument["metadata"] {
  if (keys.length === 0) return undefined;
  const entries = keys.flatMap((key): [string, unknown][] => {
    const value = record[key];
    return key === "metadata" && isRecord(value) && !(Symbol.iterator in value)
      ? Object.entries(value)
      : [[key, value]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
