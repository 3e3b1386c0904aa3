// Formatting and printing of results. Words always come last on a line: terminals disagree on the width of Thai, Khmer
// and Arabic text, and this keeps the columns aligned in every script.

import { once } from "node:events";
import type { Model } from "../api/model.js";
import { formatList } from "../core/format.js";
import type { TopicHeading } from "../model/alignment.js";
import type { Topic, TopicScores } from "../tasks/analysis/topics.js";

let outputStream: NodeJS.WriteStream = process.stdout;

/** Sends later `print` calls to standard error, for a command that writes a file to standard output. */
export function redirectPrintToStderr(): void {
  outputStream = process.stderr;
}

/** Prints a line of results, and waits if the stream applies backpressure. */
export async function print(line: string): Promise<void> {
  if (!outputStream.write(`${line}\n`)) await once(outputStream, "drain");
}

/** Replaces control characters, so that user text can neither move the cursor nor break a line. */
export function sanitizeText(text: string): string {
  return text.replace(/\p{Cc}/gu, "\uFFFD");
}

export function formatPercent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

/** Returns a percentage that is right-aligned for a column. */
export function formatPaddedPercent(fraction: number): string {
  return formatPercent(fraction).padStart("100.0%".length);
}

export function formatDuration(seconds: number): string {
  return seconds < 100 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

export function formatWordList(words: Topic["words"][string]): string {
  return sanitizeText(words.map(({ word }) => word).join(", "));
}

/** Returns the topic's name and alignment mark, or an empty string if it has neither. */
export function formatTopicTitle(heading: TopicHeading): string {
  return sanitizeText([heading.name, formatMark(heading)].filter(Boolean).join(" "));
}

function formatMark({ mark, alignment, languageMarks = {} }: TopicHeading): string | undefined {
  if (mark !== "weak") return mark && "[one language]";
  const absentCodes = Object.keys(languageMarks).filter((code) => languageMarks[code] === "absent");
  const parts = [
    Object.values(languageMarks).includes("mismatched") && `weak alignment: ${alignment?.toFixed(2)}`,
    absentCodes.length > 0 && `absent in ${absentCodes.join(", ")}`,
  ];
  return `[${parts.filter(Boolean).join("; ")}]`;
}

export function printOutputPath(path: string, asJson = false): Promise<void> {
  return print(asJson ? JSON.stringify({ output: path }) : `Wrote ${sanitizeText(path)}`);
}

export async function printTopics(model: Model, topics: Topic[], asJson: boolean): Promise<void> {
  warnIfUnaligned(model);
  for (const topic of topics) await print(asJson ? JSON.stringify(topic) : formatTopic(model, topic));
}

/** Returns the topic's number and proportion, beside its title, its scores and the words of each language. */
function formatTopic({ summary, languages }: Model, topic: Topic): string {
  const numberWidth = String(summary.topics - 1).length;
  const codeWidth = Math.max(...languages.map((lang) => lang.length));
  const prefix = `${String(topic.topic).padStart(numberWidth)} ${formatPaddedPercent(topic.share)}  `;
  const wordLines = languages.flatMap((lang) => {
    const frex = topic.diagnostics?.[lang].frex ?? [];
    return [
      `${lang.padEnd(codeWidth)}  ${formatWordList(topic.words[lang])}`,
      frex.length > 0 && `${"".padEnd(codeWidth)}  FREX: ${formatWordList(frex)}`,
    ];
  });
  const lines = [formatTopicTitle(topic), ...wordLines, formatScores(topic)].filter(Boolean);
  const separator = lines.length > 1 ? "\n" : "";
  return prefix + lines.join(`\n${" ".repeat(prefix.length)}`) + separator;
}

/** Returns text such as `coherence 0.21 (en 0.25, de 0.17); exclusivity 9.71 (en 9.80, de 9.62)`. */
function formatScores({ diagnostics, ...topic }: Topic): string | undefined {
  if (!diagnostics) return undefined;
  const formatScore = (name: keyof TopicScores) => {
    const parts = Object.entries(diagnostics).map(([lang, scores]) => `${lang} ${scores[name]?.toFixed(2) ?? "n/a"}`);
    const overall = topic[name];
    if (overall === undefined) return `${name} n/a`;
    return `${name} ${overall.toFixed(2)}${parts.length > 1 ? ` (${parts.join(", ")})` : ""}`;
  };
  return `${formatScore("coherence")}; ${formatScore("exclusivity")}`;
}

export function warnIfUnaligned({ summary: { aligned } }: Model): void {
  if (aligned.length === 1) return;
  const groups = formatList(aligned.map((group) => group.join("+")));
  console.error(`Warning: ${groups} are not aligned, so the same topic number means different things in each.`);
}

/** For the commands whose results compare `languages`. */
export function warnIfUnverified(model: Model, languages: readonly string[] = model.languages): void {
  const unverified = model.summary.unverified?.filter((codes) => codes.every((code) => languages.includes(code))) ?? [];
  if (unverified.length === 0) return;
  console.error(`Warning: the alignment of ${unverified.map((codes) => codes.join("-")).join(", ")} is unverified.`);
}
