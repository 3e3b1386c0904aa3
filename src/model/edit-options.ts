// The options of an edit, and the mapping of topic numbers that they define.
import * as v from "valibot";
import { createOptionError } from "../core/errors.js";
import { formatOption, formatValue } from "../core/format.js";
import { findSpanningForest } from "../core/math/groups.js";
import { type OptionTable, resolveOptions } from "../core/options.js";
import type { ModelData } from "./data.js";
import type { TopicEdit } from "./summary.js";
import { resolveTopic, TOPIC_REFERENCE, type TopicReference } from "./topic-names.js";

/** The options of {@link Model.edit}. Topics are given by their numbers before the edit, or by name. */
export interface EditOptions {
  /** Lists of topics, each of which becomes one topic. Lists that share a topic are joined. */
  merge?: readonly (readonly TopicReference[])[];
  /** The topics to remove. */
  drop?: readonly TopicReference[];
}

const parseTopicList = (text: string) => text.split(",").map((part) => part.trim());

export const EDIT_OPTIONS = {
  merge: {
    help: "topics to merge into one, by number or name, like 2,5; repeatable",
    placeholder: "list",
    expected: "a list of lists of topics, like [[2, 5]]",
    schema: v.array(v.array(TOPIC_REFERENCE)),
    parseFlag: (text) => [parseTopicList(text)],
  },
  drop: {
    help: "topics to remove, by number or name; repeatable",
    placeholder: "list",
    expected: "a list of topics, like [3, 7]",
    schema: v.array(TOPIC_REFERENCE),
    parseFlag: parseTopicList,
  },
} satisfies OptionTable<EditOptions>;

/** Validates `options`. The remaining topics keep their order, and a merged topic has the position of its first part. */
export function resolveEdit(model: ModelData, options: EditOptions): TopicEdit {
  const { merge: requestedMerges = [], drop: requestedDrops = [] } = resolveOptions(EDIT_OPTIONS, options);
  const [mergeOption, dropOption] = [formatOption("merge"), formatOption("drop")];
  if (requestedMerges.length + requestedDrops.length === 0) {
    throw createOptionError(`Nothing to edit. Give topics with ${mergeOption} or ${dropOption}.`);
  }
  const resolveTopics = (references: readonly TopicReference[]) =>
    [...new Set(references.map((reference) => resolveTopic(model, reference)))].sort((a, b) => a - b);
  const edges = requestedMerges.flatMap((references) => {
    const [first, ...others] = resolveTopics(references);
    if (others.length > 0) return others.map((second) => ({ first, second }));
    const found = formatValue(references.join(","));
    throw createOptionError(`Each list of ${mergeOption} needs at least two different topics, not ${found}.`);
  });
  const drop = resolveTopics(requestedDrops);
  const conflict = edges.flatMap(({ first, second }) => [first, second]).find((topic) => drop.includes(topic));
  if (conflict !== undefined) {
    throw createOptionError(`Topic ${conflict} is in both ${mergeOption} and ${dropOption}. Remove it from one.`);
  }
  if (drop.length === model.alpha.length) {
    throw createOptionError(`The option ${dropOption} has every topic of the model. Keep at least one.`);
  }

  const { groups } = findSpanningForest(model.alpha.length, edges);
  const keptGroups = groups.filter(([first]) => !drop.includes(first));
  const mapping = model.alpha.map((): number | null => null);
  for (const [topic, parts] of keptGroups.entries()) for (const part of parts) mapping[part] = topic;
  return { merge: keptGroups.filter((parts) => parts.length > 1), drop, mapping };
}
