// Decodes files into streams of text and of lines.
import { isAscii, isUtf8 } from "node:buffer";
import { CrosstopicError, createInputError, createOptionError } from "../../core/errors.js";
import { formatOption, formatValue } from "../../core/format.js";
import { checkLimit } from "../../core/limits.js";
import type { FileLocation } from "../../core/location.js";
import { type OptionTable, text, withDefault } from "../../core/options.js";
import { createFileLocation, type InputFile, peekFirstChunk, readBytes } from "./bytes.js";
import { rejectBinaryBytes } from "./signatures.js";

/** The options of every function that reads text files. */
export interface FileOptions {
  /** The encoding of files that have no byte order mark. Default `utf-8`. */
  encoding?: string;
}

export const FILE_OPTIONS = {
  encoding: withDefault("utf-8", text("encoding of input files that have no byte order mark", "name")),
} satisfies OptionTable<FileOptions>;

export interface TextFile extends InputFile {
  encoding: string;
}

export interface LineBatch {
  /** The line number of `lines[0]`, from 1. */
  firstLine: number;
  lines: string[];
}

/** A JSON value or a table row, with its position in the file. */
export interface LocatedRecord<T = unknown> {
  record: T;
  location: FileLocation;
}

const LINE_BREAK = /\r\n|\n|\r/;
const HEAD_BYTES = 1 << 16;

/** Counts the LF characters of `text`, or its CR characters if it has no LF. */
export function countLineBreaks(text: string): number {
  const terminator = text.includes("\n") ? "\n" : "\r";
  let count = 0;
  for (let index = text.indexOf(terminator); index >= 0; index = text.indexOf(terminator, index + 1)) count++;
  return count;
}

/** Yields the decoded `chunks` of `file`. A byte order mark overrides `file.encoding`, and invalid bytes are an error. */
export async function* readText(
  file: TextFile,
  chunks: AsyncIterable<Buffer> = readBytes(file),
): AsyncGenerator<string> {
  const { getBOMEncoding, normalizeEncoding, TextDecoder } = await import("./encodings.js");
  if (!normalizeEncoding(file.encoding)) {
    throw createOptionError(`There is no encoding ${formatValue(file.encoding)}. Try windows-1252 or gb18030.`);
  }
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let line = 1;
  let mayBeUtf8 = true;

  const decodeChunk = (bytes: Buffer, stream: boolean) => {
    if (!decoder) rejectBinaryBytes(bytes, createFileLocation(file));
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? file.encoding, { fatal: true });
    const { encoding } = decoder;
    if (mayBeUtf8 && encoding !== "utf-8" && canRevealUtf8(bytes, encoding)) {
      rejectUtf8(bytes, encoding, file);
      mayBeUtf8 = false;
    }
    try {
      const text = decoder.decode(bytes, { stream });
      if (text.includes("\0")) throw new TypeError("NUL character");
      line += countLineBreaks(text);
      return text;
    } catch (cause) {
      const validText = getValidPrefix(new TextDecoder(encoding).decode(bytes));
      throw createDecodingError(bytes, encoding, createFileLocation(file, line + countLineBreaks(validText)), cause);
    }
  };
  for await (const bytes of chunks) yield decodeChunk(bytes, true);
  yield decodeChunk(Buffer.alloc(0), false);
}

/** Returns false if `bytes` decode to the same text in UTF-8 as in `encoding`. */
function canRevealUtf8(bytes: Uint8Array, encoding: string): boolean {
  return bytes.length > 0 && (encoding.startsWith("utf-16") || !isAscii(bytes));
}

/**
 * Throws if `bytes` are UTF-8. One `encoding` applies to all files of a command, and most encodings accept any
 * bytes, so a UTF-8 file among them would be corrupted silently.
 */
function rejectUtf8(bytes: Uint8Array, encoding: string, file: TextFile): void {
  // A chunk may end inside a multi-byte character.
  const completeBytes = bytes.subarray(0, bytes.findLastIndex((byte) => byte < 0x80) + 1);
  const isValidUtf8 = isUtf8(bytes) || (!isAscii(completeBytes) && isUtf8(completeBytes));
  if (!isValidUtf8 || bytes.includes(0)) return;
  const hint = `Save every file as UTF-8, and omit ${formatOption("encoding")}.`;
  throw createInputError(
    createFileLocation(file),
    `this is UTF-8, which ${encoding} would decode incorrectly. ${hint}`,
  );
}

/** Returns `text` up to its first replacement character or NUL. */
function getValidPrefix(text: string): string {
  // Up to three leading bytes may be the end of a character that began in the previous chunk.
  return text.replace(/^\uFFFD{1,3}/, "").split(/[\uFFFD\0]/, 1)[0];
}

function createDecodingError(bytes: Uint8Array, encoding: string, location: FileLocation, cause: unknown): Error {
  const hasNul = bytes.includes(0) && !encoding.startsWith("utf-16");
  const problem = `this is not ${encoding} text${hasNul ? ": it has a NUL character" : ""}`;
  const example = formatOption("encoding", hasNul ? "utf-16le" : "windows-1252");
  const hint = `Save it as UTF-8, or specify its encoding, such as ${example}.`;
  return new CrosstopicError("BAD_INPUT", `${problem}. ${hint}`, { location, cause });
}

/** Yields `file` as UTF-8 for a native parser. A UTF-8 file is passed on unvalidated, with any byte order mark. */
export async function* readUtf8(file: TextFile, chunkBytes: number): AsyncGenerator<Buffer> {
  const { getBOMEncoding, normalizeEncoding } = await import("./encodings.js");
  const { first, chunks } = await peekFirstChunk(readBytes(file, chunkBytes));
  if (!first) return;
  if ((getBOMEncoding(first) ?? normalizeEncoding(file.encoding)) !== "utf-8") {
    for await (const text of readText(file, chunks)) yield Buffer.from(text);
    return;
  }
  for await (const chunk of chunks) {
    if (chunk === first) rejectBinaryBytes(chunk, createFileLocation(file));
    yield chunk;
  }
}

/** Returns the text of the first `HEAD_BYTES` bytes, for format detection. */
export async function readHead(file: TextFile): Promise<string> {
  for await (const text of readText(file, readBytes(file, HEAD_BYTES))) return text;
  return "";
}

export async function readWholeText(file: TextFile): Promise<string> {
  let wholeText = "";
  for await (const text of readText(file)) {
    wholeText += text;
    checkLimit("characters", wholeText.length, createFileLocation(file));
  }
  return wholeText;
}

/** Yields lines in batches. Only CR and LF end a line: breaking at U+2028 would shift line-aligned files. */
export async function* readLines(file: TextFile): AsyncGenerator<LineBatch> {
  let firstLine = 1;
  let partialLine = "";
  let isAfterCr = false;
  for await (const chunk of readText(file)) {
    // A CRLF may straddle two chunks.
    const text: string = isAfterCr && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    if (chunk) isAfterCr = chunk.endsWith("\r");
    const lines = text.split(text.includes("\r") ? LINE_BREAK : "\n");
    lines[0] = partialLine + lines[0];
    checkLimit("characters", lines[0].length, createFileLocation(file, firstLine));
    partialLine = lines.pop() ?? "";
    if (lines.length > 0) yield { firstLine, lines };
    firstLine += lines.length;
  }
  if (partialLine) yield { firstLine, lines: [partialLine] };
}
