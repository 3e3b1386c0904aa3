// Detects the format of each dictionary file, and reads it.
import { choice, type OptionTable, resolveOptions } from "../../../core/options.js";
import { recordSourceFiles } from "../../../io/output/source-files.js";
import { createFileLocation } from "../../../io/readers/bytes.js";
import { readRows, type Sheet, sampleDelimiters } from "../../../io/readers/csv.js";
import { isParquet, readParquetSheet } from "../../../io/readers/parquet.js";
import { toInputList } from "../../../io/readers/paths.js";
import { FILE_OPTIONS, type FileOptions, readLines, type TextFile } from "../../../io/readers/text.js";
import { isWorkbook, readWorkbook } from "../../../io/readers/xlsx.js";
import { convertZawgyiWords } from "../../languages/zawgyi.js";
import { createWordPair, type Dictionary, type DictionaryFormat, isEntryLine } from "./entries.js";
import { type DictionaryFile, parseDictionaryInput } from "./languages.js";
import { isCedictLine, isDingLine, readCedict, readDing, readMuse } from "./line-formats.js";
import { readDictionaryTable } from "./table.js";
import { isTei, readTei } from "./tei.js";

export type { Dictionary, DictionaryFormat, WordPair } from "./entries.js";
export { LONG_FORMAT_HEADER } from "./table.js";

const SAMPLE_LINE_COUNT = 200;
/** Breaks ties between delimiters. A tab is never part of an entry, and a comma often is. */
const DELIMITER_PRIORITY = ["\t", ";", "|", ","];

const READERS: Record<DictionaryFormat, (file: DictionaryFile) => Promise<Dictionary | Dictionary[]>> = {
  tsv: (file) => readDelimitedFile(file, "\t"),
  csv: async (file) => readDelimitedFile(file, await detectDelimiter(file, DELIMITER_PRIORITY.slice(1))),
  xlsx: async (file) => readDictionarySheets(await readWorkbook(file), file),
  parquet: async (file) => readDictionarySheets([await readParquetSheet(file)], file),
  muse: readMuse,
  cedict: readCedict,
  ding: readDing,
  tei: readTei,
};

/** The options of `readDictionary`. */
export interface DictionaryOptions extends FileOptions {
  /** The format of every file. Default: detected from each file's content. */
  dictionaryFormat?: DictionaryFormat;
}

export const DICTIONARY_FORMAT_OPTIONS = {
  dictionaryFormat: choice(
    "the format of dictionary files (default: detected from content)",
    Object.keys(READERS) as DictionaryFormat[],
  ),
} satisfies OptionTable<Omit<DictionaryOptions, keyof FileOptions>>;

/**
 * Reads dictionaries in TSV, CSV, xlsx, Parquet, MUSE, CC-CEDICT, Ding or FreeDict's TEI format. The languages come
 * from the prefix, else from the header, else from a file name such as `en-de.tsv`.
 *
 * @param inputs Each is a file, with an optional `LANG:LANG=` prefix.
 * @param options The format and encoding of the files.
 * @returns A dictionary for each pair of languages in each file, for the training option `dictionary`.
 * @example
 * const model = await train(corpus, { dictionary: await readDictionary(["en-de.tsv", "en:es=words.csv"]) });
 */
export async function readDictionary(
  inputs: string | readonly string[],
  options: DictionaryOptions = {},
): Promise<Dictionary[]> {
  const { encoding, dictionaryFormat } = resolveOptions({ ...FILE_OPTIONS, ...DICTIONARY_FORMAT_OPTIONS }, options);
  const dictionaries: Dictionary[] = [];
  for (const input of toInputList(inputs)) {
    const file = parseDictionaryInput(input, encoding);
    const format = dictionaryFormat ?? (await detectFormat(file));
    for (const dictionary of [await READERS[format](file)].flat()) {
      dictionaries.push(recordSourceFiles({ name: file.path, format, ...convertZawgyiPairs(dictionary) }, [file.path]));
    }
  }
  return dictionaries;
}

async function detectFormat(file: DictionaryFile): Promise<DictionaryFormat> {
  if (await isWorkbook(file)) return "xlsx";
  if (await isParquet(file)) return "parquet";
  if (await isTei(file)) return "tei";
  const sample = await sampleEntryLines(file);
  const matchesMostLines = (predicate: (line: string) => boolean) =>
    sample.filter(predicate).length > sample.length / 2;
  if (matchesMostLines(isCedictLine)) return "cedict";
  if (matchesMostLines(isDingLine)) return "ding";
  const delimiter = await detectDelimiter(file, DELIMITER_PRIORITY);
  if (!matchesMostLines((line) => line.includes(delimiter))) return "muse";
  return delimiter === "\t" ? "tsv" : "csv";
}

function readDelimitedFile(file: DictionaryFile, delimiter: string): Promise<Dictionary[]> {
  return readDictionaryTable(readRows(file, delimiter), file, createFileLocation(file));
}

async function readDictionarySheets(sheets: Sheet[], file: DictionaryFile): Promise<Dictionary[]> {
  const location = createFileLocation(file);
  const tables = sheets.map(({ name, rows, startsWithHeader }) =>
    readDictionaryTable([rows], file, name === undefined ? location : { ...location, sheet: name }, startsWithHeader),
  );
  return (await Promise.all(tables)).flat();
}

async function sampleEntryLines(file: TextFile): Promise<string[]> {
  for await (const { lines } of readLines(file)) {
    const entryLines = lines.filter(isEntryLine);
    if (entryLines.length > 0) return entryLines.slice(0, SAMPLE_LINE_COUNT);
  }
  return [];
}

/** Returns the one of `delimiters` that splits the most rows. */
async function detectDelimiter(file: TextFile, delimiters: string[]): Promise<string> {
  const [best] = (await sampleDelimiters(file))
    .filter(({ delimiter }) => delimiters.includes(delimiter))
    .map(({ delimiter, rows }) => ({
      delimiter,
      splitRowCount: rows.filter((cells) => cells.length > 1).length,
      priority: DELIMITER_PRIORITY.indexOf(delimiter),
    }))
    .sort((a, b) => b.splitRowCount - a.splitRowCount || a.priority - b.priority);
  return best.delimiter;
}

function convertZawgyiPairs({ languages, pairs }: Dictionary): Dictionary {
  if (!languages.includes("my")) return { languages, pairs };
  const [sources, targets] = ([0, 1] as const).map((column) => {
    const words = pairs.map((pair) => pair[column]);
    return convertZawgyiWords(words, languages[column]);
  });
  return {
    languages,
    pairs: pairs.map(([, , weight], index) => createWordPair(sources[index], targets[index], weight)),
  };
}
