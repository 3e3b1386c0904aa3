// The steps that build SOFTLINK's weights: for each document, a distribution over documents of another language.
import {
  type CsrMatrix,
  getExecutionContext,
  loadBinding,
  type MatcherInput,
  type NeighborQueries,
} from "../../core/binding.js";
import { getRowCount } from "../../core/math/sparse.js";
import { runCancellableTask } from "../../core/native-task.js";
import type { RunOptions } from "../../core/run-options.js";
import type { TransferOptions } from "../../model/options.js";

/**
 * Returns a matrix for each of the two collections, with the scores of each document's `maxLinks` best matches in the
 * other. The row of a document is empty unless `isQuery` accepts it. `isExact` disables the limit on search effort.
 */
export function findBestMatches(
  input: MatcherInput,
  isQuery: (collection: number, document: number) => boolean,
  { maxLinks, threads, signal }: RunOptions & { maxLinks: number },
  isExact = false,
): Promise<CsrMatrix[]> {
  const [firstMask, secondMask] = [input.first, input.second].map((documents, collection) =>
    new Uint8Array(getRowCount(documents)).map((_, document) => Number(isQuery(collection, document))),
  );
  const queries: NeighborQueries = { masks: [firstMask, secondMask], neighborCount: maxLinks, isExact };
  const context = getExecutionContext(threads);
  return runCancellableTask(signal, (token) => loadBinding().findNearestDocuments(input, queries, token, context));
}

/** Keeps the scores above `focus` times the maximum of their row or of the corpus, and scales each row to sum to 1. */
export function thresholdAndNormalizeRows(
  scores: CsrMatrix,
  { focus, focusScope }: Required<Pick<TransferOptions, "focus" | "focusScope">>,
): CsrMatrix {
  return loadBinding().thresholdAndNormalizeRows(scores, focus, focusScope);
}

/** Scales each row whose sum exceeds 1 to sum to 1, and leaves the other rows unchanged. */
export function capRowSums(weights: CsrMatrix): CsrMatrix {
  return loadBinding().capRowSums(weights);
}
