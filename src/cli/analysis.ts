// What the commands `prevalence` and `effects` print alike.
import { formatCount, formatOption } from "../core/format.js";
import { omitIrrelevantMarks } from "../tasks/analysis/language-confounding.js";
import type { LeftOut } from "../tasks/analysis/observations.js";
import type { Topic } from "../tasks/analysis/topics.js";
import { formatTopicTitle, formatWordList } from "./print.js";

export const HEADING_WORD_COUNT = 5;

/** Returns the topic's number, title and words on one line. The words are in one of the documents' `languages`. */
export function formatTopicHeading(topic: Topic, languages: string[]): string {
  const words = formatWordList(topic.words[languages.includes("en") ? "en" : languages[0]] ?? []);
  return [String(topic.topic), formatTopicTitle(omitIrrelevantMarks(topic, languages)), words]
    .filter(Boolean)
    .join("  ");
}

/** `requiredFields` describes the fields of which the `blank` documents lack one. `languages` is the option. */
export function warnOfExcludedDocuments(
  { wordless, blank, dropped = 0, otherLanguages = 0 }: LeftOut,
  requiredFields: string,
  languages?: readonly string[],
): void {
  const warn = (documentCount: number, reason: string) => {
    if (documentCount > 0) console.error(`Warning: left out ${formatCount(documentCount, "document")} with ${reason}.`);
  };
  if (!languages) warn(otherLanguages, "a language that the model lacks");
  warn(wordless, "no word that the model knows");
  warn(dropped, "nearly all words in dropped topics");
  warn(blank, `no value in ${requiredFields}`);
}

/** `consequence` says what the result lacks for `topics`. */
export function warnOfIncomparableTopics(topics: number[], consequence: string): void {
  if (topics.length === 0) return;
  const subject = topics.length === 1 ? `topic ${topics[0]} is` : `topics ${topics.join(", ")} are`;
  const hint = `Compare groups within one language with ${formatOption("languages")}, or retrain with linked documents or a larger dictionary.`;
  console.error(`Warning: ${subject} not aligned across the groups' languages, so ${consequence}. ${hint}`);
}
