// What is known about a `blsa` run before it starts: its memory, its time, and the errors that would stop it.
import type { Language } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { getRowCount } from "../../core/math/sparse.js";
import { sum } from "../../core/math/statistics.js";
import type { Settings } from "../options.js";
import { createEm } from "./engine.js";
import { countDocumentTokens, createSchedule } from "./schedule.js";

/** A copy of the token, and at most one entry each in the document-word matrix and in its transpose. */
const BYTES_PER_TOKEN = 20;
const TRIAL_DOCUMENT_COUNT = 64;

/** EM keeps one dense row of topics for each word, and two for each document. */
export function estimateBlsaBytes(corpus: Omit<Language, "tuples">[], { topics }: Settings): number {
  const bytesPerRow = 64 * Math.ceil(topics / 16);
  const rowCount = sum(corpus.map(({ vocabularySize, documents }) => vocabularySize + 2 * getRowCount(documents)));
  const tokenCount = sum(corpus.map(({ documents }) => documents.values.length));
  return rowCount * bytesPerRow + tokenCount * BYTES_PER_TOKEN;
}

export function findBlsaProblems(langs: string[], corpus: Language[], settings: Settings): CrosstopicError[] {
  try {
    createSchedule(langs, corpus, settings);
    return [];
  } catch (error) {
    if (error instanceof CrosstopicError) return [error];
    throw error;
  }
}

/** Extrapolates from a first E-step on a sample. Later E-steps converge faster, so the result tends to be too high. */
export async function estimateBlsaSeconds(langs: string[], corpus: Language[], settings: Settings): Promise<number> {
  const { splits, source, hasUnlinkedStage, totalTokenCount } = createSchedule(langs, corpus, settings);
  const { seeds, seedTokenCount } = splits[source];
  const stride = Math.ceil(seeds.length / TRIAL_DOCUMENT_COUNT);
  const sample = seeds.filter((_, index) => index % stride === 0);
  const em = await createEm(corpus, settings);
  try {
    await em.addDocuments(source, sample);
    await em.perturbTopics(source, settings.seed);
    const startTime = performance.now();
    await em.runEStep(source, sample, "cold-start");
    const secondsPerToken = (performance.now() - startTime) / 1000 / countDocumentTokens(corpus[source], sample);
    // The constrained E-step takes about as long as the E-step that precedes it.
    const eStepsPerIteration = settings.unlinked === "clusters" ? 2 : 1;
    const unlinkedEStepCount = hasUnlinkedStage ? settings.unlinkedIterations * eStepsPerIteration : 0;
    return secondsPerToken * (settings.iterations * seedTokenCount + unlinkedEStepCount * totalTokenCount);
  } finally {
    em.dispose();
  }
}
