// A dry run of training: every stage up to the trainer, and an estimate of the time and memory of the rest.
import { rejectOnAbort, throwIfAborted } from "../core/cancellation.js";
import { resolveOptions, text } from "../core/options.js";
import type { Documents } from "../input/corpus/document.js";
import { checkOutputs } from "../io/output/write.js";
import { estimateBlsaSeconds, findBlsaProblems } from "./blsa/estimates.js";
import { type CheckReport, createLanguageReport, createPairReport } from "./check-report.js";
import { createDictionaryReports } from "./dictionary-report.js";
import { encodeCorpus } from "./encoded-corpus.js";
import { estimateGibbsSeconds } from "./gibbs/estimates.js";
import { buildSamplerInput } from "./gibbs/sampler-input.js";
import { resolveSeedWords } from "./gibbs/seed-words.js";
import type { SamplerInput } from "./gibbs/transfers/transfer.js";
import { estimateTrainingBytes, findMemoryErrors } from "./memory.js";
import { listTrainingInputs, resolveSettings, type Settings, TRAIN_OPTIONS, type TrainOptions } from "./options.js";
import { planTraining, type TrainingPlan } from "./plan.js";
import { countTokens, listCorpusLanguages } from "./preprocessing/prepare.js";
import { writeWordsToTranslate } from "./words-to-translate.js";

/** The options of {@link check}. */
export interface CheckOptions extends TrainOptions {
  /**
   * A CSV file to write with each language's most useful untranslated words. Once its translations are filled in, it
   * can be read as a dictionary.
   */
  wordsToTranslate?: string;
}

export const CHECK_OPTIONS = {
  wordsToTranslate: text("write the words most worth translating, as a CSV file to fill in", "file"),
};

/**
 * Reports what {@link train} would do with the same arguments, without training. Once the documents have been read,
 * errors that would stop training are listed in `problems` instead of being thrown.
 *
 * @param documents The corpus, in any number of languages.
 * @param options The options of `train`, and `wordsToTranslate`.
 * @returns The size of each language, the supervision of each pair, the method, and estimates of time and memory.
 * @example
 * const report = await check(await readCorpus(["en.jsonl", "de.jsonl"]), { topics: 50 });
 * console.log(report.method, report.estimate.seconds, report.problems);
 */
export async function check(documents: Documents, options: CheckOptions = {}): Promise<CheckReport> {
  resolveOptions({ ...TRAIN_OPTIONS, ...CHECK_OPTIONS }, options);
  const { wordsToTranslate, ...trainOptions } = options;
  const settings = resolveSettings(trainOptions);
  throwIfAborted(settings.signal);
  return rejectOnAbort(settings.signal, runCheck(documents, settings, wordsToTranslate));
}

async function runCheck(documents: Documents, settings: Settings, wordsPath?: string): Promise<CheckReport> {
  await checkOutputs([wordsPath, settings.saveDictionary], listTrainingInputs(documents, settings));
  const startTime = performance.now();
  const plan = await planTraining(await encodeCorpus(documents, settings), settings);
  const { languages, languagePairs, method, problems } = plan;
  if (wordsPath) await writeWordsToTranslate(wordsPath, plan);
  const input = await buildSamplerInput(languages, languagePairs, method, settings);
  const seedWords = await resolveSeedWords(plan, settings);

  if (method === "blsa") problems.push(...findBlsaProblems(listCorpusLanguages(languages), input.corpus, settings));
  const estimateBytes = (candidate: Settings) => estimateTrainingBytes(input, candidate);
  if (!isOutOfMemory(plan)) problems.push(...findMemoryErrors(estimateBytes, settings));
  const megabytes = Math.ceil((process.memoryUsage.rss() + estimateBytes(settings)) / 2 ** 20);
  const setupSeconds = (performance.now() - startTime) / 1000;
  const fitSeconds = await estimateFitSeconds(plan, input, settings);

  return {
    languages: Object.fromEntries(languages.map((language) => [language.lang, createLanguageReport(language)])),
    ...plan.languageCounts,
    dictionaries: createDictionaryReports(settings),
    encoder: plan.encoder,
    pairs: languagePairs.map((pair) => createPairReport(pair, plan, input)),
    method,
    reason: plan.reason,
    aligned: plan.aligned,
    unverified: plan.unverified,
    estimate: { megabytes, seconds: fitSeconds === undefined ? undefined : setupSeconds + fitSeconds },
    warnings: [...plan.warnings.map(({ message }) => message), ...(seedWords?.warnings ?? [])],
    problems: problems.map(({ code, message }) => ({ code, message })),
  };
}

function isOutOfMemory({ problems }: TrainingPlan): boolean {
  return problems.some(({ code }) => code === "OUT_OF_MEMORY");
}

/** Returns `undefined` if a problem of `plan` prevents a trial run. */
async function estimateFitSeconds(
  plan: TrainingPlan,
  input: SamplerInput,
  settings: Settings,
): Promise<number | undefined> {
  const { languages, method, problems } = plan;
  if (method === "blsa") {
    return problems.length > 0
      ? undefined
      : estimateBlsaSeconds(listCorpusLanguages(languages), input.corpus, settings);
  }
  return isOutOfMemory(plan) ? undefined : estimateGibbsSeconds(input, countTokens(languages), settings);
}
