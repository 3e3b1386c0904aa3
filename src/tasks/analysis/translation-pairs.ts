// Finds the translations among the observations of two languages: by id, or else by mining.
import type { RunOptions } from "../../core/run-options.js";
import { disableLanguageCheck } from "../../input/corpus/arguments.js";
import type { ModelData } from "../../model/data.js";
import type { Observation } from "./observations.js";

export type ObservationPair<Item = Observation> = [source: Item, target: Item];

/** What the test of links needs of a document. */
type Linkable = Pick<Observation, "id" | "proportions">;

export interface TranslationPairs {
  linked: ObservationPair[];
  mined: ObservationPair[];
}

/** The topics of translations agree better than those of adjacent documents in this fraction of the links or more. */
const MIN_WIN_FRACTION = 0.7;
/** The z-score that the sign test of the links requires. It takes at least 9 links. */
const MIN_Z_SCORE = 3;
/** With fewer links, chance decides whether they reach `MIN_WIN_FRACTION`. */
const MIN_TESTABLE_LINKS = 9;
/** This many links estimate the win fraction to within about 0.03. */
const MAX_TESTED_LINKS = 1000;
/** If ids link at least this fraction of the smaller language, mining would add little. */
const SUFFICIENT_LINKED_FRACTION = 0.2;
/**
 * Less confident pairs have only their subject in common. Their difference includes some of the true difference between
 * the languages, so correcting for it would hide that.
 */
const MIN_MINED_CONFIDENCE = 0.95;

/** Returns the translations between `sources` and `targets`, each of which is in one language. */
export async function findTranslationPairs(
  model: ModelData,
  sources: Observation[],
  targets: Observation[],
  runOptions: RunOptions,
): Promise<TranslationPairs> {
  const linked = findLinkedPairs(sources, targets);
  if (linked.length >= SUFFICIENT_LINKED_FRACTION * Math.min(sources.length, targets.length)) {
    return { linked, mined: [] };
  }
  const linkedObservations = new Set(linked.flat());
  const [sourceSample, targetSample] = [sources, targets].map((observations) =>
    observations.filter((observation) => observation.content && !linkedObservations.has(observation)),
  );
  return { linked, mined: await minePairs(model, sourceSample, targetSample, runOptions) };
}

/** Returns the pairs with the same id, if their topics show that they are translations. */
export function findLinkedPairs(sources: Observation[], targets: Observation[]): ObservationPair[] {
  const links = findIdLinks(sources, targets);
  return areTranslations(links) ? links : [];
}

/**
 * Returns the pairs with the same id, unless their topics show that the ids are only row numbers. This needs less
 * evidence than `findLinkedPairs`, because treating unrelated documents as dependent biases nothing.
 */
export function findDependentPairs<Item extends Linkable>(sources: Item[], targets: Item[]): ObservationPair<Item>[] {
  const links = findIdLinks(sources, targets);
  if (links.length < MIN_TESTABLE_LINKS) return links;
  const winFraction = computeWinFraction(links);
  return winFraction >= MIN_WIN_FRACTION || isSignificant(winFraction, links) ? links : [];
}

/** Returns a pair for each id that both lists have, in the order of `sources`. Repeats of an id are paired in order. */
function findIdLinks<Item extends Linkable>(sources: Item[], targets: Item[]): ObservationPair<Item>[] {
  const targetsById = Map.groupBy(targets.toReversed(), ({ id }) => id);
  const links: ObservationPair<Item>[] = [];
  for (const source of sources) {
    const target = targetsById.get(source.id)?.pop();
    if (target) links.push([source, target]);
  }
  return links;
}

/** Ids that are row numbers must not pass: every true difference between the languages would be removed as bias. */
function areTranslations(links: ObservationPair[]): boolean {
  const winFraction = computeWinFraction(links);
  return winFraction >= MIN_WIN_FRACTION && isSignificant(winFraction, links);
}

/** The sign test of the hypothesis that `links` are unrelated documents. */
function isSignificant(winFraction: number, links: ObservationPair<Linkable>[]): boolean {
  return (2 * winFraction - 1) * Math.sqrt(Math.min(links.length, MAX_TESTED_LINKS)) >= MIN_Z_SCORE;
}

/** Compares evenly spaced `links` with the same pairing shifted by one, since files are often sorted by subject. */
function computeWinFraction(links: ObservationPair<Linkable>[]): number {
  const testCount = Math.min(links.length, MAX_TESTED_LINKS);
  let winCount = 0;
  for (let test = 0; test < testCount; test++) {
    const index = Math.floor((test * links.length) / testCount);
    const [source, target] = links[index];
    const [nextSource, nextTarget] = links[(index + 1) % links.length];
    const linked = computeAffinity(source, target) + computeAffinity(nextSource, nextTarget);
    const swapped = computeAffinity(source, nextTarget) + computeAffinity(nextSource, target);
    winCount += (1 + Math.sign(linked - swapped)) / 2;
  }
  return winCount / Math.max(1, testCount);
}

/** Returns the Bhattacharyya coefficient of the two documents' topic proportions. */
function computeAffinity({ proportions: first }: Linkable, { proportions: second }: Linkable): number {
  let affinity = 0;
  for (let topic = 0; topic < first.length; topic++) affinity += Math.sqrt(first[topic] * second[topic]);
  return affinity;
}

async function minePairs(
  model: ModelData,
  sources: Observation[],
  targets: Observation[],
  { threads, signal }: RunOptions,
): Promise<ObservationPair[]> {
  if (sources.length === 0 || targets.length === 0) return [];
  const observations = [...sources, ...targets];
  const documents = disableLanguageCheck(observations.map(({ lang, content }, id) => ({ id, lang, ...content })));
  const { pairDocuments } = await import("../search/pair.js");
  const links = await pairDocuments(model, documents, { minConfidence: MIN_MINED_CONFIDENCE, threads, signal });
  return links.map(({ sourceId, targetId }) => [observations[Number(sourceId)], observations[Number(targetId)]]);
}
