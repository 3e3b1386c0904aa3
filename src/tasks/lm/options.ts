// The options of building, loading, scoring and adapting n-gram language models.
import { LIMITS } from "../../core/limits.js";
import { choice, integer, number, type OptionTable, optIn, text, toggle, withDefault } from "../../core/options.js";
import { RUN_OPTIONS, type RunOptions } from "../../core/run-options.js";
import { FILE_OPTIONS, type FileOptions } from "../../io/readers/text.js";
import { LATEST_TEXT_VERSION, TEXT_VERSION_OPTION } from "../../model/text-rules.js";

/** Options that control how the input is converted to sentences. */
export interface SentenceOptions {
  /**
   * Whether to use crosstopic's tokenizer instead of splitting at spaces. Default `true` for documents, and `false` for
   * strings and text files.
   */
  tokenize?: boolean;
  /**
   * The revision of the tokenizer. In building, the default is 2, or with a `preset` 1, that of crosstopic 0.1.0. In
   * scoring, it is the one that the language model records, or else 1.
   */
  textVersion?: number;
  /** Whether to lower-case the text. Default `true` with the tokenizer, unless the language model has capitals. */
  foldCase?: boolean;
  /**
   * The language to select from the input. Text that declares no language gets it too, unless that text is raw or tagged
   * `auto`, and is identified as a mixture of languages or as another one.
   */
  lang?: string;
  /** Whether each line of a text file starts with its id. */
  leadingId?: boolean;
}

/** The options of `buildLanguageModel`. */
export interface BuildOptions extends SentenceOptions, RunOptions {
  /** The number of words in the longest n-grams, from 1 to 6. Default 4. */
  order?: number;
  /** Replaces the defaults with the settings of a paper. */
  preset?: "tam-schultz";
}

/** The options of `loadLanguageModel`. */
export interface LoadOptions extends FileOptions, RunOptions {}

/** The options of `score` and `scoreEach`. */
export interface ScoreOptions extends SentenceOptions, RunOptions {}

/** The name of a mixture of the story's word-by-word translation, its topics, and the background model. */
export type AdaptationWeights = "cautious" | "bold" | "topics";

/** The options of `adapt`. */
export interface AdaptOptions extends RunOptions {
  /** The language of the story. Default: the one that it declares, or else the other language of a bilingual model. */
  from?: string;
  /** The language of the language model. */
  to: string;
  /**
   * Default `cautious`, or `topics` if the model has no lexicon. Use `bold` if the text to score is a translation of
   * the story.
   */
  weights?: AdaptationWeights;
  /** The power to which each word's probability ratio is raised. Default 0.9, or 0.5 for `topics`. */
  exponent?: number;
  /** Default `rescale`. `preserve` keeps the exact probabilities of stop words and punctuation, and cannot be saved. */
  mode?: "rescale" | "preserve";
  /** Replaces the defaults with the settings of a paper. */
  preset?: "tam-schultz";
  /** Whether to adapt instead of throwing `VOCABULARY_MISMATCH`. */
  allowMismatch?: boolean;
}

/** The options of a language model's `evaluate`. */
export interface EvaluateAdaptationOptions
  extends AdaptOptions,
    Pick<SentenceOptions, "tokenize" | "textVersion" | "foldCase"> {}

export const PRESETS = {
  "tam-schultz": { build: { order: 4 }, adapt: { weights: "topics" } },
} satisfies Record<string, { build: BuildOptions; adapt: Partial<AdaptOptions> }>;

const PRESET_OPTION = choice("a paper's settings instead of the defaults", ["tam-schultz"]);

const TOKENIZATION_OPTIONS = {
  tokenize: toggle("use crosstopic's tokeniser, or split at spaces (default: on for documents, off for text files)"),
  textVersion: TEXT_VERSION_OPTION,
  foldCase: toggle("lower-case the text (default: on with the tokeniser, unless the language model has capitals)"),
};

const SENTENCE_OPTIONS = {
  ...TOKENIZATION_OPTIONS,
  lang: text("the language to select from the input, and that of files that declare none", "lang"),
  leadingId: optIn("each line of a text file starts with its id, as in Kaldi's files"),
} satisfies OptionTable<SentenceOptions>;

export const BUILD_OPTIONS = {
  order: withDefault(4, integer("words in the longest n-grams", 1, LIMITS.order.max)),
  preset: PRESET_OPTION,
  ...SENTENCE_OPTIONS,
  ...RUN_OPTIONS,
} satisfies OptionTable<BuildOptions>;

export const LOAD_OPTIONS = { ...FILE_OPTIONS, ...RUN_OPTIONS } satisfies OptionTable<LoadOptions>;

const SCORING_TEXT_VERSION_OPTION = integer(
  "revision of the tokeniser (default: as the ARPA file records, or 1)",
  1,
  LATEST_TEXT_VERSION,
);

export const SCORE_OPTIONS = {
  ...SENTENCE_OPTIONS,
  textVersion: SCORING_TEXT_VERSION_OPTION,
  ...RUN_OPTIONS,
} satisfies OptionTable<ScoreOptions>;

export const ADAPT_OPTIONS = {
  from: text("the language of the story (default: as declared, or the other of a model's two)", "lang"),
  to: text("the language of the language model", "lang"),
  weights: choice("bold is for a translation of the story; topics uses no lexicon (default: cautious)", [
    "cautious",
    "bold",
    "topics",
  ]),
  exponent: number("the power of each word's probability ratio (default: 0.9, or 0.5 for topics)", 0, 2),
  mode: withDefault(
    "rescale",
    choice("preserve keeps the exact probabilities of stop words, and cannot be saved", ["rescale", "preserve"]),
  ),
  preset: PRESET_OPTION,
  allowMismatch: optIn("adapt even if the vocabularies of the two models do not match"),
  ...RUN_OPTIONS,
} satisfies OptionTable<AdaptOptions>;

export const EVALUATE_OPTIONS = {
  ...ADAPT_OPTIONS,
  ...TOKENIZATION_OPTIONS,
  textVersion: SCORING_TEXT_VERSION_OPTION,
} satisfies OptionTable<EvaluateAdaptationOptions>;
