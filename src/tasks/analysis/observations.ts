// The input of corpus-level statistics: each document's topic proportions and fields, without most of its text.
import { CrosstopicError, createOptionError } from "../../core/errors.js";
import { formatCount, formatOption, formatValue } from "../../core/format.js";
import type { Location } from "../../core/location.js";
import { list } from "../../core/options.js";
import type { RunOptions } from "../../core/run-options.js";
import { readBatches } from "../../input/corpus/batches.js";
import { FileCorpus } from "../../input/corpus/corpus.js";
import type { Document, DocumentEntry, Documents } from "../../input/corpus/document.js";
import { getPathValue } from "../../input/field-paths.js";
import { getDocumentField, normalizeHeading } from "../../input/headings.js";
import { UNDETERMINED_LANGUAGE } from "../../input/languages/codes.js";
import { assertAligned, getLanguageCodes, type ModelData, resolveLanguageIndex } from "../../model/data.js";
import { inferBatches } from "../inference.js";
import { checkMetadata } from "../metadata.js";
import { type Content, ContentSampler } from "./content-sample.js";

/** The part of a document that determines the names of its fields. */
export type FieldRecord = Pick<Document, "labels" | "metadata">;

/** Throws if an option names a field that none of `records` has. */
type FieldCheck = (records: FieldRecord[]) => void;

export interface Observation extends FieldRecord, Pick<Document, "lang"> {
  id: string;
  location: Location;
  /** The number of tokens that are in the model's vocabulary. */
  knownTokenCount: number;
  /** The fraction of the known tokens that are in dropped topics. `knownTokenCount` excludes them. */
  droppedFraction?: number;
  /** The proportion of each topic. */
  proportions: Float32Array;
  excerpt?: string;
  /** The start of the document, if it is in the sample from which translations can be mined. */
  content?: Content;
}

export interface ObservationSet {
  observations: Observation[];
  /** The number of documents with no known token. They are skipped because their proportions would be the prior's. */
  skippedCount: number;
  /** The number of documents that are skipped because they belong to dropped topics. */
  droppedCount: number;
  /** The number of documents that are not in the selected languages, which default to the model's. */
  unselectedCount: number;
}

/** The numbers of input documents that a result does not use. */
export interface LeftOut {
  /** Those with no word that the model knows. */
  wordless: number;
  /** Those without a value in a field that the options name. */
  blank: number;
  /** Those in a language that the model lacks or the option `languages` excludes, if there are any. */
  otherLanguages?: number;
  /** Those that belong to topics that an edit dropped, if there are any. */
  dropped?: number;
}

/** `usedCount` is the number of the set's observations that a result uses. */
export function countLeftOut(
  { observations, skippedCount, unselectedCount, droppedCount }: ObservationSet,
  usedCount: number,
): LeftOut {
  const blank = observations.length - usedCount;
  return {
    wordless: skippedCount,
    blank,
    ...(unselectedCount > 0 && { otherLanguages: unselectedCount }),
    ...(droppedCount > 0 && { dropped: droppedCount }),
  };
}

/** Infers the topics of `documents`, or of those in `langs`. Throws `NO_WORDS` if none of them has a known token. */
export async function collectObservations(
  model: ModelData,
  documents: Documents,
  { langs, checkFields, ...runOptions }: RunOptions & { langs?: string[]; checkFields?: FieldCheck },
  createExcerpt?: (document: Document) => string,
): Promise<ObservationSet> {
  const observations: Observation[] = [];
  const samplers = new Map<string, ContentSampler>();
  let [skippedCount, unselectedCount, droppedCount] = [0, 0, 0];
  let pendingCheck = checkFields;
  for await (const { entries, results } of inferBatches(model, documents, runOptions)) {
    if (pendingCheck) await checkFieldsEarly(documents, entries, pendingCheck, runOptions);
    pendingCheck = undefined;
    let index = 0;
    for (const { id, lang, labels, metadata, known, dropped, topic, topics } of results) {
      const { document, location, isSetAside } = entries[index++];
      if (langs ? !langs.includes(lang) : isSetAside && lang !== UNDETERMINED_LANGUAGE) {
        unselectedCount++;
        continue;
      }
      if (topic === undefined) {
        if (known === 0) skippedCount++;
        else droppedCount++;
        continue;
      }
      const proportions = new Float32Array(topics);
      const excerpt = createExcerpt?.(document);
      const observation: Observation = {
        id,
        lang,
        labels,
        metadata,
        location,
        knownTokenCount: known * (1 - (dropped ?? 0)),
        droppedFraction: dropped,
        proportions,
        excerpt,
      };
      samplers.getOrInsertComputed(lang, () => new ContentSampler()).add(observation, document);
      observations.push(observation);
    }
  }
  if (observations.length > 0) return { observations, skippedCount, unselectedCount, droppedCount };
  if (droppedCount > 0) {
    throw new CrosstopicError("NO_WORDS", "Every input document with a known word belongs to the dropped topics.");
  }
  if (langs && skippedCount === 0) {
    throw new CrosstopicError("BAD_INPUT", `The input has no document in the selected languages: ${langs.join(", ")}.`);
  }
  const message = `No word of the ${formatCount(skippedCount, "input document")} is in the model's vocabulary.`;
  throw new CrosstopicError("NO_WORDS", message);
}

/**
 * Reports a misspelt field without waiting for inference. A field that `firstBatch` lacks may occur later, so the whole
 * input is then read. An iterator can be read only once, and its fields are checked after inference.
 */
async function checkFieldsEarly(
  documents: Documents,
  firstBatch: DocumentEntry[],
  checkFields: FieldCheck,
  { signal }: RunOptions,
): Promise<void> {
  if (!(documents instanceof FileCorpus || Array.isArray(documents))) return;
  const toRecord = ({ document: { labels, metadata } }: DocumentEntry) => ({ labels, metadata });
  try {
    checkFields(firstBatch.map(toRecord));
  } catch {
    const batches = await Array.fromAsync(readBatches(documents, signal), (entries) => entries.map(toRecord));
    checkFields(batches.flat());
  }
}

export const LANGUAGES_OPTION = list("use only the documents in these languages, like en,de (default: all)");

/** Like `collectObservations`, for the user's names of `languages`. Throws if the input's languages are not aligned. */
export async function collectAlignedObservations(
  model: ModelData,
  documents: Documents,
  { languages, checkFields }: { languages?: readonly string[]; checkFields: FieldCheck },
  runOptions: RunOptions,
): Promise<ObservationSet> {
  const codes = getLanguageCodes(model);
  const langs = languages?.map((name) => codes[resolveLanguageIndex(model, name, formatOption("languages"))]);
  const observationSet = await collectObservations(model, documents, { ...runOptions, langs, checkFields });
  assertAligned(
    model,
    listLanguages(model, observationSet.observations).map((code) => codes.indexOf(code)),
    `Or use one aligned group at a time, like ${formatOption("languages", model.summary.aligned[0])}`,
  );
  return observationSet;
}

/** Returns the codes of the languages that `observations` are in, in the model's order. */
export function listLanguages(model: ModelData, observations: Iterable<Observation>): string[] {
  const langs = new Set(Array.from(observations, ({ lang }) => lang));
  return getLanguageCodes(model).filter((code) => langs.has(code));
}

/** Returns the mean proportion of each topic, which is NaN if there are no `observations`. */
export function computeMeanProportions(observations: Observation[], topicCount: number): Float64Array {
  const totals = new Float64Array(topicCount);
  for (const { proportions } of observations) {
    for (let topic = 0; topic < topicCount; topic++) totals[topic] += proportions[topic];
  }
  return totals.map((total) => total / observations.length);
}

/** Returns `lang`, followed by `labels` and the metadata fields that occur, in order of first appearance. */
export function listFieldNames(observations: FieldRecord[]): string[] {
  const names = new Set(["lang"]);
  for (const { labels, metadata = {} } of observations) {
    if (labels?.length) names.add("labels");
    for (const name of Object.keys(metadata)) names.add(name);
  }
  return [...names];
}

/** Returns the field of `observations` that `name` refers to, in any letter case. It may be a dotted path. */
export function resolveFieldName(observations: FieldRecord[], name: string): string {
  const field = findFieldName(observations, name);
  if (field !== undefined) return field;
  const fields = listFieldNames(observations).join(", ");
  throw createOptionError(`No document has a field ${formatValue(name)}. The fields are: ${fields}.`);
}

/** Like `resolveFieldName`, but returns undefined if there is no such field. */
export function findFieldName(observations: FieldRecord[], name: string): string | undefined {
  if (Object.hasOwn(observations[0]?.metadata ?? {}, name)) return name;
  const fields = listFieldNames(observations);
  if (fields.includes(name)) return name;
  const normalizedName = getDocumentField(name) ?? normalizeHeading(name);
  const field = fields.find((candidate) => normalizeHeading(candidate) === normalizedName);
  if (field !== undefined) return field;
  return observations.some(({ metadata = {} }) => getPathValue(metadata, name) !== undefined) ? name : undefined;
}

/** Returns the distinct values of `field` as strings: none if it is missing or blank, and several if it is a list. */
export function getFieldValues({ lang, labels, metadata = {}, location }: Observation, field: string): string[] {
  if (field === "lang") return [lang];
  const value =
    field === "labels" ? labels : Object.hasOwn(metadata, field) ? metadata[field] : getPathValue(metadata, field);
  if (typeof value === "object" && !(value instanceof Date)) checkMetadata({ [field]: value }, location);
  const texts = Array.isArray(value) ? [...new Set(value.map(stringifyFieldValue))] : [stringifyFieldValue(value)];
  return texts.filter(Boolean);
}

function stringifyFieldValue(value: unknown): string {
  if (value instanceof Date) return value.toJSON() ?? "";
  return (typeof value === "object" && value ? JSON.stringify(value) : String(value ?? "")).trim().normalize();
}
