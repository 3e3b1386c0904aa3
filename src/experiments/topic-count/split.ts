// The held-out split of a corpus that may have duplicates.
import { filterDocuments, type Subset, splitSubsets } from "../../evaluation/subset.js";

/**
 * Like `splitSubsets`, but a document goes to the same part as its duplicates, and is held out only once. A copy whose
 * translation is in the other part is in neither. `representativesByLang` has the first duplicate of each row, or -1.
 */
export function splitDistinctDocuments(
  subsets: Subset[],
  heldOutFraction: number,
  representativesByLang: Map<string, Int32Array | undefined>,
): { training: Subset[]; heldOut: Subset[] } {
  const initialSplit = splitSubsets(subsets, heldOutFraction);
  const isHeldOutById = new Map<string, boolean>();
  const [training, heldOut]: Subset[][] = [[], []];
  for (const [index, subset] of subsets.entries()) {
    const representatives = representativesByLang.get(subset.lang);
    const initiallyHeldOut = new Set(initialSplit.heldOut[index].documents);
    const isHeldOutByText = new Map<number, boolean>();
    const [trainingRows, heldOutRows] = [new Set<number>(), new Set<number>()];
    for (const document of subset.documents) {
      const { id, row } = document;
      const text = representatives && representatives[row] >= 0 ? representatives[row] : row;
      const isTextHeldOut = isHeldOutByText.get(text);
      const isIdHeldOut = id === undefined ? undefined : isHeldOutById.get(id);
      const isHeldOut = isIdHeldOut ?? isTextHeldOut ?? initiallyHeldOut.has(document);
      if (id !== undefined) isHeldOutById.set(id, isHeldOut);
      if (isHeldOutByText.getOrInsert(text, isHeldOut) !== isHeldOut) continue;
      if (!isHeldOut) trainingRows.add(row);
      else if (isTextHeldOut === undefined) heldOutRows.add(row);
    }
    training.push(filterDocuments(subset, ({ row }) => trainingRows.has(row)));
    heldOut.push(filterDocuments(subset, ({ row }) => heldOutRows.has(row)));
  }
  return { training, heldOut };
}
