// Tests each kind of supervision of a language pair, before any topic is trained on it.
import { type CsrMatrix, type ExecutionContext, getExecutionContext } from "../../core/binding.js";
import { throwIfAborted } from "../../core/cancellation.js";
import { getRowCount, getRowEntries, mergeMatrices } from "../../core/math/sparse.js";
import type { RunOptions } from "../../core/run-options.js";
import type { PreparedLanguage } from "../preprocessing/prepare.js";
import {
  type EncodedDictionary,
  type LanguagePairSupervision,
  selectLanguagePairs,
  type Validation,
} from "./language-pair.js";
import { validateLinks } from "./link-validation.js";
import { removeSimilarlySpelledPairs, validateWordPairs } from "./word-pair-validation.js";

/** Which links the method may use. The others are not tested. */
export interface LinkUsage {
  usesIdLinks: boolean;
  usesDocumentLinks: boolean;
}

/**
 * Adds to `validations` the verdicts on ids, document links and dictionaries. It tests the pairs that
 * `selectLanguagePairs` returns, and every pair that has its own dictionary or document links.
 */
export async function validateSuppliedSupervision(
  languages: PreparedLanguage[],
  languagePairs: LanguagePairSupervision[],
  { usesIdLinks, usesDocumentLinks }: LinkUsage,
  { threads, signal }: RunOptions,
): Promise<void> {
  const context = getExecutionContext(threads);
  const testedPairs = new Set([
    ...selectLanguagePairs(languages.length, languagePairs),
    ...languagePairs.filter(
      ({ dictionary, documentLinks }) => documentLinks || dictionary?.pivotLanguages.length === 0,
    ),
  ]);
  for (const pair of testedPairs) {
    throwIfAborted(signal);
    const { idLinks, documentLinks, dictionary, embedding, identicalWordPairs, validations } = pair;
    const [first, second] = [languages[pair.first], languages[pair.second]];
    if (dictionary && !isTestedByParts(dictionary, languages)) {
      const wordPairs = removeSimilarlySpelledPairs(dictionary.pairs, first, second);
      validations.dictionary = await validateWordPairs(wordPairs, first, second, context);
    }

    const trustedPairs = validations.dictionary?.cause ? undefined : dictionary?.pairs;
    const testLinks = (links: Uint32Array) => {
      const wordPairs = mergeMatrices(
        [trustedPairs, embedding?.wordPairs, identicalWordPairs],
        first.terms.words.length,
        "max",
      );
      return validateTermLinks(first, second, { links, wordPairs }, context);
    };
    if (usesIdLinks && idLinks.length > 0) validations.ids = await testLinks(idLinks);
    if (usesDocumentLinks && documentLinks) validations.documentLinks = await testLinks(selectBestLinks(documentLinks));
  }
  propagateDictionaryFailures(languages, languagePairs);
}

/** Returns whether a dictionary was composed only through languages of the corpus, so that each part has a verdict. */
function isTestedByParts({ pivotLanguages }: EncodedDictionary, languages: PreparedLanguage[]): boolean {
  return pivotLanguages.length > 0 && pivotLanguages.every((pivot) => languages.some(({ lang }) => lang === pivot));
}

/** Gives the verdict of each rejected dictionary to the dictionaries that were composed from it. */
function propagateDictionaryFailures(languages: PreparedLanguage[], languagePairs: LanguagePairSupervision[]): void {
  const failedParts = languagePairs.filter(
    ({ dictionary, validations }) => dictionary?.pivotLanguages.length === 0 && validations.dictionary?.cause,
  );
  for (const { first, second, dictionary, validations } of languagePairs) {
    const usesPart = (endpoint: number, pivot: number) =>
      [first, second].includes(endpoint) && dictionary?.pivotLanguages.includes(languages[pivot].lang);
    const failedPart = failedParts.find(
      (part) => usesPart(part.first, part.second) || usesPart(part.second, part.first),
    );
    if (failedPart) validations.dictionary = failedPart.validations.dictionary;
  }
}

/**
 * Adds the verdicts on identical words and on mined links, for each of `pairs` whose supplied supervision is not
 * trusted. Neither is tested on the words that found it: identical words on cognates, and mined links without words.
 */
export async function validateInducedSupervision(
  languages: PreparedLanguage[],
  pairs: LanguagePairSupervision[],
  { threads, signal }: RunOptions,
): Promise<void> {
  const context = getExecutionContext(threads);
  for (const { relatedness, minedLinks, trainingLinks, validations, ...pair } of pairs) {
    throwIfAborted(signal);
    if (Object.values(validations).some(({ verdict }) => verdict === "trusted")) continue;
    const [first, second] = [languages[pair.first], languages[pair.second]];
    if (relatedness) {
      // Cognates can only confirm the alignment. Their failure does not refute it, because training does not use them.
      const { verdict } = await validateWordPairs(relatedness.cognatePairs, first, second, context);
      validations.identicalWords = { verdict: verdict === "trusted" ? verdict : "unverified" };
    }
    if (trainingLinks && minedLinks?.count) {
      const links = trainingLinks.subarray(-2 * minedLinks.count);
      validations.minedLinks = await validateTermLinks(first, second, { links }, context);
    }
  }
}

function validateTermLinks(
  first: PreparedLanguage,
  second: PreparedLanguage,
  evidence: { links: Uint32Array; wordPairs?: CsrMatrix },
  context: ExecutionContext,
): Promise<Validation> {
  const input = { ...evidence, first: first.terms.documents, second: second.terms.documents };
  return validateLinks([first.lang, second.lang], input, context);
}

/** Returns each document's link with the largest weight among those whose target is not yet taken, interleaved. */
function selectBestLinks(documentLinks: CsrMatrix): Uint32Array {
  const sourceByTarget = new Map<number, number>();
  for (let source = 0; source < getRowCount(documentLinks); source++) {
    const entries = getRowEntries(documentLinks, source).sort((a, b) => b[1] - a[1]);
    const best = entries.find(([target]) => !sourceByTarget.has(target));
    if (best) sourceByTarget.set(best[0], source);
  }
  return Uint32Array.from(sourceByTarget.entries().flatMap(([target, source]) => [source, target]));
}
