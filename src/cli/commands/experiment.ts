import { join } from "node:path";
import type { Command } from "commander";
import { experiment } from "../../api/experiments.js";
import { formatCount } from "../../core/format.js";
import { EXPERIMENT_OPTIONS, type ExperimentOptions, type ExperimentResult } from "../../experiments/experiment.js";
import { addFlags, pickFlags } from "../flags.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";
import { addExamples } from "../usage.js";

interface ExperimentFlags {
  output: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("run a grid of models, and write tables and plots")
    .usage("<spec> -o <directory> [options]")
    .argument("<spec>", "a JSON file, like those in examples/experiments")
    .requiredOption("-o, --output <directory>", "for the results; runs that it already contains are not repeated")
    .option("--json", "print the result as JSON")
    .action(runExperiment);
  addFlags(command, "Options", EXPERIMENT_OPTIONS);
  addExamples(command, "experiment examples/experiments/demo.json -o study");
}

async function runExperiment(specPath: string, { output, json }: ExperimentFlags, command: Command): Promise<void> {
  const options = { ...pickFlags<ExperimentOptions>(command, EXPERIMENT_OPTIONS), output };
  const { result } = await withProgress((runOptions, onNotice) =>
    experiment(specPath, { ...options, ...runOptions, onNotice }),
  );
  if (result.runs.failed > 0) process.exitCode = 1;
  if (json) return print(JSON.stringify(result));
  await print(formatRunCounts(result.runs));
  await print(`Read ${join(output, "summary.md")}. Every run is a row of ${join(output, "results.csv")}.`);
}

function formatRunCounts({ finished, reused, failed }: ExperimentResult["runs"]): string {
  const reusedText = reused > 0 ? `, found ${reused} from before` : "";
  const failedText = failed > 0 ? `, and ${failed} failed` : "";
  return `Finished ${formatCount(finished, "run")}${reusedText}${failedText}.`;
}
