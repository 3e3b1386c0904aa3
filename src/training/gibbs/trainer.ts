// The trainer of every method that uses Gibbs sampling.
import {
  type AnySampler,
  type CsrMatrix,
  type Estimate,
  loadBinding,
  type SeedPriors,
  type Snapshot,
} from "../../core/binding.js";
import { throwIfAborted } from "../../core/cancellation.js";
import { CooMatrixBuilder, getRowCount, mergeMatrices } from "../../core/math/sparse.js";
import { countTuples } from "../../core/math/tuples.js";
import { getMalletOutputPaths, writeMalletOutputs } from "../../mallet/outputs.js";
import type { Analysis } from "../../model/summary.js";
import { applyTopicNames } from "../../model/topic-names.js";
import type { Trainer } from "../model-builder.js";
import type { Settings } from "../options.js";
import type { TrainingPlan } from "../plan.js";
import { countTokens } from "../preprocessing/prepare.js";
import { analyzeRun } from "./analysis.js";
import { Checkpoint } from "./checkpoint.js";
import { createSampler } from "./sampler.js";
import { computeSeedPriors, type ResolvedSeedWords } from "./seed-words.js";
import { runSweeps } from "./sweeps.js";
import type { SamplerInput } from "./transfers/transfer.js";

interface GibbsRun {
  plan: TrainingPlan;
  input: SamplerInput;
  settings: Settings;
  checkpoint?: Checkpoint;
  /** The state to resume from, if the checkpoint's file holds one of this run. */
  snapshot?: Snapshot;
}

/** Adds the priors of `seedWords` and the `pseudoCounts` of a warm start to `input`, and loads the checkpoint, which throws for another unfinished run. */
export async function createGibbsTrainer(
  plan: TrainingPlan,
  input: SamplerInput,
  seedWords: ResolvedSeedWords | undefined,
  settings: Settings,
  pseudoCounts?: CsrMatrix[],
): Promise<Trainer> {
  const seeds = seedWords && (await computeSeedPriors(input.corpus, seedWords, settings));
  input.transfers.seeds = pseudoCounts ? addPseudoCounts(seeds, pseudoCounts, input) : seeds;
  const checkpoint = settings.checkpoint ? new Checkpoint(settings.checkpoint, input, settings) : undefined;
  const snapshot = await checkpoint?.load();
  return {
    async fit(buildModel) {
      if (snapshot) settings.onNotice?.(`Resuming after sweep ${snapshot.sweepCount}.`);
      const { estimate, analysis } = await runSampler({ plan, input, settings, checkpoint, snapshot });
      const model = await buildModel(estimate);
      if (analysis) model.summary.analysis = analysis;
      return applyTopicNames(model, seedWords?.topicNames ?? []);
    },
  };
}

function addPseudoCounts(
  seeds: SeedPriors | undefined,
  pseudoCounts: CsrMatrix[],
  { corpus }: SamplerInput,
): SeedPriors {
  return {
    pseudoCounts: pseudoCounts.map((counts, language) =>
      mergeMatrices([counts, seeds?.pseudoCounts[language]], getRowCount(counts), "sum"),
    ),
    initialProbabilities: seeds?.initialProbabilities ?? new CooMatrixBuilder().toCsr(countTuples(corpus)),
  };
}

/** Runs every step that needs the sampler, and frees the sampler's memory before the model is built. */
async function runSampler(run: GibbsRun): Promise<{ estimate: Estimate; analysis?: Analysis }> {
  const { plan, input, settings, checkpoint, snapshot } = run;
  const tokensPerSweep = countTokens(plan.languages);
  const hasMalletOutputs = getMalletOutputPaths(settings).length > 0;
  const pendingSampler = createSampler(input, settings, snapshot);
  // The native sampler copies the tokens synchronously, so they can be freed while it is still initializing.
  const needsTokens = settings.engine === "reference" || settings.analyze || hasMalletOutputs;
  if (!needsTokens) for (const { documents } of input.corpus) loadBinding().releaseBuffer(documents.values.buffer);
  const sampler = await pendingSampler;
  try {
    const completedSweeps = snapshot?.sweepCount ?? 0;
    await runSweeps(
      sampler,
      { completedSweeps, tokensPerSweep, checkpoint, warmStart: input.transfers.warmStart },
      settings,
    );
    // The samples of a version 1 checkpoint may have been discarded, with no sweep left after which to take another.
    if (completedSweeps === settings.iterations && snapshot?.sampleCount === 0) await sampler.takeSample();
    const estimate = await sampler.computeEstimate();
    if (hasMalletOutputs) await exportLastState(sampler, estimate, run);
    const analysis = settings.analyze ? await analyzeRun(plan, sampler) : undefined;
    throwIfAborted(settings.signal);
    // The checkpoint is kept, so that the run can resume from its last sweep if the caller fails to save the model.
    if (completedSweeps < settings.iterations) await checkpoint?.save(sampler);
    return { estimate, analysis };
  } finally {
    sampler.dispose();
  }
}

async function exportLastState(sampler: AnySampler, estimate: Estimate, { plan, input, settings }: GibbsRun) {
  const surfaceForms = plan.languages.map((language) => language.surfaceForms);
  const assignments = await sampler.getAssignments(input.corpus);
  await writeMalletOutputs({ corpus: input.corpus, surfaceForms, assignments }, estimate, settings, plan.inputTuples);
}
