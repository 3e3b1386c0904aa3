// The public types of an experiment's spec. docs/experiments.md describes them with an example.
import type { CoherenceOptions } from "../evaluation/metrics/coherence.js";
import type { ReadOptions } from "../input/corpus/options.js";
import type { DictionaryFormat } from "../input/resources/dictionary/index.js";
import type { Method } from "../model/options.js";
import type { Summary } from "../model/summary.js";
import type { Scenario } from "./designs.js";

/** A path, or paths with options. `{lang}` in a path stands for each language of a pair. */
export type DocumentSet = string | DocumentSetSpec;

/** Input files, and the documents to select from them. */
export interface DocumentSetSpec extends ReadOptions {
  path: string | readonly string[];
  /** The number of pairs to skip, in order of the MD5 digests of their ids. Default 0. */
  skip?: number;
  /** The number of pairs to take after those that are skipped. Default: all. */
  take?: number;
  /** Set it to `false` to select each language's documents separately, whether or not they have a translation. */
  linked?: boolean;
  /** Maps labels to new names. Other labels are dropped, and so are the documents that have none left. */
  labels?: Record<string, string>;
}

/** The document sets of one corpus, by their role. */
export interface CorpusSpec {
  /** The language pairs to run. In a scenario, the first is the source and the second that of the language model. */
  pairs: readonly (readonly [string, string])[];
  training: DocumentSet;
  /** The documents on which coherence is measured. */
  reference?: DocumentSet;
  /** The documents for perplexity, retrieval and the language-model adaptation of a scenario. */
  test?: DocumentSet;
  /** The monolingual text of scenarios D and E. */
  monolingual?: DocumentSet;
  /** The path of a dictionary, in which `{first}` and `{second}` stand for the languages of a pair. */
  dictionary?: string;
  /** Default `utf-8`. */
  dictionaryEncoding?: string;
  /** Default: detected from the file's content. */
  dictionaryFormat?: DictionaryFormat;
  /** Named tasks. Each learns from `train` in the first language, and is scored on `test` in the second. */
  classification?: Record<string, { train: DocumentSet; test: DocumentSet; multiLabel?: boolean }>;
}

/** The options of `train` that a spec can set. `encoder` and `wordVectors` resolve like the spec's other paths. */
export type SpecOptions = Summary["options"] & { encoder?: boolean | string; wordVectors?: Record<string, string> };

/** The axes of a grid. There is one run for each combination of their values. */
export interface GridSpec {
  /** Keys of {@link ExperimentSpec.corpora}. Default: all. */
  corpora?: readonly string[];
  methods?: readonly ("auto" | Method)[];
  topics?: readonly number[];
  seeds?: readonly number[];
  /** Fractions of the documents that are linked. Each language then has half as many as `training` has pairs. */
  comparability?: readonly number[];
  /** Fractions of the dictionary's entries to use. */
  coverage?: readonly number[];
  /** Cannot be combined with `methods`, `comparability` or `coverage`. */
  scenarios?: readonly Scenario[];
  /** Two of `methods`, whose topics are matched with each other. */
  compare?: readonly [Method, Method];
  /** Options of `train`, which override {@link ExperimentSpec.options}. */
  options?: SpecOptions;
}

/** Named corpora, and named grids of runs on them. */
export interface ExperimentSpec extends CoherenceOptions {
  /** A paragraph for the start of `summary.md`. */
  description?: string;
  corpora: Record<string, CorpusSpec>;
  grids: Record<string, GridSpec>;
  /** Options of `train` for every run. */
  options?: SpecOptions;
}

export function toDocumentSetSpec(set: DocumentSet): DocumentSetSpec {
  return typeof set === "string" ? { path: set } : set;
}
