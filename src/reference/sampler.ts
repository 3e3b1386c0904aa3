// Textbook collapsed Gibbs sampling: the oracle for the native sampler, and the baseline of its benchmarks.
import { setImmediate } from "node:timers/promises";
import seedrandom from "seedrandom";
import type {
  AnySampler,
  CsrMatrix,
  Estimate,
  Language,
  SamplerProgress,
  SamplerSettings,
  Snapshot,
  Transfers,
} from "../core/binding.js";
import { forEachEntry, getRowEntries, getRowLength } from "../core/math/sparse.js";
import { sum } from "../core/math/statistics.js";
import { countTuples } from "../core/math/tuples.js";
import { sampleCategorical } from "./categorical.js";
import { computeLogLikelihood, fitPrior } from "./dirichlet.js";
import { addMatrices, createMatrix, csrToDense, denseToCsr, dot, type Matrix, transposeDense } from "./matrix.js";
import { TranslationForest } from "./translation-forest.js";

interface LanguageState extends Language {
  beta: number;
  /** The topic of each token. */
  assignments: Uint16Array;
  /** `n_dk`, indexed by the document's tuple. */
  documentCounts: Matrix;
  /** `n_lwk` */
  wordCounts: Matrix;
  /** `n_lk` */
  topicTotals: Float64Array;
  /** `wordCounts`, summed over the samples. */
  sampleSums: Matrix;
  /** The counts that VOCLINK transfers to each word, summed over the samples. */
  transferredSums: Matrix;
}

/** The two factors of one token's weight, for each topic. */
interface TopicFactors {
  document: Float64Array;
  word: Float64Array;
}

export class ReferenceSampler implements AnySampler {
  readonly #seed: number;
  readonly #transfers: Transfers;
  readonly #languages: LanguageState[];
  /** `m_gk` */
  readonly #tupleCounts: Matrix;
  readonly #forest: TranslationForest;
  readonly #steps = this.#generateSteps();
  #alpha: number[];
  #sweepCount: number;
  #sampleCount: number;

  /** Starts from `snapshot`, or else from random topics. */
  constructor(corpus: Language[], transfers: Transfers, settings: SamplerSettings, snapshot?: Snapshot) {
    const { topics: topicCount, alpha, beta, seed } = settings;
    const random = seedrandom.alea(`${seed}`);
    const tupleCount = countTuples(corpus);
    this.#seed = seed;
    this.#transfers = transfers;
    this.#alpha = snapshot?.alpha ?? transfers.warmStart?.alpha ?? new Array(topicCount).fill(alpha);
    this.#sweepCount = snapshot?.sweepCount ?? 0;
    this.#sampleCount = snapshot?.sampleCount ?? 0;
    this.#tupleCounts = createMatrix(tupleCount, topicCount);
    this.#forest = new TranslationForest(transfers.wordPairs, topicCount, snapshot?.outgoingCounts);
    const restoreSums = (sums: CsrMatrix | undefined, { vocabularySize }: Language) =>
      sums ? csrToDense(sums, topicCount) : createMatrix(vocabularySize, topicCount);
    this.#languages = corpus.map((language, index) => ({
      ...language,
      beta: snapshot?.beta[index] ?? transfers.warmStart?.beta[index] ?? beta,
      assignments: snapshot?.assignments[index] ?? sampleInitialTopics(language, index, topicCount, transfers, random),
      documentCounts: createMatrix(tupleCount, topicCount),
      wordCounts: createMatrix(language.vocabularySize, topicCount),
      topicTotals: new Float64Array(topicCount),
      sampleSums: restoreSums(snapshot?.sampleSums[index], language),
      transferredSums: restoreSums(snapshot?.transferredSums[index], language),
    }));
    for (const [language, state] of this.#languages.entries()) {
      const { offsets } = state.documents;
      for (const [document, tuple] of state.tuples.entries()) {
        for (let token = offsets[document]; token < offsets[document + 1]; token++) {
          this.#updateCounts(state, tuple, token, 1);
        }
      }
      const { warmStart } = transfers;
      if (warmStart) addFixedCounts(state, warmStart.carriedCounts[language], 1);
      if (warmStart && this.#sweepCount < warmStart.anchorSweepCount) {
        addFixedCounts(state, warmStart.anchorCounts[language], 1);
      }
      if (!snapshot) this.#forest.samplePaths(language, state.wordCounts, state.beta, random);
    }
  }

  async advance(targetSweepCount: number, timeoutMs: number): Promise<SamplerProgress> {
    await setImmediate();
    const deadline = performance.now() + timeoutMs;
    let tokenCount = 0;
    while (this.#sweepCount < targetSweepCount && performance.now() < deadline) tokenCount += this.#steps.next().value;
    return { sweepCount: this.#sweepCount, tokenCount };
  }

  /** The update is invalid for a prior that a transfer adds to, so SOFTLINK fixes alpha and VOCLINK fixes beta. */
  async learnPriors(): Promise<undefined> {
    if (this.#transfers.softLinks.length === 0) {
      this.#alpha = fitPrior(this.#tupleCounts, this.#alpha, { isSymmetric: false });
    }
    for (const [language, state] of this.#languages.entries()) {
      if (this.#forest.hasLanguage(language)) continue;
      [state.beta] = fitPrior(transposeDense(state.wordCounts), expandBeta(state), { isSymmetric: true });
    }
  }

  async takeSample(): Promise<undefined> {
    for (const [language, state] of this.#languages.entries()) {
      // With a beta of 0, the priors are just the transferred counts.
      const incomingCounts = this.#forest.computeWordPriors(language, state.vocabularySize, 0);
      state.sampleSums = addMatrices(state.sampleSums, state.wordCounts);
      state.transferredSums = addMatrices(state.transferredSums, incomingCounts);
    }
    this.#sampleCount++;
  }

  async takeSnapshot(): Promise<Snapshot> {
    return {
      sweepCount: this.#sweepCount,
      alpha: this.#alpha,
      beta: this.#languages.map(({ beta }) => beta),
      assignments: await this.getAssignments(),
      outgoingCounts: this.#forest.getOutgoingCounts(),
      sampleSums: this.#languages.map(({ sampleSums }) => denseToCsr(sampleSums)),
      transferredSums: this.#languages.map(({ transferredSums }) => denseToCsr(transferredSums)),
      sampleCount: this.#sampleCount,
    };
  }

  async computeEstimate(): Promise<Estimate> {
    const wordTerms = this.#languages.map((state) =>
      computeLogLikelihood(transposeDense(state.wordCounts), expandBeta(state)),
    );
    const averageSamples = (sums: Matrix) =>
      denseToCsr(sums.map((row) => row.map((total) => total / this.#sampleCount)));
    return {
      alpha: this.#alpha,
      beta: this.#languages.map(({ beta }) => beta),
      counts: this.#languages.map(({ sampleSums }) => averageSamples(sampleSums)),
      transferredCounts: this.#languages
        .map(({ transferredSums }) => averageSamples(transferredSums))
        .map((counts) => (counts.values.length > 0 ? counts : null)),
      logLikelihood: computeLogLikelihood(this.#tupleCounts, this.#alpha) + sum(wordTerms),
    };
  }

  /** Returns the mean over all tokens of `cos(documentFactors, weights) / cos(wordFactors, weights)`. */
  async computeTransferStrength(): Promise<number> {
    let [strengthSum, tokenCount] = [0, 0];
    const factors = { document: new Float64Array(this.#alpha.length), word: new Float64Array(this.#alpha.length) };
    const addStrength = (weights: Float64Array, currentTopic: number) => {
      strengthSum += computeCosine(factors.document, weights) / computeCosine(factors.word, weights);
      return currentTopic;
    };
    for (const language of this.#languages.keys()) {
      for (const documentLength of this.#reassignTokens(language, addStrength, factors)) {
        tokenCount += documentLength;
        await setImmediate();
      }
    }
    return strengthSum / tokenCount;
  }

  async getAssignments(): Promise<Uint16Array[]> {
    return this.#languages.map(({ assignments }) => assignments.slice());
  }

  dispose(): void {}

  /** Sweeps indefinitely. Yields the length of each resampled document, and 0 at the end of each sweep. */
  *#generateSteps(): Generator<number, never> {
    for (;;) {
      const random = seedrandom.alea(`${this.#seed} ${this.#sweepCount}`);
      for (const [language, state] of this.#languages.entries()) {
        yield* this.#reassignTokens(language, (weights) => sampleCategorical(weights, random));
        this.#forest.samplePaths(language, state.wordCounts, state.beta, random);
      }
      this.#sweepCount++;
      const { warmStart } = this.#transfers;
      if (this.#sweepCount === warmStart?.anchorSweepCount) {
        for (const [language, state] of this.#languages.entries()) {
          addFixedCounts(state, warmStart.anchorCounts[language], -1);
        }
      }
      yield 0;
    }
  }

  /**
   * Removes each token of `language` from the counts, computes its topic weights, and adds it back under the topic
   * that `chooseTopic` returns. `factors`, if given, receives the factors of those weights. Yields the length of each
   * document after its last token.
   */
  *#reassignTokens(
    language: number,
    chooseTopic: (weights: Float64Array, currentTopic: number) => number,
    factors?: TopicFactors,
  ): Generator<number> {
    const state = this.#languages[language];
    const { offsets, values: words } = state.documents;
    const { chi } = this.#transfers;
    // The counts of the other languages are constant during this pass, and so is what they transfer.
    const documentPriors = Array.from(state.tuples, (_, document) => this.#computeDocumentPrior(language, document));
    const wordPriors = this.#computeWordPriors(language);
    const priorTotals = transposeDense(wordPriors).map(sum);
    const weights = new Float64Array(this.#alpha.length);

    for (const [document, tuple] of state.tuples.entries()) {
      const tupleCounts = this.#tupleCounts[tuple];
      const documentCounts = state.documentCounts[tuple];
      const documentPrior = documentPriors[document];
      const documentPseudoCount = ((chi ?? 0) * sum(documentCounts)) / 2;
      const tuplePseudoCount = ((chi ?? 0) * sum(tupleCounts)) / 2;
      for (let token = offsets[document]; token < offsets[document + 1]; token++) {
        const wordCounts = state.wordCounts[words[token]];
        const wordPrior = wordPriors[words[token]];
        this.#updateCounts(state, tuple, token, -1);
        for (let k = 0; k < weights.length; k++) {
          const selector =
            chi === undefined ? 1 : (documentCounts[k] + documentPseudoCount) / (tupleCounts[k] + tuplePseudoCount);
          const documentFactor = (tupleCounts[k] + documentPrior[k]) * selector;
          const wordFactor = (wordCounts[k] + wordPrior[k]) / (state.topicTotals[k] + priorTotals[k]);
          weights[k] = documentFactor * wordFactor;
          if (factors) {
            factors.document[k] = documentFactor;
            factors.word[k] = wordFactor;
          }
        }
        state.assignments[token] = chooseTopic(weights, state.assignments[token]);
        this.#updateCounts(state, tuple, token, 1);
      }
      yield getRowLength(state.documents, document);
    }
  }

  #updateCounts(state: LanguageState, tuple: number, token: number, delta: 1 | -1): void {
    const topic = state.assignments[token];
    this.#tupleCounts[tuple][topic] += delta;
    state.documentCounts[tuple][topic] += delta;
    state.wordCounts[state.documents.values[token]][topic] += delta;
    state.topicTotals[topic] += delta;
  }

  /** Returns `alpha_k + sum over tuples g of delta_dg * m_gk`, where `delta` has the weights of the soft links. */
  #computeDocumentPrior(language: number, document: number): number[] {
    const { softLinks } = this.#transfers;
    const links = softLinks.length > 0 ? getRowEntries(softLinks[language], document) : [];
    if (links.length === 0) return this.#alpha;
    return this.#alpha.map(
      (alpha, k) => alpha + sum(links.map(([tuple, delta]) => delta * this.#tupleCounts[tuple][k])),
    );
  }

  /** Returns a words x topics matrix: beta, plus the counts transferred by VOCLINK, plus the seed pseudo-counts. */
  #computeWordPriors(language: number): Matrix {
    const { vocabularySize, beta } = this.#languages[language];
    const priors = this.#forest.computeWordPriors(language, vocabularySize, beta);
    const pseudoCounts = this.#transfers.seeds?.pseudoCounts[language];
    if (pseudoCounts) {
      forEachEntry(pseudoCounts, (word, topic, pseudoCount) => {
        priors[word][topic] += pseudoCount;
      });
    }
    return priors;
  }
}

/** Adds `sign` times `counts`, a words x topics matrix that belongs to no document of the corpus. */
function addFixedCounts(state: LanguageState, counts: CsrMatrix, sign: 1 | -1): void {
  forEachEntry(counts, (word, topic, count) => {
    state.wordCounts[word][topic] += sign * count;
    state.topicTotals[topic] += sign * count;
  });
}

/** Each token takes a topic from its word's anchor counts, or else from its tuple's seeds, or else at random. */
function sampleInitialTopics(
  { documents, tuples }: Language,
  language: number,
  topicCount: number,
  { seeds, warmStart }: Transfers,
  random: () => number,
): Uint16Array {
  const seedProbabilities = seeds?.initialProbabilities;
  const assignments = new Uint16Array(documents.values.length);
  for (const [document, tuple] of tuples.entries()) {
    const entries = seedProbabilities ? getRowEntries(seedProbabilities, tuple) : [];
    const probabilities = entries.map(([, probability]) => probability);
    // The last outcome, which has no entry, is the uniform draw.
    probabilities.push(Math.max(0, 1 - sum(probabilities)));
    for (let token = documents.offsets[document]; token < documents.offsets[document + 1]; token++) {
      const anchors = warmStart ? getRowEntries(warmStart.anchorCounts[language], documents.values[token]) : [];
      const anchorCounts = anchors.map(([, count]) => count);
      const entry =
        anchors.length > 0
          ? anchors[sampleCategorical(anchorCounts, random)]
          : seedProbabilities && entries[sampleCategorical(probabilities, random)];
      assignments[token] = entry ? entry[0] : Math.floor(random() * topicCount);
    }
  }
  return assignments;
}

/** Returns the symmetric word prior as a value for each word. */
function expandBeta({ vocabularySize, beta }: LanguageState): number[] {
  return new Array(vocabularySize).fill(beta);
}

function computeCosine(a: Float64Array, b: Float64Array): number {
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}
