// The training options that determine a model. A model records them in its summary, so they are declared in this
// layer. `training/options.ts` has their defaults and their validation.
import type { Engine } from "../core/run-options.js";
import type { SeedTopic } from "../input/resources/codebook.js";
import type { Dictionary } from "../input/resources/dictionary/index.js";
import type { DocumentLink } from "../input/resources/document-links.js";
import type { Stopwords } from "../input/resources/stopwords.js";

type DocumentTransfer = "doclink" | "cbilda" | "softlink" | `${"doclink" | "cbilda"}+softlink`;

/** A training method: plain LDA, a sum of transfer mechanisms, or bilingual LSA. */
export type Method = "lda" | DocumentTransfer | "voclink" | `${DocumentTransfer}+voclink` | "blsa";

/** The name of a paper whose settings replace the defaults. */
export type Preset = "hao-paul" | "tam-schultz";

/**
 * Options of preprocessing. The defaults given here are those for raw text. For documents that are already tokenized,
 * every step and filter is off unless it is set.
 */
export interface TextOptions {
  /**
   * The revision of the preprocessing of raw text. Default 2. Version 1 is that of crosstopic 0.1.0, and the default
   * with a `preset`.
   */
  textVersion?: number;
  /** Whether to ignore letter case. Default `true`. */
  foldCase?: boolean;
  /** Whether to merge inflected forms, if Snowball has a stemmer for the language. Default `true`. */
  stem?: boolean;
  /**
   * Whether to count collocations such as "interest rate", and a dictionary's multi-word entries, in addition to their
   * words. Default `true`; `false` with a preset. In raw text, a seed phrase matches as a phrase in either case.
   */
  phrases?: boolean;
  /** Whether to drop numbers. Default `true`. */
  dropNumbers?: boolean;
  /** Whether to drop URLs and e-mail addresses. Otherwise each is one word. Default `true`. */
  dropUrls?: boolean;
  /** Whether to drop mentions such as `@name`, and retweet markers. Otherwise each is one word. Default `true`. */
  dropMentions?: boolean;
  /** Whether to drop hashtags. Otherwise each counts as its word. Default `false`. */
  dropHashtags?: boolean;
  /** Whether to train on every copy of a text. By default, exact and near duplicates in raw text count once. */
  keepDuplicates?: boolean;
  /** Whether lines that repeat across many documents of raw text, such as footers, shape topics. Default `false`. */
  keepRepeatedLines?: boolean;
  /** Whether to drop the words of the built-in stop lists. Default `true`. */
  builtinStopwords?: boolean;
  /** Additional words to drop, with all their inflections. A plain list applies to every language. */
  stopwords?: readonly string[] | Stopwords;
  /**
   * Drops words that occur in fewer documents from the topics; search still uses them. Default 2; 1 below 20 documents;
   * 1 in 50,000 for large corpora.
   */
  minDocuments?: number;
  /**
   * Keeps the words and numbers that occur in fewer documents of their language out of the whole model, including its
   * terms and lexicons. With 2, a name or phone number from one document is not in the file. Default 1.
   */
  minTermDocuments?: number;
  /** Drops words that occur in a larger fraction of the documents. Default 0.5; 1 below 20 documents. */
  maxDocumentShare?: number;
  /** Drops this many of the most frequent words. Default 0; up to 100 in a language with no stop list. */
  dropCommonest?: number;
  /** The number of words to keep in each language, most frequent first. Default 100,000. */
  maxVocabulary?: number;
}

/** The cross-language supervision, and the options of the transfer mechanisms that use it. */
export interface TransferOptions {
  /** One or more bilingual dictionaries, such as the results of `readDictionary`. */
  dictionary?: Dictionary | readonly (Dictionary | readonly Dictionary[])[];
  /** Weighted links between documents, for example from embeddings, dates or citations. SOFTLINK uses them. */
  documentLinks?: readonly DocumentLink[];
  /** Whether to treat words that are spelled alike in two languages as translations. Default `true`. */
  alikeWords?: boolean;
  /** Whether to learn translations from linked documents, for the lexicon and for training. Default `true`. */
  learnLexicon?: boolean;
  /** With SOFTLINK, whether to find translations among unlinked documents and learn from them too. Default `true`. */
  learnLinks?: boolean;
  /** How SOFTLINK scores a pair of documents. Default `cosine`; the paper uses `overlap`. */
  linkSimilarity?: "cosine" | "overlap";
  /** SOFTLINK keeps the links that score above this fraction of the best score. Default 0.5. */
  focus?: number;
  /** Whether `focus` refers to the best score of each document or of the whole language pair. Default `document`. */
  focusScope?: "document" | "corpus";
  /** The maximum number of soft links from one document to one language. Default 20. */
  maxLinks?: number;
  /** In C-BiLDA, the pseudo-count of a document is `chi / 2` times its length. Default 2. */
  chi?: number;
}

/** A multilingual encoder that the program supplies, such as a client of an embedding service. */
export interface Encoder {
  /** Returns a vector for each of `words`, or `null` for an unknown word. All languages must share one space. */
  embed(
    words: string[],
    lang: string,
  ): readonly (ArrayLike<number> | null)[] | PromiseLike<readonly (ArrayLike<number> | null)[]>;
  /** Recorded in the model's summary. */
  name?: string;
  /** Recorded in the model's summary. */
  revision?: string;
}

/** Supervision that is induced from vectors of each language's words. It needs no links and no dictionary. */
export interface EncoderOptions {
  /**
   * A Hugging Face model name, a local model directory, or your own encoder. `true` selects the smallest recommended
   * model that knows the corpus's languages. A model that is not on disk is downloaded.
   */
  encoder?: boolean | string | Encoder;
  /** By language code, the path of a `.vec` file. The files must be aligned to one space. It replaces `encoder`. */
  wordVectors?: Readonly<Record<string, string>>;
  /** The number of each language's most frequent words that are embedded. Default 5,000. */
  encoderWords?: number;
}

/** Options that apply only to the method `blsa`. */
export interface BlsaOptions {
  /** The prior over topics: a balanced Dirichlet `tree`, or the `flat` prior of plain LDA. Default `tree`. */
  prior?: "tree" | "flat";
  /** The language that is trained first, and whose topics the others adopt. Default: the one with the most links. */
  source?: string;
  /** Keeps the links of this fraction of the linked documents, chosen at random, and unlinks the rest. Default 1. */
  parallelShare?: number;
  /**
   * How unlinked documents are used: `clusters` assigns each to the cluster of a parallel seed, `blind` trains on them
   * with no constraint, and `ignore` excludes them. Default `clusters`.
   */
  unlinked?: "clusters" | "blind" | "ignore";
  /** How the topic proportions of an unlinked document are compared with those of a seed. Default `dot`. */
  clusterSimilarity?: "dot" | "cosine";
  /** Discards an unlinked document whose similarity to every seed is below this value. Default 0. */
  clusterThreshold?: number;
  /** The number of iterations for each language other than the source. Default 10. */
  bootstrapIterations?: number;
  /** The number of iterations after the unlinked documents have been added. Default 15. */
  unlinkedIterations?: number;
}

/** Options that guide topics with a codebook of seed words. */
export interface SeedOptions {
  /** Names the first topics, and guides them in every language. */
  seedWords?: readonly SeedTopic[];
  /** Multiplies the pseudo-counts of the seed words. A larger value keeps a topic narrower. Default 1. */
  seedWeight?: number;
}

/** All the options of training that affect the resulting model. */
export interface ModelOptions extends TextOptions, TransferOptions, EncoderOptions, BlsaOptions, SeedOptions {
  /** Default `auto`, which uses all the supervision supplied, and rejects languages that have none. */
  method?: "auto" | Method;
  /** Replaces the defaults with the settings of a paper. Options that are set explicitly take precedence. */
  preset?: Preset;
  /** The number of topics, K. Default 20. */
  topics?: number;
  /**
   * The number of sweeps over the corpus. Default 500. For `blsa`, the maximum number of EM iterations on the source
   * language. Default 50.
   */
  iterations?: number;
  /** The random seed. The same input and seed give the same model. Default 1. */
  seed?: number;
  /** The prior of each topic in a document (not their sum), or its initial value if priors are learned. Default 0.1. */
  alpha?: number;
  /**
   * The prior of each word in a topic, or its initial value if priors are learned. Default 0.01; up to 0.05 with
   * VOCLINK.
   */
  beta?: number;
  /** Whether to fit the priors to the corpus. Default `true`. */
  learnPriors?: boolean;
  /** The number of states, from the last third of the run, whose word counts are averaged. Default 10. */
  samples?: number;
  /** How the model will infer the topics of new documents. Default `fold-in`. */
  inference?: "fold-in" | "sampled";
  /**
   * By default, equal ids link documents, and the method `auto` stops if those links fail their test. With `id` it
   * trains anyway, and records the languages as unaligned. `none` ignores ids.
   */
  links?: "id" | "none";
  /** `false` skips the tests of links and word pairs, and records the alignment as unverified. */
  verifyAlignment?: boolean;
  /** The languages to train on. Other documents are set aside. Default: all that are not too rare to model. */
  languages?: readonly string[];
  /** `false` accepts text that is evidently not in its declared language, in training and in every use of the model. */
  checkLanguage?: boolean;
  /** Default `native`. The `reference` engine is plain TypeScript, and slow. */
  engine?: Engine;
  /** The native sampler's kernel. `dense` and `sparse` draw 16 tokens at once; `exact` is slower. Default `auto`. */
  kernel?: "auto" | "dense" | "sparse" | "exact";
  /**
   * The maximum number of threads that can sample at once. Like the seed, it changes the draws. By default it depends
   * on the size of the corpus.
   */
  partitions?: number;
  /** Whether to compute {@link Summary.analysis}. It does not apply to `blsa`. */
  analyze?: boolean;
}

/**
 * The options that a model records. They exclude the two inputs that can be arbitrarily large, and the stop words,
 * which may be names that the user wants removed. `Summary.encoder` records the source of word vectors, without paths.
 */
export type RecordedOptions = Omit<
  ModelOptions,
  "dictionary" | "documentLinks" | "stopwords" | "encoder" | "wordVectors"
>;
