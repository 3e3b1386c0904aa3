// Reads Parquet files, one row group at a time, as records whose values are those of JSON.
import type { FileMetaData, ParquetParsers, SchemaTree } from "hyparquet";
import { CrosstopicError } from "../../core/errors.js";
import { requireHeap } from "../../core/memory.js";
import { isRecord } from "../../core/schema.js";
import { createFileLocation, type InputFile, openRandomAccess, readSignature } from "./bytes.js";
import type { Row, Sheet } from "./csv.js";
import { findRangeIndex, readTimeZones } from "./parquet-metadata.js";
import { selectParser, toJsonValue } from "./parquet-values.js";
import { PARQUET_SIGNATURE } from "./signatures.js";
import type { LocatedRecord } from "./text.js";

type ParquetRecord = LocatedRecord<Record<string, unknown>>;

const ROWS_PER_BATCH = 1024;
/** The heap that a decoded value needs, besides its text. */
const HEAP_BYTES_PER_VALUE = 32;
/** pandas stores the row numbers of a filtered table under such a name. */
const PANDAS_INDEX_COLUMN = /^__index_level_\d+__$/;

export async function isParquet(file: InputFile): Promise<boolean> {
  return PARQUET_SIGNATURE.test(await readSignature(file));
}

/** Yields the rows of `file` in batches. The `line` of a location is the row number, from 1. */
export async function* readParquetRecords(file: InputFile): AsyncGenerator<ParquetRecord[]> {
  const { compressors, parquetMetadataAsync, parquetRead, parquetSchema } = await import("./parquet-decoder.js");
  const { path } = createFileLocation(file);
  await using source = await openRandomAccess(file);
  try {
    const metadata = await parquetMetadataAsync(source, { geoparquet: false });
    const toRecord = createRecordConverter(metadata, parquetSchema(metadata));
    const options = { file: source, compressors, utf8: false, parsers: { selectParser } as Partial<ParquetParsers> };

    let line = 0;
    for (const group of metadata.row_groups) {
      if (group.columns.some(({ meta_data }) => meta_data && !(meta_data.num_values >= group.num_rows))) {
        throw new Error("a row group has an invalid row count");
      }
      requireHeap(estimateHeapBytes(group), `A row group of ${path}`);
      let rows: unknown[][] = [];
      const onComplete = (groupRows: unknown[][]) => {
        rows = groupRows;
      };
      const groupMetadata = { ...metadata, row_groups: [group], num_rows: group.num_rows };
      await parquetRead({ ...options, metadata: groupMetadata, onComplete });
      for (let start = 0; start < rows.length; start += ROWS_PER_BATCH) {
        const batch = rows.slice(start, start + ROWS_PER_BATCH);
        yield batch.map((values) => ({ record: toRecord(values, line), location: { path, line: ++line } }));
      }
    }
  } catch (cause) {
    if (cause instanceof CrosstopicError) throw cause;
    const problem = `this is not a Parquet file, or it is corrupt or unsupported (${(cause as Error).message}).`;
    throw new CrosstopicError("BAD_INPUT", `${problem} Save it again, or as JSON Lines.`, {
      location: { path },
      cause,
    });
  }
}

function createRecordConverter(metadata: FileMetaData, schema: SchemaTree) {
  const timeZones = readTimeZones(metadata);
  const range = findRangeIndex(metadata);
  const columns = schema.children
    .map(({ element: { name } }, index) => ({ name, index, timeZone: timeZones.get(name) }))
    .filter(({ name }) => !PANDAS_INDEX_COLUMN.test(name));
  return (values: unknown[], rowIndex: number): Record<string, unknown> => {
    if (values.includes(undefined)) throw new Error("a column has fewer values than there are rows");
    const fields = columns.map(({ name, index, timeZone }) => [name, toJsonValue(values[index], timeZone)]);
    if (range) fields.unshift([range.name, range.start + rowIndex * range.step]);
    return Object.fromEntries(fields);
  };
}

/** Returns `file` as cells of text below a header. A field of a struct is a column such as `translation.en`. */
export async function readParquetSheet(file: InputFile): Promise<Sheet> {
  const columnsByHeading = new Map<string, number>();
  const rows: Row[] = [];
  for await (const records of readParquetRecords(file)) {
    for (const { record, location } of records) {
      const cells: string[] = [];
      for (const [heading, cell] of flattenRecord(record)) {
        cells[columnsByHeading.getOrInsert(heading, columnsByHeading.size)] = cell;
      }
      rows.push({ line: location.line ?? 0, cells });
    }
  }
  const headings = [...columnsByHeading.keys()];
  for (const row of rows) row.cells = headings.map((_, column) => row.cells[column] ?? "");
  return { rows: [{ line: 0, cells: headings }, ...rows], startsWithHeader: true };
}

function flattenRecord(record: Record<string, unknown>, prefix = ""): [heading: string, cell: string][] {
  return Object.entries(record).flatMap(([key, value]) => {
    if (isRecord(value)) return flattenRecord(value, `${prefix}${key}.`);
    return [[prefix + key, Array.isArray(value) ? value.join("; ") : String(value ?? "")]];
  });
}

function estimateHeapBytes({ columns, num_rows }: FileMetaData["row_groups"][number]): number {
  return columns.reduce((byteCount, { meta_data }) => {
    const valueCount = Math.max(Number(meta_data?.num_values ?? 0), Number(num_rows));
    return byteCount + Number(meta_data?.total_uncompressed_size ?? 0) + HEAP_BYTES_PER_VALUE * valueCount;
  }, 0);
}
