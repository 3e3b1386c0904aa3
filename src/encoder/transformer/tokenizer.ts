// Converts words to the token ids of a pretrained model.
import { posix } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { yieldToEventLoop } from "../../core/cancellation.js";
import { createEncoderError, type ModelFiles } from "../source.js";
import { type Architecture, readModelJson } from "./config.js";
import { MAX_SEQUENCE_LENGTH } from "./weights.js";

/**
 * Returns the ids of `word` with the special tokens, or `undefined` if the tokenizer lacks one of its characters or
 * removes them all. All such words would have the same vector, and so would be paired with each other.
 */
export type Tokenize = (word: string) => number[] | undefined;

export async function loadTokenizer(
  files: ModelFiles,
  { directory, foldsCase }: Architecture,
  signal?: AbortSignal,
): Promise<Tokenize> {
  const createError = (problem: string, cause?: unknown) =>
    createEncoderError(files.name, `tokenizer.json ${problem}.`, cause);
  const callLibrary = <Result>(call: () => Result): Result => {
    try {
      return call();
    } catch (error) {
      throw createError(`is not supported (${(error as Error).message})`, error);
    }
  };

  let definition = await readModelJson(files, posix.join(directory, "tokenizer.json"));
  await yieldToEventLoop(signal);
  const tokenizer = callLibrary(() => new Tokenizer(definition as object, {}));
  // The closures of this function would otherwise keep the parsed vocabulary in memory.
  definition = undefined;
  const encode = (text: string) =>
    callLibrary(() => tokenizer.encode(text, { truncation: true, max_length: MAX_SEQUENCE_LENGTH }).ids);

  const specialTokenCount = encode("").length;
  if (specialTokenCount === 0 || specialTokenCount >= MAX_SEQUENCE_LENGTH) {
    throw createError(`adds ${specialTokenCount} special tokens, expected a few, such as [CLS] and [SEP]`);
  }
  return (word) => {
    const ids = encode(foldsCase ? word.toLowerCase() : word);
    const isKnown = ids.length > specialTokenCount && !ids.some((id) => id === tokenizer.model?.unk_token_id);
    return isKnown ? ids.slice(0, MAX_SEQUENCE_LENGTH) : undefined;
  };
}
