// Finds the two languages of a dictionary in its path.
import { CrosstopicError, createInputError } from "../../../core/errors.js";
import { splitFileName, splitPathPrefix } from "../../../io/readers/paths.js";
import type { TextFile } from "../../../io/readers/text.js";
import { EXTENSIONS } from "../../corpus/formats/index.js";
import { findStandardLanguageCode, requireLanguageCode } from "../../languages/codes.js";
import type { LanguagePair } from "./entries.js";

export interface DictionaryFile extends TextFile {
  /** The languages that the user declared, as in `en:de=words.tsv`. */
  declaredLanguages?: LanguagePair;
}

/** Parses an `input` of the form `[LANG:LANG=]PATH`. */
export function parseDictionaryInput(input: string, encoding: string): DictionaryFile {
  const { prefix, path } = splitPathPrefix(input);
  if (!prefix) return { path, encoding };
  const codes = prefix.split(":").map((name) => requireLanguageCode(name, input));
  if (codes.length !== 2) throw createInputError(input, "a dictionary has two languages, as in en:de=FILE.");
  return { path, encoding, declaredLanguages: [codes[0], codes[1]] };
}

/** Returns the declared languages, or else the last two adjacent languages in a file name such as `muse.en-de.txt`. */
export function findFileLanguages({ path, declaredLanguages }: DictionaryFile): LanguagePair | undefined {
  if (declaredLanguages) return declaredLanguages;
  const { stem } = splitFileName(path, EXTENSIONS);
  const codes = stem.split(/[^a-z]+/i).map((part) => (part.length > 1 ? findStandardLanguageCode(part) : undefined));
  for (let index = codes.length - 2; index >= 0; index--) {
    const [source, target] = codes.slice(index);
    if (source && target) return [source, target];
  }
}

export function requireFileLanguages(file: DictionaryFile): LanguagePair {
  const languages = findFileLanguages(file);
  if (languages) return languages;
  const hint = "Put them in its file name (en-de.tsv) or its header, or write en:de= before the path.";
  const location = { path: file.path };
  throw new CrosstopicError("UNKNOWN_LANGUAGE", `the dictionary's languages are not known. ${hint}`, { location });
}
