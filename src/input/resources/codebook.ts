// Reads codebooks, which list the seed words of named topics.
import { createInputError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { resolveOptions } from "../../core/options.js";
import { isRecord } from "../../core/schema.js";
import { recordSourceFiles } from "../../io/output/source-files.js";
import { createFileLocation } from "../../io/readers/bytes.js";
import { toInputList } from "../../io/readers/paths.js";
import { isBinaryTable } from "../../io/readers/sheets.js";
import {
  FILE_OPTIONS,
  type FileOptions,
  type LocatedRecord,
  readHead,
  readLines,
  type TextFile,
} from "../../io/readers/text.js";
import { parseListCell } from "../cells.js";
import { normalizeIdentifier } from "../corpus/document.js";
import { findLanguageColumns, isRowNumberField, LANGUAGE_HEADING, type LanguageColumn } from "../headings.js";
import { resolveLanguage } from "../languages/codes.js";
import { parseInputPath } from "../languages/paths.js";
import { convertZawgyiWords } from "../languages/zawgyi.js";
import { stripMarkup } from "../markup.js";
import { createHeaderSpec, getField, hasCsvExtension, hasHeading, isJsonFile, readRecords } from "./records.js";
import { NAME_HEADING, TOPIC_HEADING } from "./topic-names.js";

/** An entry of a codebook. Entries with the same name form one topic. Topics are numbered from 0 in their order. */
export interface SeedTopic {
  name: string;
  /** Inflected forms also match, and `econom*` matches every word with that prefix. */
  words: readonly string[];
  /** Default: the language whose vocabulary has the most of the codebook's words. */
  lang?: string;
}

const WORDS_HEADING = /^(seed|key)?(words?|terms?)$|^seeds?$/;
const WORD_SEPARATOR = /[,;|，、；،\t\r\n]/;

const HEADER = createHeaderSpec("words", (headings) => {
  if (hasHeading(headings, WORDS_HEADING)) return true;
  const hasName = hasHeading(headings, NAME_HEADING) || hasHeading(headings, TOPIC_HEADING);
  return hasName && findWordColumns(headings).length > 0;
});

/**
 * Reads codebooks: lines such as `Economy: bank, inflation`, or tables with the columns `name`, `words` and
 * optionally `lang`.
 *
 * @param inputs Each is a file, with an optional `LANG=` prefix.
 * @param options The encoding of the files.
 * @returns The entries in file order, for the training option `seedWords`.
 * @example
 * const model = await train(corpus, { topics: 20, seedWords: await readSeedWords("en=codebook.txt") });
 */
export async function readSeedWords(
  inputs: string | readonly string[],
  options: FileOptions = {},
): Promise<SeedTopic[]> {
  const { encoding } = resolveOptions(FILE_OPTIONS, options);
  const topics: SeedTopic[] = [];
  for (const input of toInputList(inputs)) {
    const { path, declaredLang } = parseInputPath(input);
    for (const topic of await readCodebook({ path, encoding }, declaredLang)) topics.push(topic);
    recordSourceFiles(topics, [path]);
  }
  return topics;
}

async function readCodebook(file: TextFile, declaredLang?: string): Promise<SeedTopic[]> {
  const isPlainText = await isPlainTextCodebook(file);
  const topics: SeedTopic[] = [];
  for await (const { record, location } of isPlainText ? readPlainTextRecords(file) : readRecords(file, HEADER)) {
    const recordTopics = parseSeedTopics({ record, location }, declaredLang);
    if (recordTopics.length === 0) {
      const expected = isPlainText ? 'a line like "Economy: bank, inflation"' : 'a "name" and its "words"';
      const actual = isPlainText ? getField(record, NAME_HEADING) : record;
      throw createInputError(location, `expected ${expected}, found ${formatValue(actual)}.`);
    }
    topics.push(...recordTopics);
  }
  if (topics.length === 0) throw createInputError(createFileLocation(file), "the codebook holds no seed words.");
  return topics;
}

async function isPlainTextCodebook(file: TextFile): Promise<boolean> {
  if (hasCsvExtension(file) || (await isBinaryTable(file)) || (await isJsonFile(file))) return false;
  const [firstLine] = (await readHead(file)).trimStart().split(/[\r\n]/, 1);
  return /[:：]/.test(firstLine) || !HEADER.matches(firstLine.split(/[\t,;]/));
}

/** Yields each line such as `Economy: bank, inflation` as a record. Skips blank lines and `#` comments. */
async function* readPlainTextRecords(file: TextFile): AsyncGenerator<LocatedRecord> {
  for await (const { firstLine, lines } of readLines(file)) {
    for (const [index, line] of lines.entries()) {
      if (/^\s*(#|$)/.test(line)) continue;
      const [, name = line, words] = /^(.*?)[:：](.*)$/s.exec(line) ?? [];
      yield { record: { name, words }, location: createFileLocation(file, firstLine + index) };
    }
  }
}

/** Returns an entry for each language in which the record lists words, or none if it has no name. */
function parseSeedTopics(located: LocatedRecord, declaredLang?: string): SeedTopic[] {
  const { record } = located;
  const name = normalizeIdentifier(getField(record, NAME_HEADING) ?? getField(record, TOPIC_HEADING) ?? "");
  return findWordFields(located, declaredLang).flatMap(({ value, lang }) => {
    const items = [value ?? []].flat().flatMap((cell) => parseListCell(stripMarkup(String(cell)), WORD_SEPARATOR));
    const words = convertZawgyiWords(items.map(normalizeIdentifier).filter(Boolean), lang);
    return name && words.length > 0 ? { name, words, ...(lang && { lang }) } : [];
  });
}

/** Returns the `words` field of a long record, or the field of each language of a wide one. */
function findWordFields({ record, location }: LocatedRecord, declared?: string): { value: unknown; lang?: string }[] {
  const value = getField(record, WORDS_HEADING);
  if (value === undefined && isRecord(record)) {
    const keys = Object.keys(record).filter((key) => !isRowNumberField(key, record));
    return findWordColumns(keys).map(({ heading, lang }) => ({ value: record[heading], lang }));
  }
  const langName = getField(record, LANGUAGE_HEADING) || declared;
  return [{ value, lang: langName ? resolveLanguage(langName, location, { declared }) : undefined }];
}

/** Returns the columns with headings such as `de` or `words_de`. */
function findWordColumns(headings: string[]): LanguageColumn[] {
  return findLanguageColumns(headings).filter(({ baseName }) => !baseName || WORDS_HEADING.test(baseName));
}
