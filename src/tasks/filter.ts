// The `languages` and `where` options, which filter documents. An unsupported filter is an error, because ignoring it
// could return documents that the caller meant to exclude.
import { types } from "node:util";
import * as v from "valibot";
import { type CrosstopicError, createOptionError } from "../core/errors.js";
import { formatOption, formatValue } from "../core/format.js";
import { list, type Option } from "../core/options.js";
import { isRecord } from "../core/schema.js";
import { type DocumentInput, normalizeIdentifier } from "../input/corpus/document.js";
import { getPathValue } from "../input/field-paths.js";
import { getDocumentField, normalizeHeading } from "../input/headings.js";
import { applyToJson, formatValueType, isJsonScalar, isPlainObject } from "./metadata.js";
import { RangeMatcher } from "./range.js";
import type { Indexed } from "./stored-document.js";

/** A filter on documents of type `Input`: the required values or {@link Range} by field name, or a predicate. */
export type Where<Input = DocumentInput> = Record<string, unknown> | ((document: Indexed<Input>) => unknown);

/** A validated `where` option. */
export interface Predicate {
  test(document: Indexed): boolean;
  /** Throws if a range could be compared with none of the values that `test` has seen. */
  assertComparable(): void;
  /** Equal for equal objects of conditions. A function has none, because its results may change. */
  cacheKey?: string;
}

export const WHERE_OPTION: Option<Where> = {
  expected: "an object of values by field, or a function",
  schema: v.union([v.custom(isRecord), v.function()]),
};

/** An ISO 8601 date, or a time with a UTC offset. A time without an offset would depend on the system's time zone. */
const ISO_DATE_PATTERN = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

export function createLanguagesOption(help: string): Option<string | readonly string[]> {
  return {
    ...list(help),
    expected: "a language or a list of languages",
    schema: v.union([v.string(), v.array(v.string())]),
  };
}

export function createPredicate(where: Where): Predicate {
  if (typeof where !== "function") return createFieldPredicate(where);
  return { test: wrapFunction(where), assertComparable: () => {} };
}

/**
 * Returns a function that checks each result of `where`. An object is rejected because it is always truthy, even an
 * empty array or a promise of `false`. The exception is a regular expression match, which is null if it fails.
 */
function wrapFunction(where: (document: Indexed) => unknown): Predicate["test"] {
  if (types.isAsyncFunction(where)) throw createAsyncFilterError();
  return (document) => {
    const result = where(document);
    if (result === null || (typeof result !== "object" && typeof result !== "function")) return Boolean(result);
    if (Array.isArray(result) && "index" in result) return true;
    if (types.isPromise(result)) {
      // An unhandled rejection would terminate the process.
      result.catch(() => {});
      throw createAsyncFilterError();
    }
    throw createOptionError(
      `The ${formatOption("where")} function returned ${formatValueType(result)}. Return true or false.`,
    );
  };
}

function createAsyncFilterError(): CrosstopicError {
  const hint = "Await the data that it needs before the search, and return true or false.";
  return createOptionError(`The ${formatOption("where")} function must not be async or return a promise. ${hint}`);
}

/** Returns a predicate that requires every field of `where` to match. If either value is a list, one common item is enough. */
function createFieldPredicate(where: Record<string, unknown>): Predicate {
  if (!isPlainObject(where)) {
    const expected = "a plain object of values by field, or a function";
    throw createOptionError(`The option ${formatOption("where")} must be ${expected}, not ${formatValueType(where)}.`);
  }
  if (Object.getOwnPropertySymbols(where).length > 0) {
    throw createOptionError(`The option ${formatOption("where")} has a symbol key. Use field names, or a function.`);
  }
  const ranges: { range: RangeMatcher; getValue: (document: Indexed) => unknown }[] = [];
  const conditions = Object.entries(where).map(([name, expected]) => {
    const getValue = createFieldGetter(name);
    if (!isPlainObject(applyToJson(expected))) {
      return { getValue, isAllowed: createValueMatcher(name, Array.isArray(expected) ? [...expected] : [expected]) };
    }
    const range = new RangeMatcher(name, expected as Record<string, unknown>);
    ranges.push({ range, getValue });
    return { getValue, isAllowed: (value: unknown) => range.matches(value) };
  });
  return {
    test(document) {
      // Each range records every document, so that its error does not depend on the other conditions.
      for (const { range, getValue } of ranges) range.recordValue(getValue(document));
      return conditions.every(({ getValue, isAllowed }) => {
        const value = getValue(document);
        return Array.isArray(value) ? value.some(isAllowed) : isAllowed(value);
      });
    },
    assertComparable() {
      for (const { range } of ranges) range.assertComparable();
    },
    cacheKey: JSON.stringify(where, tagValueType),
  };
}

/** A replacer for `JSON.stringify` that keeps a Date distinct from its string, and Infinity from -Infinity. */
function tagValueType(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (typeof value === "object") return value;
  return `${types.isDate(this[key]) ? "date" : typeof value} ${value}`;
}

/**
 * Returns a function that tests whether a stored value is one of `expectedValues`. Values are compared as normalized
 * strings, because a CSV file has no other type. A Date also matches any ISO 8601 string for the same instant.
 */
function createValueMatcher(name: string, expectedValues: unknown[]): (value: unknown) => boolean {
  const allowedStrings = new Set(expectedValues.map((value) => parseExpectedValue(name, value)));
  const allowedTimes = new Set(expectedValues.filter(types.isDate).map((date) => date.getTime()));
  return (fieldValue) => {
    const value = applyToJson(fieldValue);
    if (!isJsonScalar(value)) return false;
    const text = normalizeIdentifier(value);
    if (allowedStrings.has(text)) return true;
    return allowedTimes.size > 0 && ISO_DATE_PATTERN.test(text) && allowedTimes.has(Date.parse(text));
  };
}

/** Converts `value` to JSON as the index converts metadata, and returns its normalized string. */
function parseExpectedValue(name: string, value: unknown): string {
  const jsonValue = applyToJson(value);
  if (Number.isInteger(jsonValue) && !Number.isSafeInteger(jsonValue) && Math.abs(jsonValue as number) <= 2 ** 64) {
    const problem = `has the number ${jsonValue} for the field ${formatValue(name)}, which may have lost digits`;
    throw createOptionError(`The option ${formatOption("where")} ${problem}. Pass it as a BigInt or a string.`);
  }
  if (isJsonScalar(jsonValue)) return normalizeIdentifier(jsonValue);
  const problem = `The option ${formatOption("where")} has ${formatValueType(value)} for the field ${formatValue(name)}.`;
  const hint =
    value === undefined
      ? "Give the field a value, or omit it to allow any value."
      : "Use a string, finite number, boolean, null, Date, an array of them, or a range such as { $gt: 3 }. For any other condition, pass a function.";
  throw createOptionError(`${problem} ${hint}`);
}

/** Returns a function that reads the document field, metadata field or dotted path `name`, in any letter case. */
function createFieldGetter(name: string): (document: Indexed) => unknown {
  const field = getDocumentField(name);
  if (field === "id" || field === "lang" || field === "labels") return (document) => document[field];

  // Documents share a few metadata keys, so each key is normalized once.
  const cache = new Map<string, boolean>();
  const compareKey = (key: string) => normalizeHeading(key) === normalizeHeading(name);
  const matchesName = (key: string) => cache.getOrInsertComputed(key, compareKey);
  return ({ metadata = {} }) => {
    const key = Object.hasOwn(metadata, name) ? name : Object.keys(metadata).find(matchesName);
    return key === undefined ? getPathValue(metadata, name) : metadata[key];
  };
}
