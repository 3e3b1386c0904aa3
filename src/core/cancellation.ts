// Cancellation of long-running calls through an AbortSignal.
import { setImmediate } from "node:timers/promises";
import { CrosstopicError } from "./errors.js";

type AnyIterable<T> = AsyncIterable<T> | Iterable<T>;

function createAbortError(signal: AbortSignal): CrosstopicError {
  return new CrosstopicError("ABORTED", "The operation was aborted.", { cause: signal.reason });
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw createAbortError(signal);
}

/** Lets the event loop run once in a long TypeScript loop, and throws if `signal` was aborted in that time. */
export async function yieldToEventLoop(signal: AbortSignal | undefined): Promise<void> {
  await setImmediate();
  throwIfAborted(signal);
}

/**
 * The reject functions of the calls pending on each signal. They share one listener, because Node reports a memory
 * leak when a signal has many, as a busy server's would.
 */
const pendingRejections = new WeakMap<AbortSignal, Set<(error: Error) => void>>();

function rejectPendingCalls(this: AbortSignal): void {
  for (const reject of pendingRejections.get(this) ?? []) reject(createAbortError(this));
}

/** Settles as `work` does, or rejects as soon as `signal` is aborted. `work` continues until it checks the signal. */
export function rejectOnAbort<T>(signal: AbortSignal | undefined, work: Promise<T>): Promise<T> {
  if (!signal) return work;
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const rejections = pendingRejections.getOrInsertComputed(signal, () => new Set()).add(reject);
  signal.addEventListener("abort", rejectPendingCalls);
  if (signal.aborted) reject(createAbortError(signal));
  work.then(resolve, reject);
  return promise.finally(() => {
    rejections.delete(reject);
    if (rejections.size === 0) signal.removeEventListener("abort", rejectPendingCalls);
  });
}

/** Yields the items of `source`, and throws as soon as `signal` is aborted, even if `source` is a stalled stream. */
export function iterateAsyncUntilAborted<T>(signal: AbortSignal | undefined, source: AnyIterable<T>): AnyIterable<T> {
  if (!signal) return source;
  const items = (async function* () {
    yield* source;
  })();
  const next = async () => {
    try {
      throwIfAborted(signal);
      return await rejectOnAbort(signal, items.next());
    } catch (error) {
      // This is not awaited, because a generator closes only after its pending item has arrived.
      items.return(undefined).catch(() => {});
      throw error;
    }
  };
  return { [Symbol.asyncIterator]: () => ({ next, return: () => items.return(undefined) }) };
}

/** Yields `items`, checking `signal` before each: a slow consumer may spend a long time on one computed batch. */
export function* iterateUntilAborted<T>(signal: AbortSignal | undefined, items: Iterable<T>): Generator<T> {
  for (const item of items) {
    throwIfAborted(signal);
    yield item;
  }
}
