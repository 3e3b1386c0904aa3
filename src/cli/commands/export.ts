import type { Command } from "commander";
import { loadModel } from "../../api/model.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import { EXPORT_OPTIONS, type ExportOptions } from "../../output/export/export.js";
import { addFlags, INPUT_HELP, pickFlags } from "../flags.js";
import { readInputs } from "../inputs.js";
import { reserveOutputs } from "../outputs.js";
import { printOutputPath, warnIfUnaligned } from "../print.js";
import { withProgress } from "../progress.js";
import { addExamples } from "../usage.js";

interface ExportFlags {
  output: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("write tables for other programs, or MALLET's files")
    .usage("<model> [input...] -o <file> [options]")
    .argument("<model>", "a model file")
    .argument("[input...]", INPUT_HELP)
    .requiredOption("-o, --output <file>", "the file to write")
    .option("--json", "print what was written as JSON")
    .action(runExport);
  addFlags(command, "Options", EXPORT_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(
    command,
    "export news.ctm -o words.csv",
    "export news.ctm --table topics -o topics.csv",
    "export news.ctm articles.csv -o documents.parquet",
  );
}

async function runExport(
  modelPath: string,
  inputs: string[],
  { output, json }: ExportFlags,
  command: Command,
): Promise<void> {
  await reserveOutputs([output], [modelPath]);
  const model = await loadModel(modelPath);
  const documents = inputs.length > 0 ? await readInputs(inputs, command) : undefined;
  const options = pickFlags<ExportOptions>(command, EXPORT_OPTIONS);
  warnIfUnaligned(model);
  await withProgress((runOptions) => model.export(output, { ...options, documents, ...runOptions }));
  await printOutputPath(output, json);
}
