// Words with the same surface form in two languages. They are mostly names and numbers, but between related languages
// there are enough to align the topics.
import {
  type CsrMatrix,
  type ExecutionContext,
  getExecutionContext,
  loadBinding,
  type PairAgreement,
} from "../../core/binding.js";
import { throwIfAborted } from "../../core/cancellation.js";
import { CooMatrixBuilder, forEachEntry } from "../../core/math/sparse.js";
import { mean, sum } from "../../core/math/statistics.js";
import type { RunOptions } from "../../core/run-options.js";
import { findPhraseIds } from "../../model/phrases.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";
import type { LanguagePairSupervision } from "./language-pair.js";
import { createWordPairTestInput } from "./word-pair-validation.js";
import { computeCoverage } from "./word-pairs.js";

/** A word in this many documents of both languages is a false friend if its context score is below the minimum. */
const MIN_FALSE_FRIEND_DOCUMENTS = 10;
const MIN_CONTEXT_SCORE = 1;
/** A word's contexts can be compared only if at least this many other words describe them. */
const MIN_COMPARED_PAIRS = 50;

/** Languages are related if their identical words are this fraction of the tokens of both. */
const MIN_RELATED_FRACTION = 0.05;
/** No word counts for more than this, so that a few markers, such as `rt` and `http`, cannot relate two languages. */
const MAX_WORD_FRACTION = 0.002;
/** If identical words with digits cover more than this fraction of the tokens, the words are ids. */
const MAX_NUMERIC_COVERAGE = 0.5;
const COGNATE_PREFIX_LENGTH = 5;

type KeyedTerm = [key: string, term: number];

/** Sets `identicalWordPairs` of each of `pairs`, and `relatedness` if they can align it. */
export async function addIdenticalWords(
  languages: PreparedLanguage[],
  pairs: LanguagePairSupervision[],
  canAlign: boolean,
  { threads, signal }: RunOptions,
): Promise<void> {
  for (const pair of pairs) {
    const [first, second] = [languages[pair.first], languages[pair.second]];
    const candidates = findIdenticalWordPairs(first, second);
    if (areNumericIds(candidates, first, second)) continue;
    const words = await removeFalseFriends(candidates, first, second, getExecutionContext(threads));
    throwIfAborted(signal);
    pair.identicalWordPairs = words.pairs;
    if (canAlign && words.areSufficient) {
      pair.relatedness = { cognatePairs: findCognatePairs(first, second, candidates) };
    }
  }
}

/** Returns the `candidates` that are not false friends, and whether they suffice to align the languages. */
async function removeFalseFriends(
  candidates: CsrMatrix,
  first: PreparedLanguage,
  second: PreparedLanguage,
  context: ExecutionContext,
): Promise<{ pairs: CsrMatrix; areSufficient: boolean }> {
  const agreements = await loadBinding().compareWordPairs(createWordPairTestInput(candidates, first, second), context);
  if (agreements.length < MIN_COMPARED_PAIRS) return { pairs: candidates, areSufficient: false };

  const falseFriends = new Set(agreements.filter(isFalseFriend).map((agreement) => agreement.first));
  const pairs = new CooMatrixBuilder();
  forEachEntry(candidates, (row, column) => falseFriends.has(row) || pairs.add(row, column, 1));
  const fractions = agreements
    .filter((agreement) => !isFalseFriend(agreement) && agreement.first < first.words.length)
    .map(({ tokenFraction }) => Math.min(tokenFraction, MAX_WORD_FRACTION));
  const areUsedAlike = mean(agreements.map(({ contextScore }) => contextScore)) >= MIN_CONTEXT_SCORE;
  return {
    pairs: pairs.toCsr(first.terms.documentFrequencies.length),
    areSufficient: areUsedAlike && sum(fractions) >= MIN_RELATED_FRACTION,
  };
}

/** Returns the corpus terms that share a usual surface form. Equal stems are not enough: `car` and `cara` have them. */
function findIdenticalWordPairs(first: PreparedLanguage, second: PreparedLanguage): CsrMatrix {
  const listForms = ({ terms, variants }: PreparedLanguage): KeyedTerm[] => [
    ...terms.surfaceForms.slice(0, terms.documentFrequencies.length).map((form, term): KeyedTerm => [form, term]),
    ...variants,
  ];
  return pairEqualKeys(listForms(first), listForms(second), first.terms.documentFrequencies.length);
}

/**
 * Returns the vocabulary words that start alike but are not identical, such as `configure` and `configuración`.
 * Training does not use them, so they can test an alignment by identical words. Phrases are excluded, because one
 * that starts with an identical word would match any other.
 */
function findCognatePairs(first: PreparedLanguage, second: PreparedLanguage, identicalPairs: CsrMatrix): CsrMatrix {
  const listPrefixes = ({ words, surfaceForms }: PreparedLanguage, identicalTerms: Iterable<number> = []) => {
    const excludedTerms = new Set([...identicalTerms, ...findPhraseIds(words)]);
    return surfaceForms.flatMap((form, term): KeyedTerm[] =>
      form.length < COGNATE_PREFIX_LENGTH || excludedTerms.has(term)
        ? []
        : [[form.slice(0, COGNATE_PREFIX_LENGTH), term]],
    );
  };
  return pairEqualKeys(listPrefixes(first), listPrefixes(second, identicalPairs.columns), first.words.length);
}

/** Pairs each term of `first` with the earliest term of `second` that has the same key. */
function pairEqualKeys(first: KeyedTerm[], second: KeyedTerm[], rowCount: number): CsrMatrix {
  const columnByKey = new Map(second.toReversed());
  const pairs = new CooMatrixBuilder();
  for (const [key, row] of first) {
    const column = columnByKey.get(key);
    if (column !== undefined) pairs.add(row, column, 1);
  }
  return pairs.toCsr(rowCount);
}

function isFalseFriend({ documentCount, contextScore }: PairAgreement): boolean {
  return documentCount >= MIN_FALSE_FRIEND_DOCUMENTS && contextScore < MIN_CONTEXT_SCORE;
}

/** Detects a corpus in which each language's words were replaced by its own ids, so equal tokens mean nothing. */
function areNumericIds(identicalPairs: CsrMatrix, first: PreparedLanguage, second: PreparedLanguage): boolean {
  const numericPairs = new CooMatrixBuilder();
  forEachEntry(identicalPairs, (row, column) => {
    if (row < first.words.length && /\d/.test(first.words[row])) numericPairs.add(row, column, 1);
  });
  if (numericPairs.size === 0) return false;
  const { tokenFractions } = computeCoverage(numericPairs.toCsr(first.words.length), first, second);
  return Math.min(...tokenFractions) > MAX_NUMERIC_COVERAGE;
}
