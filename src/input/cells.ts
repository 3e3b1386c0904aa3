// Parses table cells, allowing for the conventions of Excel, R and pandas.
import { createInputError } from "../core/errors.js";
import type { Location } from "../core/location.js";

const MISSING_VALUE = /^\s*(NA|NaN|nan|<NA>|#N\/A)\s*$/;
/** A list of strings or integers as JSON or pandas writes it: `["a", "b"]`, `['a', 'b']`, `[1, 2]`. */
const LIST_LITERAL = /^\[(["'].*["']|[\d, ]*)\]$/s;
/** R writes 100000 as 1e+05. It keeps 15 significant digits, so an exponent up to 14 loses none. */
const EXACT_SCIENTIFIC_NUMBER = /^\d([.,]\d+)?e\+(0\d|1[0-4])$/;
const ROUNDED_SCIENTIFIC_NUMBER = /^\d[.,]\d+(E\+?|e\+)\d\d$/;

/** Returns the items of a `cell` that is a list literal, or else its parts between matches of `separator`. */
export function parseListCell(cell: string, separator: RegExp): string[] {
  const text = cell.trim();
  if (!LIST_LITERAL.test(text)) return text.split(separator).filter(Boolean);
  try {
    return JSON.parse(text);
  } catch {
    return [...text.matchAll(/'([^']*)'|"([^"]*)"/g)].map(([, single, double]) => single ?? double);
  }
}

/** Returns "" for a `cell` that only marks a missing value, and any other `cell` unchanged. */
export function clearMissingValue(cell: string): string {
  return MISSING_VALUE.test(cell) ? "" : cell;
}

/** Returns `7` for `7.0`, which is how pandas writes the integers of a column that has a missing value. */
export function stripZeroFraction(cell: string): string {
  return cell.replace(/^\s*(-?\d+)\.0\s*$/, "$1");
}

/** Restores an integer id that was saved as a float. Throws if digits were lost. */
export function parseIdCell(cell: string, location: Location): string {
  if (EXACT_SCIENTIFIC_NUMBER.test(cell)) return String(Number(cell.replace(",", ".")));
  if (!ROUNDED_SCIENTIFIC_NUMBER.test(cell)) return stripZeroFraction(cell);
  const hint = "Format the column as text, and enter the ids again.";
  throw createInputError(location, `the program that saved the file has rounded this id to ${cell}. ${hint}`);
}
