// The translation tables between surface forms, and their sections in the model file:
//
//   lexicon/LANG/LANG/rows      U8   the surface forms of the first language, each followed by a line break
//   lexicon/LANG/LANG/columns   U8   the same for the second language
//   lexicon/LANG/LANG/weights   CSR  the expected count of each pair of surface forms
import type { SurfaceFormTable, TranslationStep } from "../core/binding.js";
import { type Container, type Section, toCsrSections } from "../io/container/container.js";

/** The codes of the languages of a table's rows and columns. */
export type TableLanguages = [rows: string, columns: string];

/** The language pairs of a model's lexicons form a forest, so there is at most one path between two languages. */
export interface SurfaceFormLexicon {
  languages: TableLanguages;
  /** The table of a loaded model is read and validated by this call, not when the model is opened. */
  loadTable(): SurfaceFormTable;
}

const LINE_BREAK = 0x0a;

function getSectionNames(languages: TableLanguages) {
  const prefix = `lexicon/${languages.join("/")}`;
  return { rows: `${prefix}/rows`, columns: `${prefix}/columns`, weights: `${prefix}/weights` };
}

export function encodeSurfaceFormLexicons(lexicons: SurfaceFormLexicon[]): Record<string, Section> {
  return Object.assign({}, ...lexicons.map(encodeLexicon));
}

function encodeLexicon({ languages, loadTable }: SurfaceFormLexicon): Record<string, Section> {
  const names = getSectionNames(languages);
  const { rows, columns, weights } = loadTable();
  return { [names.rows]: rows, [names.columns]: columns, ...toCsrSections(names.weights, weights) };
}

export function readSurfaceFormLexicons(file: Container, pairs: TableLanguages[]): SurfaceFormLexicon[] {
  return pairs.map((languages) => ({ languages, loadTable: () => readTable(file, languages) }));
}

function readTable(file: Container, languages: TableLanguages): SurfaceFormTable {
  const names = getSectionNames(languages);
  const [rows, columns] = [readLines(file, names.rows), readLines(file, names.columns)];
  return { rows, columns, weights: file.readCsr(names.weights, countLines(rows), countLines(columns)) };
}

function readLines(file: Container, name: string): Uint8Array {
  const bytes = file.readArray(name, "U8");
  file.check(name, bytes.length === 0 || bytes.at(-1) === LINE_BREAK, "does not end with a line break");
  return bytes;
}

function countLines(bytes: Uint8Array): number {
  let lineCount = 0;
  for (let index = 0; index < bytes.length; index++) if (bytes[index] === LINE_BREAK) lineCount++;
  return lineCount;
}

/** Returns the sequence of tables that translates language `from` into `to`, or `undefined` if there is none. */
export function findTranslationPath(
  lexicons: SurfaceFormLexicon[],
  from: string,
  to: string,
): TranslationStep[] | undefined {
  if (from === to) return [];
  for (const lexicon of lexicons) {
    if (!lexicon.languages.includes(from)) continue;
    const reversed = lexicon.languages[0] !== from;
    const nextLanguage = lexicon.languages[reversed ? 0 : 1];
    const remainingPath = findTranslationPath(
      lexicons.filter((other) => other !== lexicon),
      nextLanguage,
      to,
    );
    if (remainingPath) return [{ table: lexicon.loadTable(), reversed }, ...remainingPath];
  }
}
