// Parses JSON Lines, and JSON arrays of any length, into streams of records.
import { createInputError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { checkLimit } from "../../core/limits.js";
import { isRecord } from "../../core/schema.js";
import { getDisplayPath } from "./bytes.js";
import {
  countLineBreaks,
  type LocatedRecord,
  readHead,
  readLines,
  readText,
  readWholeText,
  type TextFile,
} from "./text.js";

/** Matches the start of an array, or of an object that continues on the next line. */
const MULTILINE_START = /^\s*(\[|\{[ \t]*[\r\n])/;
/** A value that is nested more deeply is assumed to hold a large integer, so that the check cannot overflow the stack. */
const MAX_CHECKED_DEPTH = 32;

/** Returns whether `head` starts with a JSON object, or with an array of objects. */
export function looksLikeJson(head: string): boolean {
  return /^\s*(\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:/.test(head);
}

/** Reads a file that holds one JSON value. */
export async function readJsonFile(path: string, encoding = "utf-8"): Promise<unknown> {
  return parseJsonAt(await readWholeText({ path, encoding }), path, 1);
}

/**
 * Yields the top-level values of `file` in batches. A wrapper such as `{"data": [...]}` is replaced by its items.
 * `isRecordKey` tells the two apart: it accepts a key that a record has and a wrapper does not.
 */
export async function* readJsonRecords(
  file: TextFile,
  isRecordKey: (key: string) => boolean,
): AsyncGenerator<LocatedRecord[]> {
  const batches = MULTILINE_START.test(await readHead(file)) ? readMultilineObjects(file) : readJsonLines(file);
  let isFirstBatch = true;
  for await (const records of batches) {
    yield isFirstBatch && records.length === 1 ? unwrapRecords(records[0], isRecordKey) : records;
    isFirstBatch &&= records.length === 0;
  }
}

function unwrapRecords({ record, location }: LocatedRecord, isRecordKey: (key: string) => boolean): LocatedRecord[] {
  const hasRecordKey = (value: unknown) => isRecord(value) && Object.keys(value).some(isRecordKey);
  const fields = isRecord(record) && !hasRecordKey(record) ? Object.values(record) : [];
  const lists = fields.filter(Array.isArray).filter((list) => hasRecordKey(list[0]));
  if (lists.length !== 1) return [{ record, location }];
  const { path, line } = location;
  return lists[0].map((item, index) => ({ record: item, location: { path, line, item: index + 1 } }));
}

async function* readJsonLines(file: TextFile): AsyncGenerator<LocatedRecord[]> {
  const path = getDisplayPath(file);
  for await (const { firstLine, lines } of readLines(file)) {
    const records: LocatedRecord[] = [];
    for (let index = 0; index < lines.length; index++) {
      // Trimming also removes the byte order marks inside concatenated files.
      const text = lines[index].trim();
      if (text === "") continue;
      const location = { path, line: firstLine + index };
      try {
        records.push({ record: parseJson(text), location });
      } catch {
        const hint = "Each line must hold one complete object.";
        throw createInputError(location, `this is not valid JSON: ${formatValue(text)}. ${hint}`);
      }
    }
    yield records;
  }
}

/** Finds the end of each top-level object by counting braces, and passes its text to `JSON.parse`. */
async function* readMultilineObjects(file: TextFile): AsyncGenerator<LocatedRecord[]> {
  const path = getDisplayPath(file);
  /** The part of the open object that earlier chunks held. */
  let objectText = "";
  /** The line at which the open object starts, or else the line at `start`. */
  let line = 1;
  let objectDepth = 0;
  let arrayDepth = 0;
  let isInString = false;
  let isEscaped = false;
  for await (const text of readText(file)) {
    const records: LocatedRecord[] = [];
    let start = 0;
    for (let index = 0; index < text.length; index++) {
      const character = text[index];
      if (isEscaped) {
        isEscaped = false;
      } else if (isInString) {
        isInString = character !== '"';
        isEscaped = character === "\\";
      } else if (character === "{") {
        if (objectDepth++ > 0) continue;
        line += countLineBreaks(text.slice(start, index));
        start = index;
      } else if (objectDepth > 0) {
        isInString = character === '"';
        if (character !== "}" || --objectDepth > 0) continue;
        objectText += text.slice(start, index + 1);
        records.push({ record: parseJsonAt(objectText, path, line), location: { path, line } });
        line += countLineBreaks(objectText);
        objectText = "";
        start = index + 1;
      } else if (character === "[") {
        arrayDepth++;
      } else if (character === "]") {
        arrayDepth--;
      } else if (!/[\s,]/.test(character)) {
        const location = { path, line: line + countLineBreaks(text.slice(start, index)) };
        const excerpt = formatValue(text.slice(index, index + 40));
        throw createInputError(location, `expected a list of JSON objects, found ${excerpt}.`);
      }
    }
    if (objectDepth > 0) objectText += text.slice(start);
    else line += countLineBreaks(text.slice(start));
    checkLimit("characters", objectText.length, { path, line });
    yield records;
  }
  if (objectDepth > 0 || arrayDepth !== 0) {
    throw createInputError({ path, line }, "this is not valid JSON: a bracket is never closed.");
  }
}

/** Parses `text`, which starts at `firstLine` of `path`, and reports the line of any syntax error. */
function parseJsonAt(text: string, path: string, firstLine: number): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    // V8 exposes the offset of a syntax error only in its message.
    const { message } = error as SyntaxError;
    const [, offset = 0] = /position (\d+)/.exec(message) ?? [];
    const line = firstLine + countLineBreaks(text.slice(0, Number(offset)));
    const problem = message.replace(/( in JSON)? at position .*/, "").replace(/\s+/g, " ");
    throw createInputError({ path, line }, `this is not valid JSON: ${problem}.`);
  }
}

/** Returns `integer` as a number, or as its decimal string if a number would lose digits. */
export function toJsonInteger(integer: bigint): number | string {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
}

/** Like `JSON.parse`, but an integer that a number cannot represent becomes its decimal string. */
export function parseJson(text: string): unknown {
  const standardJson = text.includes("NaN") ? replaceNaN(text) : text;
  const value = JSON.parse(standardJson);
  // Checking the values costs far less than searching the text.
  return hasUnsafeNumber(value, 0) ? JSON.parse(quoteUnsafeIntegers(standardJson)) : value;
}

/** Replaces each bare `NaN`, which Python writes for a missing value, with `null`. */
function replaceNaN(text: string): string {
  return replaceOutsideStrings(text, /NaN/g, () => "null");
}

function quoteUnsafeIntegers(text: string): string {
  // The lookbehind and lookahead exclude the digits of a fraction or an exponent.
  return replaceOutsideStrings(text, /(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g, (digits) =>
    Number.isSafeInteger(Number(digits)) ? digits : `"${digits}"`,
  );
}

/** Applies `replace` to each match of `pattern` in the JSON `text` that is not inside a string. */
function replaceOutsideStrings(text: string, pattern: RegExp, replace: (token: string) => string): string {
  let isInString = false;
  let quoteIndex = text.indexOf('"');
  return text.replace(pattern, (token, offset: number) => {
    for (; quoteIndex >= 0 && quoteIndex < offset; quoteIndex = text.indexOf('"', quoteIndex + 1)) {
      let backslashCount = 0;
      while (text[quoteIndex - backslashCount - 1] === "\\") backslashCount++;
      if (backslashCount % 2 === 0) isInString = !isInString;
    }
    return isInString ? token : replace(token);
  });
}

function hasUnsafeNumber(value: unknown, depth: number): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return false;
  if (depth > MAX_CHECKED_DEPTH) return true;
  if (Array.isArray(value)) return value.some((item) => hasUnsafeNumber(item, depth + 1));
  for (const key in value) if (hasUnsafeNumber((value as Record<string, unknown>)[key], depth + 1)) return true;
  return false;
}
