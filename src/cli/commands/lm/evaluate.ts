import type { Command } from "commander";
import { loadModel } from "../../../api/model.js";
import { formatCount } from "../../../core/format.js";
import { READ_OPTIONS } from "../../../input/corpus/options.js";
import type { AdaptationResult } from "../../../tasks/lm/evaluate.js";
import { EVALUATE_OPTIONS, type EvaluateAdaptationOptions } from "../../../tasks/lm/options.js";
import { addFlags, INPUT_HELP, pickFlags } from "../../flags.js";
import { readInputs } from "../../inputs.js";
import { formatPercent, print } from "../../print.js";
import { withProgress } from "../../progress.js";
import { addExamples } from "../../usage.js";
import { ARPA_HELP, loadBackgroundModel } from "./arguments.js";
import { formatAdaptation, formatPerplexity, formatTokenCounts, warnIfManyUnknown } from "./messages.js";

interface EvaluateFlags {
  model: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("adapt to each story, and score its translation")
    .usage("<arpa> <input...> --model <model> --to <lang> [options]")
    .argument("<arpa>", ARPA_HELP)
    .argument("<input...>", INPUT_HELP)
    .requiredOption("--model <model>", "a topic model")
    .option("--json", "print the result as JSON")
    .action(runEvaluate);
  addFlags(command, "Options", EVALUATE_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(command, "lm evaluate en.arpa test/ --model news.ctm --from de --to en");
}

async function runEvaluate(arpa: string, inputs: string[], flags: EvaluateFlags, command: Command): Promise<void> {
  const options = pickFlags<EvaluateAdaptationOptions>(command, EVALUATE_OPTIONS);
  const corpus = await readInputs(inputs, command);
  const model = await loadModel(flags.model);
  const { result } = await withProgress(async (runOptions) => {
    const background = await loadBackgroundModel(arpa, command, runOptions);
    return background.evaluate(model, corpus, { ...options, ...runOptions });
  });
  printWarnings(result);
  await print(flags.json ? JSON.stringify(result) : formatResult(result));
}

function printWarnings({ background, unpaired, unchanged }: AdaptationResult): void {
  warnIfManyUnknown(background);
  if (unpaired > 0) {
    console.error(`Warning: skipped ${formatCount(unpaired, "document")} with no counterpart of the same id.`);
  }
  if (unchanged > 0) {
    console.error(`Warning: ${formatCount(unchanged, "document")} left the language model unchanged.`);
  }
}

function formatResult(result: AdaptationResult): string {
  const { background, adapted, stories } = result;
  const change = adapted.perplexityWithoutUnknown / background.perplexityWithoutUnknown - 1;
  return [
    `Background  ${formatPerplexity(background)}`,
    `Adapted     ${formatPerplexity(adapted)} (${change > 0 ? "+" : ""}${formatPercent(change)})`,
    `${formatCount(stories, "pair")}, ${formatTokenCounts(background)}; ${formatAdaptation(result)}`,
  ].join("\n");
}
