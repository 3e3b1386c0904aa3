// The groups of languages that a method aligns: those joined by enough supervision that did not fail its test.
import { findSpanningForest } from "../core/math/groups.js";
import { findNonEmptyRows } from "../core/math/sparse.js";
import type { Method } from "../model/options.js";
import type { Summary } from "../model/summary.js";
import type { TrainingLanguage } from "./encoded-corpus.js";
import { usesSupervision } from "./method.js";
import { type LanguagePairSupervision, SUPPLIED_KINDS, type Validation } from "./supervision/language-pair.js";

/** This many document links align two languages. */
const SUFFICIENT_LINK_COUNT = 100;
/** Fewer links suffice if they amount to this fraction of the smaller language's documents. */
const SUFFICIENT_LINKED_FRACTION = 0.04;
/** Word pairs align two languages if they cover this fraction of the tokens of both. */
export const SUFFICIENT_DICTIONARY_COVERAGE = 0.03;

export type AlignedGroups = Required<Pick<Summary, "aligned" | "unverified">>;

export function findAlignedGroups(
  languages: TrainingLanguage[],
  languagePairs: LanguagePairSupervision[],
  method: Method,
): AlignedGroups {
  const failedPairs = languagePairs.filter((pair) => listUsedValidations(pair, method).some(isFailedInput));
  const isVerified = (pair: LanguagePairSupervision) =>
    listUsedValidations(pair, method).some(([, { verdict }]) => verdict === "trusted");
  const edges = languagePairs
    .filter((pair) => hasSufficientSupervision(pair, languages, method))
    .sort((a, b) => Number(isVerified(b)) - Number(isVerified(a)));
  // False supervision distorts the topics of both languages, so a path through a third language does not align them.
  const { groups, spanning } = findSpanningForest(languages.length, edges, failedPairs);
  return {
    aligned: groups.map((group) => group.map((index) => languages[index].lang)),
    unverified: spanning
      .filter((pair) => !isVerified(pair))
      .map(({ first, second }) => [languages[first].lang, languages[second].lang]),
  };
}

/** Word pairs are tested under every method, because search uses them, but only some methods sample with them. */
function listUsedValidations({ validations }: LanguagePairSupervision, method: Method): [string, Validation][] {
  return Object.entries(validations).filter(
    ([kind]) => usesSupervision(method, "words") || !["dictionary", "embedding"].includes(kind),
  );
}

function isFailedInput([kind, { cause }]: [string, Validation]): boolean {
  return cause !== undefined && SUPPLIED_KINDS.some((suppliedKind) => suppliedKind === kind);
}

function hasSufficientSupervision(
  pair: LanguagePairSupervision,
  languages: TrainingLanguage[],
  method: Method,
): boolean {
  if (pair.validations.initModel && method !== "lda") {
    // An init model's alignment lasts while its counts or its lexicon take part in sampling.
    const hasCarriedCounts = [pair.first, pair.second].every((index) => languages[index].init?.absent);
    if (hasCarriedCounts || (pair.inducedLexicon && usesSupervision(method, "words"))) return true;
  }
  const coverages = [pair.dictionary, pair.embedding].map((wordPairs) => Math.min(...(wordPairs?.coverage ?? [0])));
  if (usesSupervision(method, "words") && Math.max(...coverages) >= SUFFICIENT_DICTIONARY_COVERAGE) return true;
  if (pair.relatedness && usesSupervision(method, "links")) return true;

  const linkCount = countUsableLinks(pair, method);
  if (linkCount === 0) return false;
  const documentCounts = [pair.first, pair.second].map((index) => findNonEmptyRows(languages[index].documents).length);
  return linkCount >= Math.min(SUFFICIENT_LINK_COUNT, SUFFICIENT_LINKED_FRACTION * Math.min(...documentCounts));
}

function countUsableLinks(pair: LanguagePairSupervision, method: Method): number {
  const { idLinks, documentLinks, minedLinks, validations } = pair;
  const idLinkCount = usesSupervision(method, "ids") ? idLinks.length / 2 : 0;
  if (!usesSupervision(method, "links")) return idLinkCount;
  const minedLinkCount = minedLinks && !validations.minedLinks?.cause ? minedLinks.firstRoundCount : 0;
  return idLinkCount + (documentLinks?.values.length ?? 0) + minedLinkCount;
}
