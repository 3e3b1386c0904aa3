// Range conditions of the `where` option, such as `{ $gte: 3, $lt: 10 }`, on numbers and on dates.
import { types } from "node:util";
import { createOptionError } from "../core/errors.js";
import { formatOption, formatValue } from "../core/format.js";
import { isAmbiguous, parseDate } from "./analysis/date-parser.js";
import { formatValueType } from "./metadata.js";

/** A number, a `Date`, or a string with a decimal number or an ISO 8601 month, day or time. */
export type RangeBound = number | bigint | string | Date;

/** The bounds on a field of numbers or dates. A month or a day stands for all of its time in UTC. */
export interface Range {
  $gt?: RangeBound;
  $gte?: RangeBound;
  $lt?: RangeBound;
  $lte?: RangeBound;
}

/** A number, or a time in milliseconds since 1970. */
type Magnitude = number | bigint;

/** The first and the last value that a bound stands for. They differ only for a month or a day. */
interface Bound {
  kind: "number" | "date";
  first: Magnitude;
  last: Magnitude;
}

const COMPARISONS: Record<keyof Range, (value: Magnitude, bound: Bound) => boolean> = {
  $gt: (value, { last }) => value > last,
  $gte: (value, { first }) => value >= first,
  $lt: (value, { first }) => value < first,
  $lte: (value, { last }) => value <= last,
};

const DECIMAL_NUMBER = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;
/** Matches an integer that a double may round. */
const LONG_INTEGER = /^\s*[+-]?\d{16,}\s*$/;
/** Captures the day, the time of day and the UTC offset of an ISO 8601 month, day or time. */
const ISO_DATE = /^\d{4}-\d\d(?:(-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d(?::?\d\d)?)?)?)?$/;

/** Tests the values of one field against a range, and records whether they were of the kind of its bounds. */
export class RangeMatcher {
  readonly #field: string;
  readonly #kind: Bound["kind"];
  readonly #comparisons: { compare: (typeof COMPARISONS)[keyof Range]; bound: Bound }[];
  #hasComparableValue = false;
  #hasIncomparableValue = false;

  constructor(field: string, range: Record<string, unknown>) {
    this.#field = field;
    this.#comparisons = Object.entries(range).map(([operator, value]) => {
      if (!Object.hasOwn(COMPARISONS, operator)) throw this.#createOperatorError(`the key ${formatValue(operator)}`);
      return { compare: COMPARISONS[operator as keyof Range], bound: this.#requireBound(operator, value) };
    });
    if (this.#comparisons.length === 0) throw this.#createOperatorError("an object without an operator");
    this.#kind = this.#comparisons[0].bound.kind;
    if (this.#comparisons.some(({ bound }) => bound.kind !== this.#kind)) {
      throw this.#createError("a number and a date as bounds", "Use two numbers or two dates.");
    }
  }

  /** Returns false for a missing value, and for one that is not of the kind of the bounds. */
  matches(value: unknown): boolean {
    const magnitude = this.#parseValue(value);
    return magnitude !== undefined && this.#comparisons.every(({ compare, bound }) => compare(magnitude, bound));
  }

  /** Records, for `assertComparable`, whether `fieldValue` or one of its items is of the kind of the bounds. */
  recordValue(fieldValue: unknown): void {
    if (this.#hasComparableValue) return;
    for (const value of [fieldValue].flat()) {
      if (this.#parseValue(value) !== undefined) this.#hasComparableValue = true;
      else if (value !== undefined && value !== null && value !== "") this.#hasIncomparableValue = true;
    }
  }

  /** Throws if the field had values, but none of the kind of the bounds: an empty result would hide the mistake. */
  assertComparable(): void {
    if (this.#hasComparableValue || !this.#hasIncomparableValue) return;
    // The message quotes no value, because the other conditions may exclude its document.
    const found = `The field has values, but none is a ${this.#kind}.`;
    const hint = 'Write both the bounds and the values as numbers such as 3.5, or as dates such as "2025-03-31".';
    throw this.#createError(`a range of ${this.#kind}s`, `${found} ${hint}`);
  }

  #parseValue(value: unknown): Magnitude | undefined {
    return this.#kind === "number" ? parseNumber(value) : parseTime(value);
  }

  #requireBound(operator: string, value: unknown): Bound {
    const bound = parseBound(value);
    if (bound) return bound;
    const hint = 'Use a number, a Date or an ISO 8601 string such as "2025-03-31", or omit the operator.';
    throw this.#createError(`${formatValueType(value)} as ${operator}`, hint);
  }

  #createOperatorError(found: string): Error {
    const operators = Object.keys(COMPARISONS).join(", ");
    return this.#createError(found, `The operators are ${operators}. For any other condition, pass a function.`);
  }

  #createError(found: string, hint: string): Error {
    const problem = `has ${found} for the field ${formatValue(this.#field)}`;
    return createOptionError(`The option ${formatOption("where")} ${problem}. ${hint}`);
  }
}

function parseBound(value: unknown): Bound | undefined {
  const number = parseNumber(value);
  if (number !== undefined) return { kind: "number", first: number, last: number };
  const text = types.isDate(value) ? value.toJSON() : value;
  if (typeof text !== "string") return undefined;
  const first = parseIsoTime(text);
  // `Date.parse` moves 30 February into March, and `parseDate` rejects it.
  if (first === undefined || !parseDate(text.slice(0, "YYYY-MM-DD".length), [])) return undefined;
  const [, day, timeOfDay] = ISO_DATE.exec(text) ?? [];
  if (timeOfDay) return { kind: "date", first, last: first };
  const date = new Date(first);
  const end = day ? date.setUTCDate(date.getUTCDate() + 1) : date.setUTCMonth(date.getUTCMonth() + 1);
  return { kind: "date", first, last: end - 1 };
}

function parseNumber(value: unknown): Magnitude | undefined {
  if (typeof value === "string") {
    if (LONG_INTEGER.test(value)) return BigInt(value);
    return DECIMAL_NUMBER.test(value) ? Number(value) : undefined;
  }
  return typeof value === "bigint" || (typeof value === "number" && !Number.isNaN(value)) ? value : undefined;
}

/** Returns the time of a `Date` or an ISO 8601 string, or the start of a day in another unambiguous format. */
function parseTime(value: unknown): number | undefined {
  if (typeof value !== "string") return types.isDate(value) ? parseTime(value.toJSON()) : undefined;
  const time = parseIsoTime(value);
  if (time !== undefined || DECIMAL_NUMBER.test(value)) return time;
  const date = parseDate(value, []);
  return isAmbiguous(date) || !date?.month ? undefined : Date.UTC(date.year, date.month - 1, date.day ?? 1);
}

/** A time without an offset is in UTC, so that a result does not depend on the system's time zone. */
function parseIsoTime(text: string): number | undefined {
  const match = ISO_DATE.exec(text);
  if (!match) return undefined;
  const [, , timeOfDay, offset] = match;
  // `Date.parse` needs the minutes of an offset, which PostgreSQL omits.
  const suffix = timeOfDay && !offset ? "Z" : offset?.length === "+01".length ? ":00" : "";
  const time = Date.parse(text + suffix);
  return Number.isNaN(time) ? undefined : time;
}
