// The binary formats of tables, workbooks and Parquet, as sheets of text cells.
import type { InputFile } from "./bytes.js";
import type { Sheet } from "./csv.js";
import { isParquet, readParquetSheet } from "./parquet.js";
import { isWorkbook, readWorkbook } from "./xlsx.js";

export async function isBinaryTable(file: InputFile): Promise<boolean> {
  return (await isWorkbook(file)) || isParquet(file);
}

/** Returns the sheets of a workbook, without hidden ones unless `isRequested`, or the one sheet of a Parquet file. */
export async function readSheets(file: InputFile, isRequested?: (name: string) => boolean): Promise<Sheet[]> {
  return (await isParquet(file)) ? [await readParquetSheet(file)] : readWorkbook(file, isRequested);
}
