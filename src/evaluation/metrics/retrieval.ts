// Cross-language retrieval: how often a document's translation is ranked first, averaged over both directions.
import { getExecutionContext, loadBinding } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import { mean } from "../../core/math/statistics.js";
import type { RunOptions } from "../../core/run-options.js";
import { getNativeTopics } from "../../model/compiled.js";
import type { LanguageData, ModelData } from "../../model/data.js";
import { DocumentIndex } from "../../tasks/search/document-index.js";
import { TokenizedDocuments } from "../../tasks/tokenized-documents.js";
import { type EncodedSubset, type Pair, selectEncodedDocuments } from "../encoded-subset.js";
import { findLinkedIndices } from "../subset.js";

/** The cost is quadratic in the number of links, and more candidates only lower the precision. */
const MAX_LINKS = 2000;

type SubsetPair = Pair<EncodedSubset<LanguageData>>;

/**
 * Returns the first `MAX_LINKS` linked documents of each subset, with translations at equal indices. Returns
 * `undefined` if there are fewer than two links, which leaves nothing to rank.
 */
export function selectRetrievalCandidates([first, second]: SubsetPair): SubsetPair | undefined {
  const [firstIndices, secondIndices] = findLinkedIndices(first, second).map((indices) => indices.slice(0, MAX_LINKS));
  if (firstIndices.length < 2) return undefined;
  return [selectEncodedDocuments(first, firstIndices), selectEncodedDocuments(second, secondIndices)];
}

/** Resolves to the precision at 1 of ranking `candidates` by the Hellinger distance between topic proportions. */
export async function computeTopicPrecision(
  { alpha, inference }: ModelData,
  candidates: SubsetPair,
  { threads, signal }: RunOptions,
): Promise<number> {
  const context = getExecutionContext(threads);
  const tasks = candidates.map(({ language, wordIds }) =>
    getNativeTopics(language, alpha).infer(wordIds, inference, context),
  );
  const [first, second] = await rejectOnAbort(signal, Promise.all(tasks));
  return rejectOnAbort(signal, loadBinding().computeHellingerPrecision(first, second, alpha.length, context));
}

/** Resolves to the precision at 1 of ranking `candidates` with a search index. */
export async function computeSearchPrecision(
  model: ModelData,
  candidates: SubsetPair,
  runOptions: RunOptions,
): Promise<number> {
  const precisions: number[] = [];
  for (const [queries, targets] of [candidates, candidates.toReversed()]) {
    const index = await DocumentIndex.create(model, new TokenizedDocuments(targets), runOptions);
    const results = await index.search(new TokenizedDocuments(queries), { ...runOptions, top: 1 });
    precisions.push(mean(results.map(({ id, matches }) => Number(matches[0]?.id === id))));
  }
  return mean(precisions);
}
