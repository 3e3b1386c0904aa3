// Compares the topics of a warm-started model with those of its init model.
import { loadBinding } from "../../core/binding.js";
import { getRow, remapMatrix } from "../../core/math/sparse.js";
import { sum } from "../../core/math/statistics.js";
import type { LanguageData, ModelData } from "../../model/data.js";
import { computeTopicTotals } from "../../model/data.js";
import type { LanguageDrift, TopicDrift } from "../../model/summary.js";
import { listIds, uniteWords } from "../../model/word-ids.js";

export const TOP_WORD_COUNT = 10;
/** A topic has changed if it keeps less than this fraction of its top words. */
const MIN_KEPT_FRACTION = 0.5;

export function measureDrift(initModel: ModelData, model: ModelData): TopicDrift[] {
  const topicCount = model.alpha.length;
  const languages = initModel.languages.map((initLanguage, index) => ({
    lang: model.languages[index].rules.lang,
    drifts: compareTopics(initLanguage, model.languages[index], topicCount),
    totals: computeTopicTotals(initLanguage, topicCount),
  }));
  return model.alpha.map((_, topic) => {
    // The top words of a language that hardly has the topic are noise, so languages are weighted by their tokens.
    const sumWeighted = (field: "keptWords" | "topWords") =>
      sum(languages.map(({ drifts, totals }) => totals[topic] * drifts[topic][field]));
    const name = model.names?.[topic];
    return {
      topic,
      ...(name && { name }),
      changed: sumWeighted("keptWords") < MIN_KEPT_FRACTION * sumWeighted("topWords"),
      languages: Object.fromEntries(languages.map(({ lang, drifts }) => [lang, drifts[topic]])),
    };
  });
}

function compareTopics(
  initLanguage: LanguageData,
  { words, counts }: LanguageData,
  topicCount: number,
): LanguageDrift[] {
  const union = uniteWords(initLanguage.words, words);
  const divergences = loadBinding().computeTopicDivergences(
    remapMatrix(initLanguage.counts, union.ids, listIds(topicCount), union.words.length),
    counts,
    topicCount,
  );
  const [initTopWords, topWords] = [initLanguage.counts, counts].map((matrix) => {
    const { offsets, words: values } = loadBinding().selectTopWords(matrix, topicCount, TOP_WORD_COUNT);
    return { offsets, values };
  });
  return divergences.map((divergence, topic) => {
    const initWords = getRow(initTopWords, topic);
    const keptWords = initWords.filter((word) => getRow(topWords, topic).includes(union.ids[word])).length;
    return { keptWords, topWords: initWords.length, divergence: Number(divergence.toFixed(4)) };
  });
}
