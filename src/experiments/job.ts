// A run's input and output as plain data. A job refers to files by content hash, so it has one result on any machine.
import type { CoherenceOptions } from "../evaluation/metrics/coherence.js";
import type { Profile } from "../evaluation/profile.js";
import type { TrainOptions } from "../training/options.js";
import type { Scenario } from "./designs.js";
import type { DocumentSetSpec } from "./spec.js";

/** A document set of the spec, with its files replaced by tokenized inputs. */
export interface Selection extends Pick<DocumentSetSpec, "skip" | "take" | "linked" | "labels"> {
  /** For each language, the key of the token file that contains it. */
  tokenKeys: Record<string, string>;
}

export interface ClassificationTask {
  train: Selection;
  test: Selection;
  multiLabel?: boolean;
}

/** The data that a job reads. */
export interface JobInputs {
  training: Selection;
  reference?: Selection;
  test?: Selection;
  monolingual?: Selection;
  classification: Record<string, ClassificationTask>;
  dictionaryKey?: string;
  /** Identifies the content of the model or the files that `options` name as the source of word vectors. */
  wordVectorRevision?: string;
  /** The key of both the background n-gram model and the documents to which it is adapted. */
  languageModelKey?: string;
}

export interface Job extends JobInputs {
  /** The version of crosstopic that created the job. No other version may run it. */
  version: string;
  languages: [string, string];
  options: TrainOptions;
  coherence: Required<CoherenceOptions>;
  comparability?: number;
  coverage?: number;
  scenario?: Scenario;
}

/** A row of a result table, by column name. */
export type Row = Record<string, string | number | undefined>;

/** The result of a job that succeeded. */
export interface Outcome {
  metrics: Row;
  profile: Profile;
  /** For a blsa model, the top words of each topic that came only from unlinked text. */
  newWords?: { topic: number; words: Record<string, { word: string; probability: number }[]> }[];
  seconds: number;
}

/** Called when the job with `key` has ended. `error` is the message of its failure, if it failed. */
export type JobEndListener = (key: string, error?: string) => void;
