// Parses CSV and TSV files into rows of cells.
import { pipeline, Readable } from "node:stream";
import type { Options } from "csv-parse";
import { createInputError } from "../../core/errors.js";
import { createLimitError, LIMITS } from "../../core/limits.js";
import { createFileLocation } from "./bytes.js";
import { countLineBreaks, readHead, readText, type TextFile } from "./text.js";

export interface Row {
  /** The line number at which the row starts, from 1. */
  line: number;
  cells: string[];
  /** In a workbook, the first line with which a cell of this row is merged. */
  mergedFromLine?: number;
}

/** A sheet of a workbook, or the whole of a Parquet file. */
export interface Sheet {
  /** Absent for Parquet. */
  name?: string;
  rows: Row[];
  /** True if the format guarantees that the first row is the header. */
  startsWithHeader?: boolean;
}

/** Rows in batches: streamed from a text file, or held in memory for a workbook. */
export type RowBatches = AsyncIterable<Row[]> | Iterable<Row[]>;

/** The first rows of a file, as parsed with one candidate delimiter. */
export interface DelimiterSample {
  delimiter: string;
  rows: string[][];
}

/** The number of leading rows that are searched for a header, which may follow titles and notes. */
export const SAMPLE_ROW_COUNT = 50;

const DELIMITERS = [",", ";", "\t", "|"];
const LENIENT_OPTIONS: Options = { relax_column_count: true, record_delimiter: ["\r\n", "\n", "\r"] };
/** Delimiters beyond the column limit are read as text, so that they count towards `max_record_size`. */
const LIMIT_OPTIONS: Options = {
  max_record_size: LIMITS.characters.max,
  ignore_last_delimiters: LIMITS.columns.max + 1,
};

export function isBlank(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
}

/** Parses the first `SAMPLE_ROW_COUNT` rows of `file` once with each of `DELIMITERS`. */
export async function sampleDelimiters(file: TextFile): Promise<DelimiterSample[]> {
  const { parse } = await import("csv-parse/sync");
  const head = await readHead(file);
  const options = { ...LENIENT_OPTIONS, relax_quotes: true, skip_records_with_error: true, to: SAMPLE_ROW_COUNT };
  return DELIMITERS.map((delimiter) => ({ delimiter, rows: parse(head, { ...options, delimiter }) }));
}

/** Yields the rows of `file` in batches, including blank rows. */
export async function* readRows(file: TextFile, delimiter: string): AsyncGenerator<Row[]> {
  const isQuoted = delimiter !== "\t" || (await isQuotedTsv(file));
  yield* parseRows(file, { delimiter, quote: isQuoted ? '"' : false, relax_quotes: true });
}

/**
 * Spreadsheets quote the cells of a TSV file. Most other programs do not, and parsing their quotation marks as
 * syntax would merge rows. The file counts as quoted if all of it parses strictly, and no cell then contains what
 * looks like the start of another row.
 */
async function isQuotedTsv(file: TextFile): Promise<boolean> {
  if (!(await hasCellStartingWithQuote(file))) return false;
  try {
    for await (const rows of parseRows(file, { delimiter: "\t" })) {
      if (rows.some(({ cells }) => cells.some((cell) => /[\r\n][^\r\n\t]*\t/.test(cell)))) return false;
    }
    return true;
  } catch {
    return false;
  }
}

async function hasCellStartingWithQuote(file: TextFile): Promise<boolean> {
  let previousCharacter = "\n";
  for await (const text of readText(file)) {
    if (/[\t\r\n]"/.test(previousCharacter + text)) return true;
    previousCharacter = text.slice(-1);
  }
  return false;
}

async function* parseRows(file: TextFile, dialect: Options): AsyncGenerator<Row[]> {
  const { CsvError, parse } = await import("csv-parse");
  const options = { ...LENIENT_OPTIONS, ...dialect, ...LIMIT_OPTIONS };
  // The callback is empty because errors also reach the iterator.
  const parser = pipeline(Readable.from(readText(file)), parse(options), () => {});
  const rows: Row[] = [];
  let line = 1;
  try {
    for await (const cells of parser as AsyncIterable<string[]>) {
      if (cells.length > LIMITS.columns.max) throw createLimitError("columns", createFileLocation(file, line));
      rows.push({ line, cells });
      line += cells.reduce((lineCount, cell) => lineCount + countLineBreaks(cell), 1);
      if (parser.readableLength === 0) yield rows.splice(0);
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const location = createFileLocation(file, line);
    if (error.code === "CSV_MAX_RECORD_SIZE") throw createLimitError("characters", location);
    throw createInputError(location, 'a quoted cell is never closed. Write a quotation mark inside a cell as "".');
  }
  yield rows;
}
