// Reads the dictionary formats that have an entry on each line and no header: CC-CEDICT, Ding and MUSE.
import type { Location } from "../../../core/location.js";
import { getDisplayPath } from "../../../io/readers/bytes.js";
import { readLines, type TextFile } from "../../../io/readers/text.js";
import {
  createEntryError,
  createWordPair,
  createWordPairs,
  type Dictionary,
  isEntryLine,
  splitSynonyms,
  type WordPair,
} from "./entries.js";
import { type DictionaryFile, requireFileLanguages } from "./languages.js";

/** Returns the word pairs of one entry, or undefined if `line` is malformed. */
type LineParser = (line: string, location: Location) => WordPair[] | undefined;

const CEDICT_ENTRY = /^(\S+) (\S+) \[[^\]]*\]+ \/(.+)\/\s*$/;

export function isCedictLine(line: string): boolean {
  return CEDICT_ENTRY.test(line);
}

export function isDingLine(line: string): boolean {
  return line.includes(" ::");
}

export async function readCedict(file: DictionaryFile): Promise<Dictionary> {
  // Chinese is always the first column, so the order of the declared languages is ignored.
  const chinese = file.declaredLanguages?.find((lang) => lang.startsWith("zh")) ?? "zh";
  const glossLang = file.declaredLanguages?.find((lang) => lang !== chinese) ?? "en";
  return { languages: [chinese, glossLang], pairs: await readWordPairs(file, parseCedictLine) };
}

export async function readDing(file: DictionaryFile): Promise<Dictionary> {
  const languages = requireFileLanguages(file);
  const pairs = await readWordPairs(file, parseDingLine);
  // Ding marks English verbs with "to".
  const getWord = (pair: WordPair, column: 0 | 1) =>
    languages[column] === "en" ? pair[column].replace(/^to /, "") : pair[column];
  return { languages, pairs: pairs.map((pair) => createWordPair(getWord(pair, 0), getWord(pair, 1))) };
}

export async function readMuse(file: DictionaryFile): Promise<Dictionary> {
  return { languages: requireFileLanguages(file), pairs: await readWordPairs(file, parseMuseLine) };
}

async function readWordPairs(file: TextFile, parseLine: LineParser): Promise<WordPair[]> {
  const path = getDisplayPath(file);
  const pairs: WordPair[] = [];
  for await (const { firstLine, lines } of readLines(file)) {
    for (const [index, line] of lines.entries()) {
      if (!isEntryLine(line)) continue;
      const location = { path, line: firstLine + index };
      const entryPairs = parseLine(line, location);
      if (!entryPairs) throw createEntryError(location, line);
      for (const pair of entryPairs) pairs.push(pair);
    }
  }
  return pairs;
}

/** Parses a line such as `傳統 传统 [chuan2 tong3] /tradition/convention/`. */
function parseCedictLine(line: string, location: Location): WordPair[] | undefined {
  const [, traditional, simplified, glosses] = CEDICT_ENTRY.exec(line) ?? [];
  if (!glosses) return undefined;
  const translations = glosses
    .split("/")
    .flatMap((gloss) => splitSynonyms(gloss, ";"))
    // A sense that contains Chinese is a cross-reference or a measure word.
    .filter((sense) => !/\p{Script=Han}|^surname /u.test(sense))
    .map((sense) => sense.replace(/,.*/, ""));
  return createWordPairs([...new Set([simplified, traditional])], translations, location);
}

/** Parses a line such as `Haus {n}; Heim {n} | Häuser {pl} :: house; home | houses`, where `|` separates forms. */
function parseDingLine(line: string, location: Location): WordPair[] | undefined {
  const [sourceForms, targetForms] = line.split("::", 2).map((text) => text.split("|"));
  if (!targetForms) return undefined;
  return sourceForms.flatMap((form, index) =>
    createWordPairs(splitSynonyms(form, ";"), splitSynonyms(targetForms[index] ?? ""), location),
  );
}

/** Parses a line such as `house Haus`, which may end in a weight. */
function parseMuseLine(line: string): WordPair[] | undefined {
  const [source, target, weightText = "1", ...extraFields] = line.trim().split(/\s+/);
  const weight = Number(weightText);
  const isValid = target !== undefined && extraFields.length === 0 && weight >= 0;
  return isValid ? [createWordPair(source, target, weight === 1 ? undefined : weight)] : undefined;
}
