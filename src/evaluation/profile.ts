// A model's topics as lists of words, which can be stored and compared without the model.
import { getExecutionContext, loadBinding } from "../core/binding.js";
import { rejectOnAbort } from "../core/cancellation.js";
import type { RunOptions } from "../core/run-options.js";
import { encodeSubsets } from "./encoded-subset.js";
import type { Subset } from "./subset.js";
import type { ModelTopWords } from "./top-words.js";

export interface ProfileWord {
  /** The vocabulary entry, usually a stem. Models are compared on this, since their surface forms may differ. */
  word: string;
  surfaceForm: string;
  /** The corpus entropy. Absent if no document of the corpus contains the word. */
  entropy?: number;
}

/** For each language and topic, the top words in rank order. */
export type Profile = Record<string, ProfileWord[][]>;

/** Builds the profile of a model's top words. Their entropies are measured on `corpus`, which may be empty. */
export async function buildProfile(
  languages: ModelTopWords[],
  corpus: Subset[],
  runOptions: RunOptions,
): Promise<Profile> {
  const entropiesByLang = new Map<string, Float64Array>();
  for (const { lang, language, wordIds } of await encodeSubsets(languages, corpus, runOptions)) {
    const task = loadBinding().computeCorpusEntropy(
      wordIds,
      language.words.length,
      getExecutionContext(runOptions.threads),
    );
    entropiesByLang.set(lang, await rejectOnAbort(runOptions.signal, task));
  }
  const entries = languages.map(({ rules: { lang }, words, surfaceForms, topWords }) => {
    const toProfileWord = (id: number): ProfileWord => {
      const entropy = entropiesByLang.get(lang)?.[id];
      return { word: words[id], surfaceForm: surfaceForms[id], entropy: Number.isNaN(entropy) ? undefined : entropy };
    };
    return [lang, topWords.map((ids) => ids.map(toProfileWord))];
  });
  return Object.fromEntries(entries);
}
