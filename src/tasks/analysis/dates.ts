// Finds and parses the date field of documents, and assigns each date to a period.
import { createInputError } from "../../core/errors.js";
import { formatOption, formatValue } from "../../core/format.js";
import { formatSourceName } from "../../core/location.js";
import {
  type AmbiguousDate,
  applyDateOrder,
  type CalendarDate,
  type DateOrder,
  isAmbiguous,
  isUnixDate,
  type ParsedDate,
  parseDate,
  type UnixDate,
} from "./date-parser.js";
import { getFieldValues, type Observation } from "./observations.js";

/** A unit of time by which documents are grouped. Weeks are ISO 8601 weeks. */
export type Period = "day" | "week" | "month" | "quarter" | "year";

export const PERIODS = ["day", "week", "month", "quarter", "year"] as const satisfies Period[];

/** How the dates of documents are read. */
export interface DateOptions {
  /** The metadata field with the dates. Default: a field with a name such as `date`, `published` or `year`. */
  dateColumn?: string;
  /** How to read a date such as `03/04/2025`. Default: the order that another date in the same file determines. */
  dateOrder?: DateOrder;
}

export interface NamedPeriod {
  /** A name such as `2025-W14`. Names sort in chronological order. */
  name: string;
  /** The first day, such as `2025-03-31`. */
  start: string;
}

interface DateCell {
  observation: Observation;
  text: string;
  /** Undefined if `text` is not a date. */
  date?: ParsedDate;
}

interface YearRange {
  min: number;
  max: number;
}

/** The markers for a missing value in R, pandas, databases and hand-written data. */
export const MISSING_VALUE = /^(#?n\/?a|n\.?d\.?|nan|nat|null|none|unknown|[-–—?])$/i;
/** A spreadsheet stores a date as its number of days since 1900. */
const SPREADSHEET_SERIAL = /^[2-5]\d{4}([.,]\d+)?$/;
/** The time in `2025-03-31T09:30:00Z`, which does not affect the date. */
const ISO_TIME = /(?<=^\d{4}-\d\d-\d\d)[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?$/;
/** The names of date fields, in order of precedence. */
const DATE_FIELD_PATTERNS = [
  /^date$/i,
  /(^|[\W_]|^pub)date(time)?($|[\W_])|^(published|created)[ _]?(at|on)?$|^(timestamp|datum|fecha)$/i,
  /^(month|year)$/i,
];

/** Returns the one of `fields` whose name most likely denotes a date, if any does. */
export function guessDateColumn(fields: string[]): string | undefined {
  return DATE_FIELD_PATTERNS.map((pattern) => fields.find((field) => pattern.test(field))).find(Boolean);
}

/** Returns the date in `field` of each observation that has one. Throws for a value that is invalid or ambiguous. */
export function parseDateField(
  observations: Observation[],
  field: string,
  dateOrder?: DateOrder,
): Map<Observation, CalendarDate> {
  const langs = new Set(observations.map(({ lang }) => lang));
  // Most documents share their date with others, and parsing takes longer than a lookup.
  const dateByKey = new Map<string, ParsedDate | undefined>();
  const cells: DateCell[] = [];
  for (const observation of observations) {
    const [text] = getFieldValues(observation, field);
    if (!text || MISSING_VALUE.test(text)) continue;
    const { lang } = observation;
    const key = `${lang} ${text.replace(ISO_TIME, "")}`;
    const date = dateByKey.getOrInsertComputed(key, () => parseDate(text, [lang, ...langs]));
    cells.push({ observation, text, date });
  }

  const unixYears = findUnixYearRange(cells);
  const dates = new Map<Observation, CalendarDate>();
  // The order is detected for each file, because one may put the day first and another the month.
  for (const fileCells of Map.groupBy(cells, ({ observation }) => formatSourceName(observation.location)).values()) {
    validateUnixTimes(fileCells, unixYears, field);
    const order = dateOrder ?? detectDateOrder(fileCells);
    for (const cell of fileCells) {
      const date = isAmbiguous(cell.date) ? applyDateOrder(cell.date, order) : cell.date;
      if (!date) {
        const hint = SPREADSHEET_SERIAL.test(cell.text)
          ? "If it is a spreadsheet's day number, format the column as dates."
          : "Write it as 2025-03-31.";
        throw createCellError(cell, `in "${field}" is not a date. ${hint}`);
      }
      dates.set(cell.observation, date);
    }
  }
  return dates;
}

/** Returns the range of years of the `cells` that can only be Unix times, or undefined if there are none. */
function findUnixYearRange(cells: DateCell[]): YearRange | undefined {
  const years = new Set(
    cells.flatMap(({ date }) => (isUnixDate(date) && date.compactYears.length === 0 ? date.year : [])),
  );
  return years.size > 0 ? { min: Math.min(...years), max: Math.max(...years) } : undefined;
}

/**
 * Throws for a number in `fileCells` that may be a compact date and time, such as `2025033112`, unless the other values
 * show that it is a Unix time. `unixYears` is the range of the unambiguous Unix times in all files.
 */
function validateUnixTimes(fileCells: DateCell[], unixYears: YearRange | undefined, field: string): void {
  const unixCells = fileCells.filter((cell): cell is DateCell & { date: UnixDate } => isUnixDate(cell.date));
  const ambiguous = unixCells.filter(({ date }) => date.compactYears.length > 0);
  if (ambiguous.length === 0) return;
  const countDistinct = (cells: DateCell[]) => new Set(cells.map(({ text }) => text)).size;
  const ambiguousCount = countDistinct(ambiguous);
  // About 2% of Unix times are ambiguous, so a majority indicates compact dates, of which the rest are mistyped.
  const isMostlyAmbiguous = ambiguousCount > Math.max(1, countDistinct(unixCells) - ambiguousCount);
  const invalidCell = ambiguous.find(({ date }) => isMostlyAmbiguous || !unixYears || !fitsYearRange(date, unixYears));
  if (!invalidCell) return;
  throw createCellError(
    invalidCell,
    `in "${field}" could be a Unix time or a compact date and time such as YYYYMMDDHH. Write it as 2025-03-31.`,
  );
}

/** Returns whether `date` is within one year of the range, or else at least as near to it as every compact reading. */
function fitsYearRange(date: UnixDate, { min, max }: YearRange): boolean {
  const getDistance = (year: number) => Math.max(min - year, year - max, 0);
  return getDistance(date.year) <= Math.max(1, Math.min(...date.compactYears.map(getDistance)));
}

/** Returns the order that a day above 12 determines. Throws if the order matters and `cells` do not determine it. */
function detectDateOrder(cells: DateCell[]): DateOrder {
  const ambiguous = cells.filter(
    (cell): cell is DateCell & { date: AmbiguousDate } =>
      isAmbiguous(cell.date) && (cell.date.first !== cell.date.second || cell.date.hasShortYear),
  );
  const dayFirst = ambiguous.find(({ date }) => date.first > 12);
  const monthFirst = ambiguous.find(({ date }) => date.second > 12);
  if (dayFirst && monthFirst) {
    const conflict = `has the month first, but ${formatValue(dayFirst.text)} has the day first.`;
    throw createCellError(monthFirst, `${conflict} Write every date as 2025-03-31.`);
  }

  const choices = `${formatOption("dateOrder", "dmy")} or ${formatOption("dateOrder", "mdy")}`;
  const shortYear = ambiguous.find(({ date }) => date.hasShortYear);
  if (shortYear) {
    throw createCellError(
      shortYear,
      `could have the day, the month or the year first. If the year is last, use ${choices}.`,
    );
  }
  if (monthFirst) return "mdy";
  if (dayFirst || ambiguous.length === 0) return "dmy";
  throw createCellError(ambiguous[0], `could have the day or the month first. Use ${choices}.`);
}

function createCellError({ observation, text }: DateCell, problem: string): Error {
  return createInputError(observation.location, `${formatValue(text)} ${problem}`);
}

/** Returns the `period` that contains a date, or undefined if the date is less precise than `period`. */
export function getPeriod({ year, month, day }: CalendarDate, period: Period): NamedPeriod | undefined {
  if (period === "year") {
    const start = new Temporal.PlainDate(year, 1, 1).toString();
    return { name: start.slice(0, 4), start };
  }
  if (month === undefined) return undefined;
  if (period === "quarter") {
    const quarter = Math.ceil(month / 3);
    const start = new Temporal.PlainDate(year, 3 * quarter - 2, 1).toString();
    return { name: `${start.slice(0, 4)}-Q${quarter}`, start };
  }
  if (period === "month") {
    const start = new Temporal.PlainDate(year, month, 1).toString();
    return { name: start.slice(0, 7), start };
  }
  if (day === undefined) return undefined;
  const plainDate = new Temporal.PlainDate(year, month, day);
  if (period === "day") {
    const start = plainDate.toString();
    return { name: start, start };
  }
  const { yearOfWeek, weekOfYear, dayOfWeek } = plainDate;
  return {
    name: `${String(yearOfWeek).padStart(4, "0")}-W${String(weekOfYear).padStart(2, "0")}`,
    start: plainDate.subtract({ days: dayOfWeek - 1 }).toString(),
  };
}

/** Returns the period of each observation. `field` is the source of `dates`, for the error message. */
export function assignPeriods(
  dates: Map<Observation, CalendarDate>,
  period: Period,
  field: string,
): Map<Observation, NamedPeriod> {
  const periods = new Map<Observation, NamedPeriod>();
  const periodByDate = new Map<string, NamedPeriod | undefined>();
  for (const [observation, date] of dates) {
    const key = `${date.year}-${date.month}-${date.day}`;
    const namedPeriod = periodByDate.getOrInsertComputed(key, () => getPeriod(date, period));
    if (!namedPeriod) {
      const [text] = getFieldValues(observation, field);
      throw createCellError(
        { observation, text },
        `does not specify a ${period}. Use a longer ${formatOption("period")}.`,
      );
    }
    periods.set(observation, namedPeriod);
  }
  return periods;
}
