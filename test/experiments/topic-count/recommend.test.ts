import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { recommendTopicCount } from "../../../lib/experiments/topic-count/recommend.js";

function createCandidate({ topics, stability = 0.8, coherence = 0.2, perplexity = 100, coherenceDeviation = 0 }) {
  return {
    topics,
    stability,
    coherence: { mean: coherence, deviation: coherenceDeviation },
    perplexity: { mean: perplexity, deviation: 0 },
  };
}

function recommendFromScores(...scores) {
  return recommendTopicCount(scores.map(createCandidate), 3, 2);
}

test("a stable candidate loses to one with better fit or coherence", () => {
  const result = recommendFromScores(
    { topics: 2, stability: 1, perplexity: 110 },
    { topics: 5, stability: 0.95, coherence: 0.15 },
    { topics: 10, stability: 0.65 },
    { topics: 20, stability: 0.9, perplexity: 104 },
  );
  expect(result).toEqual({
    recommended: 10,
    reason: "K = 2, 20 gave a worse fit to held-out documents. K = 5 gave less coherent topics.",
    tied: [],
    stable: true,
    warnings: [],
  });
});

test("stability breaks a tie, and the smaller K wins among equally stable candidates", () => {
  const recommendByStability = (...stabilities) =>
    recommendFromScores(...stabilities.map((stability, index) => ({ topics: 10 * (index + 1), stability })));
  expect(recommendByStability(0.7, 0.9, 0.8)).toMatchObject({ recommended: 20, tied: [10, 30] });
  expect(recommendByStability(0.7, 0.9, 0.9)).toMatchObject({ recommended: 20, tied: [10, 30] });
  expect(recommendByStability(0.7, 0.8, 0.9).reason).toContain("K = 10, 20 tied with it");
});

test("a slightly worse fit ties for a smaller K, and rejects a larger one", () => {
  const result = recommendFromScores(
    { topics: 4, perplexity: 101, stability: 0.7 },
    { topics: 5 },
    { topics: 10, perplexity: 101.5, coherence: 0.23 },
  );
  expect(result).toMatchObject({ recommended: 5, tied: [4] });
});

test("a gap in coherence that the variation over seeds explains is a tie", () => {
  const recommendByDeviation = (coherenceDeviation) =>
    recommendFromScores({ topics: 10, stability: 0.9 }, { topics: 20, coherence: 0.24, coherenceDeviation });
  expect(recommendByDeviation(0.03).recommended).toBe(10);
  expect(recommendByDeviation(0.003).recommended).toBe(20);
});

test("an unstable recommendation has a warning that says whether any other K above 1 is stable", () => {
  const recommendAgainst = (topics) =>
    recommendFromScores(
      { topics, stability: 1, perplexity: 120 },
      { topics: 10, stability: 0.38 },
      { topics: 20, stability: 0.3 },
    );
  expect(recommendAgainst(1)).toMatchObject({
    stable: false,
    warnings: [expect.stringMatching(/^No candidate is stable: at K = 10, .* 38.0% /)],
  });
  expect(recommendAgainst(2).warnings).toEqual([expect.stringMatching(/^K = 10 is not stable: .* K = 2 gave stable/)]);
});

test("a recommendation at an end of the range has a warning, unless no K lies beyond it", () => {
  expect(recommendFromScores({ topics: 10, perplexity: 120 }, { topics: 20 })).toMatchObject({
    edge: "largest",
    warnings: [expect.stringContaining("Add 40")],
  });
  expect(recommendFromScores({ topics: 10 }, { topics: 20, perplexity: 120 })).toMatchObject({
    edge: "smallest",
    warnings: [expect.stringContaining("Add 5")],
  });
  expect(recommendFromScores({ topics: 2 }, { topics: 20, perplexity: 120 }).warnings).toEqual([]);
});

test("a much more coherent candidate with a worse fit gets a warning", () => {
  const result = recommendFromScores({ topics: 2, coherence: 0.45, perplexity: 150 }, { topics: 10 }, { topics: 20 });
  expect(result).toMatchObject({
    recommended: 10,
    warnings: [expect.stringContaining("K = 2 has a coherence of 0.450")],
  });
});

test("for random scores, no candidate is better than the recommended one on both coherence and fit", () => {
  const random = seedrandom("scores");
  for (let trial = 0; trial < 500; trial++) {
    const scores = [2, 5, 10, 20, 40].map((topics) => ({
      topics,
      stability: random(),
      coherence: 0.1 * random() - 0.05,
      perplexity: 100 + 6 * random(),
    }));
    const { recommended } = recommendFromScores(...scores);
    const best = scores.find(({ topics }) => topics === recommended);
    const dominating = scores.filter(
      ({ coherence, perplexity }) => coherence > best.coherence && perplexity < best.perplexity,
    );
    expect(dominating).toEqual([]);
  }
});

test("a better fit does not outweigh a larger loss of coherence", () => {
  const recommend = (perplexity) =>
    recommendFromScores({ topics: 20, coherence: 0.67, perplexity: 46 }, { topics: 40, coherence: 0.4, perplexity })
      .recommended;
  expect([recommend(41), recommend(30)]).toEqual([20, 40]);
});
