import type { Command } from "commander";
import { CrosstopicError } from "../../core/errors.js";
import { formatCount, formatInteger } from "../../core/format.js";
import { sum } from "../../core/math/statistics.js";
import { formatLanguageCounts } from "../../input/languages/codes.js";
import { CHECK_OPTIONS, check } from "../../training/check.js";
import type { BridgeReport, CheckReport, LanguageReport } from "../../training/check-report.js";
import type { DictionaryReport } from "../../training/dictionary-report.js";
import { listTrainingInputs } from "../../training/options.js";
import { addFlags } from "../flags.js";
import { reserveOutputs } from "../outputs.js";
import { formatDuration, formatPercent, print, sanitizeText } from "../print.js";
import { withProgress } from "../progress.js";
import { formatRepeatCounts } from "../repeat-counts.js";
import { addTrainingFlags, readTrainingInputs } from "../training-flags.js";
import { addExamples } from "../usage.js";

const DROP_REASON_LABELS: Record<string, string> = {
  stop: "stop words",
  number: "numbers",
  fragment: "single letters",
  url: "URLs and e-mail addresses",
  mention: "mentions and retweet markers",
  hashtag: "hashtags",
  common: "too common",
  rare: "too rare",
} satisfies Record<keyof LanguageReport["dropped"], string>;

interface CheckFlags {
  json?: boolean;
  wordsToTranslate?: string;
}

export function defineCommand(command: Command): void {
  command
    .description("show what training would see and do, without training")
    .option("--json", "print the report as JSON")
    .action(runCheck);
  addFlags(command, "Options", CHECK_OPTIONS);
  addTrainingFlags(command);
  addExamples(
    command,
    "check en.jsonl de.jsonl",
    "check articles.xlsx --text-columns Title,Body --dictionary en-de.tsv",
    "check articles.csv --words-to-translate words.csv",
  );
}

async function runCheck(inputs: string[], { json, wordsToTranslate }: CheckFlags, command: Command): Promise<void> {
  const { corpus, options } = await readTrainingInputs(inputs, command);
  await reserveOutputs([wordsToTranslate, options.saveDictionary], listTrainingInputs(corpus, options));
  const { result: report } = await withProgress((runOptions, onNotice) =>
    check(corpus, { ...options, wordsToTranslate, ...runOptions, onNotice }),
  );
  await print(json ? JSON.stringify(report) : formatCheckReport(report));
  for (const warning of report.warnings) console.error(`Warning: ${sanitizeText(warning)}`);
  if (wordsToTranslate) {
    console.error(`Fill in the last column of ${wordsToTranslate}, then train with: --dictionary ${wordsToTranslate}`);
  }
  // A user who asks for words to translate already knows that supervision is missing, so that is not an error.
  const problem = report.problems.find(({ code }) => !(wordsToTranslate && code === "NO_BRIDGE"));
  if (problem) throw new CrosstopicError(problem.code, problem.message);
}

function formatCheckReport(report: CheckReport): string {
  return [
    ...Object.entries(report.languages).map(([lang, language]) => formatLanguage(lang, language)),
    ...report.dictionaries.map(formatDictionary),
    ...(report.identified ? [`identified from the text: ${formatLanguageCounts(report.identified)}`] : []),
    ...formatLanguagePairs(report.pairs),
    "",
    formatPlan(report),
  ].join("\n");
}

function formatPlan({ method, reason, estimate, problems }: CheckReport): string {
  if (problems.length > 0)
    return `Training would stop${problems[0].code === "NO_BRIDGE" ? ": no cross-language supervision" : ""}.`;
  const duration =
    estimate.seconds === undefined ? "more memory than is free" : `about ${formatDuration(estimate.seconds)}`;
  return `Method: ${method}, because ${reason}\nEstimate: ${duration}, ${formatInteger(estimate.megabytes)} MB`;
}

function formatLanguage(
  lang: string,
  { documents, empty, tokens, vocabulary, dropped, phrases, sample, ...report }: LanguageReport,
): string {
  const inputTokenCount = tokens + sum(Object.values(dropped));
  const dropReasons = Object.entries(dropped)
    .filter(([, tokenCount]) => tokenCount > 0)
    .map(([reason, tokenCount]) => `${formatPercent(tokenCount / inputTokenCount)} ${DROP_REASON_LABELS[reason]}`);
  return formatSection(
    `${lang}: ${formatCount(documents, "document")}${empty > 0 ? `, ${empty} with no word left` : ""}`,
    formatRepeatCounts(report),
    ...report.repeatedLineExamples.map((line) => `repeated line: ${sanitizeText(line)}`),
    `kept: ${formatCount(tokens, "token")} (${formatPercent(tokens / inputTokenCount)}) of ${formatCount(vocabulary, "word")}`,
    dropReasons.length > 0 && `dropped: ${dropReasons.join(", ")}`,
    report.hashtags > 0 && `hashtags: ${formatCount(report.hashtags, "token")} kept as words (--drop-hashtags)`,
    phrases.count > 0 &&
      `phrases: ${formatInteger(phrases.count)}, such as ${sanitizeText(phrases.examples.join(", "))}`,
    `sample: ${sanitizeText(sample.join(" "))}`,
  );
}

function formatDictionary({ name = "", format, languages, pairs }: DictionaryReport): string {
  return `${sanitizeText(name)}: ${formatCount(pairs, `${languages.join("-")} pair`)}, read as ${format}`;
}

/** Pairs without supervision share one line if there are several. */
function formatLanguagePairs(pairs: BridgeReport[]): string[] {
  const supervised = pairs.filter((pair) => pair.links > 0 || pair.documentLinks || pair.dictionary || pair.encoder);
  const otherCount = pairs.length - supervised.length;
  if (otherCount < 2) return pairs.map(formatLanguagePair);
  return [...supervised.map(formatLanguagePair), `${formatCount(otherCount, "language pair")}: no direct supervision`];
}

function formatLanguagePair(pair: BridgeReport): string {
  const { languages, links, verdict, lengthImbalance, documentLinks, dictionary, encoder, withoutSoftLink } = pair;
  const formatByLanguage = (values: Record<string, number>, formatNumber: (value: number) => string) =>
    languages.map((lang) => `${lang} ${formatNumber(values[lang])}`).join(", ");
  const pivots = dictionary?.through.length ? ` through ${dictionary.through.join(", ")}` : "";
  const imbalance = lengthImbalance === undefined ? "" : `, length imbalance ${lengthImbalance.toFixed(2)}`;
  return formatSection(
    `${languages.join("-")}: ${formatCount(links, "link")} by id${formatVerdict(verdict)}${imbalance}`,
    documentLinks ? formatCount(documentLinks, "weighted link") + formatVerdict(pair.documentLinksVerdict) : undefined,
    dictionary &&
      `dictionary${pivots}${formatVerdict(dictionary.verdict)}: ${formatPercent(dictionary.usage)} of ${formatCount(dictionary.pairs, "pair")} used; ` +
        `tokens covered: ${formatByLanguage(dictionary.coverage, formatPercent)}`,
    encoder &&
      `encoder${formatVerdict(encoder.verdict)}: ${formatCount(encoder.pairs, "word pair")}; ` +
        `tokens covered: ${formatByLanguage(encoder.coverage, formatPercent)}`,
    withoutSoftLink && `documents with no soft link: ${formatByLanguage(withoutSoftLink, String)}`,
  );
}

function formatVerdict(verdict: BridgeReport["verdict"]): string {
  return verdict ? ` (${verdict})` : "";
}

/** Returns `heading` followed by those `details` that are present, each on an indented line. */
function formatSection(heading: string, ...details: (string | false | undefined)[]): string {
  return [heading, ...details].filter(Boolean).join("\n  ");
}
