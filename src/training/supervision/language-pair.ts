import type { CsrMatrix, InducedSupervision } from "../../core/binding.js";
import { findSpanningForest } from "../../core/math/groups.js";
import type { MergeRule } from "../../core/math/sparse.js";

/** If there are more language pairs than this, only those of a spanning forest are given a lexicon. */
export const MAX_LANGUAGE_PAIRS = 66;

export const SUPPLIED_KINDS = ["ids", "documentLinks", "dictionary"] as const;
export type SuppliedKind = (typeof SUPPLIED_KINDS)[number];

/**
 * The result of testing whether linked documents, or paired words, are translations.
 *
 * - `trusted`: they are.
 * - `unverified`: there is too little evidence to tell, and they are used.
 * - `shifted`: the documents match better when one language is moved by one or two lines.
 * - `false`: they agree no better than other pairings do.
 */
export type LinkVerdict = "trusted" | "unverified" | "shifted" | "false";

export interface Validation {
  verdict: LinkVerdict;
  /** Why the supervision is rejected. Present if the verdict is `shifted` or `false`. */
  cause?: string;
}

/**
 * All supervision between two languages.
 *
 * Each matrix has a row for each document or term of the first language, and a column for each of the second. Each
 * array of links interleaves document indices of the first language and of the second.
 */
export interface LanguagePairSupervision {
  /** The index of the first language, which is less than `second`. */
  first: number;
  second: number;
  /** The pairs of non-empty documents that have the same id, in the order of the first language. */
  idLinks: Uint32Array;
  /** The weighted links that the user supplied. */
  documentLinks?: CsrMatrix;
  dictionary?: EncodedDictionary;
  /** Absent if it failed its test. */
  embedding?: EmbeddingSupervision;
  /** The terms that have the same surface form in both languages, and are not false friends. */
  identicalWordPairs?: CsrMatrix;
  /**
   * Present if identical words cover enough of the text to align the languages without other supervision.
   * `cognatePairs` are the words that start alike without being identical, which test that alignment.
   */
  relatedness?: { cognatePairs: CsrMatrix };
  /** The term pairs estimated from `trainingLinks`, weighted by expected count. */
  inducedLexicon?: CsrMatrix;
  /** The id links, the user's links and the mined links from which the lexicon was induced. */
  trainingLinks?: Uint32Array;
  /** The `trainingLinks` that an inherited lexicon does not account for. */
  newLinks?: Uint32Array;
  /** Present if `inducedLexicon` starts as that of an init model. */
  inheritance?: LexiconInheritance;
  minedLinks?: MinedLinks;
  /** The result for each kind of supervision that was tested. */
  validations: Partial<Record<SuppliedKind | "embedding" | "identicalWords" | "minedLinks" | "initModel", Validation>>;
}

export interface LexiconInheritance {
  /** For both languages, 1 for each document whose links the inherited lexicon accounts for. */
  isKnown: Uint8Array[];
  /** How the weights from the other links are merged with it: `max` if it may account for some of them too. */
  mergeRule: MergeRule;
}

/** What the word vectors of two languages give. */
export interface EmbeddingSupervision extends Omit<InducedSupervision, "confidentMatches" | "chanceMargin"> {
  /** For each language, the fraction of its tokens whose word is in one of `wordPairs`. */
  coverage: [number, number];
}

/** The links found by matching the words of unlinked documents. */
export interface MinedLinks {
  count: number;
  /** The number found before any mined link had influenced the lexicon. */
  firstRoundCount: number;
}

/** The user's dictionaries for two languages, after the same preprocessing as the corpus. */
export interface EncodedDictionary {
  /** The term pairs, with weights in (0, 1]. */
  pairs: CsrMatrix;
  /** The number of dictionary entries, or the number of term pairs if the dictionary was composed. */
  entryCount: number;
  /** How many of those have both words in the vocabulary. */
  usedEntryCount: number;
  /** For each language, the fraction of its tokens that have a translation in the other's vocabulary. */
  coverage: [number, number];
  /** The languages through which the dictionary was composed. This is empty for a direct dictionary. */
  pivotLanguages: string[];
}

export function hasWordPairs(pair: LanguagePairSupervision): boolean {
  return Boolean(pair.dictionary || pair.embedding || pair.identicalWordPairs || pair.inducedLexicon);
}

/** Returns the amount of supervision that the user supplied for `pair`. */
export function measureSuppliedSupervision({ idLinks, documentLinks, dictionary }: LanguagePairSupervision): number {
  return idLinks.length + (documentLinks?.values.length ?? 0) + (dictionary?.usedEntryCount ?? 0);
}

/**
 * Returns the pairs on which to spend time, which is therefore linear in a large number of languages. With
 * `embeddedPairs`, those are selected, and only the other pairs that have supplied supervision.
 */
export function selectLanguagePairs(
  languageCount: number,
  pairs: LanguagePairSupervision[],
  embeddedPairs?: LanguagePairSupervision[],
): LanguagePairSupervision[] {
  if (embeddedPairs) {
    const suppliedPairs = selectLanguagePairs(languageCount, pairs).filter(measureSuppliedSupervision);
    return [...new Set([...embeddedPairs, ...suppliedPairs])];
  }
  if (pairs.length <= MAX_LANGUAGE_PAIRS) return pairs;
  return findSpanningForest(
    languageCount,
    pairs.toSorted((a, b) => measureSuppliedSupervision(b) - measureSuppliedSupervision(a)),
  ).spanning;
}
