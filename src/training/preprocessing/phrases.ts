// Collects the sources of a language's phrases. crates/text/src/phrases selects and matches them.
import type { PhraseOptions, Rules } from "../../core/binding.js";
import { toLanguageCode } from "../../input/languages/codes.js";
import type { ModelOptions } from "../../model/options.js";
import { resolveTextVersion } from "../../model/text-rules.js";

export function resolvePhraseOptions({ lang, pretokenized }: Rules, options: ModelOptions): PhraseOptions {
  const { phrases = !pretokenized && !options.preset && resolveTextVersion(options) > 1 } = options;
  return {
    learnsCollocations: phrases,
    dictionaryEntries: phrases ? listDictionaryEntries(lang, options) : [],
    seeds: matchesSeedPhrases({ pretokenized }, options) ? listSeeds(lang, options) : [],
    minSeedDocuments: options.minTermDocuments ?? 1,
  };
}

/** Returns whether a seed of several tokens is a phrase. Pretokenized text may not be in the author's word order. */
export function matchesSeedPhrases({ pretokenized }: Pick<Rules, "pretokenized">, { phrases }: ModelOptions): boolean {
  return !pretokenized || phrases === true;
}

function listDictionaryEntries(lang: string, { dictionary = [] }: ModelOptions): string[] {
  const entries = new Set<string>();
  for (const { languages, pairs } of [dictionary].flat(2)) {
    const column = languages.findIndex((language) => toLanguageCode(language) === lang) as -1 | 0 | 1;
    if (column !== -1) for (const pair of pairs) if (pair[2] !== 0) entries.add(pair[column]);
  }
  return [...entries];
}

/** Includes the seeds that declare no language, because their language is detected from the vocabularies. */
function listSeeds(lang: string, { seedWords = [] }: ModelOptions): string[] {
  return seedWords.flatMap((topic) => (!topic.lang || toLanguageCode(topic.lang) === lang ? topic.words : []));
}
