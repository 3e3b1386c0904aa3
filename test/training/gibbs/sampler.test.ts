// Both samplers against exact distributions over all topic assignments of tiny corpora.
import { describe, expect, test } from "vitest";
import { CooMatrixBuilder } from "../../../lib/core/math/sparse.js";
import { createSampler } from "../../../lib/training/gibbs/sampler.js";
import {
  computeJointProbability,
  computePosterior,
  computeStationaryDistribution,
  encodeTopics,
} from "../../support/markov-chain.ts";
import {
  dirichletMultinomial,
  enumerateStates,
  normalize,
  range,
  toRaggedArray,
  totalVariation,
} from "../../support/oracle.ts";

/**
 * Each language maps tuples to the words of their documents. Word ids must be in descending order of frequency, so that
 * both engines visit the tokens in the same order as the oracle.
 */
function buildModel(languages, transfers = {}) {
  const tokens = languages.flatMap((documents, lang) =>
    Object.entries(documents).flatMap(([tuple, words]) => words.map((word) => ({ lang, tuple: Number(tuple), word }))),
  );
  const vocabularySizes = languages.map((documents) => Math.max(...Object.values(documents).flat()) + 1);
  return { languages, tokens, vocabularySizes, alpha: 0.4, beta: 0.2, ...transfers };
}

const LINKED_CORPUS = [
  { 0: [0, 0, 1], 1: [2] },
  { 0: [0], 2: [1] },
];
const UNLINKED_CORPUS = [
  { 0: [0, 0, 1], 1: [2] },
  { 2: [0], 3: [1] },
];
/** Every word has a translation, and some have two. */
const FULL_DICTIONARY = [
  [0, 0],
  [1, 0],
  [1, 1],
  [2, 1],
];
const PARTIAL_DICTIONARY = [
  [0, 0],
  [0, 1],
];
/** Each link is `[source language, source tuple, target tuple, weight]`. */
const SOFT_LINKS = [
  [0, 0, 2, 0.7],
  [0, 0, 3, 0.3],
  [1, 2, 0, 1],
  [1, 3, 1, 1],
];
/** Links from the documents of `LINKED_CORPUS` that share no tuple. */
const PARTIAL_SOFT_LINKS = [
  [0, 1, 2, 1],
  [1, 2, 0, 0.5],
  [1, 2, 1, 0.5],
];

const MODELS_WITH_JOINT = {
  lda: buildModel(UNLINKED_CORPUS),
  doclink: buildModel(LINKED_CORPUS),
  cbilda: buildModel(LINKED_CORPUS, { chi: 0.3 }),
  "cbilda in three languages": buildModel([{ 0: [0, 1] }, { 0: [0, 0], 1: [1] }, { 0: [0] }], { chi: 0.3 }),
  voclink: buildModel(UNLINKED_CORPUS, { pairs: FULL_DICTIONARY }),
  "doclink+voclink": buildModel(LINKED_CORPUS, { pairs: FULL_DICTIONARY }),
  "cbilda+voclink": buildModel(LINKED_CORPUS, { pairs: FULL_DICTIONARY, chi: 0.3 }),
};
const MODELS_WITHOUT_JOINT = {
  softlink: buildModel(UNLINKED_CORPUS, { links: SOFT_LINKS }),
  "voclink with untranslated words": buildModel(UNLINKED_CORPUS, { pairs: PARTIAL_DICTIONARY }),
  "softlink+voclink": buildModel(UNLINKED_CORPUS, { links: SOFT_LINKS, pairs: PARTIAL_DICTIONARY }),
  "doclink+softlink": buildModel(LINKED_CORPUS, { links: PARTIAL_SOFT_LINKS }),
  "doclink+softlink+voclink": buildModel(LINKED_CORPUS, { links: PARTIAL_SOFT_LINKS, pairs: PARTIAL_DICTIONARY }),
  "cbilda+softlink": buildModel(LINKED_CORPUS, { links: PARTIAL_SOFT_LINKS, chi: 0.3 }),
  "cbilda+softlink+voclink": buildModel(LINKED_CORPUS, {
    links: PARTIAL_SOFT_LINKS,
    pairs: PARTIAL_DICTIONARY,
    chi: 0.3,
  }),
};

/** The total variation distance due to sampling noise is about 0.02. */
const TOLERANCE = 0.04;
const TIMEOUT_MS = 60_000;

function buildMatrix(rowCount, entries) {
  const builder = new CooMatrixBuilder();
  for (const [row, column, value = 1] of entries) builder.add(row, column, value);
  return builder.toCsr(rowCount);
}

function buildSamplerInput({ languages, vocabularySizes, chi, links, pairs, seeds }) {
  const corpus = languages.map((documents, lang) => ({
    vocabularySize: vocabularySizes[lang],
    tuples: Uint32Array.from(Object.keys(documents), Number),
    documents: toRaggedArray(Object.values(documents)),
  }));
  const buildSoftLinks = ({ tuples }, lang) =>
    buildMatrix(
      tuples.length,
      links
        .filter(([sourceLang]) => sourceLang === lang)
        .map(([, sourceTuple, targetTuple, weight]) => [tuples.indexOf(sourceTuple), targetTuple, weight]),
    );
  const softLinks = links ? corpus.map(buildSoftLinks) : [];
  const wordPairs = pairs ? [{ first: 0, second: 1, pairs: buildMatrix(vocabularySizes[0], pairs) }] : [];
  return { corpus, transfers: { chi, softLinks, wordPairs, seeds } };
}

describe.each(["reference", "native"])("the %s sampler", (engine) => {
  async function startSampler(model) {
    const input = buildSamplerInput(model);
    const { alpha, beta } = model;
    const settings = { engine, topics: 2, alpha, beta, seed: 1, kernel: "exact", partitions: 1, threads: 1 };
    const sampler = await createSampler(input, settings);
    const getTopics = async () => (await sampler.getAssignments(input.corpus)).flatMap((topics) => [...topics]);
    return { sampler, getTopics };
  }

  /** Returns how often the sampler is in each state at the end of a sweep. */
  async function countVisits(model, sweepCount) {
    const { sampler, getTopics } = await startSampler(model);
    const visitCounts = new Array(2 ** model.tokens.length).fill(0);
    for (let sweep = 1; sweep <= sweepCount; sweep++) {
      await sampler.advance(sweep, TIMEOUT_MS);
      visitCounts[encodeTopics(await getTopics())]++;
    }
    return visitCounts;
  }

  /** Without seed words the two topics are exchangeable, so a visit also counts for the state with them swapped. */
  async function measureDistribution(model) {
    const visitCounts = await countVisits(model, 12_000);
    return normalize(visitCounts.map((count, state) => count + visitCounts.at(-1 - state)));
  }

  test.each(Object.entries(MODELS_WITH_JOINT))("samples from the posterior of %s", async (_, model) => {
    expect(totalVariation(await measureDistribution(model), computePosterior(model))).toBeLessThan(TOLERANCE);
  });

  test.each(Object.entries(MODELS_WITHOUT_JOINT))(
    "samples from the stationary distribution of %s",
    async (_, model) => {
      const expected = computeStationaryDistribution(model);
      expect(totalVariation(await measureDistribution(model), expected)).toBeLessThan(TOLERANCE);
    },
  );

  test("samples from the posterior whose word priors include the seed pseudo-counts", async () => {
    const words = [0, 0, 1, 2];
    const pseudoCounts = buildMatrix(3, [
      [0, 1, 2],
      [2, 0, 1],
      [2, 1, 1],
    ]);
    const seeds = { pseudoCounts: [pseudoCounts], initialProbabilities: buildMatrix(1, []) };
    const model = buildModel([{ 0: words }], { seeds });
    const { alpha, beta } = model;
    const computePosteriorFor = (wordPriors) =>
      normalize(
        enumerateStates(words.map(() => 2)).map((topics) => {
          const topicWords = [0, 1].map((topic) => words.filter((_, token) => topics[token] === topic));
          const topicTerm = dirichletMultinomial(
            topicWords.map(({ length }) => length),
            [alpha, alpha],
          );
          return topicWords.reduce((probability, tokens, topic) => {
            const counts = range(3).map((word) => tokens.filter((token) => token === word).length);
            return probability * dirichletMultinomial(counts, wordPriors[topic]);
          }, topicTerm);
        }),
      );
    const seeded = computePosteriorFor([
      [beta, beta, beta + 1],
      [beta + 2, beta, beta + 1],
    ]);
    const unseeded = computePosteriorFor([0, 1].map(() => [beta, beta, beta]));
    expect(totalVariation(normalize(await countVisits(model, 8000)), seeded)).toBeLessThan(TOLERANCE);
    expect(totalVariation(unseeded, seeded)).toBeGreaterThan(0.2);
  });

  test("reports the log joint probability of its state, and learns priors that increase it", async () => {
    const model = MODELS_WITH_JOINT.doclink;
    const { sampler, getTopics } = await startSampler(model);
    await sampler.advance(3, TIMEOUT_MS);
    await sampler.takeSample();
    const { logLikelihood } = await sampler.computeEstimate();
    const state = (await getTopics()).map((topic, index) => ({ ...model.tokens[index], topic }));
    expect(logLikelihood).toBeCloseTo(Math.log(computeJointProbability(model, state)), 10);
    await sampler.learnPriors();
    expect((await sampler.computeEstimate()).logLikelihood).toBeGreaterThan(logLikelihood);
  });
});

describe("the oracles", () => {
  test.each(Object.entries(MODELS_WITH_JOINT))("agree with each other on %s", (_, model) => {
    expect(totalVariation(computeStationaryDistribution(model), computePosterior(model))).toBeLessThan(1e-12);
  });

  test("detect a missing transfer or a wrong prior", () => {
    for (const model of Object.values({ ...MODELS_WITH_JOINT, ...MODELS_WITHOUT_JOINT })) {
      const expected = computeStationaryDistribution(model);
      const omissions = ["chi", "links", "pairs"].filter((name) => model[name]).map((name) => ({ [name]: undefined }));
      for (const mutation of [...omissions, { beta: 0.6 }]) {
        const distance = totalVariation(computeStationaryDistribution({ ...model, ...mutation }), expected);
        expect(distance, Object.keys(mutation).join()).toBeGreaterThan(1.5 * TOLERANCE);
      }
    }
  });

  test("reduce SOFTLINK with mutual links of weight 1 to DOCLINK", () => {
    const links = [
      [0, 0, 2, 1],
      [1, 2, 0, 1],
    ];
    const actual = computeStationaryDistribution(buildModel(UNLINKED_CORPUS, { links }));
    expect(totalVariation(actual, computePosterior(MODELS_WITH_JOINT.doclink))).toBeLessThan(1e-12);
  });

  test("reduce C-BiLDA with a large chi to DOCLINK", () => {
    const actual = computePosterior(buildModel(LINKED_CORPUS, { chi: 1e7 }));
    expect(totalVariation(actual, computePosterior(MODELS_WITH_JOINT.doclink))).toBeLessThan(1e-6);
  });

  test("reduce a model without word pairs or links to LDA", () => {
    const actual = computeStationaryDistribution(buildModel(UNLINKED_CORPUS, { pairs: [], links: [] }));
    expect(totalVariation(actual, computePosterior(MODELS_WITH_JOINT.lda))).toBeLessThan(1e-12);
  });
});
