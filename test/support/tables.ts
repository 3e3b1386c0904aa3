import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";
import { fromJsonLines } from "./files.ts";

/** An independent reader for each table format. Each returns an object for each row. */
export const TABLE_READERS = {
  csv: (path) => parse(readFileSync(path), { bom: true, columns: true }),
  jsonl: (path) => fromJsonLines(readFileSync(path, "utf8")),
  parquet: async (path) => parquetReadObjects({ file: await asyncBufferFromFile(path) }),
};
