// The translation tables of an init model. They replace supervision that the run lacks, and since their weights are
// expected counts, only the links of new documents have to be aligned and added.
import type { CsrMatrix, SurfaceFormTable } from "../../core/binding.js";
import { areInSameGroup, findSpanningForest } from "../../core/math/groups.js";
import { getRowCount, type MergeRule, mergeMatrices, remapMatrix, subtractMatrix } from "../../core/math/sparse.js";
import { getLanguageCodes, type ModelData } from "../../model/data.js";
import { hasDocumentHashes } from "../../model/document-hashes.js";
import type { SurfaceFormLexicon, TableLanguages } from "../../model/surface-form-tables.js";
import { loadTranslationTable } from "../../model/translations.js";
import { mapWordIds, uniteWords } from "../../model/word-ids.js";
import { SUFFICIENT_DICTIONARY_COVERAGE } from "../aligned-groups.js";
import type { TrainingLanguage } from "../encoded-corpus.js";
import type { Settings } from "../options.js";
import {
  type LanguagePairSupervision,
  type LexiconInheritance,
  MAX_LANGUAGE_PAIRS,
} from "../supervision/language-pair.js";
import { buildTranslationTable, computeCoverage } from "../supervision/word-pairs.js";
import { markKnownDocuments } from "./init-language.js";
import { removesMoreWords } from "./preprocessing.js";

/** A smaller difference between two weights is rounding error. */
const MIN_WEIGHT = 1e-3;

/** Adds to `languagePairs` the word pairs of `initModel` that the run's own supervision lacks, and its verdicts. With `realignsLinks`, the links of its documents count as new. */
export async function inheritSupervision(
  languages: TrainingLanguage[],
  languagePairs: LanguagePairSupervision[],
  initModel: ModelData,
  realignsLinks: boolean,
  threads?: number,
): Promise<void> {
  const { aligned, unverified = [] } = initModel.summary;
  const codes = getLanguageCodes(initModel);
  const termIds = codes.map((_, index) => appendDictionaryTerms(languages[index]));
  const inducedGroups = findSpanningForest(codes.length, listEdges(initModel.lexicon, codes)).groups;
  for (const pair of languagePairs) {
    const { first, second } = pair;
    if (second >= codes.length || !areInSameGroup(aligned, codes[first], codes[second])) continue;
    const isUnverified = unverified.flat().some((code) => code === codes[first] || code === codes[second]);
    pair.validations.initModel = { verdict: isUnverified ? "unverified" : "trusted" };

    const isInduced = areInSameGroup(inducedGroups, first, second);
    const { tables, pivots } = initModel.getTerms();
    let table = tables.find((table) => table.first === first && table.second === second)?.pairs;
    // Without its composed table, a pair that the pivots replaced would be learned from the new documents alone.
    if (!table && pivots && isInduced && languagePairs.length <= MAX_LANGUAGE_PAIRS) {
      table = await loadTranslationTable(initModel, [first, second], threads);
    }
    if (!table) continue;
    const [source, target] = [languages[first], languages[second]];
    const initPairs = remapMatrix(table, termIds[first], termIds[second], source.terms.words.length);
    const pairs = subtractMatrix(initPairs, buildTranslationTable(pair, source, target), MIN_WEIGHT);
    if (isInduced) {
      pair.inducedLexicon = pairs;
      pair.inheritance = planInheritance([source, target], realignsLinks);
    } else if (!pair.dictionary && !pair.embedding) {
      restoreDictionary(pair, pairs, source, target);
    }
  }
}

function planInheritance(languages: TrainingLanguage[], realignsLinks: boolean): LexiconInheritance {
  const isKnown = languages.flatMap(({ init }) =>
    init && hasDocumentHashes(init.data) ? [markKnownDocuments(init)] : [],
  );
  if (isKnown.length === languages.length && !realignsLinks) return { isKnown, mergeRule: "sum" };
  return { isKnown: languages.map(({ documents }) => new Uint8Array(getRowCount(documents))), mergeRule: "max" };
}

/** Appends the init model's terms that occur only in a dictionary, and returns the new id of each of its terms. */
function appendDictionaryTerms({ terms, init }: TrainingLanguage): Int32Array {
  const { words = [], surfaceForms = [], frequencies = [] } = init?.terms ?? {};
  const ids = mapWordIds(words, terms.words);
  const missingTerms = [...ids.keys()].filter((term) => term >= frequencies.length && ids[term] < 0);
  for (const [index, term] of missingTerms.entries()) ids[term] = terms.words.length + index;
  terms.words = terms.words.concat(missingTerms.map((term) => words[term]));
  terms.surfaceForms = terms.surfaceForms.concat(missingTerms.map((term) => surfaceForms[term]));
  return ids;
}

/** A table that was not induced from links is a dictionary, or with a low coverage a few identical words. */
function restoreDictionary(
  pair: LanguagePairSupervision,
  table: CsrMatrix,
  source: TrainingLanguage,
  target: TrainingLanguage,
): void {
  const pairs = { ...table, values: table.values.slice().fill(1) };
  const { pairCount, tokenFractions: coverage } = computeCoverage(pairs, source, target);
  if (Math.min(...coverage) >= SUFFICIENT_DICTIONARY_COVERAGE) {
    pair.dictionary = {
      pairs,
      entryCount: pairs.values.length,
      usedEntryCount: pairCount,
      coverage,
      pivotLanguages: [],
    };
  } else {
    pair.identicalWordPairs = mergeMatrices([pair.identicalWordPairs, pairs], source.terms.words.length, "max");
  }
}

/** Returns the surface form lexicons of an init model with `lexicons` added, as far as the pairs remain a forest. */
export function mergeSurfaceFormLexicons(
  lexicons: SurfaceFormLexicon[],
  { languages, languagePairs }: { languages: TrainingLanguage[]; languagePairs: LanguagePairSupervision[] },
  settings: Settings,
): SurfaceFormLexicon[] {
  const { initModel } = settings;
  if (!initModel || removesMoreWords(languages, settings)) return lexicons;
  const codes = languages.map(({ lang }) => lang);
  const edges = [...listEdges(initModel.lexicon, getLanguageCodes(initModel)), ...listEdges(lexicons, codes)];
  return findSpanningForest(codes.length, edges).spanning.map((edge) => {
    const isSamePair = ({ first, second }: { first: number; second: number }) =>
      first === edge.first && second === edge.second;
    const mergeRule = languagePairs.find(isSamePair)?.inheritance?.mergeRule ?? "max";
    const table = edges
      .filter(isSamePair)
      .map(({ loadTable }) => loadTable())
      .reduce((merged, table) => mergeTables(merged, table, mergeRule));
    return { languages: [codes[edge.first], codes[edge.second]] as TableLanguages, loadTable: () => table };
  });
}

function listEdges(lexicons: SurfaceFormLexicon[], codes: string[]) {
  return lexicons.map(({ languages, loadTable }) => {
    const [first, second] = languages.map((code) => codes.indexOf(code));
    return { first, second, loadTable };
  });
}

function mergeTables(initTable: SurfaceFormTable, table: SurfaceFormTable, mergeRule: MergeRule): SurfaceFormTable {
  const decodeLines = (bytes: Uint8Array) =>
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes).split("\n").slice(0, -1);
  const encodeLines = (lines: string[]) => new TextEncoder().encode([...lines, ""].join("\n"));
  const rows = uniteWords(decodeLines(table.rows), decodeLines(initTable.rows));
  const columns = uniteWords(decodeLines(table.columns), decodeLines(initTable.columns));
  const weights = remapMatrix(table.weights, rows.ids, columns.ids, rows.words.length);
  return {
    rows: encodeLines(rows.words),
    columns: encodeLines(columns.words),
    weights: mergeMatrices([initTable.weights, weights], rows.words.length, mergeRule),
  };
}
