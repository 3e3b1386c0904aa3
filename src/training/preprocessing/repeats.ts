// Removes duplicates and repeated lines from a tokenized corpus. crates/text/src/repeats defines both.
import { loadBinding, type Repeats } from "../../core/binding.js";
import { throwIfAborted } from "../../core/cancellation.js";
import type { RunOptions } from "../../core/run-options.js";
import type { ModelOptions } from "../../model/options.js";
import type { RepeatCounts } from "../../model/summary.js";
import { LATEST_TEXT_VERSION, resolveTextVersion } from "../../model/text-rules.js";
import { type DocumentSelection, selectDistinctDocuments } from "./distinct-documents.js";
import type { TokenizedLanguage } from "./tokenize.js";

export type RepeatOptions = RunOptions &
  Pick<ModelOptions, "keepDuplicates" | "keepRepeatedLines" | "minTermDocuments" | "preset" | "textVersion">;

/** The documents of a language as they were read. Every language has them if any has duplicates. */
export interface InputDocuments {
  /** The index of each document in the input, or `DUPLICATE_ID_INDEX`. */
  indexById: Map<string, number>;
  /** For each document of the input, the index of the training document that stands for it. */
  rows: Uint32Array;
}

/** A language without its duplicates. `tokens` also lacks its repeated lines. */
export interface DeduplicatedLanguage extends TokenizedLanguage {
  inputDocuments?: InputDocuments;
  repeatCounts: RepeatCounts;
}

/** Resolves to `undefined` if `options` keep every repeat of the language. */
export async function findRepeats(
  { lang, tokens, pretokenized }: Pick<TokenizedLanguage, "lang" | "tokens" | "pretokenized">,
  options: RepeatOptions,
): Promise<Repeats | undefined> {
  const keepsByDefault = resolveTextVersion(options) === 1;
  const { keepDuplicates = keepsByDefault, keepRepeatedLines = keepsByDefault, minTermDocuments = 1 } = options;
  if (pretokenized || (keepDuplicates && keepRepeatedLines)) return undefined;
  throwIfAborted(options.signal);
  return tokens.findRepeats({
    findsDuplicates: !keepDuplicates,
    findsLines: !keepRepeatedLines,
    dateWords: listDateWords(lang),
    minLineDocuments: minTermDocuments,
  });
}

/**
 * Removes each language's `repeats` from its `tokens`, and disposes of them if it throws. If `usesIdLinks`, the documents that
 * are kept take over the links of their duplicates.
 */
export async function removeRepeats(
  languages: TokenizedLanguage[],
  usesIdLinks: boolean,
): Promise<DeduplicatedLanguage[]> {
  const results = languages.map((language): DeduplicatedLanguage => ({ ...language, repeatCounts: {} }));
  try {
    const selections = selectDistinctDocuments(
      languages.map((language) => ({ ...language, representatives: language.repeats?.representatives })),
      usesIdLinks,
    );
    for (const [index, result] of results.entries()) await applyRepeats(result, selections[index]);
    return results;
  } catch (error) {
    for (const { tokens } of languages) tokens.dispose();
    throw error;
  }
}

async function applyRepeats(
  language: DeduplicatedLanguage,
  { kept, removed, rows, indexById }: DocumentSelection,
): Promise<void> {
  const { repeats, init, tokens } = language;
  // The init model's repeated lines may be too rare to be found in a part of its corpus.
  const initFilter = init?.absent && init.data.rules.lineFilter;
  const lineRanges = initFilter ? await tokens.extendLineRanges(initFilter, repeats?.lineRanges) : repeats?.lineRanges;
  if (indexById !== language.documentIndexById) {
    language.inputDocuments = { indexById: language.documentIndexById, rows };
    language.documentIndexById = indexById;
  }
  if (removed.length > 0 || lineRanges) Object.assign(language, await tokens.removeRepeats(kept, lineRanges));
  if (removed.length > 0) {
    language.documentCount -= removed.length;
    language.nonEmptyDocumentCount -= removed.length;
    language.repeatCounts.duplicates = removed.length;
  }
  if (repeats?.lineRanges) {
    language.repeatCounts.repeatedLines = { lines: repeats.lineCount, documents: repeats.lineDocuments.length };
  }
}

/** Returns the words in the full and abbreviated names of the months and weekdays of `lang`. */
function listDateWords(lang: string): string[] {
  // Without a fallback, an unknown language would get the names of the system's locale.
  const locales = [lang, "en"];
  // The 12 dates fall on every weekday.
  const dates = Array.from({ length: 12 }, (_, month) => Date.UTC(2001, month, 1));
  const names = (["long", "short"] as const).flatMap((width) => {
    const fields = { weekday: width, month: width, day: "numeric", calendar: "gregory", timeZone: "UTC" } as const;
    const format = new Intl.DateTimeFormat(locales, fields);
    const parts = dates.flatMap((date) => format.formatToParts(date));
    return parts.flatMap(({ type, value }) => (type === "month" || type === "weekday" ? value : []));
  });
  return loadBinding().segmentPhrases(lang, LATEST_TEXT_VERSION, [...new Set(names)]);
}
