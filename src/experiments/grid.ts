// Expands the grids of a spec into cells, each with the job that computes it.
import { createOptionError } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";
import { resolveOptions } from "../core/options.js";
import { VERSION } from "../core/version.js";
import { usesWordVectors } from "../encoder/options.js";
import { COHERENCE_OPTIONS } from "../evaluation/metrics/coherence.js";
import { requireLanguageCode } from "../input/languages/codes.js";
import { usesSupervision, usesTransfer } from "../training/method.js";
import { getRecordedOptions, resolveSettings, type Settings, type TrainOptions } from "../training/options.js";
import type { Coordinates } from "./axes.js";
import { getScenarioOptions, needsMonolingual } from "./designs.js";
import type { Job, JobInputs } from "./job.js";
import { createSpecError, withKeyPath } from "./read-spec.js";
import { type CorpusSpec, type DocumentSet, type ExperimentSpec, type GridSpec, toDocumentSetSpec } from "./spec.js";
import { computeJobKey } from "./storage/formats.js";
import type { InputCache } from "./storage/input-cache.js";

export interface Cell {
  coordinates: Coordinates;
  /** The key of `job`. Cells of different grids may have the same job. */
  key: string;
  job: Job;
}

type Design = Pick<Job, "scenario" | "comparability" | "coverage">;
type GridPoint = Design & Pick<TrainOptions, "method" | "topics" | "seed">;

/** A grid point with its training options resolved. */
interface RunPlan extends Design {
  options: TrainOptions;
  /** `options`, with the defaults filled in. */
  settings: Settings;
  usesDictionary: boolean;
}

export async function expandGrids(spec: ExperimentSpec, cache: InputCache): Promise<Cell[]> {
  const cellGroups: Cell[][] = [];
  for (const [gridName, grid] of Object.entries(spec.grids)) {
    for (const corpusName of grid.corpora ?? Object.keys(spec.corpora)) {
      for (const pair of spec.corpora[corpusName].pairs) {
        const [first, second] = pair.map((lang) => requireLanguageCode(lang, `corpora.${corpusName}.pairs`));
        cellGroups.push(await expandGrid(spec, gridName, corpusName, [first, second], cache));
      }
    }
  }
  return cellGroups.flat();
}

/** Returns the cells of one grid for one language pair of one corpus. */
async function expandGrid(
  { grids, corpora, options: commonOptions, top, neverTogether, relevance }: ExperimentSpec,
  gridName: string,
  corpusName: string,
  languages: Job["languages"],
  cache: InputCache,
): Promise<Cell[]> {
  const [grid, corpus] = [grids[gridName], corpora[corpusName]];
  const keyPath = `grids.${gridName}, on ${corpusName}`;
  const gridOptions = { ...commonOptions, ...grid.options };
  const plans = await withKeyPath(keyPath, () =>
    listGridPoints(grid).map((point) => planRun(point, gridOptions, languages)),
  );
  checkCorpusSupportsGrid(corpus, grid, plans, keyPath);
  const inputs = await importInputs(corpus, languages, plans, cache, `corpora.${corpusName}`);
  const wordVectors =
    usesWordVectors(gridOptions) && plans.some(({ usesDictionary }) => usesDictionary)
      ? await withKeyPath(keyPath, () => cache.importWordVectors(gridOptions, languages))
      : undefined;
  const coherence = resolveOptions(COHERENCE_OPTIONS, { top, neverTogether, relevance });

  const cells = new Map<string, Cell>();
  for (const { options, settings, scenario, comparability, ...plan } of plans) {
    // Without a dictionary, all coverages give the same job, which runs once.
    const dictionaryKey = plan.usesDictionary ? inputs.dictionaryKey : undefined;
    const coverage = dictionaryKey === undefined ? undefined : (plan.coverage ?? 1);
    const monolingual = needsMonolingual(scenario) ? inputs.monolingual : undefined;
    const design = { scenario, comparability, coverage };
    const job: Job = {
      version: VERSION,
      languages,
      options: { ...options, ...wordVectors?.options },
      coherence,
      ...design,
      ...inputs,
      dictionaryKey,
      monolingual,
      wordVectorRevision: wordVectors?.revision,
    };
    const { method, topics, seed } = settings;
    const dataset = { grid: gridName, corpus: corpusName, languages: languages.join("-") };
    const key = computeJobKey(job);
    cells.getOrInsert(key, { coordinates: { ...dataset, ...design, method, topics, seed }, key, job });
  }
  return [...cells.values()];
}

/** Returns the Cartesian product of the axes that `grid` sets. The first axis varies slowest. */
function listGridPoints({ scenarios, methods, topics, comparability, coverage, seeds }: GridSpec): GridPoint[] {
  const axes = { scenario: scenarios, method: methods, topics, comparability, coverage, seed: seeds };
  const pointCount = Object.values(axes).reduce((product, values) => product * (values?.length ?? 1), 1);
  checkLimit("runs", pointCount, "too many combinations");
  let points: GridPoint[] = [{}];
  for (const [axis, values] of Object.entries(axes)) {
    if (values) points = points.flatMap((point) => values.map((value) => ({ ...point, [axis]: value })));
  }
  return points;
}

function planRun(point: GridPoint, gridOptions: TrainOptions, languages: Job["languages"]): RunPlan {
  const { scenario, comparability, coverage, ...pointOptions } = point;
  const options = { ...(scenario && getScenarioOptions(scenario, languages[0])), ...gridOptions, ...pointOptions };
  const settings = resolveSettings(options);
  // The summary records the source of word vectors apart from the options.
  const recordedNames = [...Object.keys(getRecordedOptions(settings)), "encoder", "wordVectors"];
  const unrecordedName = Object.keys(options).find((name) => !recordedNames.includes(name));
  if (unrecordedName) {
    throw createOptionError(
      `"${unrecordedName}" is not allowed in "options", since a model does not record it. Remove it.`,
    );
  }
  if (typeof settings.encoder === "object") {
    throw createOptionError('"encoder" must be true, or a model\'s name or directory, since a job is stored as JSON.');
  }
  const selectedLangs = settings.languages?.map((name) => requireLanguageCode(name, 'The option "languages"'));
  const omittedLang = selectedLangs && languages.find((lang) => !selectedLangs.includes(lang));
  if (omittedLang) {
    throw createOptionError(`"languages" omits "${omittedLang}". Remove it: "pairs" selects the languages of a run.`);
  }
  if (settings.method !== "blsa") options.analyze ??= true;
  const usesDictionary = settings.method === "auto" || usesSupervision(settings.method, "words");
  return { scenario, comparability, coverage, options, settings, usesDictionary };
}

function checkCorpusSupportsGrid(corpus: CorpusSpec, grid: GridSpec, plans: RunPlan[], keyPath: string): void {
  const createError = (feature: string, requirement: string) =>
    createSpecError(keyPath, `${feature} needs the corpus to have ${requirement}.`);
  const isLinked = (set?: DocumentSet) => set && toDocumentSetSpec(set).linked !== false;

  if (!corpus.dictionary) {
    const plan = plans.find(
      ({ settings }) => usesTransfer(settings.method, "voclink") && !settings.alikeWords && !usesWordVectors(settings),
    );
    if (plan || grid.coverage) throw createError(plan?.settings.method ?? "coverage", 'a "dictionary"');
  }
  if (grid.comparability && !isLinked(corpus.training)) throw createError("comparability", 'a linked "training" set');
  if (grid.scenarios && !(isLinked(corpus.training) && isLinked(corpus.test))) {
    throw createError("a scenario", 'linked "training" and "test" sets');
  }
  const scenario = grid.scenarios?.find(needsMonolingual);
  if (scenario && !corpus.monolingual) throw createError(`scenario ${scenario}`, 'a "monolingual" set');
}

/** Imports into `cache` the parts of `corpus` that any of `plans` needs. */
async function importInputs(
  corpus: CorpusSpec,
  languages: Job["languages"],
  plans: RunPlan[],
  cache: InputCache,
  keyPath: string,
): Promise<JobInputs> {
  // The options that select the text version are the same for all runs of a grid.
  const textVersion = cache.selectTextVersion(plans[0].settings);
  const { checkLanguage } = plans[0].options;
  const importSet = (key: string, set: DocumentSet, onlyLang?: string) =>
    withKeyPath(`${keyPath}.${key}`, () =>
      cache.importDocumentSet({ checkLanguage, ...toDocumentSetSpec(set) }, languages, textVersion, onlyLang),
    );
  const { monolingual, dictionary, dictionaryEncoding: encoding, dictionaryFormat } = corpus;

  const training = await importSet("training", corpus.training);
  const reference = corpus.reference ? await importSet("reference", corpus.reference) : undefined;
  const test = corpus.test ? await importSet("test", corpus.test) : undefined;
  const inputs: JobInputs = { training, reference, test, classification: {} };
  if (monolingual && plans.some(({ scenario }) => needsMonolingual(scenario))) {
    inputs.monolingual = await importSet("monolingual", { linked: false, ...toDocumentSetSpec(monolingual) });
  }
  for (const [name, task] of Object.entries(corpus.classification ?? {})) {
    const train = await importSet(`classification.${name}.train`, task.train, languages[0]);
    const test = await importSet(`classification.${name}.test`, task.test, languages[1]);
    // Unlike an assignment, a computed key is safe for the name "__proto__".
    inputs.classification = { ...inputs.classification, [name]: { train, test, multiLabel: task.multiLabel } };
  }
  if (dictionary && plans.some(({ usesDictionary }) => usesDictionary)) {
    inputs.dictionaryKey = await withKeyPath(`${keyPath}.dictionary`, () =>
      cache.importDictionary(dictionary, languages, { encoding, dictionaryFormat }),
    );
  }
  if (test && plans.some(({ scenario }) => scenario)) {
    inputs.languageModelKey = await withKeyPath(keyPath, () =>
      cache.buildLanguageModel(training, test, languages, textVersion),
    );
  }
  return inputs;
}
