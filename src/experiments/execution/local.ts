// Scheduling of runs within one process.
import { getExecutionContext } from "../../core/binding.js";
import { throwIfAborted } from "../../core/cancellation.js";
import type { RunOptions } from "../../core/run-options.js";

/** Each run holds a model in memory, and more runs than this would only wait for the event loop. */
const MAX_CONCURRENT_RUNS = 4;

/** Concurrent runs share one thread pool, so one can sample while another is being prepared or scored. */
export function getRunConcurrency(threads?: number): number {
  return Math.min(MAX_CONCURRENT_RUNS, getExecutionContext(threads).threads);
}

/** Like `map`, with a bounded number of calls of `task` in progress. After one fails, no further call starts. */
export async function mapConcurrently<Item, Result>(
  items: Item[],
  { threads, signal }: RunOptions,
  task: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  // All consumers share this generator, and an exception in any of their loops closes it.
  const queue = (function* () {
    yield* items.entries();
  })();
  const consumeQueue = async () => {
    for (const [index, item] of queue) {
      throwIfAborted(signal);
      results[index] = await task(item, index);
    }
  };
  await Promise.all(Array.from({ length: getRunConcurrency(threads) }, consumeQueue));
  return results;
}

/** Returns a function to call at the end of each of `total` runs. It reports progress and the estimated time left. */
export function createRunCounter(total: number, onProgress: RunOptions["onProgress"]): () => void {
  const startTime = performance.now();
  let done = 0;
  onProgress?.({ phase: "run", done, total });
  return () => {
    done++;
    const secondsPerRun = (performance.now() - startTime) / 1000 / done;
    onProgress?.({ phase: "run", done, total, secondsLeft: (total - done) * secondsPerRun });
  };
}
