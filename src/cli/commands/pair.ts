import type { Command } from "commander";
import { loadModel } from "../../api/model.js";
import { formatCount } from "../../core/format.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import { type DocumentLink, LINK_FIELDS } from "../../input/resources/document-links.js";
import { formatCsvLine } from "../../io/output/csv.js";
import { createTable } from "../../output/export/tables.js";
import { inferTableFormat, writeTable } from "../../output/export/write-table.js";
import { PAIR_OPTIONS, type PairOptions } from "../../tasks/search/pair.js";
import { addFlags, INPUT_HELP, pickFlags } from "../flags.js";
import { readInputs } from "../inputs.js";
import { reserveOutputs } from "../outputs.js";
import { print, warnIfUnverified } from "../print.js";
import { withProgress } from "../progress.js";
import { addExamples } from "../usage.js";

interface PairFlags {
  output?: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("pair two languages' documents, as links to train on")
    .argument("<model>", "a model file")
    .argument("<input...>", INPUT_HELP)
    .option("-o, --output <file>", "the CSV or JSON Lines file to write (default: print)")
    .option("--json", "a line of JSON for each pair, instead of CSV")
    .action(runPair);
  addFlags(command, "Options", PAIR_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(command, "pair news.ctm en.jsonl de.jsonl -o links.csv");
}

async function runPair(
  modelPath: string,
  inputs: string[],
  { output, json }: PairFlags,
  command: Command,
): Promise<void> {
  const model = await loadModel(modelPath);
  warnIfUnverified(model);
  const corpus = await readInputs(inputs, command);
  const format = output && inferTableFormat(output);
  await reserveOutputs([output], [modelPath, corpus]);
  const options = pickFlags<PairOptions>(command, PAIR_OPTIONS);
  const { result: links } = await withProgress((runOptions) => model.pair(corpus, { ...options, ...runOptions }));
  if (!output || !format) return printLinks(links, json);

  await writeTable(output, format, createTable([...LINK_FIELDS], links));
  const summary = `Wrote ${formatCount(links.length, "pair")}. Train on them with: --document-links ${output}`;
  await print(json ? JSON.stringify({ pairs: links.length }) : summary);
}

/** Prints `links` as CSV, or as JSON Lines if `json` is set. */
async function printLinks(links: Required<DocumentLink>[], json = false): Promise<void> {
  if (!json) await print(formatCsvLine(LINK_FIELDS).trimEnd());
  for (const link of links) {
    await print(json ? JSON.stringify(link) : formatCsvLine(LINK_FIELDS.map((field) => link[field])).trimEnd());
  }
}
