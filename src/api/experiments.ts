// The public functions that run experiments. Few programs call them, so each loads its module on first use.
import type { WorkerOptions } from "../experiments/execution/worker.js";
import type { ExperimentOptions, ExperimentResult } from "../experiments/experiment.js";
import type { ExperimentSpec } from "../experiments/spec.js";

/**
 * Trains and scores a model for each cell of the spec's grids, and writes tables, plots and a summary. Runs whose
 * results are already in the output directory are not repeated.
 *
 * @param spec The corpora and the grids, or the path of a JSON file that holds them. docs/experiments.md describes it.
 * @param options The output directory, the grids to run, and the Redis server if workers are to run them.
 * @returns A row for each run, and the paths of the files written. A failed run has an `error`, and does not reject.
 * @example
 * const { rows } = await experiment("examples/experiments/demo.json", { output: "study" });
 * console.table(rows, ["method", "comparability", "cnpmi"]);
 */
export async function experiment(spec: ExperimentSpec | string, options: ExperimentOptions): Promise<ExperimentResult> {
  const { runExperiment } = await import("../experiments/experiment.js");
  return runExperiment(spec, options);
}

/**
 * Starts a worker that executes the runs of any experiment that uses the same Redis server. It needs the packages
 * `bullmq` and `ioredis`, and the experiment's output directory at the same path.
 *
 * @param options The URL of the Redis server, and the number of threads.
 * @returns The worker, once it is connected. Its `close` method resolves after its current runs have finished.
 * @example
 * const worker = await startWorker({ redis: "redis://127.0.0.1:6379" });
 * process.once("SIGTERM", () => worker.close());
 */
export async function startWorker(options: WorkerOptions): Promise<{ close(): Promise<void> }> {
  const { connectWorker } = await import("../experiments/execution/worker.js");
  return connectWorker(options);
}
