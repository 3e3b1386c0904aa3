// The verdict on what was induced from the word vectors of two languages.
import { type CsrMatrix, getExecutionContext, type InducedSupervision } from "../../core/binding.js";
import { findNonEmptyRows } from "../../core/math/sparse.js";
import { mean } from "../../core/math/statistics.js";
import { DEFAULT_ENCODER_WORDS } from "../../encoder/options.js";
import type { WordVectorSource } from "../../encoder/source.js";
import type { Settings } from "../options.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";
import type { Validation } from "./language-pair.js";
import { formatPairFailure, removeSimilarlySpelledPairs, validateWordPairs } from "./word-pair-validation.js";

/** crates/encoder/src/chance.rs defines the margin. The contexts of a small corpus cannot refute unaligned vectors. */
const MIN_CHANCE_MARGIN = 5;
/** MiniLM matches up to 28% of the frequent words of a language that it lacks, and 38% or more of one that it knows. */
const MIN_MATCHED_FRACTION = 0.32;
const FREQUENT_WORD_COUNT = 1000;

export async function validateEmbedding(
  { wordPairs, confidentMatches, chanceMargin }: InducedSupervision,
  first: PreparedLanguage,
  second: PreparedLanguage,
  source: WordVectorSource,
  settings: Settings,
): Promise<Validation> {
  const reject = (detail: string): Validation => ({
    verdict: "false",
    cause: `${formatPairFailure(first, second, true)}: ${detail}.`,
  });
  if (chanceMargin < MIN_CHANCE_MARGIN) {
    const detail = `margin ${chanceMargin.toFixed(1)}, required ${MIN_CHANCE_MARGIN}`;
    return reject(`the two languages' vectors are no nearer than chance (${detail})`);
  }

  // The vectors know nothing of the corpus, so the contexts of the paired words are held-out evidence.
  const testedPairs = removeSimilarlySpelledPairs(wordPairs, first, second);
  const context = getExecutionContext(settings.threads);
  const validation = await validateWordPairs(testedPairs, first, second, context, { areInduced: true });
  if (validation.cause || (source.listsLanguage(first.lang) && source.listsLanguage(second.lang))) return validation;

  // The test of contexts detects false pairs, but passes the few true ones of an encoder that lacks a language.
  const matchedFraction = computeMatchedFraction(confidentMatches, first, second, settings);
  if (matchedFraction >= MIN_MATCHED_FRACTION) return validation;
  // The threshold was measured on sentence-transformers models. A program's own vectors may have another scale.
  if (typeof settings.encoder === "object") return { verdict: "unverified" };
  return reject(
    `${Math.floor(100 * matchedFraction)}% of frequent words have a match, required ${100 * MIN_MATCHED_FRACTION}%`,
  );
}

/**
 * Returns the fraction of frequent words that have a match, in the language where it is larger: the other may have
 * subjects that this one lacks. Identical words match under any encoder, and are not counted.
 */
function computeMatchedFraction(
  matches: CsrMatrix,
  first: PreparedLanguage,
  second: PreparedLanguage,
  { encoderWords = DEFAULT_ENCODER_WORDS }: Settings,
): number {
  const matchedWords = [
    new Set(findNonEmptyRows({ offsets: matches.offsets, values: matches.columns })),
    new Set(matches.columns),
  ];
  const fractions = [first, second].map(({ surfaceForms }, index) => {
    const otherForms = new Set([second, first][index].surfaceForms.slice(0, encoderWords));
    const words = [...surfaceForms.slice(0, encoderWords).keys()].filter((word) => !otherForms.has(surfaceForms[word]));
    const frequentWords = words.slice(0, FREQUENT_WORD_COUNT);
    return words.length === 0 ? 1 : mean(frequentWords.map((word) => Number(matchedWords[index].has(word))));
  });
  return Math.max(...fractions);
}
