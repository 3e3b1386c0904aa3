// How charts name a topic and show its alignment mark.
import type { LanguageMark, TopicHeading } from "../../model/alignment.js";
import { embedLabel } from "./text.js";

type TopicWords = TopicHeading & { words: Record<string, unknown> };

const MARKS = {
  weak: { symbol: "†", meaning: "Weakly aligned: the topic cannot be compared across all of the languages." },
  "one-language": { symbol: "‡", meaning: "The topic occurs in one language only." },
};

const LANGUAGE_MARK_MEANINGS: Record<LanguageMark, string> = {
  absent: "The language's documents hardly use the topic.",
  mismatched: "The topic has another theme in that language.",
};

/** Returns the topic's number and mark, followed by its name or else by `words`. */
export function formatTopicLabel({ topic, name, mark }: TopicHeading, words: string[] = []): string {
  const number = `${topic}${mark ? MARKS[mark].symbol : ""}`;
  const text = name || words.join(", ");
  return text ? `${number}: ${embedLabel(text)}` : `Topic ${number}`;
}

/** Returns a sentence for each kind of mark that one of `headings` has. */
export function listMarkNotes(headings: TopicHeading[]): string[] {
  return Object.entries(MARKS)
    .filter(([kind]) => headings.some(({ mark }) => mark === kind))
    .map(([, { symbol, meaning }]) => `${symbol}\u00A0${meaning}`);
}

/** Returns the marks of single languages. There are none if all are mismatched, which the topic's own mark says. */
export function selectLanguageMarks({ languageMarks = {}, words }: TopicWords): Record<string, LanguageMark> {
  return Object.keys(words).every((lang) => languageMarks[lang] === "mismatched") ? {} : languageMarks;
}

/** Returns a sentence for each kind of mark that `selectLanguageMarks` returns for one of `topics`. */
export function listLanguageMarkNotes(topics: TopicWords[]): string[] {
  const marks = new Set(topics.flatMap((topic) => Object.values(selectLanguageMarks(topic))));
  return [...marks].sort().map((mark) => `[${mark}]\u00A0${LANGUAGE_MARK_MEANINGS[mark]}`);
}
