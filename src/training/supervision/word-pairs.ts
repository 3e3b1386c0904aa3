// The word pairs of two languages, from dictionaries, word vectors, identical words and the induced lexicon.
// crates/lexicon/src/word_pairs.rs defines how the sources are weighted.
import {
  type CsrMatrix,
  loadBinding,
  type MatcherInput,
  type TermCounts,
  type WordPairCoverage,
  type WordPairSources,
} from "../../core/binding.js";
import { mergeMatrices } from "../../core/math/sparse.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";
import type { LanguagePairSupervision } from "./language-pair.js";

export function getTermCounts({ words, terms }: PreparedLanguage): TermCounts {
  return { vocabulary: words.length, corpus: terms.documentFrequencies.length, total: terms.words.length };
}

export function getWordPairSources(
  { dictionary, embedding, identicalWordPairs, inducedLexicon }: LanguagePairSupervision,
  first: PreparedLanguage,
  second: PreparedLanguage,
): WordPairSources {
  return {
    termCounts: [getTermCounts(first), getTermCounts(second)],
    dictionary: embedding
      ? mergeMatrices([dictionary?.pairs, embedding.wordPairs], first.terms.words.length, "max")
      : dictionary?.pairs,
    identical: identicalWordPairs,
    induced: inducedLexicon,
  };
}

/** Measures how much of each language's text is covered by the `pairs` whose terms are both in the vocabulary. */
export function computeCoverage(pairs: CsrMatrix, first: PreparedLanguage, second: PreparedLanguage): WordPairCoverage {
  const getTokens = ({ documents, words }: PreparedLanguage) => ({
    tokens: documents.values,
    vocabularySize: words.length,
  });
  return loadBinding().computeCoverage(pairs, getTokens(first), getTokens(second));
}

/** Returns the table that a model stores, over all terms. A weight is roughly a number of observations. */
export function buildTranslationTable(
  pair: LanguagePairSupervision,
  first: PreparedLanguage,
  second: PreparedLanguage,
): CsrMatrix {
  return loadBinding().buildTranslationTable(getWordPairSources(pair, first, second));
}

/** Returns the reliable pairs between the two vocabularies, with weights in (0, 1]. */
export function selectConfidentPairs(
  pair: LanguagePairSupervision,
  first: PreparedLanguage,
  second: PreparedLanguage,
): CsrMatrix {
  return loadBinding().selectConfidentPairs(getWordPairSources(pair, first, second));
}

/** Prepares document matching by Hao and Paul's overlap score, which uses only the model's vocabulary. */
export function createOverlapMatcherInput(
  pair: LanguagePairSupervision,
  first: PreparedLanguage,
  second: PreparedLanguage,
): MatcherInput {
  return {
    first: first.documents,
    second: second.documents,
    pairs: selectConfidentPairs(pair, first, second),
    secondVocabularySize: second.words.length,
    similarity: "overlap",
  };
}

/** Prepares document matching by cosine. It uses all corpus terms: rare words and numbers discriminate best. */
export function createCosineMatcherInput(
  pair: LanguagePairSupervision,
  first: PreparedLanguage,
  second: PreparedLanguage,
): MatcherInput {
  return {
    first: first.terms.documents,
    second: second.terms.documents,
    pairs: loadBinding().buildCorpusTranslationTable(getWordPairSources(pair, first, second)),
    secondVocabularySize: getTermCounts(second).corpus,
    similarity: "cosine",
  };
}
