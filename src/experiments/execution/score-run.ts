// Maps the metrics of one trained model to the columns of the results table.
import { CrosstopicError } from "../../core/errors.js";
import { mean } from "../../core/math/statistics.js";
import type { RunOptions } from "../../core/run-options.js";
import { countSeenInTraining, encodeSubsets, excludeSeenInTraining } from "../../evaluation/encoded-subset.js";
import {
  computeTransferF1,
  countTranslatedExamples,
  selectLabelledDocuments,
} from "../../evaluation/metrics/classification.js";
import { computeCnpmi, computeNpmi } from "../../evaluation/metrics/coherence.js";
import { computeDiversity } from "../../evaluation/metrics/diversity.js";
import { computePerplexity } from "../../evaluation/metrics/perplexity.js";
import { computeTopicPrecision, selectRetrievalCandidates } from "../../evaluation/metrics/retrieval.js";
import { countDocuments, type Subset } from "../../evaluation/subset.js";
import type { ModelTopWords } from "../../evaluation/top-words.js";
import type { ModelData } from "../../model/data.js";
import { evaluateAdaptation } from "../../tasks/lm/evaluate.js";
import type { ClassificationTask, Job, Row, Selection } from "../job.js";
import type { ExperimentDirectory } from "../storage/directory.js";
import { ADAPTATION_FILE } from "../storage/formats.js";
import { loadSelection } from "../storage/selection.js";

interface ScoringContext {
  directory: ExperimentDirectory;
  job: Job;
  model: ModelData;
  languages: ModelTopWords[];
  runOptions: RunOptions;
}

export async function scoreRun(context: ScoringContext): Promise<Row> {
  const { job, model, languages } = context;
  const { analysis } = model.summary;
  return {
    ...(job.reference && (await scoreReference(context, job.reference))),
    diversity: mean(languages.map(computeDiversity)),
    ...(await scoreHeldOut(context)),
    ...(job.languageModelKey && (await scoreAdaptation(context, job.languageModelKey))),
    transferStrength: analysis?.transferStrength,
    dictionaryUsage: analysis?.pairs[0].dictionaryUsage,
    lengthImbalance: analysis?.pairs[0].lengthImbalance,
  };
}

async function scoreReference(
  { directory, job, languages, runOptions }: ScoringContext,
  reference: Selection,
): Promise<Row> {
  const { neverTogether } = job.coherence;
  const subsets = await encodeSubsets(languages, await loadSelection(directory, reference), runOptions);
  const pair =
    reference.linked === false ? undefined : await computeCnpmi([subsets[0], subsets[1]], neverTogether, runOptions);
  const npmi = await computeNpmi(subsets, neverTogether, runOptions);
  return {
    cnpmi: pair?.cnpmi,
    npmi: mean([...npmi.values()].flat()),
    referenceLinks: pair?.links,
    referenceCoverage: pair?.coverage,
    referenceInTraining: countSeenInTraining(subsets) / Math.max(1, countDocuments(subsets)),
  };
}

/** Scores the test set and every classification task, and totals the test documents that were not held out. */
async function scoreHeldOut(context: ScoringContext): Promise<Row> {
  const { test, classification } = context.job;
  const tasks = Object.entries(classification);
  if (!test && tasks.length === 0) return {};

  const { seenCount = 0, ...row }: Row & { seenCount?: number } = test ? await scoreTestSet(context, test) : {};
  let [testInTraining, testInExamples] = [seenCount, 0];
  for (const [name, task] of tasks) {
    const { microF1, seenCount, translatedCount } = await scoreClassification(context, name, task);
    testInTraining += seenCount;
    testInExamples += translatedCount;
    Object.assign(row, { [`f1.${name}`]: microF1, testInExamples });
  }
  return { ...row, testInTraining };
}

async function scoreTestSet({ directory, job, model, runOptions }: ScoringContext, test: Selection) {
  const corpus = await encodeSubsets(model.languages, await loadSelection(directory, test), runOptions);
  const heldOut = corpus.map(excludeSeenInTraining);
  const perplexities = await computePerplexity(model, heldOut, runOptions);
  const [perplexityFirst, perplexitySecond] = job.languages.map((lang) => perplexities.get(lang)?.perplexity);
  const candidates = test.linked === false ? undefined : selectRetrievalCandidates([heldOut[0], heldOut[1]]);
  const retrieval = candidates && (await computeTopicPrecision(model, candidates, runOptions));
  return { perplexityFirst, perplexitySecond, retrieval, seenCount: countDocuments(corpus) - countDocuments(heldOut) };
}

/** Learns in the first language of `task.train`, and tests in the last language of `task.test`. */
async function scoreClassification(
  { directory, model, runOptions }: ScoringContext,
  name: string,
  task: ClassificationTask,
) {
  const encode = (subsets: Subset[]) => encodeSubsets(model.languages, subsets, runOptions);
  const exampleSubsets = await loadSelection(directory, task.train);
  const testSubsets = await loadSelection(directory, task.test);
  const examples = selectLabelledDocuments(exampleSubsets[0]);
  const labelledTests = await encode(testSubsets.slice(-1).map(selectLabelledDocuments));
  const [test] = labelledTests.map(excludeSeenInTraining);
  if (!test?.documents.length) {
    const message = `The test set of "${name}" has no labelled document that the model was not trained on.`;
    throw new CrosstopicError("BAD_INPUT", message);
  }
  const [microF1] = await computeTransferF1(model, examples, [test], task.multiLabel, runOptions);
  const [exampleCorpus, testCorpus] = await Promise.all([exampleSubsets, testSubsets].map(encode));
  return {
    microF1,
    seenCount: countDocuments(labelledTests) - test.documents.length,
    translatedCount: countTranslatedExamples(exampleCorpus, testCorpus, examples.lang, test),
  };
}

/** Adapts with the topics alone, as the paper does. Unknown words are excluded; they are equal in every scenario. */
async function scoreAdaptation({ directory, job, model, runOptions }: ScoringContext, key: string): Promise<Row> {
  const [from, to] = job.languages;
  const ngrams = await directory.loadNgramModel(key);
  const documents = await directory.readJson(ADAPTATION_FILE, key);
  const options = { ...runOptions, from, to, preset: "tam-schultz" } as const;
  const { background, adapted } = await evaluateAdaptation(ngrams, model, documents, options);
  return { lmBackground: background.perplexityWithoutUnknown, lmAdapted: adapted.perplexityWithoutUnknown };
}
