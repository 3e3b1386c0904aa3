import type { Command } from "commander";
import { loadModel } from "../../api/model.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import { REPORT_OPTIONS, type ReportOptions } from "../../output/report/options.js";
import { addFlags, INPUT_HELP, pickFlags } from "../flags.js";
import { readInputs } from "../inputs.js";
import { reserveOutputs } from "../outputs.js";
import { printOutputPath } from "../print.js";
import { withProgress } from "../progress.js";
import { addExamples } from "../usage.js";

interface ReportFlags {
  output: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("write an HTML page of the topics, their trends and a map")
    .usage("<model> [input...] -o <file> [options]")
    .argument("<model>", "a model file")
    .argument("[input...]", INPUT_HELP)
    .requiredOption("-o, --output <file>", "the HTML file to write")
    .option("--json", "print what was written as JSON")
    .action(runReport);
  addFlags(command, "Options", REPORT_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(command, "report news.ctm en.jsonl de.jsonl -o report.html");
}

async function runReport(
  modelPath: string,
  inputs: string[],
  { output, json }: ReportFlags,
  command: Command,
): Promise<void> {
  await reserveOutputs([output], [modelPath]);
  const model = await loadModel(modelPath);
  const documents = inputs.length > 0 ? await readInputs(inputs, command) : undefined;
  const options = pickFlags<ReportOptions>(command, REPORT_OPTIONS);
  await withProgress((runOptions, onNotice) =>
    model.report(output, { ...options, documents, ...runOptions, onNotice }),
  );
  await printOutputPath(output, json);
}
