// The files of an experiment's directory. Each format has a schema that parses it into the in-memory type and a
// function that serializes that type, so that renaming a field in memory cannot change a file or a key.

import * as v from "valibot";
import { mapValues } from "../../core/records.js";
import { isRecord, numberInRange, opaqueRecord, UINT32 } from "../../core/schema.js";
import type { Profile } from "../../evaluation/profile.js";
import type { Document } from "../../input/corpus/document.js";
import type { Dictionary, WordPair } from "../../input/resources/dictionary/index.js";
import { computeChecksum, toJsonSection } from "../../io/container/container.js";
import type { TrainOptions } from "../../training/options.js";
import { AXES, type Coordinates, pickAxes } from "../axes.js";
import { SCENARIO_NAMES } from "../designs.js";
import type { Job, Outcome, Selection } from "../job.js";

/** A file of this type is at `subdirectory/KEY.extension`. */
export interface FileType {
  subdirectory: "inputs" | "runs";
  extension: string;
}

export interface JsonFileType<T> extends FileType {
  schema: v.GenericSchema<unknown, T>;
  serialize(value: T): unknown;
}

/** A key is part of a path, so one that was read from a file or a queue must be validated. */
export const KEY = v.pipe(v.string(), v.regex(/^[0-9a-f]+$/));

/** Returns the content hash of `value`'s JSON, which depends on the order of its keys. */
export function computeKey(value: unknown): string {
  return computeChecksum(toJsonSection(value)).slice(0, 24);
}

/** JSON stores NaN and the infinities as `null`. */
const SCORE = v.custom<number>((value) => typeof value === "number" || value === null, "expected a number");
const ROW = v.record(v.string(), v.union([v.string(), SCORE]));
const LANGUAGE_PAIR = v.tuple([v.string(), v.string()]);

/** The format version of the directory as a whole. */
export const FORMAT_FILE: JsonFileType<{ name: string; version: number }> = {
  subdirectory: "runs",
  extension: "format.json",
  schema: v.object({ name: v.string(), version: UINT32 }),
  serialize: ({ name, version }) => ({ name, version }),
};

// Inputs. Dictionaries and documents are public types, whose entries are validated by the code that uses them.

/** A container, whose sections are defined in token-file.ts. */
export const TOKEN_FILE: FileType = { subdirectory: "inputs", extension: "tokens" };

export const ARPA_FILE: FileType = { subdirectory: "inputs", extension: "arpa" };

export const DICTIONARY_FILE: JsonFileType<Dictionary[]> = {
  subdirectory: "inputs",
  extension: "dictionary.json",
  schema: v.array(
    v.object({
      languages: LANGUAGE_PAIR,
      pairs: v.custom<WordPair[]>(Array.isArray, "expected a list"),
      name: v.optional(v.string()),
    }),
  ),
  serialize: (dictionaries) => dictionaries,
};

/** The source documents to which a language model is adapted, and the translations on which it is scored. */
export const ADAPTATION_FILE: JsonFileType<Document[]> = {
  subdirectory: "inputs",
  extension: "stories.json",
  schema: v.array(v.custom<Document>(isRecord, "expected a document")),
  serialize: (documents) => documents.map(({ id, lang, text, tokens }) => ({ id, lang, text, tokens })),
};

// Jobs

/** A spec may leave a key unset by giving it `null`, which is stored as it is. */
function unsetIfNull<T>(schema: v.GenericSchema<T>): v.GenericSchema<unknown, T | undefined> {
  return v.optional(
    v.pipe(
      v.nullable(schema),
      v.transform((value) => value ?? undefined),
    ),
  );
}

const SELECTION = v.pipe(
  v.object({
    skip: unsetIfNull(UINT32),
    take: unsetIfNull(UINT32),
    linked: unsetIfNull(v.boolean()),
    labels: unsetIfNull(opaqueRecord<Record<string, string>>()),
    inputs: v.record(v.string(), KEY),
  }),
  v.transform(({ inputs, ...rest }): Selection => ({ ...rest, tokenKeys: inputs })),
);

export function serializeSelection({ skip, take, linked, labels, tokenKeys }: Selection): unknown {
  return { skip, take, linked, labels, inputs: tokenKeys };
}

export const JOB_FILE: JsonFileType<Job> = {
  subdirectory: "runs",
  extension: "job.json",
  schema: v.pipe(
    v.object({
      version: v.string(),
      languages: LANGUAGE_PAIR,
      coherence: v.object({ top: UINT32, neverTogether: v.picklist([0, -1]), relevance: numberInRange(0, 1) }),
      training: SELECTION,
      classification: v.pipe(
        opaqueRecord(),
        // `v.record` would skip a task named "constructor".
        v.transform((tasks) => new Map(Object.entries(tasks))),
        v.map(v.string(), v.object({ train: SELECTION, test: SELECTION, multiLabel: unsetIfNull(v.boolean()) })),
        v.transform((tasks) => Object.fromEntries(tasks)),
      ),
      reference: v.optional(SELECTION),
      test: v.optional(SELECTION),
      languageModel: v.optional(KEY),
      options: opaqueRecord<TrainOptions>(),
      scenario: v.optional(v.picklist(SCENARIO_NAMES)),
      comparability: v.optional(numberInRange(0, 1)),
      coverage: v.optional(numberInRange(0, 1)),
      dictionary: v.optional(KEY),
      monolingual: v.optional(SELECTION),
      wordVectorRevision: v.optional(v.string()),
    }),
    v.transform(({ languageModel, dictionary, ...rest }) => ({
      ...rest,
      languageModelKey: languageModel,
      dictionaryKey: dictionary,
    })),
  ),
  // The job's key is the hash of this object, so the order of its keys must not change.
  serialize: ({ coherence: { top, neverTogether, relevance }, ...job }) => ({
    version: job.version,
    languages: job.languages,
    coherence: { top, neverTogether, relevance },
    training: serializeSelection(job.training),
    classification: mapValues(job.classification, ({ train, test, multiLabel }) => ({
      train: serializeSelection(train),
      test: serializeSelection(test),
      multiLabel,
    })),
    reference: job.reference && serializeSelection(job.reference),
    test: job.test && serializeSelection(job.test),
    languageModel: job.languageModelKey,
    options: job.options,
    scenario: job.scenario,
    comparability: job.comparability,
    coverage: job.coverage,
    dictionary: job.dictionaryKey,
    monolingual: job.monolingual && serializeSelection(job.monolingual),
    wordVectorRevision: job.wordVectorRevision,
  }),
};

/** The part of a job that every release can read. */
export const JOB_VERSION = { ...JOB_FILE, schema: v.object({ version: v.string() }) };

export function computeJobKey(job: Job): string {
  return computeKey(JOB_FILE.serialize(job));
}

// Outcomes

const PROFILE_WORD = v.pipe(
  v.object({ word: v.string(), spelling: v.string(), entropy: v.optional(SCORE) }),
  v.transform(({ word, spelling, entropy }) => ({ word, surfaceForm: spelling, entropy })),
);

function serializeProfile(profile: Profile): unknown {
  return mapValues(profile, (topics) =>
    topics.map((words) => words.map(({ word, surfaceForm, entropy }) => ({ word, spelling: surfaceForm, entropy }))),
  );
}

const NEW_WORDS = v.object({
  topic: UINT32,
  words: v.record(v.string(), v.array(v.object({ word: v.string(), probability: SCORE }))),
});

function hasConsistentTopics({ profile, newWords = [] }: Outcome): boolean {
  const topicCounts = new Map(Object.entries(profile).map(([lang, topics]) => [lang, topics.length]));
  return (
    new Set(topicCounts.values()).size === 1 &&
    newWords.every(({ topic, words }) => Object.keys(words).every((lang) => topic < (topicCounts.get(lang) ?? 0)))
  );
}

export const OUTCOME_FILE: JsonFileType<Outcome> = {
  subdirectory: "runs",
  extension: "json",
  schema: v.pipe(
    v.object({
      measures: ROW,
      topics: v.record(v.string(), v.array(v.array(PROFILE_WORD))),
      newWords: v.optional(v.array(NEW_WORDS)),
      seconds: numberInRange(0, Number.MAX_VALUE),
    }),
    v.transform(({ measures, topics, ...rest }): Outcome => ({ ...rest, metrics: measures, profile: topics })),
    v.check(hasConsistentTopics, "expected the same topics in every language"),
  ),
  serialize: ({ metrics, profile, newWords, seconds }) => ({
    measures: metrics,
    topics: serializeProfile(profile),
    newWords,
    seconds,
  }),
};

// Grids

/** A cell of a grid, as it was last run. */
export interface CellStatus {
  coordinates: Coordinates;
  key: string;
  error?: string;
  /** A warning about the run's inputs. */
  warning?: string;
}

export const GRID_FILE: JsonFileType<CellStatus[]> = {
  subdirectory: "runs",
  extension: "grid.json",
  schema: v.array(
    v.pipe(
      v.object({ place: ROW, key: KEY, error: v.optional(v.string()), warning: v.optional(v.string()) }),
      // This restores the axes that JSON dropped because they were unset.
      v.transform(({ place, ...rest }) => ({ ...rest, coordinates: pickAxes(place, AXES) })),
    ),
  ),
  serialize: (cells) =>
    cells.map(({ coordinates, key, error, warning }) => ({ place: pickAxes(coordinates, AXES), key, error, warning })),
};
