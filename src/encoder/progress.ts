import type { Progress, RunOptions } from "../core/run-options.js";

const REPORT_INTERVAL_MS = 100;

/**
 * Reports `start` of `total`, and returns a function that reports later amounts with an estimate of the time left. It
 * omits reports that are less than `REPORT_INTERVAL_MS` apart, except the last.
 */
export function createProgressReporter(
  phase: Progress["phase"],
  total: number,
  start: number,
  onProgress: RunOptions["onProgress"],
): (done: number) => void {
  const startMs = performance.now();
  let reportMs = startMs;
  onProgress?.({ phase, done: Math.min(start, total), total });
  return (done) => {
    const nowMs = performance.now();
    if (done < total && nowMs - reportMs < REPORT_INTERVAL_MS) return;
    reportMs = nowMs;
    const secondsLeft = done > start ? ((nowMs - startMs) / 1000) * ((total - done) / (done - start)) : undefined;
    onProgress?.({ phase, done, total, secondsLeft });
  };
}
