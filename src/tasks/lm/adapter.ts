// The cached part of adaptation, which depends on the two models and the language pair but not on the source document.
import {
  getExecutionContext,
  loadBinding,
  type NgramAdapter,
  type NgramModel,
  type VocabularyCoverage,
} from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { sumRows } from "../../core/math/sparse.js";
import { memoize } from "../../core/memoize.js";
import { assertAligned, computeTopicTotals, getLanguageData, type ModelData } from "../../model/data.js";
import { removePhrases } from "../../model/phrases.js";
import { findTranslationPath } from "../../model/surface-form-tables.js";
import type { AdaptOptions } from "./options.js";

export interface LanguagePairAdapter {
  adapter: NgramAdapter;
  coverage: VocabularyCoverage;
  /** Whether the topic model can translate surface forms from the source language to the target language. */
  hasLexicon: boolean;
  /** Returns `T(w) = sum over k of theta_k * phi_kw` for each word of the target language. */
  computeTopicMarginal(theta: number[]): Float64Array;
}

/** The options of adaptation, in which `from` and `to` have been resolved to language codes. */
export type AdaptSettings = AdaptOptions & { from: string };

/** The cache for a language model and a topic model is dropped when either is garbage-collected. */
const getAdapterCache = memoize((_ngrams: NgramModel) =>
  memoize((_model: ModelData) => new Map<string, Promise<LanguagePairAdapter>>()),
);

/** Returns the cached adapter for `from` and `to`. Throws if the vocabularies mismatch, unless `allowMismatch` is set. */
export async function getAdapter(
  ngrams: NgramModel,
  model: ModelData,
  settings: AdaptSettings,
): Promise<LanguagePairAdapter> {
  const { from, to, allowMismatch, signal } = settings;
  const cache = getAdapterCache(ngrams)(model);
  const pendingAdapter = cache.getOrInsertComputed(`${from} ${to}`, () => createAdapter(ngrams, model, settings));
  const pairAdapter = await rejectOnAbort(signal, pendingAdapter);
  if (!allowMismatch) assertVocabulariesMatch(pairAdapter.coverage, to);
  return pairAdapter;
}

async function createAdapter(
  ngrams: NgramModel,
  model: ModelData,
  { from, to, threads }: AdaptSettings,
): Promise<LanguagePairAdapter> {
  const source = getLanguageData(model, from, "The story");
  const target = getLanguageData(model, to);
  assertAligned(model, [model.languages.indexOf(source), model.languages.indexOf(target)]);
  const translationPath = findTranslationPath(model.lexicon, from, to);
  // The words of a language model are single tokens.
  const { words, counts } = removePhrases(target);
  const input = {
    sourceRules: source.rules,
    targetRules: target.rules,
    targetWords: words,
    targetWordCounts: sumRows(counts),
    translationPath,
  };
  const topicTotals = computeTopicTotals({ counts }, model.alpha.length);
  const adapter = await loadBinding().createNgramAdapter(ngrams, input, getExecutionContext(threads));
  return {
    adapter,
    coverage: adapter.getCoverage(),
    hasLexicon: translationPath !== undefined,
    computeTopicMarginal: (theta) => loadBinding().computeTopicMarginal(counts, topicTotals, target.beta, theta),
  };
}

function assertVocabulariesMatch({ matchedFraction, mismatch }: VocabularyCoverage, to: string): void {
  if (!mismatch) return;
  const cause = {
    Subwords: "one has subword units and the other whole words. Build both from the same tokens.",
    Segmentation: "one has single characters and the other words. Segment both texts in the same way.",
    Case: `they differ in case. Train the topic model with ${formatOption("foldCase", true)}.`,
    Vocabulary: `they have few words in common. Check ${formatOption("to")}, and that both texts use one tokenisation.`,
  }[mismatch];
  const summary = `The language model does not match the topic model's "${to}" vocabulary`;
  const coverage = `Matched words have ${(100 * matchedFraction).toFixed(0)}% of its probability mass.`;
  const hint = `Use ${formatOption("allowMismatch", true)} to adapt anyway.`;
  throw new CrosstopicError("VOCABULARY_MISMATCH", `${summary}: ${cause} ${coverage} ${hint}`);
}
