// The registry of corpus formats. A new format needs a reader, an entry in `FORMATS` and a name in `InputFormat`.
import { looksLikeJson } from "../../../io/readers/json.js";
import { isParquet } from "../../../io/readers/parquet.js";
import { readHead } from "../../../io/readers/text.js";
import { isWorkbook } from "../../../io/readers/xlsx.js";
import type { DocumentEntry } from "../document.js";
import type { CorpusFile, InputFormat, ReadContext } from "./corpus-file.js";
import { looksLikeTable, readJsonDocuments, readParquetDocuments, readTableDocuments } from "./records.js";
import { readDocumentPerFile, readDocumentPerLine } from "./text.js";
import { isTmx, readTmx } from "./tmx.js";
import { looksLikeWikiExtractor, readWikiExtractor } from "./wikiextractor.js";

interface Format {
  extensions: string[];
  /** Recognises the format from the file's first bytes, before they are decoded. */
  matchesBytes?(file: CorpusFile): Promise<boolean>;
  /** Recognises the format from `head`, the start of the file's text. */
  matchesText?(head: string, file: CorpusFile, context: ReadContext): boolean;
  read(file: CorpusFile, context: ReadContext): AsyncGenerator<DocumentEntry[]>;
}

/** `detectFormat` tries the formats in this order. */
export const FORMATS: Record<InputFormat, Format> = {
  xlsx: { extensions: ["xlsx", "xlsm"], matchesBytes: isWorkbook, read: readTableDocuments },
  parquet: { extensions: ["parquet"], matchesBytes: isParquet, read: readParquetDocuments },
  tmx: { extensions: ["tmx"], matchesBytes: isTmx, read: readTmx },
  json: { extensions: ["jsonl", "ndjson", "json"], matchesText: looksLikeJson, read: readJsonDocuments },
  wikiextractor: { extensions: [], matchesText: looksLikeWikiExtractor, read: readWikiExtractor },
  csv: { extensions: ["csv", "tsv", "tab"], matchesText: looksLikeTable, read: readTableDocuments },
  lines: { extensions: [], read: readDocumentPerLine },
  text: { extensions: [], read: readDocumentPerFile },
};

export const FORMAT_NAMES = Object.keys(FORMATS) as InputFormat[];
export const EXTENSIONS = [...FORMAT_NAMES.flatMap((format) => FORMATS[format].extensions), "txt"];

export function findFormatByExtension(extension = ""): InputFormat | undefined {
  return FORMAT_NAMES.find((format) => FORMATS[format].extensions.includes(extension));
}

/** Returns the format that the content of `file` matches, or else `lines`. */
export async function detectFormat(file: CorpusFile, context: ReadContext): Promise<InputFormat> {
  for (const format of FORMAT_NAMES) if (await FORMATS[format].matchesBytes?.(file)) return format;
  const head = await readHead(file);
  return FORMAT_NAMES.find((format) => FORMATS[format].matchesText?.(head, file, context)) ?? "lines";
}
