// The arguments that every format's reader receives, and the ids that readers generate.
import type { Location } from "../../../core/location.js";
import type { TextFile } from "../../../io/readers/text.js";
import type { FileLanguage } from "../../languages/codes.js";
import type { ColumnMapper } from "../column-mapper.js";
import { createDocumentEntry, type DocumentEntry, type RawDocument } from "../document.js";

/**
 * The format of a corpus file. `json` includes JSON Lines, and `csv` any delimiter. `lines` has a document on each
 * line, and `text` one document in each file.
 */
export type InputFormat = "json" | "csv" | "xlsx" | "parquet" | "tmx" | "wikiextractor" | "lines" | "text";

export interface CorpusFile extends TextFile {
  /** Absent if the extension is ambiguous, as `.txt` is. The format is then detected from the content. */
  format?: InputFormat;
  language: FileLanguage;
  /** The start of the ids that are generated for the file's documents. It may be empty. */
  idBase: string;
}

/** The state and options that all files share during one pass over a corpus. */
export interface ReadContext {
  columnMapper: ColumnMapper;
  sheets?: readonly string[];
  malletLines?: boolean;
}

/** Returns an id such as `news:12` for the `key` of a line, row or sheet within a file. */
export function generateId({ idBase }: CorpusFile, key: number | string): string {
  return idBase ? `${idBase}:${key}` : String(key);
}

/**
 * Creates the linked documents of a row or unit that has several languages. Those without an id get `defaultId`. If
 * the file has a declared language, only the document in that language is kept.
 */
export function createLinkedEntries(
  file: CorpusFile,
  rawDocuments: RawDocument[],
  defaultId: string,
  location: Location,
): DocumentEntry[] {
  const { declared } = file.language;
  return rawDocuments
    .map((raw) => createDocumentEntry({ ...raw, id: String(raw.id ?? "").trim() ? raw.id : defaultId }, location))
    .filter(({ document }) => !declared || document.lang === declared);
}
