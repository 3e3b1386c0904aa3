import type { Command } from "commander";
import { buildLanguageModel } from "../../../api/language-model.js";
import { formatInteger } from "../../../core/format.js";
import { READ_OPTIONS } from "../../../input/corpus/options.js";
import { BUILD_OPTIONS, type BuildOptions } from "../../../tasks/lm/options.js";
import { addFlags, pickFlags } from "../../flags.js";
import { readInputs } from "../../inputs.js";
import { reserveOutputs } from "../../outputs.js";
import { print } from "../../print.js";
import { withProgress } from "../../progress.js";
import { addExamples } from "../../usage.js";
import { ARPA_OUTPUT_HELP, TEXT_HELP } from "./arguments.js";

interface BuildFlags {
  output: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("estimate an interpolated modified Kneser-Ney model")
    .usage("<input...> -o <arpa> [options]")
    .argument("<input...>", TEXT_HELP)
    .requiredOption("-o, --output <arpa>", ARPA_OUTPUT_HELP)
    .option("--json", "print the summary as JSON")
    .action(runBuild);
  addFlags(command, "Options", BUILD_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(command, "lm build en.txt --order 3 -o en.arpa");
}

async function runBuild(inputs: string[], { output, json }: BuildFlags, command: Command): Promise<void> {
  const options = pickFlags<BuildOptions>(command, BUILD_OPTIONS);
  const corpus = await readInputs(inputs, command);
  await reserveOutputs([output], [corpus]);
  const { result: summary } = await withProgress(async (runOptions) => {
    const model = await buildLanguageModel(corpus, { ...options, ...runOptions });
    await model.save(output, { threads: options.threads, ...runOptions });
    return model.summary;
  });
  if (summary.fallbackOrders.length > 0) {
    const orders = summary.fallbackOrders.join(", ");
    console.error(`Warning: discounts cannot be estimated at order ${orders}, so 0.5, 1 and 1.5 are used.`);
  }
  if (json) return print(JSON.stringify(summary));
  const counts = summary.ngrams.map((count, index) => `${formatInteger(count)} ${index + 1}-grams`);
  await print(`Saved ${output}: ${counts.join(", ")}`);
}
