// Executes one job, in the experiment's process or in a worker: train, score, and store the outcome.
import { CrosstopicError } from "../../core/errors.js";
import type { RunOptions } from "../../core/run-options.js";
import { VERSION } from "../../core/version.js";
import { buildProfile } from "../../evaluation/profile.js";
import { countDocuments, removeIds, replaceDocuments, type Subset } from "../../evaluation/subset.js";
import { getModelTopWords } from "../../evaluation/top-words.js";
import type { Dictionary } from "../../input/resources/dictionary/index.js";
import type { Summary } from "../../model/summary.js";
import { listTopics } from "../../tasks/analysis/topics.js";
import { applyComparability, applyCoverage, splitByScenario } from "../designs.js";
import type { Job } from "../job.js";
import type { ExperimentDirectory } from "../storage/directory.js";
import { DICTIONARY_FILE, JOB_FILE, JOB_VERSION, OUTCOME_FILE } from "../storage/formats.js";
import { hashVecFiles } from "../storage/input-cache.js";
import { loadSelection } from "../storage/selection.js";
import { scoreRun } from "./score-run.js";
import { trainOnSubsets } from "./train.js";

const NEW_WORDS_PER_TOPIC = 8;

/** Does nothing if the outcome of the job with `key` exists already. */
export async function runJob(directory: ExperimentDirectory, key: string, runOptions: RunOptions): Promise<void> {
  if (directory.hasFile(OUTCOME_FILE, key)) return;
  const job = await readJob(directory, key);
  const startTime = performance.now();
  const training = await loadTrainingSubsets(directory, job);
  const dictionary = await loadDictionaries(directory, job);
  const trained = await trainOnSubsets(training, { ...job.options, ...runOptions, dictionary });
  await assertWordVectorRevision(job, trained.summary);

  // An unaligned model is a baseline, so it is scored as if it were aligned. The column `aligned` marks it.
  const model = { ...trained, summary: { ...trained.summary, aligned: [job.languages] } };
  const { encoder } = trained.summary;
  const languages = getModelTopWords(model, job.coherence.top, job.coherence.relevance);
  await directory.writeJson(OUTCOME_FILE, key, {
    metrics: {
      aligned: trained.summary.aligned.length === 1 ? "yes" : "no",
      unverified: trained.summary.unverified?.length ? 1 : 0,
      ...(encoder && {
        encoder: encoder.name,
        encoderRevision: encoder.revision,
        supervisionHash: encoder.supervisionHash,
      }),
      documents: countDocuments(training),
      ...(await scoreRun({ directory, job, model, languages, runOptions })),
    },
    profile: await buildProfile(languages, training, runOptions),
    newWords: trained.summary.blsa && listTopics(trained, { newWords: true, top: NEW_WORDS_PER_TOPIC }),
    seconds: (performance.now() - startTime) / 1000,
  });
}

async function readJob(directory: ExperimentDirectory, key: string): Promise<Job> {
  const { version } = await directory.readJson(JOB_VERSION, key);
  if (version === VERSION) return directory.readJson(JOB_FILE, key);
  throw new CrosstopicError(
    "OTHER_RUN",
    `The run is for crosstopic ${version}, but this is ${VERSION}. Use the same version on every machine.`,
  );
}

/** A model on the hub can change, and a worker's cache or directory may hold other files. */
async function assertWordVectorRevision({ options, wordVectorRevision }: Job, { encoder }: Summary): Promise<void> {
  if (!encoder) return;
  const revision = options.wordVectors ? await hashVecFiles(options.wordVectors) : encoder.revision;
  if (revision === wordVectorRevision) return;
  const problem = `The run is for revision ${wordVectorRevision} of ${encoder.name}, but this is ${revision}`;
  throw new CrosstopicError("OTHER_RUN", `${problem}. Use the same files on every machine.`);
}

/** Resolves to the training documents, with only the links that the job's design allows. */
async function loadTrainingSubsets(directory: ExperimentDirectory, job: Job): Promise<Subset[]> {
  const { training, monolingual, scenario, comparability } = job;
  const subsets = await loadSelection(directory, training);
  if (comparability !== undefined) {
    const documents = applyComparability(subsets[0].documents, subsets[1].documents, comparability);
    return subsets.map((subset, index) => replaceDocuments(subset, documents[index]));
  }
  if (scenario) {
    const scenarioSubsets = subsets.flatMap((subset) => {
      const { linked, unlinked } = splitByScenario(scenario, subset.documents);
      return [replaceDocuments(subset, linked), removeIds(replaceDocuments(subset, unlinked))];
    });
    const monolingualSubsets = monolingual ? await loadSelection(directory, monolingual) : [];
    return [...scenarioSubsets, ...monolingualSubsets.map(removeIds)];
  }
  // The ids of an unlinked set may be row numbers, which must not act as links.
  return training.linked === false ? subsets.map(removeIds) : subsets;
}

/** Resolves to the job's sample of each dictionary, or to `undefined` if no entry remains. */
async function loadDictionaries(directory: ExperimentDirectory, job: Job): Promise<Dictionary[] | undefined> {
  const { dictionaryKey, coverage = 1, options } = job;
  if (!dictionaryKey) return undefined;
  const samples = (await directory.readJson(DICTIONARY_FILE, dictionaryKey))
    .map((dictionary) => applyCoverage(dictionary, coverage, options.seed ?? 1))
    .filter(({ pairs }) => pairs.length > 0);
  return samples.length > 0 ? samples : undefined;
}
