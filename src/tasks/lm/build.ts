// Estimates a Kneser-Ney model from sentences, within the available memory.
import { getExecutionContext, loadBinding, type NgramBuilder, type NgramModel } from "../../core/binding.js";
import { rejectOnAbort, throwIfAborted } from "../../core/cancellation.js";
import { CrosstopicError } from "../../core/errors.js";
import { formatCount, formatOption } from "../../core/format.js";
import { checkLimit } from "../../core/limits.js";
import { createOutOfMemoryError, getAvailableMemory, requireMemory } from "../../core/memory.js";
import { resolveOptions } from "../../core/options.js";
import { readAhead } from "../../core/read-ahead.js";
import { BUILD_OPTIONS, type BuildOptions, PRESETS } from "./options.js";
import {
  readMonolingualEntries,
  type SentenceBatch,
  type Sentences,
  toSentenceBatches,
  toSentenceError,
} from "./sentences.js";
import { setTokenization, type Tokenization } from "./tokenization.js";

/** The working memory of counting, excluding the n-grams themselves. It does not depend on the order. */
const BYTES_PER_TOKEN = 12;

export async function buildNgramModel(input: Sentences, options: BuildOptions): Promise<NgramModel> {
  const { preset } = resolveOptions(BUILD_OPTIONS, options);
  const settings = resolveOptions(BUILD_OPTIONS, options, preset && PRESETS[preset].build);
  const { order, lang, threads, signal, onProgress } = settings;
  const builder = new (loadBinding().NgramBuilder)(getExecutionContext(threads));
  try {
    let done = 0;
    let tokenization: Tokenization | undefined;
    for await (const entries of readAhead(readMonolingualEntries(input, { ...settings, normalize: true }))) {
      for (const batch of toSentenceBatches(entries, settings)) {
        const { tokenize, textVersion, lang } = batch.sentences;
        if (tokenize) tokenization ??= { textVersion, lang };
        await addBatch(builder, batch, signal);
      }
      done += entries.length;
      onProgress?.({ phase: "read", done });
    }
    if (done === 0) throw new CrosstopicError("NO_WORDS", `The input contains no ${lang ? `"${lang}" ` : ""}text.`);
    return setTokenization(await estimateModel(builder, order, signal), tokenization);
  } finally {
    builder.dispose();
  }
}

async function addBatch(builder: NgramBuilder, batch: SentenceBatch, signal?: AbortSignal): Promise<void> {
  const result = await rejectOnAbort(signal, builder.addSentences(batch.sentences));
  if (typeof result !== "number") throw toSentenceError(batch, result);
  const tokenCount = result;
  checkLimit("sentenceTokens", tokenCount, batch.origins.at(-1)?.entry.location ?? "The input");
  const task = `Counting the first ${formatCount(tokenCount, "token")}`;
  requireMemory(BYTES_PER_TOKEN * tokenCount, task, "Use less text.");
}

async function estimateModel(builder: NgramBuilder, order: number, signal?: AbortSignal): Promise<NgramModel> {
  throwIfAborted(signal);
  const availableBytes = getAvailableMemory();
  const result = await rejectOnAbort(signal, builder.estimate(order, availableBytes));
  if (!("requiredBytes" in result)) return result;
  const hint = `Use ${formatOption("order", result.order - 1)}, or less text.`;
  throw createOutOfMemoryError(result.requiredBytes, availableBytes, `Counting the ${result.order}-grams`, hint);
}
