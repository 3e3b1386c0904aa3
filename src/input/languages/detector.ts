// The arguments of the native language detector: excerpts of documents, and candidate languages.
import type { LanguageCandidate } from "../../core/binding.js";
import { stripMarkup } from "../markup.js";

/** Longer excerpts are slower to identify, and no more accurate. */
const EXCERPT_LENGTH = 500;
const EXCERPT_TOKEN_COUNT = 80;
const MAX_CACHED_LANGUAGES = 1000;
/** The ISO 15924 codes that Unicode lacks, each with the Unicode scripts that it consists of. */
const CJK_SCRIPTS = new Map([
  ["Hans", ["Hani"]],
  ["Hant", ["Hani"]],
  ["Jpan", ["Hani", "Hira", "Kana"]],
  ["Kore", ["Hang", "Hani"]],
]);
/** Languages that are commonly written in more than one script. */
const MULTI_SCRIPT_LANGUAGES = new Set(
  "az be bs crh ff ha kaa kk kok ks ku ky mn mni ms pa pi sa sat sd sh sr tg tk tt tzm ug uz".split(" "),
);

const scriptCache = new Map<string, string[]>();

/** Returns the middle of a document's text, which avoids its title and credits. */
export function extractExcerpt(
  { text = "", tokens }: { text?: string; tokens?: string[] },
  length = EXCERPT_LENGTH,
): string {
  if (tokens) return tokens.slice(0, EXCERPT_TOKEN_COUNT).join(" ").slice(0, length);
  if (text.length <= length) return text;
  // The detector strips markup too, but it cannot recognise a tag or a script whose start is cut off.
  const plainText = text.includes("<") ? stripMarkup(text) : text;
  const start = Math.max(0, (plainText.length - length) >> 1);
  return plainText.slice(start, start + length);
}

export function createCandidate(
  lang: string,
  evidence: Pick<LanguageCandidate, "examples" | "vocabulary"> = {},
): LanguageCandidate {
  const scripts = scriptCache.get(lang) ?? listScripts(lang);
  if (scriptCache.size < MAX_CACHED_LANGUAGES) scriptCache.set(lang, scripts);
  return { lang, scripts, ...evidence };
}

/** Returns the Unicode scripts of `lang`, or an empty list if it may use any. */
function listScripts(lang: string): string[] {
  const isStandardCode = /^[a-z]{2,3}(-[A-Z][a-z]{3})?$/.test(lang);
  if (!isStandardCode || MULTI_SCRIPT_LANGUAGES.has(lang)) return [];
  const { script } = new Intl.Locale(lang).maximize();
  return script ? (CJK_SCRIPTS.get(script) ?? [script]) : [];
}
