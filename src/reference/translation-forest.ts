// VOCLINK: a Dirichlet tree for each pair of languages, with an inner node for each pair of translations.
import type { CsrMatrix, WordPairs } from "../core/binding.js";
import { forEachEntry } from "../core/math/sparse.js";
import { sampleCategorical } from "./categorical.js";
import { createMatrix, csrToDense, denseToCsr, type Matrix } from "./matrix.js";

/** A tree as one of its two languages sees it. */
interface TreeView {
  language: number;
  /** The parent nodes of each word that has a translation. */
  nodesByWord: Map<number, number[]>;
  /** For each node, the fraction of its tokens that count in the other language. */
  nodeWeights: Float32Array;
  /** The number of tokens that each node (row) transfers to the other language in each topic (column). */
  outgoingCounts: Matrix;
  /** The other language's `outgoingCounts`. */
  incomingCounts: Matrix;
}

export class TranslationForest {
  readonly #topicCount: number;
  /** Two for each tree. */
  readonly #views: TreeView[];

  /** `savedCounts` is an earlier result of `getOutgoingCounts`, from which to resume. */
  constructor(wordPairs: WordPairs[], topicCount: number, savedCounts?: CsrMatrix[]) {
    this.#topicCount = topicCount;
    this.#views = wordPairs.flatMap(({ first, second, pairs }, tree) => {
      const nodeWords: number[][] = [];
      forEachEntry(pairs, (firstWord, secondWord) => nodeWords.push([firstWord, secondWord]));
      const counts = [0, 1].map((position) =>
        savedCounts
          ? csrToDense(savedCounts[2 * tree + position], topicCount)
          : createMatrix(nodeWords.length, topicCount),
      );
      return [first, second].map((language, position) => ({
        language,
        nodesByWord: Map.groupBy(nodeWords.keys(), (node) => nodeWords[node][position]),
        nodeWeights: pairs.values,
        outgoingCounts: counts[position],
        incomingCounts: counts[1 - position],
      }));
    });
  }

  hasLanguage(language: number): boolean {
    return this.#getViews(language).length > 0;
  }

  /** Returns the sum of `incoming count + 2*beta` over each word's nodes, or `beta` for a word that has none. */
  computeWordPriors(language: number, vocabularySize: number, beta: number): Matrix {
    const views = this.#getViews(language);
    return createMatrix(vocabularySize, this.#topicCount).map((prior, word) => {
      const rows = views.flatMap(({ nodesByWord, incomingCounts }) =>
        (nodesByWord.get(word) ?? []).map((node) => incomingCounts[node]),
      );
      for (const counts of rows) {
        for (let topic = 0; topic < prior.length; topic++) prior[topic] += counts[topic] + 2 * beta;
      }
      return rows.length > 0 ? prior : prior.fill(beta);
    });
  }

  /**
   * Assigns each token, given its topic, to one of its word's nodes, with a probability proportional to
   * `tokens assigned so far + incoming count + 2*beta`. The outgoing counts are the weighted totals, rounded at random.
   */
  samplePaths(language: number, wordCounts: Matrix, beta: number, random: () => number): void {
    for (const { nodesByWord, nodeWeights, outgoingCounts, incomingCounts } of this.#getViews(language)) {
      for (const [word, nodes] of nodesByWord) {
        wordCounts[word].forEach((tokenCount, topic) => {
          const pathCounts = nodes.map(() => 0);
          for (let token = 0; token < tokenCount; token++) {
            const weights = nodes.map((node, path) => pathCounts[path] + incomingCounts[node][topic] + 2 * beta);
            pathCounts[sampleCategorical(weights, random)]++;
          }
          for (const [path, node] of nodes.entries()) {
            const count = pathCounts[path];
            outgoingCounts[node][topic] = count > 0 ? Math.floor(nodeWeights[node] * count + random()) : 0;
          }
        });
      }
    }
  }

  getOutgoingCounts(): CsrMatrix[] {
    return this.#views.map(({ outgoingCounts }) => denseToCsr(outgoingCounts));
  }

  #getViews(language: number): TreeView[] {
    return this.#views.filter((view) => view.language === language);
  }
}
