// The phrases of a vocabulary. A phrase is a word that consists of the stems of several tokens.
import { loadBinding } from "../core/binding.js";
import { mergeRows } from "../core/math/sparse.js";
import type { LanguageData } from "./data.js";

/** Returns the ids of the phrases among `words`, in ascending order. */
export function findPhraseIds(words: string[]): number[] {
  const separator = loadBinding().getPartSeparator();
  return [...words.keys()].filter((id) => words[id].includes(separator));
}

/** Returns the tokens that one occurrence of `word` adds to a document: for a phrase, itself and at most its stems. */
export function countTokensPerOccurrence(word: string): number {
  const stemCount = word.split(loadBinding().getPartSeparator()).length;
  return stemCount > 1 ? stemCount + 1 : 1;
}

/** Returns the topics over single words. No token is lost, because the words of a phrase are counted too. */
export function removePhrases({ words, counts }: LanguageData): Pick<LanguageData, "words" | "counts"> {
  const phraseIds = new Set(findPhraseIds(words));
  if (phraseIds.size === 0) return { words, counts };
  let wordCount = 0;
  const newIds = Int32Array.from(words, (_, id) => (phraseIds.has(id) ? -1 : wordCount++));
  return { words: words.filter((_, id) => newIds[id] >= 0), counts: mergeRows(counts, newIds, wordCount) };
}
