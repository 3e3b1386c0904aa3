// Selection of the training method. docs/methods.md has the measurements behind the rules of `auto`.
import { formatCount } from "../core/format.js";
import { findNonEmptyRows, getRowCount } from "../core/math/sparse.js";
import { sum } from "../core/math/statistics.js";
import type { Method } from "../model/options.js";
import { normalizeMethodName } from "./method.js";
import type { PreparedLanguage } from "./preprocessing/prepare.js";
import type { LanguagePairSupervision } from "./supervision/language-pair.js";

/** If ids link at least this fraction of the documents, the rest need no other transfer to be aligned. */
const MOSTLY_LINKED_FRACTION = 0.9;

export interface MethodSelection {
  method: Method;
  /** Why `method` was selected. The model stores this text, so it must not contain the result of `formatOption`. */
  reason: string;
}

/** Returns `requestedMethod` if there is one, and otherwise the method that uses all the available supervision. */
export function selectMethod(
  requestedMethod: Method | undefined,
  languages: PreparedLanguage[],
  languagePairs: LanguagePairSupervision[],
): MethodSelection {
  if (requestedMethod) return { method: requestedMethod, reason: "it was asked for" };
  if (languages.length === 1) return { method: "lda", reason: "there is one language" };

  const linkedFraction = computeLinkedFraction(languages, languagePairs);
  const weightedLinkCount = sum(languagePairs.map(({ documentLinks }) => documentLinks?.values.length ?? 0));
  const minedLinkCount = sum(languagePairs.map(({ minedLinks }) => minedLinks?.count ?? 0));
  const dictionaryPairCount = sum(languagePairs.map(({ dictionary }) => dictionary?.usedEntryCount ?? 0));
  const embeddedPairCount = sum(languagePairs.map(({ embedding }) => embedding?.wordPairs.values.length ?? 0));

  const hasUnlinkedText = linkedFraction < MOSTLY_LINKED_FRACTION;
  const usesIdenticalWords = hasUnlinkedText && languagePairs.some(({ relatedness }) => relatedness);
  const hasWordPairs =
    dictionaryPairCount + embeddedPairCount > 0 ||
    usesIdenticalWords ||
    languagePairs.some(({ inducedLexicon }) => inducedLexicon);
  const canAlignUnlinkedText = hasUnlinkedText && hasWordPairs;

  const transfers = [
    linkedFraction > 0 && "doclink",
    (weightedLinkCount + minedLinkCount > 0 || canAlignUnlinkedText) && "softlink",
    (dictionaryPairCount + embeddedPairCount > 0 || canAlignUnlinkedText) && "voclink",
  ];
  const linkedPercentage = Math.max(1, Math.floor(100 * linkedFraction));
  const reasons = [
    linkedFraction > 0 ? `ids link ${linkedPercentage}% of the documents` : "no id links documents",
    weightedLinkCount > 0 && `${formatCount(weightedLinkCount, "weighted link")} join documents`,
    dictionaryPairCount > 0 && `the dictionary has ${formatCount(dictionaryPairCount, "usable pair")}`,
    embeddedPairCount > 0 && `word vectors give ${formatCount(embeddedPairCount, "word pair")}`,
    usesIdenticalWords && "many words are spelled alike",
    minedLinkCount > 0 && `matching words found ${formatCount(minedLinkCount, "likely translation")}`,
  ];
  return {
    method: normalizeMethodName(transfers.filter(Boolean).join("+")) ?? "lda",
    reason: reasons.filter(Boolean).join(", and "),
  };
}

/** Returns the fraction of the non-empty documents that have an id link to any other language. */
function computeLinkedFraction(languages: PreparedLanguage[], languagePairs: LanguagePairSupervision[]): number {
  const isLinked = languages.map(({ documents }) => new Uint8Array(getRowCount(documents)));
  for (const { first, second, idLinks } of languagePairs) {
    for (let index = 0; index < idLinks.length; index += 2) {
      isLinked[first][idLinks[index]] = 1;
      isLinked[second][idLinks[index + 1]] = 1;
    }
  }
  return sum(isLinked.map(sum)) / sum(languages.map(({ documents }) => findNonEmptyRows(documents).length));
}
