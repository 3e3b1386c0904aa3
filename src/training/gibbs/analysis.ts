// Hao and Paul's measures of a training run: dictionary usage, length imbalance and transfer strength.
import type { AnySampler, RaggedArray } from "../../core/binding.js";
import { getRowLength } from "../../core/math/sparse.js";
import type { Analysis } from "../../model/summary.js";
import type { TrainingPlan } from "../plan.js";
import type { EncodedDictionary } from "../supervision/language-pair.js";

/** Returns the fraction of the dictionary's entries that have both words in the vocabulary. */
export function computeDictionaryUsage({ usedEntryCount, entryCount }: EncodedDictionary): number {
  return usedEntryCount / Math.max(1, entryCount);
}

/**
 * Returns the mean of `|N_d - N_e| / (N_d + N_e)` over the linked documents `d` and `e`, where `N` is a document's
 * length, or undefined without links. `links` alternates indices into `firstDocuments` and `secondDocuments`.
 */
export function computeLengthImbalance(
  firstDocuments: RaggedArray,
  secondDocuments: RaggedArray,
  links: Uint32Array,
): number | undefined {
  if (links.length === 0) return undefined;
  let total = 0;
  for (let index = 0; index < links.length; index += 2) {
    const firstLength = getRowLength(firstDocuments, links[index]);
    const secondLength = getRowLength(secondDocuments, links[index + 1]);
    total += Math.abs(firstLength - secondLength) / (firstLength + secondLength);
  }
  return total / (links.length / 2);
}

/** Computes all three measures. Transfer strength is that of the current state of `sampler`. */
export async function analyzeRun({ languages, languagePairs }: TrainingPlan, sampler: AnySampler): Promise<Analysis> {
  return {
    transferStrength: await sampler.computeTransferStrength(),
    pairs: languagePairs.map(({ first, second, idLinks, dictionary }) => ({
      languages: [languages[first].lang, languages[second].lang],
      lengthImbalance: computeLengthImbalance(languages[first].documents, languages[second].documents, idLinks),
      dictionaryUsage: dictionary && computeDictionaryUsage(dictionary),
    })),
  };
}
