import { type CancellationToken, loadBinding } from "./binding.js";
import { rejectOnAbort, throwIfAborted } from "./cancellation.js";

/**
 * Runs a native task of several steps. If `signal` is aborted, the promise rejects immediately, and the task stops at
 * the end of its current step.
 */
export async function runCancellableTask<T>(
  signal: AbortSignal | undefined,
  startTask: (token: CancellationToken) => Promise<T>,
): Promise<T> {
  throwIfAborted(signal);
  const token = new (loadBinding().CancellationToken)();
  try {
    return await rejectOnAbort(signal, startTask(token));
  } finally {
    token.cancel();
  }
}
