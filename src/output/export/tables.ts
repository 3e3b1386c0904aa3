// Topics, words and prevalence as tidy tables.
import type { Prevalence } from "../../tasks/analysis/prevalence.js";
import type { Topic, TopicWord } from "../../tasks/analysis/topics.js";
import type { Row } from "./schema.js";
import type { Table } from "./write-table.js";

/** Returns a table that has a row for each record, with the record's values for `columns`. */
export function createTable(columns: string[], records: Record<string, unknown>[]): Table {
  return { columns, batches: [records.map((record) => columns.map((name) => [name, record[name]]))] };
}

/**
 * Returns a row for each topic, with a column of words for each language, followed by the diagnostics if the topics have
 * them. Users fill in `name` to name the topics.
 */
export function createTopicsTable(topics: Topic[]): Table {
  const listWords = (entries: TopicWord[]) => entries.map(({ word }) => word);
  const records = topics.map(({ topic, name, share, alignment, mark, words, coherence, exclusivity, diagnostics }) => {
    const languageCells = Object.entries(diagnostics ?? {}).flatMap(([lang, scores]) => [
      [`coherence_${lang}`, scores.coherence],
      [`exclusivity_${lang}`, scores.exclusivity],
      [`frex_${lang}`, listWords(scores.frex)],
    ]);
    return Object.fromEntries([
      ...Object.entries({ topic, name, share, alignment, mark }),
      ...Object.entries(words).map(([lang, entries]) => [`words_${lang}`, listWords(entries)]),
      ...(diagnostics ? Object.entries({ coherence, exclusivity }) : []),
      ...languageCells,
    ]);
  });
  return createTable(Object.keys(records[0]), records);
}

/** Returns a row for each word of each topic and language. */
export function createWordsTable(topics: Topic[]): Table {
  function* generateBatches(): Generator<Row[]> {
    for (const { topic, name, words } of topics) {
      for (const [lang, entries] of Object.entries(words)) {
        yield entries.map((entry, index) => Object.entries({ topic, name, lang, rank: index + 1, ...entry }));
      }
    }
  }
  return { columns: ["topic", "name", "lang", "rank", "word", "probability", "count"], batches: generateBatches() };
}

/** Returns a row for each topic of each group. The first columns identify the group. */
export function createPrevalenceTable({ by, fields = by ? [by] : [], period, groups }: Prevalence): Table {
  const resultColumns = ["topic", "name", "alignment", "mark", "documents", "share", "low", "high"];
  const isReserved = (name: string) => name === period || resultColumns.includes(name);
  const fieldsByName = Object.fromEntries(fields.map((field) => [field, true]));
  const fieldColumns = fields.map((field) => findUnusedColumnName(field, isReserved, fieldsByName));
  const records = groups.flatMap((group) => {
    const values = group.values ?? [group.value];
    const fieldCells = Object.fromEntries(fieldColumns.map((column, index) => [column, values[index]]));
    const groupKey = { ...fieldCells, ...(period && { [period]: group.period }) };
    return group.topics.map((topic) => ({ ...groupKey, documents: group.documents, ...topic }));
  });
  const groupColumns = [...fieldColumns, period].filter((name) => name !== undefined);
  return createTable([...groupColumns, ...resultColumns], records);
}

/**
 * Returns the column name for the user's field `fieldName`. A reserved name is prefixed with `metadata_` until it is
 * neither reserved nor another key of `metadata`.
 */
export function findUnusedColumnName(
  fieldName: string,
  isReserved: (name: string) => boolean,
  metadata: object = {},
): string {
  let name = fieldName;
  while (isReserved(name) || (name !== fieldName && Object.hasOwn(metadata, name))) name = `metadata_${name}`;
  return name;
}
