// The most probable words of each topic in one language.
import { loadBinding } from "../core/binding.js";
import type { LanguageData } from "./data.js";

/**
 * Returns, for each topic, the `limit` words with the largest counts, breaking ties by word id. A word is skipped if
 * its count is 0, or if `isEligible` is given and is 0 for it.
 */
export function selectTopWords(
  { counts }: Pick<LanguageData, "counts">,
  topicCount: number,
  limit: number,
  isEligible?: Uint8Array,
): { word: number; count: number }[][] {
  const { offsets, words, scores } = loadBinding().selectTopWords(counts, topicCount, limit, isEligible);
  return Array.from({ length: topicCount }, (_, topic) => {
    const start = offsets[topic];
    return Array.from(words.subarray(start, offsets[topic + 1]), (word, rank) => ({
      word,
      count: scores[start + rank],
    }));
  });
}
