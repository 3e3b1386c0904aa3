// Normalises language tags and language names to one code for each language.
import { CrosstopicError, createInputError } from "../../core/errors.js";
import { formatInteger, formatValue } from "../../core/format.js";
import type { Location } from "../../core/location.js";

/** The language of a file's documents that have no `lang` field. */
export interface FileLanguage {
  /** The language that the user declared for the whole file, as in `de=news.txt`. */
  declared?: string;
  /** Infers the language from the path. It is lazy because the locale data is slow to load. */
  infer?: () => string | undefined;
  /** The language that the user gave for the documents that get none from a field or the path. */
  fallback?: string;
}

/** The code of a document whose language is yet to be identified, or cannot be. */
export const UNDETERMINED_LANGUAGE = "und";

/** The tags that exports use for no language or several. The `q` codes are Twitter's, for posts without words. */
const UNDETERMINED_TAG =
  /^(auto|und([_-].*)?|undetected|undetermined|undefined|unknown|unk|#?n\/a|mul|mis|zxx|qam|qct|qht|qme|qst)$/;
/** The two-letter codes that have been replaced, such as `iw` by `he` and `tl` by `fil`. */
const DEPRECATED_CODE = /^(bh|in|iw|ji|jw|mo|sh|tl|tw)$/;
/** Captures a tag without its variants and extensions: `de-de` of `de-de-1996`. `en-formal` is a custom name. */
const TAG_WITH_VARIANT =
  /^([a-z]{2,3}(?:-[a-z]{4})?(?:-[a-z]{2}|-\d{3}|(?=-(?:\d{4}|valencia|tarask)\b)))(?:-[a-z\d]{1,8})+$/;
/** Captures the language of an extended tag: `yue` of `zh-yue`, and `nan` of `zh-min-nan`. */
const EXTENDED_CHINESE_TAG = /^zh-(?:min-)?((?:cmn|yue|nan|wuu|hak|gan|hsn|lzh)\b.*)$/;

/** A lower-case BCP 47 tag: a language, an optional script and an optional region. */
const STANDARD_TAG = /^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?$/;
/** A name that is accepted as a language although no standard defines it. */
const CUSTOM_TAG = /^[\p{L}][\p{L}\p{N}_-]{0,34}$/u;
const MAX_CACHED_CODES = 1000;

const codeCache = new Map<string, string>();
let englishNames: Intl.DisplayNames | undefined;
let codesByName: Map<string, string> | undefined;

export function getEnglishName(code: string): string | undefined {
  englishNames ??= new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  return englishNames.of(code);
}

/** Returns `aa` to `zz`, including the codes that are not assigned to a language. */
export function listTwoLetterCodes(): string[] {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  return letters.flatMap((first) => letters.map((second) => first + second));
}

/**
 * Returns the code for a tag or name that the locale data knows: `de` for `de-AT`, `deu`, `German` or `Deutsch`. The
 * region is dropped. The script is kept only if it is not the language's default, as in `zh-Hant`.
 */
export function findStandardLanguageCode(name: string): string | undefined {
  const tag = name.normalize("NFKC").trim().toLowerCase().replaceAll("_", "-");
  if (!STANDARD_TAG.test(tag)) {
    codesByName ??= indexLanguageNames();
    // A region may follow the name, as in "English (US)".
    return codesByName.get(tag.replace(/ \([^()]*\)$/, ""));
  }
  const { language, script } = new Intl.Locale(tag);
  // The tag "und" has no language.
  if (!language || !getEnglishName(language)) return undefined;
  const defaultScript = script && new Intl.Locale(language).maximize().script;
  // Hangul is the main part of the composite script Kore.
  const isDefaultScript = script === defaultScript || (script === "Hang" && defaultScript === "Kore");
  return isDefaultScript ? language : `${language}-${script}`;
}

/** Maps the lower-case native and English name of each language, `deutsch` and `german`, to its code. */
function indexLanguageNames(): Map<string, string> {
  const getNativeName = (code: string) => new Intl.DisplayNames(code, { type: "language" }).of(code);
  const codes = listTwoLetterCodes().flatMap((code) => findStandardLanguageCode(code) ?? []);
  const entries = [getNativeName, getEnglishName].flatMap((getName) =>
    codes.map((code) => [String(getName(code)).toLowerCase(), code] as const),
  );
  // The locale data knows Tagalog only as Filipino.
  return new Map([...entries, ["tagalog", "fil"]]);
}

/** Like `findStandardLanguageCode`, but also accepts a custom name, which it returns in lower case. */
export function toLanguageCode(name: string): string | undefined {
  const cachedCode = codeCache.get(name);
  if (cachedCode !== undefined) return cachedCode;
  const tag = name.normalize("NFKC").trim().toLowerCase();
  const code = UNDETERMINED_TAG.test(tag) ? UNDETERMINED_LANGUAGE : canonicalizeTag(tag);
  if (code !== undefined && codeCache.size < MAX_CACHED_CODES) codeCache.set(name, code);
  return code;
}

function canonicalizeTag(tag: string): string | undefined {
  // A current two-letter code skips the locale data, which is slow to load.
  if (/^[a-z]{2}$/.test(tag) && !DEPRECATED_CODE.test(tag)) return tag;
  const fullTag = tag.replaceAll("_", "-").replace(EXTENDED_CHINESE_TAG, "$1");
  const standardCode =
    findStandardLanguageCode(fullTag) ?? findStandardLanguageCode(fullTag.replace(TAG_WITH_VARIANT, "$1"));
  return standardCode ?? CUSTOM_TAG.exec(tag)?.[0];
}

/** Like `toLanguageCode`, but throws an error at `location` if `name` is not a language. */
export function requireLanguageCode(name: unknown, location: Location | string): string {
  const code = typeof name === "string" ? toLanguageCode(name) : undefined;
  if (code) return code;
  const message = `${formatValue(name)} is not a language. Use a code such as "de".`;
  throw new CrosstopicError("UNKNOWN_LANGUAGE", message, { location });
}

export function isBlankLanguage(name: unknown): boolean {
  return name === undefined || name === null || (typeof name === "string" && name.trim() === "");
}

/** Returns the language of a record that requires one: that of its field, whose value is `name`, or else `declared`. */
export function resolveLanguage(name: unknown, location: Location, { declared }: FileLanguage = {}): string {
  if (isBlankLanguage(name)) {
    if (declared) return declared;
    throw new CrosstopicError("UNKNOWN_LANGUAGE", 'no language. Give it in a "lang" field.', { location });
  }
  const lang = requireLanguageCode(name, location);
  if (!declared || declared === lang || lang === UNDETERMINED_LANGUAGE) return declared ?? lang;
  throw createInputError(location, `the language is "${lang}", but the file was given as ${declared}=.`);
}

/** Returns a list such as `und 120, nl 14`. */
export function formatLanguageCounts(counts: Record<string, number>): string {
  return Object.entries(counts)
    .map(([lang, count]) => `${lang} ${formatInteger(count)}`)
    .join(", ");
}
