// The stored form of a model's manifest, in versions 1 and 2 of the format. Every key in this file is part of the format.
// Objects may have other keys too, so that a later release can add some without a new version.
import * as v from "valibot";
import { LIMITS } from "../core/limits.js";
import { findSpanningForest } from "../core/math/groups.js";
import { integerInRange, numberInRange, opaqueRecord, UINT32 } from "../core/schema.js";
import type { Method, RecordedOptions } from "./options.js";
import type { Analysis, BlsaSummary, Summary } from "./summary.js";
import { LATEST_TEXT_VERSION } from "./text-rules.js";

/** Five times the largest number that training stores. */
const MAX_INFERENCE_ITERATIONS = 1000;

export const DIRICHLET_PRIOR = numberInRange(1e-12, 1e12);
/** The flat equivalent of a Dirichlet tree can have smaller priors than `DIRICHLET_PRIOR` allows. */
const ALPHA = numberInRange(Number.MIN_VALUE, 1e12);
/** A number that is only reported. JSON stores it as null if it is not finite. */
const STATISTIC = v.custom<number>((value) => typeof value === "number" || value === null, "expected a number");

function isStringArray(value: unknown): boolean {
  if (!Array.isArray(value)) return false;
  for (let index = 0; index < value.length; index++) if (typeof value[index] !== "string") return false;
  return true;
}

/** Word lists are long, and `v.array` would allocate an object for each word while the model loads. */
export const WORD_LIST = v.custom<string[]>(isStringArray, "expected a list of strings");

/** An object keyed by language code. Unlike `v.record`, it keeps every key, and the fingerprint depends on them all. */
function byLanguage<Value>(value: v.GenericSchema<unknown, Value>): v.GenericSchema<unknown, Record<string, Value>> {
  return v.pipe(
    opaqueRecord(),
    v.transform((record): unknown => Object.entries(record)),
    v.array(v.tuple([v.string(), value])),
    v.transform((entries) => Object.fromEntries(entries)),
  );
}

const HASH_LIST = v.array(v.pipe(v.string(), v.regex(/^[0-9a-f]{16}$/, "expected 16 hexadecimal digits")));

export const STORED_RULES = v.object({
  lang: v.string(),
  readyTokens: v.boolean(),
  foldCase: v.boolean(),
  stem: v.boolean(),
  dropNumbers: v.boolean(),
  /** These three are absent for text version 1. */
  textVersion: v.optional(integerInRange(1, LATEST_TEXT_VERSION)),
  dropUrls: v.optional(v.boolean()),
  dropMentions: v.optional(v.boolean()),
  dropHashtags: v.optional(v.boolean()),
  stopSpellings: WORD_LIST,
  /** Empty since version 2, which stores only `stopwordHashes`, because stop words may be names. */
  stopwords: WORD_LIST,
  stopwordHashes: v.optional(HASH_LIST),
  lineFilter: v.optional(v.object({ lineHashes: HASH_LIST, dateWordHashes: HASH_LIST })),
});

const TOPIC_MAP = v.array(v.nullable(UINT32));

const WARM_START = v.object({
  documents: byLanguage(v.object({ known: UINT32, new: UINT32, absent: UINT32 })),
  topics: v.array(
    v.object({
      topic: UINT32,
      name: v.optional(v.string()),
      changed: v.boolean(),
      languages: byLanguage(v.object({ keptWords: UINT32, topWords: UINT32, divergence: v.number() })),
    }),
  ),
});

/** The entries are in the order in which training writes them, so that saving a loaded model gives the same bytes. */
const SUMMARY: v.GenericSchema<unknown, Summary> = v.looseObject({
  method: v.string() as v.GenericSchema<Method>,
  reason: v.string(),
  topics: UINT32,
  iterations: UINT32,
  logLikelihoodPerToken: STATISTIC,
  languages: byLanguage(
    v.looseObject({
      documents: UINT32,
      tokens: UINT32,
      vocabulary: UINT32,
      duplicates: v.optional(UINT32),
      repeatedLines: v.optional(v.object({ lines: UINT32, documents: UINT32 })),
      earlierVocabularies: v.optional(v.array(UINT32)),
    }),
  ),
  identified: v.optional(byLanguage(UINT32)),
  setAside: v.optional(byLanguage(UINT32)),
  aligned: v.array(v.pipe(v.array(v.string()), v.nonEmpty(), v.maxLength(LIMITS.languages.max))),
  unverified: v.optional(v.array(v.strictTuple([v.string(), v.string()]))),
  warnings: v.optional(v.array(v.string())),
  encoder: v.optional(
    v.object({ name: v.string(), revision: v.optional(v.string()), wordPairs: UINT32, supervisionHash: v.string() }),
  ),
  options: opaqueRecord<RecordedOptions>(),
  inputHashes: byLanguage(v.string()),
  version: v.string(),
  blsa: v.optional(opaqueRecord<BlsaSummary>()),
  analysis: v.optional(opaqueRecord<Analysis>()),
  edits: v.optional(v.array(v.object({ merge: v.array(v.array(UINT32)), drop: v.array(UINT32), mapping: TOPIC_MAP }))),
  warmStart: v.optional(WARM_START),
});

const TREE = v.object({ parents: v.array(UINT32), priors: v.array(DIRICHLET_PRIOR) });

const INFERENCE = v.object({
  kind: v.picklist(["fold-in", "sampled", "variational"]),
  iterations: integerInRange(1, MAX_INFERENCE_ITERATIONS),
  seed: integerInRange(0, Number.MAX_SAFE_INTEGER),
  tree: v.optional(TREE),
});

/** Version 1 has no thresholds, because it judged every score by this one. */
const VERSION_1_THRESHOLD = 0.6;

const LANGUAGE_SCORES = v.object({
  from: v.picklist(["links", "lexicon"]),
  values: v.array(STATISTIC),
  threshold: v.optional(v.number(), VERSION_1_THRESHOLD),
});

const ALIGNMENT = v.object({
  scores: byLanguage(LANGUAGE_SCORES),
  shares: byLanguage(v.array(STATISTIC)),
});

const COHERENCE = v.array(v.nullable(numberInRange(-1, 1)));

const ALPHA_LIST = v.pipe(v.array(ALPHA), v.nonEmpty(), v.maxLength(LIMITS.topics.max));

const FIELDS = v.object({
  summary: SUMMARY,
  alpha: ALPHA_LIST,
  inference: INFERENCE,
  languages: v.pipe(
    v.array(v.object({ rules: STORED_RULES, beta: DIRICHLET_PRIOR, coherence: v.optional(COHERENCE) })),
    v.nonEmpty(),
    v.maxLength(LIMITS.languages.max),
  ),
  lexicon: v.optional(v.array(v.strictTuple([v.string(), v.string()])), []),
  alignment: v.optional(ALIGNMENT),
  names: v.optional(v.array(v.string())),
  unedited: v.optional(v.object({ alpha: ALPHA_LIST, topicMap: TOPIC_MAP })),
});

export type StoredManifest = v.InferOutput<typeof FIELDS>;
export type StoredRules = v.InferOutput<typeof STORED_RULES>;
export type StoredInference = v.InferOutput<typeof INFERENCE>;
export type StoredAlignment = v.InferOutput<typeof ALIGNMENT>;

export const STORED_MANIFEST: v.GenericSchema<unknown, StoredManifest> = v.pipe(
  opaqueRecord<unknown>(),
  FIELDS,
  v.check(hasConsistentLanguages, "expected each language once in languages, summary.languages and summary.aligned"),
  v.check(
    hasConsistentTopicCount,
    "expected summary.topics entries in alpha, names and each list of coherence and alignment",
  ),
  v.check(hasValidTopicMap, "expected unedited.topicMap to map the unedited topics onto the model's topics"),
  v.check(hasValidTree, "expected inference.tree to be a tree whose leaves are the topics"),
  v.check(hasAcyclicLexicon, "expected lexicon to be a forest over the model's languages"),
);

function hasConsistentLanguages({ languages, summary }: StoredManifest): boolean {
  const codes = new Set(languages.map(({ rules }) => rules.lang));
  const isPermutation = (list: string[]) => list.length === codes.size && codes.isSubsetOf(new Set(list));
  return (
    codes.size === languages.length && [Object.keys(summary.languages), summary.aligned.flat()].every(isPermutation)
  );
}

function hasConsistentTopicCount({ summary, alpha, names, alignment, languages }: StoredManifest): boolean {
  const scores = Object.values(alignment?.scores ?? {}).map(({ values }) => values);
  const coherences = languages.map(({ coherence }) => coherence ?? alpha);
  const lists = [alpha, names ?? alpha, ...coherences, ...scores, ...Object.values(alignment?.shares ?? {})];
  return lists.every(({ length }) => length === summary.topics);
}

function hasValidTopicMap({ unedited, summary }: StoredManifest): boolean {
  if (!unedited) return true;
  const topics = new Set(unedited.topicMap.filter((topic) => topic !== null));
  const isOnto = topics.size === summary.topics && topics.values().every((topic) => topic < summary.topics);
  return isOnto && unedited.topicMap.length === unedited.alpha.length;
}

/** The topics are the first nodes and the only leaves, the root is the last node, and each node precedes its parent. */
function hasValidTree({ inference, summary, unedited }: StoredManifest): boolean {
  if (!inference.tree) return inference.kind !== "variational";
  const { parents, priors } = inference.tree;
  const [topicCount, root] = [unedited?.alpha.length ?? summary.topics, parents.length];
  return (
    priors.length === root &&
    root >= topicCount &&
    root < 2 * topicCount &&
    parents.every((parent, node) => parent > node && parent >= topicCount && parent <= root) &&
    new Set(parents).size === root - topicCount + 1
  );
}

/** With cycles among the language pairs, the search for a translation path would take exponential time. */
function hasAcyclicLexicon({ lexicon, languages }: StoredManifest): boolean {
  const codes = languages.map(({ rules }) => rules.lang);
  if (lexicon.length >= codes.length || !lexicon.flat().every((code) => codes.includes(code))) return false;
  const edges = lexicon.map(([first, second]) => ({ first: codes.indexOf(first), second: codes.indexOf(second) }));
  return findSpanningForest(codes.length, edges).spanning.length === lexicon.length;
}
