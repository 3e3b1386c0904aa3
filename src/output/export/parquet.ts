// A streaming Parquet encoder, which holds one row group in memory.
import { ByteWriter, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import { VERSION } from "../../core/version.js";
import type { Column, ColumnType, Scalar } from "./schema.js";

/**
 * The target size of a row group. A group is encoded synchronously, so a larger one would block the event loop.
 * Smaller groups would fill the heap: the footer needs about 2 kB for each column of each group until it is written.
 */
const CELLS_PER_ROW_GROUP = 1 << 20;
const MIN_ROWS_PER_GROUP = 1000;
const MAX_ROWS_PER_GROUP = 16_384;

/** One column of a row group. Doubles, which are most of a table, are kept off the heap, with NaN for null. */
class ColumnBuffer {
  readonly #name: string;
  readonly #type: ColumnType;
  readonly #values: Float64Array | Scalar[];

  constructor({ name, type = "STRING" }: Column, capacity: number) {
    this.#name = name;
    this.#type = type;
    this.#values = type === "DOUBLE" ? new Float64Array(capacity) : [];
  }

  set(rowIndex: number, value: Scalar): void {
    if (this.#values instanceof Float64Array) this.#values[rowIndex] = (value as number | null) ?? Number.NaN;
    else this.#values[rowIndex] = this.#type === "STRING" && value !== null ? String(value) : value;
  }

  /** Returns the first `rowCount` values in the form that hyparquet-writer takes. */
  toColumnData(rowCount: number) {
    const column = { name: this.#name, type: this.#type, nullable: true };
    const values = this.#values.slice(0, rowCount);
    if (!(values instanceof Float64Array)) return { ...column, data: values };
    const hasNulls = values.includes(Number.NaN);
    const data = hasNulls ? Array.from(values, (value) => (Number.isNaN(value) ? null : value)) : values;
    return { ...column, data, encoding: "PLAIN" as const };
  }
}

export async function* encodeParquet(
  columns: Column[],
  batches: AsyncIterable<Scalar[][]>,
): AsyncGenerator<Uint8Array> {
  const targetRowCount = Math.floor(CELLS_PER_ROW_GROUP / columns.length);
  const rowsPerGroup = Math.min(MAX_ROWS_PER_GROUP, Math.max(MIN_ROWS_PER_GROUP, targetRowCount));
  const buffers = columns.map((column) => new ColumnBuffer(column, rowsPerGroup));
  const getColumnData = (rowCount: number) => buffers.map((buffer) => buffer.toColumnData(rowCount));

  const byteWriter = new ByteWriter();
  const parquetWriter = new ParquetWriter({
    writer: byteWriter,
    schema: schemaFromColumnData({ columnData: getColumnData(0) }),
    createdBy: `crosstopic version ${VERSION}`,
  });
  const writeRowGroup = (rowCount: number) =>
    parquetWriter.write({ columnData: getColumnData(rowCount), rowGroupSize: rowCount });
  const takeBytes = () => {
    const bytes = byteWriter.getBytes().slice();
    byteWriter.index = 0;
    return bytes;
  };

  let bufferedRowCount = 0;
  for await (const batch of batches) {
    for (const row of batch) {
      for (let column = 0; column < buffers.length; column++) buffers[column].set(bufferedRowCount, row[column]);
      if (++bufferedRowCount < rowsPerGroup) continue;
      await writeRowGroup(bufferedRowCount);
      bufferedRowCount = 0;
      yield takeBytes();
    }
  }
  if (bufferedRowCount > 0) await writeRowGroup(bufferedRowCount);
  await parquetWriter.finish();
  yield takeBytes();
}
