// Topic search: by number, by name, and by words and phrases in any language.
import type { ReportLanguage, ReportTopic, SearchEntry } from "../data.js";
import { foldAccents, isUnspaced, normalizeText } from "./search-text.js";
import { type Match, WordIndex } from "./word-index.js";

/** A word by which a topic was found. */
export interface SearchHit {
  language: ReportLanguage;
  surfaceForm: string;
  /** The percentage of the word's tokens that are assigned to the topic. */
  percentage: number;
}

export interface SearchResult {
  /** The matching topics by number, best first, each with a hit for every term of the query that it has. */
  hitsByTopic: Map<number, SearchHit[]>;
  /** The terms that match no word, such as stop words. They are ignored. */
  unknownTerms: string[];
  /** Whether no topic has all the known terms, so that the result lists those that have the most. */
  isPartial: boolean;
}

interface VocabularyWord {
  language: ReportLanguage;
  entry: SearchEntry;
  /** The relative frequency that Zipf's law gives for the word's rank. */
  frequency: number;
}

interface MatchedTerm {
  term: string;
  matches: Match<VocabularyWord>[];
}

/** A topic's part of the tokens of all words that match one term, and the word that contributes most to it. */
interface TermScore {
  fraction: number;
  hit: SearchHit;
  hitWeight: number;
}

const TOPIC_NUMBER = /^(?:topic ?)?(\d+)$/;
const MAX_STOP_WORD_LENGTH = 4;
const ZIPF_RANK_OFFSET = 10;
/** A topic with a smaller part of a term's tokens does not match it, unless it has the largest part. */
const MIN_TERM_FRACTION = 0.02;

export class TopicSearch {
  readonly #topics: ReportTopic[];
  readonly #vocabulary: WordIndex<VocabularyWord>;
  /** The words of the topics' names, each with its topic number. */
  readonly #nameWords: WordIndex<number>;

  constructor({ languages, topics }: { languages: ReportLanguage[]; topics: ReportTopic[] }) {
    this.#topics = topics;
    this.#vocabulary = new WordIndex(
      languages.flatMap((language) =>
        language.searchEntries.map((entry, rank) => {
          const value = { language, entry, frequency: 1 / (rank + ZIPF_RANK_OFFSET) };
          return { surfaceForm: entry[0], stem: entry[1], value };
        }),
      ),
    );
    this.#nameWords = new WordIndex(
      topics.flatMap(({ topic, name = "" }) =>
        splitTerms(normalizeText(name)).map((surfaceForm) => ({ surfaceForm, stem: "", value: topic })),
      ),
    );
  }

  /** Returns the topic with the number `query`, then the topics with that name, then those with those words. */
  search(query: string): SearchResult {
    const text = normalizeText(query);
    const terms = ignoreForeignStopWords(this.#matchTerms(text));
    const termScores = terms.filter(({ matches }) => matches.length > 0).map(({ matches }) => scoreTopics(matches));
    const candidates = this.#topics.map(({ topic }) => {
      const scores = termScores.flatMap((scoresByTopic) => scoresByTopic.get(topic) ?? []);
      return { topic, scores, product: scores.reduce((product, { fraction }) => product * fraction, 1) };
    });
    const maxTermCount = Math.max(1, ...candidates.map(({ scores }) => scores.length));
    const wordTopics = candidates.filter(({ scores }) => scores.length === maxTermCount);
    wordTopics.sort((a, b) => b.product - a.product);

    const topicNumber = Number(TOPIC_NUMBER.exec(text)?.[1]);
    const headingTopics = [...(topicNumber in this.#topics ? [topicNumber] : []), ...this.#matchNames(text)];
    const topics = [...headingTopics, ...wordTopics.map(({ topic }) => topic)];
    const hasOnlyWordMatches = headingTopics.length === 0;
    return {
      hitsByTopic: new Map(topics.map((topic) => [topic, candidates[topic].scores.map(({ hit }) => hit)])),
      unknownTerms: terms.flatMap(({ term, matches }) => (hasOnlyWordMatches && matches.length === 0 ? term : [])),
      isPartial: hasOnlyWordMatches && maxTermCount < termScores.length,
    };
  }

  /** Matches `text` as one word or phrase, or else term by term. The last term may be incomplete. */
  #matchTerms(text: string): MatchedTerm[] {
    const vocabulary = this.#vocabulary;
    const terms = splitTerms(text);
    const phraseMatches = terms.length > 1 ? vocabulary.findWords(text, false) : [];
    if (phraseMatches.length > 0) return [{ term: text, matches: phraseMatches }];
    return terms.flatMap((term, index) => {
      const isLast = index === terms.length - 1;
      const matches = vocabulary.findWords(term, isLast);
      if (matches.length > 0) return { term, matches };
      const parts = isUnspaced(term) ? vocabulary.splitCompound(term) : [];
      if (parts.length > 1) return parts.map((part) => ({ term: part, matches: vocabulary.findWords(part, false) }));
      return { term, matches: isLast ? vocabulary.findContainingWords(term) : [] };
    });
  }

  /** Returns the topics whose name has every term of `text`. */
  #matchNames(text: string): number[] {
    const topicSets = splitTerms(text).map((term) => {
      const matches = isUnspaced(term)
        ? this.#nameWords.findContainingWords(term)
        : this.#nameWords.findWords(term, true);
      return new Set(matches.map(({ value }) => value));
    });
    const isExact = (topic: number) => foldAccents(normalizeText(this.#topics[topic].name ?? "")) === foldAccents(text);
    return [...(topicSets[0] ?? [])]
      .filter((topic) => topicSets.every((topics) => topics.has(topic)))
      .sort((a, b) => Number(isExact(b)) - Number(isExact(a)));
  }
}

function splitTerms(normalizedText: string): string[] {
  return normalizedText.split(" ").filter(Boolean);
}

/**
 * A stop word is not in its own language's vocabulary, but may be in another's, as `the` is in Japanese or French.
 * So a short term is ignored unless it matches in the language in which the longer terms are most frequent.
 */
function ignoreForeignStopWords(terms: MatchedTerm[]): MatchedTerm[] {
  const isShort = ({ term }: MatchedTerm) => term.length <= MAX_STOP_WORD_LENGTH && !isUnspaced(term);
  const listLanguages = ({ matches }: MatchedTerm) => matches.map(({ value }) => value.language);
  const longTermMatches = terms.flatMap((term) => (isShort(term) ? [] : term.matches));
  const evidence = longTermMatches.length > 0 ? longTermMatches : terms.flatMap(({ matches }) => matches);
  const matchesByLanguage = Map.groupBy(evidence, ({ value }) => value.language);
  const [mainLanguage] = [...matchesByLanguage].sort(([, a], [, b]) => sumWeights(b) - sumWeights(a))[0] ?? [];
  return terms.map((term) =>
    isShort(term) && !listLanguages(term).includes(mainLanguage) ? { ...term, matches: [] } : term,
  );
}

function sumWeights(matches: Match<VocabularyWord>[]): number {
  return matches.reduce((total, { value, quality }) => total + value.frequency * quality, 0);
}

/** Returns the scores of the topics that use the words of `matches`. Frequent words and close matches count most. */
function scoreTopics(matches: Match<VocabularyWord>[]): Map<number, TermScore> {
  const totalWeight = sumWeights(matches);
  const scores = new Map<number, TermScore>();
  for (const { value, quality } of matches) {
    const [surfaceForm, , ...topicPercentages] = value.entry;
    for (let index = 0; index < topicPercentages.length; index += 2) {
      const [topic, percentage] = topicPercentages.slice(index, index + 2);
      const hit = { language: value.language, surfaceForm, percentage };
      const hitWeight = ((value.frequency * quality) / totalWeight) * (percentage / 100);
      const previous = scores.get(topic);
      const best = previous && previous.hitWeight >= hitWeight ? previous : { hit, hitWeight };
      scores.set(topic, { ...best, fraction: (previous?.fraction ?? 0) + hitWeight });
    }
  }
  const minFraction = Math.min(MIN_TERM_FRACTION, Math.max(...[...scores.values()].map(({ fraction }) => fraction)));
  return new Map([...scores].filter(([, { fraction }]) => fraction >= minFraction));
}
