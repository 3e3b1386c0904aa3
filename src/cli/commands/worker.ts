import type { Command } from "commander";
import { startWorker } from "../../api/experiments.js";
import { WORKER_OPTIONS, type WorkerOptions } from "../../experiments/execution/worker.js";
import { addFlags, pickFlags } from "../flags.js";
import { sanitizeText } from "../print.js";
import { addExamples } from "../usage.js";

export function defineCommand(command: Command): void {
  command
    .description("take the runs of experiments from Redis, until stopped")
    .usage("--redis <url> [options]")
    .option("--json", "print each event as a line of JSON")
    .action(runWorker);
  addFlags(command, "Options", WORKER_OPTIONS);
  addExamples(command, "worker --redis redis://127.0.0.1:6379");
}

async function runWorker({ json }: { json?: boolean }, command: Command): Promise<void> {
  const onNotice = (notice: string) =>
    json ? console.log(JSON.stringify({ notice })) : console.error(sanitizeText(notice));
  const worker = await startWorker({ ...pickFlags<WorkerOptions>(command, WORKER_OPTIONS), onNotice });
  const stopWorker = () => {
    // Without these listeners, a second signal ends the process, and its runs go to other workers.
    process.off("SIGINT", stopWorker).off("SIGTERM", stopWorker);
    onNotice("Stopping after the current runs. Press Ctrl-C again to leave them to other workers.");
    worker.close();
  };
  process.on("SIGINT", stopWorker).on("SIGTERM", stopWorker);
}
