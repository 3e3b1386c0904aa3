// The output of `infer`, `search`, `classify` and `documents`: a table if `--output` names one, and otherwise standard output.

import { type Command, Option } from "commander";
import type { Model } from "../api/model.js";
import { formatCount, formatValue } from "../core/format.js";
import { sum } from "../core/math/statistics.js";
import { formatLanguageCounts } from "../input/languages/codes.js";
import type { FileSource } from "../io/output/source-files.js";
import type { Result } from "../output/export/results.js";
import { reserveOutputs } from "./outputs.js";
import { print, sanitizeText } from "./print.js";

interface OutputFlags {
  output?: string;
  json?: boolean;
}

export function addOutputFlag(command: Command): void {
  const help = "write a .csv, .jsonl or .parquet table, with a row for each document";
  command.addOption(new Option("-o, --output <file>", help).conflicts("json"));
}

/** Throws before the work starts if `--output` has no known format, is not writable or is one of `inputs`. */
export async function checkResultsOutput({ output }: OutputFlags, ...inputs: FileSource[]): Promise<void> {
  if (output === undefined) return;
  const { inferTableFormat } = await import("../output/export/write-table.js");
  inferTableFormat(output);
  await reserveOutputs([output], inputs);
}

/** Writes or prints `results`, and resolves to the number of documents that had no known word. */
export async function writeResults<T extends Result>(
  model: Model,
  results: AsyncIterable<T>,
  { output, json }: OutputFlags,
  formatResult: (result: T) => string,
): Promise<number> {
  const tally = new ResultTally(model);
  async function* countResults(): AsyncGenerator<T> {
    for await (const result of results) {
      tally.add(result);
      yield result;
    }
  }

  if (output) await model.writeResults(output, countResults());
  else for await (const result of countResults()) await print(json ? JSON.stringify(result) : formatResult(result));
  tally.printWarnings();
  return tally.emptyCount;
}

/** Counts the results that call for a warning. */
export class ResultTally {
  /** The number of documents in the model's languages that had no known word. */
  emptyCount = 0;
  readonly #languages: readonly string[];
  readonly #setAsideCounts = new Map<string, number>();
  #mismatchCount = 0;
  #firstMismatch?: Result;

  constructor({ languages }: Model) {
    this.#languages = languages;
  }

  add(result: Result): void {
    const { lang, looksLike } = result;
    if (!this.#languages.includes(lang)) this.#setAsideCounts.set(lang, (this.#setAsideCounts.get(lang) ?? 0) + 1);
    else if ("known" in result && result.known === 0) this.emptyCount++;
    if (!looksLike) return;
    this.#mismatchCount++;
    this.#firstMismatch ??= result;
  }

  printWarnings(): void {
    if (this.#firstMismatch) warnOfLanguageMismatch(this.#mismatchCount, this.#firstMismatch);
    warnOfSetAsideDocuments(Object.fromEntries(this.#setAsideCounts));
  }
}

export function warnOfSetAsideDocuments(counts: Record<string, number>): void {
  if (Object.keys(counts).length === 0) return;
  const documents = formatCount(sum(Object.values(counts)), "document");
  const problem = `Set aside ${documents} whose language is not in the model or unidentified`;
  console.error(`Warning: ${problem}: ${sanitizeText(formatLanguageCounts(counts))}.`);
}

function warnOfLanguageMismatch(documentCount: number, { id, lang, looksLike }: Result): void {
  const example = sanitizeText(`The id ${formatValue(id)}, given as ${lang}, looks like ${looksLike}.`);
  console.error(`Warning: ${formatCount(documentCount, "document")} may be under the wrong language. ${example}`);
}
