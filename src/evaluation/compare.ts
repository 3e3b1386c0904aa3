// Compares the topics of two models.
import { rejectOnAbort, throwIfAborted } from "../core/cancellation.js";
import { CrosstopicError } from "../core/errors.js";
import { type OptionTable, resolveOptions } from "../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../core/run-options.js";
import { DOCUMENTS_OPTION } from "../input/corpus/arguments.js";
import type { Documents } from "../input/corpus/document.js";
import { getLanguageCodes, type ModelData } from "../model/data.js";
import { getTextVersion } from "../model/text-rules.js";
import { type Comparison, compareProfiles } from "./matching.js";
import { COHERENCE_OPTIONS, type CoherenceOptions } from "./metrics/coherence.js";
import { buildProfile } from "./profile.js";
import { tokenizeSubsets } from "./subset.js";
import { getModelTopWords } from "./top-words.js";

/** The options of `compareTopics`. */
export interface CompareOptions extends Pick<CoherenceOptions, "top">, RunOptions {
  /** The documents on which the corpus entropy of the words is measured, usually the training documents. */
  documents?: Documents;
}

export const COMPARE_OPTIONS = {
  top: COHERENCE_OPTIONS.top,
  documents: DOCUMENTS_OPTION,
  ...RUN_OPTIONS,
} satisfies OptionTable<CompareOptions>;

/** The rules that determine which vocabulary entry a token becomes. */
const NORMALIZATION_RULES = ["stem", "foldCase", "pretokenized", "textVersion"] as const;

export async function compareModels(first: ModelData, second: ModelData, options: CompareOptions): Promise<Comparison> {
  const { top, documents, ...runOptions } = resolveOptions(COMPARE_OPTIONS, options);
  const [firstLangs, secondLangs] = [first, second].map(getLanguageCodes);
  if (!firstLangs.some((lang) => secondLangs.includes(lang))) {
    throw new CrosstopicError(
      "UNKNOWN_LANGUAGE",
      `The models have no language in common: the first has ${firstLangs.join(", ")} and the second ${secondLangs.join(", ")}.`,
    );
  }
  throwIfAborted(runOptions.signal);
  const textVersion = getTextVersion([...first.languages, ...second.languages]);
  const corpus =
    documents &&
    (await rejectOnAbort(
      runOptions.signal,
      tokenizeSubsets(documents, { ...runOptions, links: "none", textVersion, model: first }),
    ));
  const profiles = await Promise.all(
    [first, second].map((model) => buildProfile(getModelTopWords(model, top), corpus ?? [], runOptions)),
  );
  // Vocabulary entries from different normalizations are not comparable, so surface forms replace them.
  for (const lang of listDifferentlyNormalizedLangs(first, second)) {
    for (const entry of profiles.flatMap((profile) => profile[lang].flat())) {
      entry.word = entry.surfaceForm.toLowerCase();
    }
  }

  const comparison = compareProfiles(profiles[0], profiles[1]);
  const matches = comparison.matches.map((match) => {
    const [firstName, secondName] = [first.names?.[match.first], second.names?.[match.second]];
    return { ...match, ...(firstName && { firstName }), ...(secondName && { secondName }) };
  });
  return { ...comparison, matches };
}

function listDifferentlyNormalizedLangs(first: ModelData, second: ModelData): string[] {
  return first.languages.flatMap(({ rules: firstRules }) => {
    const secondRules = second.languages.find(({ rules }) => rules.lang === firstRules.lang)?.rules;
    const isDifferent = secondRules && NORMALIZATION_RULES.some((rule) => firstRules[rule] !== secondRules[rule]);
    return isDifferent ? firstRules.lang : [];
  });
}
