import { type Command, Option } from "commander";
import { loadModel, TopicModel } from "../../api/model.js";
import { formatCount } from "../../core/format.js";
import { stringifyWithBigInts } from "../../core/json.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import {
  DOCUMENTS_OPTIONS,
  type DocumentsOptions,
  findTopicDocuments,
  type TopicDocument,
} from "../../tasks/analysis/topic-documents.js";
import { addFlags, INPUT_HELP, pickFlags } from "../flags.js";
import { readInputs } from "../inputs.js";
import { formatPaddedPercent, print, sanitizeText, warnIfUnaligned } from "../print.js";
import { withProgress } from "../progress.js";
import { addOutputFlag, checkResultsOutput, ResultTally } from "../results.js";
import { addExamples } from "../usage.js";
import { addWhereFlag, parseWhereFlags } from "../where-flag.js";

/** Lengths are in UTF-16 code units. */
const MAX_LENGTHS = { text: 400, metadata: 160 };
const INDENT = " ".repeat("100.0%  ".length);

interface DocumentsFlags {
  where?: string[];
  full?: boolean;
  output?: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("show the documents that are most typical of a topic, with their text")
    .usage("<model> <input...> --topic <topic> [options]")
    .argument("<model>", "a model file")
    .argument("<input...>", INPUT_HELP);
  addWhereFlag(command, "documents")
    .addOption(new Option("--full", "print each text whole; tables and JSON always have it").conflicts("output"))
    .option("--json", "print a line of JSON for each document")
    .action(runDocuments);
  addOutputFlag(command);
  addFlags(command, "Options", DOCUMENTS_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(
    command,
    "documents news.ctm articles.csv --topic 3",
    "documents news.ctm articles.csv --topic Economy --languages de --where outlet=taz -o economy.csv",
  );
}

async function runDocuments(
  modelPath: string,
  inputs: string[],
  flags: DocumentsFlags,
  command: Command,
): Promise<void> {
  const model = await loadModel(modelPath);
  const corpus = await readInputs(inputs, command);
  await checkResultsOutput(flags, modelPath, corpus);
  warnIfUnaligned(model);
  const where = flags.where && parseWhereFlags(flags.where);
  const options = { ...pickFlags<DocumentsOptions>(command, DOCUMENTS_OPTIONS), where };
  const tally = new ResultTally(model);
  const { result: documents } = await withProgress((runOptions) =>
    findTopicDocuments(TopicModel.getData(model), corpus, { ...options, ...runOptions }, (result) => tally.add(result)),
  );

  if (flags.output) await model.writeResults(flags.output, documents);
  else for (const document of documents) await print(flags.json ? formatJson(document) : formatText(document, flags));
  tally.printWarnings();
  if (documents.length === 0) {
    const hint = where ? " Check the fields and values of --where." : "";
    console.error(`Warning: no document matched.${hint}`);
  }
}

/** JSON leaves the C1 control characters unescaped, and some terminals execute them. */
function formatJson(document: TopicDocument): string {
  return stringifyWithBigInts(document).replace(
    /\p{Cc}/gu,
    (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
  );
}

function formatText({ id, lang, share, known, text, metadata }: TopicDocument, { full }: DocumentsFlags): string {
  const fields = Object.entries(metadata)
    .filter(([, value]) => value !== null && value !== "")
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : stringifyWithBigInts(value)}`);
  const formatLines = (content: string, maxLength: number) =>
    (full ? content.split(/\r?\n/) : [truncateText(content, maxLength)]).filter((line) => line.trim() !== "");
  const lines = [...formatLines(fields.join("; "), MAX_LENGTHS.metadata), ...formatLines(text, MAX_LENGTHS.text)];
  const heading = `${formatPaddedPercent(share)}  ${id} (${lang}, ${formatCount(known, "known word")})`;
  return [heading, ...lines.map((line) => INDENT + line.replaceAll("\t", " ")), ""].map(sanitizeText).join("\n");
}

/** Returns `text` on one line, cut at the last grapheme boundary up to `maxLength`. */
function truncateText(text: string, maxLength: number): string {
  const line = text.trim().replace(/\s+/g, " ");
  const firstOmitted = new Intl.Segmenter().segment(line).containing(maxLength);
  return firstOmitted ? `${line.slice(0, firstOmitted.index)}…` : line;
}
