// The byte layout of a container. It is that of safetensors, so that Python can read it too:
//
//   header length (uint64, little-endian) | JSON header, padded with spaces | the sections' data, without gaps
import { type FileHandle, open } from "node:fs/promises";
import * as v from "valibot";
import { CrosstopicError, checkPath, toFileError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { checkLimit, LIMITS } from "../../core/limits.js";
import { requireMemory } from "../../core/memory.js";
import { formatIssue, integerInRange, opaqueRecord, UINT32 } from "../../core/schema.js";
import { rejectCompressedBytes } from "../readers/signatures.js";
import { requireHeapToParse, tryParseJson } from "./json.js";

export const ARRAY_TYPES = { U8: Uint8Array, U16: Uint16Array, U32: Uint32Array, F32: Float32Array, F64: Float64Array };
export type DataType = keyof typeof ARRAY_TYPES;
export const DATA_TYPES = Object.keys(ARRAY_TYPES) as DataType[];

export interface FileFormat {
  /** What the file holds, such as `model`. */
  name: string;
  /** The version that this release writes, and the newest that it reads. */
  version: number;
}

/** The header's description of one section. safetensors defines the field names. */
export interface SectionEntry {
  dtype: DataType;
  shape: [length: number];
  /** Byte offsets from the end of the header. */
  data_offsets: [start: number, end: number];
}

interface Header {
  /** The format name, the version, and the checksum of each section. */
  metadata: Record<string, string>;
  entries: Map<string, SectionEntry>;
  dataLength: number;
}

export interface ContainerContents extends Header {
  version: number;
  data: Buffer;
}

const LENGTH_FIELD_BYTES = 8;
/** The data starts at a multiple of the largest element size. */
const DATA_ALIGNMENT = 8;
/** Every release starts the header with the format name and the version, which fit in a prefix of this length. */
const SIGNATURE_BYTES = 80;
const SIGNATURE_PATTERN = /^{"__metadata__":{"format":"crosstopic (\w+)","version":"([1-9]\d*)"/;
/** Node reads, writes and hashes less than 2 GB in one call. */
const MAX_CHUNK_BYTES = 1 << 30;

const BYTE_OFFSET = integerInRange(0, Number.MAX_SAFE_INTEGER);
const SECTION_ENTRY: v.GenericSchema<SectionEntry> = v.object({
  dtype: v.picklist(DATA_TYPES),
  shape: v.strictTuple([UINT32]),
  data_offsets: v.strictTuple([BYTE_OFFSET, BYTE_OFFSET]),
});
const HEADER = v.pipe(
  opaqueRecord(),
  v.objectWithRest({ __metadata__: v.record(v.string(), v.string()) }, SECTION_ENTRY),
);

export function createCorruptFileError(path: string, format: FileFormat, problem: string): CrosstopicError {
  const message = `The ${format.name} ${path} is damaged: ${problem}. Copy it again, or recreate it.`;
  return new CrosstopicError("DAMAGED_FILE", message);
}

/** Throws `NEWER_FILE` if the file's `version` is newer than this release reads. */
export function checkVersion(path: string, format: FileFormat, version: number): void {
  if (version <= format.version) return;
  const versions = `Its format version is ${version}, and this release reads up to ${format.version}.`;
  throw new CrosstopicError("NEWER_FILE", `${path} was written by a newer crosstopic. ${versions} Upgrade to open it.`);
}

/** Returns views of the bytes of an array, each of which Node can process in one call. */
export function splitIntoChunks({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array[] {
  const chunks = [];
  for (let start = 0; start < byteLength; start += MAX_CHUNK_BYTES) {
    chunks.push(new Uint8Array(buffer, byteOffset + start, Math.min(MAX_CHUNK_BYTES, byteLength - start)));
  }
  return chunks;
}

/** Returns the bytes that precede the data: the length field and the padded header. */
export function encodeHeader(
  format: FileFormat,
  checksums: Record<string, string>,
  entries: Record<string, SectionEntry>,
): Buffer {
  const metadata = { format: `crosstopic ${format.name}`, version: String(format.version), ...checksums };
  const json = Buffer.from(JSON.stringify({ __metadata__: metadata, ...entries }));
  const paddedLength = Math.ceil(json.length / DATA_ALIGNMENT) * DATA_ALIGNMENT;
  const bytes = Buffer.alloc(LENGTH_FIELD_BYTES + paddedLength, " ");
  bytes.writeBigUInt64LE(BigInt(paddedLength));
  bytes.set(json, LENGTH_FIELD_BYTES);
  return bytes;
}

export async function readContents(path: string, format: FileFormat): Promise<ContainerContents> {
  checkPath(path);
  try {
    await using file = await open(path);
    return await decodeContents(file, path, format);
  } catch (error) {
    throw toFileError("read", path, error);
  }
}

/** Validates each part before it reads the next, so that a file of another type or an endless stream fails at once. */
async function decodeContents(file: FileHandle, path: string, format: FileFormat): Promise<ContainerContents> {
  const signature = await readUpTo(file, SIGNATURE_BYTES);
  rejectCompressedBytes(signature, { path });
  const version = parseSignature(signature, path, format);

  const createError = (problem: string) => createCorruptFileError(path, format, problem);
  const stats = await file.stat();
  const fileSize = stats.isFile() ? stats.size : Number.POSITIVE_INFINITY;
  let position = signature.length;
  const readExactly = async (length: number) => {
    const end = position + length;
    const createTruncationError = (size: number) =>
      createError(`it is truncated at ${size} bytes, expected at least ${end}`);
    if (end > fileSize) throw createTruncationError(fileSize);
    checkLimit("storedBytes", length, path);
    // Each section is copied when it is read, which doubles the memory.
    requireMemory(2 * length, `Opening ${path}`);
    const bytes = await readUpTo(file, length);
    if (bytes.length < length) throw createTruncationError(position + bytes.length);
    position = end;
    return bytes;
  };

  const dataStart = LENGTH_FIELD_BYTES + Number(signature.readBigUInt64LE());
  if (dataStart < signature.length || dataStart > LIMITS.headerBytes.max) {
    throw createError(`its header has ${dataStart} bytes, expected ${signature.length} to ${LIMITS.headerBytes.max}`);
  }
  const json = Buffer.concat([signature.subarray(LENGTH_FIELD_BYTES), await readExactly(dataStart - signature.length)]);
  const header = parseHeader(json, path, format);
  const data = await readExactly(header.dataLength);
  if ((await readUpTo(file, 1)).length > 0) throw createError(`it is too long, expected ${position} bytes`);
  return { ...header, version, data };
}

/** Returns the format version. Throws unless the signature is that of `format`, in a version that this release reads. */
function parseSignature(signature: Buffer, path: string, format: FileFormat): number {
  const [, name, version] = SIGNATURE_PATTERN.exec(signature.toString("latin1", LENGTH_FIELD_BYTES)) ?? [];
  if (name !== format.name) {
    const message = name
      ? `${path} is a crosstopic ${name}, not the ${format.name} expected.`
      : `${path} is not a crosstopic ${format.name}, or is truncated.`;
    throw new CrosstopicError("DAMAGED_FILE", message);
  }
  checkVersion(path, format, Number(version));
  return Number(version);
}

function parseHeader(json: Buffer, path: string, format: FileFormat): Header {
  const createError = (problem: string) => createCorruptFileError(path, format, `its header is malformed: ${problem}`);
  requireHeapToParse(json, path);
  const value = tryParseJson(json);
  if (value === undefined) throw createError("it is not valid JSON");
  const result = v.safeParse(HEADER, value, { abortEarly: true });
  if (!result.success) throw createError(formatIssue(result.issues[0]));
  const { __metadata__: metadata, ...entriesByName } = result.output;

  // The sections must be contiguous. If they could overlap, a small file could expand to any amount of data.
  const entries = Object.entries(entriesByName).sort(
    ([, { data_offsets: a }], [, { data_offsets: b }]) => a[0] - b[0] || a[1] - b[1],
  );
  let dataLength = 0;
  for (const [
    name,
    {
      dtype,
      shape,
      data_offsets: [start, end],
    },
  ] of entries) {
    const expectedEnd = dataLength + shape[0] * ARRAY_TYPES[dtype].BYTES_PER_ELEMENT;
    if (start !== dataLength || end !== expectedEnd) {
      throw createError(
        `section ${formatValue(name)} spans bytes ${start} to ${end}, expected ${dataLength} to ${expectedEnd}`,
      );
    }
    dataLength = end;
  }
  return { metadata, entries: new Map(entries), dataLength };
}

/** Reads `length` bytes, or fewer at the end of the file. It never seeks, so the file may be a pipe. */
async function readUpTo(file: FileHandle, length: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(length);
  let filledLength = 0;
  while (filledLength < length) {
    const { bytesRead } = await file.read(bytes.subarray(filledLength, filledLength + MAX_CHUNK_BYTES));
    if (bytesRead === 0) break;
    filledLength += bytesRead;
  }
  return bytes.subarray(0, filledLength);
}
