// The verdict on word pairs. crates/lexicon/src/validation/word_pairs.rs defines the statistics.
import { type CsrMatrix, type ExecutionContext, loadBinding, type WordPairTestInput } from "../../core/binding.js";
import { CooMatrixBuilder, forEachEntry, getRowCount } from "../../core/math/sparse.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";
import type { Validation } from "./language-pair.js";

const MIN_TRUSTED_SCORE = 3;
/** Frequent words give even false pairs a small part of the attainable score, which matters in a large corpus. */
const MIN_ATTAINED_FRACTION = 0.1;
const MAX_REQUIRED_SCORE = 10;
/**
 * Correct pairs reach this fraction of the attainable score, even across different subjects, less a standard deviation.
 * Below `MIN_ATTAINABLE_SCORE`, that bound is too near zero to use.
 */
const MIN_CORRECT_FRACTION = 0.2;
const MIN_ATTAINABLE_SCORE = 7.5;
/**
 * Pairs are also rejected if contexts score below this, alone and together with frequencies.
 * Frequencies cannot confirm pairs, because a list in order of frequency keeps their correlation when one column is shifted.
 */
const MIN_PLAUSIBLE_SCORE = 2;
/** With fewer pairs than this, correct pairs too often fail to reach `MIN_PLAUSIBLE_SCORE`. */
const MIN_PAIRS_TO_REJECT = 50;
const SHARED_PREFIX_LENGTH = 3;

export function createWordPairTestInput(
  pairs: CsrMatrix,
  { terms: first }: PreparedLanguage,
  { terms: second }: PreparedLanguage,
): WordPairTestInput {
  const termCounts: [number, number] = [first.documentFrequencies.length, second.documentFrequencies.length];
  return { first: first.documents, second: second.documents, termCounts, pairs };
}

/**
 * Tests whether the words of `pairs` are used alike in the two languages. Pairs that `areInduced` from word vectors
 * include near-synonyms and errors, so they need not reach `MIN_CORRECT_FRACTION`.
 */
export async function validateWordPairs(
  pairs: CsrMatrix,
  first: PreparedLanguage,
  second: PreparedLanguage,
  context: ExecutionContext,
  { areInduced = false } = {},
): Promise<Validation> {
  const input = createWordPairTestInput(pairs, first, second);
  const statistics = await loadBinding().computeWordPairStatistics(input, context);
  const { pairCount, contextScore, attainableScore, frequencyScore } = statistics;
  const attainedScore = Math.min(MAX_REQUIRED_SCORE, MIN_ATTAINED_FRACTION * attainableScore);
  const requiredScore = Math.max(MIN_TRUSTED_SCORE, attainedScore);
  if (contextScore >= requiredScore) return { verdict: "trusted" };
  const combinedScore = (contextScore + frequencyScore) / Math.SQRT2;
  const isPlausible = pairCount < MIN_PAIRS_TO_REJECT || Math.max(contextScore, combinedScore) >= MIN_PLAUSIBLE_SCORE;
  const isRefuted =
    attainableScore >= MIN_ATTAINABLE_SCORE && contextScore < MIN_CORRECT_FRACTION * attainableScore - 1;
  if (isPlausible && (areInduced || !isRefuted)) return { verdict: "unverified" };
  const problem = formatPairFailure(first, second, areInduced);
  const detail = `score ${contextScore.toFixed(1)}, required ${requiredScore.toFixed(1)}`;
  return { verdict: "false", cause: `${problem}: its words and their translations are not used alike (${detail}).` };
}

export function formatPairFailure(first: PreparedLanguage, second: PreparedLanguage, areInduced: boolean): string {
  return `The ${first.lang}-${second.lang} dictionary${areInduced ? " from word vectors" : ""} failed validation`;
}

/** Removes the pairs whose words start alike. Names and loanwords would confirm a dictionary of any two languages. */
export function removeSimilarlySpelledPairs(
  pairs: CsrMatrix,
  { terms: first }: PreparedLanguage,
  { terms: second }: PreparedLanguage,
): CsrMatrix {
  const builder = new CooMatrixBuilder();
  forEachEntry(pairs, (row, column) => {
    const occursInCorpus = row < first.documentFrequencies.length && column < second.documentFrequencies.length;
    if (occursInCorpus && getPrefix(first.surfaceForms[row]) !== getPrefix(second.surfaceForms[column])) {
      builder.add(row, column, 1);
    }
  });
  return builder.toCsr(getRowCount(pairs));
}

export function getPrefix(word: string): string {
  return word.slice(0, SHARED_PREFIX_LENGTH).toLowerCase();
}
