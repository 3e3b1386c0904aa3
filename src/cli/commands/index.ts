import type { Command } from "commander";
import { loadModel } from "../../api/model.js";
import { formatCount } from "../../core/format.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import { INDEX_OPTIONS, type IndexOptions } from "../../tasks/search/options.js";
import { addFieldsFlag, parseFieldsFlag } from "../fields-flag.js";
import { addFlags, INPUT_HELP, pickFlags } from "../flags.js";
import { readInputs } from "../inputs.js";
import { reserveOutputs } from "../outputs.js";
import { print } from "../print.js";
import { withProgress } from "../progress.js";
import { warnOfSetAsideDocuments } from "../results.js";
import { addExamples } from "../usage.js";

interface IndexFlags {
  output: string;
  fields?: string[];
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("index documents once, for many searches")
    .usage("<model> <input...> -o <index> [options]")
    .argument("<model>", "a model file")
    .argument("<input...>", INPUT_HELP)
    .requiredOption("-o, --output <index>", "the index file to write")
    .option("--json", "print the summary as JSON")
    .action(runIndex);
  addFieldsFlag(command);
  addFlags(command, "Options", INDEX_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(command, "index news.ctm de.jsonl es.jsonl -o news.cti");
}

async function runIndex(
  modelPath: string,
  inputs: string[],
  { output, fields, json }: IndexFlags,
  command: Command,
): Promise<void> {
  const model = await loadModel(modelPath);
  const corpus = await readInputs(inputs, command);
  await reserveOutputs([output], [modelPath, corpus]);
  const options = { ...pickFlags<IndexOptions>(command, INDEX_OPTIONS), fields: parseFieldsFlag(fields) };
  const { result: index } = await withProgress((runOptions) => model.index(corpus, { ...options, ...runOptions }));
  await index.save(output);
  warnOfSetAsideDocuments(index.setAside);
  await print(
    json ? JSON.stringify({ documents: index.size }) : `Indexed ${formatCount(index.size, "document")} in ${output}.`,
  );
}
