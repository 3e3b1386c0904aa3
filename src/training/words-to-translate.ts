// A dictionary template for a corpus without cross-language supervision: the words that are most useful to translate.
import { existsSync } from "node:fs";
import { CrosstopicError, createOptionError } from "../core/errors.js";
import { formatOption } from "../core/format.js";
import { cropMatrix, findNonEmptyColumns, getRowCount, transposeMatrix } from "../core/math/sparse.js";
import { LONG_FORMAT_HEADER } from "../input/resources/dictionary/index.js";
import { formatCsvLines } from "../io/output/csv.js";
import { writeAtomically } from "../io/output/write.js";
import type { TrainingPlan } from "./plan.js";
import { listCorpusLanguages } from "./preprocessing/prepare.js";

const WORDS_PER_LANGUAGE = 1000;

export async function writeWordsToTranslate(path: string, plan: TrainingPlan): Promise<void> {
  const { languages } = plan;
  if (languages.length < 2) {
    throw createOptionError(`${formatOption("wordsToTranslate")} requires two languages, but the corpus has only one.`);
  }
  if (existsSync(path)) {
    const message = `Cannot write ${path}: it exists, and may hold your translations. Choose another name.`;
    throw new CrosstopicError("CANNOT_WRITE", message);
  }
  const rows = languages.flatMap(({ lang, surfaceForms }, source) => {
    const target = selectTargetLanguage(plan, source);
    return selectWordsToTranslate(plan, source, target).map((word) => [
      lang,
      surfaceForms[word],
      languages[target].lang,
      "",
    ]);
  });
  await writeAtomically(path, formatCsvLines(LONG_FORMAT_HEADER, rows));
}

/**
 * Every language is translated into a pivot: English, or else the first language. The pivot itself is translated into a
 * language that it is not aligned with, if there is one.
 */
function selectTargetLanguage({ languages, aligned }: TrainingPlan, source: number): number {
  const codes = listCorpusLanguages(languages);
  const pivot = Math.max(0, codes.indexOf("en"));
  if (source !== pivot) return pivot;
  const unalignedGroup = aligned.find((group) => !group.includes(codes[pivot]));
  if (unalignedGroup) return codes.indexOf(unalignedGroup[0]);
  return pivot === 0 ? 1 : 0;
}

/** Ranks the untranslated words by `df * ln((N + 1) / df)`, which favours those in many documents but not in most. */
function selectWordsToTranslate(plan: TrainingPlan, source: number, target: number): number[] {
  const { words, documents, terms } = plan.languages[source];
  const translatedWords = new Set(findTranslatedWords(plan, source, target));
  const scores = Float64Array.from(
    terms.documentFrequencies.subarray(0, words.length),
    (frequency) => frequency * Math.log((1 + getRowCount(documents)) / frequency),
  );
  return [...words.keys()]
    .filter((word) => !translatedWords.has(word))
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, WORDS_PER_LANGUAGE);
}

/** Returns the ids of the words of `source` that the dictionary translates into the vocabulary of `target`. */
function findTranslatedWords({ languages, languagePairs }: TrainingPlan, source: number, target: number): Uint32Array {
  const [first, second] = [Math.min(source, target), Math.max(source, target)];
  const dictionary = languagePairs.find((pair) => pair.first === first && pair.second === second)?.dictionary;
  if (!dictionary) return new Uint32Array();
  const [rowCount, columnCount] = [languages[first].words.length, languages[second].words.length];
  const wordPairs = cropMatrix(dictionary.pairs, rowCount, columnCount);
  return findNonEmptyColumns(source === second ? wordPairs : transposeMatrix(wordPairs, columnCount));
}
