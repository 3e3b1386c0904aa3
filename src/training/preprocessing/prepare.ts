// Selects the vocabulary of each tokenized language, and encodes its documents for training and for supervision.
import {
  type DroppedTokenCounts,
  type EncodedTerms,
  type FrequencyCutoffs,
  loadBinding,
  type PreparedCorpus,
  type RaggedArray,
  type Rules,
  type SurfaceFormCorpus,
} from "../../core/binding.js";
import { throwIfAborted, yieldToEventLoop } from "../../core/cancellation.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatCount, formatOption } from "../../core/format.js";
import { getRowCount } from "../../core/math/sparse.js";
import { sum } from "../../core/math/statistics.js";
import type { RunOptions } from "../../core/run-options.js";
import type { ModelData } from "../../model/data.js";
import { hashDocuments } from "../../model/document-hashes.js";
import type { ModelOptions } from "../../model/options.js";
import { inheritPreprocessing, type Preprocessing } from "../warm-start/preprocessing.js";
import { resolvePhraseOptions } from "./phrases.js";
import { resolveTextRules } from "./rules.js";
import type { TokenizedLanguage } from "./tokenize.js";

interface PrepareOptions extends ModelOptions, RunOptions {
  initModel?: ModelData;
  /** Called for each language while its `tokens` are still available. */
  extendVocabulary?: (
    prepared: PreparedLanguage,
    language: TokenizedLanguage,
    cutoffs: FrequencyCutoffs,
  ) => Promise<PreparedLanguage>;
}

type EncodedLanguage = Omit<PreparedCorpus, "commonSurfaceForms" | "terms" | "changedDocuments">;

export interface PreparedLanguage extends EncodedLanguage, Pick<TokenizedLanguage, "lang" | "documentIndexById"> {
  rules: Rules;
  terms: TermVocabulary;
  /** The hashes of `documents` and of the documents as they were read, in ascending order, if those differ. */
  documentHashes?: Uint32Array;
  /** The unfiltered documents. Present only if a surface form lexicon may be induced from them. */
  surfaceFormCorpus?: SurfaceFormCorpus;
}

/**
 * The terms that cross-language matching uses. Unlike the topic vocabulary, they include rare words and numbers, which
 * are the most discriminative. The topic vocabulary comes first, then the other words of the corpus, then the words
 * that occur only in a dictionary.
 */
export interface TermVocabulary {
  rules: Rules;
  words: string[];
  surfaceForms: string[];
  /** The documents as term ids. */
  documents: RaggedArray;
  /** The document frequency of each term that occurs in the corpus. */
  documentFrequencies: Uint32Array;
}

export function listCorpusLanguages(languages: PreparedLanguage[]): string[] {
  return languages.map(({ lang }) => lang);
}

export function countTokens(languages: PreparedLanguage[]): number {
  return sum(languages.map(({ documents }) => documents.values.length));
}

/** Takes ownership of each language's `tokens`, and disposes of them even if it throws. */
export async function prepareLanguages(
  languages: TokenizedLanguage[],
  options: PrepareOptions,
): Promise<PreparedLanguage[]> {
  const needsSurfaceForms = languages.length > 1 && options.learnLexicon === true;
  const prepared: PreparedLanguage[] = [];
  try {
    for (const language of languages) {
      throwIfAborted(options.signal);
      options.onProgress?.({ phase: "prepare", done: prepared.length, total: languages.length });
      prepared.push(await prepareLanguage(language, options, needsSurfaceForms));
      language.tokens.dispose();
    }
  } finally {
    for (const { tokens } of languages) tokens.dispose();
  }
  return prepared;
}

/** Frees the document ids and the term-encoded documents once linking is done, so that the sampler can use the memory. */
export async function releaseLinkingData(languages: PreparedLanguage[], signal?: AbortSignal): Promise<void> {
  for (const { documentIndexById, terms } of languages) {
    documentIndexById.clear();
    loadBinding().releaseBuffer(terms.documents.values.buffer);
  }
  // Node frees a released buffer on the next turn of the event loop.
  await yieldToEventLoop(signal);
}

async function prepareLanguage(
  language: TokenizedLanguage,
  options: PrepareOptions,
  needsSurfaceForms: boolean,
): Promise<PreparedLanguage> {
  const { lang, documentIndexById, tokens, init } = language;
  const { rules: initialRules, termRules, cutoffs, phraseOptions } = resolvePreprocessing(language, options);
  const {
    commonSurfaceForms,
    terms: encodedTerms,
    changedDocuments,
    ...corpus
  } = await tokens.selectVocabulary(initialRules, cutoffs, phraseOptions);
  if (corpus.words.length === 0 && !init?.absent) throw createEmptyVocabularyError(language, corpus.dropped);
  // Words that are too common become stop words, so that inference does not count them as unknown.
  const rules = { ...initialRules, stopwords: initialRules.stopwords.concat(commonSurfaceForms) };
  const surfaceFormCorpus = needsSurfaceForms
    ? await tokens.encodeSurfaceForms(termRules, cutoffs.minTermDocuments)
    : undefined;
  const terms = buildTermVocabulary(termRules, corpus, encodedTerms);
  const documentHashes = hashInputDocuments(corpus, changedDocuments);
  const prepared = { ...corpus, lang, documentIndexById, rules, terms, documentHashes, surfaceFormCorpus };
  return options.extendVocabulary?.(prepared, language, cutoffs) ?? prepared;
}

function resolvePreprocessing(language: TokenizedLanguage, options: PrepareOptions): Preprocessing {
  const { rules, cutoffs } = resolveTextRules(language, options);
  const fresh = { rules, termRules: rules, cutoffs, phraseOptions: resolvePhraseOptions(rules, options) };
  return options.initModel ? inheritPreprocessing(fresh, options.initModel, language.init) : fresh;
}

/** Evaluation must recognize a training document with its repeated lines, and a near duplicate that was removed. */
export function hashInputDocuments(
  { words, documents }: Pick<EncodedLanguage, "words" | "documents">,
  changedDocuments: RaggedArray,
): Uint32Array | undefined {
  if (getRowCount(changedDocuments) === 0) return undefined;
  const hashes = new Set(hashDocuments(words, changedDocuments));
  for (const hash of hashDocuments(words, documents)) hashes.add(hash);
  return Uint32Array.from(hashes).sort();
}

function buildTermVocabulary(
  topicRules: Rules,
  corpus: EncodedLanguage,
  { documents, ...newTerms }: EncodedTerms,
): TermVocabulary {
  const rules = { ...topicRules, dropNumbers: false };
  const words = corpus.words.concat(newTerms.words);
  return {
    rules,
    words,
    surfaceForms: corpus.surfaceForms.concat(newTerms.surfaceForms),
    documents,
    documentFrequencies: loadBinding().countDocumentFrequencies(documents, words.length),
  };
}

function createEmptyVocabularyError(language: TokenizedLanguage, dropped: DroppedTokenCounts): CrosstopicError {
  const reasons: [tokenCount: number, reason: string][] = [
    [dropped.stop, `stop words (${formatOption("builtinStopwords", false)}, ${formatOption("stopwords")})`],
    [dropped.number, `numbers (${formatOption("dropNumbers", false)})`],
    [dropped.url, `URLs (${formatOption("dropUrls", false)})`],
    [dropped.mention, `mentions (${formatOption("dropMentions", false)})`],
    [dropped.hashtag, `hashtags (${formatOption("dropHashtags")})`],
    [dropped.fragment, "single letters"],
    [dropped.common, `too common (${formatOption("maxDocumentShare")}, ${formatOption("dropCommonest")})`],
    [dropped.rare, `too rare (${formatOption("minDocuments")}, ${formatOption("minTermDocuments")})`],
  ];
  const details = reasons
    .filter(([tokenCount]) => tokenCount > 0)
    .map(([tokenCount, reason]) => `${formatCount(tokenCount, "token")} as ${reason}`);
  const cause = details.length > 0 ? `Dropped: ${details.join("; ")}.` : "They contain no text.";
  const documents = formatCount(language.documentCount, `"${language.lang}" document`);
  return new CrosstopicError("NO_WORDS", `No words are left in the ${documents}. ${cause}`);
}
