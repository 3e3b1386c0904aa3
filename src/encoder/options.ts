// The options that select a source of word vectors. `model/options.ts` documents them.
import * as v from "valibot";
import { createOptionError, isPath } from "../core/errors.js";
import { formatOption } from "../core/format.js";
import { integer, type OptionTable, text } from "../core/options.js";
import { isRecord, NON_EMPTY_STRING } from "../core/schema.js";
import type { EncoderOptions } from "../model/options.js";

export const DEFAULT_ENCODER_WORDS = 5000;
/** Pairing the words of two languages takes time in proportion to the square of this. */
const MAX_ENCODER_WORDS = 100_000;

type Options = EncoderOptions & { saveDictionary?: string };

export const ENCODER_OPTIONS = {
  encoder: {
    help: "align languages with a Hugging Face model or a model directory (default: the smallest that knows them)",
    placeholder: "model",
    isValueOptional: true,
    expected: "true, a model's name or directory, or an object with a function embed(words, lang)",
    schema: v.union([
      v.boolean(),
      v.custom(isPath),
      v.object({ embed: v.function(), name: v.optional(NON_EMPTY_STRING), revision: v.optional(NON_EMPTY_STRING) }),
    ]),
  },
  wordVectors: {
    expected: 'the path of a .vec file for each language, like {en: "en.vec", de: "de.vec"}',
    schema: v.custom((value) => isRecord(value) && Object.values(value).every(isPath)),
  },
  encoderWords: integer(`words to embed in each language (default: ${DEFAULT_ENCODER_WORDS})`, 10, MAX_ENCODER_WORDS),
  saveDictionary: text("write the word pairs that the encoder found, as a CSV dictionary", "file"),
} satisfies OptionTable<Options>;

export function usesWordVectors({ encoder, wordVectors }: EncoderOptions): boolean {
  return Boolean(encoder || wordVectors);
}

export function assertEncoderOptions(options: Options): void {
  const sourceNames = [formatOption("encoder"), formatOption("wordVectors")];
  if (options.encoder && options.wordVectors) {
    throw createOptionError(`The options ${sourceNames.join(" and ")} give vectors in different spaces. Use one.`);
  }
  const dependentName = (["encoderWords", "saveDictionary"] as const).find((name) => options[name] !== undefined);
  if (dependentName && !usesWordVectors(options)) {
    throw createOptionError(`The option ${formatOption(dependentName)} requires ${sourceNames.join(" or ")}.`);
  }
}
