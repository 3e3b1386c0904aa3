// The top words of each topic as word ids, from a model or from word lists.
import { createVocabulary, getExecutionContext, loadBinding } from "../core/binding.js";
import { getRow } from "../core/math/sparse.js";
import type { WordsByLanguage } from "../input/resources/word-lists.js";
import type { LanguageData, ModelData } from "../model/data.js";
import { createIdentityRules } from "../model/text-rules.js";
import { selectTopWords } from "../model/top-words.js";
import type { LanguageVocabulary } from "./encoded-subset.js";
import type { Subset } from "./subset.js";

export interface LanguageTopWords extends LanguageVocabulary {
  /** For each topic, the ids of its top words in rank order. */
  topWords: number[][];
}

export type ModelTopWords = LanguageData & LanguageTopWords;

/** Returns at most `top` words for each topic and language. A word with no tokens in a topic is never listed. */
export function getModelTopWords(model: ModelData, top: number, relevance = 1): ModelTopWords[] {
  return model.languages.map((language) => {
    const { counts } = language;
    const values = relevance === 1 ? counts.values : loadBinding().computeRelevanceScores(counts, relevance);
    const rankings = selectTopWords({ counts: { ...counts, values } }, model.alpha.length, top);
    return { ...language, topWords: rankings.map((ranking) => ranking.map(({ word }) => word)) };
  });
}

/**
 * Builds a vocabulary for each language from the first `top` words of each list. The words are case-folded and
 * stemmed as `reference` will be, which by default depends on whether it is raw text.
 */
export function encodeWordLists(
  topics: WordsByLanguage[],
  reference: Subset[],
  { top, stem, threads }: { top: number; stem?: boolean; threads?: number },
): Promise<LanguageTopWords[]> {
  const encodeLanguage = async (lang: string) => {
    const pretokenized = reference.some((subset) => subset.lang === lang && subset.table.pretokenized);
    const rules = {
      ...createIdentityRules({ lang, pretokenized, textVersion: reference[0]?.table.textVersion }),
      foldCase: !pretokenized,
      stem: stem ?? !pretokenized,
    };
    const isPhrase = (word: string) => !pretokenized && word.includes(" ");
    const lists = topics.map((topic) => (topic[lang] ?? []).slice(0, top));
    const distinctWords = [...new Set(lists.flat())];
    const singleWordDocuments = distinctWords.map((word) => (isPhrase(word) ? word : [word]));
    const phrases = [...new Set(loadBinding().toVocabularyWords(rules, distinctWords.filter(isPhrase)))];
    const { documents, words: singleWords } = await createVocabulary(rules, phrases).encodeTerms(
      singleWordDocuments,
      getExecutionContext(threads),
    );
    const words = phrases.concat(singleWords);
    // A word that the rules drop stays in its lists, with an id beyond the vocabulary that no document contains.
    const ids = new Map(
      distinctWords.map((word, index) => [word, getRow(documents, index)[0] ?? words.length + index]),
    );
    return { rules, words, topWords: lists.map((list) => list.map((word) => ids.get(word) as number)) };
  };
  const langs = new Set(topics.flatMap(Object.keys));
  return Promise.all([...langs].map(encodeLanguage));
}
