import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { TopicModel } from "../../../lib/api/model.js";
import { demo, loadModel, train } from "../../../lib/index.js";
import { generateCorpus, getTheme, sum } from "../../support/corpora.ts";
import { trainOneLanguageTopic } from "../../support/one-language-topic.ts";
import { RELEASES } from "../../support/stored.ts";

const listWords = (entries) => entries.map(({ word }) => word);

/** Returns the mean NPMI of the pairs of `words`, from the definition. */
function computeNpmi(words, documents) {
  const getProbability = (...required) =>
    documents.filter(({ tokens }) => required.every((word) => tokens.includes(word))).length / documents.length;
  const scores = words.flatMap((a, rank) =>
    words.slice(rank + 1).map((b) => {
      const joint = getProbability(a, b);
      return joint && Math.log(joint / getProbability(a) / getProbability(b)) / -Math.log(joint);
    }),
  );
  return sum(scores) / scores.length;
}

/** Returns the FREX score of each topic and word, from a dense `phi`. With `wordCounts`, exclusivity is shrunk. */
function computeFrex(phi, weight, wordCounts) {
  const toQuantiles = (values) =>
    values.map((value) => (sum(values.map((other) => (other < value) + (other <= value))) + 1) / 2 / values.length);
  const exclusivitiesByWord = phi[0].map((_, word) => {
    const proportions = phi.map((row) => row[word] / sum(phi.map((other) => other[word])));
    if (!wordCounts) return proportions;
    const variance = sum(proportions.map((p) => (p * (1 - p)) / (wordCounts[word] - 1)));
    const deviation = sum(proportions.map((p) => (p - 1 / phi.length) ** 2));
    const shrinkage = wordCounts[word] <= 1 ? 1 : Math.min(1, variance / deviation);
    return proportions.map((p) => shrinkage / phi.length + (1 - shrinkage) * p);
  });
  return phi.map((row, topic) => {
    const exclusivities = toQuantiles(exclusivitiesByWord.map((proportions) => proportions[topic]));
    return toQuantiles(row).map((frequency, word) => 1 / (weight / exclusivities[word] + (1 - weight) / frequency));
  });
}

test("top words are a prefix of the full ranking, whose probabilities sum to almost 1", async () => {
  const model = await demo();
  const fullRankings = model.topics({ top: 1e6 });
  for (const { topic, words } of model.topics({ top: 3 })) {
    const ranking = fullRankings[topic].words.de;
    const probabilities = ranking.map(({ probability }) => probability);
    expect(words.de).toEqual(ranking.slice(0, 3));
    expect(probabilities).toEqual(probabilities.toSorted((a, b) => b - a));
    expect(sum(probabilities)).toBeGreaterThan(0.8);
    expect(sum(probabilities)).toBeLessThan(1);
  }
});

test("exclusivity and FREX words equal stm's formulas on the dense matrix, and no FREX word is rare", async () => {
  const model = await demo({ iterations: 50 });
  const { surfaceForms, counts, beta } = TopicModel.getData(model).languages[model.languages.indexOf("de")];
  const topics = model.topics({ diagnostics: true });
  const denseCounts = topics.map(() => surfaceForms.map(() => 0));
  for (const word of surfaceForms.keys()) {
    for (let entry = counts.offsets[word]; entry < counts.offsets[word + 1]; entry++) {
      denseCounts[counts.columns[entry]][word] = counts.values[entry];
    }
  }
  const phi = denseCounts.map((row) => row.map((count) => (count + beta) / (sum(row) + row.length * beta)));
  const wordCounts = surfaceForms.map((_, word) => sum(denseCounts.map((row) => row[word])));
  const [scores, labelScores] = [computeFrex(phi, 0.7), computeFrex(phi, 0.5, wordCounts)];
  for (const { topic, words, diagnostics } of topics) {
    const topScores = words.de.map(({ word }) => scores[topic][surfaceForms.indexOf(word)]);
    expect(diagnostics.de.exclusivity).toBeCloseTo(sum(topScores), 3);
    const expected = [...surfaceForms.keys()]
      .filter((word) => Math.round(denseCounts[topic][word]) >= 3)
      .sort((a, b) => labelScores[topic][b] - labelScores[topic][a]);
    expect(listWords(diagnostics.de.frex)).toEqual(expected.slice(0, 10).map((word) => surfaceForms[word]));
  }
  expect(topics.map(({ diagnostics }) => diagnostics.de.frex)).not.toEqual(topics.map(({ words }) => words.de));
  expect(Object.keys(model.topics()[0])).not.toContain("diagnostics");
});

test("coherence is the NPMI in the training corpus, and a background topic and a mixed one rank last", async () => {
  const random = seedrandom("background");
  const createBackground = () =>
    Array.from({ length: Math.floor(20 * random()) }, () => `common9_${Math.floor(40 * random() ** 1.5)}`);
  const documents = generateCorpus({ tuples: 240, themes: 6, length: 15, languages: ["en"] }).map((document) => ({
    ...document,
    tokens: [...document.tokens, ...createBackground()],
  }));
  const seedWords = [0, 1, 2, 3, 4, 5].map((theme) => ({ name: `${theme}`, words: [`en${theme}_0`] }));
  const original = await train(documents, { topics: 7, iterations: 200, seedWords });
  const topics = original.edit({ merge: [[0, 1]] }).topics({ diagnostics: true });
  for (const { coherence, words } of topics)
    expect(coherence).toBeCloseTo(computeNpmi(listWords(words.en), documents), 3);

  const getThemes = ({ words }) => [...new Set(listWords(words.en).map(getTheme))].sort().join();
  const ranking = topics.toSorted((a, b) => a.coherence - b.coherence).map(getThemes);
  expect(ranking.slice(0, 2)).toEqual(["9", "0,1"]);
  expect(ranking.slice(2).sort()).toEqual(["2", "3", "4", "5"]);
});

test("a language without evidence for a topic has no score, and does not affect the overall one", async () => {
  const { model, markedTopic } = await trainOneLanguageTopic();
  const { coherence, diagnostics } = model.topics({ diagnostics: true })[markedTopic];
  expect(diagnostics.de.frex).toEqual([]);
  expect(coherence).toBeCloseTo(diagnostics.en.coherence, 2);

  const uniqueWords = [0, 1, 2, 3].map((index) => ({ lang: "en", tokens: [`a${index}`, `b${index}`] }));
  const [topic] = (await train(uniqueWords, { topics: 1, iterations: 2 })).topics({ diagnostics: true });
  expect(topic.diagnostics).toEqual({ en: { frex: [] } });
  expect(topic).not.toHaveProperty("coherence");
});

test("a model without stored scores is scored on its anchor documents", async () => {
  const model = await demo({ iterations: 50 });
  const data = TopicModel.getData(model);
  const languages = data.languages.map(({ coherence, ...language }) => language);
  // The anchors of this small corpus are all of its documents.
  const estimates = new TopicModel({ ...data, languages }).topics({ diagnostics: true });
  expect(estimates).toEqual(model.topics({ diagnostics: true }));
  const version1Model = await loadModel(RELEASES[0].path("model"));
  expect(version1Model.topics({ diagnostics: true })[0].coherence).toBeGreaterThan(0);
});
