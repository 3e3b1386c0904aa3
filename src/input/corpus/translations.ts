// Fields that hold a text in several languages, as Hugging Face's `translation` does, and the conflict between two
// variants of one language.
import { createInputError } from "../../core/errors.js";
import { formatOption, formatValue } from "../../core/format.js";
import type { Location } from "../../core/location.js";
import { isRecord } from "../../core/schema.js";
import { findStandardLanguageCode } from "../languages/codes.js";

/** A text with the language tag that the file gives it, and the code of that language. */
export interface Translation {
  tag: string;
  lang: string;
  text: unknown;
}

/** Matches the keys under which Hugging Face's datasets hold translations. */
export const TRANSLATION_KEY = /^translations?$/i;

const MAX_CACHED_TAGS = 1000;
const codesByTag = new Map<string, string | undefined>();

/**
 * Returns the texts of a `value` such as `{"en": "rain", "de": "Regen"}`, or `{"language": ["en", "de"], "translation":
 * ["rain", "Regen"]}`. Returns undefined for any other value.
 */
export function parseTranslations(value: unknown): Translation[] | undefined {
  if (!isRecord(value)) return undefined;
  const { language: tags, translation: texts } = value;
  const entries =
    Array.isArray(tags) && Array.isArray(texts)
      ? tags.map((tag, index) => [String(tag), texts[index]])
      : Object.entries(value);
  const translations = entries.map(([tag, text]) => ({ tag, lang: findLanguage(tag), text }));
  return translations.length > 0 && translations.every((item): item is Translation => item.lang !== undefined)
    ? translations
    : undefined;
}

function findLanguage(tag: string): string | undefined {
  if (codesByTag.size > MAX_CACHED_TAGS) codesByTag.clear();
  return codesByTag.getOrInsertComputed(tag, findStandardLanguageCode);
}

/**
 * Returns one non-empty text for each language. Of alternatives with the same tag, the first is used. Different texts
 * under different tags, such as pt-BR and pt-PT, are an error, which names each as `keyPrefix` and its tag.
 */
export function selectTranslations(translations: Translation[], location: Location, keyPrefix = ""): Translation[] {
  const translationsByLanguage = new Map<string, Translation>();
  for (const translation of translations) {
    const { tag, lang, text } = translation;
    if (!String(text ?? "").trim()) continue;
    const first = translationsByLanguage.getOrInsert(lang, translation);
    if (first.tag.toLowerCase() === tag.toLowerCase() || first.text === text) continue;
    const columns = translations.map((item) => ({ heading: keyPrefix + item.tag, lang: item.lang }));
    throw createVariantError([keyPrefix + first.tag, keyPrefix + tag], lang, columns, location);
  }
  return [...translationsByLanguage.values()];
}

/** Creates the error for two `headings` of the language `lang`, with an option that selects among all `columns`. */
export function createVariantError(
  headings: [string, string],
  lang: string,
  columns: { heading: string; lang?: string }[],
  location: Location,
): Error {
  const selection = Array.from(
    Map.groupBy(columns, (column) => column.lang),
    ([code, [{ heading }]]) => `${code}=${heading}`,
  );
  const problem = `${headings.map(formatValue).join(" and ")} are both the language "${lang}"`;
  const hint = `Select one for each language, as in ${formatOption("textColumns", selection)}.`;
  return createInputError(location, `${problem}, which can have only one document for an id. ${hint}`);
}
