import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadLanguageModel } from "../../lib/index.js";
import { createTempDirectory, createTempPath } from "./files.ts";

/** A bigram model that is small enough to score by hand. */
export const TINY_ARPA = `\\data\\
ngram 1=5
ngram 2=2

\\1-grams:
-99\t<s>\t-0.5
-0.6\t</s>
-1\t<unk>
-0.4\tcafé\t-0.25
-0.7\tb

\\2-grams:
-0.1\t<s> café
-0.2\tcafé b

\\end\\
`;

/** Loads a language model from a temporary file that contains `content`, a string or a buffer. */
export function loadArpaContent(content, options) {
  return loadLanguageModel(join(createTempDirectory({ "lm.arpa": content }), "lm.arpa"), options);
}

export async function saveAsArpaText(languageModel) {
  const path = createTempPath("lm.arpa");
  await languageModel.save(path);
  return readFileSync(path, "utf8");
}

/** Returns a map from each n-gram of the ARPA `text` to its `logProbability` and `logBackoff`. */
export function parseArpaEntries(text) {
  const rows = text.split("\n").map((line) => line.split("\t"));
  return new Map(
    rows
      .filter((fields) => fields.length > 1)
      .map(([logProbability, ngram, logBackoff = 0]) => [
        ngram,
        { logProbability: Number(logProbability), logBackoff: Number(logBackoff) },
      ]),
  );
}

export async function getArpaEntries(languageModel) {
  return parseArpaEntries(await saveAsArpaText(languageModel));
}
