// Building blocks for the valibot schemas of options, specs and stored JSON. Stored JSON needs validation too: a
// checksum shows that a file is as it was written, not that crosstopic wrote it.
import * as v from "valibot";
import { formatValue } from "./format.js";

/** Deeper values would overflow the stack of the code that copies or prints them. */
const MAX_DEPTH = 200;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns false for a value that is circular or nested more than `MAX_DEPTH` levels deep. */
export function isWithinDepthLimit(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth < MAX_DEPTH && Object.values(value).every((item) => isWithinDepthLimit(item, depth + 1));
}

export function numberInRange(min: number, max: number): v.GenericSchema<number> {
  return v.pipe(v.number(), v.minValue(min), v.maxValue(max));
}

export function integerInRange(min: number, max: number): v.GenericSchema<number> {
  return v.pipe(numberInRange(min, max), v.integer());
}

export const UINT32 = integerInRange(0, 2 ** 32 - 1);
export const NON_EMPTY_STRING = v.pipe(v.string(), v.nonEmpty());

/** An array without repeated items. */
export function uniqueArray<Item>(item: v.GenericSchema<Item>): v.GenericSchema<Item[]> {
  return v.pipe(
    v.array(item),
    v.check((items) => new Set(items).size === items.length, "expected no repeated items"),
  );
}

/**
 * An object that is passed through as it is, such as a document's metadata. Unlike `v.record`, it keeps keys such as
 * `constructor`, and rejects arrays.
 */
export function opaqueRecord<Value = Record<string, unknown>>(): v.GenericSchema<Value> {
  return v.custom<Value>(
    (value) => isRecord(value) && isWithinDepthLimit(value),
    `expected an object at most ${MAX_DEPTH} levels deep`,
  );
}

/** Returns text such as `"priors.alpha.3" is -1, expected >=0`. */
export function formatIssue(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue);
  const subject = path === null ? "the value" : `"${path}"`;
  if (issue.input === undefined) return `${subject} is missing`;
  const hasExpectation = issue.expected !== null && issue.type !== "custom";
  const expectation = hasExpectation ? `expected ${issue.expected}` : issue.message;
  return `${subject} is ${formatValue(issue.input)}, ${expectation}`;
}
