// Finds the header of a CSV, TSV or Parquet file or of each sheet of a workbook, and reads the rows below it as records.
import { createInputError } from "../../core/errors.js";
import { formatCount, formatValue } from "../../core/format.js";
import type { FileLocation } from "../../core/location.js";
import { createFileLocation } from "./bytes.js";
import { isBlank, type RowBatches, readRows, SAMPLE_ROW_COUNT, sampleDelimiters } from "./csv.js";
import { isBinaryTable, readSheets } from "./sheets.js";
import type { LocatedRecord, TextFile } from "./text.js";

/** The cells of a row by their headings. */
export type TableRecord = LocatedRecord<Record<string, string>>;

export interface Table {
  /** The name of the sheet, if the file is a workbook. */
  sheet?: string;
  batches: AsyncIterable<TableRecord[]>;
}

/** Describes the header that a reader needs, which distinguishes it from any titles and notes above it. */
export interface HeaderSpec {
  matches(headings: string[]): boolean;
  /** Returns whether a second column with this heading is an error. Other duplicates are renamed. */
  mustBeUnique(heading: string): boolean;
  /** The required headings, to follow "no column is headed" in a message. */
  expected: string;
  hint?: string;
}

/** Accepts the names of the hidden sheets to read. */
type SheetFilter = (name: string) => boolean;

/** The first rows of a sheet, or of a file as parsed with one delimiter. */
type RowSample = string[][];

/** Matches a cell that cannot be a heading: an integer, or text of 60 characters or more. */
const DATA_CELL = /^\d+$|^.{60}/s;
const MAX_LISTED_HEADINGS = 20;

/** Returns the table of `file`, or each of its sheets, that has a matching header. Throws if there is none. */
export async function readTables(file: TextFile, spec: HeaderSpec, isRequested?: SheetFilter): Promise<Table[]> {
  const { tables, samples } = await findTables(file, spec, isRequested);
  if (tables.length > 0) return tables;

  const firstRows = samples.map(
    (rows) => rows.find((cells) => countFilledCells(cells) > 1) ?? rows.find((cells) => !isBlank(cells)) ?? [],
  );
  const [widestRow = []] = firstRows.toSorted((a, b) => b.length - a.length);
  if (widestRow.length === 0) throw createInputError(createFileLocation(file), "the file is empty.");
  const problem = `no column is headed ${spec.expected}. The first row has ${formatHeadings(widestRow)}.`;
  throw createInputError(createFileLocation(file), spec.hint ? `${problem} ${spec.hint}` : problem);
}

/** Like `readTables`, but `tables` may be empty. Also returns the `samples` that were searched for the header. */
export async function findTables(
  file: TextFile,
  spec: HeaderSpec,
  isRequested?: SheetFilter,
): Promise<{ tables: Table[]; samples: RowSample[] }> {
  const fileLocation = createFileLocation(file);
  if (await isBinaryTable(file)) {
    const sheets = await readSheets(file, isRequested);
    const samples = sheets.map(({ rows }) => rows.slice(0, SAMPLE_ROW_COUNT).map(({ cells }) => cells));
    const tables = sheets.flatMap(({ name: sheet, rows }, index) => {
      const headerIndex = findHeaderIndex(samples[index], spec);
      if (headerIndex < 0) return [];
      return { sheet, batches: convertRows([rows], headerIndex, spec, { ...fileLocation, sheet }) };
    });
    return { tables, samples };
  }

  const candidates = await sampleDelimiters(file);
  const samples = candidates.map(({ rows }) => rows);
  // The right delimiter is the one that splits the header into the most columns.
  const [best] = candidates
    .flatMap(({ delimiter, rows }) => {
      const headerIndex = findHeaderIndex(rows, spec);
      return headerIndex < 0 ? [] : { delimiter, headerIndex, columnCount: rows[headerIndex].length };
    })
    .sort((a, b) => b.columnCount - a.columnCount);
  if (!best) return { tables: [], samples };
  // A table with one column has no delimiter, so its commas are text.
  const rows = readRows(file, best.columnCount > 1 ? best.delimiter : "\t");
  return { tables: [{ batches: convertRows(rows, best.headerIndex, spec, fileLocation) }], samples };
}

/** Returns `headings` as a quoted list for a message. */
export function formatHeadings(headings: readonly string[]): string {
  const list = headings.filter(Boolean).slice(0, MAX_LISTED_HEADINGS).map(formatValue).join(", ");
  return headings.length > MAX_LISTED_HEADINGS ? `${list} and more` : list || "nothing";
}

function countFilledCells(cells: string[]): number {
  return cells.filter((cell) => cell.trim() !== "").length;
}

/** Returns the index of the header row in `sample`, or -1. */
function findHeaderIndex(sample: RowSample, spec: HeaderSpec): number {
  const rows = sample.filter((cells) => !isBlank(cells));
  const matchesSpec = (cells?: string[]) => cells !== undefined && spec.matches(cells.map((cell) => cell.trim()));
  const header = rows.find((cells, index) => {
    if (!matchesSpec(cells)) return false;
    const nextRow = rows[index + 1];
    const cellCount = countFilledCells(cells);
    // A title above the header may consist of a heading, such as "Text".
    const isTitle = cellCount === 1 && matchesSpec(nextRow) && countFilledCells(nextRow) > 1;
    // A data row below an unrecognised header may have a heading, such as "text" or "en", as a value.
    const isBelowFullRow = rows.slice(0, index).some((row) => countFilledCells(row) >= cellCount);
    const isData = isBelowFullRow && (cells.some((cell) => DATA_CELL.test(cell)) || matchesSpec(nextRow));
    return !isTitle && !isData;
  });
  return header ? sample.indexOf(header) : -1;
}

/** Converts the rows below the one at `headerIndex` into records, and skips blank rows. */
async function* convertRows(
  batches: RowBatches,
  headerIndex: number,
  spec: HeaderSpec,
  { path, sheet }: FileLocation,
): AsyncGenerator<TableRecord[]> {
  let rowIndex = 0;
  let header: { line: number; headings: string[]; keys: string[] } | undefined;
  for await (const rows of batches) {
    const records: TableRecord[] = [];
    for (const { line, cells, mergedFromLine = line } of rows) {
      if (rowIndex++ < headerIndex || isBlank(cells)) continue;
      const location = sheet === undefined ? { path, line } : { path, sheet, line };
      // A row that is merged with the header holds subheadings, which replace the headings above them.
      if (!header || mergedFromLine <= header.line) {
        const headings = cells.map((cell, column) => cell.trim() || (header?.headings[column] ?? ""));
        header = { line, headings, keys: createColumnKeys(headings, spec, location) };
      } else if (!isRepeatedHeader(cells, header.headings)) {
        records.push({ record: createRecord(header.keys, cells, location), location });
      }
    }
    yield records;
  }
}

/** Concatenated files repeat their header. In a single column, a repeat cannot be told from a value. */
function isRepeatedHeader(cells: string[], headings: string[]): boolean {
  return headings.length > 1 && headings.every((heading, column) => heading === cells[column]?.trim());
}

/** Returns the record key of each column. A duplicate heading gets its column number, so that neither is lost. */
function createColumnKeys(headings: string[], spec: HeaderSpec, location: FileLocation): string[] {
  const usedKeys = new Set<string>();
  return headings.map((heading, column) => {
    const key = heading.normalize();
    const isDuplicate = key !== "" && usedKeys.has(key);
    usedKeys.add(key);
    if (!isDuplicate) return key;
    if (!spec.mustBeUnique(key)) return `${key} ${column + 1}`;
    throw createInputError(location, `two columns are headed ${formatValue(key)}. Rename one.`);
  });
}

function createRecord(keys: string[], cells: string[], location: FileLocation): Record<string, string> {
  if (!isBlank(cells.slice(keys.length)) || !isBlank(keys.slice(cells.length))) {
    // R's write.table writes row numbers without a heading for them.
    const hasRowNumber = cells.length === keys.length + 1 && cells[0] === "1";
    const hint = hasRowNumber
      ? "If R wrote the file, use row.names = FALSE. Otherwise, quote each cell that contains the delimiter."
      : "Quote each cell that contains the delimiter or a line break.";
    const problem = `${formatCount(cells.length, "cell")} where the header has ${keys.length}`;
    throw createInputError(location, `${problem}. ${hint}`);
  }
  return Object.fromEntries(keys.flatMap((key, column) => (key ? [[key, cells[column]]] : [])));
}
