// Clusters: the sets of documents that are not independent evidence, such as the speeches of one debate.
import { createOptionError } from "../../core/errors.js";
import { formatCount, formatOption } from "../../core/format.js";
import { listPairs } from "../../core/math/groups.js";
import { text } from "../../core/options.js";
import { getDocumentField } from "../../input/headings.js";
import { getPresentValues, mergeVariants } from "./levels.js";
import { type FieldRecord, type Observation, resolveFieldName } from "./observations.js";
import { findDependentPairs } from "./translation-pairs.js";

/** Two clusters leave at most one degree of freedom. */
const MIN_CLUSTER_COUNT = 3;

export const CLUSTER_OPTION = text(
  "treat documents with the same value of this column, like a speaker or a day, as dependent",
  "column",
);

/** The cluster of each observation. */
export type Clusters = Map<Observation, number>;

/** Returns the field that the option `cluster` names, which may be the id. */
export function resolveClusterField(records: FieldRecord[], cluster: string): string {
  return getDocumentField(cluster) === "id" ? "id" : resolveFieldName(records, cluster);
}

/** Returns the field that the option `cluster` names, and the `observations` that have a value in it. */
export function selectClusterable(
  observations: Observation[],
  cluster: string | undefined,
): { clusterField?: string; clusterable: Observation[] } {
  if (cluster === undefined) return { clusterable: observations };
  const clusterField = resolveClusterField(observations, cluster);
  return { clusterField, clusterable: observations.filter((item) => getClusterKeys(item, clusterField).length > 0) };
}

/** Returns the connected components of `observations`, in which translations and equal values of `field` are joined. */
export function assignClusters(observations: Observation[], field?: string): Clusters {
  const components = new DisjointSets<Observation>();
  if (field !== undefined) {
    const firstByKey = new Map<string, Observation>();
    const lists = observations.map((observation) => getClusterKeys(observation, field));
    const keyLists = field === "id" ? lists : mergeVariants(lists);
    for (const [index, observation] of observations.entries()) {
      for (const key of keyLists[index]) {
        components.join(observation, firstByKey.getOrInsert(key, observation));
      }
    }
  }
  for (const [sources, targets] of listPairs([...Map.groupBy(observations, ({ lang }) => lang).values()])) {
    for (const [source, target] of findDependentPairs(sources, targets)) components.join(source, target);
  }
  const { indices } = indexDistinct(observations, (observation) => components.findRoot(observation));
  return new Map(observations.map((observation, index) => [observation, indices[index]]));
}

/** Throws if `clusters` are too few for a variance. */
export function checkClusterCount(clusters: Clusters, field?: string): void {
  const { size } = new Set(clusters.values());
  if (size >= MIN_CLUSTER_COUNT) return;
  const found = `The input has ${formatCount(clusters.size, "usable document")} in ${formatCount(size, "cluster")}`;
  const hint = field ? `Set ${formatOption("cluster")} to a field with more values than "${field}".` : "Add documents.";
  throw createOptionError(`${found}, expected at least ${MIN_CLUSTER_COUNT}. Translations share a cluster. ${hint}`);
}

/** Returns the distinct keys of `items` in order of first appearance, and the index of each item's key. */
export function indexDistinct<Item, Key>(
  items: Item[],
  getKey: (item: Item) => Key,
): { keys: Key[]; indices: Uint32Array } {
  const indexByKey = new Map<Key, number>();
  const indices = new Uint32Array(items.map((item) => indexByKey.getOrInsert(getKey(item), indexByKey.size)));
  return { keys: [...indexByKey.keys()], indices };
}

function getClusterKeys(observation: Observation, field: string): string[] {
  return field === "id" ? [observation.id] : getPresentValues(observation, field);
}

/** Union-find with path halving. */
class DisjointSets<Item> {
  readonly #parents = new Map<Item, Item>();

  findRoot(item: Item): Item {
    let current = item;
    for (let parent = this.#parents.get(current); parent !== undefined; parent = this.#parents.get(current)) {
      const grandparent = this.#parents.get(parent) ?? parent;
      this.#parents.set(current, grandparent);
      current = grandparent;
    }
    return current;
  }

  join(first: Item, second: Item): void {
    const [firstRoot, secondRoot] = [this.findRoot(first), this.findRoot(second)];
    if (firstRoot !== secondRoot) this.#parents.set(firstRoot, secondRoot);
  }
}
