import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { experiment } from "../../lib/index.js";
import { createTempDirectory, ROOT } from "./files.ts";

export const EXAMPLES_DIRECTORY = join(ROOT, "examples");
export const NEWS_PATH = "news/{lang}.jsonl";
export const TRAINING_SET = { path: NEWS_PATH, take: 80 };
export const HELD_OUT_SET = { path: NEWS_PATH, skip: 80 };

/** Returns a spec with the one grid `grid`, on the bundled news in English and German. */
export function createSpec(grid, corpusOverrides = {}) {
  const news = {
    pairs: [["en", "de"]],
    training: TRAINING_SET,
    reference: HELD_OUT_SET,
    test: HELD_OUT_SET,
    dictionary: "dictionaries/{first}-{second}.tsv",
    ...corpusOverrides,
  };
  return { options: { topics: 5, iterations: 30 }, corpora: { news }, grids: { grid } };
}

export function runExperiment(spec, options = {}) {
  return experiment(spec, { data: EXAMPLES_DIRECTORY, output: createTempDirectory(), ...options });
}

export function readCsv(directory, name) {
  return parse(readFileSync(join(directory, name)), { columns: true, bom: true });
}

export function omitSeconds(rows) {
  return rows.map(({ seconds, ...row }) => row);
}
