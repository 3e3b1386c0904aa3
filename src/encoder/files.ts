// File operations that local models and models from the hub share.
import type { Hash } from "node:crypto";
import { type BigIntStats, createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { throwIfAborted } from "../core/cancellation.js";
import { toFileError } from "../core/errors.js";

const HASH_CHUNK_BYTES = 1 << 20;

/** Follows links, and returns `undefined` if there is no regular file at `path`. */
export async function statFile(path: string): Promise<BigIntStats | undefined> {
  try {
    const stats = await stat(path, { bigint: true });
    return stats.isFile() ? stats : undefined;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw toFileError("read", path, error);
  }
}

/** Adds the file's content to `hasher`, and returns the hexadecimal digest. */
export async function hashFile(path: string, hasher: Hash, signal?: AbortSignal): Promise<string> {
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: HASH_CHUNK_BYTES })) {
      throwIfAborted(signal);
      hasher.update(chunk);
    }
  } catch (error) {
    throw toFileError("read", path, error);
  }
  return hasher.digest("hex");
}
