import type { Command } from "commander";
import { compareTopics } from "../../api/evaluation.js";
import { loadModel } from "../../api/model.js";
import { COMPARE_OPTIONS, type CompareOptions } from "../../evaluation/compare.js";
import { type Comparison, WORD_SETS, type WordSets } from "../../evaluation/matching.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import { formatTopicLabel } from "../../model/topic-names.js";
import { addFlags, pickFlags } from "../flags.js";
import { readInputs } from "../inputs.js";
import { formatPercent, print, sanitizeText } from "../print.js";
import { withProgress } from "../progress.js";
import { addExamples } from "../usage.js";

const SET_LABELS: WordSets<string> = { shared: "both", onlyFirst: "first", onlySecond: "second" };

export function defineCommand(command: Command): void {
  command
    .description("match the topics of two models, and show how they differ")
    .argument("<first>", "a model file")
    .argument("<second>", "another model file")
    .argument("[input...]", "the training documents, for the words' corpus entropy")
    .option("--json", "print the result as JSON")
    .action(runCompare);
  addFlags(command, "Options", COMPARE_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(command, "compare first.ctm second.ctm");
}

async function runCompare(
  firstPath: string,
  secondPath: string,
  inputs: string[],
  { json }: { json?: boolean },
  command: Command,
): Promise<void> {
  const [first, second] = await Promise.all([loadModel(firstPath), loadModel(secondPath)]);
  const documents = inputs.length > 0 ? await readInputs(inputs, command) : undefined;
  const options = { ...pickFlags<CompareOptions>(command, COMPARE_OPTIONS), documents };
  const { result } = await withProgress((runOptions) => compareTopics(first, second, { ...options, ...runOptions }));
  if (json) return print(JSON.stringify(result));
  for (const line of formatComparison(result)) await print(sanitizeText(line));
}

function formatComparison({ overlap, matches, entropy = {} }: Comparison): string[] {
  return [
    ...matches.flatMap((match) => [...formatMatch(match), ""]),
    `Matched topics share ${formatPercent(overlap)} of their words.`,
    ...Object.entries(entropy).map(([lang, means]) => `Corpus entropy in ${lang}: ${formatEntropies(means)}`),
  ];
}

function formatMatch({
  first,
  second,
  firstName,
  secondName,
  overlap,
  words,
}: Comparison["matches"][number]): string[] {
  const wordLines = Object.entries(words).flatMap(([lang, sets]) =>
    WORD_SETS.filter((set) => sets[set].length > 0).map(
      (set) => `  ${lang}  ${SET_LABELS[set].padEnd(6)}  ${sets[set].join(", ")}`,
    ),
  );
  const topics = `${formatTopicLabel(first, firstName)} and ${formatTopicLabel(second, secondName)}`;
  return [`Topics ${topics} share ${formatPercent(overlap)}`, ...wordLines];
}

function formatEntropies(means: Partial<WordSets<number>>): string {
  const parts = WORD_SETS.flatMap((set) =>
    means[set] === undefined ? [] : `${SET_LABELS[set]} ${means[set].toFixed(2)}`,
  );
  return parts.join(", ");
}
