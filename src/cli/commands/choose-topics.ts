import type { Command } from "commander";
import { chooseTopics } from "../../api/evaluation.js";
import { formatCount, formatInteger } from "../../core/format.js";
import type { Spread } from "../../core/math/statistics.js";
import { CHOICE_OPTIONS, type ChooseTopicsOptions, type TopicsChoice } from "../../experiments/topic-count/choose.js";
import { checkFigurePath } from "../../output/figures/options.js";
import { listTrainingInputs } from "../../training/options.js";
import { addFigureFlags, createFigureWriter } from "../figures.js";
import { addFlags, pickFlags } from "../flags.js";
import { reserveOutputs } from "../outputs.js";
import { formatPaddedPercent, print, printOutputPath, sanitizeText } from "../print.js";
import { withProgress } from "../progress.js";
import { addTrainingFlags, readTrainingInputs } from "../training-flags.js";
import { addExamples } from "../usage.js";

const COLUMN_WIDTHS = [5, 17, 17, 17];

export function defineCommand(command: Command): void {
  command
    .description("compare several numbers of topics, and recommend one")
    .option("-o, --output <file>", "also draw the scores as a figure, in an .svg file")
    .option("--json", "print the result as JSON")
    .action(runChooseTopics);
  addFlags(command, "Options", CHOICE_OPTIONS);
  addFigureFlags(command, { hasTopics: false });
  addTrainingFlags(command);
  // This flag is hidden and not removed, so that using it gives the library's hint to set --candidates.
  command.options.find(({ long }) => long === "--topics")?.hideHelp();
  addExamples(command, "choose-topics en.jsonl de.jsonl --candidates 10,20,40 -o scores.svg");
}

async function runChooseTopics(
  inputs: string[],
  { output, json }: { output?: string; json?: boolean },
  command: Command,
): Promise<void> {
  if (output !== undefined) checkFigurePath(output);
  const writeFigure = createFigureWriter(command);
  const { corpus, options: trainOptions } = await readTrainingInputs(inputs, command);
  const options = { ...trainOptions, ...pickFlags<ChooseTopicsOptions>(command, CHOICE_OPTIONS) };
  await reserveOutputs([output], listTrainingInputs(corpus, trainOptions));
  // The warnings of training are in the result too, and are printed once, after it.
  const { result } = await withProgress((runOptions, printNotice) => {
    const onNotice = (line: string) => line.startsWith("Warning: ") || printNotice(line);
    return chooseTopics(corpus, { ...options, ...runOptions, onNotice });
  });
  await print(json ? JSON.stringify(result) : formatChoice(result));
  for (const warning of result.warnings) console.error(`Warning: ${sanitizeText(warning)}`);
  await writeFigure?.(result);
  if (output && !json) await printOutputPath(output);
}

function formatChoice({ recommended, reason, stable, coherence, candidates, documents }: TopicsChoice): string {
  const header = ["K", coherence.toUpperCase(), "Perplexity", "Stability"];
  const body = candidates.map(({ topics, coherence, perplexity, stability }) => [
    String(topics),
    formatSpread(coherence, 3),
    formatSpread(perplexity, 1),
    formatPaddedPercent(stability),
  ]);
  return [
    `Trained on ${formatCount(documents.training, "document")}, and scored on ${formatInteger(documents.heldOut)} others.`,
    ...[header, ...body].map((cells) => cells.map((cell, column) => cell.padStart(COLUMN_WIDTHS[column])).join("")),
    `${stable ? `Use --topics ${recommended}.` : `--topics ${recommended} scored best, but is not stable.`} ${reason}`,
  ].join("\n");
}

function formatSpread({ mean, deviation = 0 }: Spread, decimals: number): string {
  return `${mean.toFixed(decimals)} ± ${deviation.toFixed(decimals)}`;
}
