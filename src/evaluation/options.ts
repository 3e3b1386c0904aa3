import { createOptionError } from "../core/errors.js";
import { formatOption } from "../core/format.js";
import { choice, type OptionTable, resolveOptions, toggle } from "../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../core/run-options.js";
import { DOCUMENTS_OPTION } from "../input/corpus/arguments.js";
import type { Documents } from "../input/corpus/document.js";
import { CLASSIFIER_OPTIONS, type ClassifierOptions } from "../tasks/classification/fit.js";
import { COHERENCE_OPTIONS, type CoherenceOptions } from "./metrics/coherence.js";

/** The options of `evaluate`. The documents that are given determine which metrics are computed. */
export interface EvaluateOptions extends CoherenceOptions, Pick<ClassifierOptions, "multiLabel">, RunOptions {
  /** The documents on which coherence is measured. CNPMI needs linked documents. */
  reference?: Documents;
  /** The documents for perplexity, retrieval and classification. Those that the model was trained on are excluded. */
  test?: Documents;
  /** Labelled examples for the classifier. Default: half of `test`, with translations kept together. */
  train?: Documents;
  /** Set it to `none` if equal ids do not mark translations. Default `id`. */
  links?: "id" | "none";
  /** Whether to stem word lists and the reference. Default `true` for raw text. A model applies its own rules. */
  stem?: boolean;
}

export type EvaluationSettings = EvaluateOptions & Required<CoherenceOptions>;

export const EVALUATE_OPTIONS = {
  reference: DOCUMENTS_OPTION,
  test: DOCUMENTS_OPTION,
  train: DOCUMENTS_OPTION,
  ...COHERENCE_OPTIONS,
  links: choice("whether equal ids mark translations (default: id)", ["id", "none"]),
  stem: toggle("for word lists: match inflected forms in the reference (default: on for raw text)"),
  multiLabel: CLASSIFIER_OPTIONS.multiLabel,
  ...RUN_OPTIONS,
} satisfies OptionTable<EvaluateOptions>;

export function resolveEvaluationSettings(options: EvaluateOptions): EvaluationSettings {
  const settings = resolveOptions(EVALUATE_OPTIONS, options);
  if (settings.train && !settings.test) {
    throw createOptionError(
      `The option ${formatOption("train")} gives the classifier examples, but it has no documents to be scored on. Add ${formatOption("test")}.`,
    );
  }
  return settings;
}
