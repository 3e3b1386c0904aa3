import type { Command } from "commander";
import { loadModel } from "../../api/model.js";
import { createOptionError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { readTopicNames } from "../../input/resources/topic-names.js";
import { FILE_OPTIONS } from "../../io/readers/text.js";
import { addFlags, pickFlags } from "../flags.js";
import { reserveOutputs } from "../outputs.js";
import { printTopics } from "../print.js";
import { addExamples } from "../usage.js";

const DISPLAYED_WORD_COUNT = 7;

interface NameFlags {
  fromFile?: string;
  output?: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("name topics; the names then appear in every output")
    .argument("<model>", "a model file")
    .argument("[names...]", 'such as 3=Economy "7=Film and TV"; 3= removes a name')
    .option("--from-file <file>", "a table with the columns topic and name, such as export --table topics writes")
    .option("-o, --output <model>", "save to another file, and leave the model as it is")
    .option("--json", "print a line of JSON for each topic changed")
    .action(runName);
  addFlags(command, "Options", FILE_OPTIONS);
  addExamples(command, 'name news.ctm 3=Economy "7=Film and TV"', "name news.ctm --from-file topics.csv");
}

async function runName(modelPath: string, assignments: string[], flags: NameFlags, command: Command): Promise<void> {
  const { fromFile, output = modelPath, json = false } = flags;
  if (assignments.length === 0 && !fromFile) {
    throw createOptionError("Give names such as 3=Economy, or a table of them with --from-file.");
  }
  await reserveOutputs([output], [fromFile]);
  const names = {
    ...(fromFile && (await readTopicNames(fromFile, pickFlags(command, FILE_OPTIONS)))),
    ...Object.fromEntries(assignments.map(parseAssignment)),
  };
  const model = (await loadModel(modelPath)).named(names);
  await model.save(output);
  const renamedTopics = model.topics({ top: DISPLAYED_WORD_COUNT }).filter(({ topic }) => topic in names);
  await printTopics(model, renamedTopics, json);
}

function parseAssignment(assignment: string): [topic: number, name: string] {
  const [, topic, name] = /^(\d+)=(.*)$/s.exec(assignment) ?? [];
  if (!topic) throw createOptionError(`Expected a name like 3=Economy, not ${formatValue(assignment)}.`);
  return [Number(topic), name];
}
