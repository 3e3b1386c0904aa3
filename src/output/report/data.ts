// The data that a report embeds as JSON: the contract between the report builder and the page script.
// This module is also bundled into the page, so it may import only types.
import type { TopicHeading } from "../../model/alignment.js";
import type { Breakdown } from "../charts/breakdown.js";

/** The number of words shown for each topic and language. */
export const DISPLAYED_WORD_COUNT = 12;
/** The number of steps of the relevance slider above zero. */
export const RELEVANCE_STEP_COUNT = 10;

export interface ReportData {
  title: string;
  subtitle: string;
  /** The warnings of the training run. */
  warnings: string[];
  languages: ReportLanguage[];
  /** All topics, indexed by topic number. */
  topics: ReportTopic[];
  /** The documents that are typical of a topic or on the map, and their translations. Other fields refer to them by index. */
  documents: ReportDocument[];
  map?: DocumentMap;
  /** Prevalence by period. */
  timeline?: Breakdown;
  /** Prevalence by period and by the groups of a field. */
  seriesTimelines: Breakdown[];
  /** Prevalence by the groups of each field. */
  breakdowns: Breakdown[];
  /** Sentences that tell the reader what the report omits. */
  notes: string[];
  runRecord: RunRecord;
}

export type RunRecord = [label: string, value: string][];

export interface ReportLanguage {
  code: string;
  name: string;
  isRightToLeft: boolean;
  /** The evidence from which this language's alignment scores were computed. */
  alignmentSource?: "links" | "lexicon";
  /** The searchable words, in descending order of frequency. */
  searchEntries: SearchEntry[];
}

/**
 * A searchable word. `stem` is empty if it equals `surfaceForm`. `topicPercentages` alternates a topic number and
 * the percentage of the word's tokens that are assigned to that topic.
 */
export type SearchEntry = [surfaceForm: string, stem: string, ...topicPercentages: number[]];

export interface ReportTopic extends TopicHeading {
  /** The topic's proportion of all tokens in the report's languages. */
  proportion: number;
  /** One entry for each of `ReportData.languages`. */
  byLanguage: TopicInLanguage[];
  /** These two are measured on the report's languages. Each is absent if there is no evidence. */
  coherence?: number;
  exclusivity?: number;
}

export interface TopicInLanguage {
  /** Every word that is displayed at some position of the relevance slider. */
  words: TopicWord[];
  /** The words that are both frequent in the topic and exclusive to it, best first. */
  frexWords: string[];
  alignment?: number;
  /** The topic's proportion in the documents of this language. */
  proportion?: number;
  typicalDocuments: TypicalDocument[];
}

/** A word with its probability in a topic, `p(w|k)`, and in its whole language, `p(w)`. */
export type TopicWord = [surfaceForm: string, topicProbability: number, marginalProbability: number];

export type TypicalDocument = [documentIndex: number, topicProportion: number];

export interface ReportDocument {
  id: string;
  /** The number of earlier documents of the report that have the same id and language, if there are any. */
  occurrence?: number;
  /** A number that the document shares with its translations, if it has any. */
  tuple?: number;
  /** An index into `ReportData.languages`. */
  language: number;
  /** The topic with the largest proportion. */
  topic: number;
  /** Some of the document's labels and metadata values, joined for display. */
  caption?: string;
  excerpt?: string;
}

export interface DocumentMap {
  /** `x` runs from 0 to 1. `y` has the same scale and an equal or smaller range. */
  points: [documentIndex: number, x: number, y: number][];
  /** The number of documents from which `points` was sampled. */
  documentCount: number;
  /** A sentence on the input documents that are not among those, if there are any. */
  omissionNote?: string;
}

/**
 * Returns the `count` words with the highest relevance (Sievert and Shirley 2014):
 * `lambda * log p(w|k) + (1 - lambda) * log(p(w|k) / p(w))`.
 */
export function selectRelevantWords(words: TopicWord[], lambda: number, count: number): TopicWord[] {
  return words
    .map((word) => {
      const [, topicProbability, marginalProbability] = word;
      return { word, relevance: Math.log(topicProbability) - (1 - lambda) * Math.log(marginalProbability) };
    })
    .sort((a, b) => b.relevance - a.relevance)
    .slice(0, count)
    .map(({ word }) => word);
}

/** Rounds to three significant digits. No chart can show more, and they would only enlarge the file. */
export function roundForDisplay(value: number): number {
  return Number(value.toPrecision(3));
}
