// Identifies the documents that declare no language, among the languages of a model or of the corpus itself.
import { getExecutionContext, type LanguageCandidate, loadBinding } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import type { RunOptions } from "../../core/run-options.js";
import { UNDETERMINED_LANGUAGE } from "../languages/codes.js";
import { createCandidate, extractExcerpt } from "../languages/detector.js";
import type { DocumentEntry } from "./document.js";
import { convertZawgyiEntry } from "./document.js";

// The input may be a stream, or sorted by language, so languages are discovered in each window of it. A window ends at
// either limit.
const MAX_WINDOW_DOCUMENTS = 1 << 15;
const MAX_WINDOW_CHARACTERS = 1 << 24;
/** The documents of a window from which its languages are discovered. */
const MAX_SAMPLE_SIZE = 4096;
/** A language with a smaller fraction of a sample's reliable detections may be an error of the detector. */
const MIN_CANDIDATE_FRACTION = 0.003;
/**
 * Text in a language that the detector lacks is assigned to similar languages, but seldom reliably. This fraction of a
 * language's detections must be reliable. Stop words make each detection stronger evidence.
 */
const MIN_RELIABLE_FRACTION = { withStoplist: 0.05, without: 0.5 };
/** The detections of Japanese, relative to those of Chinese, from which Han text may be in either. */
const MIN_JAPANESE_RATIO = 0.02;
/**
 * If this fraction of a corpus is in one language, most of its unidentified documents are titles and names in that
 * language. They are identified again with this prior.
 */
const MIN_MONOLINGUAL_FRACTION = 0.95;
const MONOLINGUAL_PRIOR_LOG_ODDS = 2;
/** The example text that is kept for each language. */
const MAX_EXAMPLE_CHARACTERS = 1 << 17;

type Batches = AsyncIterable<DocumentEntry[]> | Iterable<DocumentEntry[]>;
type IdentificationOptions = Pick<RunOptions, "threads" | "signal">;

/** Sets the language of those `entries` that have none. It stays undetermined if the text gives no evidence. */
export async function identifyEntries(
  entries: DocumentEntry[],
  getCandidates: () => LanguageCandidate[],
  { threads, signal }: IdentificationOptions,
  priorLogOdds = 0,
): Promise<void> {
  const untagged = entries.filter(isUntagged);
  if (untagged.length === 0) return;
  const excerpts = untagged.map(({ document }) => extractExcerpt(document));
  const task = loadBinding().identifyLanguages(excerpts, getCandidates(), priorLogOdds, getExecutionContext(threads));
  for (const [index, lang] of (await rejectOnAbort(signal, task)).entries()) {
    const entry = untagged[index];
    entry.isIdentified = true;
    entry.document.lang = lang ?? UNDETERMINED_LANGUAGE;
    convertZawgyiEntry(entry);
  }
}

/**
 * Yields `batches` in order, with their languages identified. The candidates are `expectedLangs`, the languages of the
 * tagged documents, and those that are detected reliably. Batches are delayed only after an untagged document.
 */
export async function* identifyCorpusBatches(
  batches: Batches,
  options: IdentificationOptions = {},
  expectedLangs: readonly string[] = [],
): AsyncGenerator<DocumentEntry[]> {
  const examples = new LanguageExamples(expectedLangs);
  for await (const window of groupIntoWindows(batches, isUntagged)) {
    const untagged: DocumentEntry[] = [];
    for (const entry of window.flat()) {
      if (isUntagged(entry)) untagged.push(entry);
      else examples.addTagged(entry);
    }
    if (untagged.length > 0) {
      await discoverLanguages(untagged, examples, options);
      const candidates = examples.listCandidates();
      await identifyEntries(untagged, () => candidates, options);
      const mainLanguageCount = untagged.filter(({ document }) => document.lang === candidates[0]?.lang).length;
      if (mainLanguageCount >= MIN_MONOLINGUAL_FRACTION * untagged.length) {
        await identifyEntries(untagged, () => candidates.slice(0, 1), options, MONOLINGUAL_PRIOR_LOG_ODDS);
      }
    }
    yield* window;
  }
}

/** Groups consecutive `batches`. Only a batch with an entry that satisfies `needsIdentification` waits for others. */
export async function* groupIntoWindows(
  batches: Batches,
  needsIdentification: (entry: DocumentEntry) => boolean,
): AsyncGenerator<DocumentEntry[][]> {
  let window: DocumentEntry[][] = [];
  let documentCount = 0;
  let characterCount = 0;
  for await (const batch of batches) {
    if (window.length === 0 && !batch.some(needsIdentification)) {
      yield [batch];
      continue;
    }
    window.push(batch);
    documentCount += batch.length;
    for (const { document } of batch) characterCount += document.text?.length ?? 8 * (document.tokens?.length ?? 0);
    if (documentCount < MAX_WINDOW_DOCUMENTS && characterCount < MAX_WINDOW_CHARACTERS) continue;
    yield window;
    window = [];
    documentCount = 0;
    characterCount = 0;
  }
  if (window.length > 0) yield window;
}

/** Adds the reliable detections in a sample of `entries` to `examples`. */
async function discoverLanguages(
  entries: DocumentEntry[],
  examples: LanguageExamples,
  { threads, signal }: IdentificationOptions,
): Promise<void> {
  const sample = sampleEntries(entries, MAX_SAMPLE_SIZE);
  const excerpts = sample.map(({ document }) => extractExcerpt(document));
  const detections = await rejectOnAbort(signal, loadBinding().detectLanguages(excerpts, getExecutionContext(threads)));
  const countDetections = (lang: string) => detections.filter((detection) => detection?.lang === lang).length;
  // A few Han characters may be Japanese, but then other documents have kana.
  const hasJapanese = countDetections("ja") >= MIN_JAPANESE_RATIO * countDetections("zh");
  const reliable = sample.flatMap((entry, index) => {
    const detection = detections[index];
    const isReliable = detection && (detection.isReliable || (detection.lang === "zh" && !hasJapanese));
    return isReliable ? [{ entry, lang: detection.lang }] : [];
  });
  for (const [lang, group] of Map.groupBy(reliable, ({ lang }) => lang)) {
    const detectionCount = countDetections(lang);
    const minCount =
      detectionCount * (hasStoplist(lang) ? MIN_RELIABLE_FRACTION.withStoplist : MIN_RELIABLE_FRACTION.without);
    if (group.length < Math.max(minCount, MIN_CANDIDATE_FRACTION * reliable.length)) continue;
    const groupEntries = group.map(({ entry }) => entry);
    const exampleLang = await findDeclaredLanguage(lang, groupEntries, examples, { threads, signal });
    for (const entry of groupEntries) examples.add(exampleLang ?? lang, entry);
  }
  if (examples.listCandidates().length > 0) return;
  // Texts that are each too short may be detected together.
  const task = loadBinding().detectLanguages([excerpts.join("\n")], getExecutionContext(1));
  const [detection] = await rejectOnAbort(signal, task);
  if (detection?.isReliable && hasStoplist(detection.lang))
    for (const entry of sample) examples.add(detection.lang, entry);
}

/**
 * Returns the declared language that most `entries` are in, if any. It may differ from `detectedLang`: the detector
 * reports Malay as `id`, and `zh-Hant` as `zh`.
 */
async function findDeclaredLanguage(
  detectedLang: string,
  entries: DocumentEntry[],
  examples: LanguageExamples,
  { threads, signal }: IdentificationOptions,
): Promise<string | undefined> {
  const { declaredLangs } = examples;
  if (declaredLangs.size === 0 || declaredLangs.has(detectedLang)) return undefined;
  const candidates = examples.listCandidates().filter(({ lang }) => declaredLangs.has(lang));
  const excerpts = entries.map(({ document }) => extractExcerpt(document));
  const task = loadBinding().identifyLanguages(excerpts, candidates, 0, getExecutionContext(threads));
  const langs = await rejectOnAbort(signal, task);
  return [...declaredLangs].find((declared) => 2 * langs.filter((lang) => lang === declared).length > langs.length);
}

/** Selects by the golden ratio, because a fixed stride would miss a language in rows that alternate between several. */
export function sampleEntries(entries: DocumentEntry[], size: number): DocumentEntry[] {
  const goldenRatio = (1 + Math.sqrt(5)) / 2;
  return entries.filter((_, index) => (index * goldenRatio) % 1 < size / entries.length);
}

function hasStoplist(lang: string): boolean {
  return loadBinding().listBuiltinStopwords(lang, 2).length > 0;
}

function isUntagged({ document }: DocumentEntry): boolean {
  return document.lang === UNDETERMINED_LANGUAGE;
}

/** Excerpts of the first documents that are known to be in each language. */
class LanguageExamples {
  /** The languages that the user named, in a tag or an option. */
  readonly declaredLangs: Set<string>;
  readonly #languages = new Map<string, { examples: string[]; characterCount: number; documentCount: number }>();

  constructor(langs: readonly string[]) {
    this.declaredLangs = new Set(langs);
    for (const lang of langs) this.#getLanguage(lang);
  }

  addTagged(entry: DocumentEntry): void {
    this.declaredLangs.add(entry.document.lang);
    this.add(entry.document.lang, entry);
  }

  add(lang: string, { document }: DocumentEntry): void {
    const language = this.#getLanguage(lang);
    language.documentCount++;
    if (language.characterCount >= MAX_EXAMPLE_CHARACTERS) return;
    // A slice would keep the whole document in memory.
    const excerpt = Buffer.from(extractExcerpt(document)).toString();
    language.examples.push(excerpt);
    language.characterCount += excerpt.length + 1;
  }

  /** The most frequent language is first, so that it wins ties. */
  listCandidates(): LanguageCandidate[] {
    return [...this.#languages]
      .sort(([, first], [, second]) => second.documentCount - first.documentCount)
      .map(([lang, { examples }]) => createCandidate(lang, { examples }));
  }

  #getLanguage(lang: string) {
    return this.#languages.getOrInsertComputed(lang, () => ({ examples: [], characterCount: 0, documentCount: 0 }));
  }
}
