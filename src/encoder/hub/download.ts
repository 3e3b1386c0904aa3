// Downloads one file into the cache. It becomes a blob only after its size and hash are verified.
import { createHash } from "node:crypto";
import { mkdir, open, rename, rm, truncate } from "node:fs/promises";
import { dirname } from "node:path";
import { CrosstopicError, toFileError } from "../../core/errors.js";
import { formatInteger } from "../../core/format.js";
import { hashFile, statFile } from "../files.js";
import type { ModelCache } from "./cache.js";
import { createDownloadError, type HubClient, type RemoteFile, TransientError } from "./client.js";
import { acquireLock } from "./lock.js";

const SHA256_LENGTH = 64;

interface DownloadOptions {
  signal?: AbortSignal;
  /** Receives the number of the file's bytes that are on disk. */
  onBytes?: (byteCount: number) => void;
}

export async function downloadFile(
  client: HubClient,
  cache: ModelCache,
  remote: RemoteFile,
  options: DownloadOptions,
): Promise<void> {
  const { blobPath, partialPath, lockPath } = cache.getBlobPaths(remote.hash);
  try {
    await mkdir(dirname(blobPath), { recursive: true });
    await mkdir(dirname(lockPath), { recursive: true });
    const reportOtherProcess = async () => options.onBytes?.(await getFileSize(partialPath));
    using _lock = await acquireLock(lockPath, reportOtherProcess, options.signal);
    if (await cache.hasFile(remote.commit, remote.file)) return;
    const isNewBlob = !(await cache.hasBlob(remote));
    if (isNewBlob) {
      await downloadVerified(client, remote, partialPath, options);
      await rename(partialPath, blobPath);
    }
    await cache.linkBlob(remote, isNewBlob);
  } catch (error) {
    const fileError = toFileError("write", cache.directory, error);
    if (fileError === error) throw error;
    const hint = `To download the encoder ${client.name} to another directory, set HF_HUB_CACHE.`;
    throw new CrosstopicError("CANNOT_WRITE", `${(fileError as Error).message} ${hint}`, { cause: error });
  }
}

export async function getFileSize(path: string): Promise<number> {
  return Number((await statFile(path))?.size ?? 0);
}

/** Keeps the partial file only if a later run can resume from it. */
async function downloadVerified(
  client: HubClient,
  remote: RemoteFile,
  partialPath: string,
  options: DownloadOptions,
): Promise<void> {
  const start = await getFileSize(partialPath);
  let size: number;
  try {
    size = await appendContent(client, remote, partialPath, start, options);
  } catch (error) {
    // Any other error is from the file system, and the partial file would keep a full disk full.
    if (!(error instanceof CrosstopicError)) await rm(partialPath, { force: true });
    throw error;
  }
  const hasher =
    remote.hash.length === SHA256_LENGTH ? createHash("sha256") : createHash("sha1").update(`blob ${size}\0`);
  const hash = await hashFile(partialPath, hasher, options.signal);
  if (hash === remote.hash) return;
  await rm(partialPath, { force: true });
  // The corrupt bytes may be those of an earlier run.
  if (start > 0) return downloadVerified(client, remote, partialPath, options);
  const problem = `${remote.file} is corrupt: its hash is ${hash}, expected ${remote.hash}`;
  throw createDownloadError(client.name, `${problem}. It was deleted. Check HF_ENDPOINT and any proxy, and run again.`);
}

/** Appends the content after the first `start` bytes to the file at `path`, and returns the file's size. */
async function appendContent(
  client: HubClient,
  remote: RemoteFile,
  path: string,
  start: number,
  { onBytes }: DownloadOptions,
): Promise<number> {
  await using file = await open(path, "a");
  const expectedSize = remote.size ?? Number.POSITIVE_INFINITY;
  let size = start;
  const attempt = async () => {
    if (size >= expectedSize) return;
    for await (const { offset, bytes } of client.fetchContent(remote, size)) {
      // Windows does not truncate through a handle that is open for appending.
      if (offset < size) await truncate(path, offset);
      await file.appendFile(bytes);
      size = offset + bytes.length;
      if (size > expectedSize) return;
      onBytes?.(size);
    }
    if (remote.size === undefined || size === remote.size) return;
    const sizes = `${formatInteger(size)} of ${formatInteger(remote.size)} bytes`;
    throw new TransientError(client.name, `${remote.file} is truncated after ${sizes}`);
  };
  await client.retry(attempt, () => size);
  await file.sync();
  return size;
}
