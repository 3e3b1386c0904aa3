// Adapts a language model to one source document, which the public API calls a story.

import { type AdaptationParams, getExecutionContext, type NgramModel } from "../../core/binding.js";
import { rejectOnAbort } from "../../core/cancellation.js";
import { createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { resolveOptions } from "../../core/options.js";
import { disableLanguageCheck, isLanguageCheckEnabled, toDocuments } from "../../input/corpus/arguments.js";
import type { Document, DocumentLike } from "../../input/corpus/document.js";
import { UNDETERMINED_LANGUAGE } from "../../input/languages/codes.js";
import { getLanguageData, type ModelData } from "../../model/data.js";
import { isNumericText } from "../../model/language-candidates.js";
import { readBatchesForModel } from "../documents.js";
import { inferDocuments } from "../inference.js";
import { type AdaptSettings, getAdapter } from "./adapter.js";
import { inferSourceLanguage, resolveLanguageOption, resolveTargetLanguage } from "./languages.js";
import { ADAPT_OPTIONS, type AdaptationWeights, type AdaptOptions, PRESETS } from "./options.js";
import { readMonolingualEntries, type Sentences, splitAtSpaces } from "./sentences.js";
import { getTokenization, setTokenization } from "./tokenization.js";

/** The text to adapt to: a string of raw text, a document, or several of either, which are concatenated. */
export type Story = string | DocumentLike | Sentences;

/** Describes how a language model was adapted. */
export interface Adaptation {
  /** The language of the story. */
  from: string;
  /** The language of the language model. */
  to: string;
  /** The mixture that was used. */
  weights: AdaptationWeights;
  /** The fraction of the language model's probability mass on words that the topic model knows, including stop words. */
  matched: number;
  /** The number of the story's tokens that the topics know, or that the lexicon knows if that is larger. */
  known: number;
  /** `false` if the language model is unchanged, because `known` or the exponent is 0. */
  changed: boolean;
}

export interface AdaptedNgrams {
  ngrams: NgramModel;
  adaptation: Adaptation;
}

/** The background model has the weight that remains after the lexicon and the topics. */
const MIXTURES: Record<AdaptationWeights, Omit<AdaptationParams, "preserve">> = {
  cautious: { lexiconWeight: 0.4, topicWeight: 0.3, exponent: 0.9 },
  bold: { lexiconWeight: 0.8, topicWeight: 0.1, exponent: 0.9 },
  topics: { lexiconWeight: 0, topicWeight: 1, exponent: 0.5 },
};

/** Validates the user's `story` and `options`, and adapts `ngrams` to the story. */
export async function adaptToStory(
  ngrams: NgramModel,
  model: ModelData,
  story: Story,
  options: AdaptOptions,
): Promise<AdaptedNgrams> {
  const settings = resolveOptions(ADAPT_OPTIONS, options);
  const to = resolveTargetLanguage(model, settings.to);
  const source = await readSourceDocument(model, story, { ...settings, to });
  return adaptToDocument(ngrams, model, source, { ...settings, from: source.lang, to });
}

/** Adapts `ngrams` to `source`, whose language is `settings.from`. The caller has validated both. */
export async function adaptToDocument(
  ngrams: NgramModel,
  model: ModelData,
  source: Document,
  settings: AdaptSettings,
): Promise<AdaptedNgrams> {
  const { from, to, mode, threads, signal } = settings;
  const { adapter, coverage, hasLexicon, computeTopicMarginal } = await getAdapter(ngrams, model, settings);
  const weights = selectWeights(settings, hasLexicon);
  const mixture = MIXTURES[weights];

  const [inferred] = await Array.fromAsync(inferDocuments(model, disableLanguageCheck([source]), { threads, signal }));
  const params = {
    ...mixture,
    // The background model stands in for dropped topics, whose words would otherwise become almost impossible.
    topicWeight: mixture.topicWeight * (1 - (inferred.dropped ?? 0)),
    exponent: settings.exponent ?? mixture.exponent,
    preserve: mode === "preserve",
  };
  const topicMarginal = inferred.known > 0 ? computeTopicMarginal(inferred.topics) : undefined;
  const { text = "", tokens } = source;
  const content = tokens ?? (getLanguageData(model, from).rules.pretokenized ? splitAtSpaces(text) : text);
  const [adapted, translatedCount] = await rejectOnAbort(
    signal,
    adapter.adaptToDocument(content, topicMarginal, params, getExecutionContext(threads)),
  );

  const known = params.lexiconWeight > 0 ? Math.max(inferred.known, translatedCount) : inferred.known;
  const changed = known > 0 && params.exponent > 0;
  return {
    ngrams: changed ? setTokenization(adapted, getTokenization(ngrams)) : ngrams,
    adaptation: { from, to, weights, matched: coverage.matchedFraction, known, changed },
  };
}

/** Concatenates the parts of `story` into one document, and resolves and checks its language. */
async function readSourceDocument(
  model: ModelData,
  story: Story,
  { from, to, signal }: AdaptOptions,
): Promise<Document> {
  const input = toDocuments(story as DocumentLike);
  // The topic model's vocabularies identify the story below.
  const readOptions = { lang: from, langOptionName: "from", tokenize: true, identify: false, signal };
  const batches = readMonolingualEntries(input, readOptions);
  const parts = (await Array.fromAsync(batches)).flat().map(({ document }) => document);
  const declaredLang =
    resolveLanguageOption("from", from) ?? parts.find(({ lang }) => lang !== UNDETERMINED_LANGUAGE)?.lang;
  const content = parts.every(({ tokens }) => tokens)
    ? { tokens: parts.flatMap(({ tokens = [] }) => tokens) }
    : { text: parts.map(({ text, tokens }) => tokens?.join(" ") ?? text).join("\n") };
  // The language of an empty story does not affect the result.
  const documents = [{ lang: declaredLang ?? (parts.length > 0 ? UNDETERMINED_LANGUAGE : to), ...content }];
  if (!isLanguageCheckEnabled(input)) disableLanguageCheck(documents);
  // Reading the document as a batch identifies its language, or throws if the text is not in the declared one.
  const [[{ document }]] = await Array.fromAsync(readBatchesForModel(model, documents, { signal }));
  const isUndetermined = document.lang === UNDETERMINED_LANGUAGE || (!declaredLang && isNumericText(document.text));
  return { ...content, lang: isUndetermined ? inferSourceLanguage(model, to) : document.lang };
}

function selectWeights({ weights, preset, from, to }: AdaptSettings, hasLexicon: boolean): AdaptationWeights {
  const selected = weights ?? (preset && PRESETS[preset].adapt.weights) ?? (hasLexicon ? "cautious" : "topics");
  if (hasLexicon || MIXTURES[selected].lexiconWeight === 0) return selected;
  const retrainHint = `Train it on linked documents with ${formatOption("learnLexicon", true)}`;
  const hint = `${retrainHint}, or use ${formatOption("weights", "topics")}.`;
  throw createOptionError(`The model has no lexicon from "${from}" to "${to}". ${hint}`);
}
