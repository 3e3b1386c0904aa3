// Parses the paths of input files.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { createOptionError, isPath } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";

const COMPRESSION_SUFFIX = /\.(gz|bz2|xz|lzma|zstd?|lz4|lzo?|z|snappy|zip|7z|rar)$/i;
/** Brotli has no magic number. `br` is also the code of Breton, so it counts only after an extension. */
export const BROTLI_SUFFIX = /(?<=\.(txt|[ct]sv|jsonl?|ndjson|tmx|tei|xml|arpa))\.br$/i;

/** Validates an argument that is one path or a list of paths, and returns it as a list. */
export function toInputList(inputs: string | readonly string[]): readonly string[] {
  const list = typeof inputs === "string" ? [inputs] : inputs;
  if (Array.isArray(list) && list.every(isPath)) return list;
  throw createOptionError(`Expected a path or a list of paths, not ${formatValue(inputs)}.`);
}

/** Splits an `input` of the form `PREFIX=PATH`, unless a file has exactly that name. */
export function splitPathPrefix(input: string): { prefix?: string; path: string } {
  const [, prefix, path] = /^([^=/\\]+)=(.+)$/s.exec(input) ?? [];
  return prefix && !existsSync(input) ? { prefix, path } : { path: input };
}

/** Removes a suffix such as `.gz`. Those of unsupported formats count too, so that their files are not overlooked. */
export function stripCompressionSuffix(name: string): string {
  return name.replace(COMPRESSION_SUFFIX, "").replace(BROTLI_SUFFIX, "");
}

/**
 * Splits `news.de.TXT.gz` into the stem `news.de` and the extension `txt`. If `knownExtensions` is given, any other
 * suffix stays in the stem.
 */
export function splitFileName(path: string, knownExtensions?: readonly string[]): { stem: string; extension?: string } {
  const name = stripCompressionSuffix(basename(path));
  const [, stem, suffix = ""] = /^(.+)\.([^.]+)$/s.exec(name) ?? [];
  const extension = suffix.toLowerCase();
  return extension && (knownExtensions?.includes(extension) ?? true) ? { stem, extension } : { stem: name };
}
