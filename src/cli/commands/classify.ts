import type { Command } from "commander";
import { loadModel, type Model } from "../../api/model.js";
import { createOptionError } from "../../core/errors.js";
import type { Corpus } from "../../input/corpus/corpus.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import type { Classified, Classifier } from "../../tasks/classification/classifier.js";
import { CLASSIFIER_OPTIONS, type ClassifierOptions } from "../../tasks/classification/fit.js";
import { listWarnings } from "../../tasks/classification/summary.js";
import { formatClassifierSummary } from "../classifier-summary.js";
import { addFlags, INPUT_HELP, pickFlags } from "../flags.js";
import { readInputs } from "../inputs.js";
import { reserveOutputs } from "../outputs.js";
import { sanitizeText, warnIfUnverified } from "../print.js";
import { withProgress } from "../progress.js";
import { addOutputFlag, checkResultsOutput, writeResults } from "../results.js";
import { addExamples } from "../usage.js";

interface ClassifyFlags {
  train?: string[];
  classifier?: string;
  predict?: string[];
  save?: string;
  adapt?: boolean;
  output?: string;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("learn labels in some languages, and predict them in others")
    .usage("<model> --train <input...> --predict <input...> [options]")
    .argument("<model>", "a model file")
    .option("--train <input...>", `documents with labels: ${INPUT_HELP}`)
    .option("--classifier <file>", "a saved classifier, instead of --train")
    .option("--predict <input...>", "documents to label")
    .option("--save <file>", "write the classifier to a file")
    .option("--json", "print a line of JSON for each document")
    .action(runClassify);
  addOutputFlag(command);
  addFlags(command, "Options", CLASSIFIER_OPTIONS);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(
    command,
    "classify news.ctm --train en.jsonl --predict de.jsonl",
    "classify news.ctm --train en.jsonl --save news.ctc",
    "classify news.ctm --classifier news.ctc --predict zh.jsonl",
  );
}

async function runClassify(modelPath: string, flags: ClassifyFlags, command: Command): Promise<void> {
  checkFlagCombination(flags);
  const model = await loadModel(modelPath);
  warnIfUnverified(model);
  const examples = flags.train && (await readInputs(flags.train, command));
  const documents = flags.predict && (await readInputs(flags.predict, command, examples !== undefined));
  await reserveOutputs([flags.save, flags.output], [modelPath, examples, documents, flags.classifier]);
  await checkResultsOutput(flags);

  const options = pickFlags<ClassifierOptions>(command, CLASSIFIER_OPTIONS);
  if (!examples && (options.features ?? options.cost ?? options.multiLabel ?? options.balance) !== undefined) {
    throw createOptionError(
      "--features, --cost, --multi-label and --balance require --train. A saved classifier has its own.",
    );
  }
  const classifier = examples
    ? await trainClassifier(model, examples, { ...options, adaptTo: documents })
    : await model.loadClassifier(String(flags.classifier));
  console.error(formatClassifierSummary(classifier.summary, Boolean(examples && documents)));
  if (flags.save) await classifier.save(flags.save);

  const classifiedLanguages = new Set<string>();
  async function* recordLanguages(predictions: AsyncIterable<Classified>): AsyncGenerator<Classified> {
    for await (const prediction of predictions) {
      classifiedLanguages.add(prediction.lang);
      yield prediction;
    }
  }
  await withProgress(
    (runOptions) => {
      const predictions = classifier.classifyEach(documents ?? [], { threads: options.threads, ...runOptions });
      return writeResults(model, recordLanguages(predictions), flags, formatPrediction);
    },
    { visible: !process.stdout.isTTY || flags.output !== undefined },
  );
  for (const warning of listWarnings(classifier.summary, documents && classifiedLanguages)) {
    console.error(`Warning: ${sanitizeText(warning)}`);
  }
}

function checkFlagCombination({ train, classifier, predict, save, output, adapt }: ClassifyFlags): void {
  if (Boolean(train) === Boolean(classifier) || !(predict || save)) {
    throw createOptionError("Give either --train or --classifier, and at least one of --predict and --save.");
  }
  if (output && !predict)
    throw createOptionError("-o writes the labels of --predict. To write the classifier, use --save.");
  if (adapt && !(train && predict)) throw createOptionError("--adapt requires --train and --predict.");
}

async function trainClassifier(model: Model, examples: Corpus, options: ClassifierOptions): Promise<Classifier> {
  return (await withProgress((runOptions) => model.classifier(examples, { ...options, ...runOptions }))).result;
}

function formatPrediction({ id, lang, labels }: Classified): string {
  return sanitizeText(
    `${id} (${lang}): ${labels.length > 0 ? labels.join(", ") : "no word is known to the classifier"}`,
  );
}
