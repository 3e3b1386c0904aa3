// Held-out perplexity by document completion.
import { getExecutionContext, loadBinding } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import type { RunOptions } from "../../core/run-options.js";
import { getNativeTopics } from "../../model/compiled.js";
import type { LanguageData, ModelData } from "../../model/data.js";
import type { EncodedSubset } from "../encoded-subset.js";

/**
 * Resolves, by language, to the perplexity of the second half of each document given the first, and the number of
 * tokens scored. A language is omitted if none of its documents has two words in the vocabulary.
 */
export async function computePerplexity(
  { alpha, inference }: ModelData,
  subsets: EncodedSubset<LanguageData>[],
  { threads, signal }: RunOptions,
): Promise<Map<string, { perplexity: number; tokens: number }>> {
  const scores = new Map<string, { perplexity: number; tokens: number }>();
  for (const { lang, language, wordIds } of subsets) {
    const task = loadBinding().computeCompletionLikelihood(
      { counts: language.counts, topicCount: alpha.length, beta: language.beta, documents: wordIds },
      getNativeTopics(language, alpha),
      inference,
      getExecutionContext(threads),
    );
    const { logLikelihood, tokenCount } = await rejectOnAbort(signal, task);
    if (tokenCount > 0) scores.set(lang, { perplexity: Math.exp(-logLikelihood / tokenCount), tokens: tokenCount });
  }
  return scores;
}
