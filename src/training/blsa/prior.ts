// The shapes of the Dirichlet-tree prior. The topics are the first nodes, the root is the last, and every node precedes
// its parent.
import type { DirichletTree } from "../../core/binding.js";

/** Gives each branch a prior of `alpha` for every topic below it, so that both shapes start equivalent to plain LDA. */
export function createInitialTree(shape: "tree" | "flat", topicCount: number, alpha: number): DirichletTree {
  const parents = new Array<number>(topicCount).fill(topicCount);
  const priors = new Array<number>(topicCount).fill(alpha);
  /** Adds a balanced subtree over `leafCount` consecutive topics, and returns its root. */
  const addSubtree = (firstTopic: number, leafCount: number): number => {
    if (leafCount === 1) return firstTopic;
    const leftCount = Math.ceil(leafCount / 2);
    const children = [addSubtree(firstTopic, leftCount), addSubtree(firstTopic + leftCount, leafCount - leftCount)];
    const node = priors.length;
    priors.push(alpha * leafCount);
    for (const child of children) parents[child] = node;
    return node;
  };
  if (shape === "tree") addSubtree(0, topicCount);
  // No branch leads to the root, so it has no prior.
  return { parents, priors: priors.slice(0, parents.length) };
}

/** Returns the flat prior that has the same mean as the tree, and the same concentration as its root. */
export function flattenTree({ parents, priors }: DirichletTree, topicCount: number): number[] {
  const root = parents.length;
  const priorSums = new Float64Array(root + 1);
  for (const [branch, parent] of parents.entries()) priorSums[parent] += priors[branch];
  const computeFlatPrior = (node: number): number => {
    const parent = parents[node];
    return parent === root ? priors[node] : (computeFlatPrior(parent) * priors[node]) / priorSums[parent];
  };
  return Array.from({ length: topicCount }, (_, topic) => computeFlatPrior(topic));
}
