import type { Command } from "commander";
import { loadModel } from "../../api/model.js";
import { formatCount } from "../../core/format.js";
import { LONG_FORMAT_HEADER } from "../../input/resources/dictionary/index.js";
import { type CsvCell, formatCsvLine, formatCsvLines } from "../../io/output/csv.js";
import { writeText } from "../../io/output/write.js";
import { LEXICON_OPTIONS, type LexiconEntry, type LexiconOptions } from "../../tasks/lexicon.js";
import { addFlags, pickFlags } from "../flags.js";
import { reserveOutputs } from "../outputs.js";
import { formatPaddedPercent, print, sanitizeText, warnIfUnverified } from "../print.js";
import { addExamples } from "../usage.js";

const DICTIONARY_HEADER = [...LONG_FORMAT_HEADER, "weight"];

interface LexiconFlags {
  output?: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("translate words, or write a whole dictionary")
    .usage("<model> --from <lang> --to <lang> [word...] [options]")
    .argument("<model>", "a model file")
    .argument("[word...]", "words in any of their forms")
    .option("-o, --output <file>", "write a CSV or TSV dictionary here")
    .option("--json", "print a line of JSON for each word")
    .action(runLexicon);
  addFlags(command, "Options", LEXICON_OPTIONS);
  addExamples(
    command,
    "lexicon news.ctm --from en --to de banks storm",
    "lexicon news.ctm --from en --to de -o words.csv",
  );
}

async function runLexicon(
  modelPath: string,
  words: string[],
  { output, json }: LexiconFlags,
  command: Command,
): Promise<void> {
  await reserveOutputs([output], [modelPath]);
  const options = pickFlags<LexiconOptions>(command, LEXICON_OPTIONS);
  const model = await loadModel(modelPath);
  warnIfUnverified(model);
  const entries = await model.lexicon({ ...options, words: words.length > 0 ? words : undefined });

  if (output) {
    const rows = toDictionaryRows(entries, options);
    await writeDictionary(output, rows);
    await print(
      json ? JSON.stringify({ pairs: rows.length }) : `Wrote ${formatCount(rows.length, "pair")} to ${output}.`,
    );
  } else if (json || words.length > 0) {
    for (const entry of entries) await print(json ? JSON.stringify(entry) : formatEntry(entry));
  } else {
    for (const row of [DICTIONARY_HEADER, ...toDictionaryRows(entries, options)])
      await print(formatCsvLine(row).trimEnd());
  }
}

function toDictionaryRows(entries: LexiconEntry[], { from, to }: LexiconOptions): CsvCell[][] {
  return entries.flatMap(({ word: sourceWord, translations }) =>
    translations.map(({ word: targetWord, score }) => [from, sourceWord, to, targetWord, Number(score.toPrecision(3))]),
  );
}

function writeDictionary(path: string, rows: CsvCell[][]): Promise<void> {
  const lines = /\.tsv(\.gz)?$/i.test(path)
    ? [DICTIONARY_HEADER, ...rows].map((row) => formatCsvLine(row, "\t"))
    : formatCsvLines(DICTIONARY_HEADER, rows);
  return writeText(path, lines);
}

function formatEntry({ word, translations }: LexiconEntry): string {
  const heading = translations.length > 0 ? word : `${word}: no translation is known`;
  const lines = translations.map((translation) => `  ${formatPaddedPercent(translation.score)}  ${translation.word}`);
  return [heading, ...lines].map(sanitizeText).join("\n");
}
