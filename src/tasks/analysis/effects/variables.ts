// Reads a covariate's field from the documents, and decides whether it holds categories, numbers or dates.
import { createInputError, createOptionError } from "../../../core/errors.js";
import { formatValue } from "../../../core/format.js";
import { type CalendarDate, type DateOrder, parseDate } from "../date-parser.js";
import { guessDateColumn, MISSING_VALUE, parseDateField } from "../dates.js";
import { getPresentValues, mergeVariants } from "../levels.js";
import type { Observation } from "../observations.js";
import type { CovariateSpec } from "./formula.js";

/** `values` has an item for each observation, which is undefined if the value is missing. A date is a day number. */
export type Variable =
  { type: "category"; values: (string[] | undefined)[] } | { type: "number" | "date"; values: (number | undefined)[] };

const MILLISECONDS_PER_DAY = 86_400_000;
/** The number of distinct values that are parsed to decide whether a field holds dates. */
const DATE_SAMPLE_SIZE = 25;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** Matches a comma that cannot separate thousands. */
const DECIMAL_COMMA = /^[+-]?\d+,(\d\d?|\d{4,})$/;
/** Matches a number in any notation, such as `1,200`, `1 200,50` or `35%`. */
const NUMBER_LIKE = /^[+−-]?[\d.,'\s]+(e[+-]?\d+|%)?$/i;
/** Matches `20250331`, Unix times, and `202503`, which as a number would jump at the end of each year. */
const NUMERIC_DATE = /^(\d{8}|(19|20)\d\d(0[1-9]|1[0-2])$)/;
/** Matches `1.200`, in which the point may separate thousands. */
const GROUPED_NUMBER = /^[+-]?[1-9]\d{0,2}\.\d{3}$/;

export function readVariable(observations: Observation[], spec: CovariateSpec, dateOrder?: DateOrder): Variable {
  const { field, coding } = spec;
  const lists = observations.map((observation) => getPresentValues(observation, field));
  const isCategory =
    coding === "factor" || ["lang", "labels"].includes(field) || lists.some(({ length }) => length > 1);
  const variable = isCategory ? undefined : readOrderedVariable(observations, field, lists, dateOrder);
  if (variable) return variable;
  if (coding !== "smooth")
    return { type: "category", values: mergeVariants(lists).map((list) => (list[0] ? list : undefined)) };
  const example = formatValue(lists.find(({ length }) => length > 0)?.join("; ") ?? "");
  throw createOptionError(`s(${field}) needs numbers or dates, but "${field}" has values such as ${example}.`);
}

/** Returns undefined if the field holds neither numbers nor dates. */
function readOrderedVariable(
  observations: Observation[],
  field: string,
  lists: string[][],
  dateOrder?: DateOrder,
): Variable | undefined {
  const texts = [...new Set(lists.map(([text]) => text))].filter((text) => text && !MISSING_VALUE.test(text));
  const hasDecimalComma = texts.some((text) => DECIMAL_COMMA.test(text)) && !texts.some((text) => text.includes("."));
  const numberByText = new Map<string, number>();
  for (const text of texts) {
    const normalized = hasDecimalComma ? text.replace(",", ".") : text;
    if (NUMBER.test(normalized) && Number.isFinite(Number(normalized))) numberByText.set(text, Number(normalized));
  }
  const otherTexts = texts.filter((text) => !numberByText.has(text));

  const hasNumericDates = guessDateColumn([field]) && texts.some((text) => NUMERIC_DATE.test(text));
  if (hasNumericDates || areMostlyDates(otherTexts, observations)) {
    const dates = parseDateField(observations, field, dateOrder);
    return { type: "date", values: observations.map((observation) => toDayNumber(dates.get(observation))) };
  }
  if (2 * texts.filter((text) => NUMBER_LIKE.test(text)).length <= texts.length) return undefined;
  const invalidText = otherTexts[0] ?? findGroupedNumber(texts);
  if (!invalidText) return { type: "number", values: lists.map(([text]) => numberByText.get(text)) };
  const { location } = observations[lists.findIndex(([text]) => text === invalidText)];
  const problem = otherTexts.length > 0 ? "is not a number" : "appears to have a thousands separator";
  const hint = `Write it like 1234.5, leave it empty, or use factor(${field}) to treat the values as categories.`;
  throw createInputError(location, `${formatValue(invalidText)} in "${field}" ${problem}. ${hint}`);
}

/**
 * Returns a number such as `1.200` if `texts` also has one such as `950`, and no other kind. A program that writes
 * decimals would have written `1.2` or else `950.000`.
 */
function findGroupedNumber(texts: string[]): string | undefined {
  const dotted = texts.filter((text) => text.includes("."));
  if (dotted.length === texts.length || !dotted.every((text) => GROUPED_NUMBER.test(text))) return undefined;
  return dotted.find((text) => text.endsWith("0"));
}

function areMostlyDates(texts: string[], observations: Observation[]): boolean {
  const langs = [...new Set(observations.map(({ lang }) => lang))];
  const sample = texts.slice(0, DATE_SAMPLE_SIZE);
  return 2 * sample.filter((text) => parseDate(text, langs)).length > sample.length;
}

/** Returns the days from 1970 to the start of `date`. */
function toDayNumber(date: CalendarDate | undefined): number | undefined {
  return date && new Date(0).setUTCFullYear(date.year, (date.month ?? 1) - 1, date.day ?? 1) / MILLISECONDS_PER_DAY;
}

export function formatDayNumber(day: number): string {
  return new Date(day * MILLISECONDS_PER_DAY).toISOString().slice(0, "YYYY-MM-DD".length);
}
