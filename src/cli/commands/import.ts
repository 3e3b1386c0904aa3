import type { Command } from "commander";
import { importMallet } from "../../api/model.js";
import { formatCount } from "../../core/format.js";
import { MALLET_OPTIONS, type MalletOptions } from "../../mallet/import.js";
import { getMalletOutputPaths } from "../../mallet/outputs.js";
import { addFlags, pickFlags } from "../flags.js";
import { reserveOutputs } from "../outputs.js";
import { print, warnIfUnaligned } from "../print.js";
import { withProgress } from "../progress.js";
import { addExamples } from "../usage.js";

interface ImportFlags {
  output: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("make a model from the state file of a MALLET run")
    .usage("<state> --languages <list> -o <model> [options]")
    .argument("<state>", "the file of MALLET's --output-state")
    .requiredOption("-o, --output <model>", "the model file to write")
    .option("--json", "print the summary as JSON")
    .action(runImport);
  addFlags(command, "Options", MALLET_OPTIONS);
  addExamples(command, "import state.gz --languages en,de --topic-keys keys.txt -o my.ctm");
}

async function runImport(statePath: string, { output, json }: ImportFlags, command: Command): Promise<void> {
  const options = pickFlags<MalletOptions>(command, MALLET_OPTIONS);
  await reserveOutputs([output, ...getMalletOutputPaths(options)], [statePath, options.topicKeys]);
  const { result: model } = await withProgress((runOptions) => importMallet(statePath, { ...options, ...runOptions }));
  await model.save(output);
  warnIfUnaligned(model);
  const contents = `${formatCount(model.summary.topics, "topic")} in ${model.languages.join(", ")}`;
  await print(json ? JSON.stringify(model.summary) : `Saved ${output}, with ${contents}.`);
}
