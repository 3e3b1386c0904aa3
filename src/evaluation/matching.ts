// One-to-one matching of the topics of two profiles by their shared top words (Hao and Paul, section 6.4.2).
import { munkres } from "munkres";
import { mean, sum } from "../core/math/statistics.js";
import type { Profile, ProfileWord } from "./profile.js";

/** A value for the words that two topics share, and for the words that only the first or the second has. */
export type WordSets<T> = Record<"shared" | "onlyFirst" | "onlySecond", T>;

/** The result of `compareTopics`. */
export interface Comparison {
  /** The fraction of the top words that matched topics have in common. */
  overlap: number;
  /**
   * The one-to-one matching that shares the most words. Empty topics are never matched, and if the models differ in K,
   * some topics of the larger are unmatched.
   */
  matches: {
    first: number;
    second: number;
    firstName?: string;
    secondName?: string;
    overlap: number;
    words: Record<string, WordSets<string[]>>;
  }[];
  /** For each language and set, the mean over matches of the set's mean corpus entropy. Empty sets are excluded. */
  entropy?: Record<string, Partial<WordSets<number>>>;
}

export const WORD_SETS = ["shared", "onlyFirst", "onlySecond"] as const;

type WordPartition = WordSets<ProfileWord[]>;

/** Compares two profiles in the languages that both have. */
export function compareProfiles(first: Profile, second: Profile): Comparison {
  const langs = Object.keys(first).filter((lang) => lang in second);
  const matches = matchTopics(first, second, langs).map(([firstTopic, secondTopic]) => ({
    firstTopic,
    secondTopic,
    partitions: langs.map((lang) => partitionWords(first[lang][firstTopic], second[lang][secondTopic])),
  }));
  const entropies = langs.flatMap((lang, index) => {
    const means = computeMeanEntropies(matches.map(({ partitions }) => partitions[index]));
    return Object.keys(means).length > 0 ? [[lang, means]] : [];
  });
  return {
    overlap: computeOverlap(matches.flatMap(({ partitions }) => partitions)),
    matches: matches.map(({ firstTopic, secondTopic, partitions }) => ({
      first: firstTopic,
      second: secondTopic,
      overlap: computeOverlap(partitions),
      words: Object.fromEntries(langs.map((lang, index) => [lang, toSurfaceForms(partitions[index])])),
    })),
    ...(entropies.length > 0 && { entropy: Object.fromEntries(entropies) }),
  };
}

/** Returns the overlap of two runs with the same K. A topic that is empty in only one run counts as no overlap. */
export function computeStability(first: Profile, second: Profile): number {
  const { overlap, matches } = compareProfiles(first, second);
  const topicCounts = [first, second].map((profile) => listNonEmptyTopics(profile, Object.keys(profile)).length);
  return (overlap * matches.length) / Math.max(1, ...topicCounts);
}

/** Solves the assignment problem over the non-empty topics. Returns pairs of topics, sorted by the first. */
function matchTopics(first: Profile, second: Profile, langs: string[]): number[][] {
  const [firstTopics, secondTopics] = [first, second].map((profile) => listNonEmptyTopics(profile, langs));
  const sharedCounts = countSharedWords(first, second, langs);
  const costs = firstTopics.map((firstTopic) => secondTopics.map((topic) => -sharedCounts[firstTopic][topic]));
  return munkres(costs)
    .map(([row, column]) => [firstTopics[row], secondTopics[column]])
    .toSorted(([a], [b]) => a - b);
}

function listNonEmptyTopics(profile: Profile, langs: string[]): number[] {
  return [...profile[langs[0]].keys()].filter((topic) => langs.some((lang) => profile[lang][topic].length > 0));
}

/** Returns, for each topic of `first` and each topic of `second`, the number of words that they share in `langs`. */
function countSharedWords(first: Profile, second: Profile, langs: string[]): number[][] {
  const counts = first[langs[0]].map(() => second[langs[0]].map(() => 0));
  for (const lang of langs) {
    const secondTopicsByWord = new Map<string, number[]>();
    for (const [topic, words] of second[lang].entries()) {
      for (const { word } of words) secondTopicsByWord.getOrInsertComputed(word, () => []).push(topic);
    }
    for (const [firstTopic, words] of first[lang].entries()) {
      for (const topic of words.flatMap(({ word }) => secondTopicsByWord.get(word) ?? [])) counts[firstTopic][topic]++;
    }
  }
  return counts;
}

function partitionWords(first: ProfileWord[], second: ProfileWord[]): WordPartition {
  const [firstWords, secondWords] = [first, second].map((words) => new Set(words.map(({ word }) => word)));
  return {
    shared: first.filter(({ word }) => secondWords.has(word)),
    onlyFirst: first.filter(({ word }) => !secondWords.has(word)),
    onlySecond: second.filter(({ word }) => !firstWords.has(word)),
  };
}

/** Returns the number of shared words divided by the length of the longer list, each summed over `partitions`. */
function computeOverlap(partitions: WordPartition[]): number {
  const sharedCount = sum(partitions.map(({ shared }) => shared.length));
  const otherCount = sum(partitions.map(({ onlyFirst, onlySecond }) => Math.max(onlyFirst.length, onlySecond.length)));
  return sharedCount / Math.max(1, sharedCount + otherCount);
}

function computeMeanEntropies(partitions: WordPartition[]): Partial<WordSets<number>> {
  const entries = WORD_SETS.flatMap((set) => {
    const means = partitions
      .map((partition) => partition[set].flatMap(({ entropy }) => entropy ?? []))
      .filter((entropies) => entropies.length > 0)
      .map(mean);
    return means.length > 0 ? [[set, mean(means)]] : [];
  });
  return Object.fromEntries(entries);
}

function toSurfaceForms(partition: WordPartition): WordSets<string[]> {
  const [shared, onlyFirst, onlySecond] = WORD_SETS.map((set) => partition[set].map(({ surfaceForm }) => surfaceForm));
  return { shared, onlyFirst, onlySecond };
}
