// Assigns the topics of a codebook to the topic numbers of an init model.
import { forEachEntry, getRowCount, getRowEntries, remapMatrix } from "../../core/math/sparse.js";
import { argmax } from "../../core/math/statistics.js";
import type { ModelData } from "../../model/data.js";
import { listIds, mapWordIds } from "../../model/word-ids.js";
import type { ResolvedSeedWords } from "../gibbs/seed-words.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";

/** Returns the topic that has `name`, or -1. */
export function findNamedTopic({ names = [] }: ModelData, name: string): number {
  return names.indexOf(name.trim().replace(/\s+/g, " "));
}

/**
 * Moves each seeded topic to the topic of `initModel` that has its name, or else to the one with the most tokens of its
 * seed words. In the result, `topicNames` has an item for each topic, and a name of `initModel` takes precedence.
 */
export function assignSeedTopics(
  seedWords: ResolvedSeedWords | undefined,
  languages: PreparedLanguage[],
  initModel?: ModelData,
): ResolvedSeedWords | undefined {
  if (!seedWords || !initModel) return seedWords;
  const { topicNames, wordTopics } = seedWords;
  const tokenCounts = topicNames.map(() => initModel.alpha.map(() => 0));
  for (const [index, { words, counts }] of initModel.languages.entries()) {
    const initIds = mapWordIds(languages[index].words, words);
    forEachEntry(wordTopics[index], (word, seedTopic) => {
      if (initIds[word] < 0) return;
      for (const [topic, count] of getRowEntries(counts, initIds[word])) tokenCounts[seedTopic][topic] += count;
    });
  }

  const topics = Int32Array.from(topicNames, (name) => findNamedTopic(initModel, name));
  for (const [seedTopic, counts] of tokenCounts.entries()) {
    if (topics[seedTopic] < 0)
      topics[seedTopic] = argmax(counts.map((count, topic) => (topics.includes(topic) ? -1 : count)));
  }
  return {
    ...seedWords,
    topicNames: initModel.alpha.map(
      (_, topic) => initModel.names?.[topic] || (topicNames[topics.indexOf(topic)] ?? ""),
    ),
    wordTopics: wordTopics.map((matrix) =>
      remapMatrix(matrix, listIds(getRowCount(matrix)), topics, getRowCount(matrix)),
    ),
  };
}
