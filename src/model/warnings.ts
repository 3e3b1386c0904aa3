// The warnings that only a trained model can show.
import { formatCount, formatInteger, formatList } from "../core/format.js";
import { getTopicAlignment } from "./alignment.js";
import { computeTopicTotals, type ModelData } from "./data.js";
import type { TopicDrift } from "./summary.js";
import { formatTopicLabel } from "./topic-names.js";

export function listModelWarnings({ alpha, languages, alignment, summary }: ModelData): string[] {
  const topics = [...alpha.keys()];
  const totals = languages.map((language) => computeTopicTotals(language, topics.length));
  const emptyCount = topics.filter((topic) => totals.every((counts) => counts[topic] === 0)).length;
  const markedCount = topics.filter((topic) => getTopicAlignment(alignment, summary.aligned, topic).mark).length;

  const warnings: string[] = [];
  const topicCount = formatCount(topics.length, "topic");
  if (emptyCount > 0) warnings.push(`${formatInteger(emptyCount)} of ${topicCount} stayed empty. Try fewer topics.`);
  if (2 * markedCount >= topics.length) {
    const hint = "Try fewer topics, or add documents on the same subjects, links or a larger dictionary.";
    warnings.push(
      `${formatInteger(markedCount)} of ${topicCount} are marked as not comparable across languages. ${hint}`,
    );
  }
  return [...warnings, ...listDriftWarnings(summary.warmStart?.topics ?? [])];
}

function listDriftWarnings(drifts: TopicDrift[]): string[] {
  const labels = drifts
    .filter(({ name, changed }) => name && changed)
    .map(({ topic, name }) => formatTopicLabel(topic, name));
  if (labels.length === 0) return [];
  return [`These topics lost most of their top words, so their names may no longer fit: ${formatList(labels)}.`];
}
