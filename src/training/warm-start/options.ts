// The options that a warm start inherits from its init model, and those that must agree with it.
import * as v from "valibot";
import { createOptionError } from "../../core/errors.js";
import { formatOption, formatValue } from "../../core/format.js";
import { isRecord, NON_EMPTY_STRING } from "../../core/schema.js";
import type { ModelData } from "../../model/data.js";
import { getTextVersion, resolveTextVersion } from "../../model/text-rules.js";
import { omitInapplicableOptions } from "../blsa/options.js";
import { resolveSettings, type Settings, TRAIN_OPTIONS, type TrainOptions } from "../options.js";
import { findNamedTopic } from "./seed-topics.js";

/** It is not among `TRAIN_OPTIONS`, so that only `train` accepts it. */
export const WARM_START_OPTIONS = {
  initModel: {
    help: "continue from this model, keeping its topic numbers, names and options",
    placeholder: "model",
    expected: "a model or its path",
    schema: v.union([NON_EMPTY_STRING, v.custom(isRecord)]),
  },
};

/** These options describe one run, and not its model. */
const UNINHERITED_OPTIONS = ["iterations", "analyze", "engine"];

/** Returns the settings of a run that starts from `initModel`, whose options fill in those that the user omits. */
export function resolveWarmStartSettings(initModel: ModelData, userOptions: TrainOptions): Settings {
  if ((userOptions.method ?? initModel.summary.method) === "blsa" || userOptions.preset === "tam-schultz") {
    const hint = `Train without it, or set ${formatOption("method", "auto")} to continue with Gibbs sampling.`;
    throw createOptionError(`The method blsa does not support ${formatOption("initModel")}. ${hint}`);
  }
  const requiredOptions = getRequiredOptions(initModel);
  for (const [name, expected] of Object.entries(requiredOptions)) {
    const value = userOptions[name as keyof TrainOptions] ?? expected;
    if (value === expected) continue;
    const problem = `The option ${formatOption(name)} is ${formatValue(value)}, but the init model has ${formatValue(expected)}.`;
    throw createOptionError(`${problem} Omit the option, or train without ${formatOption("initModel")}.`);
  }
  const settings = resolveSettings(userOptions, getInheritedOptions(initModel));
  const { topics, textVersion = resolveTextVersion(settings) } = requiredOptions;
  return { ...settings, topics, ...(textVersion !== resolveTextVersion(settings) && { textVersion }), initModel };
}

/** With other values of these options, topics or words would not match those of the model. */
function getRequiredOptions({ alpha, languages }: ModelData) {
  const getSharedRule = (name: "stem" | "foldCase") => {
    const value = languages[0].rules[name];
    return languages.every(({ rules }) => rules[name] === value) && { [name]: value };
  };
  const hasRawText = languages.some(({ rules }) => !rules.pretokenized);
  return {
    topics: alpha.length,
    ...(hasRawText && { textVersion: getTextVersion(languages) }),
    ...getSharedRule("stem"),
    ...getSharedRule("foldCase"),
  };
}

function getInheritedOptions(model: ModelData): TrainOptions {
  const {
    seedWords = [],
    seedWeight,
    ...recorded
  } = omitInapplicableOptions({ ...model.summary.options, method: "auto" });
  const options: TrainOptions = Object.fromEntries(
    Object.entries(recorded).filter(
      ([name]) => Object.hasOwn(TRAIN_OPTIONS, name) && !UNINHERITED_OPTIONS.includes(name),
    ),
  );
  // The seed words of a topic that has been renamed, merged or dropped no longer describe a topic.
  const namedSeeds = seedWords.filter(({ name }) => findNamedTopic(model, name) >= 0);
  return {
    ...options,
    method: model.summary.options.method,
    ...(namedSeeds.length > 0 && { seedWords: namedSeeds, seedWeight }),
  };
}
