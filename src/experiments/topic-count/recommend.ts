// The rule that recommends a number of topics from the scores of the candidates. bench/choose-topics.js measures it.
import { formatOption } from "../../core/format.js";
import { LIMITS } from "../../core/limits.js";
import { argmax, type Spread } from "../../core/math/statistics.js";

/** The scores of one number of topics, over its seeds. */
export interface TopicsCandidate {
  topics: number;
  coherence: Spread;
  perplexity: Spread;
  /** The mean `overlap` of `compareTopics` between seeds, over the top 10 words. */
  stability: number;
}

/** The recommendation of `chooseTopics`, and its caveats. */
export interface TopicsRecommendation {
  /** The recommended number of topics. */
  recommended: number;
  /** Sentences that say why each other candidate was rejected. */
  reason: string;
  /** The other candidates that tie with the recommended one on coherence and perplexity, and are no more stable. */
  tied: number[];
  /** Present if the recommended number is at an end of the candidates' range, and a better one may lie beyond it. */
  edge?: "smallest" | "largest";
  /** Whether the recommended candidate has a stability of at least 0.6. */
  stable: boolean;
  /** The warnings of training, then those about `stable`, `edge` and a conflict between coherence and fit. */
  warnings: string[];
}

/** On generated corpora, the true K has a higher stability than this, and twice the true K a lower one. */
const MIN_STABILITY = 0.6;
/** A rejected candidate gets a warning if its coherence exceeds that of the recommended one by more than this. */
const MAX_COHERENCE_LOSS = 0.05;
/** From this gap, coherence is weighed against fit, instead of deciding only among candidates that fit equally well. */
const LARGE_COHERENCE_GAP = 0.1;

interface Criterion {
  /** A higher mean is better. */
  getScore(candidate: TopicsCandidate): Spread;
  /** A gap to the best mean is accepted up to this value, for a candidate with fewer or more topics than the best. */
  tolerance: { smaller: number; larger: number };
  /** A gap is also accepted up to this many of its standard errors over the seeds. */
  standardErrorCount: number;
  /** Completes the sentence "K = 10 gave ..." for a rejected candidate. */
  drawback: string;
}

/**
 * These apply in order. Fit is first, because mean coherence is the noisier score: splitting a topic can raise it, and
 * at a small K one topic of boilerplate can dominate it.
 */
const CRITERIA: Criterion[] = [
  {
    // A larger K that fits worse than a smaller one is overfitted, so only the standard error excuses its gap.
    getScore: getLogLikelihood,
    tolerance: { smaller: 0.02, larger: 0 },
    standardErrorCount: 2,
    drawback: "a worse fit to held-out documents",
  },
  {
    getScore: ({ coherence }) => coherence,
    tolerance: { smaller: 0.02, larger: 0.02 },
    standardErrorCount: 3,
    drawback: "less coherent topics",
  },
];

/**
 * Recommends the most stable of the candidates that pass all `CRITERIA`, and the smallest of equally stable ones.
 * `candidates` are in ascending order, each scored over `seedCount` runs. No K below `minTopicCount` is worth trying.
 */
export function recommendTopicCount(
  candidates: TopicsCandidate[],
  seedCount: number,
  minTopicCount: number,
): TopicsRecommendation {
  const reasons: string[] = [];
  let remaining = candidates;
  const retainCandidates = (accepted: TopicsCandidate[], drawback: string) => {
    const rejected = remaining.filter((candidate) => !accepted.includes(candidate));
    if (rejected.length > 0) reasons.push(`${formatTopicCounts(rejected)} gave ${drawback}.`);
    remaining = accepted;
  };
  retainCandidates(selectUnfragmented(remaining), "far less coherent topics than a smaller K, for little gain in fit");
  for (const criterion of CRITERIA)
    retainCandidates(selectNearBest(remaining, criterion, seedCount), criterion.drawback);
  retainCandidates(selectNonDominated(remaining, seedCount), "both a worse fit and less coherent topics");
  const best = remaining[argmax(remaining.map(({ stability }) => stability))];
  const tied = remaining.filter((candidate) => candidate !== best);
  if (tied.length > 0) {
    reasons.push(`${formatTopicCounts(tied)} tied with it on coherence and fit, but gave no more stable topics.`);
  }

  const edge = findEdge(best, candidates, minTopicCount);
  return {
    recommended: best.topics,
    reason: reasons.join(" "),
    tied: tied.map(({ topics }) => topics),
    ...(edge && { edge }),
    stable: isStable(best),
    warnings: [
      ...(isStable(best) ? [] : [formatStabilityWarning(best, candidates)]),
      ...(edge ? [formatEdgeWarning(best, edge, minTopicCount)] : []),
      ...listConflictWarnings(best, candidates),
    ],
  };
}

/** Returns the held-out log likelihood per token, to first order in the deviation of the perplexity. */
function getLogLikelihood({ perplexity: { mean, deviation = 0 } }: TopicsCandidate): Spread {
  return { mean: -Math.log(mean), deviation: deviation / mean };
}

function isStable({ stability }: TopicsCandidate): boolean {
  return stability >= MIN_STABILITY;
}

/** Returns whether `other` scores above `candidate` by more than `tolerance`, and more than the seeds explain. */
function isOutscored(
  candidate: TopicsCandidate,
  other: TopicsCandidate,
  { getScore, standardErrorCount }: Criterion,
  seedCount: number,
  tolerance = 0,
): boolean {
  const [score, otherScore] = [getScore(candidate), getScore(other)];
  const standardError = Math.hypot(score.deviation ?? 0, otherScore.deviation ?? 0) / Math.sqrt(seedCount);
  return otherScore.mean - score.mean > Math.max(tolerance, standardErrorCount * standardError);
}

/**
 * Drops each candidate that loses more coherence against a smaller one than it gains in log likelihood. At the true K
 * the sampler may merge two distinct topics, so a larger K fits better although its extra topics are fragments.
 */
function selectUnfragmented(candidates: TopicsCandidate[]): TopicsCandidate[] {
  return candidates.filter((candidate, index) =>
    candidates.slice(0, index).every((smaller) => {
      const fitGain = getLogLikelihood(candidate).mean - getLogLikelihood(smaller).mean;
      return smaller.coherence.mean - candidate.coherence.mean <= Math.max(LARGE_COHERENCE_GAP, fitGain);
    }),
  );
}

function selectNearBest(candidates: TopicsCandidate[], criterion: Criterion, seedCount: number): TopicsCandidate[] {
  const getMean = (candidate: TopicsCandidate) => criterion.getScore(candidate).mean;
  const best = candidates[argmax(candidates.map(getMean))];
  const nearCandidates = candidates.filter((candidate) => {
    const tolerance = criterion.tolerance[candidate.topics < best.topics ? "smaller" : "larger"];
    return !isOutscored(candidate, best, criterion, seedCount, tolerance);
  });
  // The accepted gap differs between candidates, and none may be rejected if one with a lower mean is accepted.
  const minMean = Math.min(...nearCandidates.map(getMean));
  return candidates.filter((candidate) => getMean(candidate) >= minMean);
}

/** Drops each candidate that another outscores on all `CRITERIA`: the tolerances apply only to a trade-off. */
function selectNonDominated(candidates: TopicsCandidate[], seedCount: number): TopicsCandidate[] {
  return candidates.filter(
    (candidate) =>
      !candidates.some((other) => CRITERIA.every((criterion) => isOutscored(candidate, other, criterion, seedCount))),
  );
}

function findEdge(best: TopicsCandidate, candidates: TopicsCandidate[], minTopicCount: number) {
  if (best === candidates[0] && best.topics > minTopicCount) return "smallest";
  if (best === candidates.at(-1) && best.topics < LIMITS.topics.max) return "largest";
  return undefined;
}

function formatTopicCounts(candidates: TopicsCandidate[]): string {
  return `K = ${candidates.map(({ topics }) => topics).join(", ")}`;
}

function formatStabilityWarning(best: TopicsCandidate, candidates: TopicsCandidate[]): string {
  // A single topic is the same for every seed, so its stability is no evidence.
  const stableCandidates = candidates.filter((candidate) => candidate.topics > 1 && isStable(candidate));
  const measurement = `two seeds share ${(100 * best.stability).toFixed(1)}% of the top words, expected at least ${100 * MIN_STABILITY}%`;
  const finding =
    stableCandidates.length === 0
      ? `No candidate is stable: at K = ${best.topics}, ${measurement}.`
      : `K = ${best.topics} is not stable: ${measurement}. ${formatTopicCounts(stableCandidates)} gave stable topics, but worse coherence or fit.`;
  return `${finding} Add documents, or rely only on the topics that recur with another ${formatOption("seed")}.`;
}

function formatEdgeWarning({ topics }: TopicsCandidate, edge: "smallest" | "largest", minTopicCount: number): string {
  const [direction, nextTopicCount] =
    edge === "smallest"
      ? ["smaller", Math.max(minTopicCount, Math.floor(topics / 2))]
      : ["larger", Math.min(LIMITS.topics.max, 2 * topics)];
  return `K = ${topics} is the ${edge} candidate, so a ${direction} K may be better. Add ${nextTopicCount} to ${formatOption("candidates")}.`;
}

function listConflictWarnings(best: TopicsCandidate, candidates: TopicsCandidate[]): string[] {
  const { topics, coherence } = candidates[argmax(candidates.map(({ coherence }) => coherence.mean))];
  if (coherence.mean - best.coherence.mean <= MAX_COHERENCE_LOSS) return [];
  return [
    `K = ${topics} has a coherence of ${coherence.mean.toFixed(3)}, against ${best.coherence.mean.toFixed(3)} at the recommended K = ${best.topics}. Train both, and compare their topics.`,
  ];
}
