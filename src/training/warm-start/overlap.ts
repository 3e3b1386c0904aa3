// Finds which documents of the input an init model was trained on, and the counts of those that the input lacks.
import { loadBinding, type RaggedArray } from "../../core/binding.js";
import { formatList } from "../../core/format.js";
import { getRowCount, scaleAndRoundRows, sumRows } from "../../core/math/sparse.js";
import { sum } from "../../core/math/statistics.js";
import { toLanguageCode } from "../../input/languages/codes.js";
import { getNativeVocabulary } from "../../model/compiled.js";
import type { ModelData } from "../../model/data.js";
import { findTrainingDocuments, hasDocumentHashes } from "../../model/document-hashes.js";
import type { DeduplicatedLanguage } from "../preprocessing/repeats.js";
import type { TokenizedLanguage } from "../preprocessing/tokenize.js";
import { restoreCounts } from "./dropped-topics.js";
import { type AbsentDocuments, createMismatchError, type InitLanguage, markKnownDocuments } from "./init-language.js";

/** An init model must know this fraction of the input's tokens. Text on other subjects still has about half. */
const MIN_KNOWN_TOKEN_FRACTION = 0.2;
/** A language with fewer tokens is too small for that test. */
const MIN_TESTED_TOKEN_COUNT = 500;
/** Another program's tokenizer accounts for up to this fraction of an imported model's tokens being absent. */
const IMPORT_TOLERANCE = 0.05;
/** The relative rounding error of a word's total count. */
const COUNT_TOLERANCE = 1e-5;

/** Returns the number of training documents of each language of `model`, in the model's order. */
export function countModelDocuments({ languages, summary }: ModelData): Map<string, number> {
  return new Map(
    languages.map(({ rules: { lang } }) => [toLanguageCode(lang) ?? lang, summary.languages[lang].documents]),
  );
}

/**
 * Sets `init` of the first `languages`, which are those of `model`. They must still have their repeats. Throws
 * `OTHER_MODEL` if the input has too little in common with the model.
 */
export async function compareWithModel(languages: TokenizedLanguage[], model: ModelData): Promise<void> {
  const coverages: TokenCoverage[] = [];
  for (const [index, data] of model.languages.entries()) {
    const language = languages[index];
    if (data.rules.pretokenized && language.pretokenized === false) {
      throw createMismatchError(
        `The init model was trained on "tokens", but the "${language.lang}" documents have "text".`,
      );
    }
    language.pretokenized = data.rules.pretokenized;
    const { documents, unknownCounts } = await language.tokens.encodeWords(getNativeVocabulary(data));
    const tokenCount = documents.values.length + sum(unknownCounts);
    coverages.push({ lang: language.lang, knownCount: documents.values.length, tokenCount });

    const init = {
      data,
      counts: restoreCounts(data, model.alpha.length),
      terms: model.getTerms().languages[index],
      summary: model.summary.languages[data.rules.lang],
      countedSizes: hasDocumentHashes(data)
        ? findTrainingDocuments(data, documents)
        : new Uint32Array(getRowCount(documents)).fill(data.words.length),
    };
    language.init = { ...init, absent: findAbsentDocuments(init, documents) };
  }
  assertSharedVocabulary(coverages, languages.slice(coverages.length));
}

/**
 * Updates `init` of a language from which repeats have been removed. The model has counted a repeat at most once, so
 * subtracting every copy from its counts would erase the tokens of absent documents.
 */
export async function excludeRepeats(language: DeduplicatedLanguage): Promise<void> {
  const { init, inputDocuments, tokens, documentCount } = language;
  if (!init) return;
  const countedSizes = new Uint32Array(documentCount);
  for (const [document, size] of init.countedSizes.entries()) {
    const row = inputDocuments?.rows[document] ?? document;
    countedSizes[row] = Math.max(countedSizes[row], size);
  }
  language.init = { ...init, countedSizes };
  if (!init.absent || !countedSizes.some(Boolean)) return;
  const { documents } = await tokens.encodeWords(getNativeVocabulary(init.data));
  const absent = findAbsentDocuments(language.init, documents) ?? init.absent;
  // The number of documents includes duplicates.
  language.init.absent = { ...absent, documentCount: init.absent.documentCount };
}

/** A word's tokens that the known `documents` lack are absent. They are assumed to have the topics of all its tokens. */
function findAbsentDocuments(init: InitLanguage, documents: RaggedArray): AbsentDocuments | undefined {
  const { data, counts, summary, countedSizes } = init;
  const frequencies = loadBinding().countWordsBelow(documents, countedSizes, data.words.length);
  const wordTotals = sumRows(counts);
  const total = sum(wordTotals);
  // The counts of a VOCLINK model of format version 1 include the transferred ones, so only their total is comparable.
  const includesTransfers = total > 1.001 * summary.tokens;
  const overallFraction = (summary.tokens - sum(frequencies)) / total;
  const fractions = wordTotals.map((wordTotal, word) => {
    const fraction = includesTransfers ? overallFraction : 1 - frequencies[word] / wordTotal;
    return fraction > COUNT_TOLERANCE ? fraction : 0;
  });
  const absentCounts = scaleAndRoundRows(counts, fractions);
  const tokenCount = sum(sumRows(absentCounts));
  if (tokenCount <= (hasDocumentHashes(data) ? 0 : IMPORT_TOLERANCE * total)) return undefined;
  const documentCount = hasDocumentHashes(data)
    ? Math.max(1, summary.documents - sum(markKnownDocuments(init)))
    : Math.ceil((summary.documents * tokenCount) / total);
  return { counts: absentCounts, documentCount, tokenCount };
}

interface TokenCoverage {
  lang: string;
  /** The number of the input's tokens that are in the model's vocabulary. */
  knownCount: number;
  tokenCount: number;
}

function assertSharedVocabulary(coverages: TokenCoverage[], newLanguages: TokenizedLanguage[]): void {
  const largestCount = Math.max(...coverages.map(({ tokenCount }) => tokenCount));
  if (largestCount === 0) {
    const modelLangs = formatList(coverages.map(({ lang }) => lang));
    const inputLangs = formatList(newLanguages.map(({ lang }) => lang)) || "no words";
    throw createMismatchError(
      `The init model has ${modelLangs}, but the input has ${inputLangs}. To add a language, include documents in one of the model's.`,
    );
  }
  for (const { lang, knownCount, tokenCount } of coverages) {
    const isTested = tokenCount >= Math.min(MIN_TESTED_TOKEN_COUNT, largestCount);
    if (!isTested || knownCount >= MIN_KNOWN_TOKEN_FRACTION * tokenCount) continue;
    const percentage = Math.floor((100 * knownCount) / tokenCount);
    throw createMismatchError(
      `The init model knows ${percentage}% of the "${lang}" tokens, expected at least ${100 * MIN_KNOWN_TOKEN_FRACTION}%.`,
    );
  }
}
