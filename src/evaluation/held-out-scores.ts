// The part of an `Evaluation` that needs a model and test documents: perplexity, retrieval and classification.
import { formatCount, formatOption } from "../core/format.js";
import { areInSameGroup } from "../core/math/groups.js";
import type { LanguageData, ModelData } from "../model/data.js";
import { hasDocumentHashes } from "../model/document-hashes.js";
import type { EvaluationContext } from "./context.js";
import { type EncodedSubset, excludeSeenInTraining } from "./encoded-subset.js";
import { computeTransferF1, countTranslatedExamples, selectLabelledDocuments } from "./metrics/classification.js";
import { computePerplexity } from "./metrics/perplexity.js";
import { computeSearchPrecision, computeTopicPrecision, selectRetrievalCandidates } from "./metrics/retrieval.js";
import { countDocuments, type Subset, splitSubsets } from "./subset.js";

export const HELD_OUT_METRICS = ["perplexity", "retrieval", "classification"];

interface TestSet {
  model: ModelData;
  /** All test documents. */
  corpus: EncodedSubset<LanguageData>[];
  /** The test documents that the model was not trained on. No subset is empty. */
  heldOut: EncodedSubset<LanguageData>[];
}

export async function addHeldOutScores(context: EvaluationContext, model: ModelData): Promise<void> {
  const { test } = context.settings;
  if (!test) return context.skipMetrics(HELD_OUT_METRICS, `there are no test documents: give ${formatOption("test")}`);

  const corpus = await context.encodeSubsets(model.languages, await context.tokenizeDocuments(test, model), "test");
  const heldOut = corpus.map(excludeSeenInTraining).filter(({ documents }) => documents.length > 0);
  const heldOutCount = countDocuments(heldOut);
  const seenCount = countDocuments(corpus) - heldOutCount;
  const hasTrainingHashes = corpus.every(({ language }) => hasDocumentHashes(language));
  context.result.test = { documents: heldOutCount, seenInTraining: hasTrainingHashes ? seenCount : undefined };
  if (heldOutCount === 0) return context.skipMetrics(HELD_OUT_METRICS, "the model was trained on every test document");
  if (!hasTrainingHashes) {
    context.addWarning("This model does not record its training documents, so the test documents may be among them.");
  }
  if (seenCount > 0) {
    context.addWarning(`Left out ${formatCount(seenCount, "test document")} that the model was trained on.`);
  }

  const testSet = { model, corpus, heldOut };
  await addPerplexity(context, testSet);
  await addRetrieval(context, testSet);
  await addClassification(context, testSet);
}

async function addPerplexity(context: EvaluationContext, { model, heldOut }: TestSet): Promise<void> {
  const scores = await computePerplexity(model, heldOut, context.runOptions);
  if (scores.size > 0) context.result.perplexity = Object.fromEntries(scores);
  for (const { lang } of heldOut) {
    if (!scores.has(lang)) context.skipMetrics(["perplexity"], `no "${lang}" test document has two known words`);
  }
}

async function addRetrieval(context: EvaluationContext, { model, heldOut }: TestSet): Promise<void> {
  const { result, runOptions } = context;
  for (const [first, second] of context.listComparablePairs(heldOut, "retrieval")) {
    const candidates = selectRetrievalCandidates([first, second]);
    if (!candidates) {
      const reason = `fewer than two ids link ${first.lang} and ${second.lang} in the test documents`;
      context.skipMetrics(["retrieval"], reason);
      continue;
    }
    result.retrieval ??= [];
    result.retrieval.push({
      languages: [first.lang, second.lang],
      links: candidates[0].documents.length,
      byTopics: await computeTopicPrecision(model, candidates, runOptions),
      bySearch: await computeSearchPrecision(model, candidates, runOptions),
    });
  }
}

async function addClassification(context: EvaluationContext, { model, corpus, heldOut }: TestSet): Promise<void> {
  const { result, settings, runOptions } = context;
  const skipClassification = (reason: string) => context.skipMetrics(["classification"], reason);
  const labelled = heldOut.map(selectLabelledDocuments);
  if (countDocuments(labelled) === 0) return skipClassification("the test documents have no labels");

  const exampleCorpus =
    settings.train &&
    (await context.encodeSubsets(model.languages, await context.tokenizeDocuments(settings.train, model), "example"));
  const split = exampleCorpus
    ? { training: exampleCorpus.map(selectLabelledDocuments), heldOut: labelled }
    : splitSubsets(labelled, 0.5);

  // A language can have examples, test documents or both.
  const subsets = new Map([...split.training, ...split.heldOut].map((subset) => [subset.lang, subset]));
  const scoredPairs = context.listScoredPairs([...subsets.values()]).map((pair) => pair.map(({ lang }) => lang));

  for (const examples of split.training) {
    const from = examples.lang;
    const tests = split.heldOut.filter(
      ({ lang, documents }) => lang !== from && documents.length > 0 && areInSameGroup(scoredPairs, from, lang),
    );
    if (countLabels(examples, settings.multiLabel) < 2) {
      skipClassification(`the "${from}" examples have fewer than two labels`);
      continue;
    }
    if (tests.length === 0) {
      skipClassification(`no labelled test document is in a language that is aligned with "${from}"`);
      continue;
    }

    const scores = await computeTransferF1(model, examples, tests, settings.multiLabel, runOptions);
    result.classification ??= [];
    for (const [index, test] of tests.entries()) {
      const [to, documents] = [test.lang, test.documents.length];
      result.classification.push({ from, to, examples: examples.documents.length, documents, microF1: scores[index] });
      const translatedCount = exampleCorpus ? countTranslatedExamples(exampleCorpus, corpus, from, test) : 0;
      if (translatedCount === 0) continue;
      context.addWarning(
        `Micro-F1 from ${from} to ${to} is not held out: the classifier's examples seem to have translations in ${translatedCount} of ${formatCount(documents, "test document")}.`,
      );
    }
  }
}

/** Returns the number of distinct labels that a classifier would learn from `examples`. */
function countLabels(examples: Subset, multiLabel = true): number {
  return new Set(examples.documents.flatMap(({ labels = [] }) => (multiLabel ? labels : labels.slice(0, 1)))).size;
}
