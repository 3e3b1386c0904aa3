// Reads and validates topics from any source, given as lists of words by language.
import * as v from "valibot";
import { checkPath, createInputError, createOptionError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import type { Location } from "../../core/location.js";
import { resolveOptions } from "../../core/options.js";
import { isRecord } from "../../core/schema.js";
import { FILE_OPTIONS, type FileOptions } from "../../io/readers/text.js";
import { LANGUAGE_HEADING } from "../headings.js";
import { requireLanguageCode, resolveLanguage } from "../languages/codes.js";
import { createHeaderSpec, getField, hasHeading, readRecords } from "./records.js";
import { parseTopicNumber } from "./topic-names.js";

/**
 * Topics from any source. Each has its words by language, most probable first. The result of `model.topics()` is
 * also accepted.
 */
export type WordLists = readonly (
  | Record<string, readonly string[]>
  | { words: Record<string, { word: string; probability: number }[]> }
)[];

export type WordsByLanguage = Record<string, string[]>;

const WORD_HEADING = /^word$/;
const HEADER = createHeaderSpec("word", (headings) => hasHeading(headings, WORD_HEADING));

/** A word is a string, or an object as `model.topics()` returns it. */
const WORD = v.union([
  v.string(),
  v.pipe(
    v.object({ word: v.string() }),
    v.transform(({ word }) => word),
  ),
]);
/** The entries of a topic's object. `v.record` would skip a language named "constructor". */
const TOPIC_ENTRIES = v.pipe(
  v.custom<Record<string, unknown>>(isRecord),
  v.transform((topic) => Object.entries(isRecord(topic.words) ? topic.words : topic)),
  v.array(v.tuple([v.string(), v.array(WORD)])),
  v.nonEmpty(),
);

/**
 * Reads {@link WordLists} from a JSON array, from JSON Lines with a topic on each line, or from a table with the
 * columns `topic`, `lang` and `word`, in which the most probable words come first.
 *
 * @param path A JSON, CSV, TSV, xlsx or Parquet file.
 * @param options The encoding of the file.
 * @returns The topics, for `evaluate`.
 * @example
 * const scores = await evaluate(await readWordLists("topics.json"), { reference: await readCorpus("wikipedia") });
 */
export async function readWordLists(path: string, options: FileOptions = {}): Promise<WordLists> {
  checkPath(path);
  const { encoding } = resolveOptions(FILE_OPTIONS, options);
  const topics: WordsByLanguage[] = [];
  const listsByTopic = new Map<number, Map<string, string[]>>();
  for await (const { record, location } of readRecords({ path, encoding }, HEADER)) {
    const word = getField(record, WORD_HEADING);
    if (typeof word === "string") {
      const lists = listsByTopic.getOrInsert(parseTopicNumber({ record, location }), new Map());
      lists.getOrInsert(resolveLanguage(getField(record, LANGUAGE_HEADING), location), []).push(word.trim());
    } else {
      topics.push(parseTopic(record, location));
    }
  }
  for (const [, lists] of [...listsByTopic].sort(([a], [b]) => a - b)) topics.push(Object.fromEntries(lists));
  if (topics.length === 0) throw createInputError({ path }, "the file holds no topics.");
  return topics;
}

/** Validates the {@link WordLists} that a program passed, and normalises their language codes. */
export function parseWordLists(topics: unknown): WordsByLanguage[] {
  if (!Array.isArray(topics) || topics.length === 0) {
    throw createOptionError(`Expected a model, or a list of topics' words, not ${formatValue(topics)}.`);
  }
  return topics.map((topic, index) => parseTopic(topic, { kind: "Topic", index }));
}

function parseTopic(topic: unknown, location: Location): WordsByLanguage {
  const { success, output } = v.safeParse(TOPIC_ENTRIES, topic);
  if (success) return Object.fromEntries(output.map(([name, words]) => [requireLanguageCode(name, location), words]));
  const example = '{"en": ["bank"], "de": ["Bank"]}';
  throw createInputError(location, `expected a topic like ${example}, found ${formatValue(topic)}.`);
}
