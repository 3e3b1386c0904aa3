// Identifies the untagged input of a language model. A model has one language and single sentences are often
// misidentified, so the input is judged as a whole: it is either in one language, or mixed.
import { loadBinding } from "../../core/binding.js";
import type { RunOptions } from "../../core/run-options.js";
import type { DocumentEntry } from "../../input/corpus/document.js";
import { groupIntoWindows, identifyCorpusBatches, sampleEntries } from "../../input/corpus/language-identification.js";
import { isLanguageContradicted } from "../../input/corpus/path-language-check.js";
import { UNDETERMINED_LANGUAGE } from "../../input/languages/codes.js";
import { extractExcerpt } from "../../input/languages/detector.js";
import { convertZawgyiText } from "../../input/languages/zawgyi.js";

const MAX_SAMPLE_SIZE = 512;
/** A second language makes the input mixed from this fraction of the sample, and this many characters. */
const MIN_FOREIGN_FRACTION = 0.05;
const MIN_FOREIGN_CHARACTERS = 1000;

export interface IdentificationOptions extends Pick<RunOptions, "threads" | "signal"> {
  /** The language that the input should be in. Default: the most frequent one. */
  expectedLang?: string;
  needsIdentification(entry: DocumentEntry): boolean;
  /** Whether a language was requested. Each entry of mixed input then gets its own language, so that it can be selected. */
  selectsLanguage: boolean;
}

/**
 * Yields `batches`, in which the entries that need identification have the expected language unless the input is mixed.
 * Without `selectsLanguage`, mixed input rejects with the result of `createMixedInputError`.
 */
export async function* identifySentenceBatches(
  batches: AsyncIterable<DocumentEntry[]>,
  options: IdentificationOptions,
  createMixedInputError: (foreignEntry: DocumentEntry, expectedLang: string) => Error,
): AsyncGenerator<DocumentEntry[]> {
  const { needsIdentification, selectsLanguage } = options;
  let { expectedLang } = options;
  let isMixed = false;
  for await (const window of groupIntoWindows(batches, needsIdentification)) {
    const entries = window.flat();
    expectedLang ??= entries.find(isDetermined)?.document.lang;
    const untagged = entries.filter(needsIdentification);
    if (!isMixed && untagged.length > 0) {
      const sample = sampleEntries(untagged, MAX_SAMPLE_SIZE).map((entry) => structuredClone(entry));
      await identifyEach(sample, expectedLang, options);
      const groups = Map.groupBy(sample, ({ document }) => document.lang)
        .values()
        .toArray()
        .sort((first, second) => second.length - first.length);
      // If the largest group is unidentified, the others may be errors on a language that the detector lacks.
      if (isDetermined(groups[0][0])) expectedLang ??= groups[0][0].document.lang;
      const foreignEntry = expectedLang && (await findForeignEntry(groups, sample.length, expectedLang));
      if (expectedLang && foreignEntry && !selectsLanguage) throw createMixedInputError(foreignEntry, expectedLang);
      isMixed = Boolean(foreignEntry);
    }
    if (isMixed) await identifyEach(untagged, expectedLang, options);
    else if (expectedLang) for (const entry of untagged) assignLanguage(entry, expectedLang);
    yield* window;
  }
}

async function identifyEach(
  entries: DocumentEntry[],
  expectedLang: string | undefined,
  options: IdentificationOptions,
): Promise<void> {
  await Array.fromAsync(identifyCorpusBatches([entries], options, expectedLang ? [expectedLang] : []));
}

/** Returns an entry of the first of `groups` that is large enough and clearly not in `expectedLang`. */
async function findForeignEntry(groups: DocumentEntry[][], sampleSize: number, expectedLang: string) {
  // The detector takes a language that it lacks for a related one.
  if (!loadBinding().listIdentifiableLanguages().includes(expectedLang.split("-")[0])) return undefined;
  for (const group of groups) {
    const [entry] = group;
    if (!isDetermined(entry) || entry.document.lang === expectedLang) continue;
    if (group.length < MIN_FOREIGN_FRACTION * sampleSize) break;
    const characterCount = group.reduce((count, { document }) => count + extractExcerpt(document).length, 0);
    if (characterCount >= MIN_FOREIGN_CHARACTERS && (await isLanguageContradicted(expectedLang, group))) return entry;
  }
  return undefined;
}

export function assignLanguage({ document }: DocumentEntry, lang: string): void {
  document.lang = lang;
  document.text &&= convertZawgyiText(document.text, lang);
}

function isDetermined({ document }: DocumentEntry): boolean {
  return document.lang !== UNDETERMINED_LANGUAGE;
}
