// Converts dictionaries to matrices of term pairs, with the same preprocessing as the corpus.
import {
  createVocabulary,
  type DictionaryLanguage,
  type ExecutionContext,
  type IndexedDictionary,
  loadBinding,
} from "../../core/binding.js";
import { findSpanningForest, groupByKeys, selectSparseEdges } from "../../core/math/groups.js";
import type { Dictionary } from "../../input/resources/dictionary/index.js";
import { createPivotRules } from "../../model/text-rules.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";
import { type LanguagePairSupervision, MAX_LANGUAGE_PAIRS } from "./language-pair.js";
import { computeCoverage, getTermCounts } from "./word-pairs.js";

/** Beyond `MAX_LANGUAGE_PAIRS`, dictionaries are composed only until each language has this many partners. */
const PARTNERS_PER_LANGUAGE = 3;

/** For each language that occurs in a dictionary, the index of each of its distinct phrases. */
type PhraseIndices = Map<string, Map<string, number>>;

/**
 * Sets the `dictionary` of each language pair that has a direct dictionary or one through a pivot language. Terms that
 * occur only in a dictionary are appended to their language's terms.
 */
export async function addDictionaries(
  languages: PreparedLanguage[],
  languagePairs: LanguagePairSupervision[],
  dictionaries: Dictionary[],
  context: ExecutionContext,
): Promise<void> {
  const codes = [...new Set(dictionaries.flatMap((dictionary) => dictionary.languages))];
  const phraseIndices: PhraseIndices = new Map();
  const indexedDictionaries = dictionaries.map((dictionary) => indexDictionary(dictionary, codes, phraseIndices));
  const dictionaryLanguages: DictionaryLanguage[] = [];
  for (const [code, indices] of phraseIndices) {
    const language = languages.find(({ lang }) => lang === code);
    dictionaryLanguages.push(await encodePhrases([...indices.keys()], code, language, context));
  }

  const toCodeIndex = languages.map(({ lang }) => codes.indexOf(lang));
  const candidates = selectDictionaryPairs(languages, languagePairs, dictionaries);
  const matrices = loadBinding().encodeDictionaries(
    dictionaryLanguages,
    indexedDictionaries,
    candidates.map(({ first, second }) => [toCodeIndex[first], toCodeIndex[second]]),
  );
  for (const [index, pair] of candidates.entries()) {
    const matrix = matrices[index];
    if (!matrix) continue;
    const { pivots, ...encoded } = matrix;
    pair.dictionary = {
      ...encoded,
      coverage: computeCoverage(encoded.pairs, languages[pair.first], languages[pair.second]).tokenFractions,
      pivotLanguages: pivots.map((pivot) => codes[pivot]),
    };
  }
}

/** Returns the pairs that have a direct dictionary, and those for which to compose one. Large languages are preferred. */
function selectDictionaryPairs(
  languages: PreparedLanguage[],
  languagePairs: LanguagePairSupervision[],
  dictionaries: Dictionary[],
): LanguagePairSupervision[] {
  const dictionariesByCode = groupByKeys(dictionaries, (dictionary) => dictionary.languages);
  // Each set has a language's own code, and the codes with which it has a dictionary.
  const neighbors = languages.map(
    ({ lang }) => new Set(dictionariesByCode.get(lang)?.flatMap((dictionary) => dictionary.languages)),
  );
  const candidates = languagePairs.filter(({ first, second }) => !neighbors[first].isDisjointFrom(neighbors[second]));
  if (candidates.length <= MAX_LANGUAGE_PAIRS) return candidates;

  const direct = candidates.filter(({ first, second }) => neighbors[first].has(languages[second].lang));
  const countPairTokens = ({ first, second }: LanguagePairSupervision) =>
    languages[first].documents.values.length + languages[second].documents.values.length;
  const ranked = [...new Set([...direct, ...candidates.sort((a, b) => countPairTokens(b) - countPairTokens(a))])];
  const { spanning } = findSpanningForest(languages.length, ranked);
  return [...new Set([...direct, ...spanning, ...selectSparseEdges(languages.length, ranked, PARTNERS_PER_LANGUAGE)])];
}

/** Replaces the languages and phrases of a dictionary with indices, and adds its new phrases to `phraseIndices`. */
function indexDictionary(
  { languages, pairs }: Dictionary,
  codes: string[],
  phraseIndices: PhraseIndices,
): IndexedDictionary {
  const entries = new Uint32Array(2 * pairs.length);
  for (const column of [0, 1] as const) {
    const indices = phraseIndices.getOrInsert(languages[column], new Map());
    for (const [entry, pair] of pairs.entries())
      entries[2 * entry + column] = indices.getOrInsert(pair[column], indices.size);
  }
  const [first, second] = languages.map((code) => codes.indexOf(code));
  return { first, second, entries, weights: Float64Array.from(pairs, ([, , weight = 1]) => weight) };
}

/** Converts phrases to term ids. `language` is undefined for a pivot language that is not in the corpus. */
async function encodePhrases(
  phrases: string[],
  code: string,
  language: PreparedLanguage | undefined,
  context: ExecutionContext,
): Promise<DictionaryLanguage> {
  if (!language) {
    const { documents, words } = await createVocabulary(createPivotRules(code)).encodeTerms(phrases, context);
    return { phrases: documents, termCounts: { vocabulary: 0, corpus: 0, total: words.length } };
  }
  const { terms } = language;
  const { documents, words, surfaceForms } = await createVocabulary(terms.rules, terms.words).encodeTerms(
    phrases,
    context,
  );
  terms.words = terms.words.concat(words);
  terms.surfaceForms = terms.surfaceForms.concat(surfaceForms);
  return { phrases: documents, termCounts: getTermCounts(language) };
}
