// Word vectors from a file for each language, all aligned to one space.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { type DenseMatrix, loadBinding } from "../core/binding.js";
import { CrosstopicError, createOptionError } from "../core/errors.js";
import { formatCount, formatOption, formatValue } from "../core/format.js";
import type { RunOptions } from "../core/run-options.js";
import { requireLanguageCode } from "../input/languages/codes.js";
import { LATEST_TEXT_VERSION } from "../model/text-rules.js";
import type { WordVectorSource } from "./source.js";
import { openVecFile, readVectors, type VecFile } from "./vec-format.js";

/**
 * Reads only the start of each file: its rows are streamed by `embed`. The source's `revision` is a hash of the
 * vectors that `embed` has returned so far.
 */
export async function openVecFiles(
  pathsByLang: Readonly<Record<string, string>>,
  runOptions: RunOptions = {},
): Promise<WordVectorSource> {
  const filesByLang = await openFiles(pathsByLang);
  // The file of `zh` also serves `zh-Hant`.
  const findFile = (lang: string) => filesByLang.get(lang) ?? filesByLang.get(lang.split("-")[0]);
  const hash = createHash("sha256");
  return {
    name: [...new Set(filesByLang.values().map(({ path }) => basename(path)))].join(", "),
    get revision() {
      return hash.copy().digest("hex");
    },
    listsLanguage: (lang) => findFile(lang) !== undefined,
    async embed(words, lang) {
      const file = findFile(lang);
      if (!file) throw createOptionError(`The option ${formatOption("wordVectors")} has no file for "${lang}".`);
      const matrix = await embedWords(file, words, lang, runOptions);
      hash.update(lang).update(matrix.values);
      return matrix;
    },
    async [Symbol.asyncDispose]() {},
  };
}

/** Returns the files in the order of their canonical language codes. */
async function openFiles(pathsByLang: Readonly<Record<string, string>>): Promise<Map<string, VecFile>> {
  const option = formatOption("wordVectors");
  const entries = Object.entries(pathsByLang).map(([name, path]) => [requireLanguageCode(name, option), path]);
  if (entries.length === 0) throw createOptionError(`The option ${option} is empty. Give a file for each language.`);
  const filesByLang = new Map<string, VecFile>();
  for (const [lang, path] of entries.toSorted(([a], [b]) => Number(a > b) - Number(a < b))) {
    if (filesByLang.has(lang)) throw createOptionError(`The option ${option} has several files for "${lang}".`);
    const file = await openVecFile(path);
    const [first = file] = filesByLang.values();
    if (file.dimension !== first.dimension) {
      const problem = `the vectors have ${formatCount(file.dimension, "dimension")}, but those of ${first.path} have ${first.dimension}`;
      throw new CrosstopicError("BAD_ENCODER", `${problem}. Use files that are aligned to one space.`, {
        location: { path },
      });
    }
    filesByLang.set(lang, file);
  }
  return filesByLang;
}

/** A phrase gets the row `a_b` if the file has it, or else the mean of its words if the file has them all. */
async function embedWords(file: VecFile, words: string[], lang: string, runOptions: RunOptions): Promise<DenseMatrix> {
  const { segmentPhrases, toCaselessForms } = loadBinding();
  const toKeys = (tokens: string[]) => toCaselessForms(lang, LATEST_TEXT_VERSION, tokens);
  // Each word has alternative lists of keys, in order of preference.
  const alternativesByWord = words.map((word) => {
    const parts = segmentPhrases(lang, LATEST_TEXT_VERSION, [word]);
    const alternatives = [[word.replace(/\s+/g, "_")], ...(parts.length > 1 ? [[parts.join("_")], parts] : [])];
    return alternatives.map(toKeys);
  });
  const vectorsByKey = await readVectors(file, new Set(alternativesByWord.flat(2)), toKeys, runOptions);
  if (vectorsByKey.size === 0) {
    const problem = `this file has none of the corpus's "${lang}" words, such as ${formatValue(words[0])}`;
    throw new CrosstopicError("BAD_ENCODER", `${problem}. Check its language.`, { location: { path: file.path } });
  }

  const columnCount = file.dimension;
  const values = new Float32Array(words.length * columnCount);
  for (const [row, alternatives] of alternativesByWord.entries()) {
    const keys = alternatives.find((candidates) => candidates.every((key) => vectorsByKey.has(key))) ?? [];
    for (const key of keys) {
      vectorsByKey.get(key)?.forEach((value, column) => {
        values[row * columnCount + column] += value / keys.length;
      });
    }
  }
  return { columnCount, values };
}
