// Computes a model's alignment statistics. crates/lexicon/src/topic_alignment defines the score.
import {
  type CsrMatrix,
  getExecutionContext,
  loadBinding,
  type PairAlignmentScores,
  type RaggedArray,
  type TopicAlignmentSample,
} from "../core/binding.js";
import { selectSparseEdges } from "../core/math/groups.js";
import { runCancellableTask } from "../core/native-task.js";
import type { RunOptions } from "../core/run-options.js";
import type { Alignment, LanguageScores } from "./alignment.js";
import { getLanguageCodes, type ModelData } from "./data.js";

/** A pair is skipped if both its languages have this many partners, so time is linear in the number of languages. */
const PARTNERS_PER_LANGUAGE = 3;
const FOLD_IN_ITERATIONS = 10;
const SIGNIFICANT_DIGITS = 3;
/**
 * The lowest score of an aligned topic, by evidence. The contexts of words are noisy, so even a perfectly aligned topic
 * scores far below 1, while links are optimistic.
 */
const MIN_SCORES = { lexicon: 0.2, links: 0.6 };
/** A score must also exceed this many standard deviations of the permutation null, which is its 99th percentile. */
const MIN_Z_SCORE = 2.33;
/** In a corpus with less noise all scores are higher, so a score must also reach this fraction of the median. */
const MIN_FRACTION_OF_MEDIAN = 0.5;
/** If most topics fail, a score just above the threshold is probably chance, so the threshold rises to this. */
const MIN_SCORE_AMONG_FAILURES = 0.3;

/** The translations known between two aligned languages, which are given by their indices in the model. */
export interface AlignmentEvidence {
  first: number;
  second: number;
  /** The indices of linked documents of the first and the second language, interleaved. */
  links: ArrayLike<number>;
  /** Whether the links passed their test, and join most documents of both languages. */
  isParallel?: boolean;
  /** A row for each word of the first language, and a column for each word of the second. */
  translations?: CsrMatrix;
}

/** What the scores need from the training corpus, so that the corpus can be freed before training. */
export interface AlignmentSample {
  documents: TopicAlignmentSample;
  /** The indices of the two languages of each pair that is scored. */
  pairs: [number, number][];
}

/** `corpus` holds the training documents of each language. */
export function createAlignmentSample(
  corpus: RaggedArray[],
  evidence: AlignmentEvidence[],
  topicCount: number,
): AlignmentSample {
  const pairs = selectPairs(evidence, corpus.length).map((pair) => ({ ...pair, links: new Uint32Array(pair.links) }));
  return {
    documents: new (loadBinding().TopicAlignmentSample)(corpus, pairs, topicCount),
    pairs: pairs.map(({ first, second }) => [first, second]),
  };
}

/** Returns `model` with its `alignment`, or unchanged if it has no aligned languages or only one topic. */
export async function addAlignmentScores(
  model: ModelData,
  { documents, pairs }: AlignmentSample,
  { threads, signal }: RunOptions,
): Promise<ModelData> {
  const { languages, alpha } = model;
  // A single topic has proportion 1 in every document, so its correlation is undefined.
  if (pairs.length === 0 || alpha.length === 1) return model;

  const input = {
    counts: languages.map(({ counts }, language) => (pairs.some((pair) => pair.includes(language)) ? counts : null)),
    beta: languages.map(({ beta }) => beta),
    alpha,
    foldInIterations: FOLD_IN_ITERATIONS,
  };
  const context = getExecutionContext(threads);
  const result = await runCancellableTask(signal, (token) => documents.scoreTopics(input, token, context));

  const alignment: Alignment = { scores: {}, shares: {} };
  for (const [language, code] of getLanguageCodes(model).entries()) {
    const proportions = result.meanProportions[language];
    if (!proportions) continue;
    alignment.shares[code] = proportions.map(roundValue);
    const pairScores = pairs.flatMap((pair, index) => (pair.includes(language) && result.pairs[index]) || []);
    if (pairScores.length > 0) alignment.scores[code] = combineScores(pairScores);
  }
  return { ...model, alignment };
}

/** Selects the pairs to score, preferring those with more links, and then those with more word pairs. */
function selectPairs(evidence: AlignmentEvidence[], languageCount: number): AlignmentEvidence[] {
  const countWordPairs = ({ translations }: AlignmentEvidence) => translations?.values.length ?? 0;
  const candidates = evidence
    .filter((pair) => pair.links.length + countWordPairs(pair) > 0)
    .sort((a, b) => b.links.length - a.links.length || countWordPairs(b) - countWordPairs(a));
  return selectSparseEdges(languageCount, candidates, PARTNERS_PER_LANGUAGE);
}

/**
 * Takes each topic's upper median over a language's partners, so that one mismatched language does not mark the others.
 * Only the scores from the more frequent kind of evidence count.
 */
function combineScores(pairScores: PairAlignmentScores[]): LanguageScores {
  const { lexicon = [], links = [] } = Object.groupBy(pairScores, ({ evidence }) => evidence);
  const from = lexicon.length >= links.length ? "lexicon" : "links";
  const partners = { lexicon, links }[from];
  const values = partners[0].scores.map((_, topic) => findUpperMedian(partners.map(({ scores }) => scores[topic])));
  const median = findUpperMedian(values);
  let threshold = Math.max(
    MIN_SCORES[from],
    MIN_Z_SCORE * Math.min(...partners.map(({ nullDeviation }) => nullDeviation)),
    MIN_FRACTION_OF_MEDIAN * median,
  );
  if (median < threshold) threshold = Math.max(threshold, MIN_SCORE_AMONG_FAILURES);
  return { from, values: values.map(roundValue), threshold: roundValue(threshold) };
}

function findUpperMedian(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

function roundValue(value: number): number {
  return Number(value.toPrecision(SIGNIFICANT_DIGITS));
}
