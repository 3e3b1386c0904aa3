// Parses one date in any common format. The result is the date as written: a time and its zone are ignored.
import { stripZeroFraction } from "../../input/cells.js";

/** The order of the day and the month in a date such as `03/04/2025`. */
export type DateOrder = "dmy" | "mdy";

/** A year, a month or a day of the Gregorian calendar. */
export interface CalendarDate {
  year: number;
  month?: number;
  day?: number;
}

/** A numeric date with the year last, in which either `first` or `second` may be the day. */
export interface AmbiguousDate {
  first: number;
  second: number;
  year: number;
  /** Whether the year has two digits, so that its position is uncertain too. */
  hasShortYear: boolean;
}

/** The UTC date of a number that is read as a Unix time. */
export interface UnixDate extends CalendarDate {
  /** The year of each reading of the same digits as a compact date and time. Empty if there is no such reading. */
  compactYears: number[];
}

export type ParsedDate = CalendarDate | AmbiguousDate | UnixDate;

const MAX_DATE_LENGTH = 100;
/** A time of day, with its zone and with a preceding preposition such as "at". */
const TIME_OF_DAY =
  /(?:(?<=\d)t|(?:\s(?:at|um|à|a las|às|в))?\s)\d{1,2}[:h]\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s?[ap]\.?m\.?)?(?:\s?(?:z|[a-z]{3,4}\b)?\s?(?:[+-]\d\d(?::?\d\d)?)?)(?:\s?\(.*\))?/;
/** Matches `2025`, `2025-03`, `2025/3/31` and `2025年3月31日`. */
const YEAR_FIRST = /^(\d{4})(?:\s?[-/.年년]\s?(?:(\d\d?)\s?(?:[-/.月월]\s?(?:(\d\d?)\s?[日일.]?)?)?)?)?$/;
/** Matches `20250331` and `20250331t093000z`. */
const ISO_BASIC = /^(\d{4})(\d\d)(\d\d)(?:t?(?:[01]\d|2[0-4])[0-5]\d[0-6]\dz?)?$/;
/** Matches `2025.1`, which may be January, October without its trailing zero, a quarter or a fraction of a year. */
const DECIMAL_YEAR = /^\d{4}\.\d$/;
const MONTH_AND_YEAR = /^(\d\d?)[-/.](\d{4})$/;
const YEAR_LAST = /^(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
/** Matches a Unix time in seconds or milliseconds, from 2001 to 2096. */
const UNIX_TIME = /^([1-3]\d{9})(?:\d{3})?(?:\.\d+)?$/;
const MONTH = "(?:0[1-9]|1[0-2])";
const DAY = "(?:0[1-9]|[12]\\d|3[01])";
const HOUR = "(?:[01]\\d|2[0-4])";
const MINUTE = "[0-5]\\d";
const RECENT_YEAR = "((?:19|20)\\d\\d)";
/** The compact formats that have as many digits as a Unix time. Each pattern captures the year. */
const COMPACT_DATE_TIMES = [
  `(\\d{4})${MONTH}${DAY}${HOUR}`, // YYYYMMDDHH
  `(\\d\\d)${MONTH}${DAY}${HOUR}${MINUTE}`, // YYMMDDHHMM
  `(?:${DAY}${MONTH}|${MONTH}${DAY})${RECENT_YEAR}${HOUR}`, // DDMMYYYYHH and MMDDYYYYHH
  `${RECENT_YEAR}[0-3]\\d\\d${HOUR}${MINUTE}${MINUTE}`, // YYYYDDDHHMMSS, with the day of the year
].map((pattern) => new RegExp(`^${pattern}$`));
/** Matches an hour without minutes, as in `March 31, 10 pm`, which `TIME_OF_DAY` does not remove. */
const HOUR_ONLY = /\d ?(?:[ap]\.?m|h|uhr)(?![\p{L}\p{M}])/u;
/** Matches the day and the two-digit year of `Mar 31st, 25` and `Mar-31-25`, but not the range in `March 3-14`. */
const DAY_AND_SHORT_YEAR = /\d(?:st|nd|rd|th)?(?:,? ['’]?|,)\d\d$|([-/.])\d\d?\1\d\d$/;
/** The code points of the digit zero in Arabic, Persian, Devanagari, Bengali, Thai, Burmese and Khmer. */
const ZERO_CODE_POINTS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0x1040, 0x17e0];
const FALLBACK_LANGUAGES = ["en", "de", "es", "fr", "it", "nl", "pt", "ru"];

/** Returns undefined if `text` is not a valid date. Month names may be in `langs` or in `FALLBACK_LANGUAGES`. */
export function parseDate(text: string, langs: readonly string[]): ParsedDate | undefined {
  if (text.length > MAX_DATE_LENGTH) return undefined;
  const normalized = stripZeroFraction(normalizeDateText(text));
  if (DECIMAL_YEAR.test(normalized)) return undefined;
  const matchNumbers = (pattern: RegExp) =>
    pattern
      .exec(normalized)
      ?.slice(1)
      .map((digits) => (digits ? Number(digits) : undefined));

  const [year, month, day] =
    matchNumbers(YEAR_FIRST) ?? matchNumbers(ISO_BASIC) ?? matchNumbers(MONTH_AND_YEAR)?.reverse() ?? [];
  if (year !== undefined) return validateDate({ year, month, day });

  const [, first, , second, yearDigits] = YEAR_LAST.exec(normalized) ?? [];
  if (yearDigits) {
    const hasShortYear = yearDigits.length === 2;
    return { first: Number(first), second: Number(second), year: parseYear(yearDigits), hasShortYear };
  }

  const [seconds] = matchNumbers(UNIX_TIME) ?? [];
  if (!seconds) return parseDateWithMonthName(normalized, langs);
  const instant = new Date(1000 * seconds);
  const compactYears = COMPACT_DATE_TIMES.flatMap((pattern) => pattern.exec(normalized)?.[1] ?? []).map(parseYear);
  return { year: instant.getUTCFullYear(), month: instant.getUTCMonth() + 1, day: instant.getUTCDate(), compactYears };
}

export function isUnixDate(date: ParsedDate | undefined): date is UnixDate {
  return date !== undefined && "compactYears" in date;
}

export function isAmbiguous(date: ParsedDate | undefined): date is AmbiguousDate {
  return date !== undefined && "first" in date;
}

/** Returns undefined if the date does not exist in `order`. */
export function applyDateOrder({ first, second, year }: AmbiguousDate, order: DateOrder): CalendarDate | undefined {
  return validateDate(order === "dmy" ? { year, month: second, day: first } : { year, month: first, day: second });
}

/**
 * Returns `date`, or undefined for a date such as 31 April, which overflows into another month. This runs for every
 * document, so it avoids Temporal, whose objects hold native memory until a full garbage collection.
 */
function validateDate(date: CalendarDate): CalendarDate | undefined {
  const { year, month = 1, day = 1 } = date;
  const normalized = new Date(0);
  normalized.setUTCFullYear(year, month - 1, day);
  return normalized.getUTCMonth() + 1 === month && day <= 31 ? date : undefined;
}

/** Returns `text` in lower case, with ASCII digits, hyphens and spaces, and without a time of day. */
function normalizeDateText(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/(?!\d)\p{Nd}/gu, toAsciiDigit)
    .replace(/\p{Pd}/gu, "-")
    .replace(/\s+/g, " ")
    .replace(TIME_OF_DAY, " ")
    .replace(/^ |[ ,]+$/g, "");
}

function toAsciiDigit(digit: string): string {
  const value = ZERO_CODE_POINTS.map((zero) => digit.charCodeAt(0) - zero).find((value) => value >= 0 && value < 10);
  return String(value ?? digit);
}

/** A two-digit year is between 1969 and 2068, as in POSIX. */
function parseYear(digits: string): number {
  const year = Number(digits);
  if (digits.length > 2) return year;
  return year + (year < 69 ? 2000 : 1900);
}

function parseDateWithMonthName(text: string, langs: readonly string[]): CalendarDate | undefined {
  const words: string[] = text.match(/[\p{L}\p{M}]+/gu) ?? [];
  const numbers: string[] = text.match(/\d+/g) ?? [];
  const year = numbers.find((digits) => digits.length === 4) ?? numbers[1];
  const [day, ...extraNumbers] = numbers.toSpliced(numbers.lastIndexOf(year), 1);
  if (!year || !/^(?:[1-9]\d)?\d\d$/.test(year) || extraNumbers.length > 0 || HOUR_ONLY.test(text)) return undefined;
  for (const lang of [...langs, ...FALLBACK_LANGUAGES]) {
    const monthByName = monthNameCache.getOrInsertComputed(lang, createMonthNameTable);
    // The last match is the month, because a weekday comes first, and Spanish "mar" can be either.
    const monthName = words.findLast((word) => monthByName.has(word));
    if (!monthName) continue;
    const month = monthByName.get(monthName);
    // Without a day there is no weekday, so a second month name denotes a range, as in "March-April 2025".
    if (!day && words.some((word) => (monthByName.get(word) ?? month) !== month)) return undefined;
    if (year.length === 2 && !hasShortYearLayout(text, monthName)) return undefined;
    return validateDate({ year: parseYear(year), month, day: day ? Number(day) : undefined });
  }
}

/** Returns whether the second of the two numbers in `text` is a year, and not the end of a range as in `3-14 March`. */
function hasShortYearLayout(text: string, monthName: string): boolean {
  const [, textBetweenNumbers] = text.split(/\d+/);
  return textBetweenNumbers.includes(monthName) || DAY_AND_SHORT_YEAR.test(text);
}

const monthNameCache = new Map<string, Map<string, number>>();

/** Maps the long and short month names of `lang`, both standalone and inflected as in a date, to month numbers. */
function createMonthNameTable(lang: string): Map<string, number> {
  const monthByName = new Map<string, number>(lang === "en" ? [["sept", 9]] : []);
  if (!/^[a-z]{2,3}$/.test(lang)) return monthByName;
  for (const style of ["long", "short"] as const) {
    for (const day of ["numeric", undefined] as const) {
      const format = new Intl.DateTimeFormat([lang, "en"], { month: style, day, timeZone: "UTC", calendar: "gregory" });
      for (let month = 1; month <= 12; month++) {
        const name = format.formatToParts(Date.UTC(2000, month - 1)).find(({ type }) => type === "month")?.value ?? "";
        monthByName.set(normalizeDateText(name).replace(/^d(e |’)|\.$/g, ""), month);
      }
    }
  }
  return monthByName;
}
