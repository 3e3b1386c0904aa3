// The scores of one run on the held-out documents.
import { CrosstopicError } from "../../core/errors.js";
import { formatCount, formatOption } from "../../core/format.js";
import { mean, sum } from "../../core/math/statistics.js";
import type { RunOptions } from "../../core/run-options.js";
import { encodeSubsets, excludeSeenInTraining, listAlignedPairs, type Pair } from "../../evaluation/encoded-subset.js";
import { computeCnpmi, computeNpmi, type ReferenceSubset } from "../../evaluation/metrics/coherence.js";
import { computePerplexity } from "../../evaluation/metrics/perplexity.js";
import { buildProfile } from "../../evaluation/profile.js";
import { countDocuments, findLinkedIndices, type Subset } from "../../evaluation/subset.js";
import { getModelTopWords } from "../../evaluation/top-words.js";
import type { ModelData } from "../../model/data.js";
import { usesSupervision } from "../../training/method.js";

/** This is small enough that most of the top words occur in a small held-out set. */
const TOP_WORD_COUNT = 10;

/** CNPMI reads only linked documents, so it needs links for this fraction of the smaller language's documents. */
const MIN_LINKED_FRACTION = 0.5;

export async function scoreModel(model: ModelData, heldOut: Subset[], runOptions: RunOptions) {
  const languages = getModelTopWords(model, TOP_WORD_COUNT);
  const subsets = (await encodeSubsets(languages, heldOut, runOptions)).map(excludeSeenInTraining);
  const perplexities = [...(await computePerplexity(model, subsets, runOptions)).values()];
  if (perplexities.length === 0) {
    throw new CrosstopicError(
      "NO_WORDS",
      `None of the ${formatCount(countDocuments(heldOut), "held-out document")} is new to the model and has two known words. Give more documents, or raise ${formatOption("holdOut")}.`,
    );
  }
  const negativeLogLikelihood = sum(perplexities.map(({ perplexity, tokens }) => tokens * Math.log(perplexity)));
  return {
    ...(await scoreCoherence(model, subsets, runOptions)),
    perplexity: Math.exp(negativeLogLikelihood / sum(perplexities.map(({ tokens }) => tokens))),
    profile: await buildProfile(languages, [], runOptions),
  };
}

/** Resolves to the mean CNPMI over topics and well-linked aligned pairs, or to the mean NPMI if there is no such pair. */
async function scoreCoherence({ summary }: ModelData, subsets: ReferenceSubset[], runOptions: RunOptions) {
  const neverTogether = 0;
  // Ids that training did not use were not validated, and may be row numbers.
  const usesIdLinks = summary.options.links !== "none" && usesSupervision(summary.method, "ids");
  const pairs = usesIdLinks ? listAlignedPairs(subsets, summary.aligned).filter(hasSufficientLinks) : [];
  const pairScores = await Promise.all(pairs.map((pair) => computeCnpmi(pair, neverTogether, runOptions)));
  const cnpmi = pairScores.flatMap((pair) => pair?.topics ?? []);
  if (cnpmi.length > 0) return { coherenceMetric: "cnpmi", coherence: mean(cnpmi) } as const;
  const npmi = await computeNpmi(subsets, neverTogether, runOptions);
  return { coherenceMetric: "npmi", coherence: mean([...npmi.values()].flat()) } as const;
}

function hasSufficientLinks([first, second]: Pair<Subset>): boolean {
  const linkCount = findLinkedIndices(first, second)[0].length;
  return linkCount >= MIN_LINKED_FRACTION * Math.min(first.documents.length, second.documents.length);
}
