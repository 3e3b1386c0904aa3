// The part of an `Evaluation` that needs only top words: diversity, and coherence on the reference.
import { formatCount, formatOption } from "../core/format.js";
import { mean } from "../core/math/statistics.js";
import { hasDocumentHashes } from "../model/document-hashes.js";
import type { EvaluationContext } from "./context.js";
import { countSeenInTraining } from "./encoded-subset.js";
import { computeCnpmi, computeNpmi, type ReferenceSubset, validateReferenceLinks } from "./metrics/coherence.js";
import { computeDiversity } from "./metrics/diversity.js";
import { countDocuments, type Subset } from "./subset.js";
import type { LanguageTopWords } from "./top-words.js";

/** With fewer linked pairs in the reference, most pairs of top words never occur together. */
const MIN_RELIABLE_LINKS = 500;

export async function addReferenceScores(
  context: EvaluationContext,
  languages: LanguageTopWords[],
  reference: Subset[] | undefined,
): Promise<void> {
  const { result } = context;
  result.diversity = Object.fromEntries(languages.map((language) => [language.rules.lang, computeDiversity(language)]));
  if (!reference) {
    const hint = `give ${formatOption("reference")}, preferably linked documents that were not used in training`;
    return context.skipMetrics(["cnpmi", "npmi"], `there is no reference: ${hint}`);
  }

  const subsets = await context.encodeSubsets(languages, reference, "reference");
  await addCnpmi(context, subsets);
  await addNpmi(context, subsets);

  const documents = countDocuments(subsets);
  const hasTrainingHashes = subsets.every(({ language }) => hasDocumentHashes(language));
  const seenInTraining = hasTrainingHashes ? countSeenInTraining(subsets) : undefined;
  result.reference = { documents, seenInTraining };
  if (seenInTraining) {
    const overlap = `${seenInTraining} of its ${formatCount(documents, "document")}`;
    context.addWarning(`The reference is not held out: the model was trained on ${overlap}.`);
  }
}

async function addCnpmi(context: EvaluationContext, subsets: ReferenceSubset[]): Promise<void> {
  const { result, settings, runOptions } = context;
  const { pairs } = result;
  for (const pair of context.listComparablePairs(subsets, "cnpmi")) {
    const coherence = await computeCnpmi(pair, settings.neverTogether, runOptions);
    if (coherence) pairs.push(coherence);
    else context.skipMetrics(["cnpmi"], `no id links ${pair[0].lang} and ${pair[1].lang} in the reference`);
    const warning = await validateReferenceLinks(pair, runOptions);
    if (warning) context.addWarning(warning);
  }
  if (pairs.length === 0) return;

  for (const entry of result.topics) entry.cnpmi = mean(pairs.map(({ topics }) => topics[entry.topic]));
  result.cnpmi = mean(pairs.map(({ cnpmi }) => cnpmi));
  result.coverage = mean(pairs.map(({ coverage }) => coverage));
  const minLinkCount = Math.min(...pairs.map(({ links }) => links));
  if (minLinkCount < MIN_RELIABLE_LINKS) {
    context.addWarning(
      `With only ${formatCount(minLinkCount, "linked pair")}, CNPMI depends strongly on the reference. Compare it only with scores on the same reference.`,
    );
  }
}

async function addNpmi({ result, settings, runOptions }: EvaluationContext, subsets: ReferenceSubset[]): Promise<void> {
  const scoresByLang = await computeNpmi(subsets, settings.neverTogether, runOptions);
  const mapLanguages = (getScore: (topicScores: number[]) => number) =>
    Object.fromEntries(scoresByLang.entries().map(([lang, topicScores]) => [lang, getScore(topicScores)]));
  result.npmi = mapLanguages(mean);
  for (const entry of result.topics) entry.npmi = mapLanguages((topicScores) => topicScores[entry.topic]);
}
