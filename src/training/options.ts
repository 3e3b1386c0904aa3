// The options of training: their validation, their defaults and the presets. `model/options.ts` documents them.

import * as v from "valibot";
import { formatLibraryOption, formatOption } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import {
  callback,
  choice,
  integer,
  list,
  number,
  type Option,
  type OptionTable,
  optIn,
  resolveOptions,
  text,
  toggle,
  type WithDefaults,
  withDefault,
} from "../core/options.js";
import { ENGINE, RUN_OPTIONS, type RunOptions } from "../core/run-options.js";
import type { Warning } from "../core/warnings.js";
import { assertEncoderOptions, ENCODER_OPTIONS } from "../encoder/options.js";
import type { Documents } from "../input/corpus/document.js";
import { CHECK_LANGUAGE_OPTION } from "../input/corpus/options.js";
import { DICTIONARY_OPTION, DOCUMENT_LINKS_OPTION, STOPWORDS_OPTION } from "../input/resources/options.js";
import type { FileSource } from "../io/output/source-files.js";
import { getMalletOutputPaths, MALLET_OUTPUT_OPTIONS, type MalletOutputs } from "../mallet/outputs.js";
import type { ModelData } from "../model/data.js";
import type { Method, ModelOptions, Preset, RecordedOptions, TextOptions } from "../model/options.js";
import { MIN_TERM_DOCUMENTS_OPTION } from "../model/term-lexicon.js";
import { TEXT_VERSION_OPTION } from "../model/text-rules.js";
import { assertApplicableOptions, BLSA_DEFAULTS, BLSA_OPTIONS, omitInapplicableOptions } from "./blsa/options.js";
import { SEED_OPTIONS } from "./gibbs/seed-words.js";
import { TRANSFER_NAMES } from "./gibbs/transfers/index.js";
import { TRANSFER_OPTIONS } from "./gibbs/transfers/transfer.js";
import { getTransfers, normalizeMethodName, usesTransfer } from "./method.js";

/** The options of {@link train}. */
export interface TrainOptions extends ModelOptions, MalletOutputs, RunOptions {
  /**
   * A file in which progress is saved. A run with the same input and options resumes from it, and gives the result of
   * an uninterrupted run. Any other run replaces it if its run finished, and otherwise rejects with `OTHER_RUN`.
   */
  checkpoint?: string;
  /** A CSV file to write with the word pairs that `encoder` or `wordVectors` gave. It can be read as a dictionary. */
  saveDictionary?: string;
  /** Called with the selected method and with each warning, one line at a time, before sampling starts. */
  onNotice?: (line: string) => void;
}

/** The defaults of these options depend on the language and the corpus, and are set in `preprocessing/rules.ts`. */
export const TEXT_OPTIONS = {
  textVersion: TEXT_VERSION_OPTION,
  foldCase: toggle("ignore letter case (default: on for raw text)"),
  stem: toggle("merge inflected forms (default: on for raw text)"),
  phrases: toggle('learn phrases such as "interest rate", and count them too (default: on for raw text)'),
  dropNumbers: toggle("drop numbers (default: on for raw text)"),
  dropUrls: toggle("drop URLs and e-mail addresses (default: on for raw text)"),
  dropMentions: toggle("drop @mentions and retweet markers (default: on for raw text)"),
  dropHashtags: toggle("drop #hashtags (default: each counts as its word)"),
  keepDuplicates: optIn("train on every copy of a text, instead of counting exact and near duplicates once"),
  keepRepeatedLines: optIn("let lines that repeat across many documents, such as footers, shape topics"),
  builtinStopwords: toggle("use the built-in stop lists (default: on for raw text)"),
  stopwords: STOPWORDS_OPTION,
  minDocuments: integer("drop words found in fewer documents from the topics (default: usually 2)", 1),
  minTermDocuments: MIN_TERM_DOCUMENTS_OPTION,
  maxDocumentShare: number("drop words found in a larger fraction of documents (default: usually 0.5)", 0, 1),
  dropCommonest: integer("drop this many of the most frequent words (default: up to 100 with no stop list)", 0),
  maxVocabulary: integer("words to keep in each language (default: 100000 for raw text)", 1),
} satisfies OptionTable<TextOptions>;

const METHOD_NAMES = ["auto", "lda", ...TRANSFER_NAMES, "blsa"].join(", ");

const METHOD_OPTION: Option<"auto" | Method> = {
  help: `how topics are aligned across languages: ${METHOD_NAMES}, or a sum like softlink+voclink`,
  placeholder: "name",
  expected: `one of: ${METHOD_NAMES}; or a sum such as doclink+softlink+voclink`,
  schema: v.pipe(
    v.string(),
    v.check((name) => name === "auto" || normalizeMethodName(name) !== undefined),
  ),
};

export const MODEL_OPTIONS = {
  method: withDefault("auto", METHOD_OPTION),
  preset: choice("a paper's settings instead of the defaults", ["hao-paul", "tam-schultz"]),
  languages: list("train on these languages, and set other documents aside (default: all but the rarest)"),
  topics: withDefault(20, integer("number of topics, K", 1, LIMITS.topics.max)),
  iterations: withDefault(500, integer("sweeps over the corpus; blsa runs at most 50 EM iterations unless set", 1)),
  seed: withDefault(1, integer("the same input and seed give the same model", 0, Number.MAX_SAFE_INTEGER)),
};

export const SUPERVISION_OPTIONS = {
  links: choice("train with equal ids as links even if they fail their test, or ignore ids", ["id", "none"]),
  dictionary: DICTIONARY_OPTION,
  documentLinks: DOCUMENT_LINKS_OPTION,
  alikeWords: withDefault(true, toggle("treat identically spelled words as translations")),
  learnLexicon: withDefault(true, toggle("learn translations from linked documents")),
  learnLinks: withDefault(true, toggle("look for translations among unlinked documents, and learn from them too")),
  verifyAlignment: toggle("test links and word pairs; without the test, alignment is unverified (default: on)"),
};

export const SAMPLER_OPTIONS = {
  alpha: withDefault(0.1, number("prior of each topic in a document, not the sum over topics", 1e-6, 1e6)),
  beta: withDefault(0.01, number("prior of each word in a topic; up to 0.05 with voclink", 1e-6, 1e6)),
  learnPriors: withDefault(true, toggle("fit alpha and beta to the corpus")),
  samples: withDefault(10, integer("states from the last third of the run to average", 1, 1000)),
  inference: withDefault("fold-in", choice("how the model will infer topics of new documents", ["fold-in", "sampled"])),
  engine: ENGINE,
  kernel: withDefault(
    "auto",
    choice("of the native sampler; dense and sparse draw 16 tokens at once", ["auto", "dense", "sparse", "exact"]),
  ),
  partitions: integer("maximum threads that can sample at once; changes the draws (default: by corpus size)", 1, 64),
};

/** The options that make a run write or record something in addition to its topics. */
export const OUTPUT_OPTIONS = {
  ...MALLET_OUTPUT_OPTIONS,
  analyze: optIn("record transfer strength, dictionary usage and length imbalance in the summary"),
  checkpoint: text("save progress here, and resume from it if it exists", "file"),
};

/** The order of these options is the order in which a model records them and a checkpoint hashes them. */
export const TRAIN_OPTIONS = {
  checkLanguage: CHECK_LANGUAGE_OPTION,
  ...MODEL_OPTIONS,
  ...TEXT_OPTIONS,
  ...SUPERVISION_OPTIONS,
  ...ENCODER_OPTIONS,
  ...TRANSFER_OPTIONS,
  ...SEED_OPTIONS,
  ...SAMPLER_OPTIONS,
  ...OUTPUT_OPTIONS,
  ...BLSA_OPTIONS,
  ...RUN_OPTIONS,
  onNotice: callback,
} satisfies OptionTable<TrainOptions>;

/** Validated options, with the preset and the defaults applied. */
export type Settings = WithDefaults<TrainOptions, typeof TRAIN_OPTIONS> & { initModel?: ModelData };

/** A paper's experiment uses only the supervision that the caller supplies. */
const NO_INDUCED_SUPERVISION = { alikeWords: false, learnLexicon: false, learnLinks: false };

/** The preprocessing of each preset is in `preprocessing/rules.ts`. */
const PRESETS: Record<Preset, TrainOptions> = {
  "hao-paul": {
    topics: 20,
    iterations: 1000,
    alpha: 0.1,
    beta: 0.01,
    learnPriors: false,
    samples: 1,
    inference: "sampled",
    ...NO_INDUCED_SUPERVISION,
    linkSimilarity: "overlap",
    focus: 0.8,
    maxLinks: 100,
  },
  "tam-schultz": { method: "blsa", topics: 50, prior: "tree", unlinked: "clusters", ...NO_INDUCED_SUPERVISION },
};

/**
 * The default `beta` of VOCLINK, which cannot learn it. With the usual 0.01, topics are so peaked that words keep their
 * initial topics regardless of their translations.
 */
const VOCLINK_BETA = 0.05;

/** `inheritedOptions` are those of an init model. They replace the defaults, and yield to the user's preset. */
export function resolveSettings(userOptions: TrainOptions, inheritedOptions?: TrainOptions): Settings {
  const { preset } = resolveOptions(TRAIN_OPTIONS, userOptions);
  const presetOptions = { ...inheritedOptions, ...(preset && PRESETS[preset]) };
  const isBlsa = (userOptions.method ?? presetOptions.method) === "blsa";
  const settings = resolveOptions(TRAIN_OPTIONS, userOptions, { ...(isBlsa && BLSA_DEFAULTS), ...presetOptions });
  assertApplicableOptions(userOptions, settings);
  assertEncoderOptions(settings);
  return settings;
}

/** Applies the defaults that depend on `method`, which `auto` selects only after the corpus has been read. */
export function applyMethodDefaults(
  method: Method,
  languageCount: number,
  settings: Settings,
  userOptions: TrainOptions,
): Settings {
  if (!usesTransfer(method, "voclink") || settings.preset || userOptions.beta !== undefined) return settings;
  // A word receives the prior once for each of its translations, so it is divided among the other languages.
  return { ...settings, beta: Math.max(settings.beta, VOCLINK_BETA / Math.max(1, languageCount - 1)) };
}

/**
 * Returns a warning for each option that was changed from its default, but belongs to a transfer that `method` lacks.
 * These are not errors, because `auto` selects the method late and an experiment passes the same options to several.
 */
export function listUnusedOptionWarnings(method: Method, settings: Settings): Warning[] {
  const defaults = resolveSettings({ preset: settings.preset });
  return TRANSFER_NAMES.filter((transfer) => !usesTransfer(method, transfer)).flatMap((transfer) =>
    getTransfers(transfer)
      .flatMap(({ optionNames = [] }) => optionNames)
      .filter((name) => settings[name] !== defaults[name])
      .map((name) => {
        const formatMessage = (option: string) => `${method} ignores the option ${option}, which needs ${transfer}.`;
        return { message: formatMessage(formatOption(name)), storedMessage: formatMessage(formatLibraryOption(name)) };
      }),
  );
}

/**
 * Omits the large inputs, the stop words, and the options that do not affect the model and therefore must not affect
 * its file.
 */
export function getRecordedOptions(settings: Settings): RecordedOptions {
  const { dictionary, documentLinks, threads, signal, onProgress, onNotice, checkpoint, initModel, ...rest } = settings;
  const { state, outputTopicKeys, outputDocTopics, stopwords, encoder, wordVectors, saveDictionary, ...options } = rest;
  return omitInapplicableOptions(options);
}

/** Returns the arguments of a run that may have been read from files, so that no output overwrites those files. */
export function listTrainingInputs(documents: Documents, options: TrainOptions): FileSource[] {
  const { dictionary, documentLinks, stopwords, seedWords, wordVectors = {} } = options;
  return [documents, documentLinks, stopwords, seedWords, ...[dictionary].flat(2), ...Object.values(wordVectors)];
}

/** Returns the paths that a run writes besides its model. */
export function listTrainingOutputs(options: TrainOptions): (string | undefined)[] {
  return [...getMalletOutputPaths(options), options.checkpoint, options.saveDictionary];
}
