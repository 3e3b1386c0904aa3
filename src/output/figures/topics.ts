// The figure of `topics`.
import type { Topic } from "../../tasks/analysis/topics.js";
import type { Figure } from "../charts/figure.js";
import type { ChartContext } from "../charts/svg.js";
import { embedLabel } from "../charts/text.js";
import { listLanguageMarkNotes } from "../charts/topic-labels.js";
import { drawTopics } from "../charts/topics.js";
import { listAlignmentNotes, selectTopics, type TopicSettings } from "./topic-selection.js";

export function drawTopicsFigure(context: ChartContext, result: readonly Topic[], settings: TopicSettings): Figure {
  const { topics, notes } = selectTopics(
    result.toSorted((a, b) => b.share - a.share),
    settings,
  );
  const rows = topics.map(({ words, ...topic }) => ({
    ...topic,
    words: Object.fromEntries(Object.entries(words).map(([lang, entries]) => [lang, entries.map(({ word }) => word)])),
  }));
  return {
    name: "Topics by share",
    chart: drawTopics(rows, context),
    caption: [
      "Each topic's share of the words in the training documents, with its top words in each language.",
      ...notes,
      ...listLanguageMarkNotes(rows),
      ...listAlignmentNotes(settings).map(embedLabel),
    ],
  };
}
