// The words of one language in a report: those that each topic displays, and those that can be searched.
import { getRowEntries, sumRows } from "../../core/math/sparse.js";
import { sum } from "../../core/math/statistics.js";
import type { LanguageData, ModelData } from "../../model/data.js";
import { listTopics } from "../../tasks/analysis/topics.js";
import {
  DISPLAYED_WORD_COUNT,
  RELEVANCE_STEP_COUNT,
  roundForDisplay,
  type SearchEntry,
  selectRelevantWords,
  type TopicWord,
} from "./data.js";

/** Relevance ranks only a topic's most probable words. A rarer word that is exclusive to it is usually so by chance. */
const CANDIDATE_WORD_COUNT = 150;
/** For the same reason, relevance promotes only words that occur at least this many times in their language. */
const MIN_PROMOTED_FREQUENCY = 6;
/** A search entry lists the word's main topic, and further topics that have at least the minimum percentage. */
const MAX_TOPICS_PER_ENTRY = 4;
const MIN_TOPIC_PERCENTAGE = 5;

/** Returns, for each topic, the words that are displayed at some position of the relevance slider. */
export function selectTopicWords(model: ModelData, language: LanguageData): TopicWord[][] {
  const frequencies = sumRows(language.counts);
  const tokenCount = sum(frequencies);
  const frequenciesByForm = new Map(language.surfaceForms.map((form, wordId) => [form, frequencies[wordId]]));
  const getFrequency = (word: string) => frequenciesByForm.get(word) ?? tokenCount;
  // A frequency is a sum of averaged counts, which has rounding error.
  const isCandidate = ({ word }: { word: string }, rank: number) =>
    rank < DISPLAYED_WORD_COUNT || Math.round(getFrequency(word)) >= MIN_PROMOTED_FREQUENCY;
  const lambdas = Array.from({ length: RELEVANCE_STEP_COUNT + 1 }, (_, step) => step / RELEVANCE_STEP_COUNT);
  return listTopics({ ...model, languages: [language] }, { top: CANDIDATE_WORD_COUNT }).map(({ words }) => {
    const candidates = words[language.rules.lang]
      .filter(isCandidate)
      .map(
        ({ word, probability }): TopicWord => [
          word,
          roundForDisplay(probability),
          roundForDisplay(getFrequency(word) / tokenCount),
        ],
      );
    const displayed = new Set(
      lambdas.flatMap((lambda) => selectRelevantWords(candidates, lambda, DISPLAYED_WORD_COUNT)),
    );
    return candidates.filter((word) => displayed.has(word));
  });
}

/** Returns entries for the `frequentWordCount` most frequent words, and for every word in `topicWords`. */
export function buildSearchEntries(
  { words: stems, surfaceForms, counts }: LanguageData,
  topicWords: TopicWord[][],
  frequentWordCount: number,
): SearchEntry[] {
  const frequencies = sumRows(counts);
  const displayed = new Set(topicWords.flat().map(([surfaceForm]) => surfaceForm));
  return [...stems.keys()]
    .sort((a, b) => frequencies[b] - frequencies[a])
    .filter(
      (wordId, rank) => frequencies[wordId] > 0 && (rank < frequentWordCount || displayed.has(surfaceForms[wordId])),
    )
    .map((wordId) => {
      const topicPercentages = getRowEntries(counts, wordId)
        .sort(([, a], [, b]) => b - a)
        .slice(0, MAX_TOPICS_PER_ENTRY)
        .map(([topic, count]) => [topic, Math.round((100 * count) / frequencies[wordId])])
        .filter(([, percentage], rank) => rank === 0 || percentage >= MIN_TOPIC_PERCENTAGE);
      const surfaceForm = surfaceForms[wordId];
      return [surfaceForm, stems[wordId] === surfaceForm ? "" : stems[wordId], ...topicPercentages.flat()];
    });
}
