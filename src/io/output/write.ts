// Atomic output: write a temporary file, fsync it, and rename it over the destination. Also the checks that precede
// the work whose result is to be written.
import { type BigIntStats, constants, createWriteStream } from "node:fs";
import { access, rename, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { CrosstopicError, isClosedPipe, toFileError } from "../../core/errors.js";
import { type Destination, resolveDestination, STDERR_DESCRIPTOR, STDOUT_DESCRIPTOR } from "./destination.js";
import { type FileSource, getSourceFiles } from "./source-files.js";
import { removeStaleTempFiles, withTempFile } from "./temp-file.js";

type Chunks = Iterable<Uint8Array | string> | AsyncIterable<Uint8Array | string>;

/**
 * Throws `CANNOT_WRITE` if one of `paths` is not writable, or is the same file as one of `inputs` or as another of
 * `paths`. Call it before the work, so that a bad path does not waste a long run. Undefined paths are skipped.
 */
export async function checkOutputs(
  paths: (string | undefined)[],
  inputs: readonly FileSource[],
): Promise<Destination[]> {
  const destinations: Destination[] = [];
  for (const path of paths.filter((path) => path !== undefined)) {
    const destination = await resolveDestination(path);
    const conflict = await findConflict(destination, destinations, inputs);
    if (conflict) {
      const message = `Cannot write ${path}: it is the same file as ${conflict}. Choose another name.`;
      throw new CrosstopicError("CANNOT_WRITE", message);
    }
    await checkWritable(destination).catch((error) => {
      throw toFileError("write", path, error);
    });
    destinations.push(destination);
  }
  return destinations;
}

/** Like {@link checkOutputs} for one required path. A JavaScript caller that omits it gets `BAD_OPTION`. */
export async function checkOutput(path: string, inputs: readonly FileSource[]): Promise<void> {
  await checkOutputs([path ?? ""], inputs);
}

/**
 * Returns a description of the output or input that is the same file as the destination, if there is one. Files are
 * compared by device and inode, because links and case-insensitive file systems give one file many names.
 */
async function findConflict(
  { path, stats }: Destination,
  outputs: Destination[],
  inputs: readonly FileSource[],
): Promise<string | undefined> {
  if (stats?.isCharacterDevice()) return undefined;
  const isSameFile = (other?: BigIntStats) => stats && other && other.dev === stats.dev && other.ino === stats.ino;
  const output = outputs.find((other) => other.path === path || isSameFile(other.stats));
  if (output) return `the output ${output.path}`;
  if (!stats) return undefined;
  for (const inputPath of getSourceFiles(inputs)) {
    if (isSameFile(await stat(inputPath, { bigint: true }).catch(() => undefined))) return `the input ${inputPath}`;
  }
  return undefined;
}

/** Writes a test file, because permissions reveal neither a full disk nor a directory that even root cannot write. */
async function checkWritable(destination: Destination): Promise<void> {
  const { path, stats, descriptor, isReplaceable } = destination;
  if (descriptor === STDOUT_DESCRIPTOR || descriptor === STDERR_DESCRIPTOR) return;
  if (stats || !isReplaceable) await access(path, constants.W_OK);
  if (!isReplaceable) return;
  await removeStaleTempFiles(dirname(path));
  await withTempFile(destination, (tempPath) => writeFile(tempPath, "\n"));
}

/** Like {@link writeAtomically}, with gzip compression if `path` ends in `.gz`. */
export function writeText(path: string, chunks: Chunks): Promise<void> {
  return writeAtomically(path, chunks, { gzip: /\.gz$/i.test(path) });
}

/** Replaces the file at `path` only after all `chunks` are on disk. A device, pipe or descriptor is written in place. */
export async function writeAtomically(path: string, chunks: Chunks, { gzip = false } = {}): Promise<void> {
  const destination = await resolveDestination(path);
  const writeChunks = (stream: Writable) =>
    pipeline([Readable.from(chunks), ...(gzip ? [createGzip({ level: 1 })] : []), stream]);
  try {
    if (!destination.isReplaceable) return await writeChunks(createInPlaceStream(destination));
    await withTempFile(destination, async (tempPath) => {
      await writeChunks(createWriteStream(tempPath, { flags: "r+", flush: true }));
      await rename(tempPath, destination.path);
    });
  } catch (error) {
    // A consumer such as `head` closes the pipe when it has read enough, which is not a failure.
    if (!isClosedPipe(error)) throw toFileError("write", path, error);
  }
}

/** A standard stream is wrapped: it may be a socket, which cannot be opened by path, and it must not be closed. */
function createInPlaceStream({ path, descriptor }: Destination): Writable {
  if (descriptor !== STDOUT_DESCRIPTOR && descriptor !== STDERR_DESCRIPTOR)
    return createWriteStream(path, { flags: "a" });
  const stream = descriptor === STDOUT_DESCRIPTOR ? process.stdout : process.stderr;
  return new Writable({ write: (chunk, _, callback) => stream.write(chunk, callback) });
}
