// Expands the inputs that a user names into files, each with the format, language and ids that its path implies.
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { createInputError, toFileError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { isStandardInput, rejectBinaryFile } from "../../io/readers/bytes.js";
import { splitFileName, stripCompressionSuffix } from "../../io/readers/paths.js";
import { UNDETERMINED_LANGUAGE } from "../languages/codes.js";
import {
  type FileNameLanguage,
  findLanguageInDirectoryName,
  findLanguageInFileName,
  parseInputPath,
} from "../languages/paths.js";
import type { CorpusFile } from "./formats/corpus-file.js";
import { EXTENSIONS, findFormatByExtension } from "./formats/index.js";

/** The user's options, which apply to every file. */
type FileSettings = Pick<CorpusFile, "encoding" | "format">;

/** WikiExtractor writes files such as `AA/wiki_00`. */
const WIKIEXTRACTOR_FILE = /^wiki_\d+$/;
/** Hidden files, Office's lock files, macOS's archive metadata, and a dataset's documentation. */
const IGNORED_NAME = /^(\.|~\$|__MACOSX$|(readme|licen[cs]e)(\.|$))/i;
const EXTENSION_LIST = EXTENSIONS.map((extension) => `.${extension}`).join(", ");

export async function findCorpusFiles(inputs: readonly string[], settings: FileSettings): Promise<CorpusFile[]> {
  const filesByInput: CorpusFile[][] = [];
  for (const input of inputs) filesByInput.push(await expandInput(input, settings));
  const files = filesByInput.flat();

  resolveAmbiguousLanguages(files);

  // If each language has one text file, lines are linked by number, whatever the files are named.
  const textFiles = files.filter(mayBeLineFormat);
  const languages = new Set(textFiles.map(({ language }) => language.declared ?? language.infer?.()));
  const hasFilePerLanguage = languages.size === textFiles.length && !languages.has(undefined);
  if (hasFilePerLanguage || textFiles.length === 1) for (const file of textFiles) file.idBase = "";
  if (files.length === 1 && files[0].format !== "text") files[0].idBase = "";
  return files;
}

/** Accepts the `it` of `news_it.txt` beside `news_de.txt`. A code that may be a word gives no language otherwise. */
function resolveAmbiguousLanguages(files: CorpusFile[]): void {
  if (files.length < 2) return;
  const namedFiles = files.flatMap((file) => {
    const name = file.language.infer && findLanguageInFileName(splitFileName(file.path, EXTENSIONS).stem);
    return name ? [{ file, ...name }] : [];
  });
  for (const siblings of Map.groupBy(namedFiles, ({ remainder }) => remainder).values()) {
    if (new Set(siblings.map(({ lang }) => lang)).size < 2) continue;
    for (const { file, lang, remainder } of siblings) {
      file.language.infer = () => lang;
      if (mayBeLineFormat(file)) file.idBase = remainder;
    }
  }
}

/** Returns whether a file has a document on each line, unless its content later shows another format. */
export function mayBeLineFormat({ format = "lines" }: Pick<CorpusFile, "format">): boolean {
  return format === "lines";
}

async function expandInput(input: string, settings: FileSettings): Promise<CorpusFile[]> {
  const { path, declaredLang } = parseInputPath(input);
  const files = await expandPath(path, settings, declaredLang);
  // The prefix auto= overrides the language of the path, but not that of a field.
  return declaredLang === UNDETERMINED_LANGUAGE
    ? files.map((file) => ({ ...file, language: { fallback: declaredLang } }))
    : files;
}

async function expandPath(path: string, settings: FileSettings, declaredLang?: string): Promise<CorpusFile[]> {
  if (isStandardInput(path)) {
    return [{ path, ...settings, language: { declared: declaredLang, infer: () => undefined }, idBase: "stdin" }];
  }
  try {
    if ((await stat(path)).isDirectory()) return await expandDirectory(path, settings, declaredLang);
    try {
      return [createCorpusFile(path, settings, declaredLang)];
    } catch (error) {
      // The error for an archive names its format, which is more useful than "unknown file type".
      await rejectBinaryFile({ path });
      throw error;
    }
  } catch (error) {
    throw toFileError("read", path, error);
  }
}

function createCorpusFile(path: string, settings: FileSettings, declared?: string, directoryLang?: string): CorpusFile {
  const { stem, extension } = splitFileName(path, EXTENSIONS);
  // WikiExtractor's directories AA, AB and so on do not mean Afar and Abkhaz.
  if (WIKIEXTRACTOR_FILE.test(stem)) {
    return { path, ...settings, language: { declared, infer: () => undefined }, idBase: stem };
  }
  let inferred: { lang?: string } | undefined;
  const infer = () => {
    // `path` is not resolved, because the working directory may be named "it" or "my" for any reason.
    inferred ??= findUnambiguousLanguage(stem) ?? {
      lang: directoryLang ?? findLanguageInDirectoryName(basename(dirname(path))),
    };
    return inferred.lang;
  };
  const format = settings.format ?? findFormatByExtension(extension);
  const hasUnknownExtension = !extension && stem.includes(".");
  if (!format && hasUnknownExtension && !declared && !infer()) {
    throw createInputError(
      { path },
      `unknown file type. Use ${EXTENSION_LIST}; or specify the format with ${formatOption("inputFormat")}, ` +
        "or write de= before a file with a document on each line.",
    );
  }
  const idBase = mayBeLineFormat({ format }) ? (findUnambiguousLanguage(stem)?.remainder ?? stem) : stem;
  return { path, encoding: settings.encoding, format, language: { declared, infer }, idBase };
}

function isWikiExtractorFile(name: string): boolean {
  return WIKIEXTRACTOR_FILE.test(stripCompressionSuffix(name));
}

function findUnambiguousLanguage(stem: string): FileNameLanguage | undefined {
  const name = findLanguageInFileName(stem);
  return name?.isAmbiguous ? undefined : name;
}

/**
 * Below a directory that is named for a language, each `.txt` file is one document, and its relative path is its id.
 * Every other file is read as if it were an input of its own.
 */
async function expandDirectory(root: string, settings: FileSettings, declaredLang?: string): Promise<CorpusFile[]> {
  const paths = await listInputFiles(root);
  if (paths.length === 0)
    throw createInputError({ path: root }, `no file in this directory ends in ${EXTENSION_LIST}.`);
  return paths.map((path) => {
    if (isWikiExtractorFile(basename(path))) return createCorpusFile(path, settings, declaredLang);
    const directories = [basename(resolve(root)), ...relative(root, dirname(path)).split(sep).filter(Boolean)];
    const langDepth = declaredLang ? 0 : directories.findIndex(findLanguageInDirectoryName);
    const lang = declaredLang ?? (langDepth >= 0 ? findLanguageInDirectoryName(directories[langDepth]) : undefined);
    const { stem, extension } = splitFileName(path);
    const isOneDocument = lang && extension === "txt" && (settings.format ?? "text") === "text";
    if (!isOneDocument) return createCorpusFile(path, settings, declaredLang, lang);
    const idBase = [...directories.filter((_, depth) => depth > 0 && depth !== langDepth), stem].join("/");
    return { path, encoding: settings.encoding, format: "text", language: { declared: lang }, idBase };
  });
}

/** Lists the readable files below `directory` recursively, in an order that does not depend on the file system. */
async function listInputFiles(directory: string): Promise<string[]> {
  const entries = await readdir(directory, { withFileTypes: true });
  const names = new Set(entries.map(({ name }) => name));
  let paths: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    // `bunzip2 -k` leaves a file that cannot be read beside its decompressed copy.
    const plainName = stripCompressionSuffix(entry.name);
    const hasDecompressedCopy = plainName !== entry.name && !entry.name.endsWith(".gz") && names.has(plainName);
    if (IGNORED_NAME.test(entry.name) || hasDecompressedCopy) continue;
    const path = join(directory, entry.name);
    const isDirectory = (entry.isSymbolicLink() ? await stat(path) : entry).isDirectory();
    if (isDirectory) paths = paths.concat(await listInputFiles(path));
    else if (splitFileName(path, EXTENSIONS).extension || isWikiExtractorFile(entry.name)) paths.push(path);
  }
  return paths;
}
