// The topics that `edit` dropped from an init model. They take part in training, after the other topics, and are then
// dropped again. Otherwise their tokens would flood the topics that the user kept.
import type { CsrMatrix } from "../../core/binding.js";
import { getRowCount, remapMatrix } from "../../core/math/sparse.js";
import type { LanguageData, ModelData } from "../../model/data.js";
import { editTopics } from "../../model/edit.js";
import { listIds } from "../../model/word-ids.js";

/** Returns the prior of each topic of `initModel`, and then of each dropped one. */
export function restoreAlpha({ alpha, languages: [{ unedited }] }: ModelData): number[] {
  return alpha.concat(unedited?.alpha.filter((_, topic) => unedited.topicMap[topic] === null) ?? []);
}

/** Returns the counts of `language`, with those of its dropped topics in the columns from `topicCount`. */
export function restoreCounts({ counts, unedited }: LanguageData, topicCount: number): CsrMatrix {
  if (!unedited?.topicMap.includes(null)) return counts;
  let nextTopic = topicCount;
  const newTopics = Int32Array.from(unedited.topicMap, (topic) => topic ?? nextTopic++);
  const wordCount = getRowCount(counts);
  return remapMatrix(unedited.counts, listIds(wordCount), newTopics, wordCount);
}

/** Returns `model` without the topics that were restored for `initModel`, and with the record of the user's edits. */
export function dropRestoredTopics(model: ModelData, initModel: ModelData): ModelData {
  const drop = [...model.alpha.keys()].slice(initModel.alpha.length);
  const edited = drop.length > 0 ? editTopics(model, { drop }) : model;
  const { edits } = initModel.summary;
  // Training adds the warnings about topics later.
  return edits ? { ...edited, summary: { ...edited.summary, warnings: model.summary.warnings, edits } } : edited;
}
