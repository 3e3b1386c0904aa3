// The report's document map: a sample of the documents, and their coordinates.
import seedrandom from "seedrandom";
import type { RunOptions } from "../../core/run-options.js";
import type { Observation } from "../../tasks/analysis/observations.js";
import type { DocumentMap } from "./data.js";
import type { DocumentCollector } from "./documents.js";
import { computeLayout } from "./layout.js";

const MIN_POINTS = 3;
/** More points would overlap, and would slow down both the layout and the page. */
const MAX_POINTS = 8000;
const COORDINATE_DECIMALS = 4;

/** Returns the map, and adds its documents to `collector`. Returns `undefined` if there are too few documents. */
export async function buildDocumentMap(
  observations: Observation[],
  collector: DocumentCollector,
  runOptions: RunOptions,
): Promise<DocumentMap | undefined> {
  if (observations.length < MIN_POINTS) return undefined;
  const sample = sampleObservations(observations, collector);
  const positions = await computeLayout(
    sample.map(({ proportions }) => proportions),
    new Set(sample.map(({ lang }) => lang)).size,
    runOptions,
  );
  const [xs, ys] = normalizePositions(positions);
  return {
    points: sample.map((observation, index) => [collector.add(observation, "map"), xs[index], ys[index]]),
    documentCount: observations.length,
  };
}

/** Samples whole tuples, so that a document appears with its translations. */
function sampleObservations(observations: Observation[], collector: DocumentCollector): Observation[] {
  const random = seedrandom.alea("sample");
  const shuffle = <T>(items: T[]) =>
    items
      .map((item) => ({ item, key: random() }))
      .sort((a, b) => a.key - b.key)
      .map(({ item }) => item);
  const tuples = shuffle([
    ...Map.groupBy(observations, (member) => collector.getTupleIndex(member) ?? member).values(),
  ]);
  // The second shuffle sets the drawing order, so that no language is always drawn on top.
  return shuffle(tuples.flat().slice(0, MAX_POINTS));
}

/** Splits interleaved positions into two axes that start at 0. The longer one runs to 1 and comes first, as `x`. */
function normalizePositions(positions: Float32Array): number[][] {
  const axes = [0, 1]
    .map((axis) => {
      const values = positions.filter((_, index) => index % 2 === axis);
      const min = Math.min(...values);
      return { offsets: values.map((value) => value - min), range: Math.max(...values) - min };
    })
    .sort((a, b) => b.range - a.range);
  const scale = axes[0].range;
  return axes.map(({ offsets }) =>
    Array.from(offsets, (offset) => Number((offset / scale).toFixed(COORDINATE_DECIMALS))),
  );
}
