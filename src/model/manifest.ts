// Conversions between a model and its stored manifest. Each field is copied by name, so that renaming a field in
// memory cannot change the file format. The exception is the summary, whose field names are public and so fixed.
import * as v from "valibot";
import { type Inference, loadBinding, type Rules } from "../core/binding.js";
import { mapValues } from "../core/records.js";
import type { Alignment } from "./alignment.js";
import type { LanguageData, ModelData, UneditedTopics } from "./data.js";
import {
  STORED_MANIFEST,
  STORED_RULES,
  type StoredAlignment,
  type StoredInference,
  type StoredManifest,
  type StoredRules,
} from "./manifest-schema.js";
import type { ModelOptions } from "./options.js";
import type { TableLanguages } from "./surface-form-tables.js";

/** The parts of a model that its manifest holds. */
export interface Manifest extends Pick<ModelData, "summary" | "alpha" | "inference" | "alignment" | "names"> {
  languages: Pick<LanguageData, "rules" | "beta" | "coherence">[];
  unedited?: Pick<UneditedTopics, "alpha" | "topicMap">;
  /** The language pairs that have a lexicon of surface forms. */
  lexiconPairs: TableLanguages[];
}

/** Validates a stored manifest, and decodes it. */
export const MANIFEST = v.pipe(STORED_MANIFEST, v.transform(decodeManifest));
/** Validates the stored preprocessing rules of a language, and decodes them. */
export const RULES = v.pipe(STORED_RULES, v.transform(decodeRules));

export function encodeManifest(model: ModelData): StoredManifest {
  const [{ unedited }] = model.languages;
  return {
    summary: model.summary,
    alpha: model.alpha,
    inference: encodeInference(model.inference),
    languages: model.languages.map(({ rules, beta, coherence }) => ({ rules: encodeRules(rules), beta, coherence })),
    lexicon: model.lexicon.map(({ languages }) => languages),
    alignment: model.alignment && encodeAlignment(model.alignment),
    names: model.names,
    unedited: unedited && { alpha: unedited.alpha, topicMap: unedited.topicMap },
  };
}

function decodeManifest(stored: StoredManifest): Manifest {
  // Version 1 recorded the user's stop words, which must not reach a report, an export or a saved copy.
  const { stopwords, ...options }: ModelOptions = stored.summary.options;
  return {
    summary: { ...stored.summary, options },
    alpha: stored.alpha,
    inference: decodeInference(stored.inference),
    languages: stored.languages.map(({ rules, beta, coherence }) => ({ rules: decodeRules(rules), beta, coherence })),
    lexiconPairs: stored.lexicon,
    alignment: stored.alignment && decodeAlignment(stored.alignment),
    names: stored.names,
    unedited: stored.unedited && { alpha: stored.unedited.alpha, topicMap: stored.unedited.topicMap },
  };
}

export function encodeRules(rules: Rules): StoredRules {
  const stopwordHashes = loadBinding().hashStopwords(rules);
  return {
    lang: rules.lang,
    readyTokens: rules.pretokenized,
    foldCase: rules.foldCase,
    stem: rules.stem,
    dropNumbers: rules.dropNumbers,
    textVersion: rules.textVersion,
    dropUrls: rules.dropUrls,
    dropMentions: rules.dropMentions,
    dropHashtags: rules.dropHashtags,
    stopSpellings: rules.stopSurfaceForms,
    stopwords: [],
    stopwordHashes: stopwordHashes.length > 0 ? stopwordHashes : undefined,
    lineFilter: rules.lineFilter && {
      lineHashes: rules.lineFilter.lineHashes,
      dateWordHashes: rules.lineFilter.dateWordHashes,
    },
  };
}

function decodeRules(stored: StoredRules): Rules {
  return {
    lang: stored.lang,
    pretokenized: stored.readyTokens,
    foldCase: stored.foldCase,
    stem: stored.stem,
    dropNumbers: stored.dropNumbers,
    textVersion: stored.textVersion,
    dropUrls: stored.dropUrls,
    dropMentions: stored.dropMentions,
    dropHashtags: stored.dropHashtags,
    stopSurfaceForms: stored.stopSpellings,
    stopwords: stored.stopwords,
    stopwordHashes: stored.stopwordHashes,
    lineFilter: stored.lineFilter && {
      lineHashes: stored.lineFilter.lineHashes,
      dateWordHashes: stored.lineFilter.dateWordHashes,
    },
  };
}

function encodeInference({ kind, iterations, seed, tree }: Inference): StoredInference {
  return { kind, iterations, seed, tree: tree && { parents: tree.parents, priors: tree.priors } };
}

function decodeInference({ kind, iterations, seed, tree }: StoredInference): Inference {
  return { kind, iterations, seed, tree: tree && { parents: tree.parents, priors: tree.priors } };
}

function encodeAlignment(alignment: Alignment): StoredAlignment {
  return {
    scores: mapValues(alignment.scores, (score) => ({
      from: score.from,
      values: score.values,
      threshold: score.threshold,
    })),
    shares: alignment.shares,
  };
}

function decodeAlignment(stored: StoredAlignment): Alignment {
  return {
    scores: mapValues(stored.scores, (score) => ({
      from: score.from,
      values: score.values,
      threshold: score.threshold,
    })),
    shares: stored.shares,
  };
}
