// A lock between processes. Node has no `flock`, but SQLite takes a file lock that ends with its process.
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { throwIfAborted } from "../../core/cancellation.js";

const SQLITE_BUSY = 5;
const POLL_INTERVAL_MS = 100;

/** Waits for the lock at `path`, and calls `onWait` after each attempt that finds it held. */
export async function acquireLock(
  path: string,
  onWait: () => Promise<void>,
  signal?: AbortSignal,
): Promise<Disposable> {
  for (;;) {
    throwIfAborted(signal);
    using resources = new DisposableStack();
    try {
      resources.use(new DatabaseSync(path)).exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
      return resources.move();
    } catch (error) {
      // Some network file systems have no locks. The caller then runs unlocked, and verifies what it has written.
      if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) return resources.move();
    }
    await onWait();
    await sleep(POLL_INTERVAL_MS);
  }
}
