// A model's languages, as candidates for identification and for the language check.
import { type LanguageCandidate, loadBinding } from "../core/binding.js";
import { memoize } from "../core/memoize.js";
import type { RunOptions } from "../core/run-options.js";
import type { DocumentEntry } from "../input/corpus/document.js";
import { identifyEntries } from "../input/corpus/language-identification.js";
import { UNDETERMINED_LANGUAGE } from "../input/languages/codes.js";
import { createCandidate } from "../input/languages/detector.js";
import { getNativeVocabulary, loadNativeVocabulary } from "./compiled.js";
import { findLanguageData, type LanguageData, type ModelData } from "./data.js";

export const getLanguageCandidate = memoize((language: LanguageData) =>
  createCandidate(language.rules.lang, {
    vocabulary: new (loadBinding().CandidateVocabulary)(getNativeVocabulary(language)),
  }),
);

/** Builds the vocabularies of the candidates off the event loop, which their first use would otherwise block. */
const loadVocabularies = memoize(({ languages }: ModelData, threads?: number) =>
  Array.fromAsync(languages, (language) => loadNativeVocabulary(language, threads)),
);

/** The language with the most training documents is first, so that it wins ties. */
export function listLanguageCandidates({ languages, summary }: ModelData): LanguageCandidate[] {
  const countDocuments = ({ rules }: LanguageData) => summary.languages[rules.lang].documents;
  return languages
    .toSorted((first, second) => countDocuments(second) - countDocuments(first))
    .map((language) => getLanguageCandidate(language));
}

/** Yields `batches` with the model's own code on each document, or with `isSetAside` if the model lacks its language. */
export async function* identifyModelBatches(
  model: ModelData,
  batches: AsyncIterable<DocumentEntry[]>,
  options: Pick<RunOptions, "threads" | "signal">,
): AsyncGenerator<DocumentEntry[]> {
  // A tag such as `und` may be a model's own code for a language: version 1 accepted it as a custom one.
  const isUndeterminedKnown = findLanguageData(model, UNDETERMINED_LANGUAGE) !== undefined;
  for await (const entries of batches) {
    await loadVocabularies(model, options.threads);
    if (!isUndeterminedKnown) await identifyEntries(entries, () => listLanguageCandidates(model), options);
    for (const entry of entries) {
      const { document, isIdentified } = entry;
      // A query such as a year is valid in every language.
      if (isIdentified && document.lang === UNDETERMINED_LANGUAGE && isNumericText(document.text)) {
        document.lang = listLanguageCandidates(model)[0].lang;
      }
      const language = findLanguageData(model, document.lang);
      if (language) document.lang = language.rules.lang;
      else entry.isSetAside = true;
    }
    yield entries;
  }
}

/** Returns whether `text` has digits and no letter. */
export function isNumericText(text = ""): boolean {
  return /\p{N}/u.test(text) && !/\p{L}/u.test(text);
}
