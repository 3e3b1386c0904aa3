import type { Command } from "commander";
import { loadModel } from "../../api/model.js";
import { createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { READ_OPTIONS } from "../../input/corpus/options.js";
import {
  createCurvesTable,
  createEffectsTable,
  listCurveRecords,
  listEffectRecords,
} from "../../output/export/effects-tables.js";
import { inferTableFormat, writeTable } from "../../output/export/write-table.js";
import { formatShortList } from "../../tasks/analysis/effects/messages.js";
import { EFFECTS_OPTIONS, type EffectsOptions } from "../../tasks/analysis/effects/options.js";
import type { Effects, EffectTerm } from "../../tasks/analysis/effects/result.js";
import { formatBiasTreatment } from "../../tasks/analysis/group-estimator.js";
import {
  formatTopicHeading,
  HEADING_WORD_COUNT,
  warnOfExcludedDocuments,
  warnOfIncomparableTopics,
} from "../analysis.js";
import { formatEffectsHeader, formatEffectsTable } from "../effects-text.js";
import { addFigureFlags, createFigureWriter, isFigurePath } from "../figures.js";
import { addFlags, INPUT_HELP, pickFlags } from "../flags.js";
import { readInputs } from "../inputs.js";
import { reserveOutputs } from "../outputs.js";
import { print, printOutputPath, sanitizeText, warnIfUnverified } from "../print.js";
import { withProgress } from "../progress.js";
import { addExamples } from "../usage.js";

interface EffectsFlags {
  output?: string;
  json?: boolean;
  curves?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .description("regress each topic's share on columns such as party and date")
    .argument("<model>", "a model file")
    .argument("<input...>", INPUT_HELP)
    .option("-o, --output <file>", "write a .csv, .jsonl or .parquet table of topics and terms, or an .svg figure")
    .option("--json", "print a line of JSON for each topic and term")
    .option("--curves", "put the fitted shares along each number or date in the table or JSON, in place of the terms")
    .action(runEffects);
  addFlags(command, "Options", EFFECTS_OPTIONS);
  addFigureFlags(command);
  addFlags(command, "Input", READ_OPTIONS);
  addExamples(
    command,
    "effects news.ctm articles.csv --covariates outlet,date",
    'effects news.ctm articles.csv --covariates "outlet*s(date)" -o trends.svg',
    "effects speeches.ctm speeches.csv --covariates party --reference party=SPD --cluster speaker",
  );
}

async function runEffects(
  modelPath: string,
  inputs: string[],
  { output, json, curves }: EffectsFlags,
  command: Command,
): Promise<void> {
  if (curves && !output && !json) throw createOptionError("The option --curves requires --json or --output.");
  const corpus = await readInputs(inputs, command);
  const format = output && !isFigurePath(output) && inferTableFormat(output);
  await reserveOutputs([output], [modelPath, corpus]);
  const model = await loadModel(modelPath);
  const writeFigure = createFigureWriter(command, model);
  const options = pickFlags<EffectsOptions>(command, EFFECTS_OPTIONS);
  const { result } = await withProgress((runOptions) => model.effects(corpus, { ...options, ...runOptions }));
  if (curves && result.curves.length === 0) {
    throw createOptionError(`The option --curves requires a number or a date in ${formatOption("covariates")}.`);
  }

  warnIfUnverified(model, result.languages);
  warnOfExcludedDocuments(
    result.leftOut,
    result.cluster ? "a covariate or the cluster" : "a covariate",
    options.languages,
  );
  warnOfSingleClusters(result);
  warnOfLanguageConfounding(result);
  if (output) {
    if (format) await writeTable(output, format, (curves ? createCurvesTable : createEffectsTable)(result));
    await writeFigure?.(result);
    return printOutputPath(output, json);
  }
  if (json) {
    for (const record of (curves ? listCurveRecords : listEffectRecords)(result)) await print(JSON.stringify(record));
    return;
  }
  await print(formatEffectsHeader(result));
  const effectsByTopic = Object.groupBy(result.effects, ({ topic }) => topic);
  for (const topic of model.topics({ top: HEADING_WORD_COUNT })) {
    await print(formatTopicHeading(topic, result.languages));
    await print(formatEffectsTable(result.terms, effectsByTopic[topic.topic] ?? []));
  }
}

function formatTermNames(terms: EffectTerm[]): string {
  return sanitizeText(formatShortList(terms.map(({ term }) => term)));
}

function warnOfSingleClusters({ terms, cluster }: Effects): void {
  const affected = terms.filter(({ singleCluster }) => singleCluster);
  if (affected.length === 0) return;
  const unit = cluster ? "cluster" : "document";
  console.error(`Warning: no interval for ${formatTermNames(affected)}: the estimate rests on a single ${unit}.`);
}

function warnOfLanguageConfounding({ terms, effects, languageBias }: Effects): void {
  if (!languageBias) return;
  const names = formatTermNames(terms.filter(({ confoundedWithLanguage }) => confoundedWithLanguage));
  console.error(
    `Warning: ${names} cannot be told from language, so ${formatBiasTreatment(languageBias, "intervals")}.`,
  );
  const topics = new Set(effects.filter(({ comparable }) => comparable === false).map(({ topic }) => topic));
  warnOfIncomparableTopics([...topics], "those terms have no interval there");
}
