// Converts the input to batches of sentences. Building and scoring share this code, so that they tokenize alike.

import type { NgramSentences, ReservedTokenError } from "../../core/binding.js";
import { type CrosstopicError, createInputError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import type { RunOptions } from "../../core/run-options.js";
import { isDocuments } from "../../input/corpus/arguments.js";
import { readBatches } from "../../input/corpus/batches.js";
import { FileCorpus } from "../../input/corpus/corpus.js";
import type { Document, DocumentEntry, DocumentLike, Documents } from "../../input/corpus/document.js";
import { UNDETERMINED_LANGUAGE } from "../../input/languages/codes.js";
import { resolveTextVersion } from "../../model/text-rules.js";
import { assignLanguage, identifySentenceBatches } from "./identification.js";
import { resolveLanguageOption } from "./languages.js";
import type { SentenceOptions } from "./options.js";

/**
 * The input of a language model. A string is one sentence, split at spaces. Each line of a document is one sentence,
 * and the document's `lang` is optional.
 */
export type Sentences = Iterable<string | DocumentLike> | AsyncIterable<string | DocumentLike>;

export interface SentenceBatch {
  sentences: NgramSentences;
  /** The document of each sentence, and the sentence's 1-based line number in it. */
  origins: { entry: DocumentEntry; line: number }[];
}

interface ReadEntriesOptions extends SentenceOptions, RunOptions {
  /** Whether to convert text to NFC. Scoring does not, because another toolkit's model may list both forms of a word. */
  normalize?: boolean;
  /** The public option that supplied `lang`, for messages. */
  langOptionName?: string;
  /** The language of the model that scores the input, or `und`. */
  modelLang?: string;
  /** Whether to identify untagged text. Default `true`. Otherwise it gets `lang`, or stays undetermined. */
  identify?: boolean;
}

/**
 * Yields batches of the documents whose language is `lang`. Without `lang`, the input must have only one language.
 * A document without an id gets its 1-based position in the input.
 */
export async function* readMonolingualEntries(
  input: Sentences,
  options: ReadEntriesOptions,
): AsyncGenerator<DocumentEntry[]> {
  const { langOptionName = "lang", modelLang, identify = true, threads, signal } = options;
  const requestedLang = resolveLanguageOption(langOptionName, options.lang);
  const selectsLanguage = requestedLang !== undefined;
  // Version 1 tokenizes untagged text without the rules of a language.
  const usesLanguageRules = resolveTextVersion(options) > 1;
  const needsIdentification = (entry: DocumentEntry) =>
    identify &&
    entry.document.lang === UNDETERMINED_LANGUAGE &&
    (selectsLanguage || (usesLanguageRules && isRawText(entry, options)));
  const createMixedInputError = ({ document, location, isIdentified }: DocumentEntry, expectedLang: string) => {
    const hint = `Select one language with ${formatOption(langOptionName)}.`;
    return createInputError(
      location,
      `found "${document.lang}" text ${isIdentified ? "instead of" : "after"} "${expectedLang}" text. ${hint}`,
    );
  };

  const batches = identifySentenceBatches(
    readNumberedEntries(input, requestedLang, options),
    {
      expectedLang: requestedLang ?? (modelLang === UNDETERMINED_LANGUAGE ? undefined : modelLang),
      needsIdentification,
      selectsLanguage,
      threads,
      signal,
    },
    createMixedInputError,
  );
  let expectedLang = requestedLang;
  for await (const entries of batches) {
    yield entries.filter((entry) => {
      const { lang } = entry.document;
      if (lang === UNDETERMINED_LANGUAGE) return !entry.isIdentified;
      expectedLang ??= lang;
      if (lang !== expectedLang && !selectsLanguage) throw createMixedInputError(entry, expectedLang);
      return lang === expectedLang;
    });
  }
}

/** Reads `input`, and assigns `requestedLang` to the untagged entries that are not to be identified. */
async function* readNumberedEntries(
  input: Sentences,
  requestedLang: string | undefined,
  options: ReadEntriesOptions,
): AsyncGenerator<DocumentEntry[]> {
  const { tokenize, leadingId, normalize, identify = true, signal } = options;
  const defaultLang = requestedLang ?? UNDETERMINED_LANGUAGE;
  const normalizeText = (text: string) => (normalize ? text.normalize() : text);
  const toContent = (text: string) => (tokenize ? { text } : { tokens: splitAtSpaces(normalizeText(text)) });
  const documents =
    input instanceof FileCorpus
      ? input.withDefaultLanguage(defaultLang, !requestedLang)
      : wrapSentences(input, toContent);

  let position = 0;
  for await (const batch of readBatches(documents, signal)) {
    for (const { document } of batch) document.text &&= normalizeText(document.text);
    const entries = leadingId ? batch.map(extractLeadingId) : batch;
    for (const entry of entries) {
      position++;
      entry.document.id ??= String(position);
      if (!entry.isFallbackLanguage) continue;
      if (identify && isRawText(entry, options)) entry.document.lang = UNDETERMINED_LANGUAGE;
      else if (entry.document.lang !== defaultLang) assignLanguage(entry, defaultLang);
    }
    yield entries;
  }
}

/** Wraps each string of `input` in a document. */
function wrapSentences(input: Sentences, toContent: (text: string) => Partial<Document>): Documents {
  // `readBatches` reports input that is not a list of documents.
  if (!isDocuments(input)) return input as Documents;
  return (async function* () {
    for await (const item of input as Sentences) yield typeof item === "string" ? toContent(item) : item;
  })() as Documents;
}

/** Returns whether `entry` goes through the tokenizer, and is not only split at spaces. */
function isRawText({ document, isFromTextFile }: DocumentEntry, { tokenize }: SentenceOptions): boolean {
  return !document.tokens && (tokenize ?? !isFromTextFile);
}

/** Splits `text` at ASCII white space only, as KenLM does. Each line break becomes the token `"\n"`. */
export function splitAtSpaces(text: string): string[] {
  return text.match(/\n|[^ \t\n\r\f]+/g) ?? [];
}

/** Moves the first field of a text file's line to the document's id. */
function extractLeadingId(entry: DocumentEntry): DocumentEntry {
  const match = entry.isFromTextFile && /^\s*(?<id>\S+)(?<text>.*)$/s.exec(entry.document.text ?? "");
  return match ? { ...entry, document: { ...entry.document, ...match.groups } } : entry;
}

/** Splits `entries` into sentences. Consecutive entries with the same language and tokenization share a batch. */
export function toSentenceBatches(
  entries: DocumentEntry[],
  options: SentenceOptions,
  isModelCased = false,
): SentenceBatch[] {
  const batches: SentenceBatch[] = [];
  for (const entry of entries) {
    const { lang, text = "", tokens } = entry.document;
    const tokenize = isRawText(entry, options);
    let batch = batches.at(-1);
    if (batch?.sentences.lang !== lang || batch.sentences.tokenize !== tokenize) {
      const foldCase = options.foldCase ?? (tokenize && !isModelCased);
      batch = {
        sentences: { contents: [], lang, tokenize, textVersion: resolveTextVersion(options), foldCase },
        origins: [],
      };
      batches.push(batch);
    }
    const lines = tokens ? splitTokensIntoLines(tokens) : text.split(/\r\n|\n|\r/);
    for (const [index, line] of lines.entries()) {
      // An empty document, or a blank line of a text file, is a sentence. A blank line between paragraphs is not.
      const isBlank = (typeof line === "string" ? line.trim() : line).length === 0;
      if (isBlank && lines.length > 1 && !entry.isFromTextFile) continue;
      batch.sentences.contents.push(line);
      batch.origins.push({ entry, line: index + 1 });
    }
  }
  return batches;
}

function splitTokensIntoLines(tokens: string[]): string[][] {
  const lines: string[][] = [[]];
  for (const token of tokens) {
    if (token === "\n") lines.push([]);
    else lines[lines.length - 1].push(token);
  }
  return lines;
}

/** Converts the binding's `error` to one that is located at the document of the offending sentence. */
export function toSentenceError({ origins }: SentenceBatch, error: ReservedTokenError): CrosstopicError {
  return createInputError(origins[error.sentenceIndex].entry.location, error.message);
}
