// Finds languages in the paths of input files.
import { splitPathPrefix } from "../../io/readers/paths.js";
import { findStandardLanguageCode, requireLanguageCode } from "./codes.js";

/** Valid language codes that have another meaning in file names. */
const NON_LANGUAGE_TAG = /^(tok|new|bin|min|sum|man|war)$/i;
// Except after a dot, only two-letter codes count: too many three-letter codes are ordinary words.
const CODE_SUFFIX = /(?<=[_ -])[a-z]{2}([_-][A-Z]{2})?$|(?<=[_ -])[A-Z]{2}$/;
/** Matches the `de` of `de-news`, and the `eng_Latn` of `eng_Latn.devtest`. */
const CODE_PREFIX = /^[a-z]{2,3}[_-][A-Z][a-z]{3}(?=\.)|^([a-z]{2}|[A-Z][a-zA-Z])(?=[._ -])/;
/** Language codes that are also words in file names, as in `to_label`, `my-notes` and `user_id`. */
const WORD_LIKE_CODE = /^(am|an|as|be|hi|hr|id|in|is|it|ml|mr|ms|my|no|or|os|so|to|ts)$/i;

export interface FileNameLanguage {
  lang: string;
  /** The stem without the language. */
  remainder: string;
  /** True if the code may be a word. It then counts only if another file has the same `remainder`. */
  isAmbiguous: boolean;
}

/** Parses an `input` of the form `[LANG=]PATH`. */
export function parseInputPath(input: string): { path: string; declaredLang?: string } {
  const { prefix, path } = splitPathPrefix(input);
  return { path, declaredLang: prefix && requireLanguageCode(prefix, input) };
}

/** Splits a `stem` such as `de`, `news.de`, `news_de` or `de-news` into its language and the `remainder`. */
export function findLanguageInFileName(stem: string): FileNameLanguage | undefined {
  const lastSegment = stem.slice(stem.lastIndexOf(".") + 1);
  const [suffix] = CODE_SUFFIX.exec(lastSegment) ?? [];
  const [prefix] = CODE_PREFIX.exec(stem) ?? [];
  for (const [position, tag] of Object.entries({ lastSegment, suffix, prefix })) {
    const lang = tag && !NON_LANGUAGE_TAG.test(tag) && findStandardLanguageCode(tag);
    if (!lang) continue;
    const remainder = position === "prefix" ? stem.slice(tag.length + 1) : stem.slice(0, -tag.length - 1);
    const isWholeSegment = position === "lastSegment" || (position === "prefix" && stem[tag.length] === ".");
    return { lang, remainder, isAmbiguous: !isWholeSegment && WORD_LIKE_CODE.test(tag) };
  }
}

/** Accepts only languages that have a two-letter code, so that `new`, `raw` and `old` are not languages. */
export function findLanguageInDirectoryName(name: string): string | undefined {
  const lang = findStandardLanguageCode(name);
  return /^([a-z]{2}|fil)(-|$)/.test(lang ?? "") ? lang : undefined;
}
