// Converts the values of Parquet's types to those of JSON.
import { isUtf8 } from "node:buffer";
import type { SchemaElement } from "hyparquet";
import { parseJson, toJsonInteger } from "./json.js";

/** A value of one of Parquet's physical types. */
type StoredValue = number | bigint | Uint8Array;

const MILLISECONDS_PER_DAY = 86_400_000;
const UNITS_PER_SECOND = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };
/** A decimal with this many significant digits survives storage as a 32-bit float, and one with 9 identifies it. */
const FLOAT_PRECISIONS = [6, 7, 8, 9];

/** Returns a parser for the column `element`, if hyparquet would round its values, reject them or leave them encoded. */
export function selectParser(element: SchemaElement): ((value: StoredValue) => unknown) | undefined {
  const { type, converted_type: convertedType, logical_type: logicalType } = element;
  if (logicalType?.type === "DECIMAL") return (value) => parseDecimal(value, logicalType.scale);
  if (logicalType?.type === "TIME") return (value) => formatTime(Number(value) / UNITS_PER_SECOND[logicalType.unit]);
  switch (logicalType?.type ?? convertedType) {
    case "DECIMAL":
      return (value) => parseDecimal(value, element.scale ?? 0);
    case "DATE":
      return (days) => new Date(Number(days) * MILLISECONDS_PER_DAY).toJSON()?.replace(/T.*/, "") ?? null;
    case "JSON":
      return (bytes) => parseJson(new TextDecoder().decode(bytes as Uint8Array));
    case "INTERVAL":
      return (bytes) => formatInterval(Buffer.from(bytes as Uint8Array));
    case "BSON":
      return () => null;
  }
  return type === "FLOAT" ? (value) => shortenFloat(Number(value)) : undefined;
}

/**
 * A timestamp becomes an ISO 8601 string in `timeZone`, by default UTC. NaN, infinity and bytes that are not text, such
 * as an image, become null.
 */
export function toJsonValue(value: unknown, timeZone?: string): unknown {
  if (typeof value === "bigint") return toJsonInteger(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value !== "object" || value === null) return value ?? null;
  if (value instanceof Date) return timeZone && value.toJSON() ? formatLocalTime(value, timeZone) : value.toJSON();
  if (value instanceof Uint8Array) return isUtf8(value) ? Buffer.from(value).toString() : null;
  if (Array.isArray(value)) return value.map((item) => toJsonValue(item));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toJsonValue(item)]));
}

/** Spark and databases store ids as decimals, so one without a fraction keeps every digit. */
function parseDecimal(value: StoredValue, scale: number): number | bigint {
  const digits = value instanceof Uint8Array ? BigInt.asIntN(8 * value.length, BigInt(`0x0${value.toHex()}`)) : value;
  const text = String(digits);
  const isInteger = scale === 0 || (text.length > scale && text.endsWith("0".repeat(scale)));
  return isInteger ? BigInt(text.slice(0, text.length - scale)) : Number(`${text}e${-scale}`);
}

function formatLocalTime(date: Date, timeZone: string): string {
  const time = Temporal.Instant.fromEpochMilliseconds(date.getTime());
  return time.toString({ timeZone, smallestUnit: "millisecond" });
}

function formatTime(seconds: number): string {
  return new Date(Math.round(1000 * seconds)).toISOString().slice(11, -1);
}

function formatInterval(bytes: Buffer): string {
  const [months, days, milliseconds] = [0, 4, 8].map((offset) => bytes.readUInt32LE(offset));
  return `P${months}M${days}DT${milliseconds / 1000}S`;
}

/** Returns 0.1 for the 32-bit float 0.10000000149011612. */
function shortenFloat(value: number): number {
  for (const precision of FLOAT_PRECISIONS) {
    const rounded = Number(value.toPrecision(precision));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}
