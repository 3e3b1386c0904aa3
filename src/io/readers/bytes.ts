// Reads files, pipes and standard input as streams of bytes, and decompresses gzip.
import { createReadStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { pipeline, Readable } from "node:stream";
import { toFileError } from "../../core/errors.js";
import { checkLimit } from "../../core/limits.js";
import type { FileLocation } from "../../core/location.js";
import { rejectBinaryBytes, rejectCompressedBytes, SIGNATURE_BYTES } from "./signatures.js";

export interface InputFile {
  path: string;
}

/** A file whose bytes can be read in any order. */
export interface RandomAccessFile extends AsyncDisposable {
  byteLength: number;
  /** Returns as much of the range as exists. It must not fail for an invalid one: hyparquet leaves that unhandled. */
  slice(start: number, end?: number): Promise<ArrayBuffer>;
}

const DEFAULT_CHUNK_BYTES = 1 << 18;
/** Output up to this size is exempt from the limit on the compression ratio: it cannot exhaust memory. */
const MAX_UNCHECKED_GZIP_BYTES = 1 << 19;

/** The contents of pipes. A pipe can be read only once, and most formats need several passes. */
const bufferedPipes = new WeakMap<object, Promise<Buffer>>();

export function isStandardInput(path: string): boolean {
  return path === "-" || path === "/dev/stdin";
}

/** Returns the name of `file` in messages. */
export function getDisplayPath({ path }: InputFile): string {
  return isStandardInput(path) ? "standard input" : path;
}

/** Returns the location of `line` in `file`, or of the whole file. */
export function createFileLocation(file: InputFile, line?: number): FileLocation {
  const path = getDisplayPath(file);
  return line === undefined ? { path } : { path, line };
}

/** Yields the bytes of `file` in chunks, decompressed if they start with gzip's magic number. Throws for any other compression. */
export async function* readBytes(file: InputFile, chunkBytes = DEFAULT_CHUNK_BYTES): AsyncGenerator<Buffer> {
  try {
    const { first, chunks } = await peekFirstChunk(readRawBytes(file, chunkBytes));
    let isFirstChunk = true;
    for await (const chunk of first && isGzip(first) ? decompressGzip(chunks, chunkBytes, file) : chunks) {
      if (isFirstChunk) rejectCompressedBytes(chunk, createFileLocation(file));
      isFirstChunk = false;
      yield chunk;
    }
  } catch (error) {
    throw toFileError("read", getDisplayPath(file), error);
  }
}

export function readAllBytes(file: InputFile): Promise<Buffer> {
  return concatChunks(readBytes(file), file);
}

/** Returns the first `SIGNATURE_BYTES` bytes as Latin-1 text, for format detection. */
export async function readSignature(file: InputFile): Promise<string> {
  for await (const chunk of readBytes(file, SIGNATURE_BYTES)) return chunk.toString("latin1");
  return "";
}

/** Throws an error that names the format of `file`, if that is a known format other than text. */
export async function rejectBinaryFile(file: InputFile): Promise<void> {
  rejectBinaryBytes(Buffer.from(await readSignature(file), "latin1"), createFileLocation(file));
}

/** Opens `file` for reading at any offset. A pipe or a gzipped file is held in memory. */
export async function openRandomAccess(file: InputFile): Promise<RandomAccessFile> {
  try {
    const chunks = readRawBytes(file, SIGNATURE_BYTES);
    const { value: first } = await chunks.next();
    await chunks.return(undefined);
    if (!first || isGzip(first) || isStandardInput(file.path) || bufferedPipes.has(file)) {
      const { buffer } = new Uint8Array(await readAllBytes(file));
      const slice = async (start: number, end?: number) => buffer.slice(start, end);
      return { byteLength: buffer.byteLength, slice, async [Symbol.asyncDispose]() {} };
    }
    rejectCompressedBytes(first, createFileLocation(file));
    const handle = await open(file.path);
    const { size } = await handle.stat();
    const slice = async (start: number, end = size) => {
      const length = Math.min(end, size) - start;
      if (!(start >= 0 && length > 0)) return new ArrayBuffer(0);
      const bytes = new Uint8Array(length);
      await handle.read(bytes, 0, bytes.length, start);
      return bytes.buffer;
    };
    return { byteLength: size, slice, [Symbol.asyncDispose]: () => handle.close() };
  } catch (error) {
    throw toFileError("read", getDisplayPath(file), error);
  }
}

function isGzip(firstChunk: Buffer): boolean {
  return firstChunk[0] === 0x1f && firstChunk[1] === 0x8b;
}

/** Returns the first chunk of `stream`, if there is one, and a stream of all `chunks` that still includes it. */
export async function peekFirstChunk(
  stream: AsyncGenerator<Buffer>,
): Promise<{ first?: Buffer; chunks: AsyncIterable<Buffer> }> {
  const { done, value: first } = await stream.next();
  return done ? { chunks: stream } : { first, chunks: prependChunk(first, stream) };
}

async function* prependChunk(first: Buffer, rest: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield first;
    yield* rest;
  } finally {
    // This closes the file if the consumer stops after the first chunk.
    await rest.return(undefined);
  }
}

async function* readRawBytes(file: InputFile, chunkBytes: number): AsyncGenerator<Buffer> {
  const openStream = () => createReadStream(file.path, { highWaterMark: chunkBytes });
  const stdin = isStandardInput(file.path) ? process.stdin : undefined;
  if (!stdin && !bufferedPipes.has(file) && (await stat(file.path)).isFile()) return yield* openStream();

  const bytes = await bufferedPipes.getOrInsertComputed(stdin ?? file, () => concatChunks(stdin ?? openStream(), file));
  for (let offset = 0; offset < bytes.length; offset += chunkBytes) yield bytes.subarray(offset, offset + chunkBytes);
}

async function concatChunks(stream: AsyncIterable<Buffer>, file: InputFile): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  for await (const chunk of stream) {
    byteCount += chunk.length;
    checkLimit("bufferedBytes", byteCount, createFileLocation(file));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, byteCount);
}

async function* decompressGzip(
  chunks: AsyncIterable<Buffer>,
  chunkBytes: number,
  file: InputFile,
): AsyncGenerator<Buffer> {
  const { createGunzip } = await import("node:zlib");
  const gunzip = createGunzip({ chunkSize: chunkBytes });
  let outputBytes = 0;
  // The callback is empty because errors also reach the iterator.
  for await (const chunk of pipeline(Readable.from(chunks, { highWaterMark: 1 }), gunzip, () => {})) {
    outputBytes += chunk.length;
    if (outputBytes > MAX_UNCHECKED_GZIP_BYTES) {
      checkLimit("gzipRatio", outputBytes / Math.max(1, gunzip.bytesWritten), createFileLocation(file));
    }
    yield chunk;
  }
}
