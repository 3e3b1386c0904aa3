// The names that users give to topics.
import * as v from "valibot";
import { createOptionError } from "../core/errors.js";
import { formatValue } from "../core/format.js";
import { suggestName } from "../core/options.js";
import type { TopicNames } from "../input/resources/topic-names.js";
import type { ModelData } from "./data.js";

/** A topic's number or its name. A string of digits is a number. */
export type TopicReference = number | string;

export const TOPIC_REFERENCE = v.union([v.number(), v.string()]);

/** Returns the number of the topic that `reference` refers to. A name matches in any letter case, unless that is ambiguous. */
export function resolveTopic({ alpha, names = [] }: ModelData, reference: TopicReference): number {
  const text = normalizeName(String(reference));
  if (typeof reference === "number" || /^-?\d+$/.test(text)) {
    if (/^\d+$/.test(text) && Number(text) < alpha.length) return Number(text);
    throw createOptionError(`There is no topic ${text}. The model has 0 to ${alpha.length - 1}.`);
  }
  const findTopics = (toKey: (name: string) => string) =>
    [...names.keys()].filter((topic) => names[topic] !== "" && toKey(names[topic]) === toKey(text));
  const exactMatches = findTopics((name) => name.normalize());
  const matches = exactMatches.length > 0 ? exactMatches : findTopics((name) => name.normalize().toLowerCase());
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    throw createOptionError(`Topics ${matches.join(", ")} are all named ${formatValue(text)}. Give a number.`);
  }
  const suggestion = suggestName(text, names.filter(Boolean));
  const hint = suggestion ? `Did you mean ${formatValue(suggestion)}?` : `The model has 0 to ${alpha.length - 1}.`;
  throw createOptionError(`There is no topic ${formatValue(text)}. ${hint}`);
}

function normalizeName(name: string): string {
  return name.trim().replace(/\s+/g, " ");
}

/** Returns a copy of `model` with `newNames`. Other topics keep their names, and an empty string removes a name. */
export function applyTopicNames(model: ModelData, newNames: TopicNames): ModelData {
  if (typeof newNames !== "object" || newNames === null) {
    throw createOptionError(`Expected names by topic, like {3: "Economy"}, not ${formatValue(newNames)}.`);
  }
  const names = model.alpha.map((_, topic) => model.names?.[topic] ?? "");
  for (const [topic, name] of Object.entries<unknown>(newNames)) {
    if (!/^\d+$/.test(topic) || Number(topic) >= names.length) {
      throw createOptionError(`There is no topic ${formatValue(topic)}. The model has 0 to ${names.length - 1}.`);
    }
    if (typeof name !== "string") {
      throw createOptionError(`The name of topic ${topic} must be a string, not ${formatValue(name)}.`);
    }
    names[Number(topic)] = normalizeName(name);
  }
  return { ...model, names: names.some(Boolean) ? names : undefined };
}

/** Returns `3`, or `3 Economy` for a topic that has a name. */
export function formatTopicLabel(topic: number, name?: string): string {
  return name ? `${topic} ${name}` : String(topic);
}
