// hyparquet and its codecs, which are loaded only when a Parquet file is read. Snappy is built into hyparquet.
// The build adds bounds checks and the hook `selectParser` to hyparquet: see scripts/hyparquet-patches.js.
import { brotliDecompressSync, gunzipSync, type ZlibOptions, zstdDecompressSync } from "node:zlib";
import type { Compressors } from "hyparquet";
import { decompressLz4, decompressLz4Raw } from "hyparquet-compressors";

export { parquetMetadataAsync, parquetRead, parquetSchema } from "hyparquet";

/** Returns a codec whose output cannot exceed the size that the page declares. */
function createCodec(decompress: (input: Uint8Array, options: Pick<ZlibOptions, "maxOutputLength">) => Buffer) {
  // The copy has a buffer of its own, which hyparquet needs to align typed arrays.
  return (input: Uint8Array, outputLength: number) =>
    new Uint8Array(decompress(input, { maxOutputLength: Math.max(1, outputLength) }));
}

export const compressors: Compressors = {
  GZIP: createCodec(gunzipSync),
  BROTLI: createCodec(brotliDecompressSync),
  ZSTD: createCodec(zstdDecompressSync),
  LZ4: decompressLz4,
  LZ4_RAW: decompressLz4Raw,
};
