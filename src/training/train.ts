// The training pipeline: documents -> encoded corpus -> supervision -> trainer -> model.
import { yieldToEventLoop } from "../core/cancellation.js";
import type { Documents } from "../input/corpus/document.js";
import { checkOutputs } from "../io/output/write.js";
import { InputOrder } from "../mallet/input-order.js";
import { getMalletOutputPaths } from "../mallet/outputs.js";
import type { ModelData } from "../model/data.js";
import { listModelWarnings } from "../model/warnings.js";
import { encodeCorpus } from "./encoded-corpus.js";
import { inheritTextVersion } from "./gibbs/checkpoint.js";
import { buildSamplerInput } from "./gibbs/sampler-input.js";
import { resolveSeedWords } from "./gibbs/seed-words.js";
import { createGibbsTrainer } from "./gibbs/trainer.js";
import { estimateTrainingBytes, findMemoryErrors } from "./memory.js";
import { mayUseIdLinks } from "./method.js";
import { createModelBuilder } from "./model-builder.js";
import {
  applyMethodDefaults,
  listTrainingInputs,
  listTrainingOutputs,
  type Settings,
  type TrainOptions,
} from "./options.js";
import { planTraining, type TrainingPlan } from "./plan.js";
import { releaseLinkingData } from "./preprocessing/prepare.js";
import type { PlanSettings } from "./supervision/embedding-plan.js";
import { induceSurfaceFormLexicons } from "./supervision/surface-form-tables.js";
import { mergeSurfaceFormLexicons } from "./warm-start/lexicon.js";
import { completeWarmStart } from "./warm-start/model.js";
import { planSamplerStart } from "./warm-start/sampler-start.js";
import { assignSeedTopics } from "./warm-start/seed-topics.js";

/** Trains a model. `baseSettings` are `userOptions` with all the defaults that do not depend on the method. */
export async function fitModel(
  documents: Documents,
  baseSettings: Settings,
  userOptions: TrainOptions,
): Promise<ModelData> {
  await checkOutputs(listTrainingOutputs(baseSettings), listTrainingInputs(documents, baseSettings));
  const settings = await inheritTextVersion(baseSettings);
  return fitPlan(await createPlan(documents, settings), settings, userOptions);
}

/** Runs the steps that depend on neither the number of topics nor the sampler. Throws the plan's first problem. */
export async function createPlan(documents: Documents, baseSettings: PlanSettings): Promise<TrainingPlan> {
  // 1. Encode the documents as word ids.
  const inputOrder = getMalletOutputPaths(baseSettings).length > 0 ? new InputOrder() : undefined;
  const corpus = await encodeCorpus(documents, baseSettings, (entries) => inputOrder?.addBatch(entries));

  // 2. Collect the supervision, and select the method that uses it.
  const plan = await planTraining(corpus, baseSettings);
  if (plan.problems.length > 0) throw plan.problems[0];
  const usesIdLinks = mayUseIdLinks({ ...baseSettings, method: plan.method });
  return { ...plan, inputTuples: await inputOrder?.assignTuples(plan.languages, usesIdLinks, baseSettings.signal) };
}

/** Runs the remaining steps. It frees the buffers of `plan`, which therefore cannot be used again. */
export async function fitPlan(
  plan: TrainingPlan,
  baseSettings: Settings,
  userOptions: TrainOptions,
): Promise<ModelData> {
  const { languages } = plan;
  const { initModel } = baseSettings;
  const methodSettings = applyMethodDefaults(plan.method, languages.length, baseSettings, userOptions);
  const start = initModel && planSamplerStart(plan, initModel, methodSettings, userOptions);
  const settings = start?.settings ?? methodSettings;
  const seedWords = assignSeedTopics(await resolveSeedWords(plan, methodSettings), languages, initModel);
  const surfaceFormLexicons = mergeSurfaceFormLexicons(await induceSurfaceFormLexicons(plan, settings), plan, settings);

  // 3. Set up the trainer.
  const input = await buildSamplerInput(languages, plan.languagePairs, plan.method, settings);
  input.transfers.warmStart = start?.warmStart;
  const trainer =
    plan.method === "blsa"
      ? (await import("./blsa/trainer.js")).createBlsaTrainer(plan, input, settings)
      : await createGibbsTrainer(plan, input, seedWords, settings, start?.pseudoCounts);
  const warnings = [...plan.warnings, ...(seedWords?.warnings ?? []).map((message) => ({ message }))];
  sendNotices({ ...plan, warnings }, settings);
  await yieldToEventLoop(settings.signal);

  // 4. Extract what the model keeps of the corpus, so that the trainer can have the memory of the rest.
  const buildModel = createModelBuilder({ ...plan, warnings }, input.corpus, surfaceFormLexicons, settings);
  for (const { inputDocuments } of languages) inputDocuments?.indexById.clear();
  await releaseLinkingData(languages, settings.signal);
  const [memoryError] = findMemoryErrors((candidate) => estimateTrainingBytes(input, candidate), settings);
  if (memoryError) throw memoryError;

  // 5. Fit the topics.
  const fitted = await trainer.fit((estimate) => buildModel(start?.averageEstimate(estimate) ?? estimate));
  const model = initModel ? completeWarmStart(fitted, initModel, languages) : fitted;
  for (const warning of listModelWarnings(model)) {
    model.summary.warnings?.push(warning);
    settings.onNotice?.(`Warning: ${warning}`);
  }
  return model;
}

function sendNotices(plan: TrainingPlan, { method, onNotice }: Settings): void {
  for (const { message } of plan.warnings) onNotice?.(`Warning: ${message}`);
  if (method === "auto") onNotice?.(`Using ${plan.method}: ${plan.reason}.`);
}
