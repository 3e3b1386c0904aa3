// What `train --init-model` prints about the documents that it recognized, and about how far the topics moved.
import { formatCount, formatInteger } from "../core/format.js";
import { mean } from "../core/math/statistics.js";
import type { TopicDrift, WarmStartSummary } from "../model/summary.js";
import { formatTopicLabel } from "../model/topic-names.js";
import { sanitizeText } from "./print.js";

/** The topics that moved furthest are listed, up to this many, and in addition every one that changed. */
const LISTED_TOPIC_COUNT = 20;

export function formatWarmStart({ documents, topics }: WarmStartSummary): string {
  const documentLines = Object.entries(documents).map(([lang, counts]) => {
    const carried = counts.absent > 0 ? `, ${formatInteger(counts.absent)} carried over from the model` : "";
    return `  ${lang}: ${formatCount(counts.new, "new document")}, ${formatInteger(counts.known)} already in the model${carried}`;
  });
  const keptWords = mean(topics.flatMap(({ languages }) => Object.values(languages).map(({ keptWords }) => keptWords)));
  const listedTopics = topics
    .toSorted((a, b) => computeMeanDivergence(b) - computeMeanDivergence(a))
    .filter(({ changed }, rank) => changed || rank < LISTED_TOPIC_COUNT);
  const omittedCount = topics.length - listedTopics.length;
  return [
    "Continued from the init model",
    ...documentLines,
    `Topics kept ${keptWords.toFixed(1)} of their top 10 words on average. Words kept and divergence (0 to 1), largest first:`,
    ...listedTopics.map(formatDrift),
    ...(omittedCount > 0 ? [`  and ${formatCount(omittedCount, "more topic")}, which --json lists`] : []),
  ].join("\n");
}

function computeMeanDivergence({ languages }: TopicDrift): number {
  return mean(Object.values(languages).map(({ divergence }) => divergence));
}

function formatDrift({ topic, name, changed, languages }: TopicDrift): string {
  const cells = Object.entries(languages).map(
    ([lang, { keptWords, topWords, divergence }]) =>
      `${lang} ${`${keptWords}/${topWords}`.padStart(5)} ${divergence.toFixed(2)}`,
  );
  return `  ${cells.join("   ")}   topic ${sanitizeText(formatTopicLabel(topic, name))}${changed ? " (changed)" : ""}`;
}
