// Seed words: resolves a codebook against the vocabularies, and turns it into priors for the sampler.
import {
  type CsrMatrix,
  createVocabulary,
  getExecutionContext,
  type Language,
  loadBinding,
  type SeedPriors,
} from "../../core/binding.js";
import { createOptionError } from "../../core/errors.js";
import { formatCount, formatOption, formatValue } from "../../core/format.js";
import { CooMatrixBuilder, getRow } from "../../core/math/sparse.js";
import { argmax } from "../../core/math/statistics.js";
import { number, type OptionTable } from "../../core/options.js";
import type { RunOptions } from "../../core/run-options.js";
import { toLanguageCode } from "../../input/languages/codes.js";
import type { SeedTopic } from "../../input/resources/codebook.js";
import { SEED_WORDS_OPTION } from "../../input/resources/options.js";
import type { SeedOptions, TextOptions } from "../../model/options.js";
import { countTokensPerOccurrence, findPhraseIds } from "../../model/phrases.js";
import type { LanguageCounts } from "../../model/summary.js";
import { matchesSeedPhrases } from "../preprocessing/phrases.js";
import { listCorpusLanguages, type PreparedLanguage } from "../preprocessing/prepare.js";

const DEFAULT_WEIGHT = 1;
const MAX_LISTED_WORDS = 12;
const UNMATCHED_CAUSES = "absent from the documents, stop words, or too rare or too common";

export const SEED_OPTIONS = {
  seedWords: SEED_WORDS_OPTION,
  seedWeight: number(
    `multiplies the seed words' pseudo-counts; more keeps a topic narrower (default: ${DEFAULT_WEIGHT})`,
    0.001,
    100,
  ),
} satisfies OptionTable<SeedOptions>;

type SeedSettings = SeedOptions & TextOptions & RunOptions & { topics: number };

/** A codebook whose words have been looked up in the vocabularies. */
export interface ResolvedSeedWords {
  /** The names of the first topics, in the order of the codebook. */
  topicNames: string[];
  /** For each language, a words x topics matrix with the tokens per occurrence of each word that seeds a topic. */
  wordTopics: CsrMatrix[];
  warnings: string[];
}

/**
 * Returns undefined if there are no seed words. Those in a language that is set aside are left out, as is a topic that
 * has no others. Throws `BAD_OPTION` if the codebook cannot be applied.
 */
export async function resolveSeedWords(
  { languages, languageCounts }: { languages: PreparedLanguage[]; languageCounts: LanguageCounts },
  settings: SeedSettings,
): Promise<ResolvedSeedWords | undefined> {
  const { seedWords = [], seedWeight, topics: topicCount } = settings;
  if (seedWords.length === 0) {
    if (seedWeight === undefined) return undefined;
    throw createOptionError(`The option ${formatOption("seedWeight")} requires ${formatOption("seedWords")}.`);
  }
  const isSetAside = ({ lang }: SeedTopic) =>
    Object.hasOwn(languageCounts.setAside ?? {}, toLanguageCode(lang ?? "") ?? "");
  const codebook = seedWords.filter((seedTopic) => !isSetAside(seedTopic));
  const topicNames = [...new Set(codebook.map(({ name }) => name))];
  if (topicNames.length > topicCount) {
    throw createOptionError(
      `The codebook names ${topicNames.length} topics, expected at most ${topicCount}. Raise ${formatOption("topics")}.`,
    );
  }

  const builders = languages.map(() => new CooMatrixBuilder());
  const untaggedWords = codebook.flatMap(({ lang, words }) => (lang ? [] : words));
  const defaultLanguage = argmax(await countMatches(languages, untaggedWords, settings));
  // A topic that has no word in the codebook's main language is in another one.
  const detectLanguage = async (words: readonly string[]) => {
    const matchCounts = await countMatches(languages, words, settings);
    return matchCounts[defaultLanguage] > 0 ? defaultLanguage : argmax(matchCounts);
  };
  const unmatchedTopics = new Set(topicNames);
  const unmatchedWords: string[] = [];
  for (const seedTopic of codebook) {
    const { name, words } = seedTopic;
    const language = findDeclaredLanguage(languages, seedTopic) ?? (await detectLanguage(words));
    for (const [index, wordIds] of (await findWordIds(languages[language], words, settings)).entries()) {
      if (wordIds.length === 0) unmatchedWords.push(words[index]);
      else unmatchedTopics.delete(name);
      for (const wordId of wordIds) {
        builders[language].add(
          wordId,
          topicNames.indexOf(name),
          countTokensPerOccurrence(languages[language].words[wordId]),
        );
      }
    }
  }

  const [unmatchedTopic] = unmatchedTopics;
  if (unmatchedTopic) {
    const hint = "Add other words to the topic, or remove it.";
    throw createOptionError(`All the seed words of ${formatValue(unmatchedTopic)} are ${UNMATCHED_CAUSES}. ${hint}`);
  }
  return {
    topicNames,
    wordTopics: builders.map((builder, language) => builder.toCsr(languages[language].words.length)),
    warnings: [
      ...(codebook.length < seedWords.length ? [formatSetAsideSeeds(seedWords.filter(isSetAside), topicNames)] : []),
      ...(unmatchedWords.length > 0 ? [formatUnmatchedWords(unmatchedWords)] : []),
    ],
  };
}

/** Computes the pseudo-counts and the initial topic probabilities that keep the seed words in their topics. */
export function computeSeedPriors(
  corpus: Language[],
  { wordTopics }: ResolvedSeedWords,
  { topics, seedWeight = DEFAULT_WEIGHT, threads }: SeedSettings,
): Promise<SeedPriors> {
  return loadBinding().computeSeedPriors(corpus, wordTopics, topics, seedWeight, getExecutionContext(threads));
}

/** Returns the index of the language that a seed topic declares, or undefined if it declares none. */
function findDeclaredLanguage(languages: PreparedLanguage[], { name, lang }: SeedTopic): number | undefined {
  if (lang === undefined || lang === null) return undefined;
  const index = languages.findIndex((language) => language.lang === toLanguageCode(lang));
  if (index >= 0) return index;
  const codes = listCorpusLanguages(languages);
  throw createOptionError(
    `The seed words of ${formatValue(name)} are in ${formatValue(lang)}, expected a language of the documents: ${codes.join(", ")}.`,
  );
}

/** Returns, for each of `languages`, the number of `seedWords` that its vocabulary matches. */
async function countMatches(
  languages: PreparedLanguage[],
  seedWords: readonly string[],
  settings: SeedSettings,
): Promise<number[]> {
  const matchCounts: number[] = [];
  for (const language of languages) {
    const wordIds = await findWordIds(language, seedWords, settings);
    matchCounts.push(wordIds.filter(({ length }) => length > 0).length);
  }
  return matchCounts;
}

/**
 * Returns the word ids that each of `seedWords` matches: its stem, the phrase if it has several tokens, or for a pattern
 * such as `econom*` every word whose surface form has that prefix.
 */
async function findWordIds(
  { rules, words, surfaceForms }: PreparedLanguage,
  seedWords: readonly string[],
  settings: SeedSettings,
): Promise<number[][]> {
  const contents = seedWords.map((seed) => (rules.pretokenized ? [seed, ...seed.split(/\s+/)] : seed));
  const { documents } = await createVocabulary(rules, words).encode(contents, getExecutionContext(1));
  const vocabularyWords = loadBinding().toVocabularyWords(rules, [...seedWords]);
  const phraseIndices = new Set(matchesSeedPhrases(rules, settings) ? findPhraseIds(vocabularyWords) : []);
  return seedWords.map((seed, index) => {
    const prefix = /^(.+)\*$/.exec(seed)?.[1].toLowerCase();
    if (prefix) return surfaceForms.flatMap((form, wordId) => (form.toLowerCase().startsWith(prefix) ? wordId : []));
    const isMatch = (wordId: number) =>
      !phraseIndices.has(index) || [vocabularyWords[index], seed].includes(words[wordId]);
    return [...getRow(documents, index)].filter(isMatch);
  });
}

function formatSetAsideSeeds(seedTopics: SeedTopic[], topicNames: string[]): string {
  const langs = new Set(seedTopics.map(({ lang }) => toLanguageCode(lang ?? "")));
  const droppedNames = new Set(seedTopics.map(({ name }) => name)).difference(new Set(topicNames));
  const message = `Left out the seed words of the languages that are set aside: ${[...langs].join(", ")}.`;
  if (droppedNames.size === 0) return message;
  return `${message} No topic is seeded for ${[...droppedNames].map(formatValue).join(", ")}.`;
}

function formatUnmatchedWords(words: string[]): string {
  const listedWords = words.slice(0, MAX_LISTED_WORDS).map(formatValue);
  if (words.length > MAX_LISTED_WORDS) listedWords.push("...");
  return `Left out ${formatCount(words.length, "seed word")} (${UNMATCHED_CAUSES}): ${listedWords.join(", ")}.`;
}
