// Writes the word pairs that word vectors gave, as a dictionary that the user can correct and train with.
import { readFile, stat } from "node:fs/promises";
import { CrosstopicError, toFileError } from "../core/errors.js";
import { forEachEntry } from "../core/math/sparse.js";
import { LONG_FORMAT_HEADER } from "../input/resources/dictionary/index.js";
import { formatCsvLines } from "../io/output/csv.js";
import { writeAtomically } from "../io/output/write.js";
import type { PreparedLanguage } from "./preprocessing/prepare.js";
import type { LanguagePairSupervision } from "./supervision/language-pair.js";

/** Throws if `path` holds anything else, which may be the user's corrections. A repeated run changes nothing. */
export async function writeInducedDictionary(
  path: string,
  languages: PreparedLanguage[],
  pairs: LanguagePairSupervision[],
): Promise<void> {
  const text = [...formatCsvLines(LONG_FORMAT_HEADER, listRows(languages, pairs))].join("");
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile() || stats.size === 0) return writeAtomically(path, [text]);
  const existingText = await readFile(path, "utf8").catch((error) => Promise.reject(toFileError("read", path, error)));
  if (existingText === text) return;
  const message = `Cannot write ${path}: it has other word pairs, which may be your corrections. Delete it, or choose another name.`;
  throw new CrosstopicError("CANNOT_WRITE", message);
}

/** Lists the word pairs as rows of `LONG_FORMAT_HEADER`, with the frequent words of each language pair first. */
function listRows(languages: PreparedLanguage[], pairs: LanguagePairSupervision[]): string[][] {
  const rows: string[][] = [];
  for (const { first, second, embedding } of pairs) {
    if (!embedding) continue;
    const [source, target] = [languages[first], languages[second]];
    forEachEntry(embedding.wordPairs, (row, column) =>
      rows.push([source.lang, source.surfaceForms[row], target.lang, target.surfaceForms[column]]),
    );
  }
  return rows;
}
