// A corpus of files, which are read again on each iteration.

import { CrosstopicError, createOptionError } from "../../core/errors.js";
import { formatCount, formatOption } from "../../core/format.js";
import { resolveOptions } from "../../core/options.js";
import { recordSourceFiles } from "../../io/output/source-files.js";
import { getDisplayPath, isStandardInput } from "../../io/readers/bytes.js";
import { toInputList } from "../../io/readers/paths.js";
import { disableLanguageCheck } from "./arguments.js";
import { ColumnMapper } from "./column-mapper.js";
import { findCorpusFiles, mayBeLineFormat } from "./discovery.js";
import type { Document, DocumentEntry } from "./document.js";
import type { CorpusFile } from "./formats/corpus-file.js";
import { readGroupedLines } from "./formats/document-ids.js";
import { detectFormat, FORMATS } from "./formats/index.js";
import { identifyCorpusBatches } from "./language-identification.js";
import { READ_OPTIONS, type ReadOptions } from "./options.js";
import { checkPathLanguages } from "./path-language-check.js";

/** Documents in files. Each iteration streams the files again, so a corpus may be larger than memory. */
export interface Corpus extends AsyncIterable<Document> {
  /** The paths of the files that an iteration reads. */
  readonly files: readonly string[];
}

/**
 * Finds the files of a corpus. Their documents are read when the corpus is iterated.
 *
 * @param inputs Each is a file, a directory or `-` for standard input, with an optional `LANG=` prefix.
 * @param options The format, encoding and columns of the files.
 * @returns The corpus, which every function that takes documents accepts.
 * @example
 * const corpus = await readCorpus(["news.en.jsonl", "de=nachrichten.csv"], { textColumns: ["title", "body"] });
 * for await (const { id, lang } of corpus) console.log(id, lang);
 */
export function readCorpus(inputs: string | readonly string[], options: ReadOptions = {}): Promise<Corpus> {
  return FileCorpus.open(inputs, options);
}

/** The length of a file that has a document on each line. */
interface FileLength {
  file: CorpusFile;
  lineCount: number;
  lastNonBlankLine: number;
}

export class FileCorpus implements Corpus {
  readonly files: string[];
  readonly inputs: readonly string[];
  readonly options: ReadOptions;
  readonly #corpusFiles: CorpusFile[];
  #requiresNamedColumns = true;

  static async open(inputs: string | readonly string[], userOptions: ReadOptions = {}): Promise<FileCorpus> {
    const options = resolveOptions(READ_OPTIONS, userOptions);
    const inputList = toInputList(inputs);
    const files = await findCorpusFiles(inputList, { encoding: options.encoding, format: options.inputFormat });
    checkLineOptions(files, options);
    return new FileCorpus(inputList, files, options);
  }

  private constructor(inputs: readonly string[], corpusFiles: CorpusFile[], options: ReadOptions) {
    this.inputs = inputs;
    this.options = options;
    this.#corpusFiles = corpusFiles;
    // /dev/stdin resolves to a file that the shell redirected, so that no output can overwrite that file.
    const paths = corpusFiles.map(({ path }) => (isStandardInput(path) ? "/dev/stdin" : path));
    this.files = paths.concat(options.documentIds ?? []);
    recordSourceFiles(this, this.files);
    if (options.checkLanguage === false) disableLanguageCheck(this);
  }

  /** Allows the named columns to be absent, as they may be from a command's second input, such as its queries. */
  withOptionalColumns(): this {
    this.#requiresNamedColumns = false;
    return this;
  }

  /**
   * Returns a corpus in which `lang` is the language of documents that declare none. A name such as `my-text.txt` only
   * resembles a language, so languages are inferred from paths only if `alwaysInfer` is set or one of them is `lang`.
   */
  withDefaultLanguage(lang: string, alwaysInfer: boolean): FileCorpus {
    const trustsPaths = alwaysInfer || this.#corpusFiles.some(({ language }) => language.infer?.() === lang);
    const files = this.#corpusFiles.map((file) => {
      const { declared, infer, fallback = lang } = file.language;
      return { ...file, language: { declared, infer: trustsPaths ? infer : undefined, fallback } };
    });
    const corpus = new FileCorpus(this.inputs, files, this.options);
    corpus.#requiresNamedColumns = this.#requiresNamedColumns;
    return corpus;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Document> {
    for await (const entries of identifyCorpusBatches(this.readEntries(false))) {
      yield* entries.map(({ document }) => document);
    }
  }

  /** Yields the documents of each file in turn. `requireEqualLineCounts` applies to line-aligned files. */
  async *readEntries(requireEqualLineCounts: boolean): AsyncGenerator<DocumentEntry[]> {
    const { checkLanguage, documentIds, malletLines, sheets } = this.options;
    const checkPath = (batches: AsyncIterable<DocumentEntry[]>) =>
      checkLanguage === false ? batches : checkPathLanguages(batches);
    const context = { columnMapper: new ColumnMapper(this.options), malletLines, sheets };
    const checkColumns = () => {
      if (this.#requiresNamedColumns) context.columnMapper.checkNamesMatched(this.inputs.join(", "));
    };
    const lengths: FileLength[] = [];
    for (const file of this.#corpusFiles) {
      const format = file.format ?? (documentIds || malletLines ? "lines" : await detectFormat(file, context));
      if (documentIds && format === "lines") {
        yield* checkPath(readGroupedLines(file, documentIds));
        continue;
      }
      // After the header of the last table, no new column can appear. In JSON, any record may add a field.
      const hasFinalColumns = file === this.#corpusFiles.at(-1) && format !== "json";
      const length = { file, lineCount: 0, lastNonBlankLine: 0 };
      for await (const entries of checkPath(FORMATS[format].read(file, context))) {
        if (hasFinalColumns && entries.length > 0) checkColumns();
        const lastNonBlankIndex = entries.findLastIndex(({ document }) => document.text?.trim());
        if (lastNonBlankIndex >= 0) length.lastNonBlankLine = length.lineCount + lastNonBlankIndex + 1;
        length.lineCount += entries.length;
        yield entries;
      }
      if (requireEqualLineCounts && format === "lines") lengths.push(length);
    }
    checkColumns();
    checkEqualLengths(lengths);
  }
}

/** Rejects the options for files with a document on each line if they do not apply to `files`. */
function checkLineOptions(files: CorpusFile[], { documentIds, malletLines }: ReadOptions): void {
  if (malletLines && (documentIds || !files.every(mayBeLineFormat))) {
    throw createOptionError(
      `${formatOption("malletLines")} requires text files with a document on each line, and no ${formatOption("documentIds")}.`,
    );
  }
  if (documentIds && !files.some(mayBeLineFormat)) {
    throw createOptionError(
      `${formatOption("documentIds")} groups the lines of text files, and no input is a text file. Omit it.`,
    );
  }
}

/** Throws if files whose lines share ids differ in length. Trailing blank lines are ignored. */
function checkEqualLengths(lengths: FileLength[]): void {
  const shortestByIdBase = new Map(
    lengths.toSorted((a, b) => b.lineCount - a.lineCount).map((length) => [length.file.idBase, length]),
  );
  for (const { file, lastNonBlankLine } of lengths) {
    const shortest = shortestByIdBase.get(file.idBase);
    if (!shortest || lastNonBlankLine <= shortest.lineCount) continue;
    throw new CrosstopicError(
      "UNEQUAL_LINES",
      `${getDisplayPath(file)} has ${formatCount(lastNonBlankLine, "line")} and ${getDisplayPath(shortest.file)} has ` +
        `${shortest.lineCount}, so their lines cannot be linked. Leave an empty line for a missing document, ` +
        `or use ${formatOption("links", "none")} if they are not translations.`,
    );
  }
}
