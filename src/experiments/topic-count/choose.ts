// Trains and scores each candidate number of topics with several seeds.
import { rejectOnAbort, throwIfAborted } from "../../core/cancellation.js";
import { createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { listPairs } from "../../core/math/groups.js";
import { computeMeanAndStdDev, mean } from "../../core/math/statistics.js";
import { integer, listOf, number, resolveOptions, withDefault } from "../../core/options.js";
import type { Warning } from "../../core/warnings.js";
import { memoizeEncoder } from "../../encoder/custom-encoder.js";
import { computeStability } from "../../evaluation/matching.js";
import { countDocuments, type Subset, tokenizeSubsets } from "../../evaluation/subset.js";
import type { Documents } from "../../input/corpus/document.js";
import { type DocumentLink, parseDocumentLink } from "../../input/resources/document-links.js";
import { checkOutputs } from "../../io/output/write.js";
import { MALLET_OUTPUT_OPTIONS, type MalletOutputs } from "../../mallet/outputs.js";
import { resolveTextVersion } from "../../model/text-rules.js";
import { listModelWarnings } from "../../model/warnings.js";
import {
  listTrainingInputs,
  MODEL_OPTIONS,
  resolveSettings,
  TRAIN_OPTIONS,
  type TrainOptions,
} from "../../training/options.js";
import type { TrainingPlan } from "../../training/plan.js";
import { findRepeats } from "../../training/preprocessing/repeats.js";
import type { PlanSettings } from "../../training/supervision/embedding-plan.js";
import { createPlan, fitPlan } from "../../training/train.js";
import { createRunCounter, mapConcurrently } from "../execution/local.js";
import { createPretokenizedCorpus } from "../execution/train.js";
import { recommendTopicCount, type TopicsCandidate, type TopicsRecommendation } from "./recommend.js";
import { scoreModel } from "./score.js";
import { splitDistinctDocuments } from "./split.js";

/** The options of `chooseTopics`. Those of `train` apply to every run. */
export interface ChooseTopicsOptions extends Omit<TrainOptions, "topics" | "checkpoint" | keyof MalletOutputs> {
  /** The numbers of topics to try, at least two. Default 5, 10, 20, 40 and 80, less those too small for `seedWords`. */
  candidates?: readonly number[];
  /** The number of runs for each candidate, with consecutive seeds from `seed`. Default 3. */
  seeds?: number;
  /** The fraction of the documents that are held out for scoring. Default 0.2. */
  holdOut?: number;
}

/** The result of `chooseTopics`. */
export interface TopicsChoice extends TopicsRecommendation {
  /** The coherence metric that was used. It is `npmi` unless ids link at least half of a language's held-out documents. */
  coherence: "cnpmi" | "npmi";
  /** The scores of each candidate, in ascending order of `topics`. */
  candidates: TopicsCandidate[];
  /** The numbers of documents that were trained on and held out. */
  documents: { training: number; heldOut: number };
}

export const CHOICE_OPTIONS = {
  candidates: withDefault([5, 10, 20, 40, 80], listOf("the numbers of topics to try", MODEL_OPTIONS.topics)),
  seeds: withDefault(3, integer("runs for each candidate, which show how stable it is", 2, 100)),
  holdOut: withDefault(0.2, number("the fraction of the documents to score on", 0.01, 0.9)),
};

const SINGLE_RUN_OPTIONS = ["topics", "checkpoint", ...Object.keys(MALLET_OUTPUT_OPTIONS)];

type ChoiceSettings = Required<Pick<ChooseTopicsOptions, keyof typeof CHOICE_OPTIONS>> & { minTopicCount: number };

export async function chooseTopicCount(documents: Documents, options: ChooseTopicsOptions): Promise<TopicsChoice> {
  const settings = resolveOptions({ ...TRAIN_OPTIONS, ...CHOICE_OPTIONS }, options);
  const singleRunOption = Object.entries(options).find(
    ([name, value]) => SINGLE_RUN_OPTIONS.includes(name) && value !== undefined,
  );
  if (singleRunOption) {
    const hint = `Give the numbers of topics as ${formatOption("candidates")}.`;
    throw createOptionError(`The option ${formatOption(singleRunOption[0])} applies only to a single run. ${hint}`);
  }
  const { candidates: userCandidates, seeds, holdOut, ...trainOptions } = options;
  const seedTopicCount = new Set(settings.seedWords?.map(({ name }) => name)).size;
  const candidates = userCandidates ?? settings.candidates.filter((topics) => topics >= seedTopicCount);
  if (candidates.length < 2) {
    throw createOptionError(`The option ${formatOption("candidates")} needs at least two numbers to choose from.`);
  }
  if (Math.min(...candidates) < seedTopicCount) {
    throw createOptionError(
      `The option ${formatOption("candidates")} has ${Math.min(...candidates)}, expected at least ${seedTopicCount}, the number of topics in ${formatOption("seedWords")}.`,
    );
  }
  throwIfAborted(resolveSettings(trainOptions).signal);
  const minTopicCount = Math.max(2, seedTopicCount);
  const choiceSettings = { ...settings, candidates: candidates.toSorted((a, b) => a - b), minTopicCount };
  return rejectOnAbort(options.signal, compareCandidates(documents, choiceSettings, trainOptions));
}

async function compareCandidates(
  documents: Documents,
  { candidates, seeds: seedCount, holdOut, minTopicCount }: ChoiceSettings,
  { onProgress, onNotice, ...options }: TrainOptions,
): Promise<TopicsChoice> {
  await checkOutputs([options.saveDictionary], listTrainingInputs(documents, options));
  const { threads, signal, links, languages, checkLanguage, seed: firstSeed = 1 } = options;
  const inputWarnings: Warning[] = [];
  const warn = (warning: Warning) => inputWarnings.push(warning);
  const tokenizeOptions = {
    threads,
    signal,
    onProgress,
    links,
    languages,
    checkLanguage,
    warn,
    textVersion: resolveTextVersion(options),
  };
  const representativesByLang = new Map<string, Int32Array | undefined>();
  const subsets = await tokenizeSubsets(documents, tokenizeOptions, async (language) => {
    // A duplicate of a training document is not held out, even if training counts every copy.
    const repeats = await findRepeats(language, { ...options, keepDuplicates: undefined });
    representativesByLang.set(language.lang, repeats?.representatives);
  });
  const { training, heldOut } = splitDistinctDocuments(subsets, holdOut, representativesByLang);
  const plan = await planRuns(subsets, training, { ...options, topics: candidates.at(-1) }, { onProgress, onNotice });
  plan.warnings.unshift(...inputWarnings);

  const runs = candidates.flatMap((topics) =>
    Array.from({ length: seedCount }, (_, index) => ({ topics, seed: firstSeed + index })),
  );
  const countRun = createRunCounter(runs.length, onProgress);
  const runScores = await mapConcurrently(runs, options, async (run, index) => {
    // Every run would give the same notices, so only the first reports them.
    const runOptions = { ...options, ...run, ...(index === 0 && { onNotice }) };
    // Training frees the buffers of its plan, so each run gets a copy.
    const model = await fitPlan(structuredClone(plan), resolveSettings(runOptions), runOptions);
    const scores = await scoreModel(model, heldOut, { threads, signal });
    countRun();
    // The warnings about one candidate's topics do not apply to the choice.
    const warnings = new Set(model.summary.warnings).difference(new Set(listModelWarnings(model)));
    return { topics: run.topics, warnings, ...scores };
  });

  const results = [...Map.groupBy(runScores, ({ topics }) => topics)].map(([topics, scores]) => ({
    topics,
    coherence: computeMeanAndStdDev(scores.map(({ coherence }) => coherence)),
    perplexity: computeMeanAndStdDev(scores.map(({ perplexity }) => perplexity)),
    stability: mean(listPairs(scores).map(([first, second]) => computeStability(first.profile, second.profile))),
  }));
  const recommendation = recommendTopicCount(results, seedCount, minTopicCount);
  return {
    ...recommendation,
    warnings: [...runScores[0].warnings, ...recommendation.warnings],
    coherence: runScores[0].coherenceMetric,
    candidates: results,
    documents: { training: countDocuments(training), heldOut: countDocuments(heldOut) },
  };
}

/**
 * Resolves to the plan that all runs share. Its documents and supervision are those of `training`. Its errors,
 * warnings, method and aligned groups are those of the whole `corpus`, so that they equal what `train` will give.
 */
async function planRuns(
  corpus: Subset[],
  training: Subset[],
  options: TrainOptions,
  callbacks: Pick<TrainOptions, "onProgress" | "onNotice">,
): Promise<TrainingPlan> {
  const encoder = typeof options.encoder === "object" ? memoizeEncoder(options.encoder) : options.encoder;
  const fullPlan = await planSubsets(corpus, resolveSettings({ ...options, ...callbacks, encoder }));
  const { method, reason, aligned, unverified, warnings, languages, languagePairs } = fullPlan;
  const documentLinks = options.documentLinks && selectTrainingLinks(options.documentLinks, training);
  const plan = await planSubsets(training, {
    ...resolveSettings({
      ...options,
      method,
      encoder,
      documentLinks,
      saveDictionary: undefined,
      verifyAlignment: false,
    }),
    embeddedLangs: languagePairs.flatMap(({ first, second, embedding }) =>
      embedding ? [[languages[first].lang, languages[second].lang]] : [],
    ),
  });
  return { ...plan, reason, aligned, unverified, warnings };
}

/** The plan is plain data. It lacks the inputs of the surface-form lexicons, which only language model adaptation needs. */
async function planSubsets(subsets: Subset[], settings: PlanSettings): Promise<TrainingPlan> {
  const plan = await createPlan(createPretokenizedCorpus(subsets), settings);
  for (const { surfaceFormCorpus } of plan.languages) surfaceFormCorpus?.dispose();
  return {
    ...plan,
    languages: plan.languages.map(({ surfaceFormCorpus, ...language }) => language),
    languagePairs: plan.languagePairs.map(({ trainingLinks, ...pair }) => pair),
  };
}

/** Drops the links to documents that are not in `training`. Links in other languages are left for training to report. */
function selectTrainingLinks(links: readonly DocumentLink[], training: Subset[]): DocumentLink[] {
  const idsByLang = new Map(training.map(({ lang, documents }) => [lang, new Set(documents.map(({ id }) => id))]));
  const isKept = (lang: string, id: string) => idsByLang.get(lang)?.has(id) ?? true;
  return links
    .map((link, index) => parseDocumentLink(link, { kind: "Link", index: index + 1 }))
    .filter((link) => isKept(link.sourceLang, link.sourceId) && isKept(link.targetLang, link.targetId));
}
