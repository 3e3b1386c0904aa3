// The interfaces between the sources of word vectors and training.
import type { DenseMatrix } from "../core/binding.js";
import { CrosstopicError } from "../core/errors.js";
import type { RunOptions } from "../core/run-options.js";
import type { EncoderOptions } from "../model/options.js";

export interface SourceOptions extends EncoderOptions, RunOptions {
  onNotice?: (line: string) => void;
}

/** Gives vectors in one space to the words of every language. */
export interface WordVectorSource extends AsyncDisposable {
  /** Identifies the source in the model's summary, so it holds no local path. */
  name: string;
  /** The commit of a model from the hub, or else a hash of the source's files. */
  revision?: string;
  /** Whether the source lists `lang` among its languages. It is `undefined` if the source has no list. */
  listsLanguage(lang: string): boolean | undefined;
  /** Returns a row for each of `words`. The row of a word that the source does not know is zero. */
  embed(words: string[], lang: string): Promise<DenseMatrix>;
}

/** The files of a pretrained model, in a local directory or on the hub. */
export interface ModelFiles {
  /** The model as the user named it. */
  name: string;
  /** Returns the local path of `file`, such as `1_Pooling/config.json`, or `undefined` if the model lacks it. */
  resolve(file: string): Promise<string | undefined>;
}

export function createEncoderError(name: string, problem: string, cause?: unknown): CrosstopicError {
  return new CrosstopicError("BAD_ENCODER", `Cannot use the encoder ${name}: ${problem}`, { cause });
}
