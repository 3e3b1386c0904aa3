import type { Command } from "commander";
import { formatCount } from "../../../core/format.js";
import { READ_OPTIONS } from "../../../input/corpus/options.js";
import { createPreserveModeError } from "../../../tasks/lm/arpa.js";
import { ADAPT_OPTIONS } from "../../../tasks/lm/options.js";
import { addFlags } from "../../flags.js";
import { readInputs } from "../../inputs.js";
import { reserveOutputs } from "../../outputs.js";
import { print } from "../../print.js";
import { withProgress } from "../../progress.js";
import { addExamples } from "../../usage.js";
import { ARPA_HELP, ARPA_OUTPUT_HELP, loadAdaptedModel, STORY_HELP } from "./arguments.js";
import { formatAdaptation, warnIfUnchanged } from "./messages.js";

interface AdaptFlags {
  model: string;
  output: string;
  mode?: string;
  threads?: number;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("adapt a language model to a story, and save it")
    .usage("<arpa> <story> --model <model> --to <lang> -o <arpa> [options]")
    .argument("<arpa>", ARPA_HELP)
    .argument("<story>", STORY_HELP)
    .requiredOption("--model <model>", "a topic model")
    .requiredOption("-o, --output <arpa>", ARPA_OUTPUT_HELP)
    .option("--json", "print the summary as JSON")
    .action(runAdapt);
  addFlags(command, "Options", ADAPT_OPTIONS);
  // Only the default mode can be saved. The flag is hidden but accepted, so that `preserve` gets a specific error.
  command.options.find(({ long }) => long === "--mode")?.hideHelp();
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(command, "lm adapt en.arpa de.txt --model news.ctm --to en -o story.arpa");
}

async function runAdapt(arpa: string, story: string, flags: AdaptFlags, command: Command): Promise<void> {
  const { model, output, mode, threads, json } = flags;
  if (mode === "preserve") throw createPreserveModeError();
  await reserveOutputs([output], [arpa, model, await readInputs([story], command)]);
  const { result: adaptation } = await withProgress(async (runOptions) => {
    const adapted = await loadAdaptedModel({ arpa, model, story }, command, runOptions);
    await adapted.save(output, { threads, ...runOptions });
    return adapted.adaptation;
  });
  warnIfUnchanged(adaptation);
  if (json) return print(JSON.stringify(adaptation));
  const knownTokens = formatCount(adaptation.known, "known token");
  await print(`Saved ${output}, from ${knownTokens} (${formatAdaptation(adaptation)})`);
}
