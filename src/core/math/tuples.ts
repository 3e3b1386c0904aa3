// A tuple is a set of documents that are linked by id. An unlinked document is a tuple of its own.
import type { Language } from "../binding.js";
import { getRowLength } from "./sparse.js";
import { findMax } from "./statistics.js";

export function countTuples(corpus: Language[]): number {
  return 1 + findMax(corpus.map(({ tuples }) => findMax(tuples)));
}

/** Returns the number of tokens in each tuple, summed over the languages. */
export function computeTupleLengths(corpus: Language[]): Float64Array {
  const lengths = new Float64Array(countTuples(corpus));
  for (const { documents, tuples } of corpus) {
    for (const [document, tuple] of tuples.entries()) lengths[tuple] += getRowLength(documents, document);
  }
  return lengths;
}
