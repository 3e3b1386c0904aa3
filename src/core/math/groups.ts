/** Like `Map.groupBy`, but an item is added to one group for each of its keys. */
export function groupByKeys<T>(items: Iterable<T>, getKeys: (item: T) => readonly string[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    for (const key of getKeys(item)) groups.getOrInsertComputed(key, () => []).push(item);
  }
  return groups;
}

/** Groups the items whose keys have equal JSON. The groups are in order of first appearance. */
export function groupByJsonKey<T>(items: Iterable<T>, getKey: (item: T) => unknown): T[][] {
  return [...Map.groupBy(items, (item) => JSON.stringify(getKey(item))).values()];
}

/**
 * Kruskal's algorithm over the nodes `0..nodeCount`, taking `edges` in their given order. Returns the connected
 * components as `groups`, and the edges of the forest as `spanning`. An edge is skipped if it would connect the two
 * nodes of one of `forbiddenPairs`.
 */
export function findSpanningForest<Edge extends { first: number; second: number }>(
  nodeCount: number,
  edges: Edge[],
  forbiddenPairs: Edge[] = [],
): { groups: number[][]; spanning: Edge[] } {
  const nodes = Array.from({ length: nodeCount }, (_, node) => node);
  let roots = nodes;
  const spanning: Edge[] = [];
  for (const edge of edges) {
    const [firstRoot, secondRoot] = [roots[edge.first], roots[edge.second]];
    if (firstRoot === secondRoot) continue;
    const mergedRoots = roots.map((root) => (root === secondRoot ? firstRoot : root));
    if (forbiddenPairs.some(({ first, second }) => mergedRoots[first] === mergedRoots[second])) continue;
    roots = mergedRoots;
    spanning.push(edge);
  }
  return { groups: [...Map.groupBy(nodes, (node) => roots[node]).values()], spanning };
}

/**
 * Takes `edges` in their given order, and skips one if both its nodes already have `degree` edges. The result has at
 * most `degree * nodeCount` edges.
 */
export function selectSparseEdges<Edge extends { first: number; second: number }>(
  nodeCount: number,
  edges: Edge[],
  degree: number,
): Edge[] {
  const degrees = new Uint32Array(nodeCount);
  const selected: Edge[] = [];
  for (const edge of edges) {
    if (Math.min(degrees[edge.first], degrees[edge.second]) >= degree) continue;
    degrees[edge.first]++;
    degrees[edge.second]++;
    selected.push(edge);
  }
  return selected;
}

/** Returns every unordered pair of `items`. */
export function listPairs<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((first, index) => items.slice(index + 1).map((second): [T, T] => [first, second]));
}

export function areInSameGroup<T>(groups: T[][], first: T, second: T): boolean {
  return groups.some((group) => group.includes(first) && group.includes(second));
}
