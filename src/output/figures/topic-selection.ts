// Selects and labels the topics of a figure.
import { formatCount, formatList } from "../../core/format.js";
import type { TopicHeading } from "../../model/alignment.js";
import type { Summary } from "../../model/summary.js";
import { omitIrrelevantMarks } from "../../tasks/analysis/language-confounding.js";
import type { Topic } from "../../tasks/analysis/topics.js";
import { formatTopicLabel, listMarkNotes } from "../charts/topic-labels.js";
import { checkRequestedTopics, DEFAULT_TOPIC_COUNT } from "./options.js";

export const LABEL_WORD_COUNT = 3;

/** What a figure knows about its topics besides the result that it draws. */
export interface TopicSettings {
  /** The topics that the user selected, in order. */
  requestedTopics?: readonly number[];
  /** The model's topics, if the user gave the model. */
  modelTopics?: Topic[];
  /** The model's summary, likewise. */
  summary?: Summary;
}

export interface LabeledTopic {
  topic: number;
  label: string;
}

export interface TopicSelection<T> {
  topics: (T & LabeledTopic)[];
  /** Sentences about the topics that are omitted or marked. */
  notes: string[];
}

/**
 * Selects the requested topics, or else the largest ones in the order of `candidates`. Their labels are in one of
 * `languages`, those of the analyzed documents.
 */
export function selectTopics<T extends TopicHeading & { share?: number }>(
  candidates: T[],
  { requestedTopics, modelTopics }: TopicSettings,
  languages?: string[],
): TopicSelection<T> {
  const numbers = candidates.map(({ topic }) => topic);
  checkRequestedTopics(
    requestedTopics,
    numbers.toSorted((a, b) => a - b),
  );
  const getShare = ({ topic, share }: T) => share ?? modelTopics?.[topic]?.share ?? 0;
  const largest = candidates.toSorted((a, b) => getShare(b) - getShare(a)).slice(0, DEFAULT_TOPIC_COUNT);
  const selected = (
    requestedTopics?.map((topic) => candidates[numbers.indexOf(topic)]) ??
    candidates.filter((candidate) => largest.includes(candidate))
  ).map((heading) => (languages ? omitIrrelevantMarks(heading, languages) : heading));

  const criterion = requestedTopics ? "" : largest.some(getShare) ? "largest " : "first ";
  const subset = `${criterion && "the "}${criterion}${selected.length} of ${formatCount(candidates.length, "topic")}`;
  return {
    topics: selected.map((heading) => ({
      ...heading,
      label: formatTopicLabel(
        heading,
        modelTopics?.[heading.topic] && getLabelWords(modelTopics[heading.topic], languages),
      ),
    })),
    notes: [...(selected.length < candidates.length ? [`Shown: ${subset}.`] : []), ...listMarkNotes(selected)],
  };
}

/** Returns a sentence if the model's languages are not all aligned, and one if an alignment is unverified. */
export function listAlignmentNotes({ summary }: TopicSettings): string[] {
  const { aligned = [], unverified = [] } = summary ?? {};
  const groups = formatList(aligned.map((codes) => codes.join("+")));
  const pairs = formatList(unverified.map((codes) => codes.join("-")));
  return [
    ...(aligned.length > 1
      ? [`The languages ${groups} are not aligned, so a topic number means different things in each.`]
      : []),
    ...(unverified.length > 0 ? [`The alignment of ${pairs} is unverified.`] : []),
  ];
}

/**
 * Returns the top words in one of `languages` that has the topic, preferably English. If the topic's theme differs
 * between them, returns the first two words of each of two languages.
 */
function getLabelWords({ words, languageMarks = {} }: Topic, languages = Object.keys(words)): string[] {
  const present = Object.keys(words).filter((lang) => languages.includes(lang) && words[lang].length > 0);
  const rank = (lang: string) => 2 * Number(languageMarks[lang] === "absent") + Number(lang !== "en");
  const [first, ...others] = present.sort((a, b) => rank(a) - rank(b));
  if (first === undefined) return [];
  const isMismatched = (lang: string) => languageMarks[lang] === "mismatched";
  const second = others.find((lang) => languageMarks[lang] !== "absent" && [first, lang].some(isMismatched));
  const entries = second ? [first, second].flatMap((lang) => words[lang].slice(0, 2)) : words[first];
  return entries.map(({ word }) => word);
}
