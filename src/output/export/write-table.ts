// Writes a table as CSV, JSON Lines or Parquet, in constant memory.
import { iterateAsyncUntilAborted } from "../../core/cancellation.js";
import { createOptionError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { stringifyWithBigInts } from "../../core/json.js";
import { readAhead } from "../../core/read-ahead.js";
import { formatCsvLine, formatCsvLines } from "../../io/output/csv.js";
import { isStreamPath } from "../../io/output/destination.js";
import { writeText } from "../../io/output/write.js";
import { type Column, type Row, type Scalar, TableSchema } from "./schema.js";
import { Spool } from "./spool.js";

/** The file format of a table. `jsonl` is JSON Lines. */
export type TableFormat = "csv" | "jsonl" | "parquet";

export const TABLE_FORMATS = ["csv", "jsonl", "parquet"] as const satisfies TableFormat[];

export interface Table {
  /** The columns that are written even if the table has no rows. Rows may add others. */
  columns: readonly string[];
  batches: AsyncIterable<Row[]> | Iterable<Row[]>;
}

/** Returns the format that the extension of `path` implies. `.gz` may follow the extension of a text format. */
export function inferTableFormat(path: string): TableFormat {
  if (/\.csv(\.gz)?$/i.test(path) || isStreamPath(path)) return "csv";
  if (/\.(jsonl|ndjson)(\.gz)?$/i.test(path)) return "jsonl";
  if (/\.parquet$/i.test(path)) return "parquet";
  throw createOptionError(`Cannot infer the format of ${formatValue(path)}. End its name in .csv, .jsonl or .parquet.`);
}

export async function writeTable(path: string, format: TableFormat, table: Table, signal?: AbortSignal): Promise<void> {
  const batches = iterateAsyncUntilAborted(signal, table.batches);
  if (format === "jsonl") return writeText(path, encodeJsonLines(batches));

  // CSV and Parquet need the schema first, but the last row may still add a column. So the first pass infers the schema
  // and spools the rows, and the second pass encodes them.
  const schema = new TableSchema(table.columns);
  await using spool = await Spool.open<Scalar[][]>();
  for await (const rows of batches) await spool.append(rows.map((row) => schema.encodeRow(row)));

  async function* readSpooledBatches(): AsyncGenerator<Scalar[][]> {
    for await (const rows of iterateAsyncUntilAborted(signal, readAhead(spool.readAll())))
      yield rows.map((row) => schema.decodeRow(row));
  }
  const encode = format === "csv" ? encodeCsv : (await import("./parquet.js")).encodeParquet;
  await writeText(path, encode(schema.columns, readSpooledBatches()));
}

/** Builds each line from its pairs, because an object would move an integer-like key such as `2025` to the front. */
async function* encodeJsonLines(batches: Table["batches"]): AsyncGenerator<string> {
  const encodeValue = (value: unknown) =>
    typeof value === "bigint" || typeof value === "object"
      ? stringifyWithBigInts(value)
      : (JSON.stringify(value) ?? "null");
  const encodeKey = (name: string) => `${JSON.stringify(name)}:`;
  for await (const rows of batches) {
    const keyCache = new Map<string, string>();
    const encodeProperty = ([name, value]: Row[number]) =>
      keyCache.getOrInsertComputed(name, encodeKey) + encodeValue(value);
    yield rows.map((row) => `{${row.map(encodeProperty).join(",")}}\n`).join("");
  }
}

async function* encodeCsv(columns: Column[], batches: AsyncIterable<Scalar[][]>): AsyncGenerator<string> {
  const toCell = (value: Scalar) => (typeof value === "boolean" ? String(value) : (value ?? undefined));
  const header = columns.map(({ name }) => name);
  yield* formatCsvLines(header, []);
  for await (const rows of batches) yield rows.map((row) => formatCsvLine(row.map(toCell))).join("");
}
