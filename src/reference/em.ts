// The steps of variational EM. The native `VariationalEm` documents each public method, and explains each constant.
import { setImmediate } from "node:timers/promises";
import type {
  CsrMatrix,
  DirichletTree,
  EmEstimate,
  Language,
  NearestSeeds,
  RaggedArray,
  VariationalEm,
} from "../core/binding.js";
import { getRow, getRowCount } from "../core/math/sparse.js";
import { argmax, sum } from "../core/math/statistics.js";
import {
  addExpectedCounts,
  computeExpectedLogs,
  computeLowerBound,
  createUniformCounts,
  fitPosterior,
  fitTree,
  type Posterior,
  type Word,
} from "./dirichlet-tree.js";
import { denseToCsr, dot, type Matrix } from "./matrix.js";

const MAX_E_STEP_ITERATIONS = 100;
const MAX_PROJECTION_ITERATIONS = 100;
const GAP_TOLERANCE = 1e-3;
const RATIO_SMOOTHING = 0.01;
const MAX_LOG_TOPIC_RATIO = 5;
const JITTER = 0.2;
const PRUNING_FRACTION = 0.01;

interface DocumentState extends Posterior {
  /** The number of occurrences of each word. */
  bag: Map<number, number>;
  isInTrainingSet: boolean;
}

interface LanguageState {
  documents: DocumentState[];
  /** The topic counts of each word of the training set, as of the last M-step. */
  wordCounts: Map<number, Float64Array>;
  /** The probability of each word (row) in each topic (column). Words outside the training set have zeros. */
  phi: Matrix;
}

/** The documents of one cluster in one language. */
interface ClusterMembers {
  language: number;
  documents: DocumentState[];
  logTopicRatio: Float64Array;
}

export class ReferenceEm implements Pick<VariationalEm, keyof VariationalEm> {
  readonly #topicCount: number;
  readonly #beta: number;
  readonly #languages: LanguageState[];
  #tree: DirichletTree;

  constructor(corpus: Language[], tree: DirichletTree, beta: number) {
    this.#topicCount = Math.min(...tree.parents);
    this.#beta = beta;
    this.#tree = tree;
    this.#languages = corpus.map(({ vocabularySize, documents }) => ({
      documents: Array.from({ length: getRowCount(documents) }, (_, document) => {
        const bag = new Map<number, number>();
        for (const word of getRow(documents, document)) bag.set(word, (bag.get(word) ?? 0) + 1);
        return { bag, isInTrainingSet: false, weights: this.#createRow(), counts: this.#createRow() };
      }),
      wordCounts: new Map(),
      phi: Array.from({ length: vocabularySize }, () => this.#createRow()),
    }));
  }

  async addDocuments(language: number, documents: Uint32Array): Promise<undefined> {
    const state = this.#languages[language];
    for (const document of this.#getDocuments(language, documents)) {
      document.isInTrainingSet = true;
      for (const word of document.bag.keys()) state.wordCounts.getOrInsertComputed(word, () => this.#createRow());
    }
    this.#updatePhi(state);
  }

  async perturbTopics(language: number, seed: number): Promise<undefined> {
    const state = this.#languages[language];
    const key = mixBits(mixBits(seed / 2 ** 32) ^ seed);
    const uniform = (word: number, topic: number) => mixBits(mixBits(key ^ word) ^ topic) / 2 ** 32;
    state.phi = state.phi.map((row, word) =>
      row.map((probability, topic) => probability * (1 - JITTER + 2 * JITTER * uniform(word, topic))),
    );
  }

  async runEStep(
    language: number,
    documents: Uint32Array,
    initialization: "cold-start" | "warm-start",
  ): Promise<undefined> {
    for (const document of this.#getDocuments(language, documents)) {
      const words = this.#getWords(language, document);
      const counts = initialization === "cold-start" ? createUniformCounts(words, this.#topicCount) : document.counts;
      Object.assign(document, fitPosterior(this.#tree, words, counts, MAX_E_STEP_ITERATIONS));
      await setImmediate();
    }
  }

  async copyTopicWeights(
    language: number,
    documents: Uint32Array,
    sourceLanguage: number,
    sourceDocuments: Uint32Array,
  ): Promise<undefined> {
    const sources = this.#getDocuments(sourceLanguage, sourceDocuments);
    for (const [index, document] of this.#getDocuments(language, documents).entries()) {
      document.weights = sources[index].weights;
    }
  }

  async findNearestSeeds(
    language: number,
    documents: Uint32Array,
    seeds: Uint32Array,
    similarity: "dot" | "cosine",
  ): Promise<NearestSeeds> {
    const toVector = ({ counts }: DocumentState) => {
      const norm = similarity === "dot" ? sum(counts) : Math.sqrt(dot(counts, counts));
      return counts.map((count) => count / norm);
    };
    const seedVectors = this.#getDocuments(language, seeds).map(toVector);
    const seedIndices = new Uint32Array(documents.length);
    const similarities = new Float32Array(documents.length).fill(-1);
    for (const [index, document] of this.#getDocuments(language, documents).entries()) {
      if (sum(document.counts) === 0) continue;
      const query = toVector(document);
      const scores = seedVectors.map((seedVector) => dot(seedVector, query));
      seedIndices[index] = argmax(scores);
      similarities[index] = scores[seedIndices[index]];
      await setImmediate();
    }
    return { seedIndices, similarities };
  }

  async runConstrainedEStep(members: RaggedArray[], stepSize: number): Promise<Float64Array> {
    const gaps = new Float64Array(getRowCount(members[0]));
    for (const index of gaps.keys()) {
      const cluster = members
        .map((clusters, language) => ({
          language,
          documents: this.#getDocuments(language, getRow(clusters, index)),
          logTopicRatio: this.#createRow(),
        }))
        .filter(({ documents }) => documents.length > 0);
      gaps[index] = await this.#projectOntoConstraint(cluster, stepSize);
    }
    return gaps;
  }

  async runMStep(language: number): Promise<number> {
    const state = this.#languages[language];
    state.wordCounts = await this.#computeWordCounts(state);
    this.#updatePhi(state);
    return this.#beta * sum([...state.wordCounts.keys()].map((word) => sum(state.phi[word].map(Math.log))));
  }

  async updatePrior(language: number, documents: Uint32Array): Promise<undefined> {
    const expectedLogs = this.#getDocuments(language, documents).map(({ counts }) =>
      computeExpectedLogs(this.#tree, counts),
    );
    const means = this.#tree.priors.map(
      (_, branch) => sum(expectedLogs.map((logs) => logs[branch])) / documents.length,
    );
    this.#tree = fitTree(this.#tree, means);
  }

  async computeLowerBound(language: number, documents: Uint32Array): Promise<number> {
    const bounds = this.#getDocuments(language, documents).map((document) =>
      computeLowerBound(this.#tree, this.#getWords(language, document), document.weights),
    );
    return sum(bounds);
  }

  async computeEstimate(): Promise<EmEstimate> {
    const minCount = PRUNING_FRACTION * Math.min(this.#beta, 1 / this.#topicCount);
    const counts: CsrMatrix[] = [];
    for (const state of this.#languages) {
      const wordCounts = await this.#computeWordCounts(state);
      const rows = state.phi.map((_, word) => wordCounts.get(word) ?? this.#createRow());
      counts.push(denseToCsr(rows.map((row) => row.map((count) => (count < minCount ? 0 : count)))));
    }
    return { tree: this.#tree, counts };
  }

  dispose(): void {}

  /** Adjusts each language's topic ratio until their mean proportions agree, and returns the remaining gap. */
  async #projectOntoConstraint(cluster: ClusterMembers[], stepSize: number): Promise<number> {
    const computeRange = (values: number[]) => Math.max(...values) - Math.min(...values);
    let gap = 0;
    for (let iteration = 0; iteration < MAX_PROJECTION_ITERATIONS; iteration++) {
      const means = cluster.map((members) => this.#updatePosteriors(members));
      gap = Math.max(...means[0].map((_, topic) => computeRange(means.map((mean) => mean[topic]))));
      if (gap < GAP_TOLERANCE) break;
      for (const [index, members] of cluster.entries()) {
        members.logTopicRatio = members.logTopicRatio.map((logRatio, topic) => {
          const current = means[index][topic] + RATIO_SMOOTHING;
          const differences = means.map((other) => Math.log((other[topic] + RATIO_SMOOTHING) / current));
          const updated = logRatio + (stepSize * sum(differences)) / (cluster.length - 1);
          return Math.min(Math.max(updated, -MAX_LOG_TOPIC_RATIO), MAX_LOG_TOPIC_RATIO);
        });
      }
      await setImmediate();
    }
    return gap;
  }

  /** Runs one E-step iteration on each document under the topic ratio, and returns the mean of `n_dk / N_d`. */
  #updatePosteriors({ language, documents, logTopicRatio }: ClusterMembers): Float64Array {
    const means = this.#createRow();
    for (const document of documents) {
      const words = this.#getWords(language, document);
      Object.assign(document, fitPosterior(this.#tree, words, document.counts, 1, logTopicRatio));
      const tokenCount = sum(document.counts);
      for (const topic of means.keys()) means[topic] += document.counts[topic] / tokenCount / documents.length;
    }
    return means;
  }

  /** Returns `sum_d x_dw*q_dwk` over the training set, for each of its words. */
  async #computeWordCounts({ documents, phi }: LanguageState): Promise<Map<number, Float64Array>> {
    const wordCounts = new Map<number, Float64Array>();
    const createRow = () => this.#createRow();
    for (const { bag, weights } of documents.filter(({ isInTrainingSet }) => isInTrainingSet)) {
      for (const [word, multiplicity] of bag) {
        addExpectedCounts({ multiplicity, phi: phi[word] }, weights, wordCounts.getOrInsertComputed(word, createRow));
      }
      await setImmediate();
    }
    return wordCounts;
  }

  /** Sets `phi_kw` proportional to `counts_wk + beta` over the words of the training set. */
  #updatePhi({ wordCounts, phi }: LanguageState): void {
    const totals = this.#createRow();
    for (const counts of wordCounts.values()) {
      for (const topic of totals.keys()) totals[topic] += counts[topic] + this.#beta;
    }
    for (const [word, counts] of wordCounts)
      phi[word] = counts.map((count, topic) => (count + this.#beta) / totals[topic]);
  }

  #getWords(language: number, { bag }: DocumentState): Word[] {
    return Array.from(bag, ([word, multiplicity]) => ({ multiplicity, phi: this.#languages[language].phi[word] }));
  }

  #getDocuments(language: number, indices: Uint32Array): DocumentState[] {
    return Array.from(indices, (index) => this.#languages[language].documents[index]);
  }

  /** Returns a row with a zero for each topic. */
  #createRow(): Float64Array {
    return new Float64Array(this.#topicCount);
  }
}

/** The finalizer of MurmurHash3. The native engine uses the same function, so that both start from the same topics. */
function mixBits(x: number): number {
  const first = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
