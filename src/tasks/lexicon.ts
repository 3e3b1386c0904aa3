// Looks up ranked translations in a model's lexicon.
import * as v from "valibot";
import { getExecutionContext } from "../core/binding.js";
import { createOptionError } from "../core/errors.js";
import { formatOption, formatValue } from "../core/format.js";
import { getRow, getRowCount, getRowEntries, getRowLength } from "../core/math/sparse.js";
import { sum } from "../core/math/statistics.js";
import { integer, type OptionTable, resolveOptions, text, withDefault } from "../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../core/run-options.js";
import { loadNativeVocabulary } from "../model/compiled.js";
import { assertAligned, type ModelData, resolveLanguageIndex } from "../model/data.js";
import { loadTranslationTable } from "../model/translations.js";

/** The options of {@link Model.lexicon}. */
export interface LexiconOptions extends Pick<RunOptions, "threads"> {
  /** The language of the words. */
  from: string;
  /** The language of the translations. */
  to: string;
  /** The words to look up, in any inflected form. Default: every word that has a translation, most frequent first. */
  words?: string | readonly string[];
  /** The maximum number of translations of each word. Default: 5. */
  top?: number;
}

/** A word and its translations. */
export interface LexiconEntry {
  word: string;
  /** The translations, best first. A score is the fraction of the word's uses that have that translation. */
  translations: { word: string; score: number }[];
}

export const LEXICON_OPTIONS = {
  from: text("the language of the words", "lang"),
  to: text("the language of the translations", "lang"),
  words: { expected: "a word or a list of them", schema: v.union([v.string(), v.array(v.string())]) },
  top: withDefault(5, integer("translations of each word", 1)),
  threads: RUN_OPTIONS.threads,
} satisfies OptionTable<LexiconOptions>;

export async function lookUpTranslations(model: ModelData, options: LexiconOptions): Promise<LexiconEntry[]> {
  const settings = resolveOptions(LEXICON_OPTIONS, options);
  const [from, to] = [
    resolveRequiredLanguage(model, "from", settings.from),
    resolveRequiredLanguage(model, "to", settings.to),
  ];
  if (from === to) {
    const names = `${formatOption("from")} and ${formatOption("to")}`;
    throw createOptionError(`${names} are both ${formatValue(settings.from)}, expected two different languages.`);
  }
  assertAligned(model, [from, to]);

  const table = await loadTranslationTable(model, [from, to], settings.threads);
  const { languages } = model.getTerms();
  const rankTranslations = (term: number): LexiconEntry["translations"] => {
    if (term >= getRowCount(table)) return [];
    const entries = getRowEntries(table, term).sort((a, b) => b[1] - a[1]);
    const totalWeight = sum(entries.map(([, weight]) => weight));
    return entries
      .slice(0, settings.top)
      .map(([translation, weight]) => ({ word: languages[to].surfaceForms[translation], score: weight / totalWeight }));
  };

  if (settings.words === undefined) {
    return languages[from].surfaceForms.flatMap((word, term) =>
      getRowLength(table, term) > 0 ? { word, translations: rankTranslations(term) } : [],
    );
  }
  const words = [settings.words].flat();
  const context = getExecutionContext(settings.threads);
  const vocabulary = await loadNativeVocabulary(languages[from], settings.threads);
  const { documents } = await vocabulary.encodeTerms(words, context);
  return words.map((word, index) => {
    const terms = getRow(documents, index);
    return { word, translations: terms.length === 1 ? rankTranslations(terms[0]) : [] };
  });
}

function resolveRequiredLanguage(model: ModelData, name: "from" | "to", value: string | undefined): number {
  const option = formatOption(name);
  if (value === undefined)
    throw createOptionError(`The option ${option} is required: expected a language of the model.`);
  return resolveLanguageIndex(model, value, option);
}
