// Reads a dictionary from a table, whose header is optional.
import type { FileLocation, Location } from "../../../core/location.js";
import { listPairs } from "../../../core/math/groups.js";
import { isBlank, type Row, type RowBatches } from "../../../io/readers/csv.js";
import { findLanguageColumns, normalizeHeading } from "../../headings.js";
import { resolveLanguage } from "../../languages/codes.js";
import { parseWeight } from "../records.js";
import {
  createEntryError,
  createWordPairs,
  type Dictionary,
  isEntryLine,
  type LanguagePair,
  splitSynonyms,
  type WordPair,
} from "./entries.js";
import { type DictionaryFile, findFileLanguages, requireFileLanguages } from "./languages.js";

/** Two columns whose words translate each other. */
interface ColumnPair {
  languages: LanguagePair;
  columns: [source: number, target: number];
}

/** Returns the column pairs of one row. They vary between rows only in long format. */
type ColumnPairSelector = (cells: string[], location: Location) => ColumnPair[];

interface TableLayout {
  selectColumnPairs: ColumnPairSelector;
  /** The index of the column of weights, or -1. */
  weightColumn: number;
  firstEntryLine: number;
}

/** The header of a table in which each row names its own languages. */
export const LONG_FORMAT_HEADER = ["from", "word", "to", "translation"];

const WORD_HEADING = /^(source|src|word|term|headword|target|tgt|trg|translation|(source|target)(word|term))$/;
const WEIGHT_HEADING = /^(weight|score)$/;
const INTEGER_CELL = /^\s*\d+\s*$/;
const WEIGHT_CELL = /^\d*[.,]?\d+(e-?\d+)?$/i;
/** The header is searched for in this many rows of two or more cells. */
const HEADER_SEARCH_ROWS = 5;

/** Returns a dictionary for each pair of languages in the table at `tableLocation`, which is `file` or a sheet of it. */
export async function readDictionaryTable(
  batches: RowBatches,
  file: DictionaryFile,
  tableLocation: FileLocation,
  startsWithHeader = false,
): Promise<Dictionary[]> {
  const dictionaries = new Map<string, { languages: LanguagePair; pairs: WordPair[] }>();
  let layout: TableLayout | undefined;
  for await (const batch of batches) {
    const rows = batch.filter(({ cells }) => isEntryLine(cells.join(" ")));
    layout ??= detectLayout(rows, file, startsWithHeader);
    if (!layout) continue;
    for (const { line, cells } of rows) {
      if (line < layout.firstEntryLine) continue;
      const location = { ...tableLocation, line };
      if (cells.length < 2) throw createEntryError(location, cells[0]);
      const weight = parseWeight(cells[layout.weightColumn], location);
      for (const { languages, columns } of layout.selectColumnPairs(cells, location)) {
        const { pairs } = dictionaries.getOrInsertComputed(languages.join(), () => ({ languages, pairs: [] }));
        const [sources, targets] = columns.map((column) => splitSynonyms(cells[column] ?? ""));
        for (const pair of createWordPairs(sources, targets, location, weight)) pairs.push(pair);
      }
    }
  }
  return [...dictionaries.values()];
}

/** Returns undefined if no row of `batch` has a second cell, in which case they are all titles. */
function detectLayout(batch: Row[], file: DictionaryFile, startsWithHeader: boolean): TableLayout | undefined {
  const rows = batch.filter(({ cells }) => !isBlank(cells.slice(1)));
  if (rows.length === 0) return undefined;
  const isNumbered = hasRowNumbers(rows);
  for (const { line, cells } of rows.slice(0, HEADER_SEARCH_ROWS)) {
    const headings = (isNumbered ? cells.with(0, "") : cells).map((cell) => cell.trim());
    const selectColumnPairs =
      parseLongHeader(headings) ?? parseWideHeader(headings, file) ?? parseRoleHeader(headings, file);
    if (!selectColumnPairs) continue;
    const weightColumn = headings.findIndex((heading) => WEIGHT_HEADING.test(normalizeHeading(heading)));
    return { selectColumnPairs, weightColumn, firstEntryLine: line + 1 };
  }
  const entryRows = startsWithHeader ? rows.slice(1) : rows;
  return entryRows.length > 0 ? detectHeaderlessLayout(entryRows, isNumbered, file) : undefined;
}

/** Detects the row numbers that R and pandas write before the two words. The first row may be a header. */
function hasRowNumbers(rows: Row[]): boolean {
  const entryRows = rows.length > 1 ? rows.slice(1) : rows;
  return (
    entryRows.every(({ cells }) => INTEGER_CELL.test(cells[0])) &&
    entryRows.some(({ cells }) => /\p{L}/u.test(cells[2] ?? ""))
  );
}

/** Recognises `LONG_FORMAT_HEADER`, in any order. */
function parseLongHeader(headings: string[]): ColumnPairSelector | undefined {
  const names = headings.map(normalizeHeading);
  const columns = LONG_FORMAT_HEADER.map((name) => names.indexOf(name));
  if (columns.includes(-1)) return undefined;
  const [sourceLangColumn, sourceColumn, targetLangColumn, targetColumn] = columns;
  return (cells, location) => {
    const sourceLang = resolveLanguage(cells[sourceLangColumn], location);
    const targetLang = resolveLanguage(cells[targetLangColumn], location);
    return [{ languages: [sourceLang, targetLang], columns: [sourceColumn, targetColumn] }];
  };
}

/** Recognises a header of languages, such as `en,de,es`. Every two of its columns form a dictionary. */
function parseWideHeader(headings: string[], file: DictionaryFile): ColumnPairSelector | undefined {
  const languageColumns = findLanguageColumns(headings)
    .filter(({ baseName }) => !baseName || WORD_HEADING.test(baseName))
    .map(({ heading, lang }) => ({ lang, index: headings.indexOf(heading) }));
  const languages = new Set(languageColumns.map(({ lang }) => lang));
  // An entry may consist of language names, such as "it" and "es", or "Afrikaans" twice. So a header must have
  // distinct languages, and include any that the path gives.
  if (languages.size < 2 || findFileLanguages(file)?.some((lang) => !languages.has(lang))) return undefined;

  const selectedColumns = languageColumns.filter(({ lang }) => file.declaredLanguages?.includes(lang) ?? true);
  const columnPairs = listPairs(selectedColumns)
    .filter(([source, target]) => source.lang !== target.lang)
    .map(
      ([source, target]): ColumnPair => ({
        languages: [source.lang, target.lang],
        columns: [source.index, target.index],
      }),
    );
  return () => columnPairs;
}

/** Recognises a header such as `source,target`, which leaves the languages to the path. */
function parseRoleHeader(headings: string[], file: DictionaryFile): ColumnPairSelector | undefined {
  const names = headings.map(normalizeHeading);
  const wordColumns = [...names.keys()].filter((column) => WORD_HEADING.test(names[column]));
  if (new Set(wordColumns.map((column) => names[column])).size < 2) return undefined;
  return createFixedSelector(file, wordColumns[0], wordColumns[1]);
}

/** Without a header, the columns are a word, its translation, and optionally a weight. */
function detectHeaderlessLayout(rows: Row[], isNumbered: boolean, file: DictionaryFile): TableLayout {
  // Above numbered rows, a row without a number is a generated header, such as R's V1, V2.
  const { line, cells } = rows[isNumbered && !INTEGER_CELL.test(rows[0].cells[0]) ? 1 : 0];
  // In a sheet, the table may start in any column.
  const firstFilledColumn = cells.findIndex((cell) => cell.trim());
  const isIndented = rows.every((row) => isBlank(row.cells.slice(0, firstFilledColumn)));
  const sourceColumn = isNumbered ? 1 : isIndented ? firstFilledColumn : 0;
  const hasWeights = WEIGHT_CELL.test(cells[sourceColumn + 2]?.trim() ?? "");
  return {
    selectColumnPairs: createFixedSelector(file, sourceColumn, sourceColumn + 1),
    weightColumn: hasWeights ? sourceColumn + 2 : -1,
    firstEntryLine: line,
  };
}

function createFixedSelector(file: DictionaryFile, sourceColumn: number, targetColumn: number): ColumnPairSelector {
  const columnPair: ColumnPair = { languages: requireFileLanguages(file), columns: [sourceColumn, targetColumn] };
  return () => [columnPair];
}
