// The steps of variational EM in both engines, tested against identities and against enumeration.
import * as fc from "fast-check";
import seedrandom from "seedrandom";
import { describe, expect, test } from "vitest";
import { getExecutionContext, loadBinding } from "../../lib/core/binding.js";
import { ReferenceEm } from "../../lib/reference/em.js";
import { createInitialTree } from "../../lib/training/blsa/prior.js";
import { sum } from "../support/corpora.ts";
import { dirichletMultinomial, enumerateStates, normalize, range, toRaggedArray } from "../support/oracle.ts";

const BETA = 0.01;
const ENGINES = {
  native: (corpus, tree) => loadBinding().createVariationalEm(corpus, tree, BETA, getExecutionContext(2)),
  reference: async (corpus, tree) => new ReferenceEm(corpus, tree, BETA),
};

const createIndices = (length) => Uint32Array.from(range(length));
const ALL_DOCUMENTS = createIndices(24);

function toLanguage(documents) {
  const vocabularySize = 1 + Math.max(...documents.flat());
  return { vocabularySize, documents: toRaggedArray(documents), tuples: createIndices(documents.length) };
}

/** Generates 24 documents over 40 words, each mostly from one of four overlapping ranges of words. */
function generateDocuments(seed) {
  const random = seedrandom(String(seed));
  const drawWord = (theme) => Math.floor(random() < 0.8 ? 9 * theme + 13 * random() : 40 * random());
  return range(24).map((document) => range(10 + document).map(() => drawWord(document % 4)));
}

/** Returns the estimated counts as a dense matrix, with a row for each word. */
async function computeDenseCounts(em, language, topicCount) {
  const { offsets, columns, values } = (await em.computeEstimate()).counts[language];
  return range(offsets.length - 1).map((word) => {
    const counts = new Array(topicCount).fill(0);
    for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) counts[columns[entry]] = values[entry];
    return counts;
  });
}

function findMaxDifference(first, second) {
  const secondValues = second.flat();
  return Math.max(...first.flat().map((value, index) => Math.abs(value - secondValues[index])));
}

/** Initializes a language, and runs `iterations` of EM followed by an E-step. */
async function runEm(em, language, iterations, documents = ALL_DOCUMENTS) {
  await em.addDocuments(language, documents);
  await em.perturbTopics(language, 1);
  for (const _ of range(iterations)) {
    await em.runEStep(language, documents, "cold-start");
    await em.runMStep(language);
  }
  await em.runEStep(language, documents, "cold-start");
}

describe.each(Object.entries(ENGINES))("the %s engine", (_, createEm) => {
  test("never decreases the objective if E-steps are warm-started", async () => {
    const topicCounts = fc.integer({ min: 2, max: 19 });
    const shapes = fc.constantFrom("tree", "flat");
    const property = fc.asyncProperty(fc.nat(), topicCounts, shapes, async (seed, topicCount, shape) => {
      const em = await createEm([toLanguage(generateDocuments(seed))], createInitialTree(shape, topicCount, 0.1));
      await runEm(em, 0, 0);
      const objectives = [];
      for (const _ of range(8)) {
        const smoothingTerm = await em.runMStep(0);
        await em.updatePrior(0, ALL_DOCUMENTS);
        await em.runEStep(0, ALL_DOCUMENTS, "warm-start");
        objectives.push(smoothingTerm + (await em.computeLowerBound(0, ALL_DOCUMENTS)));
      }
      for (const step of range(7)) expect(objectives[step + 1]).toBeGreaterThan(objectives[step] - 1e-3);
      expect(objectives[7]).toBeGreaterThan(objectives[0] + 1);
    });
    await fc.assert(property, { seed: 1, numRuns: 5 });
  });

  test("computes a tight lower bound on the enumerated likelihood", async () => {
    // Topics 0 and 1 share a node whose prior is not the sum of theirs.
    const tree = { parents: [3, 3, 4, 4], priors: [0.7, 0.4, 0.9, 0.3] };
    const tokens = [0, 3, 3, 1, 5];
    const pureDocuments = [0, 2, 4].map((firstWord) => range(200).map((token) => firstWord + (token % 2)));
    const em = await createEm([toLanguage([...pureDocuments, tokens])], tree);
    await runEm(em, 0, 40, createIndices(4));
    const counts = await computeDenseCounts(em, 0, 3);
    const phi = range(3).map((topic) => normalize(counts.map((row) => row[topic] + BETA)));
    const joints = enumerateStates(tokens.map(() => 3)).map((state) => {
      const [n0, n1, n2] = range(3).map((topic) => state.filter((assigned) => assigned === topic).length);
      const prior = dirichletMultinomial([n0, n1], [0.7, 0.4]) * dirichletMultinomial([n2, n0 + n1], [0.9, 0.3]);
      return state.reduce((product, topic, token) => product * phi[topic][tokens[token]], prior);
    });
    const slack = Math.log(sum(joints)) - (await em.computeLowerBound(0, Uint32Array.of(3)));
    expect(slack).toBeGreaterThan(0);
    expect(slack).toBeLessThan(0.1);
  });

  test("reduces to plain LDA for any tree whose priors are the sums over their leaves", async () => {
    const caterpillar = { parents: [5, 5, 6, 7, 8, 6, 7, 8], priors: [0.1, 0.1, 0.1, 0.1, 0.1, 0.2, 0.3, 0.4] };
    const trainWith = async (tree) => {
      const em = await createEm([toLanguage(generateDocuments(1))], tree);
      await runEm(em, 0, 2);
      return computeDenseCounts(em, 0, 5);
    };
    const flatCounts = await trainWith(createInitialTree("flat", 5, 0.1));
    expect(findMaxDifference(await trainWith(createInitialTree("tree", 5, 0.1)), flatCounts)).toBeLessThan(0.01);
    expect(findMaxDifference(await trainWith(caterpillar), flatCounts)).toBeLessThan(0.01);
    const equalPriors = caterpillar.priors.map(() => 0.1);
    expect(findMaxDifference(await trainWith({ ...caterpillar, priors: equalPriors }), flatCounts)).toBeGreaterThan(1);
  });

  test("recovers the prior that generated the documents", async () => {
    // There are two words, whose proportions follow Beta(2, 1). Its quantile function is the square root.
    const mixtures = range(300).map((index) => range(400).map((token) => +(token >= 400 * Math.sqrt(index / 300))));
    const pureDocuments = [0, 1].map((word) => range(400).map(() => word));
    const em = await createEm([toLanguage([...pureDocuments, ...mixtures])], createInitialTree("flat", 2, 0.1));
    await runEm(em, 0, 20, createIndices(2));
    const mixtureIndices = createIndices(302).subarray(3);
    for (const _ of range(10)) {
      await em.runEStep(0, mixtureIndices, "cold-start");
      await em.updatePrior(0, mixtureIndices);
    }
    const [smaller, larger] = (await em.computeEstimate()).tree.priors.toSorted((a, b) => a - b);
    expect(Math.abs(smaller - 1) + Math.abs(larger - 2)).toBeLessThan(0.15);
  });

  test("bootstraps the source's topics for a copy of it with permuted word ids", async () => {
    const source = generateDocuments(2);
    const copy = source.map((tokens) => tokens.map((word) => 39 - word));
    const em = await createEm([source, copy].map(toLanguage), createInitialTree("tree", 4, 0.1));
    await runEm(em, 0, 300);
    await em.addDocuments(1, ALL_DOCUMENTS);
    await em.copyTopicWeights(1, ALL_DOCUMENTS, 0, ALL_DOCUMENTS);
    for (const _ of range(300)) await em.runMStep(1);
    const copyCounts = await computeDenseCounts(em, 1, 4);
    expect(findMaxDifference(copyCounts.reverse(), await computeDenseCounts(em, 0, 4))).toBeLessThan(0.01);
  });

  test("finds the seed with the same topic, ignoring words that no seed has", async () => {
    const documents = [[0, 1, 0, 1], [2, 3, 2, 3], [2, 3, 2, 3], [3, 2, 2, 4, 4], [1, 0, 0], [4]];
    const [seeds, unlinked] = [Uint32Array.of(0, 1, 2), Uint32Array.of(3, 4, 5)];
    const em = await createEm([toLanguage(documents)], createInitialTree("flat", 2, 0.1));
    await runEm(em, 0, 20, seeds);
    await em.runEStep(0, unlinked, "cold-start");
    for (const similarity of ["dot", "cosine"]) {
      const { seedIndices, similarities } = await em.findNearestSeeds(0, unlinked, seeds, similarity);
      expect([...seedIndices.subarray(0, 2)]).toEqual([1, 0]);
      expect([...similarities]).toEqual([1, 1, -1].map((value) => expect.closeTo(value, 3)));
    }
  });

  describe("in the constrained E-step", () => {
    const clusters = toRaggedArray([range(12), range(12).map((index) => 12 + index)]);

    /** Trains a language from each of `randomSeeds` independently, then runs one constrained E-step on them all. */
    async function applyConstraint(randomSeeds, stepSize) {
      const em = await createEm(randomSeeds.map(generateDocuments).map(toLanguage), createInitialTree("tree", 4, 0.1));
      for (const language of randomSeeds.keys()) await runEm(em, language, 3);
      const initialCounts = await computeDenseCounts(em, 0, 4);
      const members = randomSeeds.map(() => clusters);
      const gap = Math.max(...(await em.runConstrainedEStep(members, stepSize)));
      const firstCounts = await computeDenseCounts(em, 0, 4);
      const lastCounts = await computeDenseCounts(em, randomSeeds.length - 1, 4);
      return { gap, countChange: findMaxDifference(initialCounts, firstCounts), firstCounts, lastCounts };
    }

    test("changes nothing with a step size of 0", async () => {
      const { gap, countChange } = await applyConstraint([3, 4], 0);
      expect(gap).toBeGreaterThan(0.05);
      expect(countChange).toBeLessThan(0.05);
    });

    test("changes nothing for identical languages", async () => {
      const { gap, countChange } = await applyConstraint([3, 3], 0.25);
      expect(gap).toBe(0);
      expect(countChange).toBeLessThan(0.05);
    });

    test.each([[[3, 4]], [[3, 4, 5]]])("reduces the gap between languages %j, in either order", async (randomSeeds) => {
      const forward = await applyConstraint(randomSeeds, 0.25);
      const backward = await applyConstraint(randomSeeds.toReversed(), 0.25);
      expect(forward.gap).toBeLessThan((await applyConstraint(randomSeeds, 0)).gap / 3);
      expect(forward.countChange).toBeGreaterThan(0.5);
      expect(findMaxDifference(forward.firstCounts, backward.lastCounts)).toBeLessThan(1e-3);
    });
  });
});
