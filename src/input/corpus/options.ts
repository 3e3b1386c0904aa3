// The options of `readCorpus`.
import { choice, listOf, type OptionTable, optIn, text, toggle } from "../../core/options.js";
import { FILE_OPTIONS, type FileOptions } from "../../io/readers/text.js";
import type { ColumnOptions } from "./column-mapper.js";
import type { InputFormat } from "./formats/corpus-file.js";
import { FORMAT_NAMES } from "./formats/index.js";

/** The options of `readCorpus`. */
export interface ReadOptions extends FileOptions, ColumnOptions {
  /** The format of every file. Default: detected from each file's name, or else from its content. */
  inputFormat?: InputFormat;
  /** The sheets of a workbook to read. Required if several hold documents, unless each is named for a language. */
  sheets?: readonly string[];
  /** `false` allows these files to be used even if their text is clearly not in its declared language. */
  checkLanguage?: boolean;
  /** Reads each line of a text file as MALLET does: a name, a label, then the text. The name becomes `metadata.name`. */
  malletLines?: boolean;
  /** The path of a file with an id for each line of the text files. Consecutive lines with one id are a document. */
  documentIds?: string;
}

const NAME_ITEM = text("", "name");

const COLUMN_OPTIONS = {
  textColumns: listOf(
    "the columns to join as the text, like title,body; or one for each language, like en=Source,de=Target (default: text)",
    NAME_ITEM,
  ),
  idColumn: text("the column of ids, which link translations (default: id)", "name"),
  langColumn: text("the column of languages (default: lang or language)", "name"),
  labelColumn: text("the column of labels (default: labels or label)", "name"),
} satisfies OptionTable<ColumnOptions>;

export const CHECK_LANGUAGE_OPTION = toggle("reject text that is clearly not in its declared language (default: on)");

export const READ_OPTIONS = {
  ...COLUMN_OPTIONS,
  sheets: listOf("the sheets of a workbook to read", NAME_ITEM),
  inputFormat: choice("the format of input files (default: detected from name and content)", FORMAT_NAMES),
  ...FILE_OPTIONS,
  documentIds: text("group the lines of text files into documents: this file has each line's id", "file"),
  malletLines: optIn("read the lines of text files as MALLET does: name, label, text"),
  checkLanguage: CHECK_LANGUAGE_OPTION,
} satisfies OptionTable<ReadOptions>;
