// Long synchronous work, divided into steps between which the event loop can run.
import { setImmediate } from "node:timers/promises";

/** A computation that yields after each step, and returns its result. */
export type Steps<Result> = Generator<void, Result, void>;

/** Steps run without interruption until this much time has passed. */
const TIME_SLICE_MS = 5;

export function runStepsSync<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** Runs `steps`, and yields to the event loop before the first and after each time slice. */
export async function runSteps<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    await setImmediate();
    const deadline = performance.now() + TIME_SLICE_MS;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (performance.now() < deadline);
  }
}

/** Calls `compute` for each of `items` in turn, and returns the results. */
export function* mapSteps<Item, Result>(
  items: readonly Item[],
  compute: (item: Item, index: number) => Steps<Result>,
): Steps<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) results.push(yield* compute(item, index));
  return results;
}

/** Ends a step after `result` has been computed. */
export function* endStep<Result>(result: Result): Steps<Result> {
  yield;
  return result;
}
