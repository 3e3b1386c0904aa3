import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compareProfiles, computeStability } from "../../lib/evaluation/matching.js";

/** Each topic is a list of words, or a string of one-letter words. */
function createProfile(topics) {
  return { en: topics.map((words) => [...words].map((word) => ({ word, surfaceForm: word }))) };
}

/** Tries every one-to-one assignment, and returns the largest total of shared words. */
function findMaxSharedCount([topic, ...remainingTopics], candidates) {
  if (!topic) return 0;
  const totals = candidates.map(
    (candidate, index) =>
      topic.filter((word) => candidate.includes(word)).length +
      findMaxSharedCount(remainingTopics, candidates.toSpliced(index, 1)),
  );
  return Math.max(findMaxSharedCount(remainingTopics, candidates), ...totals);
}

test("the matching shares as many words as the best of all assignments", () => {
  const topWords = fc.uniqueArray(fc.constantFrom(..."abcdefgh"), { minLength: 3, maxLength: 3 });
  const topics = fc.array(topWords, { minLength: 1, maxLength: 5 });
  const property = fc.property(topics, topics, (first, second) => {
    const { overlap, matches } = compareProfiles(createProfile(first), createProfile(second));
    expect(matches).toHaveLength(Math.min(first.length, second.length));
    expect(overlap).toBeCloseTo(findMaxSharedCount(first, second) / 3 / matches.length, 12);
  });
  fc.assert(property, { seed: 1 });
});

test("stability ignores topics that are empty in both runs, and penalizes those that are empty in one", () => {
  expect(computeStability(createProfile(["ab", "", ""]), createProfile(["", "ac", ""]))).toBe(0.5);
  expect(computeStability(createProfile(["ab", "cd"]), createProfile(["ab", ""]))).toBe(0.5);
});
