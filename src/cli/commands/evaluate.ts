import type { Command } from "commander";
import { evaluate } from "../../api/evaluation.js";
import { loadModel, type Model } from "../../api/model.js";
import { formatCount } from "../../core/format.js";
import { EVALUATE_OPTIONS, type EvaluateOptions } from "../../evaluation/options.js";
import type { Evaluation } from "../../evaluation/result.js";
import { READ_OPTIONS, type ReadOptions } from "../../input/corpus/options.js";
import { readWordLists, type WordLists } from "../../input/resources/word-lists.js";
import { splitFileName } from "../../io/readers/paths.js";
import { formatTopicLabel } from "../../model/topic-names.js";
import { addFlags, pickFlags } from "../flags.js";
import { readInputs } from "../inputs.js";
import { formatPercent, print, sanitizeText } from "../print.js";
import { withProgress } from "../progress.js";
import { addExamples } from "../usage.js";

const INPUT_FLAGS = ["reference", "test", "train"] as const;
const WORD_LIST_EXTENSION = /^(jsonl?|ndjson|[ct]sv|xlsx|parquet)$/;
const HEADING_WIDTH = 12;

interface EvaluateFlags extends Partial<Record<(typeof INPUT_FLAGS)[number], string[]>> {
  json?: boolean;
  perTopic?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("measure coherence, fit, retrieval and label transfer")
    .argument("<model>", "a model file, or topics from any tool as word lists in a JSON, CSV, xlsx or Parquet file")
    .option("--reference <input...>", "documents for coherence, linked across languages")
    .option("--test <input...>", "held-out documents, for perplexity, retrieval and classification")
    .option("--train <input...>", "labelled examples for the classifier (default: half of --test)")
    .option("--per-topic", "list each topic's coherence too")
    .option("--json", "print every measure as JSON")
    .action(runEvaluate);
  addFlags(command, "Options", EVALUATE_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(
    command,
    "evaluate news.ctm --reference more/ --test held-out/",
    "evaluate their-topics.jsonl --reference more/",
  );
}

async function runEvaluate(path: string, flags: EvaluateFlags, command: Command): Promise<void> {
  const topics = await loadTopics(path, command);
  const options = pickFlags<EvaluateOptions>(command, EVALUATE_OPTIONS);
  for (const name of INPUT_FLAGS) {
    // If there are test documents, only they must have the columns that the flags name.
    const hasOptionalColumns = name !== "test" && flags.test !== undefined;
    options[name] = flags[name] && (await readInputs(flags[name], command, hasOptionalColumns));
  }
  const { result } = await withProgress((runOptions) => evaluate(topics, { ...options, ...runOptions }));
  for (const warning of result.warnings) console.error(`Warning: ${warning}`);
  if (flags.json) return print(JSON.stringify(result));
  const lines = [
    ...formatScores(result),
    ...(flags.perTopic ? formatTopicScores(result) : []),
    ...formatSkipped(result),
  ];
  for (const line of lines) await print(sanitizeText(line));
}

function loadTopics(path: string, command: Command): Promise<Model | WordLists> {
  if (!WORD_LIST_EXTENSION.test(splitFileName(path).extension ?? "")) return loadModel(path);
  return readWordLists(path, { encoding: pickFlags<ReadOptions>(command, READ_OPTIONS).encoding });
}

function formatScores(evaluation: Evaluation): string[] {
  const { npmi, diversity, perplexity, retrieval, classification } = evaluation;
  const linesByHeading: Record<string, string[] | undefined> = {
    CNPMI: formatCnpmi(evaluation),
    NPMI: npmi && [formatByLanguage(npmi, formatCoherence)],
    Diversity: [formatByLanguage(diversity, formatPercent)],
    Perplexity: perplexity && [formatByLanguage(perplexity, (score) => score.perplexity.toFixed(1))],
    Retrieval: retrieval?.map(
      ({ languages, byTopics, bySearch, links }) =>
        `${languages.join("-")} ${formatPercent(byTopics)} by topics, ${formatPercent(bySearch)} by search, among ${links}`,
    ),
    "Micro-F1": classification?.map(
      ({ from, to, microF1, examples, documents }) =>
        `${from} to ${to} ${formatPercent(microF1)} on ${formatCount(documents, "document")}, from ${formatCount(examples, "example")}`,
    ),
  };
  return Object.entries(linesByHeading).flatMap(([heading, lines = []]) =>
    lines.map((line, index) => `${(index === 0 ? heading : "").padEnd(HEADING_WIDTH)}${line}`),
  );
}

function formatCnpmi({ cnpmi, pairs, settings: { top, neverTogether, relevance } }: Evaluation): string[] {
  if (cnpmi === undefined) return [];
  const ranking = relevance === 1 ? "" : ` by relevance ${relevance}`;
  return [
    `${formatCoherence(cnpmi)} for the top ${top} words${ranking}, with ${neverTogether} for words never together`,
    ...pairs.map(
      ({ languages, cnpmi, links, coverage }) =>
        `${languages.join("-")} ${formatCoherence(cnpmi)} on ${formatCount(links, "pair")}, which hold ${formatPercent(coverage)} of the words`,
    ),
  ];
}

function formatTopicScores({ topics }: Evaluation): string[] {
  const headings = topics.map(({ topic, name }) => `Topic ${formatTopicLabel(topic, name)}  `);
  const width = Math.max(HEADING_WIDTH, ...headings.map(({ length }) => length));
  return topics.flatMap(({ topic, cnpmi, npmi }) => {
    if (!npmi) return [];
    const cnpmiText = cnpmi === undefined ? "" : `CNPMI ${formatCoherence(cnpmi)}; `;
    return `${headings[topic].padEnd(width)}${cnpmiText}NPMI ${formatByLanguage(npmi, formatCoherence)}`;
  });
}

function formatSkipped({ skipped }: Evaluation): string[] {
  return [...Map.groupBy(skipped, ({ reason }) => reason)].map(([reason, entries]) => {
    const metrics = new Set(entries.map(({ measure }) => measure));
    return `Not measured: ${[...metrics].join(", ")}, because ${reason}.`;
  });
}

function formatByLanguage<T>(scores: Record<string, T>, formatScore: (score: T) => string): string {
  return Object.entries(scores)
    .map(([lang, score]) => `${lang} ${formatScore(score)}`)
    .join(", ");
}

function formatCoherence(score: number): string {
  return score.toFixed(3);
}
