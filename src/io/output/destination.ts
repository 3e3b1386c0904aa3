// Resolution of an output path to the file, device or file descriptor that it refers to.
import type { BigIntStats } from "node:fs";
import { readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { CrosstopicError, checkPath, toFileError } from "../../core/errors.js";

export interface Destination {
  /** The path with symbolic links resolved, even if the file does not exist yet. */
  path: string;
  /** The status of the file, if it exists. */
  stats?: BigIntStats;
  /** The file descriptor of this process that the path names, such as 1 for `/dev/stdout`. */
  descriptor?: number;
  /** False for a device, a pipe or a file descriptor, which must be written in place. */
  isReplaceable: boolean;
}

export const STDOUT_DESCRIPTOR = 1;
export const STDERR_DESCRIPTOR = 2;

const STANDARD_STREAM_DESCRIPTORS = new Map([
  ["-", STDOUT_DESCRIPTOR],
  ["/dev/stdout", STDOUT_DESCRIPTOR],
  ["/dev/stderr", STDERR_DESCRIPTOR],
]);

function parseDescriptor(path: string): number | undefined {
  const [, digits] = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path) ?? [];
  return digits ? Number(digits) : STANDARD_STREAM_DESCRIPTORS.get(path);
}

/** Returns true for `/dev/null` and for the path of a file descriptor. These have no extension to imply a format. */
export function isStreamPath(path: string): boolean {
  return path === "/dev/null" || parseDescriptor(path) !== undefined;
}

/** Throws `CANNOT_WRITE` if `path` names a directory or cannot be resolved. */
export async function resolveDestination(path: string): Promise<Destination> {
  checkPath(path);
  try {
    // `stat` fails on a cycle of symbolic links, which guarantees that the loop below terminates.
    const stats = await stat(path === "-" ? "/dev/stdout" : path, { bigint: true }).catch((error) => {
      if (error.code === "ENOENT") return undefined;
      throw error;
    });
    if (stats?.isDirectory() || path.endsWith("/") || path.endsWith(sep)) {
      throw new CrosstopicError("CANNOT_WRITE", `Cannot write ${path}: it is a directory. Name a file.`);
    }
    let currentPath = path;
    while (true) {
      const descriptor = parseDescriptor(currentPath);
      if (descriptor !== undefined) return { path: currentPath, stats, descriptor, isReplaceable: false };
      const directory = await realpath(dirname(currentPath));
      const linkTarget = await readlink(currentPath).catch(() => undefined);
      if (!linkTarget)
        return { path: join(directory, basename(currentPath)), stats, isReplaceable: stats?.isFile() ?? true };
      // `join` would collapse a ".." that follows another symbolic link.
      currentPath = isAbsolute(linkTarget) ? linkTarget : `${directory}${sep}${linkTarget}`;
    }
  } catch (error) {
    throw toFileError("write", path, error);
  }
}
