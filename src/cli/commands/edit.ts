import type { Command } from "commander";
import { loadModel, type Model } from "../../api/model.js";
import { formatCount } from "../../core/format.js";
import { EDIT_OPTIONS } from "../../model/edit-options.js";
import type { TopicEdit } from "../../model/summary.js";
import { addFlags, pickFlags } from "../flags.js";
import { reserveOutputs } from "../outputs.js";
import { formatTopicTitle, formatWordList, print, sanitizeText } from "../print.js";
import { addExamples } from "../usage.js";

const DISPLAYED_WORD_COUNT = 5;

interface EditFlags {
  output: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("merge topics and drop junk ones, giving a new model")
    .usage("<model> [--merge <list>]... [--drop <list>]... -o <model>")
    .argument("<model>", "a model file")
    .requiredOption("-o, --output <model>", "the new model file")
    .option("--json", "print the mapping from old topic numbers to new ones as JSON")
    .action(runEdit);
  addFlags(command, "Options", EDIT_OPTIONS);
  addExamples(command, "edit news.ctm --merge 2,5 --drop 7 -o edited.ctm");
}

async function runEdit(modelPath: string, { output, json }: EditFlags, command: Command): Promise<void> {
  await reserveOutputs([output], [modelPath]);
  const model = await loadModel(modelPath);
  const edited = model.edit(pickFlags(command, EDIT_OPTIONS));
  await edited.save(output);
  const { topics, edits = [] } = edited.summary;
  const edit = edits[edits.length - 1];
  if (json) return print(JSON.stringify({ output, topics, ...edit }));
  for (const line of formatMapping(model, edit)) await print(line);
  await print(`Saved ${sanitizeText(output)} with ${formatCount(topics, "topic")}.`);
}

/** Returns a table with a line for each topic of `model`, which is the model before the edit. */
function formatMapping(model: Model, { merge, mapping }: TopicEdit): string[] {
  const mergedTopics = new Set(merge.flat());
  const formatLine = (oldNumber: string, newNumber: string, change: string, description: string) =>
    `${oldNumber.padStart(4)} ${newNumber.padStart(4)}  ${change.padEnd("dropped".length)}  ${description}`.trimEnd();
  const lines = model.topics({ top: DISPLAYED_WORD_COUNT }).map(({ topic, name, words }) => {
    const change = mapping[topic] === null ? "dropped" : mergedTopics.has(topic) ? "merged" : "";
    const topWords = Object.values(words).find((list) => list.length > 0) ?? [];
    const description = formatTopicTitle({ topic, name }) || formatWordList(topWords);
    return formatLine(String(topic), String(mapping[topic] ?? "-"), change, description);
  });
  return [formatLine("old", "new", "", ""), ...lines];
}
