// What writers store about a Parquet table outside its columns: time zones, pandas's index, and Hive's partitions.
import { dirname, sep } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import type { FileMetaData } from "hyparquet";
import { parseJson } from "./json.js";

/** The `Timestamp` member of the union `Type`, in Arrow's Schema.fbs. */
const ARROW_TIMESTAMP_TYPE = 10;
const NULL_PARTITION_VALUE = "__HIVE_DEFAULT_PARTITION__";

/** An index of evenly spaced integers, of which pandas stores no column. */
interface RangeIndex {
  kind: string;
  name: string;
  start: number;
  stop: number;
  step: number;
}

interface PandasMetadata {
  /** An item is the name of a column, unless the index is a range. */
  index_columns?: (string | RangeIndex)[];
}

function findValue(metadata: FileMetaData, name: string): string | undefined {
  return metadata.key_value_metadata?.find(({ key }) => key === name)?.value;
}

/** Returns the index of a pandas table, if it is a range and has a name, as after `set_index("id")`. */
export function findRangeIndex(metadata: FileMetaData): RangeIndex | undefined {
  const [index] = (parseJson(findValue(metadata, "pandas") ?? "{}") as PandasMetadata).index_columns ?? [];
  if (typeof index !== "object" || index.kind !== "range" || typeof index.name !== "string") return undefined;
  // The metadata is stale if the table was filtered or split after it left pandas.
  return Math.ceil((index.stop - index.start) / index.step) === Number(metadata.num_rows) ? index : undefined;
}

/**
 * Returns the time zone of each top-level column that has one. Parquet stores only the instant. pyarrow, pandas and
 * Polars keep the zone in an Arrow schema, which is a FlatBuffers message.
 */
export function readTimeZones(metadata: FileMetaData): Map<string, string> {
  const timeZones = new Map<string, string>();
  const bytes = Buffer.from(findValue(metadata, "ARROW:schema") ?? "", "base64");
  if (bytes.length === 0) return timeZones;

  const dereference = (offset: number) => offset + bytes.readUInt32LE(offset);
  /** Returns the offset of a table's field, or 0 if it is absent. */
  const findField = (table: number, fieldIndex: number) => {
    const vtable = table - bytes.readInt32LE(table);
    const entry = 4 + 2 * fieldIndex;
    const offset = entry < bytes.readUInt16LE(vtable) ? bytes.readUInt16LE(vtable + entry) : 0;
    return offset && table + offset;
  };
  const getChild = (table: number, fieldIndex: number) => dereference(findField(table, fieldIndex));
  const readString = (table: number, fieldIndex: number) => {
    if (!findField(table, fieldIndex)) return "";
    const start = getChild(table, fieldIndex) + 4;
    return bytes.toString("utf8", start, start + bytes.readUInt32LE(start - 4));
  };

  // The message follows its length, which since Arrow 0.15 follows a marker.
  const message = dereference(bytes.readInt32LE(0) === -1 ? 8 : 4);
  const columns = getChild(getChild(message, 2), 1);
  for (let index = 0; index < bytes.readUInt32LE(columns); index++) {
    const column = dereference(columns + 4 + 4 * index);
    if (bytes[findField(column, 2)] !== ARROW_TIMESTAMP_TYPE) continue;
    const timeZone = readString(getChild(column, 3), 1);
    if (timeZone && timeZone !== "UTC") timeZones.set(readString(column, 0), timeZone);
  }
  return timeZones;
}

/** Returns the columns of a partitioned dataset, which only the directories of `lang=de/year=2025/0.parquet` hold. */
export function parsePartitions(path: string): Record<string, string | null> {
  const matches = dirname(path)
    .replaceAll(sep, "/")
    .split("/")
    .map((name) => /^([^=]+)=(.*)$/s.exec(name));
  const partitions = matches.slice(matches.lastIndexOf(null) + 1).filter((match) => match !== null);
  return Object.fromEntries(
    partitions.map(([, name, value]) => [
      unescapeUrl(name),
      value === NULL_PARTITION_VALUE ? null : unescapeUrl(value),
    ]),
  );
}
