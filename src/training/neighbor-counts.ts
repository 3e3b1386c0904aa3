// The counts that embedded words receive from their neighbors. crates/encoder/src/smoothing.rs defines them.
import { type CsrMatrix, loadBinding } from "../core/binding.js";
import { getRowCount, mergeMatrices } from "../core/math/sparse.js";
import type { LanguagePairSupervision } from "./supervision/language-pair.js";

/** Returns the `transferredCounts` of `language` plus its neighbors' counts. `counts` has each language's own. */
export function addNeighborCounts(
  transferredCounts: CsrMatrix | undefined,
  language: number,
  counts: CsrMatrix[],
  languagePairs: LanguagePairSupervision[],
): CsrMatrix | undefined {
  const neighborTopics = languagePairs.flatMap(({ first, second, embedding }) => {
    const direction = [first, second].indexOf(language);
    if (!embedding || direction < 0) return [];
    return { wordNeighbors: embedding.wordNeighbors[direction], counts: counts[[second, first][direction]] };
  });
  if (neighborTopics.length === 0) return transferredCounts;
  const neighborCounts = loadBinding().computeNeighborCounts(neighborTopics);
  return mergeMatrices([transferredCounts, neighborCounts], getRowCount(counts[language]), "sum");
}
