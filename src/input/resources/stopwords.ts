// Reads stop lists, and selects the stop words of a language.
import { createInputError } from "../../core/errors.js";
import { formatValue } from "../../core/format.js";
import { resolveOptions } from "../../core/options.js";
import { isRecord } from "../../core/schema.js";
import { recordSourceFiles } from "../../io/output/source-files.js";
import { readJsonFile } from "../../io/readers/json.js";
import { splitFileName, toInputList } from "../../io/readers/paths.js";
import { isBinaryTable, readSheets } from "../../io/readers/sheets.js";
import { findTables, type TableRecord } from "../../io/readers/table.js";
import { FILE_OPTIONS, type FileOptions, readWholeText, type TextFile } from "../../io/readers/text.js";
import { findLanguageColumns, LANGUAGE_HEADING } from "../headings.js";
import { requireLanguageCode, resolveLanguage, toLanguageCode } from "../languages/codes.js";
import { parseInputPath } from "../languages/paths.js";
import { convertZawgyiWords } from "../languages/zawgyi.js";
import { createHeaderSpec, getField, hasCsvExtension, hasHeading } from "./records.js";

/** Stop words by language. Those under the key `*` apply to every language. */
export type Stopwords = Record<string, readonly string[]>;

/** A part of a file that lists words, with their language if the file gives it. */
interface Fragment {
  text: string;
  lang?: string;
}

const ALL_LANGUAGES = "*";
const WORD_HEADING = /^(stop)?(words?|terms?|list)$/;
/** A wider row that contains "word" is a list of stop words, not a header. */
const MAX_LONG_FORMAT_COLUMNS = 4;
const WORD = /[^\s,;"“”„，、；]+/g;
const SINGLE_QUOTED = /^['‘](.+)['’]$/;
/** `#` starts a comment line. `|` starts a comment anywhere, as in Snowball's lists. */
const COMMENT = /^[ \t]*#.*|\|.*/gm;

const HEADER = createHeaderSpec("word", (headings) => {
  if (headings.length <= MAX_LONG_FORMAT_COLUMNS && hasHeading(headings, WORD_HEADING)) return true;
  // R and pandas write row numbers under an empty heading.
  const names = headings[0] ? headings : headings.slice(1);
  // A list of words may start with "it" and "is", so a wide header must consist of languages only.
  return names.length > 1 && findLanguageColumns(names).length === names.length;
});

/**
 * Reads stop lists: plain text, JSON, or tables with a column `word` or a column for each language.
 *
 * @param inputs Each is a file, with an optional `LANG=` prefix.
 * @param options The encoding of the files.
 * @returns The words by language, for {@link TrainOptions.stopwords}. Words without a language are under `*`.
 * @example
 * const model = await train(corpus, { stopwords: await readStopwords(["names.txt", "de=stoppwoerter.txt"]) });
 */
export async function readStopwords(inputs: string | readonly string[], options: FileOptions = {}): Promise<Stopwords> {
  const { encoding } = resolveOptions(FILE_OPTIONS, options);
  const files = toInputList(inputs).map(parseInputPath);
  const wordsByLanguage = new Map<string, string[]>();
  for (const { path, declaredLang } of files) {
    for (const { text, lang = declaredLang ?? ALL_LANGUAGES } of await readFragments({ path, encoding })) {
      if (declaredLang && lang !== declaredLang) continue;
      const words = wordsByLanguage.getOrInsert(lang, []);
      for (const word of text.match(WORD) ?? []) words.push(word.replace(SINGLE_QUOTED, "$1"));
    }
  }
  const paths = files.map(({ path }) => path);
  return recordSourceFiles(Object.fromEntries(wordsByLanguage), paths);
}

/** Returns the words of the option `stopwords` that apply to `lang`. */
export function selectStopwords(lang: string, stopwords: readonly string[] | Stopwords = []): string[] {
  const listsByLanguage = isRecord(stopwords) ? stopwords : { [ALL_LANGUAGES]: stopwords };
  const words = Object.entries(listsByLanguage).flatMap(([name, list]) =>
    name === ALL_LANGUAGES || toLanguageCode(name) === lang ? list : [],
  );
  return convertZawgyiWords(words, lang);
}

async function readFragments(file: TextFile): Promise<Fragment[]> {
  const isBinary = await isBinaryTable(file);
  if (splitFileName(file.path).extension === "json") return readJsonFragments(file);
  const tableFragments = isBinary || hasCsvExtension(file) ? await readTableFragments(file) : [];
  if (tableFragments.length > 0) return tableFragments;
  // Without a header, every cell or line lists words.
  if (!isBinary) return [{ text: (await readWholeText(file)).replace(COMMENT, "") }];
  return (await readSheets(file)).flatMap(({ rows, startsWithHeader }) =>
    rows.slice(startsWithHeader ? 1 : 0).map(({ cells }) => ({ text: cells.join(" ") })),
  );
}

/** Reads an array of words, or an object with such an array for each language. */
async function readJsonFragments({ path, encoding }: TextFile): Promise<Fragment[]> {
  const json = await readJsonFile(path, encoding);
  return Object.entries(isRecord(json) ? json : { [ALL_LANGUAGES]: json }).map(([name, words]) => {
    if (!Array.isArray(words))
      throw createInputError({ path }, `expected a list of words, found ${formatValue(words)}.`);
    return { text: words.join(" "), lang: name === ALL_LANGUAGES ? undefined : requireLanguageCode(name, { path }) };
  });
}

async function readTableFragments(file: TextFile): Promise<Fragment[]> {
  const { tables } = await findTables(file, HEADER);
  const fragments: Fragment[] = [];
  for (const { batches } of tables) {
    for await (const records of batches) for (const record of records) fragments.push(...parseRow(record));
  }
  return fragments;
}

function parseRow({ record, location }: TableRecord): Fragment[] {
  const word = getField(record, WORD_HEADING);
  if (word === undefined) {
    return findLanguageColumns(Object.keys(record)).map(({ heading, lang }) => ({ text: record[heading], lang }));
  }
  const langName = getField(record, LANGUAGE_HEADING);
  return [{ text: String(word), lang: langName ? resolveLanguage(langName, location) : undefined }];
}
