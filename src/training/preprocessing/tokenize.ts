// The only pass over the training documents. Their text is tokenized in Rust, and only their ids stay on the heap.

import { getExecutionContext, loadBinding, type Repeats, type TokenizedCorpus } from "../../core/binding.js";
import { throwIfAborted } from "../../core/cancellation.js";
import { createInputError } from "../../core/errors.js";
import { formatCount, formatOption } from "../../core/format.js";
import { checkLimit } from "../../core/limits.js";
import { sum } from "../../core/math/statistics.js";
import { requireHeap, requireMemory } from "../../core/memory.js";
import type { RunOptions } from "../../core/run-options.js";
import type { Warning } from "../../core/warnings.js";
import { isLanguageCheckEnabled } from "../../input/corpus/arguments.js";
import { groupByLanguage, readBatches } from "../../input/corpus/batches.js";
import {
  createDuplicateIdError,
  type DocumentEntry,
  type DocumentInput,
  type Documents,
} from "../../input/corpus/document.js";
import { LanguageChecker } from "../../input/corpus/language-check.js";
import { identifyCorpusBatches } from "../../input/corpus/language-identification.js";
import type { ModelData } from "../../model/data.js";
import { identifyModelBatches } from "../../model/language-candidates.js";
import type { ModelOptions } from "../../model/options.js";
import type { LanguageCounts } from "../../model/summary.js";
import { resolveTextVersion } from "../../model/text-rules.js";
import type { InitLanguage } from "../warm-start/init-language.js";
import { LanguageSelector } from "./language-selection.js";

/** Preparing a language stores three ids for each token: those of its word, its term and its surface form. */
const BYTES_PER_TOKEN = 12;
/** The estimated size of the strings that preparing derives from each distinct token. */
const BYTES_PER_DISTINCT_TOKEN = 300;
/** The estimated heap size of a document id or a term, including its map entry. */
const HEAP_BYTES_PER_ENTRY = 100;

/** Misidentified translations repeat the ids of at most this fraction of a language's identified documents, or of one. */
const MAX_MISIDENTIFIED_FRACTION = 0.05;

/** The index of an id that several documents share. Duplicates are allowed only if ids do not link documents. */
export const DUPLICATE_ID_INDEX = -1;

export interface TokenizedLanguage {
  lang: string;
  tokens: TokenizedCorpus;
  /** The index of each document within its language, or `DUPLICATE_ID_INDEX`. */
  documentIndexById: Map<string, number>;
  documentCount: number;
  nonEmptyDocumentCount: number;
  distinctTokenCount: number;
  tokenCount: number;
  /** Whether the documents have `tokens` instead of `text`. Undefined if they are all empty. */
  pretokenized?: boolean;
  /** The number of documents whose language was identified from their text. */
  identifiedCount: number;
  /** The documents that have the id of an earlier one, where ids link documents. */
  repeatedIds?: { count: number; first: DocumentEntry };
  /** The result of the option `findRepeats`. */
  repeats?: Repeats;
  /** In a warm start, present for a language of the init model. */
  init?: InitLanguage;
}

export interface TokenizeOptions
  extends RunOptions,
    Pick<ModelOptions, "links" | "languages" | "checkLanguage" | "textVersion" | "preset"> {
  /** Whether text files are linked line by line, and so must have equal line counts. */
  requireEqualLineCounts?: boolean;
  /** The model whose languages untagged documents are identified among. With it, no language is too rare. */
  model?: ModelData;
  /** The number of documents of each language of an init model. Those languages come first, even without documents. */
  initDocumentCounts?: Map<string, number>;
  /** Called for each language before the rare ones are set aside, so that its duplicates count once. */
  findRepeats?: (language: TokenizedLanguage) => Promise<Repeats | undefined>;
  warn?: (warning: Warning) => void;
  /** Receives each batch once its languages are identified, including the documents that will be set aside. */
  onInputBatch?: (entries: DocumentEntry[]) => void;
  onLanguageCounts?: (counts: LanguageCounts) => void;
}

/**
 * Documents that are already tokenized. The tokens of `rawLanguages` come from crosstopic's own segmenter, and so get
 * the preprocessing of raw text.
 */
export class PretokenizedCorpus implements Iterable<DocumentInput> {
  constructor(
    readonly documents: Iterable<DocumentInput>,
    readonly rawLanguages: readonly string[],
  ) {}

  [Symbol.iterator](): Iterator<DocumentInput> {
    return this.documents[Symbol.iterator]();
  }
}

/** Tokenizes `documents`, passing each batch to `onBatch`. The caller must dispose of each language's `tokens`. */
export async function tokenizeCorpus(
  documents: Documents,
  options: TokenizeOptions,
  onBatch?: (entries: DocumentEntry[]) => void,
): Promise<TokenizedLanguage[]> {
  const { links, threads, signal, onProgress } = options;
  const languages = new Map<string, TokenizedLanguage>();
  const getOrCreateLanguage = (lang: string) =>
    languages.getOrInsertComputed(lang, () => createLanguage(lang, resolveTextVersion(options), threads));
  const segmentBatch = async (entries: DocumentEntry[]) => {
    const tasks = Array.from(groupByLanguage(entries), async ([lang, { contents }]) => {
      const language = getOrCreateLanguage(lang);
      Object.assign(language, await language.tokens.addDocuments(contents));
    });
    await Promise.all(tasks);
    checkCorpusSize([...languages.values()]);
  };

  for (const lang of options.initDocumentCounts?.keys() ?? []) getOrCreateLanguage(lang);
  const selector = new LanguageSelector(options.languages);
  let done = 0;
  // Worker threads segment one batch while the next is read.
  let pendingBatch = Promise.resolve();
  try {
    onProgress?.({ phase: "read", done });
    for await (const entries of readCheckedBatches(documents, selector, options)) {
      for (const entry of entries) {
        const language = getOrCreateLanguage(entry.document.lang);
        checkLimit("languages", languages.size, entry.location);
        registerDocument(language, entry, links === "none");
      }
      onBatch?.(entries);
      await pendingBatch;
      throwIfAborted(signal);
      pendingBatch = segmentBatch(entries);
      // The rejection is handled at the next `await pendingBatch`.
      pendingBatch.catch(() => {});
      done += entries.length;
      onProgress?.({ phase: "read", done });
    }
    await pendingBatch;

    const rawLanguages = documents instanceof PretokenizedCorpus ? documents.rawLanguages : [];
    for (const language of languages.values()) {
      if (rawLanguages.includes(language.lang)) language.pretokenized = false;
      language.repeats = await options.findRepeats?.(language);
    }
    // The languages of a pretokenized corpus were selected when it was first read.
    if (!options.model && !(documents instanceof PretokenizedCorpus)) {
      // Presets and resumed checkpoints of version 1 train on every tagged language.
      const keepsTagged = resolveTextVersion(options) === 1;
      const sizes = Array.from(languages.values(), subtractDuplicates);
      for (const { lang, tokens } of selector.setAsideRareLanguages(sizes, keepsTagged, options.initDocumentCounts)) {
        tokens.dispose();
        languages.delete(lang);
      }
    }
    languages.forEach(checkRepeatedIds);
  } catch (error) {
    for (const { tokens } of languages.values()) tokens.dispose();
    throw error;
  }

  if (languages.values().every(({ documentCount }) => documentCount === 0)) throw selector.createEmptyInputError();
  for (const warning of selector.listWarnings([...languages.keys()])) options.warn?.(warning);
  options.onLanguageCounts?.(selector.getCounts());
  return [...languages.values()];
}

/** Returns `language` with a `nonEmptyDocumentCount` in which each set of duplicates counts once. */
function subtractDuplicates(language: TokenizedLanguage): TokenizedLanguage {
  const duplicates = language.repeats?.representatives.filter((first, document) => first >= 0 && first !== document);
  return { ...language, nonEmptyDocumentCount: language.nonEmptyDocumentCount - (duplicates?.length ?? 0) };
}

function readCheckedBatches(
  documents: Documents,
  selector: LanguageSelector,
  options: TokenizeOptions,
): AsyncIterable<DocumentEntry[]> {
  const { checkLanguage = isLanguageCheckEnabled(documents), requireEqualLineCounts, signal, warn } = options;
  const { model, threads } = options;
  const input = readBatches(documents, signal, requireEqualLineCounts);
  const identified = model
    ? identifyModelBatches(model, input, options)
    : identifyCorpusBatches(input, options, selector.requestedLangs);
  const batches = selector.filterBatches(observeBatches(identified, options.onInputBatch));
  return checkLanguage ? new LanguageChecker({ threads, warn }).checkBatches(batches) : batches;
}

async function* observeBatches(batches: AsyncIterable<DocumentEntry[]>, onBatch: TokenizeOptions["onInputBatch"]) {
  for await (const entries of batches) {
    onBatch?.(entries);
    yield entries;
  }
}

function createLanguage(lang: string, textVersion: number, threads: number | undefined): TokenizedLanguage {
  return {
    lang,
    tokens: new (loadBinding().TokenizedCorpus)(lang, textVersion, getExecutionContext(threads)),
    documentIndexById: new Map(),
    documentCount: 0,
    nonEmptyDocumentCount: 0,
    identifiedCount: 0,
    distinctTokenCount: 0,
    tokenCount: 0,
  };
}

/** Records the id of a document, counts it, and checks that it has the same kind of content as the earlier ones. */
function registerDocument(language: TokenizedLanguage, entry: DocumentEntry, allowDuplicateIds: boolean): void {
  const { id, lang, text, tokens } = entry.document;
  const index = language.documentCount++;
  if (entry.isIdentified) language.identifiedCount++;
  if (id !== undefined && language.documentIndexById.getOrInsert(id, index) !== index) {
    if (allowDuplicateIds) {
      language.documentIndexById.set(id, DUPLICATE_ID_INDEX);
    } else {
      language.repeatedIds ??= { count: 0, first: entry };
      language.repeatedIds.count++;
      if (language.identifiedCount === 0) checkRepeatedIds(language);
    }
  }

  const isEmpty = !(tokens?.length || text?.trim());
  if (isEmpty) return;
  language.nonEmptyDocumentCount++;
  const hasTokens = tokens !== undefined;
  language.pretokenized ??= hasTokens;
  if (language.pretokenized !== hasTokens) {
    const message = `some "${lang}" documents have "text" and others "tokens". Use one or the other.`;
    throw createInputError(entry.location, message);
  }
}

/** A misidentified translation repeats the id of its original. It stays unlinked, and does not stop the run. */
function checkRepeatedIds({ repeatedIds, identifiedCount }: TokenizedLanguage): void {
  if (!repeatedIds || repeatedIds.count <= Math.ceil(MAX_MISIDENTIFIED_FRACTION * identifiedCount)) return;
  const hint = `Give each its own id, or use ${formatOption("links", "none")} if ids do not link documents.`;
  throw createDuplicateIdError(repeatedIds.first, hint);
}

/** Checks the limits and the available memory. It runs after each batch, so that an oversized corpus fails early. */
function checkCorpusSize(languages: TokenizedLanguage[]): void {
  for (const { lang, distinctTokenCount, tokenCount } of languages) {
    checkLimit("vocabulary", distinctTokenCount, `The "${lang}" text`);
    checkLimit("tokens", tokenCount, `The "${lang}" text`);
  }
  const documentCount = sum(languages.map((language) => language.documentCount));
  const tokenCount = sum(languages.map((language) => language.tokenCount));
  const distinctTokenCount = sum(languages.map((language) => language.distinctTokenCount));
  checkLimit("documents", documentCount, "The input");

  const task = `Preparing the first ${formatCount(documentCount, "document")}`;
  const requiredBytes = BYTES_PER_TOKEN * tokenCount + BYTES_PER_DISTINCT_TOKEN * distinctTokenCount;
  requireMemory(requiredBytes, task, "Use a sample of the documents, or give the program more memory.");
  requireHeap(HEAP_BYTES_PER_ENTRY * (documentCount + distinctTokenCount), task);
}
