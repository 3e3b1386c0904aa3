// The same tokens for every implementation.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getRow } from "../../lib/core/math/sparse.js";
import { resolveSettings } from "../../lib/training/options.js";
import { prepareLanguages } from "../../lib/training/preprocessing/prepare.js";
import { tokenizeCorpus } from "../../lib/training/preprocessing/tokenize.js";

/** Tuples of documents after our default preprocessing, with word ids unique across all languages. */
export async function encodeTuples(tuples) {
  const settings = resolveSettings({ learnLexicon: false });
  const languages = await prepareLanguages(await tokenizeCorpus(tuples.flat(), settings), settings);
  const wordIdOffsets = languages.map((_, index) =>
    languages.slice(0, index).reduce((sum, { words }) => sum + words.length, 0),
  );
  return tuples.map((_, tuple) =>
    languages.map(({ documents }, languageIndex) =>
      getRow(documents, tuple).map((word) => wordIdOffsets[languageIndex] + word),
    ),
  );
}

const directories = [];
process.once("exit", () => {
  for (const directory of directories) rmSync(directory, { recursive: true });
});

/** Creates a directory that is removed when the process exits. */
export function createTempDirectory() {
  directories.push(mkdtempSync(join(tmpdir(), "crosstopic-bench-")));
  return directories.at(-1);
}

export function writeTempFile(content, name = "input") {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, content);
  return path;
}

/** A temporary file with a line for each document: tuple, language, word ids. */
export function writeTokens(tuples) {
  const lines = tuples.flatMap((tuple, id) => tuple.map((words, lang) => `${[id, lang, ...words].join(" ")}\n`));
  return writeTempFile(lines.join(""));
}
