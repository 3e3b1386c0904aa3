// Ranks documents by how typical they are of a topic. The report and `documents` share this ranking.
import { getExecutionContext, loadBinding } from "../../core/binding.js";
import { LATEST_TEXT_VERSION } from "../../model/text-rules.js";
import type { Observation } from "./observations.js";

/** A very short document may consist of one topic by chance, so one with this many known tokens has half the weight. */
const HALF_WEIGHT_TOKEN_COUNT = 20;
/** Candidates are sorted and compared in batches of at least this size. */
const MIN_BATCH_SIZE = 1024;

export interface Candidate {
  lang: string;
  score: number;
  /** The text by which copies are recognized. A candidate without it is a copy of no other. */
  text?: string;
}

/**
 * Returns `share * n / (n + 20)`, where `n` is the number of known tokens. In an edited model, `share` and `n` exclude the
 * tokens of dropped topics, and the score is reduced by their fraction.
 */
export function computeTypicality(share: number, knownTokenCount: number, droppedFraction = 0): number {
  return (share * (1 - droppedFraction) * knownTokenCount) / (knownTokenCount + HALF_WEIGHT_TOKEN_COUNT);
}

/** Selects the `limit` candidates with the highest scores from a stream, in O(`limit`) memory. Ties go to the earlier one. */
export class TopDocumentSelector<Item extends Candidate> {
  /** A candidate whose score does not exceed this cannot be selected, so the caller need not create it. */
  threshold = Number.NEGATIVE_INFINITY;
  readonly #limit: number;
  /** Exceeds the limit, because a later candidate may be a better copy of several of those retained. */
  readonly #retainedCount: number;
  #candidates: Item[] = [];

  constructor(limit: number) {
    this.#limit = limit;
    this.#retainedCount = 2 * limit;
  }

  /** Returns whether the caller must await `compact` before adding more. */
  add(candidate: Item): boolean {
    return this.#candidates.push(candidate) >= Math.max(MIN_BATCH_SIZE, 2 * this.#retainedCount);
  }

  async compact(): Promise<void> {
    this.#candidates = await selectDistinct(this.#candidates, this.#retainedCount);
    this.threshold = this.#candidates[this.#retainedCount - 1]?.score ?? this.threshold;
  }

  /** Resolves to the selection, by descending score. */
  finish(): Promise<Item[]> {
    return selectDistinct(this.#candidates, this.#limit);
  }
}

/** Resolves, for each topic, to its `limit` most typical `observations`, best first. Copies are found by their excerpts. */
export async function selectTopDocuments(
  observations: Observation[],
  topicCount: number,
  limit: number,
): Promise<Observation[][]> {
  const selectors = Array.from(
    { length: topicCount },
    () => new TopDocumentSelector<Candidate & { observation: Observation }>(limit),
  );
  for (const observation of observations) {
    const { lang, proportions, knownTokenCount, droppedFraction, excerpt } = observation;
    const weight = computeTypicality(1, knownTokenCount, droppedFraction);
    for (let topic = 0; topic < topicCount; topic++) {
      const selector = selectors[topic];
      const score = weight * proportions[topic];
      if (score > selector.threshold && selector.add({ lang, score, text: excerpt, observation })) {
        await selector.compact();
      }
    }
  }
  const selections = await Promise.all(selectors.map((selector) => selector.finish()));
  return selections.map((selection) => selection.map(({ observation }) => observation));
}

/** Resolves to the `limit` best of `candidates` that are not a copy of a better one. */
async function selectDistinct<Item extends Candidate>(candidates: Item[], limit: number): Promise<Item[]> {
  const ranking = candidates.toSorted((a, b) => b.score - a.score);
  // Comparing is the slow part, so it covers as short a prefix as possible.
  for (let length = 2 * limit; ; length *= 4) {
    const prefix = ranking.slice(0, length);
    const copies = await findCopies(prefix);
    const distinct = prefix.filter((candidate) => !copies.has(candidate));
    if (distinct.length >= limit || length >= ranking.length) return distinct.slice(0, limit);
  }
}

/** Resolves to the candidates that are an exact or near duplicate of an earlier one, as training defines those. */
async function findCopies(candidates: Candidate[]): Promise<Set<Candidate>> {
  const copies = new Set<Candidate>();
  const comparable = candidates.filter(({ text }) => text !== undefined);
  for (const [lang, group] of Map.groupBy(comparable, ({ lang }) => lang)) {
    const corpus = new (loadBinding().TokenizedCorpus)(lang, LATEST_TEXT_VERSION, getExecutionContext(1));
    try {
      await corpus.addDocuments(group.map(({ text = "" }) => text));
      const config = { findsDuplicates: true, findsLines: false, dateWords: [], minLineDocuments: 1 };
      const { representatives } = await corpus.findRepeats(config);
      for (const [index, first] of representatives.entries())
        if (first >= 0 && first !== index) copies.add(group[index]);
    } finally {
      corpus.dispose();
    }
  }
  return copies;
}
