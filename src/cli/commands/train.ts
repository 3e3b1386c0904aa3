import type { Command } from "commander";
import { train } from "../../api/train.js";
import { formatCount } from "../../core/format.js";
import { sum } from "../../core/math/statistics.js";
import type { BlsaSummary, Summary } from "../../model/summary.js";
import { listTrainingInputs, listTrainingOutputs, OUTPUT_OPTIONS } from "../../training/options.js";
import { WARM_START_OPTIONS } from "../../training/warm-start/options.js";
import { addFlags } from "../flags.js";
import { reserveOutputs } from "../outputs.js";
import { print, printTopics, warnIfUnaligned } from "../print.js";
import { withProgress } from "../progress.js";
import { formatRepeatCounts } from "../repeat-counts.js";
import { addTrainingFlags, readTrainingInputs } from "../training-flags.js";
import { addExamples } from "../usage.js";
import { formatWarmStart } from "../warm-start-summary.js";

const DISPLAYED_WORD_COUNT = 7;

interface TrainFlags {
  output: string;
  json?: boolean;
  initModel?: string;
}

export function defineCommand(command: Command): void {
  command
    .description("learn topics from documents, and save the model")
    .usage("<input...> -o <model> [options]")
    .requiredOption("-o, --output <model>", "the model file to write")
    .option("--json", "print the summary as JSON")
    .action(runTrain);
  addFlags(command, "Options", WARM_START_OPTIONS);
  addTrainingFlags(command);
  addFlags(command, "Other outputs", OUTPUT_OPTIONS);
  addExamples(
    command,
    "train articles.csv --encoder -o news.ctm",
    "train en.jsonl de.jsonl --topics 20 -o news.ctm",
    "train articles.xlsx --text-columns Title,Body -o news.ctm",
    "train en/ de/ --links none --dictionary en-de.tsv -o news.ctm",
    "train articles.csv --init-model news.ctm -o news.ctm",
  );
}

async function runTrain(inputs: string[], { output, json, initModel }: TrainFlags, command: Command): Promise<void> {
  const { corpus, options } = await readTrainingInputs(inputs, command);
  await reserveOutputs([output, ...listTrainingOutputs(options)], listTrainingInputs(corpus, options));
  const { result: model, seconds } = await withProgress((runOptions, onNotice) =>
    train(corpus, { ...options, ...runOptions, onNotice, initModel }),
  );
  await model.save(output);
  warnIfUnaligned(model);
  if (json) return print(JSON.stringify({ ...model.summary, seconds }));

  await print(formatSummary(model.summary, sum(Object.values({ ...seconds, download: 0 }))));
  if (model.summary.warmStart) await print(formatWarmStart(model.summary.warmStart));
  // Seed words bias a topic but do not determine it, so show the words that each named topic has learned.
  const seededTopics = options.seedWords ? model.topics({ top: DISPLAYED_WORD_COUNT }).filter(({ name }) => name) : [];
  if (seededTopics.length > 0) await printTopics(model, seededTopics, false);
  await print(`Saved ${output}. See its topics with: crosstopic topics ${output}`);
}

function formatSummary({ method, topics, iterations, languages, blsa }: Summary, seconds: number): string {
  const iterationCount = formatCount(iterations, blsa ? "iteration" : "sweep");
  const heading = `Trained ${formatCount(topics, "topic")} with ${method}, ${iterationCount}, in ${seconds.toFixed(1)} s`;
  const languageLines = Object.entries(languages).map(([lang, { documents, tokens, vocabulary, ...repeatCounts }]) => {
    const sizes = [formatCount(documents, "document"), formatCount(tokens, "token"), formatCount(vocabulary, "word")];
    return [`  ${lang}: ${sizes.join(", ")}`, formatRepeatCounts(repeatCounts)].filter(Boolean).join("\n    ");
  });
  return [heading, ...languageLines, ...(blsa ? formatBlsaLines(blsa) : [])].join("\n");
}

/** Returns no lines for a monolingual model, to which nothing was transferred. */
function formatBlsaLines({ source, documents, gap }: BlsaSummary): string[] {
  const languageLines = Object.entries(documents).map(
    ([lang, { seeds, unlinked, discarded }]) =>
      `  ${lang}: ${formatCount(seeds, "seed")}, ${formatCount(unlinked, "unlinked document")} used, ${discarded} left out`,
  );
  if (languageLines.length < 2) return [];
  const gapLines = gap
    ? [`  gap left in clusters: mean ${gap.mean.toFixed(4)}, largest ${gap.largest.toFixed(4)}`]
    : [];
  return [`Topics were carried over from ${source}`, ...languageLines, ...gapLines];
}
