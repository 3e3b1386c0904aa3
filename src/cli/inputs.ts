// Reads the documents that a command's arguments and flags name.
import type { Command } from "commander";
import { CrosstopicError, createOptionError } from "../core/errors.js";
import { disableLanguageCheck } from "../input/corpus/arguments.js";
import { FileCorpus } from "../input/corpus/corpus.js";
import type { Documents } from "../input/corpus/document.js";
import { READ_OPTIONS } from "../input/corpus/options.js";
import { requireLanguageCode } from "../input/languages/codes.js";
import { pickFlags } from "./flags.js";

interface TextFlags {
  text?: string;
  lang?: string;
  checkLanguage?: boolean;
  /** The `--in` flag of `search`. If it is set, the queries are the command's secondary input. */
  in?: string[];
}

/**
 * Opens `inputs` with the command's input flags. The columns that those flags name must exist, unless `isSecondary`
 * marks a command's second input, such as the queries of a search.
 */
export async function readInputs(inputs: string[], command: Command, isSecondary = false): Promise<FileCorpus> {
  const corpus = await FileCorpus.open(inputs, pickFlags(command, READ_OPTIONS));
  return isSecondary ? corpus.withOptionalColumns() : corpus;
}

export function addTextFlags(command: Command): Command {
  return command
    .option("--text <text>", "one document, instead of files")
    .option("--lang <lang>", "the language of --text, and of files that name none (default: identified)");
}

/** Returns the documents of `inputs`, or the one document of `--text`. `inputsName` names `inputs` in an error. */
export async function readFilesOrText(inputs: string[], inputsName: string, command: Command): Promise<Documents> {
  const flags = command.opts<TextFlags>();
  const { text, lang } = flags;
  const hasFiles = inputs.length > 0;
  if (hasFiles === (text !== undefined)) {
    throw createOptionError(`Give either ${inputsName} or --text.`);
  }
  if (hasFiles) {
    const corpus = await readInputs(inputs, command, flags.in !== undefined).catch(rethrowWithTextHint);
    return lang === undefined ? corpus : corpus.withDefaultLanguage(requireLanguageCode(lang, "--lang"), false);
  }
  const documents = [{ lang, text }];
  if (flags.checkLanguage === false) disableLanguageCheck(documents);
  return documents;
}

/** A path that cannot be read is often the text of a document, passed without `--text`. */
function rethrowWithTextHint(error: unknown): never {
  if (!(error instanceof CrosstopicError && error.code === "CANNOT_READ")) throw error;
  throw new CrosstopicError(error.code, `${error.message} To give the text itself, use --text.`);
}
