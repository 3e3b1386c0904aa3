// The versions of preprocessing, and rules for text that has no training corpus from which to derive them.
import { loadBinding, type Rules } from "../core/binding.js";
import { integer } from "../core/options.js";

/** The revision of segmentation and normalisation that raw text gets by default. */
export const LATEST_TEXT_VERSION = 2;

export const TEXT_VERSION_OPTION = integer(
  `revision of the preprocessing; 1 is that of crosstopic 0.1.0 (default: ${LATEST_TEXT_VERSION}; 1 with a preset)`,
  1,
  LATEST_TEXT_VERSION,
);

/** Returns the text version that `options` select for raw text. A preset keeps the one that it was measured with. */
export function resolveTextVersion({ textVersion, preset }: { textVersion?: number; preset?: string }): number {
  return textVersion ?? (preset ? 1 : LATEST_TEXT_VERSION);
}

/** Returns the text version with which a model that has `languages` segments raw text. */
export function getTextVersion(languages: { rules: Rules }[]): number {
  return Math.max(...languages.map(({ rules }) => rules.textVersion ?? 1));
}

/** Returns rules with every optional step off: no case folding, no stemming, and no stop words. */
export function createIdentityRules(language: { lang: string; pretokenized?: boolean; textVersion?: number }): Rules {
  const { lang, pretokenized = false } = language;
  const textVersion = pretokenized ? undefined : language.textVersion;
  return {
    lang,
    pretokenized,
    textVersion,
    foldCase: false,
    stem: false,
    dropNumbers: false,
    stopSurfaceForms: [],
    stopwords: [],
  };
}

/** Returns the rules for a pivot language, which occurs in dictionaries but not in the corpus. */
export function createPivotRules(lang: string): Rules {
  return {
    ...createIdentityRules({ lang }),
    foldCase: true,
    stem: true,
    stopSurfaceForms: loadBinding().listBuiltinStopwords(lang, 1),
  };
}
