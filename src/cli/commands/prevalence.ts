import type { Command } from "commander";
import { loadModel } from "../../api/model.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import { createPrevalenceTable } from "../../output/export/tables.js";
import { inferTableFormat, writeTable } from "../../output/export/write-table.js";
import { formatLanguageBias } from "../../tasks/analysis/group-estimator.js";
import {
  PREVALENCE_OPTIONS,
  type Prevalence,
  type PrevalenceOptions,
  type TopicPrevalence,
} from "../../tasks/analysis/prevalence.js";
import type { Topic } from "../../tasks/analysis/topics.js";
import {
  formatTopicHeading,
  HEADING_WORD_COUNT,
  warnOfExcludedDocuments,
  warnOfIncomparableTopics,
} from "../analysis.js";
import { addFigureFlags, createFigureWriter, isFigurePath } from "../figures.js";
import { addFlags, INPUT_HELP, pickFlags } from "../flags.js";
import { readInputs } from "../inputs.js";
import { reserveOutputs } from "../outputs.js";
import { formatPaddedPercent, print, printOutputPath, sanitizeText, warnIfUnverified } from "../print.js";
import { withProgress } from "../progress.js";
import { addExamples } from "../usage.js";

const ESTIMATE_HEADING = " share      95% interval";

interface PrevalenceFlags {
  by?: string[];
  output?: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("give each topic's share by group or period, with 95% intervals")
    .argument("<model>", "a model file")
    .argument("<input...>", INPUT_HELP)
    .option("-o, --output <file>", "write a .csv, .jsonl or .parquet table of groups and topics, or an .svg figure")
    .option("--json", "print the result as JSON")
    .action(runPrevalence);
  addFlags(command, "Options", PREVALENCE_OPTIONS);
  addFigureFlags(command);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(
    command,
    "prevalence news.ctm articles.csv --by outlet",
    "prevalence news.ctm articles.csv --period month -o shares.csv",
  );
}

async function runPrevalence(
  modelPath: string,
  inputs: string[],
  { by, output, json }: PrevalenceFlags,
  command: Command,
): Promise<void> {
  const corpus = await readInputs(inputs, command);
  const format = output && !isFigurePath(output) && inferTableFormat(output);
  await reserveOutputs([output], [modelPath, corpus]);
  const model = await loadModel(modelPath);
  const writeFigure = createFigureWriter(command, model);
  const options = pickFlags<PrevalenceOptions>(command, PREVALENCE_OPTIONS);
  // One column is passed as a string, so that the result has `by` and `value`, and not `fields` and `values`.
  if (by && new Set(by).size === 1) options.by = by[0];
  const { result } = await withProgress((runOptions) => model.prevalence(corpus, { ...options, ...runOptions }));

  warnIfUnverified(model, result.languages);
  warnOfExcludedDocuments(
    result.leftOut,
    `the field to ${result.cluster ? "group or cluster" : "group"} by`,
    options.languages,
  );
  warnOfLanguageDifferences(result);
  if (output) {
    if (format) await writeTable(output, format, createPrevalenceTable(result));
    await writeFigure?.(result);
    return printOutputPath(output, json);
  }
  if (json) return print(JSON.stringify(result));
  for (const topic of model.topics({ top: HEADING_WORD_COUNT })) await print(formatTopicTable(topic, result));
}

function warnOfLanguageDifferences({ groups, languageBias }: Prevalence): void {
  if (!languageBias) return;
  console.error(formatLanguageBias(languageBias));
  const topics = groups[0].topics
    .map(({ topic }) => topic)
    .filter((topic) => groups.some((group) => group.topics[topic].comparable === false));
  warnOfIncomparableTopics(topics, "shares that cannot be compared are left out");
}

function formatEstimate({ share, low, high }: TopicPrevalence): string {
  if (share === undefined || low === undefined || high === undefined) {
    return "not comparable".padStart(ESTIMATE_HEADING.length);
  }
  return `${formatPaddedPercent(share)}  ${formatPaddedPercent(low)} to ${formatPaddedPercent(high)}`;
}

function formatTopicTable(topic: Topic, { groups, languages }: Prevalence): string {
  const rows = groups.map(({ value, values = [value], period, documents, topics }) => {
    const groupName = sanitizeText([...values, period].filter(Boolean).join("  ") || "all");
    return `  ${formatEstimate(topics[topic.topic])}  ${String(documents).padStart(9)}  ${groupName}`;
  });
  return [formatTopicHeading(topic, languages), `  ${ESTIMATE_HEADING}  documents`, ...rows, ""].join("\n");
}
