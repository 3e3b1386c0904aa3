import type { Command } from "commander";
import { loadModel } from "../../api/model.js";
import { formatCount } from "../../core/format.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import type { Topic } from "../../tasks/analysis/topics.js";
import { INFER_OPTIONS, type InferOptions, type Inferred } from "../../tasks/inference.js";
import { addFlags, INPUT_HELP, pickFlags } from "../flags.js";
import { addTextFlags, readFilesOrText } from "../inputs.js";
import {
  formatPaddedPercent,
  formatPercent,
  formatTopicTitle,
  formatWordList,
  sanitizeText,
  warnIfUnaligned,
} from "../print.js";
import { withProgress } from "../progress.js";
import { addOutputFlag, checkResultsOutput, writeResults } from "../results.js";
import { addExamples } from "../usage.js";

const DISPLAYED_TOPIC_COUNT = 3;
const DISPLAYED_WORD_COUNT = 5;

interface InferFlags {
  output?: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("give the topic proportions of new documents")
    .usage("<model> (<input...> | --text <text>) [options]")
    .argument("<model>", "a model file")
    .argument("[input...]", INPUT_HELP);
  addTextFlags(command).option("--json", "print a line of JSON for each document, with every topic").action(runInfer);
  addOutputFlag(command);
  addFlags(command, "Options", INFER_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(
    command,
    'infer news.ctm --lang de --text "Die Zinsen steigen"',
    "infer news.ctm articles.csv -o shares.csv",
  );
}

async function runInfer(modelPath: string, inputs: string[], flags: InferFlags, command: Command): Promise<void> {
  const model = await loadModel(modelPath);
  const documents = await readFilesOrText(inputs, "input files", command);
  await checkResultsOutput(flags, modelPath, documents);
  const options = pickFlags<InferOptions>(command, INFER_OPTIONS);
  const isTextOutput = !flags.json && !flags.output;
  const topics = isTextOutput ? model.topics({ top: DISPLAYED_WORD_COUNT }) : [];
  warnIfUnaligned(model);

  const { result: emptyCount } = await withProgress(
    (runOptions) => {
      const results = model.inferEach(documents, { ...options, ...runOptions });
      return writeResults(model, results, flags, (result) => formatInferred(result, topics));
    },
    // A progress bar would be interleaved with results that are printed to the terminal.
    { visible: !process.stdout.isTTY || flags.output !== undefined },
  );
  // The text output already shows each document's number of known words.
  if (emptyCount > 0 && !isTextOutput) {
    console.error(
      `Warning: ${formatCount(emptyCount, "document")} had no word that the model knows, and got the prior.`,
    );
  }
}

function formatInferred(
  { id, lang, topics: proportions, known, unknown, topic: mainTopic, dropped }: Inferred,
  topics: Topic[],
): string {
  const note = dropped ? `, ${formatPercent(dropped)} of them in dropped topics` : "";
  const heading = `${sanitizeText(id)} (${lang}): ${known} of ${formatCount(known + unknown, "word")} known${note}`;
  if (mainTopic === undefined) return heading;
  const numberWidth = String(topics.length - 1).length;
  const lines = topics
    .toSorted((a, b) => proportions[b.topic] - proportions[a.topic])
    .slice(0, DISPLAYED_TOPIC_COUNT)
    .map((topic) => {
      const number = String(topic.topic).padStart(numberWidth);
      const description = [formatTopicTitle(topic), formatWordList(topic.words[lang])].filter(Boolean).join(": ");
      return `  ${number} ${formatPaddedPercent(proportions[topic.topic])}  ${description}`;
    });
  return [heading, ...lines].join("\n");
}
