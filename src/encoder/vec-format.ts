// The text format of fastText, MUSE and word2vec: an optional header with the row count and the dimension, then a line
// for each word with the word and its values. Files have gigabytes, so the values of most rows are never decoded.
import { throwIfAborted } from "../core/cancellation.js";
import { CrosstopicError } from "../core/errors.js";
import { formatCount, formatValue } from "../core/format.js";
import { checkLimit } from "../core/limits.js";
import type { RunOptions } from "../core/run-options.js";
import { createFileLocation, type InputFile } from "../io/readers/bytes.js";
import { SIGNATURE_BYTES } from "../io/readers/signatures.js";
import { readUtf8, type TextFile } from "../io/readers/text.js";

const CHUNK_BYTES = 1 << 20;
const [TAB, LINE_FEED, SPACE] = Buffer.from("\t\n ");
const HEADER = /^\d+[ \t]+(\d+)$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they distinguish a binary file from text.
const CONTROL_CHARACTER = /[\0-\x08\x0E-\x1F]/;

export interface VecFile extends TextFile {
  hasHeader: boolean;
  dimension: number;
}

/** Reads the header, if there is one, and validates the first row. */
export async function openVecFile(path: string): Promise<VecFile> {
  // The identity of this object is the key under which a pipe's contents are kept for the next pass.
  const file = { path, encoding: "utf-8", hasHeader: false, dimension: 0 };
  let line = 0;
  for await (const block of readWholeLines(file)) {
    // The header of a word2vec binary is text, and is a block of its own.
    if (line <= 1 && CONTROL_CHARACTER.test(block.toString("latin1", 0, SIGNATURE_BYTES))) {
      const hint = "Use the text format, which fastText publishes as .vec, and gensim writes with binary=False.";
      throw createFormatError(file, undefined, `this is a binary file, such as a fastText or word2vec .bin. ${hint}`);
    }
    for (const text of block.toString("utf8", 0, block.length - Number(block.at(-1) === LINE_FEED)).split("\n")) {
      line++;
      const header = line === 1 && HEADER.exec(text.trim());
      if (header) {
        Object.assign(file, { hasHeader: true, dimension: Number(header[1]) });
      } else if (text.trim() !== "") {
        if (!file.hasHeader) file.dimension = splitRow(text).length - 1;
        parseRow(file, line, text);
        return file;
      }
    }
  }
  throw createFormatError(file, undefined, "this file has no word vectors.");
}

/** Returns the vector of the first row that has each of `keys`. `toKeys` maps the words of rows to their keys. */
export async function readVectors(
  file: VecFile,
  keys: ReadonlySet<string>,
  toKeys: (words: string[]) => string[],
  { signal, onProgress }: RunOptions,
): Promise<Map<string, Float32Array>> {
  const vectorsByKey = new Map<string, Float32Array>();
  let firstLine = 1;
  let byteCount = 0;
  for await (const block of readWholeLines(file)) {
    throwIfAborted(signal);
    const { words, offsets } = indexRows(block);
    const getText = (row: number) => block.toString("utf8", offsets[row], offsets[row + 1]);
    if (firstLine === 1) words[0] = file.hasHeader ? "" : words[0].replace(/^\uFEFF/, "");
    for (const [row, key] of toKeys(words).entries()) {
      if (key === "" || !keys.has(key) || vectorsByKey.has(key)) continue;
      vectorsByKey.set(key, parseRow(file, firstLine + row, getText(row)));
    }
    // An interrupted download ends within a row. The header's row count is no test: `head` leaves it too high.
    const lastRow = words.length - 1;
    if (block.at(-1) !== LINE_FEED && words[lastRow] !== "") parseRow(file, firstLine + lastRow, getText(lastRow));
    firstLine += words.length;
    byteCount += block.length;
    onProgress?.({ phase: "load", done: byteCount });
    if (vectorsByKey.size === keys.size) break;
  }
  return vectorsByKey;
}

/** Yields the bytes of `file` in blocks that end with a line feed, or at the end of the file. */
async function* readWholeLines(file: TextFile): AsyncGenerator<Buffer> {
  let partialLine: Buffer = Buffer.alloc(0);
  for await (const chunk of readUtf8(file, CHUNK_BYTES)) {
    // Only the line that straddles two chunks is copied.
    const [start, end] = [chunk.indexOf(LINE_FEED) + 1, chunk.lastIndexOf(LINE_FEED) + 1];
    if (start > 0) yield Buffer.concat([partialLine, chunk.subarray(0, start)]);
    if (end > start) yield chunk.subarray(start, end);
    partialLine = end > 0 ? chunk.subarray(end) : Buffer.concat([partialLine, chunk]);
    checkLimit("characters", partialLine.length, createFileLocation(file));
  }
  if (partialLine.length > 0) yield partialLine;
}

/** Returns the word of each line of `block`, and the offsets at which the lines start and the last one ends. */
function indexRows(block: Buffer): { words: string[]; offsets: number[] } {
  const words: string[] = [];
  const offsets = [0];
  for (let start = 0; start < block.length;) {
    const end = block.indexOf(LINE_FEED, start) + 1 || block.length;
    let wordEnd = start;
    while (wordEnd < end && block[wordEnd] !== SPACE && block[wordEnd] !== TAB && block[wordEnd] !== LINE_FEED)
      wordEnd++;
    words.push(block.toString("utf8", start, wordEnd));
    offsets.push(end);
    start = end;
  }
  return { words, offsets };
}

/** Other white space, such as a no-break space, can be part of a word. */
function splitRow(text: string): string[] {
  return text.trimEnd().split(/[ \t]+/);
}

function parseRow(file: VecFile, line: number, text: string): Float32Array {
  const [word, ...fields] = splitRow(text);
  const vector = Float32Array.from(fields, Number);
  const invalidIndex = vector.findIndex((value) => !Number.isFinite(value));
  if (invalidIndex < 0 && vector.length === file.dimension && vector.length > 0) return vector;
  const found =
    invalidIndex < 0 ? formatCount(vector.length, "value") : `the value ${formatValue(fields[invalidIndex])}`;
  const expected = invalidIndex < 0 && file.dimension > 0 ? file.dimension : "finite numbers separated by spaces";
  const hint = "The file may be truncated, or not in the .vec format.";
  throw createFormatError(file, line, `the word ${formatValue(word)} has ${found}, expected ${expected}. ${hint}`);
}

function createFormatError(file: InputFile, line: number | undefined, message: string): CrosstopicError {
  return new CrosstopicError("BAD_ENCODER", message, { location: createFileLocation(file, line) });
}
