// The hidden temporary file that is written beside an output and then renamed over it.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { chmod, chown, lstat, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Destination } from "./destination.js";

const TEMP_FILE_NAME = /^\.crosstopic-[0-9a-f-]{36}$/;
/** A temporary file that has not been modified for a day does not belong to a running process. */
const STALE_AGE_MS = 24 * 60 * 60 * 1000;

/** The temporary files that this process must remove if it exits now. */
const activePaths = new Set<string>();

function removeActiveFiles(): void {
  for (const path of activePaths) rmSync(path, { force: true });
}

/**
 * Calls `action` with the path of an empty file in the destination's directory. If the destination exists, the file
 * has its owner and mode. The file is removed afterwards, unless `action` has renamed it.
 */
export async function withTempFile(
  { path, stats }: Destination,
  action: (tempPath: string) => Promise<void>,
): Promise<void> {
  const tempPath = join(dirname(path), `.crosstopic-${randomUUID()}`);
  const mode = stats && Number(stats.mode);
  if (activePaths.size === 0) process.on("exit", removeActiveFiles);
  activePaths.add(tempPath);
  try {
    await writeFile(tempPath, "", { flag: "wx", mode });
    // Failures are ignored: only root may change a file's owner, and some file systems have no owners or modes.
    if (stats) await chown(tempPath, Number(stats.uid), Number(stats.gid)).catch(() => {});
    if (mode) await chmod(tempPath, mode).catch(() => {});
    await action(tempPath);
  } finally {
    await rm(tempPath, { force: true }).catch(() => {});
    activePaths.delete(tempPath);
    if (activePaths.size === 0) process.off("exit", removeActiveFiles);
  }
}

/** Removes the temporary files that killed processes left in `directory`. Failures are ignored. */
export async function removeStaleTempFiles(directory: string): Promise<void> {
  const names = await readdir(directory).catch(() => []);
  const removeIfStale = async (name: string) => {
    const path = join(directory, name);
    if (Date.now() - (await lstat(path)).mtimeMs > STALE_AGE_MS) await rm(path);
  };
  await Promise.allSettled(names.filter((name) => TEMP_FILE_NAME.test(name)).map(removeIfStale));
}
