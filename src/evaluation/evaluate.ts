// Computes every metric that the inputs allow, and records why each of the others was skipped.
import { rejectOnAbort, throwIfAborted } from "../core/cancellation.js";
import { createOptionError } from "../core/errors.js";
import { formatOption } from "../core/format.js";
import { parseWordLists, type WordLists, type WordsByLanguage } from "../input/resources/word-lists.js";
import type { ModelData } from "../model/data.js";
import { EvaluationContext } from "./context.js";
import { addHeldOutScores, HELD_OUT_METRICS } from "./held-out-scores.js";
import { type EvaluateOptions, type EvaluationSettings, resolveEvaluationSettings } from "./options.js";
import { addReferenceScores } from "./reference-scores.js";
import type { Evaluation } from "./result.js";
import { encodeWordLists, getModelTopWords } from "./top-words.js";

export async function evaluateModel(model: ModelData, options: EvaluateOptions): Promise<Evaluation> {
  const settings = resolveEvaluationSettings(options);
  if (settings.stem !== undefined) {
    throw createOptionError(
      `The option ${formatOption("stem")} applies only to word lists: a model preprocesses text as it did in training. Remove it.`,
    );
  }
  throwIfAborted(settings.signal);
  return rejectOnAbort(settings.signal, scoreModel(model, settings));
}

export async function evaluateWordLists(wordLists: WordLists, options: EvaluateOptions): Promise<Evaluation> {
  const settings = resolveEvaluationSettings(options);
  if (settings.relevance !== 1) {
    throw createOptionError(
      `The option ${formatOption("relevance")} requires a model: word lists are scored in their own order. Remove it.`,
    );
  }
  throwIfAborted(settings.signal);
  return rejectOnAbort(settings.signal, scoreWordLists(parseWordLists(wordLists), settings));
}

async function scoreModel(model: ModelData, settings: EvaluationSettings): Promise<Evaluation> {
  const topics = model.alpha.map((_, topic) => {
    const name = model.names?.[topic];
    return { topic, ...(name && { name }) };
  });
  const context = new EvaluationContext(topics, model.summary.aligned, settings);
  const reference = settings.reference && (await context.tokenizeDocuments(settings.reference, model));
  await addReferenceScores(context, getModelTopWords(model, settings.top, settings.relevance), reference);
  await addHeldOutScores(context, model);
  return context.result;
}

async function scoreWordLists(wordLists: WordsByLanguage[], settings: EvaluationSettings): Promise<Evaluation> {
  const topics = wordLists.map((_, topic) => ({ topic }));
  // The author of the lists asserts that all their languages are aligned.
  const langs = [...new Set(wordLists.flatMap(Object.keys))];
  const context = new EvaluationContext(topics, [langs], settings);
  const reference = settings.reference && (await context.tokenizeDocuments(settings.reference));
  await addReferenceScores(context, await encodeWordLists(wordLists, reference ?? [], settings), reference);
  context.skipMetrics(HELD_OUT_METRICS, "word lists have no probabilities to infer with");
  return context.result;
}
