// The tokenizer settings with which a language model was built. Text must be scored with the same ones, so an ARPA file
// records them in a comment before `\data\`.
import type { NgramModel } from "../../core/binding.js";
import { createInputError } from "../../core/errors.js";
import { toLanguageCode, UNDETERMINED_LANGUAGE } from "../../input/languages/codes.js";
import { LATEST_TEXT_VERSION } from "../../model/text-rules.js";

export interface Tokenization {
  textVersion: number;
  /** The language of the training text, or `und`. */
  lang: string;
}

/** That of a model without a record: one from crosstopic 0.1.0, another toolkit, or text that was split at spaces. */
const DEFAULT_TOKENIZATION: Tokenization = { textVersion: 1, lang: UNDETERMINED_LANGUAGE };
const COMMENT_PATTERN = /^# crosstopic textVersion=(?<textVersion>[1-9]\d*) lang=(?<lang>\S+)/;
const MAX_COMMENT_BYTES = 256;

const tokenizations = new WeakMap<NgramModel, Tokenization>();

export function getTokenization(ngrams: NgramModel): Tokenization {
  return tokenizations.get(ngrams) ?? DEFAULT_TOKENIZATION;
}

/** Records `tokenization` for `ngrams`, and returns `ngrams`. */
export function setTokenization(ngrams: NgramModel, tokenization = DEFAULT_TOKENIZATION): NgramModel {
  tokenizations.set(ngrams, tokenization);
  return ngrams;
}

/** Returns the first line of the ARPA file of `ngrams`. It is empty for version 1, whose files stay as they were. */
export function formatTokenizationComment(ngrams: NgramModel): string {
  const { textVersion, lang } = getTokenization(ngrams);
  return textVersion > 1 ? `# crosstopic textVersion=${textVersion} lang=${lang}\n` : "";
}

/** Reads the comment from `firstChunk` of the ARPA file at `path`. */
export function parseTokenizationComment(firstChunk: Uint8Array, path: string): Tokenization {
  const fields = COMMENT_PATTERN.exec(new TextDecoder().decode(firstChunk.subarray(0, MAX_COMMENT_BYTES)))?.groups;
  if (!fields) return DEFAULT_TOKENIZATION;
  const textVersion = Number(fields.textVersion);
  if (textVersion > LATEST_TEXT_VERSION) {
    const problem = `the text version is ${textVersion}, expected at most ${LATEST_TEXT_VERSION}`;
    throw createInputError({ path, line: 1 }, `${problem}. Upgrade crosstopic.`);
  }
  return { textVersion, lang: toLanguageCode(fields.lang) ?? UNDETERMINED_LANGUAGE };
}
