// Long loops that share the event loop with a server's other work.
import { yieldToEventLoop } from "./cancellation.js";

const SLICE_MS = 8;
/** Reading the clock costs as much as a cheap iteration. */
const ITERATIONS_PER_CLOCK_READ = 16;

/** Calls `visit` with each index below `count`, and lets the event loop run every few milliseconds. */
export async function runInTimeSlices(
  count: number,
  visit: (index: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  let deadline = performance.now() + SLICE_MS;
  for (let index = 0; index < count; index++) {
    visit(index);
    if (index % ITERATIONS_PER_CLOCK_READ > 0 || performance.now() < deadline) continue;
    await yieldToEventLoop(signal);
    deadline = performance.now() + SLICE_MS;
  }
}
