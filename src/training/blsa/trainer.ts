// The trainer of bilingual LSA (Tam and Schultz). docs/mathematics.md describes the algorithm.
import type { Language } from "../../core/binding.js";
import type { SamplerInput } from "../gibbs/transfers/transfer.js";
import type { Trainer } from "../model-builder.js";
import type { Settings } from "../options.js";
import type { TrainingPlan } from "../plan.js";
import { listCorpusLanguages } from "../preprocessing/prepare.js";
import { createEm } from "./engine.js";
import { addBlsaResult, type BlsaResult } from "./model.js";
import { flattenTree } from "./prior.js";
import { ProgressTracker } from "./progress.js";
import { createSchedule, type Schedule } from "./schedule.js";
import { bootstrapLanguage, type TrainingSet, trainSourceLanguage, trainWithUnlinkedDocuments } from "./stages.js";

export function createBlsaTrainer({ languages }: TrainingPlan, { corpus }: SamplerInput, settings: Settings): Trainer {
  return {
    async fit(buildModel) {
      const schedule = createSchedule(listCorpusLanguages(languages), corpus, settings);
      const result = await runEm(corpus, schedule, settings);
      const model = await buildModel({
        alpha: flattenTree(result.tree, settings.topics),
        beta: corpus.map(() => settings.beta),
        counts: result.counts,
        transferredCounts: [],
        logLikelihood: result.lowerBound,
      });
      return addBlsaResult(model, corpus, schedule, result);
    },
  };
}

/** Runs every stage, and frees the engine's memory before the model is built. */
async function runEm(corpus: Language[], schedule: Schedule, settings: Settings): Promise<BlsaResult> {
  const progress = createProgressTracker(schedule, settings);
  progress.report();
  const em = await createEm(corpus, settings);
  try {
    const run = { em, schedule, progress, settings };
    const iterations = await trainSourceLanguage(run);
    for (const bootstrap of schedule.bootstraps) await bootstrapLanguage(run, bootstrap);
    const trainingSet: TrainingSet = schedule.hasUnlinkedStage
      ? await trainWithUnlinkedDocuments(run)
      : { documents: schedule.splits.map(({ seeds }) => seeds) };

    let lowerBound = 0;
    for (const [language, documents] of trainingSet.documents.entries()) {
      lowerBound += await em.computeLowerBound(language, documents);
    }
    return { ...(await em.computeEstimate()), iterations, lowerBound, trainingSet };
  } finally {
    em.dispose();
  }
}

function createProgressTracker(schedule: Schedule, settings: Settings): ProgressTracker {
  const { splits, source, bootstraps, hasUnlinkedStage, totalTokenCount } = schedule;
  const progress = new ProgressTracker(settings);
  progress.addIterations(settings.iterations, splits[source].seedTokenCount);
  for (const { language } of bootstraps)
    progress.addIterations(settings.bootstrapIterations, splits[language].seedTokenCount);
  if (hasUnlinkedStage) progress.addIterations(settings.unlinkedIterations, totalTokenCount);
  return progress;
}
