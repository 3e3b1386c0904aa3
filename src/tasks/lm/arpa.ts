// Streams ARPA files to and from the Rust core.
import {
  type ArpaParseError,
  type ArpaWriter,
  getExecutionContext,
  loadBinding,
  type NgramModel,
} from "../../core/binding.js";
import { iterateAsyncUntilAborted, rejectOnAbort, throwIfAborted } from "../../core/cancellation.js";
import { type CrosstopicError, checkPath, createInputError, createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { checkLimit, LIMITS } from "../../core/limits.js";
import { sum } from "../../core/math/statistics.js";
import { requireMemory } from "../../core/memory.js";
import { resolveOptions } from "../../core/options.js";
import { readAhead } from "../../core/read-ahead.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import { writeText } from "../../io/output/write.js";
import { isStandardInput } from "../../io/readers/bytes.js";
import { readUtf8 } from "../../io/readers/text.js";
import { LOAD_OPTIONS, type LoadOptions } from "./options.js";
import {
  formatTokenizationComment,
  parseTokenizationComment,
  setTokenization,
  type Tokenization,
} from "./tokenization.js";

/** A chunk of this size has enough lines to be parsed on all threads. */
const CHUNK_BYTES = 1 << 21;
/** The header does not give the lengths of the words, so up to this much free memory is required at all times. */
const HEADROOM_BYTES = 16 * CHUNK_BYTES;
const OUT_OF_MEMORY_HINT = "Prune it, or give the program more memory. If its header's counts are wrong, correct them.";

export async function readArpa(path: string, options: LoadOptions): Promise<NgramModel> {
  const { encoding, threads, signal, onProgress } = resolveOptions(LOAD_OPTIONS, options);
  checkPath(path);
  const reader = new (loadBinding().ArpaReader)(LIMITS.arpaOrder.max, getExecutionContext(threads));
  try {
    let done = 0;
    let tokenization: Tokenization | undefined;
    for await (const chunk of iterateAsyncUntilAborted(signal, readAhead(readUtf8({ path, encoding }, CHUNK_BYTES)))) {
      tokenization ??= parseTokenizationComment(chunk, path);
      const { error, order, remainingBytes } = await rejectOnAbort(signal, reader.feed(chunk));
      checkLimit("arpaOrder", order, { path });
      if (error) throw toInputError(path, error);
      done += chunk.length;
      // The chunks of standard input are cached for rereading, and must stay valid.
      if (!isStandardInput(path)) releaseChunk(chunk);
      requireMemory(Math.max(remainingBytes, Math.min(done, HEADROOM_BYTES)), `Loading ${path}`, OUT_OF_MEMORY_HINT);
      onProgress?.({ phase: "load", done });
    }
    const result = await rejectOnAbort(signal, reader.finish());
    if ("message" in result) throw toInputError(path, result);
    return setTokenization(result, tokenization);
  } finally {
    reader.dispose();
  }
}

/** Frees `chunk` if it owns its buffer. Otherwise the consumed chunks would trigger repeated full garbage collections. */
function releaseChunk(chunk: Uint8Array): void {
  const ownsBuffer = chunk.length === CHUNK_BYTES && chunk.buffer.byteLength === CHUNK_BYTES;
  if (ownsBuffer) loadBinding().releaseBuffer(chunk.buffer);
}

function toInputError(path: string, { line, message, isEncodingError }: ArpaParseError): CrosstopicError {
  const hint = isEncodingError ? ` Specify its encoding, such as ${formatOption("encoding", "windows-1252")}.` : "";
  return createInputError({ path, line }, message + hint);
}

/** Writes `ngrams` to `path`, gzipped if `path` ends in `.gz`. */
export async function writeArpa(path: string, ngrams: NgramModel, options: RunOptions): Promise<void> {
  const settings = resolveOptions(RUN_OPTIONS, options);
  const writer = await rejectOnAbort(settings.signal, ngrams.createArpaWriter(getExecutionContext(settings.threads)));
  if (!writer) throw createPreserveModeError();
  try {
    await writeText(path, generateChunks(formatTokenizationComment(ngrams), writer, settings));
  } finally {
    writer.dispose();
  }
}

export function createPreserveModeError(): CrosstopicError {
  const hint = `Score with it in memory, or use ${formatOption("mode", "rescale")}.`;
  return createOptionError(`The ARPA format cannot represent a model adapted in preserve mode. ${hint}`);
}

async function* generateChunks(
  comment: string,
  writer: ArpaWriter,
  { signal, onProgress }: RunOptions,
): AsyncGenerator<Uint8Array> {
  if (comment) yield Buffer.from(comment);
  let done = 0;
  for (let chunks = await writer.formatNextChunks(); chunks.length > 0; chunks = await writer.formatNextChunks()) {
    throwIfAborted(signal);
    yield* chunks;
    done += sum(chunks.map(({ length }) => length));
    onProgress?.({ phase: "save", done });
  }
}
