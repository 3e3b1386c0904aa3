import type { Command } from "commander";
import { loadModel } from "../../api/model.js";
import { formatTopicLabel } from "../../model/topic-names.js";
import { TOPICS_OPTIONS, type Topic, type TopicScores, type TopicsOptions } from "../../tasks/analysis/topics.js";
import { addFigureFlags, createFigureWriter } from "../figures.js";
import { addFlags, pickFlags } from "../flags.js";
import { reserveOutputs } from "../outputs.js";
import { print, printOutputPath, printTopics, sanitizeText, warnIfUnaligned, warnIfUnverified } from "../print.js";
import { addExamples } from "../usage.js";

/** The summary of a score lists this fraction of the topics, but no more than the maximum. */
const LOWEST_FRACTION = 0.25;
const MAX_LOWEST_COUNT = 8;

interface TopicsFlags {
  output?: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("show each topic's words in every language, with its coherence and exclusivity")
    .argument("<model>", "a model file")
    .option("-o, --output <file>", "write a .csv, .jsonl or .parquet table, or an .svg figure")
    .option("--json", "print a line of JSON for each topic")
    .action(runTopics);
  addFlags(command, "Options", TOPICS_OPTIONS);
  addFigureFlags(command);
  addExamples(command, "topics news.ctm --top 7", "topics news.ctm -o topics.svg");
}

async function runTopics(modelPath: string, { output, json = false }: TopicsFlags, command: Command): Promise<void> {
  if (output !== undefined) await reserveOutputs([output], [modelPath]);
  const model = await loadModel(modelPath);
  const writeFigure = createFigureWriter(command, model);
  warnIfUnverified(model);
  const topics = model.topics({ diagnostics: !writeFigure, ...pickFlags<TopicsOptions>(command, TOPICS_OPTIONS) });
  if (output === undefined) {
    await printTopics(model, topics, json);
    if (!json) for (const name of ["coherence", "exclusivity"] as const) await printLowestScores(topics, name);
    return;
  }
  warnIfUnaligned(model);
  await (writeFigure ? writeFigure(topics) : writeTopicsTable(output, topics));
  await printOutputPath(output, json);
}

async function writeTopicsTable(path: string, topics: Topic[]): Promise<void> {
  const { createTopicsTable } = await import("../../output/export/tables.js");
  const { inferTableFormat, writeTable } = await import("../../output/export/write-table.js");
  await writeTable(path, inferTableFormat(path), createTopicsTable(topics));
}

/** Prints the topics that score lowest, which are the likeliest to be junk, and the median for comparison. */
async function printLowestScores(topics: Topic[], name: keyof TopicScores): Promise<void> {
  const ranking = topics
    .flatMap(({ [name]: score, ...topic }) => (score === undefined ? [] : { ...topic, score }))
    .sort((a, b) => a.score - b.score);
  const lowest = ranking.slice(0, Math.min(MAX_LOWEST_COUNT, Math.floor(LOWEST_FRACTION * ranking.length)));
  if (lowest.length === 0) return;
  const median = (ranking[ranking.length >> 1].score + ranking[(ranking.length - 1) >> 1].score) / 2;
  const items = lowest.map(({ topic, name, score }) => `${formatTopicLabel(topic, name)} (${score.toFixed(2)})`);
  await print(sanitizeText(`Lowest ${name} (median ${median.toFixed(2)}): topic ${items.join(", ")}`));
}
