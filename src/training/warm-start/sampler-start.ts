// The counts, priors and number of sweeps with which the sampler continues from an init model.
// crates/topics/src/gibbs/warm_start.rs describes how it uses them.
import { type CsrMatrix, type Estimate, loadBinding, type WarmStart } from "../../core/binding.js";
import { areInSameGroup } from "../../core/math/groups.js";
import {
  CooMatrixBuilder,
  getRowCount,
  mergeMatrices,
  remapMatrix,
  scaleAndRoundRows,
  sumColumns,
  transposeMatrix,
} from "../../core/math/sparse.js";
import { findMax } from "../../core/math/statistics.js";
import type { ModelData } from "../../model/data.js";
import { listIds, mapWordIds } from "../../model/word-ids.js";
import { summarizeLanguage, type TrainingLanguage } from "../encoded-corpus.js";
import { usesTransfer } from "../method.js";
import type { Settings, TrainOptions } from "../options.js";
import type { TrainingPlan } from "../plan.js";
import { restoreAlpha } from "./dropped-topics.js";
import { createMismatchError, type InitLanguage } from "./init-language.js";

/** More sweeps gain little when a tenth of the tokens are new. `npm run bench -- warm-start DATA tuning` compares. */
const MIN_SWEEPS = 30;
/** The number of sweeps is proportional to the largest fraction of a language's tokens that are new, up to this. */
const MAX_SWEEPS = 300;
const ANCHOR_WEIGHT = 2;
const ANCHOR_SWEEP_FRACTION = 0.2;
/** The weight of the init model in the result of a run of `MIN_SWEEPS`, whose own samples are strongly correlated. */
const INIT_MODEL_WEIGHT = 0.5;
/** The top words of a topic with few tokens are mostly sampling noise, so it gets a prior of this many tokens. */
const PRIOR_TOKEN_COUNT = 3000;
/** A topic gets no prior if it would be less than this multiple of its counts. */
const MIN_PRIOR_WEIGHT = 0.5;
/** An anchor count plus the word's own count must be exact in single precision. */
const MAX_ANCHOR_COUNT = 2 ** 22;

/** The start of the sampler, and what it changes in the rest of the run. */
export interface SamplerStart {
  /** The settings of the run, with the default number of sweeps, and the dropped topics counted in `topics`. */
  settings: Settings;
  warmStart: WarmStart;
  /** For each language, the pseudo-counts that keep small topics on their words for the whole run. */
  pseudoCounts: CsrMatrix[];
  /** Returns `estimate` averaged with the init model, which holds earlier samples of nearly the same posterior. */
  averageEstimate(estimate: Estimate): Estimate;
}

export function planSamplerStart(
  plan: TrainingPlan,
  initModel: ModelData,
  settings: Settings,
  userOptions: TrainOptions,
): SamplerStart {
  const inits = listContinuedLanguages(plan, initModel);
  const iterations = userOptions.iterations ?? chooseSweepCount(plan.languages, inits);
  const alpha = restoreAlpha(initModel);
  const initCounts = plan.languages.map(({ words }, index) => {
    const init = inits[index];
    if (!init) return new CooMatrixBuilder().toCsr(words.length);
    return remapMatrix(init.counts, mapWordIds(init.data.words, words), listIds(alpha.length), words.length);
  });

  // The priors of bilingual LSA do not suit the sampler, and beta has another meaning with VOCLINK.
  const { method } = initModel.summary;
  const keepsAlpha = method !== "blsa" && userOptions.alpha === undefined;
  const hasSameWordPrior =
    method !== "blsa" && usesTransfer(method, "voclink") === usesTransfer(plan.method, "voclink");
  const keepsBeta = hasSameWordPrior && userOptions.beta === undefined;
  const warmStart = {
    alpha: keepsAlpha ? alpha : alpha.map(() => settings.alpha),
    beta: inits.map((init) => (init && keepsBeta ? init.data.beta : settings.beta)),
    anchorCounts: initCounts.map(toAnchorCounts),
    anchorSweepCount: Math.ceil(ANCHOR_SWEEP_FRACTION * iterations),
    carriedCounts: plan.languages.map(({ init, words }) => mergeMatrices([init?.absent?.counts], words.length, "sum")),
  };

  // A longer run has enough independent samples of its own. Carried counts already are the init model's.
  const weight = settings.samples > 1 ? INIT_MODEL_WEIGHT * Math.min(1, MIN_SWEEPS / iterations) : 0;
  const averageCounts = (counts: CsrMatrix, index: number) =>
    inits[index]?.absent ? counts : loadBinding().averageCounts(counts, initCounts[index], weight);
  return {
    settings: { ...settings, iterations, topics: alpha.length },
    warmStart,
    pseudoCounts: initCounts.map((counts) => toPseudoCounts(counts, alpha.length)),
    averageEstimate: (estimate) => ({ ...estimate, counts: estimate.counts.map(averageCounts) }),
  };
}

function chooseSweepCount(languages: TrainingLanguage[], inits: (InitLanguage | undefined)[]): number {
  const newFractions = inits.map((init, index) =>
    init ? 1 - init.summary.tokens / summarizeLanguage(languages[index]).tokens : 1,
  );
  return Math.max(MIN_SWEEPS, 10 * Math.round((MAX_SWEEPS * Math.max(...newFractions)) / 10));
}

function toPseudoCounts(counts: CsrMatrix, topicCount: number): CsrMatrix {
  const weights = sumColumns(counts, topicCount)
    .map((total) => PRIOR_TOKEN_COUNT / Math.max(1, total))
    .map((weight) => (weight >= MIN_PRIOR_WEIGHT ? weight : 0));
  return transposeMatrix(scaleAndRoundRows(transposeMatrix(counts, topicCount), weights), getRowCount(counts));
}

function toAnchorCounts(counts: CsrMatrix): CsrMatrix {
  const weight = Math.min(ANCHOR_WEIGHT, MAX_ANCHOR_COUNT / Math.max(1, findMax(counts.values)));
  return scaleAndRoundRows(counts, new Float64Array(getRowCount(counts)).fill(weight));
}

/**
 * Returns the init language of each language that keeps its topics. One that the init model did not align with the
 * first language of its new group starts like a new language, because its topic numbers meant something else.
 */
function listContinuedLanguages(
  { languages, aligned }: TrainingPlan,
  initModel: ModelData,
): (InitLanguage | undefined)[] {
  return languages.map(({ lang, init }) => {
    const leader = languages.find((language) => areInSameGroup(aligned, language.lang, lang))?.init;
    if (!init || !leader || leader === init) return init;
    if (areInSameGroup(initModel.summary.aligned, leader.data.rules.lang, init.data.rules.lang)) return init;
    if (!init.absent) return undefined;
    throw createMismatchError(
      `The init model does not align "${lang}" with "${leader.data.rules.lang}". To align them, add all its "${lang}" documents to the input.`,
    );
  });
}
