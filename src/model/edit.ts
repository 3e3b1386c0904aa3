// Merging and dropping topics.
//
// An edited model shows summed counts, but infers with the topics as they were trained and then sums the proportions.
// Inference with the summed counts would assign every token of a dropped topic to some other topic.
import type { CsrMatrix } from "../core/binding.js";
import { createOptionError } from "../core/errors.js";
import { remapMatrix } from "../core/math/sparse.js";
import { sum } from "../core/math/statistics.js";
import { mapValues } from "../core/records.js";
import type { Alignment } from "./alignment.js";
import { estimateCoherence } from "./coherence.js";
import type { LanguageData, ModelData, TopicMap } from "./data.js";
import { type EditOptions, resolveEdit } from "./edit-options.js";
import { listModelWarnings } from "./warnings.js";

/** For each topic after an edit, the topics before the edit that it consists of. */
type TopicParts = number[][];

export function editTopics(model: ModelData, options: EditOptions): ModelData {
  const edit = resolveEdit(model, options);
  const { mapping } = edit;
  const partsByTopic = listTopicParts(mapping);
  const { alpha, names, alignment } = model;
  // The record of a warm start is indexed by the old topic numbers.
  const { warmStart, ...summary } = model.summary;
  const edited: ModelData = {
    ...model,
    summary: { ...summary, topics: partsByTopic.length, edits: [...(summary.edits ?? []), edit] },
    alpha: sumParts(alpha, partsByTopic),
    names: names && mergeNames(names, partsByTopic),
    alignment: alignment && mergeAlignment(alignment, partsByTopic),
    languages: model.languages.map((language) => editLanguage(language, alpha, mapping)),
  };
  if (edited.languages.every(({ counts }) => sum(counts.values) === 0)) {
    throw createOptionError("The remaining topics have no training tokens. Drop fewer topics.");
  }
  if (summary.warnings) {
    const corpusWarnings = new Set(summary.warnings).difference(new Set(listModelWarnings(model)));
    edited.summary.warnings = [...corpusWarnings, ...listModelWarnings(edited)];
  }
  return { ...edited, languages: edited.languages.map((language) => editCoherence(edited, language, partsByTopic)) };
}

/** Inverts `topicMap`. */
function listTopicParts(topicMap: TopicMap): TopicParts {
  const partsByTopic: TopicParts = [];
  for (const [part, topic] of topicMap.entries()) {
    if (topic === null) continue;
    partsByTopic[topic] ??= [];
    partsByTopic[topic].push(part);
  }
  return partsByTopic;
}

function sumParts(values: number[], partsByTopic: TopicParts): number[] {
  return partsByTopic.map((parts) => sum(parts.map((part) => values[part])));
}

function mergeNames(names: string[], partsByTopic: TopicParts): string[] | undefined {
  const merged = partsByTopic.map((parts) =>
    [...new Set(parts.map((part) => names[part]))].filter(Boolean).join(" + "),
  );
  return merged.some(Boolean) ? merged : undefined;
}

/**
 * Scoring needs the corpus, so a merged topic gets the lowest score of its parts. The proportions are not normalized
 * again, so that an edit cannot change the marks of the other topics.
 */
function mergeAlignment({ scores, shares }: Alignment, partsByTopic: TopicParts): Alignment {
  return {
    scores: mapValues(scores, (score) => ({
      ...score,
      values: partsByTopic.map((parts) => Math.min(...parts.map((part) => score.values[part]))),
    })),
    shares: mapValues(shares, (proportions) => sumParts(proportions, partsByTopic)),
  };
}

function editLanguage(language: LanguageData, alpha: number[], mapping: TopicMap): LanguageData {
  const newTopics = Int32Array.from(mapping, (topic) => topic ?? -1);
  const wordIds = Int32Array.from(language.words.keys());
  const mergeColumns = (counts: CsrMatrix) => remapMatrix(counts, wordIds, newTopics, wordIds.length);
  const { counts, transferredCounts, unedited } = language;
  return {
    ...language,
    counts: mergeColumns(counts),
    transferredCounts: transferredCounts && mergeColumns(transferredCounts),
    unedited: unedited
      ? { ...unedited, topicMap: unedited.topicMap.map((topic) => (topic === null ? null : mapping[topic])) }
      : { counts, transferredCounts, alpha, topicMap: mapping },
  };
}

/** `language` has the edited counts, and the scores from before the edit. A merged topic has other top words. */
function editCoherence(edited: ModelData, language: LanguageData, partsByTopic: TopicParts): LanguageData {
  const { coherence } = language;
  if (!coherence) return language;
  const estimates = partsByTopic.some((parts) => parts.length > 1) ? estimateCoherence(edited, language) : [];
  return {
    ...language,
    coherence: partsByTopic.map((parts, topic) => (parts.length > 1 ? estimates[topic] : coherence[parts[0]])),
  };
}
