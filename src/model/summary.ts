// The public record of a training run. It is stored in the manifest under the same field names.
import type { Method, RecordedOptions } from "./options.js";

/** How a model was trained, and on what. */
export interface Summary extends LanguageCounts {
  method: Method;
  /** Why that method was used. */
  reason: string;
  /** The number of topics. */
  topics: number;
  /** The number of sweeps, or for `blsa` of EM iterations on the source language. */
  iterations: number;
  /** `log p(words, topics)` of the last state per token, by DOCLINK's formula. For `blsa`, the variational bound. */
  logLikelihoodPerToken: number;
  /** The size of the training corpus, by language code. */
  languages: Record<string, LanguageSummary>;
  /** Groups of language codes. A topic number has the same meaning within a group, but not across groups. */
  aligned: string[][];
  /** The pairs of language codes that are aligned by supervision that was not verified. */
  unverified?: [string, string][];
  /** The warnings of the run. Absent in an imported model, and in one that was trained by version 0.1.0. */
  warnings?: string[];
  /** Present if supervision was induced from word vectors. */
  encoder?: EncoderSummary;
  /** Present if training started from `initModel`. */
  warmStart?: WarmStartSummary;
  /** Present if the method is `blsa`. */
  blsa?: BlsaSummary;
  /** Present if the option `analyze` was set. */
  analysis?: Analysis;
  /** The edits since training, oldest first. `topics` is the number after them; other fields describe the training run. */
  edits?: TopicEdit[];
  /** The options of the run with their defaults filled in, except for `dictionary`, `documentLinks` and `stopwords`. */
  options: RecordedOptions;
  /** The SHA-256 hash of each language's words, documents and links, after preprocessing. */
  inputHashes: Record<string, string>;
  /** The version of crosstopic that trained the model. */
  version: string;
}

/** One call of {@link Model.edit}. `merge` and `drop` have the topic numbers from before it. */
export interface TopicEdit {
  /** The topics that each merged topic consists of. */
  merge: number[][];
  /** The topics that were removed. */
  drop: number[];
  /** For each old topic number, the new one, or null if the topic was dropped. */
  mapping: (number | null)[];
}

/** The documents whose language was identified, and those that were not trained on. Empty records are absent. */
export interface LanguageCounts {
  /** By language code, the number of training documents that declared no language. */
  identified?: Record<string, number>;
  /**
   * By language code, the number of documents that were set aside because their language is too rare or not selected.
   * `und` counts those whose language could not be identified.
   */
  setAside?: Record<string, number>;
}

/** The size of one language's training corpus, after preprocessing. */
export interface LanguageSummary extends RepeatCounts {
  /** The number of documents, including `duplicates`. */
  documents: number;
  /** The number of tokens. */
  tokens: number;
  /** The number of distinct words. */
  vocabulary: number;
  /**
   * The earlier values of `vocabulary`, if warm starts have appended words without seeing every document. The hashes
   * of the documents that they did not see cover only the words of that time.
   */
  earlierVocabularies?: number[];
}

/** How a model differs from the `initModel` that its training started from. */
export interface WarmStartSummary {
  /**
   * By language code, the numbers of distinct input documents that the init model was trained on and that are new, and
   * of its documents that the input lacked, whose counts were carried over. An imported model knows no document.
   */
  documents: Record<string, { known: number; new: number; absent: number }>;
  /** How far each topic moved. */
  topics: TopicDrift[];
}

/** How far a topic moved in a warm start. */
export interface TopicDrift {
  topic: number;
  name?: string;
  /** Whether it kept fewer than half of its top words, with languages weighted by their tokens in the topic. */
  changed: boolean;
  /** By code, for each language of the init model. */
  languages: Record<string, LanguageDrift>;
}

/** How far a topic moved in one language. */
export interface LanguageDrift {
  /** How many of the init model's `topWords` are still among the top 10. */
  keptWords: number;
  /** 10, or fewer if the topic had fewer words. */
  topWords: number;
  /** The Jensen-Shannon divergence of the two word distributions: 0 if they are equal, 1 if they share no word. */
  divergence: number;
}

/** The repeated text that training omitted in one language. A field is absent if there was none. */
export interface RepeatCounts {
  /** The number of documents that were omitted as exact or near duplicates of another. */
  duplicates?: number;
  /** The number of distinct repeated lines, such as footers, and of the other documents that had one. */
  repeatedLines?: { lines: number; documents: number };
}

/** The source of a run's word vectors, and what was induced from them. The model does not need the source. */
export interface EncoderSummary {
  /** The Hugging Face name of the model, the name of its directory, or the names of the `.vec` files. */
  name: string;
  /** The commit of a Hugging Face model, or a SHA-256 hash of local files. */
  revision?: string;
  /** The number of word pairs that were induced. */
  wordPairs: number;
  /** The SHA-256 hash of the induced word pairs and document links. */
  supervisionHash: string;
}

/** How the method `blsa` used the corpus. */
export interface BlsaSummary {
  /** The code of the language that was trained first. */
  source: string;
  /** By language code: the numbers of parallel seeds, of unlinked documents used, and of those discarded. */
  documents: Record<string, { seeds: number; unlinked: number; discarded: number }>;
  /**
   * The mean and the maximum of the clusters' final gaps. The gap of a cluster is the largest difference between two
   * languages' mean proportions of a topic.
   */
  gap?: { mean: number; largest: number };
}

/** Hao and Paul's measures of a training run. */
export interface Analysis {
  /** The mean of `cos(document factor, weight) / cos(word factor, weight)` over the tokens of the last state. */
  transferStrength: number;
  /** The measures of each pair of languages. {@link BridgeReport} defines them. */
  pairs: { languages: [string, string]; lengthImbalance?: number; dictionaryUsage?: number }[];
}
