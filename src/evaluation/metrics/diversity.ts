import type { LanguageTopWords } from "../top-words.js";

/** Returns the fraction of a language's top words, pooled over topics, that are distinct. */
export function computeDiversity({ topWords }: LanguageTopWords): number {
  const words = topWords.flat();
  return new Set(words).size / Math.max(1, words.length);
}
