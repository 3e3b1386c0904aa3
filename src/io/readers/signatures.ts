// Names file formats by their magic numbers. Each pattern is matched against a file's first bytes as Latin-1 text.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: magic numbers contain control characters.
import { createInputError } from "../../core/errors.js";
import type { FileLocation } from "../../core/location.js";
import { BROTLI_SUFFIX } from "./paths.js";

/** The number of leading bytes that identify a format. */
export const SIGNATURE_BYTES = 1024;

export const ZIP_SIGNATURE = /^PK\x03\x04/;
/** Starts an Excel 97 workbook, and any workbook that is protected by a password. */
export const COMPOUND_FILE_SIGNATURE = /^\xD0\xCF\x11\xE0/;
/** The fifth byte starts a Thrift structure, which distinguishes the format from text that starts with "PAR1". */
export const PARQUET_SIGNATURE = /^PAR1[\0-\x08\x0E-\x1F\x80-\xFF]/;

type KnownFormat = [signature: RegExp, message: string];

function describeCompression(name: string, command: string): string {
  return `this file is compressed with ${name}, and only gzip is supported. Decompress it first, with ${command}.`;
}

function describeArchive(name: string): string {
  return `this is a ${name} archive. Extract its files first.`;
}

/** No reader accepts these. */
const COMPRESSED_FORMATS: KnownFormat[] = [
  [/^BZh[1-9](1AY&SY|\x17rE8P\x90)/, describeCompression("bzip2", "bunzip2")],
  [/^\xFD7zXZ\0/, describeCompression("xz", "unxz")],
  [/^\x5D\0\0[\0-\xFF]{2}(\xFF{8}|[\0-\xFF]{5}\0{3})\0/, describeCompression("LZMA", "unlzma")],
  // pzstd starts with a skippable frame.
  [/^(\x28\xB5\x2F\xFD|[\x50-\x5F]\x2A\x4D\x18)/, describeCompression("Zstandard", "unzstd")],
  [/^(\x04\x22\x4D\x18|\x02\x21\x4C\x18)/, describeCompression("LZ4", "unlz4")],
  [/^LZIP\x01/, describeCompression("lzip", "lzip -d")],
  [/^\x89LZO\0/, describeCompression("lzop", "lzop -d")],
  [/^\x1F\x9D/, describeCompression("Unix compress", "uncompress")],
  [/^(\xFF\x06\0\0sNaPpY|\x82SNAPPY\0)/, describeCompression("Snappy", "snzip -d")],
  [/^7z\xBC\xAF\x27\x1C/, describeArchive("7z")],
  [/^Rar!\x1A\x07/, describeArchive("RAR")],
  [/^[\0-\xFF]{257}ustar(\0| {2}\0)/, describeArchive("tar")],
];

const BINARY_FORMATS: KnownFormat[] = [
  ...COMPRESSED_FORMATS,
  [ZIP_SIGNATURE, "this is a zip archive or an Office file, not text. Extract its files first, or save it as text."],
  [COMPOUND_FILE_SIGNATURE, "this is an old Office file, or has a password. Save it as .xlsx without one, or as CSV."],
  [PARQUET_SIGNATURE, "this is a Parquet file, not text. If it is a table, end its name in .parquet."],
  [/^(ARROW1\0|FEA1\0)/, "this is an Arrow or Feather file. Save it as Parquet."],
  [/^SQLite format 3\0/, "this is an SQLite database. Export its table as CSV."],
  [/^%PDF-\d/, "this is a PDF file. Extract its text first, with pdftotext."],
];

/** Throws if `bytes`, the start of the file at `location`, are an archive or are compressed other than by gzip. */
export function rejectCompressedBytes(bytes: Buffer, location: FileLocation): void {
  rejectFormats(COMPRESSED_FORMATS, bytes, location);
  if (BROTLI_SUFFIX.test(location.path)) throw createInputError(location, describeCompression("Brotli", "brotli -d"));
}

/** Throws if `bytes`, the start of the file at `location`, are in a known format that is not text. */
export function rejectBinaryBytes(bytes: Buffer, location: FileLocation): void {
  rejectFormats(BINARY_FORMATS, bytes, location);
}

function rejectFormats(formats: KnownFormat[], bytes: Buffer, location: FileLocation): void {
  const head = bytes.toString("latin1", 0, SIGNATURE_BYTES);
  const format = formats.find(([signature]) => signature.test(head));
  if (format) throw createInputError(location, format[1]);
}
