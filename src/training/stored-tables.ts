// Selects the translation tables that a model stores, so that its size is linear in the number of languages. The
// table of any other pair is composed through the pivot languages on first use.
import { loadBinding, type WordPairs } from "../core/binding.js";
import { sum } from "../core/math/statistics.js";
import type { TermLexicon } from "../model/data.js";
import type { PreparedLanguage } from "./preprocessing/prepare.js";
import { hasWordPairs, type LanguagePairSupervision } from "./supervision/language-pair.js";
import { buildTranslationTable } from "./supervision/word-pairs.js";

/** The mean of the compositions through two pivots retrieves as well as a direct table. One pivot is slightly worse. */
const PIVOT_COUNT = 2;
/** A pivot replaces a table only if both its own tables have at least this fraction of that table's total weight. */
const MIN_PIVOT_WEIGHT_FRACTION = 0.75;

interface WeightedTable extends WordPairs {
  supervision: LanguagePairSupervision;
  totalWeight: number;
}

export function selectStoredTables(
  languages: PreparedLanguage[],
  languagePairs: LanguagePairSupervision[],
): Pick<TermLexicon, "tables" | "pivots"> {
  // With fewer languages, every pair includes a pivot.
  const usesPivots = languages.length > PIVOT_COUNT + 1;
  const tables = languagePairs.filter(hasWordPairs).map((pair) => buildWeightedTable(languages, pair, usesPivots));
  if (!usesPivots) return { tables: tables.map(toWordPairs) };
  const pivots = selectPivots(languages.length, tables);
  return { tables: tables.filter((table) => !isReplaceable(table, tables, pivots)).map(toWordPairs), pivots };
}

function buildWeightedTable(
  languages: PreparedLanguage[],
  supervision: LanguagePairSupervision,
  isPruned: boolean,
): WeightedTable {
  const { first, second } = supervision;
  let { inducedLexicon } = supervision;
  if (isPruned) inducedLexicon &&= loadBinding().pruneWordPairs(inducedLexicon, languages[second].terms.words.length);
  const pairs = buildTranslationTable({ ...supervision, inducedLexicon }, languages[first], languages[second]);
  return { first, second, pairs, supervision, totalWeight: sum(pairs.values) };
}

function toWordPairs({ first, second, pairs }: WordPairs): WordPairs {
  return { first, second, pairs };
}

function hasDirectDictionary({ dictionary }: LanguagePairSupervision): boolean {
  return dictionary?.pivotLanguages.length === 0;
}

/** Returns the languages with the most dictionaries, then with the most linked documents, then with the most weight. */
function selectPivots(languageCount: number, tables: WeightedTable[]): number[] {
  const candidates = Array.from({ length: languageCount }, (_, language) => {
    const incident = tables.filter(({ first, second }) => first === language || second === language);
    return {
      language,
      dictionaryCount: incident.filter(({ supervision }) => hasDirectDictionary(supervision)).length,
      linkCount: sum(incident.map(({ supervision }) => supervision.trainingLinks?.length ?? 0)),
      weight: sum(incident.map(({ totalWeight }) => totalWeight)),
    };
  });
  return candidates
    .sort((a, b) => b.dictionaryCount - a.dictionaryCount || b.linkCount - a.linkCount || b.weight - a.weight)
    .slice(0, PIVOT_COUNT)
    .map(({ language }) => language);
}

/** The user's own dictionaries and the pairs from word vectors are always stored. */
function isReplaceable(table: WeightedTable, tables: WeightedTable[], pivots: number[]): boolean {
  const { first, second, supervision, totalWeight } = table;
  if (pivots.includes(first) || pivots.includes(second)) return false;
  if (hasDirectDictionary(supervision) || supervision.embedding) return false;
  const isSufficient = (pivot: number, language: number) =>
    tables.some(
      (other) =>
        other.first === Math.min(pivot, language) &&
        other.second === Math.max(pivot, language) &&
        other.totalWeight >= MIN_PIVOT_WEIGHT_FRACTION * totalWeight,
    );
  return pivots.some((pivot) => isSufficient(pivot, first) && isSufficient(pivot, second));
}
