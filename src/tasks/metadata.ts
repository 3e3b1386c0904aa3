// Checks that metadata can be written as JSON without loss.
import { createInputError } from "../core/errors.js";
import { formatValue } from "../core/format.js";
import type { Location } from "../core/location.js";
import { isWithinDepthLimit } from "../core/schema.js";

/**
 * Throws if `metadata` has a value that JSON would drop, or replace with `{}` or `null`. A BigInt is accepted, because
 * it is written as a string. So is `undefined`, which denotes a missing value.
 */
export function checkMetadata(metadata: Record<string, unknown>, location: Location): void {
  if (!isWithinDepthLimit({ metadata })) {
    throw createInputError(location, "the metadata of this document is circular or nested too deeply.");
  }
  for (const name of Object.keys(metadata)) checkValue(metadata[name], name, location);
}

function checkValue(value: unknown, path: string, location: Location): void {
  const jsonValue = applyToJson(value);
  if (jsonValue === undefined || isJsonScalar(jsonValue)) return;
  if (!Array.isArray(jsonValue) && !hasSerializableFields(jsonValue)) {
    const problem = `the metadata field ${formatValue(path)} is ${formatValueType(jsonValue)}, which JSON cannot represent.`;
    const hint = "Convert it to a string, finite number, boolean, null, Date, array or plain object, or omit it.";
    throw createInputError(location, `${problem} ${hint}`);
  }
  for (const [key, item] of Object.entries(jsonValue)) checkValue(item, `${path}.${key}`, location);
}

/** Returns `value.toJSON()` if there is such a method, and otherwise `value`. An invalid Date is returned unchanged. */
export function applyToJson(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (!("toJSON" in value) || typeof value.toJSON !== "function") return value;
  return value.toJSON() ?? value;
}

/** Returns true for a string, finite number, BigInt, boolean or null. */
export function isJsonScalar(value: unknown): boolean {
  const type = typeof value;
  return type === "string" || type === "boolean" || type === "bigint" || value === null || Number.isFinite(value);
}

/** Returns true for an object literal of any realm, or an object without a prototype. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Returns true for a plain object, or an instance of a user-defined class with public fields. */
function hasSerializableFields(value: unknown): value is object {
  if (isPlainObject(value)) return true;
  return Object.prototype.toString.call(value) === "[object Object]" && Object.keys(value as object).length > 0;
}

/** Like `formatValue`, but names the type of a value whose JSON would be misleading, such as `{}` for a Set. */
export function formatValueType(value: unknown): string {
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (typeof value !== "object" || value === null || isPlainObject(value)) return formatValue(value);
  if (value instanceof Date && Number.isNaN(value.getTime())) return "an invalid Date";
  return Array.isArray(value) ? "an array" : `an instance of ${value.constructor?.name || "a class"}`;
}
