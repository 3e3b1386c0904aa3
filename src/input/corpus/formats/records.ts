// Reads documents from records with named fields: JSON objects, and the rows of tables and Parquet files.
import { createOptionError } from "../../../core/errors.js";
import { formatOption, formatValue } from "../../../core/format.js";
import type { Location } from "../../../core/location.js";
import { createFileLocation } from "../../../io/readers/bytes.js";
import { readJsonRecords } from "../../../io/readers/json.js";
import { readParquetRecords } from "../../../io/readers/parquet.js";
import { parsePartitions } from "../../../io/readers/parquet-metadata.js";
import { splitFileName } from "../../../io/readers/paths.js";
import { formatHeadings, readTables, type Table } from "../../../io/readers/table.js";
import type { LocatedRecord } from "../../../io/readers/text.js";
import { clearMissingValue, parseIdCell, parseListCell, stripZeroFraction } from "../../cells.js";
import { findHeading, isDocumentField, normalizeHeading } from "../../headings.js";
import { findStandardLanguageCode } from "../../languages/codes.js";
import type { ColumnMapper } from "../column-mapper.js";
import { createDocumentEntry, type DocumentEntry, type RawDocument } from "../document.js";
import { type CorpusFile, createLinkedEntries, generateId, type ReadContext } from "./corpus-file.js";
import { addLanguageFromUrl } from "./wikiextractor.js";

/** The format-specific conversions of a record's values. */
interface RecordParser {
  /** Converts the value of each text column, before the columns are joined. */
  parseText?: (value: unknown) => unknown;
  parseFields: (raw: RawDocument, location: Location) => RawDocument;
}

/** Format detection looks for a header in this many lines. */
const HEADER_SEARCH_LINES = 6;
/** During format detection, a longer cell is prose and not a heading. */
const MAX_HEADING_LENGTH = 40;

const CELL_PARSER: RecordParser = { parseText: (cell) => clearMissingValue(String(cell)), parseFields: parseCells };

export function readJsonDocuments(file: CorpusFile, { columnMapper }: ReadContext): AsyncGenerator<DocumentEntry[]> {
  const batches = readJsonRecords(file, (key) => columnMapper.isRecordKey(key));
  return convertRecords(batches, file, columnMapper, { parseFields: (raw) => addLanguageFromUrl(raw, file.language) });
}

export function readParquetDocuments(file: CorpusFile, { columnMapper }: ReadContext): AsyncGenerator<DocumentEntry[]> {
  return convertRecords(readPartitionRecords(file), file, columnMapper, { parseFields: (raw) => raw });
}

/** Yields the rows of a Parquet file, with the columns by which its dataset is partitioned. */
async function* readPartitionRecords(file: CorpusFile): AsyncGenerator<LocatedRecord[]> {
  const partitions = parsePartitions(file.path);
  if (Object.keys(partitions).length === 0) return yield* readParquetRecords(file);
  for await (const records of readParquetRecords(file)) {
    yield records.map(({ record, location }) => ({ record: { ...partitions, ...record }, location }));
  }
}

export async function* readTableDocuments(file: CorpusFile, context: ReadContext): AsyncGenerator<DocumentEntry[]> {
  const { columnMapper, sheets } = context;
  const isRequested = (name: string) => findHeading([...(sheets ?? [])], name) !== undefined;
  const allTables = await readTables(file, columnMapper, isRequested);
  const tables = selectSheets(allTables, file, sheets);
  const isSheetPerLanguage =
    allTables.length > 1 && allTables.every(({ sheet = "" }) => findStandardLanguageCode(sheet));
  for (const { sheet = "", batches } of tables) {
    // "New", "May" and "Sum" are language codes too, so three letters count only among other languages.
    const sheetLang = sheet && (sheet.length !== 3 || isSheetPerLanguage) ? findStandardLanguageCode(sheet) : undefined;
    const language = { ...file.language, infer: () => sheetLang ?? file.language.infer?.() };
    const idBase = tables.length > 1 ? generateId(file, sheet) : file.idBase;
    yield* convertRecords(batches, { ...file, language, idBase }, columnMapper, CELL_PARSER);
  }
}

/**
 * Returns whether `head` has a table's header. A file with an extension can only be tab-separated, as Excel's
 * "Unicode Text" is. One without, such as standard input, may have any delimiter or a single column.
 */
export function looksLikeTable(head: string, file: CorpusFile, { columnMapper }: ReadContext): boolean {
  const hasExtension = splitFileName(file.path).extension !== undefined;
  const lines = head.trimStart().split(/[\r\n]+/, HEADER_SEARCH_LINES);
  return lines.some((line, index) => {
    const cells = line.split(hasExtension ? "\t" : /[\t,;|]/).map((cell) => cell.trim().replace(/^"|"$/g, ""));
    const isProse = cells.some((cell) => cell.length > MAX_HEADING_LENGTH || /[.!?]$/.test(cell));
    if (isProse || !columnMapper.matches(cells)) return false;
    // Below the first line, a header needs two standard field names.
    return index > 0 ? cells.filter(isDocumentField).length > 1 : cells.length > 1 || !hasExtension;
  });
}

/** Several sheets may be parts of a corpus or copies of it, so the user must select unless each names a language. */
function selectSheets(tables: Table[], file: CorpusFile, requestedSheets?: readonly string[]): Table[] {
  const sheetNames = tables.flatMap(({ sheet }) => sheet ?? []);
  if (sheetNames.length === 0) return tables;
  const createSheetError = (problem: string) => {
    const hint = `Choose with ${formatOption("sheets")}: ${formatHeadings(sheetNames)}.`;
    return createOptionError(`${problem} ${hint}`, createFileLocation(file));
  };
  if (requestedSheets) {
    return requestedSheets.map((name) => {
      const table = tables.find(({ sheet = "" }) => normalizeHeading(sheet) === normalizeHeading(name));
      if (table) return table;
      throw createSheetError(`no sheet ${formatValue(name)} holds documents.`);
    });
  }
  if (sheetNames.length === 1) return tables;
  if (!sheetNames.every(findStandardLanguageCode)) throw createSheetError("several sheets hold documents.");
  const { declared } = file.language;
  return tables.filter(({ sheet = "" }) => !declared || findStandardLanguageCode(sheet) === declared);
}

/** Converts the fields of a table row, which are all strings, to the types of a document. */
function parseCells(raw: RawDocument, location: Location): RawDocument {
  const { id, lang, tokens, labels } = raw as Partial<Record<string, string>>;
  return {
    text: raw.text,
    // "nan" is the code of Min Nan, not a missing value.
    lang: lang === "nan" ? lang : lang && clearMissingValue(lang),
    metadata: raw.metadata && trimValues(raw.metadata),
    id: id && parseIdCell(id, location),
    tokens: tokens === undefined ? undefined : parseListCell(tokens, /\s+/),
    labels: labels === undefined ? undefined : parseListCell(clearMissingValue(labels), /[;|]/).map(stripZeroFraction),
  };
}

function trimValues(cells: Record<string, unknown>): Record<string, string> {
  return Object.fromEntries(Object.entries(cells).map(([heading, cell]) => [heading, String(cell).trim()]));
}

async function* convertRecords(
  batches: AsyncIterable<LocatedRecord[]>,
  file: CorpusFile,
  columnMapper: ColumnMapper,
  { parseText, parseFields }: RecordParser,
): AsyncGenerator<DocumentEntry[]> {
  let recordCount = 0;
  for await (const records of batches) {
    const entries: DocumentEntry[] = [];
    for (const { record, location } of records) {
      recordCount++;
      const { rawDocuments, isWide } = columnMapper.mapRecord(record, location, parseText);
      if (isWide) {
        const translations = rawDocuments.map((raw) => parseFields(raw, location));
        entries.push(...createLinkedEntries(file, translations, generateId(file, recordCount), location));
      } else {
        entries.push(createDocumentEntry(parseFields(rawDocuments[0], location), location, file.language));
      }
    }
    yield entries;
  }
}
