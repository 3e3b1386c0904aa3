import { formatValue } from "./format.js";
import { formatLocation, type Location } from "./location.js";

/** The stable identifier of an error. docs/limits.md explains each. */
export type ErrorCode =
  | "ABORTED"
  | "BAD_DICTIONARY"
  | "BAD_ENCODER"
  | "BAD_INPUT"
  | "BAD_OPTION"
  | "CANNOT_DOWNLOAD"
  | "CANNOT_READ"
  | "CANNOT_WRITE"
  | "DAMAGED_FILE"
  | "DUPLICATE_ID"
  | "FALSE_LINKS"
  | "NATIVE_UNAVAILABLE"
  | "NEWER_FILE"
  | "NO_BRIDGE"
  | "NO_REDIS"
  | "NO_WORDS"
  | "OTHER_MODEL"
  | "OTHER_RUN"
  | "OUT_OF_MEMORY"
  | "TOO_LARGE"
  | "UNEQUAL_LINES"
  | "UNKNOWN_ID"
  | "UNKNOWN_LANGUAGE"
  | "VOCABULARY_MISMATCH"
  | "WRONG_LANGUAGE";

/**
 * An error that the caller can correct. Branch on `code`: the message may change between releases.
 *
 * @example
 * try {
 *   await loadModel("news.ctm");
 * } catch (error) {
 *   if (error instanceof CrosstopicError && error.code === "CANNOT_READ") console.error(error.message);
 * }
 */
export class CrosstopicError extends Error {
  readonly code: ErrorCode;
  /** The position in the input that caused the error, if there is one. The message starts with it. */
  declare readonly location?: Location;

  /**
   * @param code The stable identifier.
   * @param message What was found, what was expected, and what to do.
   * @param options The underlying `cause`, and the `location` in the input or the name of the input.
   */
  constructor(code: ErrorCode, message: string, options: { cause?: unknown; location?: Location | string } = {}) {
    const { location } = options;
    const prefix = typeof location === "object" ? formatLocation(location) : location;
    super(prefix === undefined ? message : `${prefix}: ${message}`, options);
    this.code = code;
    this.name = code === "ABORTED" ? "AbortError" : "CrosstopicError";
    if (typeof location === "object") this.location = location;
  }
}

export function createInputError(location: Location | string, message: string): CrosstopicError {
  return new CrosstopicError("BAD_INPUT", message, { location });
}

export function createOptionError(message: string, location?: Location | string): CrosstopicError {
  return new CrosstopicError("BAD_OPTION", message, { location });
}

const SYSTEM_ERROR_DESCRIPTIONS: Record<string, string> = {
  EACCES: "permission denied",
  EBUSY: "it is in use, or is a mount point. Mount its directory instead",
  EDQUOT: "the disk quota is exceeded",
  EFBIG: "it is larger than the system allows",
  EISDIR: "it is a directory",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "the name is too long",
  ENOENT: "no such file or directory",
  ENOSPC: "the disk is full",
  ENOTDIR: "part of the path is not a directory",
  EPERM: "permission denied",
  EROFS: "the disk is read-only",
  Z_BUF_ERROR: "the gzip data is truncated",
  Z_DATA_ERROR: "the gzip data is corrupt",
};

/** Converts a system error into a `CrosstopicError` that names `path`. Returns any other `cause` unchanged. */
export function toFileError(action: "read" | "write", path: string, cause: unknown): unknown {
  if (!(cause instanceof Error && "errno" in cause && "code" in cause)) return cause;
  const message = `Cannot ${action} ${path}: ${SYSTEM_ERROR_DESCRIPTIONS[String(cause.code)] ?? cause.message}.`;
  return new CrosstopicError(action === "read" ? "CANNOT_READ" : "CANNOT_WRITE", message, { cause });
}

export function isPath(value: unknown): value is string {
  return typeof value === "string" && value !== "" && !value.includes("\0");
}

export function checkPath(path: unknown): void {
  if (!isPath(path)) throw createOptionError(`Expected a path, not ${formatValue(path)}.`);
}

export function isClosedPipe(error: unknown): boolean {
  return error instanceof Error && "code" in error && error.code === "EPIPE";
}
