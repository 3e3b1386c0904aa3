// Diagnoses dictionaries that do not fit the corpus, by looking up each column in every corpus language.
import { createVocabulary, type ExecutionContext, loadBinding, type Vocabulary } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { getRow } from "../../core/math/sparse.js";
import { sum } from "../../core/math/statistics.js";
import { listTwoLetterCodes } from "../../input/languages/codes.js";
import type { Dictionary } from "../../input/resources/dictionary/index.js";
import { listCorpusLanguages, type PreparedLanguage } from "../preprocessing/prepare.js";
import type { LanguagePairSupervision } from "./language-pair.js";
import { getPrefix } from "./word-pair-validation.js";

const MAX_SAMPLED_ENTRIES = 20_000;
/** Only this many of the most frequent words are matched, so that a large corpus has no advantage over a small one. */
const FREQUENT_WORD_COUNT = 1000;
/** Another language is reported if it has at least `MIN_MATCHES`, and this many times as many as the declared one. */
const MIN_MATCH_RATIO = 3;
const MIN_MATCHES = 5;
/** A column is in an unknown language if the other column's match rate is this many times its own. */
const MAX_COLUMN_IMBALANCE = 15;
/** A count must be at least this to serve as the reference for a column or a stop list. */
const MIN_REFERENCE_MATCHES = 30;

const KANA = /[\p{Script=Hiragana}\p{Script=Katakana}]/u;
/** The fraction of entries with kana is above this in a Japanese dictionary, and below it in a Chinese one. */
const KANA_FRACTION = 0.02;
/** A smaller Japanese dictionary may consist of nouns in kanji. */
const MIN_ENTRIES_WITH_KANA = 2000;

/** For each corpus language, how many of its frequent words occur in one column of a dictionary. */
type MatchCounts = Map<string, number>;

/** Returns the subject of a message, such as `The en:de dictionary words.tsv`. */
export function formatDictionaryName({ name, languages }: Dictionary): string {
  return `The ${languages.join(":")} dictionary${name ? ` ${name}` : ""}`;
}

/** Returns an error for each dictionary whose columns are swapped, or are not in their declared languages. */
export async function validateDictionaries(
  languages: PreparedLanguage[],
  dictionaries: Dictionary[],
  context: ExecutionContext,
): Promise<CrosstopicError[]> {
  if (dictionaries.length === 0) return [];
  const vocabularies = languages.map(({ terms }) =>
    createVocabulary(terms.rules, terms.words.slice(0, FREQUENT_WORD_COUNT)),
  );
  const matchColumn = async (phrases: string[]): Promise<MatchCounts> => {
    const counts = await Promise.all(
      languages.map(({ words }, index) => countMatches(phrases, vocabularies[index], words.length, context)),
    );
    return new Map(languages.map(({ lang }, index) => [lang, counts[index]]));
  };

  const errors: CrosstopicError[] = [];
  for (const dictionary of dictionaries) {
    const sample = sampleEntries(dictionary);
    const matchCounts = await Promise.all(
      ([0, 1] as const).map((column) => matchColumn(sample.map((entry) => entry[column]))),
    );
    const diagnosis =
      diagnoseSwappedColumns(dictionary, matchCounts) ??
      diagnoseColumnLanguage(dictionary, 0, matchCounts, languages) ??
      diagnoseColumnLanguage(dictionary, 1, matchCounts, languages) ??
      diagnoseHanColumns(dictionary, sample);
    if (diagnosis)
      errors.push(new CrosstopicError("BAD_DICTIONARY", `${formatDictionaryName(dictionary)} ${diagnosis}`));
  }
  return errors;
}

/** Returns why `dictionary` contributes no word pair to the model, or `undefined` if it contributes some. */
export function explainUnusedDictionary(
  dictionary: Dictionary,
  languages: PreparedLanguage[],
  languagePairs: LanguagePairSupervision[],
): string | undefined {
  const name = formatDictionaryName(dictionary);
  if (dictionary.pairs.length === 0) return `${name} holds no translations.`;
  const derivedDictionaries = languagePairs.flatMap(({ first, second, dictionary: encoded }) => {
    const codes = [languages[first].lang, languages[second].lang, ...(encoded?.pivotLanguages ?? [])];
    return encoded && dictionary.languages.every((code) => codes.includes(code)) ? [encoded] : [];
  });
  if (derivedDictionaries.length === 0) {
    const corpusCodes = listCorpusLanguages(languages).join(", ");
    return `${name} connects no two of the corpus's languages, which are: ${corpusCodes}.`;
  }
  if (derivedDictionaries.some(({ usedEntryCount }) => usedEntryCount > 0)) return undefined;
  return `${name} matches nothing: no pair has both its words in the corpus. Check its languages and columns.`;
}

/** Omits the entries whose phrases have the same prefix: names and loanwords would match in any language. */
function sampleEntries({ pairs }: Dictionary): Dictionary["pairs"] {
  const stride = Math.ceil(pairs.length / MAX_SAMPLED_ENTRIES);
  return pairs.filter(([first, second], index) => index % stride === 0 && getPrefix(first) !== getPrefix(second));
}

/** Returns how many distinct words of `vocabulary`, with an id less than `idLimit`, are one of `phrases`. */
async function countMatches(
  phrases: string[],
  vocabulary: Vocabulary,
  idLimit: number,
  context: ExecutionContext,
): Promise<number> {
  const { documents } = await vocabulary.encode(phrases, context);
  const singleWords = phrases
    .keys()
    .map((index) => getRow(documents, index))
    .filter((words) => words.length === 1);
  return new Set(singleWords.map(([word]) => word).filter((word) => word < idLimit)).size;
}

function isSignificantlyHigher(matchCount: number, declaredMatchCount: number): boolean {
  return matchCount >= MIN_MATCHES && matchCount > MIN_MATCH_RATIO * declaredMatchCount;
}

function formatCorrection({ name = "FILE" }: Dictionary, codes: string[]): string {
  return `Give it as ${codes.join(":")}=${name}`;
}

function diagnoseSwappedColumns(dictionary: Dictionary, matchCounts: MatchCounts[]): string | undefined {
  const sumMatches = (codes: readonly string[]) => sum(codes.map((code, column) => matchCounts[column].get(code) ?? 0));
  const swappedCodes = dictionary.languages.toReversed();
  if (!isSignificantlyHigher(sumMatches(swappedCodes), sumMatches(dictionary.languages))) return undefined;
  return `has its columns swapped. ${formatCorrection(dictionary, swappedCodes)}`;
}

function diagnoseColumnLanguage(
  dictionary: Dictionary,
  column: 0 | 1,
  matchCounts: MatchCounts[],
  languages: PreparedLanguage[],
): string | undefined {
  const [declaredCode, otherCode] = [dictionary.languages[column], dictionary.languages[1 - column]];
  const matchCount = matchCounts[column].get(declaredCode);
  if (matchCount === undefined) return undefined;
  const columnName = `its ${column === 0 ? "first" : "second"} column`;
  const formatMismatch = (code: string) => `is in the wrong language: ${columnName} is ${code}, not ${declaredCode}.`;

  const [[bestCode, bestMatchCount]] = [...matchCounts[column]].sort((a, b) => b[1] - a[1]);
  if (isSignificantlyHigher(bestMatchCount, matchCount) && bestCode !== otherCode) {
    return `${formatMismatch(bestCode)} ${formatCorrection(dictionary, dictionary.languages.with(column, bestCode))}`;
  }

  // The column may be in a language that is not in the corpus. The other column shows what match rate to expect.
  const otherMatchCount = matchCounts[1 - column].get(otherCode) ?? 0;
  if (otherMatchCount < MIN_REFERENCE_MATCHES) return undefined;
  const computeMatchRate = (count: number, code: string) =>
    count / Math.min(FREQUENT_WORD_COUNT, languages.find(({ lang }) => lang === code)?.words.length ?? 1);
  const imbalance = computeMatchRate(otherMatchCount, otherCode) / computeMatchRate(matchCount, declaredCode);
  if (imbalance <= MIN_MATCH_RATIO) return undefined;
  const detectedCode = detectLanguageByStopwords(new Set(dictionary.pairs.map((entry) => entry[column])), declaredCode);
  if (detectedCode) return formatMismatch(detectedCode);
  if (imbalance <= MAX_COLUMN_IMBALANCE) return undefined;
  const actual = `${columnName} has ${matchCount} of the most frequent ${declaredCode} words`;
  const reference = `the other has ${otherMatchCount} of the most frequent ${otherCode} words`;
  return `seems to be in the wrong language or script: ${actual}, while ${reference}. Check the file.`;
}

/** Chinese and Japanese share so many words that a dictionary of either matches a corpus of the other. */
function diagnoseHanColumns({ languages }: Dictionary, sample: Dictionary["pairs"]): string | undefined {
  for (const column of [0, 1] as const) {
    const code = languages[column];
    const kanaFraction = sample.filter((entry) => KANA.test(entry[column])).length / sample.length;
    if (/^zh\b/.test(code) && kanaFraction > KANA_FRACTION)
      return `is in the wrong language: its ${code} column is Japanese.`;
    if (code === "ja" && kanaFraction < KANA_FRACTION && sample.length >= MIN_ENTRIES_WITH_KANA) {
      return "is in the wrong language: its ja column has almost no kana.";
    }
  }
  return undefined;
}

/** Returns the language whose stop list contains far more of `phrases` than that of `declaredCode`, if any does. */
function detectLanguageByStopwords(phrases: Set<string>, declaredCode: string): string | undefined {
  const { listBuiltinStopwords } = loadBinding();
  if (listBuiltinStopwords(declaredCode).length === 0) return undefined;
  const countStopwords = (code: string) => listBuiltinStopwords(code).filter((word) => phrases.has(word)).length;
  const [best] = listTwoLetterCodes()
    .map((code) => ({ code, count: countStopwords(code) }))
    .sort((a, b) => b.count - a.count);
  const isSignificant =
    best.count >= MIN_REFERENCE_MATCHES && best.count > MIN_MATCH_RATIO * countStopwords(declaredCode);
  return isSignificant ? best.code : undefined;
}
