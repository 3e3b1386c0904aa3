// Rejects work that cannot fit in memory. A failed allocation or the kernel's OOM killer would otherwise end the
// process without a message.
import { readFileSync } from "node:fs";
import { totalmem } from "node:os";
import { CrosstopicError } from "./errors.js";
import { formatBytes } from "./format.js";

/** Requests up to this size skip the memory check: it is below the precision of the estimates. */
const MIN_CHECKED_BYTES = 1 << 24;
/** Reserved for what no estimate counts: thread stacks, buffers and Node's own heap. */
const RESERVED_BYTES = 1 << 25;
/** The part of the heap limit that is reserved for the young generation and for code. */
const RESERVED_HEAP_BYTES = 1 << 26;
/** The stacks of libuv's thread pool, the native binding's segments, and the heap that loading a command takes. */
const STARTUP_BYTES = 80e6;

interface MemoryLimit {
  availableBytes: number;
  /** Names the limit, to follow "is available" in a message. */
  description: string;
}

/** Returns the field `name` of a file in Linux's /proc, in bytes. Returns NaN on other systems, and for "unlimited". */
function readProcField(path: string, name: string): number {
  try {
    const [, amount, unit] = new RegExp(`^${name}:?\\s+(\\d+)( kB)?`, "m").exec(readFileSync(path, "latin1")) ?? [];
    return Number(amount) * (unit ? 1024 : 1);
  } catch {
    return Number.NaN;
  }
}

/** Returns what remains under the limits of `ulimit`. An allocation past one of them fails at once. */
function readResourceLimits(): MemoryLimit[] {
  const readRemainingBytes = (limitField: string, usageField: string) =>
    readProcField("/proc/self/limits", limitField) - readProcField("/proc/self/status", usageField);
  return [
    { availableBytes: readRemainingBytes("Max address space", "VmSize"), description: "under ulimit -v" },
    { availableBytes: readRemainingBytes("Max data size", "VmData"), description: "under ulimit -d" },
  ];
}

/** This avoids `process.availableMemory`, which counts the file cache as used memory in a container and on macOS. */
function findTightestLimit(): MemoryLimit {
  const residentBytes = process.memoryUsage.rss();
  const systemBytes = readProcField("/proc/meminfo", "MemAvailable") + readProcField("/proc/meminfo", "SwapFree");
  const containerBytes = (process.constrainedMemory() || Number.NaN) - residentBytes;
  return [
    { availableBytes: systemBytes || totalmem() - residentBytes, description: "on this machine" },
    { availableBytes: containerBytes, description: "under the container's limit" },
    ...readResourceLimits(),
  ].reduce((tightest, limit) => (limit.availableBytes < tightest.availableBytes ? limit : tightest));
}

/** Returns the number of bytes that the process may still allocate. */
export function getAvailableMemory(): number {
  return Math.max(MIN_CHECKED_BYTES, findTightestLimit().availableBytes - RESERVED_BYTES);
}

/** `task` is the subject of "needs" in the message, and `hint` says what to change. */
export function createOutOfMemoryError(
  requiredBytes: number,
  availableBytes: number,
  task: string,
  hint: string,
): CrosstopicError {
  const available = availableBytes > MIN_CHECKED_BYTES ? formatBytes(availableBytes) : "almost none";
  const shortage = `${formatBytes(requiredBytes)} more memory, and ${available} is available`;
  return new CrosstopicError(
    "OUT_OF_MEMORY",
    `${task} needs about ${shortage} ${findTightestLimit().description}. ${hint}`,
  );
}

/** Throws `OUT_OF_MEMORY` unless `requiredBytes`, which `task` has not allocated yet, are available. */
export function requireMemory(requiredBytes: number, task: string, hint = "Give the program more memory."): void {
  if (requiredBytes <= MIN_CHECKED_BYTES) return;
  const availableBytes = getAvailableMemory();
  if (requiredBytes > availableBytes) throw createOutOfMemoryError(requiredBytes, availableBytes, task, hint);
}

/**
 * Throws `OUT_OF_MEMORY` if `ulimit` leaves too little to start. V8's 512 MB code range counts towards both limits
 * although it is unused, and libuv aborts the process if it cannot create its threads. Call this before any
 * asynchronous I/O.
 */
export function requireStartupMemory(): void {
  const limit = readResourceLimits().find(({ availableBytes }) => availableBytes < STARTUP_BYTES);
  if (!limit) return;
  const hint = "Raise the limit: Node reserves over 500 MB of it for compiled code.";
  throw createOutOfMemoryError(STARTUP_BYTES, limit.availableBytes, "Starting crosstopic", hint);
}

/** Returns the usable size of the JavaScript heap. Current usage is not subtracted, because it includes garbage. */
export function getHeapCapacity(): number {
  return 0.8 * process.getBuiltinModule("node:v8").getHeapStatistics().heap_size_limit - RESERVED_HEAP_BYTES;
}

/** Throws `OUT_OF_MEMORY` if `requiredBytes` exceed the capacity of the JavaScript heap. */
export function requireHeap(requiredBytes: number, task: string): void {
  if (requiredBytes <= MIN_CHECKED_BYTES || requiredBytes <= getHeapCapacity()) return;
  const shortage = `${formatBytes(requiredBytes)} of Node's heap, whose capacity is ${formatBytes(getHeapCapacity())}`;
  const hint = "Raise its limit with NODE_OPTIONS=--max-old-space-size=MEGABYTES.";
  throw new CrosstopicError("OUT_OF_MEMORY", `${task} needs about ${shortage}. ${hint}`);
}
