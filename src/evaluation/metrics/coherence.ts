// Topic coherence on a reference corpus: across two languages (CNPMI), and within each (NPMI).
import { type CoherenceInput, getExecutionContext, loadBinding } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import { getRowLength, toRaggedArray } from "../../core/math/sparse.js";
import { mean } from "../../core/math/statistics.js";
import { integer, number, type OptionTable, withDefault } from "../../core/options.js";
import type { RunOptions } from "../../core/run-options.js";
import { validateLinks } from "../../training/supervision/link-validation.js";
import { type EncodedSubset, type Pair, selectEncodedDocuments } from "../encoded-subset.js";
import { findLinkedIndices, type Subset } from "../subset.js";
import type { LanguageTopWords } from "../top-words.js";

/** Options that define topic coherence. Scores are comparable only if these are equal. */
export interface CoherenceOptions {
  /** C, the number of words that are scored in each topic and language. Default 20. */
  top?: number;
  /** The score of two words that occur in the reference, but never together. Default 0; -1 is the formula's limit. */
  neverTogether?: 0 | -1;
  /** The weight `r` in `r*log p(w|k) + (1-r)*log(p(w|k)/p(w))`, which ranks a model's words. Default 1. */
  relevance?: number;
}

/** The cross-lingual coherence of the topics in one pair of languages. */
export interface PairCoherence {
  languages: [string, string];
  /** The number of linked document pairs in the reference. */
  links: number;
  /** The mean of `topics`. */
  cnpmi: number;
  /** The CNPMI of each topic. */
  topics: number[];
  /** The fraction of the top words that occur in the linked pairs. The other words score 0. */
  coverage: number;
}

export const COHERENCE_OPTIONS = {
  top: withDefault(20, integer("words to score in each topic and language, C", 1, 1000)),
  neverTogether: {
    ...integer("the score of two words that never occur together: 0 or -1", -1, 0),
    expected: "0 or -1",
    default: 0 as const,
  },
  relevance: withDefault(1, number("below 1, ranks words higher that belong to one topic", 0, 1)),
} satisfies OptionTable<CoherenceOptions>;

export type ReferenceSubset = EncodedSubset<LanguageTopWords>;

function toCoherenceInput({ language, wordIds }: ReferenceSubset): CoherenceInput {
  return { topWords: toRaggedArray(language.topWords), documents: wordIds };
}

/** Resolves to the coherence across two languages, or to `undefined` if no id links their documents. */
export async function computeCnpmi(
  [first, second]: Pair<ReferenceSubset>,
  neverTogether: number,
  { threads, signal }: RunOptions,
): Promise<PairCoherence | undefined> {
  const [firstIndices, secondIndices] = findLinkedIndices(first, second);
  if (firstIndices.length === 0) return undefined;
  const task = loadBinding().computeCnpmi(
    toCoherenceInput(selectEncodedDocuments(first, firstIndices)),
    toCoherenceInput(selectEncodedDocuments(second, secondIndices)),
    neverTogether,
    getExecutionContext(threads),
  );
  const { topics, coverage } = await rejectOnAbort(signal, task);
  return { languages: [first.lang, second.lang], links: firstIndices.length, cnpmi: mean(topics), topics, coverage };
}

/** Resolves to the NPMI of each topic, by language. */
export async function computeNpmi(
  subsets: ReferenceSubset[],
  neverTogether: number,
  { threads, signal }: RunOptions,
): Promise<Map<string, number[]>> {
  const scores = new Map<string, number[]>();
  for (const subset of subsets) {
    const task = loadBinding().computeNpmi(toCoherenceInput(subset), neverTogether, getExecutionContext(threads));
    scores.set(subset.lang, await rejectOnAbort(signal, task));
  }
  return scores;
}

/** Resolves to a warning if the links of a reference fail validation. Both subsets must be in input order. */
export async function validateReferenceLinks(
  [first, second]: Pair<Subset>,
  { threads, signal }: RunOptions,
): Promise<string | undefined> {
  const [source, target] = [first, second].map(({ lang, table }) => ({ lang, documents: table.tokens }));
  const [firstIndices, secondIndices] = findLinkedIndices(first, second);
  const linkedRows = firstIndices
    .map((firstIndex, link) => [first.documents[firstIndex].row, second.documents[secondIndices[link]].row])
    .filter(([a, b]) => getRowLength(source.documents, a) > 0 && getRowLength(target.documents, b) > 0);
  if (linkedRows.length === 0) return undefined;
  const input = { first: source.documents, second: target.documents, links: Uint32Array.from(linkedRows.flat()) };
  const task = validateLinks([source.lang, target.lang], input, getExecutionContext(threads));
  const { cause } = await rejectOnAbort(signal, task);
  return cause && `The reference's links look wrong, which would make CNPMI meaningless. ${cause}`;
}
