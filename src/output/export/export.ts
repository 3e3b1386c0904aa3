// Exports a model, or the topic proportions of documents, in the formats of other tools.
import { throwIfAborted } from "../../core/cancellation.js";
import { createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { choice, integer, type OptionTable, resolveOptions } from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import { DOCUMENTS_OPTION } from "../../input/corpus/arguments.js";
import type { Documents } from "../../input/corpus/document.js";
import { checkOutput, writeText } from "../../io/output/write.js";
import { formatInferredTopics, formatTopicKeys } from "../../mallet/formats.js";
import { TOPIC_KEY_WORD_COUNT } from "../../mallet/outputs.js";
import type { ModelData } from "../../model/data.js";
import { listTopics } from "../../tasks/analysis/topics.js";
import { inferDocuments } from "../../tasks/inference.js";
import { createResultsTable, type Results } from "./results.js";
import { createTopicsTable, createWordsTable } from "./tables.js";
import { inferTableFormat, TABLE_FORMATS, type TableFormat, writeTable } from "./write-table.js";

/** The options of `Model.writeResults`. */
export interface WriteOptions extends Pick<RunOptions, "signal"> {
  /** The file format. Default: inferred from the file's extension. */
  format?: TableFormat;
}

/** The options of `Model.export`. */
export interface ExportOptions extends RunOptions {
  /**
   * The file format. `mallet-doc-topics` is the format that MALLET's `infer-topics` writes.
   * Default: inferred from the file's extension.
   */
  format?: TableFormat | "mallet-topic-keys" | "mallet-doc-topics";
  /** What each row describes. Default: `documents` if any are given, otherwise `words`. */
  table?: "words" | "topics" | "documents";
  /** The number of words for each topic and language. Default: 100, or 10 in a table of topics, or 19 for MALLET. */
  top?: number;
  /** The documents whose topic proportions are exported. */
  documents?: Documents;
}

const FORMAT_HELP = "the format (default: from the file's extension)";
const DEFAULT_WORD_COUNTS = { topics: 10, words: 100 };

export const EXPORT_OPTIONS = {
  format: choice(FORMAT_HELP, [...TABLE_FORMATS, "mallet-topic-keys", "mallet-doc-topics"]),
  table: choice("what a row is (default: documents if there are inputs, else words)", ["words", "topics", "documents"]),
  top: integer(
    `words for each topic and language (default: ${DEFAULT_WORD_COUNTS.words}; ${DEFAULT_WORD_COUNTS.topics} for topics; ${TOPIC_KEY_WORD_COUNT} for MALLET)`,
    1,
  ),
  documents: DOCUMENTS_OPTION,
  ...RUN_OPTIONS,
} satisfies OptionTable<ExportOptions>;

const WRITE_OPTIONS = {
  format: choice(FORMAT_HELP, TABLE_FORMATS),
  signal: RUN_OPTIONS.signal,
} satisfies OptionTable<WriteOptions>;

export async function writeResults(
  model: ModelData,
  path: string,
  results: Results,
  options: WriteOptions,
): Promise<void> {
  const { format, signal } = resolveOptions(WRITE_OPTIONS, options);
  await checkOutput(path, [model, results]);
  await writeTable(path, format ?? inferTableFormat(path), createResultsTable(model, results, signal), signal);
}

export async function exportModel(model: ModelData, path: string, options: ExportOptions): Promise<void> {
  const {
    format: requestedFormat,
    table: requestedTable,
    top,
    documents,
    ...runOptions
  } = resolveOptions(EXPORT_OPTIONS, options);
  const { signal } = runOptions;
  await checkOutput(path, [model, documents]);
  throwIfAborted(signal);

  const format = requestedFormat ?? inferTableFormat(path);
  const isMallet = format === "mallet-topic-keys" || format === "mallet-doc-topics";
  if (isMallet && requestedTable) {
    throw createOptionError(`The format ${format} has fixed columns. Omit ${formatOption("table")}.`);
  }
  const defaultTable = format === "mallet-doc-topics" || (documents && !isMallet) ? "documents" : "words";
  const table = requestedTable ?? defaultTable;

  if (table === "documents") {
    if (!documents) throw createOptionError("A model stores no documents. Give the input files too.");
    if (top) throw createOptionError(`Documents are exported with every topic. Omit ${formatOption("top")}.`);
    const results = inferDocuments(model, documents, runOptions);
    if (isMallet) return writeText(path, formatInferredTopics(results));
    return writeTable(path, format, createResultsTable(model, results), signal);
  }

  if (documents)
    throw createOptionError("Topics and their words are exported from the model alone. Omit the input files.");
  if (isMallet) return writeText(path, formatTopicKeys(model.alpha, model.languages, top ?? TOPIC_KEY_WORD_COUNT));
  const topics = listTopics(model, { top: top ?? DEFAULT_WORD_COUNTS[table], diagnostics: table === "topics" });
  return writeTable(path, format, table === "topics" ? createTopicsTable(topics) : createWordsTable(topics), signal);
}
