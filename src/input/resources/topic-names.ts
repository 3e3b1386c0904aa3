// Reads tables that name topics.
import { checkPath, createInputError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { resolveOptions } from "../../core/options.js";
import { recordSourceFiles } from "../../io/output/source-files.js";
import { FILE_OPTIONS, type FileOptions, type LocatedRecord } from "../../io/readers/text.js";
import { parseIdCell } from "../cells.js";
import { normalizeIdentifier } from "../corpus/document.js";
import { createHeaderSpec, getField, hasHeading, readRecords } from "./records.js";

/** The names of topics, by topic number. */
export type TopicNames = Readonly<Record<number, string>>;

export const NAME_HEADING = /^((topic)?name|label|category|code|theme)$/;
export const TOPIC_HEADING = /^topic$/;

const HEADER = createHeaderSpec("name", (headings) => hasHeading(headings, NAME_HEADING));
/** Our CSV writer puts an apostrophe before a value that a spreadsheet would evaluate as a formula. */
const FORMULA_ESCAPE = /^'(?=[=+\-@])/;

/**
 * Reads a table with the columns `topic` and `name`, such as an exported table of topics with the names filled in.
 *
 * @param path A CSV, TSV, xlsx, Parquet or JSON file.
 * @param options The encoding of the file.
 * @returns The names by topic number, for `Model.named`.
 * @example
 * const namedModel = model.named(await readTopicNames("topics.csv"));
 */
export async function readTopicNames(path: string, options: FileOptions = {}): Promise<TopicNames> {
  checkPath(path);
  const { encoding } = resolveOptions(FILE_OPTIONS, options);
  const names: Record<number, string> = {};
  for await (const { record, location } of readRecords({ path, encoding }, HEADER)) {
    const topic = parseTopicNumber({ record, location });
    const cell = String(getField(record, NAME_HEADING) ?? "");
    const name = cell.trim().normalize().replace(FORMULA_ESCAPE, "");
    names[topic] ||= name;
    if (name && name !== names[topic]) {
      const problem = `topic ${topic} is named both ${formatValue(names[topic])} and ${formatValue(name)}`;
      throw createInputError(location, `${problem}. Keep one.`);
    }
  }
  return recordSourceFiles(names, [path]);
}

/** Returns the `topic` field of a record, which must be a non-negative integer. */
export function parseTopicNumber({ record, location }: LocatedRecord): number {
  const topic = parseIdCell(normalizeIdentifier(getField(record, TOPIC_HEADING) ?? ""), location);
  if (/^\d+$/.test(topic)) return Number(topic);
  throw createInputError(location, `expected a number under "topic", found ${formatValue(record)}.`);
}
