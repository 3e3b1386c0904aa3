// Word vectors from an encoder that the program supplies.
import { rejectOnAbort, throwIfAborted, yieldToEventLoop } from "../core/cancellation.js";
import { formatCount, formatValue } from "../core/format.js";
import type { RunOptions } from "../core/run-options.js";
import type { Encoder } from "../model/options.js";
import { createProgressReporter } from "./progress.js";
import { createEncoderError, type WordVectorSource } from "./source.js";

/** The default limit of a Text Embeddings Inference server. The large hosted services accept more. */
const WORDS_PER_CALL = 32;

/** Returns a source that calls `encoder.embed` for one batch of words at a time, and validates what it returns. */
export function wrapEncoder(encoder: Encoder, { signal, onProgress }: RunOptions = {}): WordVectorSource {
  const { name = "custom", revision } = encoder;
  const createError = (problem: string, cause?: unknown) => createEncoderError(formatValue(name), problem, cause);
  /** The first vector sets the dimension for all languages. */
  let firstVector: { word: string; lang: string; dimension: number } | undefined;

  const callEncoder = async (words: string[], lang: string): Promise<unknown[]> => {
    throwIfAborted(signal);
    let vectors: unknown;
    try {
      // The copy protects `words` from an encoder that modifies its argument.
      vectors = await rejectOnAbort(signal, Promise.resolve(encoder.embed([...words], lang)));
    } catch (error) {
      throwIfAborted(signal);
      const reason = error instanceof Error ? error.message : formatValue(error);
      throw createError(`embed() failed for the language "${lang}": ${reason}`, error);
    }
    if (Array.isArray(vectors) && vectors.length === words.length) return vectors;
    const found = Array.isArray(vectors) ? formatCount(vectors.length, "vector") : formatValue(vectors);
    const expected = "an array with a vector or null for each word";
    throw createError(`embed() returned ${found} for ${formatCount(words.length, "word")}, expected ${expected}.`);
  };

  const toVector = (value: unknown, word: string, lang: string): Float32Array => {
    const createVectorError = (found: string, expected: string) =>
      createError(`embed() returned ${found} for ${formatValue(word)} (${lang}), expected ${expected}.`);
    if (!isNonEmptyArrayLike(value)) throw createVectorError(formatValue(value), "an array of numbers, or null");
    firstVector ??= { word, lang, dimension: value.length };
    if (value.length !== firstVector.dimension) {
      const expected = `${firstVector.dimension}, as for ${formatValue(firstVector.word)} (${firstVector.lang})`;
      throw createVectorError(formatCount(value.length, "dimension"), expected);
    }
    return Float32Array.from(value, (item, index) => {
      if (typeof item === "number" && Number.isFinite(Math.fround(item))) return item;
      throw createVectorError(`${formatValue(item)} at index ${index}`, "a finite 32-bit number");
    });
  };

  const embed = async (words: string[], lang: string) => {
    const reportProgress = createProgressReporter("embed", words.length, 0, onProgress);
    let values: Float32Array | undefined;
    for (let start = 0; start < words.length; start += WORDS_PER_CALL) {
      const batch = words.slice(start, start + WORDS_PER_CALL);
      for (const [index, value] of (await callEncoder(batch, lang)).entries()) {
        if (value === null) continue;
        const vector = toVector(value, batch[index], lang);
        values ??= new Float32Array(words.length * vector.length);
        values.set(vector, (start + index) * vector.length);
      }
      reportProgress(start + batch.length);
      await yieldToEventLoop(signal);
    }
    if (!values) throw createError(`embed() returned null for every word of the language "${lang}".`);
    return { columnCount: values.length / words.length, values };
  };

  return { name, revision, embed, listsLanguage: () => undefined, async [Symbol.asyncDispose]() {} };
}

/** Returns an encoder that asks `encoder` for each word only once. An invalid result is passed on as it is. */
export function memoizeEncoder(encoder: Encoder): Encoder {
  const vectorsByLang = new Map<string, Map<string, ArrayLike<number> | null>>();
  const embed = async (words: string[], lang: string) => {
    const vectors = vectorsByLang.getOrInsert(lang, new Map());
    const newWords = words.filter((word) => !vectors.has(word));
    const newVectors = newWords.length > 0 ? await encoder.embed([...newWords], lang) : [];
    if (!Array.isArray(newVectors) || newVectors.length !== newWords.length) return newVectors;
    // A runtime may reuse the buffer behind its typed arrays.
    for (const [index, word] of newWords.entries())
      vectors.set(word, newVectors[index]?.slice?.() ?? newVectors[index]);
    return words.map((word) => vectors.get(word) as ArrayLike<number> | null);
  };
  return { name: encoder.name, revision: encoder.revision, embed };
}

function isNonEmptyArrayLike(value: unknown): value is ArrayLike<unknown> {
  const length = typeof value === "object" && (value as ArrayLike<unknown>).length;
  return Number.isInteger(length) && Number(length) > 0;
}
