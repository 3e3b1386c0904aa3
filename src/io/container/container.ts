// The container: the file format of every saved model, checkpoint, index and classifier. It holds named arrays, called
// sections. Each has its own checksum, which is verified together with its structure when the section is read.
import { createHash } from "node:crypto";
import * as v from "valibot";
import type { CsrMatrix, RaggedArray } from "../../core/binding.js";
import type { CrosstopicError } from "../../core/errors.js";
import { checkLimit } from "../../core/limits.js";
import { formatIssue } from "../../core/schema.js";
import { runInTimeSlices } from "../../core/time-slices.js";
import {
  ARRAY_TYPES,
  type ContainerContents,
  createCorruptFileError,
  DATA_TYPES,
  type DataType,
  encodeHeader,
  type FileFormat,
  readContents,
  type SectionEntry,
  splitIntoChunks,
} from "./format.js";
import { requireHeapToParse, tryParseJson } from "./json.js";

export type { FileFormat };
export type Section = Uint8Array | Uint16Array | Uint32Array | Float32Array | Float64Array;
type ArrayOf<Type extends DataType> = InstanceType<(typeof ARRAY_TYPES)[Type]>;

/** The bound on the values of a stored matrix. It is far above any count or weight, and keeps their sums finite. */
const MAX_MATRIX_VALUE = 2 ** 40;

/** Returns the hexadecimal SHA-256 of the concatenated bytes of `sections`. */
export function computeChecksum(...sections: Section[]): string {
  const hash = createHash("sha256");
  for (const chunk of sections.flatMap(splitIntoChunks)) hash.update(chunk);
  return hash.digest("hex");
}

/** Returns the section that {@link Container.readJson} reads. */
export function toJsonSection(value: unknown): Uint8Array {
  return Buffer.from(JSON.stringify(value));
}

/** Returns the sections that {@link Container.readRagged} reads. */
export function toRaggedSections(name: string, { offsets, values }: RaggedArray): Record<string, Section> {
  return { [`${name}/offsets`]: offsets, [`${name}/values`]: values };
}

/** Returns the sections that {@link Container.readCsr} reads. */
export function toCsrSections(name: string, { offsets, columns, values }: CsrMatrix): Record<string, Section> {
  return { [`${name}/offsets`]: offsets, [`${name}/columns`]: columns, [`${name}/values`]: values };
}

/** Writes `sections` to `path` atomically. */
export async function writeContainer(
  path: string,
  format: FileFormat,
  sections: Record<string, Section>,
): Promise<void> {
  // In descending order of element size, every array is aligned without padding.
  const sortedSections = Object.entries(sections).sort(([, a], [, b]) => b.BYTES_PER_ELEMENT - a.BYTES_PER_ELEMENT);
  const checksums: Record<string, string> = {};
  const entries: Record<string, SectionEntry> = {};
  let dataLength = 0;
  await runInTimeSlices(sortedSections.length, (index) => {
    const [name, section] = sortedSections[index];
    const dtype = DATA_TYPES.find((type) => section instanceof ARRAY_TYPES[type]) ?? "U8";
    if (dtype === "U8") checkLimit("sectionBytes", section.length, path);
    entries[name] = { dtype, shape: [section.length], data_offsets: [dataLength, dataLength + section.byteLength] };
    checksums[toChecksumKey(name)] = computeChecksum(section);
    dataLength += section.byteLength;
  });
  const header = encodeHeader(format, checksums, entries);
  checkLimit("headerBytes", header.length, path);
  checkLimit("storedBytes", dataLength, path);
  // A program that only reads containers does not load the stream and zlib modules.
  const { writeAtomically } = await import("../output/write.js");
  await writeAtomically(path, [header, ...sortedSections.flatMap(([, section]) => splitIntoChunks(section))]);
}

function toChecksumKey(sectionName: string): string {
  return `sha256:${sectionName}`;
}

/** A container that has been read into memory. Every method reports invalid contents as `DAMAGED_FILE`. */
export class Container {
  readonly #path: string;
  readonly #format: FileFormat;
  readonly #contents: ContainerContents;

  static async open(path: string, format: FileFormat): Promise<Container> {
    return new Container(path, format, await readContents(path, format));
  }

  private constructor(path: string, format: FileFormat, contents: ContainerContents) {
    this.#path = path;
    this.#format = format;
    this.#contents = contents;
  }

  /** The format version of the file, which may be older than the one that this release writes. */
  get version(): number {
    return this.#contents.version;
  }

  /** The header names a section twice. If one name is damaged, reading it fails, and it is not taken to be absent. */
  has(name: string): boolean {
    const { entries, metadata } = this.#contents;
    return entries.has(name) || Object.hasOwn(metadata, toChecksumKey(name));
  }

  /** Returns whether the file has any section of the matrix `name`. {@link readCsr} rejects an incomplete matrix. */
  hasCsr(name: string): boolean {
    return ["offsets", "columns", "values"].some((part) => this.has(`${name}/${part}`));
  }

  /** Reads an array, which must have `expectedLength` elements if that is given. */
  readArray<Type extends DataType>(name: string, type: Type, expectedLength?: number): ArrayOf<Type> {
    // The bytes are copied, so that the buffer of the whole file can be freed.
    const array = new ARRAY_TYPES[type](new Uint8Array(this.#readBytes(name, type)).buffer);
    if (expectedLength !== undefined && array.length !== expectedLength) {
      throw this.#createSectionError(name, `has length ${array.length}, expected ${expectedLength}`);
    }
    return array as ArrayOf<Type>;
  }

  /** Reads a ragged array whose values are less than `bound`. */
  readRagged(name: string, bound: number): RaggedArray {
    const offsets = this.readArray(`${name}/offsets`, "U32");
    const values = this.readArray(`${name}/values`, "U32");
    this.#checkOffsets(name, offsets, values.length);
    this.checkBelow(name, values, bound, "value");
    return { offsets, values };
  }

  /** Reads a non-negative sparse matrix of the given size. */
  readCsr(name: string, rowCount: number, columnCount: number): CsrMatrix {
    const offsets = this.readArray(`${name}/offsets`, "U32", rowCount + 1);
    const columns = this.readArray(`${name}/columns`, "U32");
    const values = this.readArray(`${name}/values`, "F32", columns.length);
    this.#checkOffsets(name, offsets, values.length);
    this.checkBelow(name, columns, columnCount, "column index");
    const invalidValue = findInvalidMatrixValue(values);
    this.check(name, invalidValue === undefined, `has value ${invalidValue}, expected 0 to ${MAX_MATRIX_VALUE}`);
    return { offsets, columns, values };
  }

  /** Reads a JSON section, and returns the output of `schema` for it. */
  readJson<T>(name: string, schema: v.GenericSchema<unknown, T>): T {
    const bytes = this.#readBytes(name, "U8");
    checkLimit("sectionBytes", bytes.length, this.#path);
    requireHeapToParse(bytes, this.#path);
    const value = tryParseJson(bytes);
    this.check(name, value !== undefined, "is not valid JSON");
    const result = v.safeParse(schema, value, { abortEarly: true });
    if (!result.success) throw this.#createSectionError(name, `is invalid: ${formatIssue(result.issues[0])}`);
    return result.output;
  }

  /**
   * Asserts an invariant of the section `name`, or one between it and other sections.
   * `problem` follows the section's name in the error message, such as "has 0 words, expected at least 1".
   */
  check(name: string, isValid: boolean, problem: string): void {
    if (!isValid) throw this.#createSectionError(name, problem);
  }

  /** Asserts that all `values` of the section `name` are less than `bound`. `noun` names a value in the error message. */
  checkBelow(name: string, values: Uint16Array | Uint32Array, bound: number, noun: string): void {
    const invalidValue = findValueAtLeast(values, bound);
    this.check(name, invalidValue === undefined, `has ${noun} ${invalidValue}, expected less than ${bound}`);
  }

  #checkOffsets(name: string, offsets: Uint32Array, valueCount: number): void {
    const isValid = offsets[0] === 0 && offsets.at(-1) === valueCount && isNonDecreasing(offsets);
    this.check(name, isValid, `has invalid row offsets, expected a non-decreasing sequence from 0 to ${valueCount}`);
  }

  #readBytes(name: string, type: DataType): Buffer {
    const { metadata, entries, data } = this.#contents;
    const entry = entries.get(name);
    if (!entry) throw this.#createSectionError(name, "is missing");
    this.check(name, entry.dtype === type, `has type ${entry.dtype}, expected ${type}`);
    const bytes = data.subarray(...entry.data_offsets);
    this.check(name, computeChecksum(bytes) === metadata[toChecksumKey(name)], "does not match its checksum");
    return bytes;
  }

  #createSectionError(name: string, problem: string): CrosstopicError {
    return createCorruptFileError(this.#path, this.#format, `section "${name}" ${problem}`);
  }
}

// These scans add to the load time of every model, so they are plain loops that the JIT compiles early.

function isNonDecreasing(values: Uint32Array): boolean {
  for (let index = 1; index < values.length; index++) if (values[index] < values[index - 1]) return false;
  return true;
}

function findValueAtLeast(values: Uint16Array | Uint32Array, bound: number): number | undefined {
  for (let index = 0; index < values.length; index++) if (values[index] >= bound) return values[index];
  return undefined;
}

/** Returns the first value that is negative, NaN or above `MAX_MATRIX_VALUE`. */
function findInvalidMatrixValue(values: Float32Array): number | undefined {
  for (let index = 0; index < values.length; index++) {
    if (!(values[index] >= 0 && values[index] <= MAX_MATRIX_VALUE)) return values[index];
  }
  return undefined;
}
