// Progress reports and cancellation between the steps of EM.
import { throwIfAborted } from "../../core/cancellation.js";
import type { RunOptions } from "../../core/run-options.js";

const TARGET_BATCH_DURATION_MS = 50;
const INITIAL_BATCH_SIZE = 16;

export class ProgressTracker {
  readonly #options: RunOptions;
  readonly #startTime = performance.now();
  readonly #total = { iterations: 0, tokens: 0 };
  readonly #completed = { iterations: 0, tokens: 0 };

  constructor(options: RunOptions) {
    this.#options = options;
  }

  /** Adds iterations to the expected total. A negative `iterationCount` removes those that convergence has saved. */
  addIterations(iterationCount: number, tokensPerIteration: number): void {
    this.#total.iterations += iterationCount;
    this.#total.tokens += iterationCount * tokensPerIteration;
  }

  completeIteration(tokenCount: number): void {
    this.#completed.iterations++;
    this.#completed.tokens += tokenCount;
    this.report();
  }

  /** Calls `onProgress`, and throws if the run has been aborted. */
  report(): void {
    const { iterations, tokens } = this.#completed;
    const tokensPerSecond = tokens / ((performance.now() - this.#startTime) / 1000);
    const speed = tokens > 0 && { tokensPerSecond, secondsLeft: (this.#total.tokens - tokens) / tokensPerSecond };
    this.#options.onProgress?.({ phase: "train", done: iterations, total: this.#total.iterations, ...speed });
    throwIfAborted(this.#options.signal);
  }

  /**
   * Calls `processBatch` on consecutive ranges of `itemCount` items, and reports after each. The batch size depends on
   * timing, so the result of `processBatch` must not depend on where the ranges end.
   */
  async runInBatches(itemCount: number, processBatch: (start: number, end: number) => Promise<void>): Promise<void> {
    let batchSize = INITIAL_BATCH_SIZE;
    for (let start = 0; start < itemCount;) {
      const batchStartTime = performance.now();
      await processBatch(start, Math.min(itemCount, start + batchSize));
      start += batchSize;
      // The size never decreases, because a small batch leaves most threads idle while its slowest item runs.
      if (performance.now() - batchStartTime < TARGET_BATCH_DURATION_MS) batchSize *= 2;
      this.report();
    }
  }
}
