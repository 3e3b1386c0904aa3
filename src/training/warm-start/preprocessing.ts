// The text rules that a warm start inherits. A language whose old documents are all in the input selects its vocabulary
// afresh. Any other only selects new words, which vocabulary.ts appends to the init model's.
import {
  type FrequencyCutoffs,
  type LineFilter,
  loadBinding,
  type PhraseOptions,
  type Rules,
} from "../../core/binding.js";
import type { ModelData } from "../../model/data.js";
import { findPhraseIds } from "../../model/phrases.js";
import type { InitLanguage } from "./init-language.js";

/** What determines the vocabulary of a language. */
export interface Preprocessing {
  rules: Rules;
  /** `rules` without the stop words that were selected by frequency. */
  termRules: Rules;
  cutoffs: FrequencyCutoffs;
  phraseOptions: PhraseOptions;
}

/** Returns `fresh`, which the options give, with the rules that `initModel` has for the language. */
export function inheritPreprocessing(fresh: Preprocessing, initModel: ModelData, init?: InitLanguage): Preprocessing {
  if (!init) {
    const rules = { ...fresh.rules, stopwordHashes: listSharedStopwordHashes(initModel) };
    return { ...fresh, rules, termRules: rules };
  }
  const { stem, foldCase } = init.data.rules;
  const withStopwords = (source: Rules) => ({ ...fresh.rules, stem, foldCase, stopwordHashes: hashStopwords(source) });
  const termRules = withStopwords(init.terms.rules);
  if (!init.absent) {
    // The model's phrases remain candidates, even without the dictionary that some came from.
    const { learnsCollocations, dictionaryEntries } = fresh.phraseOptions;
    const phrases = learnsCollocations ? findPhraseIds(init.data.words).map((id) => init.data.surfaceForms[id]) : [];
    const phraseOptions = { ...fresh.phraseOptions, dictionaryEntries: dictionaryEntries.concat(phrases) };
    return { ...fresh, rules: termRules, termRules, phraseOptions };
  }
  return {
    rules: withStopwords(init.data.rules),
    termRules,
    cutoffs: { ...fresh.cutoffs, dropCommonest: 0 },
    phraseOptions: { ...fresh.phraseOptions, learnsCollocations: false, dictionaryEntries: [], seeds: [] },
  };
}

/** Returns a filter for the repeated lines of both the init model's documents and the input. */
export function inheritLineFilter({ data }: InitLanguage, lineFilter?: LineFilter): LineFilter | undefined {
  const initFilter = data.rules.lineFilter;
  if (!initFilter || !lineFilter) return initFilter ?? lineFilter;
  return { ...lineFilter, lineHashes: [...new Set([...initFilter.lineHashes, ...lineFilter.lineHashes])].sort() };
}

function hashStopwords(rules: Rules): string[] {
  return loadBinding().hashStopwords(rules);
}

/** Returns the hashes of the user's stop words that apply to every language of `model`. */
function listSharedStopwordHashes(model: ModelData): string[] {
  const hashSets = model.getTerms().languages.map(({ rules }) => new Set(hashStopwords(rules)));
  return [...hashSets.reduce((shared, hashes) => shared.intersection(hashes))];
}

/** Returns whether this run keeps words out of the model that the init model may contain. */
export function removesMoreWords(
  languages: { init?: InitLanguage; terms: { rules: Rules } }[],
  { initModel, minTermDocuments = 1 }: { initModel?: ModelData; minTermDocuments?: number },
): boolean {
  return (
    minTermDocuments > (initModel?.summary.options.minTermDocuments ?? 1) ||
    languages.some(
      ({ init, terms }) => init && hashStopwords(terms.rules).length > hashStopwords(init.terms.rules).length,
    )
  );
}
