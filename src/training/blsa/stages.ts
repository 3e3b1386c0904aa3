// The three stages of bilingual LSA, written in the steps of either engine: EM on the source language, the bootstrap of
// the other languages, and EM with the unlinked documents.
import { toRaggedArray } from "../../core/math/sparse.js";
import { findMax, sum } from "../../core/math/statistics.js";
import type { BlsaSummary } from "../../model/summary.js";
import type { Settings } from "../options.js";
import type { AnyEm } from "./engine.js";
import type { ProgressTracker } from "./progress.js";
import type { Bootstrap, Schedule } from "./schedule.js";

/** EM on the source language has converged once the relative change of its objective is at most this value. */
const TOLERANCE = 1e-5;
/** The step size of the constrained E-step. At 0.5 and above, some clusters oscillate. */
const CONSTRAINT_STEP_SIZE = 0.25;

export interface BlsaRun {
  em: AnyEm;
  schedule: Schedule;
  progress: ProgressTracker;
  settings: Settings;
}

/** The documents of each cluster, in one language. */
type Clusters = number[][];

/** The documents that each language was trained on, and the gaps that the cluster constraint left. */
export interface TrainingSet {
  documents: Uint32Array[];
  gap?: BlsaSummary["gap"];
}

/**
 * Runs plain variational EM on the seeds of the source language, and returns the number of iterations. It ends with an
 * E-step, because `computeEstimate` runs the last M-step.
 */
export async function trainSourceLanguage(run: BlsaRun): Promise<number> {
  const { em, schedule, progress, settings } = run;
  const { source } = schedule;
  const { seeds, seedTokenCount } = schedule.splits[source];
  await em.addDocuments(source, seeds);
  await em.perturbTopics(source, settings.seed);
  let smoothingTerm = 0;
  let previousObjective = Number.NaN;
  for (let iteration = 1; ; iteration++) {
    await runEStep(run, source, seeds);
    const objective = smoothingTerm + (await em.computeLowerBound(source, seeds));
    const hasConverged = Math.abs(objective - previousObjective) <= TOLERANCE * Math.abs(objective);
    if (hasConverged || iteration === settings.iterations) {
      progress.addIterations(iteration - settings.iterations, seedTokenCount);
      progress.completeIteration(seedTokenCount);
      return iteration;
    }
    smoothingTerm = await em.runMStep(source);
    if (settings.learnPriors) await em.updatePrior(source, seeds);
    progress.completeIteration(seedTokenCount);
    previousObjective = objective;
  }
}

/** Runs M-steps with each seed's topic weights fixed to those of its translation, which makes the topics correspond. */
export async function bootstrapLanguage(run: BlsaRun, { language, pairings, unpairedSeeds }: Bootstrap): Promise<void> {
  const { em, schedule, progress, settings } = run;
  const { seeds, seedTokenCount } = schedule.splits[language];
  await em.addDocuments(language, seeds);
  for (const { sourceLanguage, documents, sourceDocuments } of pairings) {
    await em.copyTopicWeights(language, documents, sourceLanguage, sourceDocuments);
  }
  for (let iteration = 0; iteration < settings.bootstrapIterations; iteration++) {
    await em.runMStep(language);
    await runEStep(run, language, unpairedSeeds);
    progress.completeIteration(seedTokenCount);
  }
}

/** Adds the unlinked documents to the training set, either all of them or by cluster, and continues EM. */
export async function trainWithUnlinkedDocuments(run: BlsaRun): Promise<TrainingSet> {
  const { splits } = run.schedule;
  if (run.settings.unlinked === "blind") {
    const documents = splits.map(({ seeds, unlinked }) => Uint32Array.from([...seeds, ...unlinked]).sort());
    await trainAllLanguages(run, documents);
    return { documents };
  }
  const clusters: Clusters[] = [];
  for (const language of splits.keys()) clusters.push(await assignToClusters(run, language));
  const documents = clusters.map((members) => Uint32Array.from(members.flat()).sort());
  const gaps = await trainAllLanguages(run, documents, clusters);
  return { documents, gap: { mean: sum(gaps) / gaps.length, largest: findMax(gaps) } };
}

/** Returns each cluster's seed in `language`, followed by the unlinked documents whose nearest seed it is. */
async function assignToClusters(run: BlsaRun, language: number): Promise<Clusters> {
  const { em, schedule, progress, settings } = run;
  const { seeds, seedClusters, unlinked } = schedule.splits[language];
  const clusters: Clusters = Array.from({ length: schedule.clusterCount }, () => []);
  for (const [index, seed] of seeds.entries()) clusters[seedClusters[index]].push(seed);
  await runEStep(run, language, seeds);
  await runEStep(run, language, unlinked);
  await progress.runInBatches(unlinked.length, async (start, end) => {
    const batch = unlinked.subarray(start, end);
    const { seedIndices, similarities } = await em.findNearestSeeds(language, batch, seeds, settings.clusterSimilarity);
    for (const [index, document] of batch.entries()) {
      if (similarities[index] >= settings.clusterThreshold) clusters[seedClusters[seedIndices[index]]].push(document);
    }
  });
  return clusters;
}

/**
 * Runs EM on each language's `documents` with the prior fixed, under the constraint of `clusters` if they are given.
 * Returns the final gap of each cluster.
 */
async function trainAllLanguages(
  run: BlsaRun,
  documents: Uint32Array[],
  clusters: Clusters[] = [],
): Promise<Float64Array> {
  const { em, schedule, progress, settings } = run;
  const gaps = new Float64Array(clusters[0]?.length ?? 0);
  for (const language of documents.keys()) await em.addDocuments(language, documents[language]);
  for (let iteration = 1; iteration <= settings.unlinkedIterations; iteration++) {
    for (const language of documents.keys()) await runEStep(run, language, documents[language]);
    await progress.runInBatches(gaps.length, async (start, end) => {
      const members = clusters.map((languageClusters) => toRaggedArray(languageClusters.slice(start, end)));
      gaps.set(await em.runConstrainedEStep(members, CONSTRAINT_STEP_SIZE), start);
    });
    // `computeEstimate` runs the last M-step.
    if (iteration < settings.unlinkedIterations) for (const language of documents.keys()) await em.runMStep(language);
    progress.completeIteration(schedule.totalTokenCount);
  }
  return gaps;
}

function runEStep({ em, progress }: BlsaRun, language: number, documents: Uint32Array): Promise<void> {
  return progress.runInBatches(documents.length, (start, end) =>
    em.runEStep(language, documents.subarray(start, end), "cold-start"),
  );
}
