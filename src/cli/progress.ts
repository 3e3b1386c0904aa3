// Progress reporting on standard error, and cancellation by Ctrl-C.
import { SingleBar } from "cli-progress";
import { formatBytes, formatInteger } from "../core/format.js";
import type { Progress, RunOptions } from "../core/run-options.js";
import { formatDuration, sanitizeText } from "./print.js";

/** A run that ends within this time shows no progress. It is also the interval between the lines of a log file. */
const PROGRESS_DELAY_MS = process.stderr.isTTY ? 200 : 5000;
const BAR_WIDTH = 24;

type Phase = Progress["phase"];

/** The time that was spent in each phase, in seconds. */
export type PhaseDurations = Partial<Record<Phase, number>>;

function formatBar(done: number, total: number): string {
  return "█".repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "░");
}

function formatProgress({ phase, done, total = 1, tokensPerSecond = 0, secondsLeft }: Progress): string {
  const timeLeft = secondsLeft ? `  ${formatDuration(secondsLeft)} left` : "";
  switch (phase) {
    case "read":
      return `Reading: ${formatInteger(done)} documents`;
    case "infer":
      return `Inferring: ${formatInteger(done)} documents`;
    case "score":
      return `Scoring: ${formatInteger(done)} documents`;
    case "load":
      return `Loading: ${Math.round(done / 1e6)} MB`;
    case "save":
      return `Saving: ${Math.round(done / 1e6)} MB`;
    case "prepare":
      return "Preparing";
    case "map":
      return `Drawing the map: ${Math.round((100 * done) / total)}%`;
    case "run":
      return `Runs: ${done}/${total}${timeLeft}`;
    case "download":
      return `Downloading ${formatBar(done, total)} ${formatBytes(done)} of ${formatBytes(total)}${timeLeft}`;
    case "embed":
      return `Embedding ${formatBar(done, total)} ${formatInteger(done)}/${formatInteger(total)} words${timeLeft}`;
    case "train": {
      const throughput = `${(tokensPerSecond / 1e6).toFixed(1)}M tokens/s`;
      const estimate = secondsLeft === undefined ? "" : `  ${throughput}  ${formatDuration(secondsLeft)} left`;
      return `Training ${formatBar(done, total)} ${done}/${total}${estimate}`;
    }
  }
}

/** Attributes elapsed time to the phase that was most recently reported. */
class PhaseTimer {
  readonly durations: PhaseDurations = {};
  #phase?: Phase;
  #phaseStartMs = 0;

  /** Ends the current phase, and starts `phase` if it is given. */
  switchTo(phase?: Phase): void {
    const nowMs = performance.now();
    if (this.#phase) {
      this.durations[this.#phase] = (this.durations[this.#phase] ?? 0) + (nowMs - this.#phaseStartMs) / 1000;
    }
    this.#phase = phase;
    this.#phaseStartMs = nowMs;
  }
}

/**
 * Runs `task` with a progress bar and with a signal that Ctrl-C aborts. Resolves to its result and the duration of each
 * phase. `onNotice` prints a line to standard error without corrupting the bar.
 */
export async function withProgress<T>(
  task: (runOptions: Pick<RunOptions, "signal" | "onProgress">, onNotice: (line: string) => void) => Promise<T>,
  { visible = true } = {},
): Promise<{ result: T; seconds: PhaseDurations }> {
  const bar = new SingleBar({
    format: "{text}",
    clearOnComplete: true,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: PROGRESS_DELAY_MS,
  });
  const controller = new AbortController();
  const timer = new PhaseTimer();
  const startMs = performance.now();

  const onInterrupt = () => controller.abort();
  const onProgress = (progress: Progress) => {
    timer.switchTo(progress.phase);
    if (!visible || controller.signal.aborted || performance.now() - startMs < PROGRESS_DELAY_MS) return;
    const payload = { text: formatProgress(progress) };
    if (bar.isActive) bar.update(payload);
    else bar.start(1, 0, payload);
  };
  const onNotice = (line: string) => {
    if (bar.isActive) bar.stop();
    console.error(sanitizeText(line));
  };

  process.once("SIGINT", onInterrupt);
  try {
    const result = await task({ signal: controller.signal, onProgress }, onNotice);
    timer.switchTo(undefined);
    return { result, seconds: timer.durations };
  } finally {
    process.off("SIGINT", onInterrupt);
    if (bar.isActive) bar.stop();
  }
}
