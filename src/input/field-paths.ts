// Addresses the nested fields of a record by dotted paths, such as `user.name` or `messages.0.content`.
import { isRecord } from "../core/schema.js";
import { findHeading } from "./headings.js";

const LIST_INDEX = /^\d+$/;
/** `listPaths` descends this many levels. */
const MAX_LISTED_DEPTH = 3;

/**
 * Returns the value at `path` in `record`, whose keys match in any letter case. It is undefined if there is no such
 * field or `path` has no dot, and null below a null.
 * A name applied to a list selects that field of each item.
 */
export function getPathValue(record: Record<string, unknown>, path: string): unknown {
  return path.includes(".") ? getValue(record, path.split(".")) : undefined;
}

function getValue(value: unknown, names: string[]): unknown {
  if (names.length === 0 || value === null) return value;
  const [name, ...rest] = names;
  if (Array.isArray(value)) {
    if (LIST_INDEX.test(name)) return getValue(value[Number(name)] ?? null, rest);
    const values = value.filter(isRecord).map((item) => getValue(item, names));
    const isMissing = values.length > 0 && values.every((item) => item === undefined);
    return isMissing ? undefined : values.flatMap((item) => item ?? []);
  }
  if (!isRecord(value)) return undefined;
  const key = findHeading(Object.keys(value), name);
  return key === undefined ? undefined : getValue(value[key], rest);
}

/** Returns a copy of `record` in which the field at each of `paths` has moved to the top level, under its path. */
export function liftPaths(record: Record<string, unknown>, paths: readonly string[]): Record<string, unknown> {
  const entries = paths.map((path) => [path, getPathValue(record, path)] as const);
  const liftedEntries = entries.filter(([, value]) => value !== undefined);
  if (liftedEntries.length === 0) return record;
  const remainder = liftedEntries.reduce<unknown>((value, [path]) => omitValue(value, path.split(".")), record);
  return { ...(remainder as object), ...Object.fromEntries(liftedEntries) };
}

/** Returns `value` without the field that `names` address, or undefined if nothing else remains. */
function omitValue(value: unknown, names: string[]): unknown {
  if (names.length === 0 || value === null) return undefined;
  const [name, ...rest] = names;
  if (Array.isArray(value)) {
    const items = value.map((item, index) => {
      if (LIST_INDEX.test(name)) return (index === Number(name) ? omitValue(item, rest) : item) ?? null;
      return (isRecord(item) ? omitValue(item, names) : item) ?? null;
    });
    return items.some((item) => item !== null) ? items : undefined;
  }
  if (!isRecord(value)) return value;
  const key = findHeading(Object.keys(value), name);
  const entries = Object.entries(value)
    .map(([other, item]) => [other, other === key ? omitValue(item, rest) : item])
    .filter(([, item]) => item !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Returns the keys of `record`, with the paths of its fields in place of each key that holds an object. */
export function listPaths(record: Record<string, unknown>, depth = MAX_LISTED_DEPTH): string[] {
  return Object.entries(record).flatMap(([key, value]) => {
    const paths = isRecord(value) && depth > 1 ? listPaths(value, depth - 1) : [];
    return paths.length > 0 ? paths.map((path) => `${key}.${path}`) : key;
  });
}
