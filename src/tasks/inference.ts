// Inference of the topic proportions of new documents.
import { type EncodedDocuments, getExecutionContext, type RaggedArray } from "../core/binding.js";
import { iterateUntilAborted, rejectOnAbort } from "../core/cancellation.js";
import { getRowLength } from "../core/math/sparse.js";
import { argmax, sum } from "../core/math/statistics.js";
import { type OptionTable, resolveOptions } from "../core/options.js";
import { readAhead } from "../core/read-ahead.js";
import { ENGINE, type Engine, RUN_OPTIONS, type RunOptions } from "../core/run-options.js";
import { groupByLanguage } from "../input/corpus/batches.js";
import type { DocumentEntry, Documents } from "../input/corpus/document.js";
import { getNativeTopics, loadNativeVocabulary } from "../model/compiled.js";
import { getLanguageData, type LanguageData, type ModelData, type UneditedTopics } from "../model/data.js";
import { createDocumentResult, readBatchesForModel, rejectUnsupportedLanguages } from "./documents.js";

/** The options of {@link Model.infer}. */
export interface InferOptions extends RunOptions {
  /** Default `native`. */
  engine?: Engine;
}

/** The topics of one document. */
export interface Inferred {
  /** The document's id, or else its position in the input, counted from 1. */
  id: string;
  /**
   * The declared or identified language, or `und` if it cannot be identified. A document in a language that the model
   * lacks is set aside: it has no known token.
   */
  lang: string;
  /** The proportion of each topic. They sum to 1. For a document with no known token, they are those of the prior. */
  topics: number[];
  /** The topic with the largest proportion. Absent if no token is known, or if over 90% are in dropped topics. */
  topic?: number;
  /** The name of `topic`, if it has one. */
  topicName?: string;
  /** The number of tokens that are in the model's vocabulary. A phrase counts in addition to its words. */
  known: number;
  /** The number of tokens that are not in the vocabulary, excluding stop words and numbers. */
  unknown: number;
  /** If topics were dropped from the model, the fraction of the `known` tokens in those. `topics` describes the others. */
  dropped?: number;
  /**
   * The detected language (`fr`), or else script (`Cyrl`), of a document that does not appear to be in `lang` although
   * the documents around it are.
   */
  looksLike?: string;
  /** The labels of the input document. */
  labels?: string[];
  /** The metadata of the input document. */
  metadata?: Record<string, unknown>;
}

export const INFER_OPTIONS = { engine: ENGINE, ...RUN_OPTIONS } satisfies OptionTable<InferOptions>;

/** A document has no main topic if fewer of its known tokens, or a smaller fraction, are outside the dropped topics. */
const MIN_KEPT_TOKENS = { count: 0.5, fraction: 0.1 };

/** Yields the result of each document, in the order of the input. */
export async function* inferDocuments(
  model: ModelData,
  documents: Documents,
  options: InferOptions,
): AsyncGenerator<Inferred> {
  for await (const { results } of inferBatches(model, documents, options)) {
    yield* iterateUntilAborted(options.signal, results);
  }
}

/**
 * Yields each batch of the input together with its results. These are built as they are consumed, so the heap never
 * holds the proportions of a whole batch.
 */
export async function* inferBatches(
  model: ModelData,
  documents: Documents,
  options: InferOptions,
): AsyncGenerator<{ entries: DocumentEntry[]; results: Iterable<Inferred> }> {
  const { engine, threads, signal, onProgress } = resolveOptions(INFER_OPTIONS, options);
  const context = getExecutionContext(threads);
  const reference = engine === "reference" ? await import("../reference/inference.js") : undefined;
  const inferProportions = (language: LanguageData, wordIds: RaggedArray) =>
    reference
      ? reference.inferProportions(...revertEdits(model, language), wordIds, signal)
      : getNativeTopics(language, model.alpha).inferUnedited(wordIds, model.inference, context);
  const inferContents = async (language: LanguageData, contents: (string | string[])[]) => {
    const vocabulary = await loadNativeVocabulary(language, context.threads);
    const encoded = await rejectOnAbort(signal, vocabulary.encode(contents, context));
    return { encoded, proportions: await rejectOnAbort(signal, inferProportions(language, encoded.documents)) };
  };

  let done = 0;
  const batches = rejectUnsupportedLanguages(model, readBatchesForModel(model, documents, { threads, signal }));
  for await (const entries of readAhead(batches)) {
    const rows = new Array<InferredRow>(entries.length);
    if (entries.some((entry) => entry.isSetAside)) {
      // A document that is set aside gets the result of an empty one.
      rows.fill({ ...(await inferContents(model.languages[0], [""])), row: 0 });
    }
    for (const [lang, { indices, contents }] of groupByLanguage(entries)) {
      const { encoded, proportions } = await inferContents(getLanguageData(model, lang), contents);
      for (const [row, index] of indices.entries()) rows[index] = { encoded, proportions, row };
    }
    const firstIndex = done;
    done += entries.length;
    onProgress?.({ phase: "infer", done });
    const results = rows.values().map((row, index) => {
      return createDocumentResult(entries[index], firstIndex + index, readInferredFields(model, row));
    });
    yield { entries, results };
  }
}

/** One document's row in the flat arrays of its language. */
interface InferredRow {
  encoded: EncodedDocuments;
  proportions: ArrayLike<number>;
  row: number;
}

/** Returns `model` and `language` with the topics from before any edit, as far as inference reads them. */
function revertEdits(model: ModelData, language: LanguageData): [ModelData, LanguageData] {
  if (!language.unedited) return [model, language];
  const { alpha, counts, transferredCounts } = language.unedited;
  return [
    { ...model, alpha },
    { ...language, counts, transferredCounts },
  ];
}

function readInferredFields(model: ModelData, { encoded, proportions, row }: InferredRow) {
  const [{ unedited }] = model.languages;
  const { alpha } = unedited ?? model;
  const uneditedTopics = alpha.map((_, topic) => proportions[row * alpha.length + topic]);
  const known = getRowLength(encoded.documents, row);
  const { topics, dropped } = unedited
    ? applyEdits(model, unedited, uneditedTopics, known)
    : { topics: uneditedTopics };
  const hasTopic = known * (1 - (dropped ?? 0)) >= Math.max(MIN_KEPT_TOKENS.count, MIN_KEPT_TOKENS.fraction * known);
  const unknown = encoded.unknownCounts[row];
  return {
    topics,
    ...(hasTopic && getDominantTopic(model, topics)),
    known,
    unknown,
    ...(dropped !== undefined && { dropped }),
  };
}

/** Sums the `proportions` of merged topics, and leaves out those of dropped topics, as if their tokens were stop words. */
function applyEdits(
  model: ModelData,
  { alpha, topicMap }: UneditedTopics,
  proportions: number[],
  known: number,
): Pick<Inferred, "topics" | "dropped"> {
  const sums = model.alpha.map(() => 0);
  for (const [part, topic] of topicMap.entries()) if (topic !== null) sums[topic] += proportions[part];
  if (!topicMap.includes(null)) return { topics: sums };
  const total = sum(sums);
  // A proportion is `(n_k + alpha_k) / (known + sum of alpha)`.
  const keptTokenCount = total * (known + sum(alpha)) - sum(model.alpha);
  const dropped = known === 0 ? 0 : Math.min(1, Math.max(0, 1 - keptTokenCount / known));
  return { topics: sums.map((value) => value / total), dropped };
}

function getDominantTopic({ names }: ModelData, proportions: number[]): Pick<Inferred, "topic" | "topicName"> {
  const topic = argmax(proportions);
  const topicName = names?.[topic];
  return topicName ? { topic, topicName } : { topic };
}
