// Rejects text that is not in its declared language. Real corpora contain a few documents in other languages, so the
// check applies to a sample of each file's documents of each language, not to single documents.

import { getExecutionContext, type LanguageCandidate, type LanguageMismatch, loadBinding } from "../../core/binding.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatCount, formatOption, formatValue } from "../../core/format.js";
import { type FileLocation, formatLocation, formatSourceName, type Location } from "../../core/location.js";
import type { Warning } from "../../core/warnings.js";
import { getEnglishName } from "../languages/codes.js";
import { createCandidate, extractExcerpt } from "../languages/detector.js";
import { isRareLanguage } from "../languages/rarity.js";
import type { DocumentEntry } from "./document.js";

/** The documents of one language that are checked together. */
interface DocumentGroup {
  lang: string;
  /** Absent for a pooled group, which holds the documents from a program and those of small files. */
  file?: FileLocation;
  documentCount: number;
  /** A systematic sample: every `stride`th document. */
  sample: DocumentEntry[];
  stride: number;
  isChecked: boolean;
}

/** The vocabularies of a model. They are loaded on first use. */
export interface ModelCandidates {
  getCandidate(lang: string): LanguageCandidate;
  listCandidates(): LanguageCandidate[];
}

export interface LanguageCheckerOptions {
  threads?: number;
  /** Adds the evidence of a model's vocabularies, and sets `looksLike` on each document in another language. */
  model?: ModelCandidates;
  /** Checks only the samples, for a caller that does not use `looksLike`. */
  skipOutliers?: boolean;
  /** Receives the mismatches that are too weak for an error. */
  warn?: (warning: Warning) => void;
}

/** A sample that reaches this size is halved. */
const MAX_SAMPLE_SIZE = 128;
/** A model's results are streamed, so it checks a group at this size, without waiting for the end of the file. */
const EARLY_CHECK_DOCUMENT_COUNT = 32;
/** Smaller groups are pooled, because each may be a single outlier among many files. */
const MIN_FILE_DOCUMENT_COUNT = 4;
/** With a model, every document is tested as an outlier, so that excerpt is short. */
const OUTLIER_EXCERPT_LENGTH = 250;
/** From this fraction of a sample, documents in another language get a warning. */
const OUTLIER_WARNING_FRACTION = 0.1;

export class LanguageChecker {
  readonly #model?: ModelCandidates;
  readonly #threads?: number;
  readonly #skipOutliers: boolean;
  readonly #documentCounts = new Map<string, number>();
  #totalCount = 0;
  readonly #warn?: (warning: Warning) => void;
  /** The file or sheet that is being read, if it has several documents. */
  #currentFile?: FileLocation;
  /** The groups of `#currentFile`, by language. */
  readonly #fileGroups = new Map<string, DocumentGroup>();
  readonly #pooledGroups = new Map<string, DocumentGroup>();
  readonly #weakMismatches: { declaredLang: string; detectedLang?: string }[] = [];

  constructor({ model, threads, skipOutliers = false, warn }: LanguageCheckerOptions) {
    this.#threads = threads;
    this.#model = model;
    this.#skipOutliers = skipOutliers;
    this.#warn = warn;
  }

  /** Yields `batches` with a delay of one, so that a short input is checked completely before any of it is used. */
  async *checkBatches(batches: AsyncIterable<DocumentEntry[]>): AsyncGenerator<DocumentEntry[]> {
    let pendingBatch: DocumentEntry[] | undefined;
    for await (const batch of batches) {
      if (pendingBatch) yield await this.#checkBatch(pendingBatch, false);
      pendingBatch = batch;
    }
    if (pendingBatch) yield await this.#checkBatch(pendingBatch, true);
  }

  async #checkBatch(batch: DocumentEntry[], isLastBatch: boolean): Promise<DocumentEntry[]> {
    // Tokens need not be words.
    const entries = batch.filter((entry) => entry.document.text && !entry.isIdentified && !entry.isSetAside);
    this.#totalCount += batch.length;
    for (const entry of entries) {
      const { lang } = entry.document;
      this.#documentCounts.set(lang, (this.#documentCounts.get(lang) ?? 0) + 1);
      const file = hasLineNumber(entry.location) ? entry.location : undefined;
      if (file?.path !== this.#currentFile?.path || file?.sheet !== this.#currentFile?.sheet) {
        await this.#finishFile();
        this.#currentFile = file;
      }
      const group = this.#getGroup(lang, this.#currentFile);
      if (!group.isChecked) addToSample(group, entry);
    }

    if (isLastBatch) await this.#finishFile();
    for (const group of [...this.#fileGroups.values(), ...this.#pooledGroups.values()]) {
      const isDue = isLastBatch || (this.#model && group.documentCount >= EARLY_CHECK_DOCUMENT_COUNT);
      if (isDue) await this.#checkGroup(group);
    }
    // The check of a single query's group has already set its `looksLike`.
    if (!this.#model || this.#skipOutliers || (isLastBatch && this.#totalCount === 1)) return batch;
    for (const [lang, group] of Map.groupBy(entries, ({ document }) => document.lang)) {
      for (const { entry, looksLike } of await this.#findOutliers(group, lang)) entry.looksLike ??= looksLike;
    }
    return batch;
  }

  /** Checks the large groups of the current file, and pools its small ones. */
  async #finishFile(): Promise<void> {
    for (const group of this.#fileGroups.values()) {
      if (group.documentCount >= MIN_FILE_DOCUMENT_COUNT) await this.#checkGroup(group);
      else for (const entry of group.sample) addToSample(this.#getGroup(group.lang), entry);
    }
    this.#fileGroups.clear();
  }

  #getGroup(lang: string, file?: FileLocation): DocumentGroup {
    const groups = file ? this.#fileGroups : this.#pooledGroups;
    return groups.getOrInsertComputed(lang, () => ({
      lang,
      file,
      documentCount: 0,
      sample: [],
      stride: 1,
      isChecked: false,
    }));
  }

  async #checkGroup(group: DocumentGroup): Promise<void> {
    if (group.isChecked) return;
    const { lang, sample } = group;
    group.isChecked = true;
    group.sample = [];

    // A few stray tags must not stop a run.
    if (isRareLanguage(this.#documentCounts.get(lang) ?? 0, this.#totalCount)) return;
    const excerpts = sample.map(({ document }) => extractExcerpt(document));
    const alternatives = this.#model?.listCandidates().filter((candidate) => candidate.lang !== lang);
    const [mismatch] = await this.#findMismatches([excerpts.join("\n")], lang, alternatives);
    if (mismatch && isWorthReporting(mismatch, this.#model))
      this.#reportMismatch(mismatch, group, sample, excerpts[excerpts.length >> 1]);
    else await this.#warnOfOutliers(sample, lang);
  }

  /** Throws for a strong mismatch, and warns of a weak one. */
  #reportMismatch(mismatch: LanguageMismatch, group: DocumentGroup, sample: DocumentEntry[], excerpt: string): void {
    const { lang, file, documentCount } = group;
    const others = documentCount > 1 ? ` and ${documentCount - 1} more` : "";
    const subject = file ? formatSourceName(file) : `${formatLocation(sample[0].location)}${others}`;
    const example = formatValue(excerpt.trim().replace(/\s+/g, " ").slice(0, 50));
    const message = `${subject}: the text given as "${lang}" ${formatMismatch(mismatch)}, as in ${example}.`;

    // Two weak mismatches show swapped languages: one group looks like a language whose own group does not.
    const isSwapped = this.#weakMismatches.some(({ declaredLang, detectedLang }) =>
      detectedLang ? detectedLang === lang && !mismatch.lang : declaredLang === mismatch.lang,
    );
    if (!mismatch.isWeak || isSwapped) {
      const hint = `Correct its language, or use ${formatOption("checkLanguage", false)}.`;
      throw new CrosstopicError("WRONG_LANGUAGE", `${message} ${hint}`);
    }
    this.#weakMismatches.push({ declaredLang: lang, detectedLang: mismatch.lang });
    if (sample.length === 1) sample[0].looksLike = mismatch.lang;
    this.#warn?.({ message, storedMessage: `Some text given as "${lang}" ${formatMismatch(mismatch)}.` });
  }

  #findMismatches(texts: string[], lang: string, alternatives: LanguageCandidate[] = []) {
    const declared = this.#model?.getCandidate(lang) ?? createCandidate(lang);
    const context = getExecutionContext(texts.length > 1 ? this.#threads : 1);
    return loadBinding().findLanguageMismatches(texts, declared, alternatives, context);
  }

  /** Returns those of `entries` that are clearly not in `lang`, each with its language or else its script. */
  async #findOutliers(entries: DocumentEntry[], lang: string) {
    const excerpts = entries.map(({ document }) => extractExcerpt(document, OUTLIER_EXCERPT_LENGTH));
    return (await this.#findMismatches(excerpts, lang)).flatMap((mismatch, index) =>
      mismatch && !mismatch.isWeak ? [{ entry: entries[index], looksLike: mismatch.lang ?? mismatch.script }] : [],
    );
  }

  async #warnOfOutliers(sample: DocumentEntry[], lang: string): Promise<void> {
    if (!this.#warn) return;
    const outliers = await this.#findOutliers(sample, lang);
    if (outliers.length < Math.max(2, OUTLIER_WARNING_FRACTION * sample.length)) return;
    const count = `${outliers.length} of ${formatCount(sample.length, `"${lang}" document`)}`;
    const example = `${formatLocation(outliers[0].entry.location)} (${outliers[0].looksLike})`;
    const finding = `${count} sampled seem to be in another language`;
    this.#warn({ message: `${finding}, such as ${example}.`, storedMessage: `${finding}.` });
  }
}

function hasLineNumber(location: Location): location is FileLocation {
  return "line" in location;
}

function addToSample(group: DocumentGroup, entry: DocumentEntry): void {
  if (group.documentCount++ % group.stride === 0) group.sample.push(entry);
  if (group.sample.length < MAX_SAMPLE_SIZE) return;
  group.sample = group.sample.filter((_, index) => index % 2 === 0);
  group.stride *= 2;
}

/** Without a model, a weak mismatch may name a close relative of the declared language, unless it names English. */
function isWorthReporting({ isWeak, lang }: LanguageMismatch, model?: ModelCandidates): boolean {
  return !isWeak || model !== undefined || lang === undefined || lang === "en";
}

function formatMismatch({ script, lang }: LanguageMismatch): string {
  if (lang) return `looks like ${getEnglishName(lang) ?? lang} ("${lang}")`;
  if (script) return `is in the ${new Intl.DisplayNames("en", { type: "script" }).of(script)} script`;
  return "has almost none of that language's stop words";
}
