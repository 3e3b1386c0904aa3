// A file's name only suggests a language. Where the text contradicts it, the documents are identified instead.
import { getExecutionContext, type LanguageCandidate, loadBinding } from "../../core/binding.js";
import { UNDETERMINED_LANGUAGE } from "../languages/codes.js";
import { createCandidate, extractExcerpt } from "../languages/detector.js";
import type { DocumentEntry } from "./document.js";

const MAX_SAMPLE_SIZE = 64;
/** The detector does not mistake a language that is written in several scripts for one of these. */
const DISTINCT_LANGUAGES = new Set(["ar", "de", "es", "fr", "pt", "ru"]);
/** Nor is such a language written in one of these. */
const DISTINCT_SCRIPTS = new Set(["Hani", "Hira", "Kana", "Hang"]);

/** Yields the `batches` of one file. Each language from its path is tested on the first batch that has text in it. */
export async function* checkPathLanguages(batches: AsyncIterable<DocumentEntry[]>): AsyncGenerator<DocumentEntry[]> {
  const isContradictedByLang = new Map<string, boolean>();
  for await (const entries of batches) {
    const inferredEntries = entries.filter((entry) => entry.isLanguageFromPath);
    for (const [lang, group] of Map.groupBy(inferredEntries, ({ document }) => document.lang)) {
      if (!isContradictedByLang.has(lang)) {
        const sample = group.filter(({ document }) => document.text?.trim()).slice(0, MAX_SAMPLE_SIZE);
        if (sample.length > 0) isContradictedByLang.set(lang, await isLanguageContradicted(lang, sample));
      }
      if (isContradictedByLang.get(lang)) for (const { document } of group) document.lang = UNDETERMINED_LANGUAGE;
    }
    yield entries;
  }
}

/** Returns whether the text of `sample`, taken together, is clearly not in `lang`. */
export async function isLanguageContradicted(lang: string, sample: DocumentEntry[]): Promise<boolean> {
  const text = sample.map(({ document }) => extractExcerpt(document)).join("\n");
  const candidate = createCandidate(lang);
  const findMismatch = async (declared: LanguageCandidate) =>
    (await loadBinding().findLanguageMismatches([text], declared, [], getExecutionContext(1)))[0];
  if (candidate.scripts.length === 0 && lang.length === 2) {
    const { script = "" } = (await findMismatch({ lang, scripts: ["Latn"] })) ?? {};
    if (DISTINCT_SCRIPTS.has(script)) return true;
  }
  const mismatch = await findMismatch(candidate);
  if (!mismatch?.isWeak) return Boolean(mismatch);
  // A weak mismatch may name a close relative of `lang`. A two-letter code, however, is often a word or a country.
  if (mismatch.lang === undefined || mismatch.lang === "en") return mismatch.lang === "en";
  return lang.length === 2 && (candidate.scripts.length > 0 || DISTINCT_LANGUAGES.has(mismatch.lang));
}
