// The result of `check`.
import type { ErrorCode } from "../core/errors.js";
import { findNonEmptyRows, getRow, getRowCount } from "../core/math/sparse.js";
import { findPhraseIds } from "../model/phrases.js";
import type { LanguageSummary, Summary } from "../model/summary.js";
import type { DictionaryReport } from "./dictionary-report.js";
import { summarizeLanguage, type TrainingLanguage } from "./encoded-corpus.js";
import { computeDictionaryUsage, computeLengthImbalance } from "./gibbs/analysis.js";
import type { SamplerInput } from "./gibbs/transfers/transfer.js";
import type { TrainingPlan } from "./plan.js";
import type { LanguagePairSupervision, LinkVerdict } from "./supervision/language-pair.js";

const SAMPLE_TOKEN_COUNT = 12;
const EXAMPLE_PHRASE_COUNT = 5;

/** What training would see and do. */
export interface CheckReport
  extends Pick<Summary, "method" | "reason" | "identified" | "setAside" | "aligned" | "unverified" | "encoder"> {
  /** The result of preprocessing, by language code. */
  languages: Record<string, LanguageReport>;
  /** The format, languages and size of each dictionary. */
  dictionaries: DictionaryReport[];
  /** The supervision of each pair of languages. */
  pairs: BridgeReport[];
  /** The cost of training. `seconds` comes from a short trial, and is absent if the run would not fit in memory. */
  estimate: { seconds?: number; megabytes: number };
  warnings: string[];
  /** The errors that would stop training. */
  problems: { code: ErrorCode; message: string }[];
}

/** The result of preprocessing one language. */
export interface LanguageReport extends LanguageSummary {
  /** The number of documents that have no word left. */
  empty: number;
  /** The number of tokens that were dropped, by reason. */
  dropped: Record<"stop" | "number" | "fragment" | "url" | "mention" | "hashtag" | "common" | "rare", number>;
  /** The number of tokens that were kept and come from hashtags. */
  hashtags: number;
  /** The words of the repeated lines that had the most tokens in all. */
  repeatedLineExamples: string[];
  /** The number of phrases in the vocabulary, and the most frequent of them. */
  phrases: { count: number; examples: string[] };
  /** The first tokens that were kept in one document. */
  sample: string[];
}

/** The cross-language supervision between two languages. */
export interface BridgeReport {
  languages: [string, string];
  /** The number of pairs of non-empty documents that have the same id. */
  links: number;
  /** The result of validating those links, if they were validated. */
  verdict?: LinkVerdict;
  /** The mean of `|N_d - N_e| / (N_d + N_e)` over the links, where `N` is the length of a document. */
  lengthImbalance?: number;
  /** The number of links from the option `documentLinks`. */
  documentLinks?: number;
  /** The result of validating those links, if they were validated. */
  documentLinksVerdict?: LinkVerdict;
  dictionary?: {
    /** The number of word pairs. */
    pairs: number;
    /** The number of pairs whose words are both in the vocabulary. */
    used: number;
    /** `used` as a fraction of `pairs`. */
    usage: number;
    /** By language code, the fraction of the tokens that have a translation in the other language's vocabulary. */
    coverage: Record<string, number>;
    /** The pivot languages through which the dictionary was composed. */
    through: string[];
    /** The result of validating the dictionary, if it was validated. */
    verdict?: LinkVerdict;
  };
  /** What was induced from word vectors. */
  encoder?: {
    /** The number of word pairs. */
    pairs: number;
    /** By language code, the fraction of the tokens whose word is in one of them. */
    coverage: Record<string, number>;
    /** The result of validating them, if they were validated. */
    verdict?: LinkVerdict;
  };
  /** With SOFTLINK: by language code, the number of documents that have no link to the other language. */
  withoutSoftLink?: Record<string, number>;
}

export function createLanguageReport(language: TrainingLanguage): LanguageReport {
  const { documents, words, surfaceForms, dropped } = language;
  const nonEmptyDocuments = findNonEmptyRows(documents);
  const phraseIds = findPhraseIds(words);
  const middleDocument = getRow(documents, nonEmptyDocuments[nonEmptyDocuments.length >> 1]);
  const singleWords = middleDocument.filter((word) => !phraseIds.includes(word));
  return {
    ...summarizeLanguage(language),
    empty: getRowCount(documents) - nonEmptyDocuments.length,
    dropped,
    hashtags: language.hashtagTokenCount,
    repeatedLineExamples: language.lineExamples ?? [],
    phrases: {
      count: phraseIds.length,
      examples: phraseIds.slice(0, EXAMPLE_PHRASE_COUNT).map((id) => surfaceForms[id]),
    },
    sample: Array.from(singleWords.subarray(0, SAMPLE_TOKEN_COUNT), (word) => surfaceForms[word]),
  };
}

export function createPairReport(pair: LanguagePairSupervision, plan: TrainingPlan, input: SamplerInput): BridgeReport {
  const { idLinks, dictionary, documentLinks, embedding, validations } = pair;
  const [first, second] = [plan.languages[pair.first], plan.languages[pair.second]];
  const keyByLanguage = (values: number[]) => ({ [first.lang]: values[0], [second.lang]: values[1] });
  const unlinkedCounts = input.unlinkedCounts.get(pair);
  return {
    languages: [first.lang, second.lang],
    links: idLinks.length / 2,
    verdict: validations.ids?.verdict,
    lengthImbalance: computeLengthImbalance(first.documents, second.documents, idLinks),
    documentLinks: documentLinks?.values.length,
    documentLinksVerdict: validations.documentLinks?.verdict,
    dictionary: dictionary && {
      pairs: dictionary.entryCount,
      used: dictionary.usedEntryCount,
      usage: computeDictionaryUsage(dictionary),
      coverage: keyByLanguage(dictionary.coverage),
      through: dictionary.pivotLanguages,
      verdict: validations.dictionary?.verdict,
    },
    encoder: embedding && {
      pairs: embedding.wordPairs.values.length,
      coverage: keyByLanguage(embedding.coverage),
      verdict: validations.embedding?.verdict,
    },
    withoutSoftLink: unlinkedCounts && keyByLanguage(unlinkedCounts),
  };
}
