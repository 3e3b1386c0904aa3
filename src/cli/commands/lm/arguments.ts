// The file arguments that the lm commands share: their help text, and loading the models that they name.
import type { Command } from "commander";
import { type AdaptedLanguageModel, type LanguageModel, loadLanguageModel } from "../../../api/language-model.js";
import { loadModel } from "../../../api/model.js";
import type { RunOptions } from "../../../core/run-options.js";
import { ADAPT_OPTIONS, type AdaptOptions, LOAD_OPTIONS, type LoadOptions } from "../../../tasks/lm/options.js";
import { pickFlags } from "../../flags.js";
import { readInputs } from "../../inputs.js";

export const ARPA_HELP = "a language model in ARPA format, gzipped or not";
export const ARPA_OUTPUT_HELP = "the ARPA file to write; gzipped if its name ends in .gz";
export const TEXT_HELP = "text files with a sentence on each line, or documents as for train";
export const STORY_HELP = "a file that contains one story; the prefix LANG= sets its language";

export function loadBackgroundModel(path: string, command: Command, runOptions: RunOptions): Promise<LanguageModel> {
  return loadLanguageModel(path, { ...pickFlags<LoadOptions>(command, LOAD_OPTIONS), ...runOptions });
}

export async function loadAdaptedModel(
  paths: Record<"arpa" | "model" | "story", string>,
  command: Command,
  runOptions: RunOptions,
): Promise<AdaptedLanguageModel> {
  // The small files are opened first, so that a wrong path is reported before the ARPA file has loaded.
  const story = await readInputs([paths.story], command);
  const model = await loadModel(paths.model);
  const background = await loadBackgroundModel(paths.arpa, command, runOptions);
  return background.adapt(model, story, { ...pickFlags<AdaptOptions>(command, ADAPT_OPTIONS), ...runOptions });
}
