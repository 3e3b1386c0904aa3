// Resolves the preprocessing of one language: the user's options, over defaults that depend on the corpus.
import { type FrequencyCutoffs, loadBinding, type Rules } from "../../core/binding.js";
import { selectStopwords } from "../../input/resources/stopwords.js";
import type { Preset, TextOptions } from "../../model/options.js";
import { resolveTextVersion } from "../../model/text-rules.js";
import type { TokenizedLanguage } from "./tokenize.js";

type TextDefaults = Required<
  Pick<
    TextOptions,
    keyof typeof NO_CUTOFFS | "foldCase" | "stem" | "dropNumbers" | "builtinStopwords" | "dropCommonest"
  >
>;

/** In a smaller corpus, document frequencies are too noisy to filter words by. */
const MIN_DOCUMENTS_FOR_CUTOFFS = 20;

const NO_CUTOFFS = { minDocuments: 1, maxDocumentShare: 1, maxVocabulary: 2 ** 32 - 1 };

/** The user has already preprocessed pretokenized text, so every step is off. Presets do not apply to it. */
const PRETOKENIZED_DEFAULTS: TextDefaults = {
  foldCase: false,
  stem: false,
  dropNumbers: false,
  builtinStopwords: false,
  dropCommonest: 0,
  ...NO_CUTOFFS,
};

const PRESET_DEFAULTS: Record<Preset, Partial<TextDefaults>> = {
  "hao-paul": { dropCommonest: 100, ...NO_CUTOFFS },
  "tam-schultz": { stem: false, dropNumbers: false, ...NO_CUTOFFS },
};

export function resolveTextRules(
  language: TokenizedLanguage,
  options: TextOptions & { preset?: Preset },
): { rules: Rules; cutoffs: FrequencyCutoffs } {
  const { lang, pretokenized = false } = language;
  const nonEmptyDocumentCount = language.nonEmptyDocumentCount + (language.init?.absent?.documentCount ?? 0);
  const textVersion = pretokenized ? 1 : resolveTextVersion(options);
  const builtinStopwords = loadBinding().listBuiltinStopwords(lang, textVersion);
  const presetDefaults = options.preset && PRESET_DEFAULTS[options.preset];
  const defaults = pretokenized
    ? PRETOKENIZED_DEFAULTS
    : { ...getRawTextDefaults({ ...language, nonEmptyDocumentCount }, builtinStopwords.length > 0), ...presetDefaults };
  const stopwords = selectStopwords(lang, options.stopwords);
  const settings = { ...defaults, ...options };
  const { dropUrls = true, dropMentions = true, dropHashtags } = options;
  return {
    rules: {
      lang,
      pretokenized,
      foldCase: settings.foldCase,
      stem: settings.stem,
      dropNumbers: settings.dropNumbers,
      ...(textVersion > 1 && { textVersion, dropUrls, dropMentions, dropHashtags }),
      stopSurfaceForms: settings.builtinStopwords ? builtinStopwords : [],
      stopwords: pretokenized ? stopwords : addStopwordParts(lang, textVersion, stopwords),
    },
    cutoffs: {
      dropCommonest: settings.dropCommonest,
      minDocuments: Math.max(settings.minDocuments, options.minTermDocuments ?? 1),
      maxDocuments: Math.floor(settings.maxDocumentShare * nonEmptyDocumentCount),
      maxVocabulary: settings.maxVocabulary,
      minTermDocuments: options.minTermDocuments ?? 1,
    },
  };
}

/** A stop word such as "Smith-Jones" or "山田太郎" is several tokens, so it would match none without its parts. */
function addStopwordParts(lang: string, textVersion: number, stopwords: string[]): string[] {
  return [...new Set(stopwords.concat(loadBinding().segmentPhrases(lang, textVersion, stopwords)))].filter(Boolean);
}

function getRawTextDefaults(language: TokenizedLanguage, hasStopList: boolean): TextDefaults {
  const { nonEmptyDocumentCount, distinctTokenCount } = language;
  const isSmallCorpus = nonEmptyDocumentCount < MIN_DOCUMENTS_FOR_CUTOFFS;
  return {
    foldCase: true,
    stem: true,
    dropNumbers: true,
    builtinStopwords: true,
    minDocuments: isSmallCorpus ? 1 : Math.max(2, Math.round(nonEmptyDocumentCount / 50_000)),
    maxDocumentShare: isSmallCorpus ? 1 : 0.5,
    // The most frequent words substitute for a missing stop list. A small corpus drops fewer, because fewer of its
    // frequent words are function words.
    dropCommonest: hasStopList ? 0 : Math.min(100, Math.floor(distinctTokenCount / 100)),
    maxVocabulary: 100_000,
  };
}
