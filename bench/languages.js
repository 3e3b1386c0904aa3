// Languages with few resources: every method against English, and the route through --words-to-translate.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { check, readDictionary, train } from "../lib/index.js";
import { measureTopicPrecision } from "./support/precision.js";
import { readSplit, readSplitDictionary, readTuples } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";

const CORPORA = {
  ar: "unesco-heritage",
  de: "debian-descriptions",
  es: "unesco-heritage",
  ru: "unesco-heritage",
  zh: "unesco-heritage",
  am: "bible",
  ay: "global-voices/en-ay",
  km: "libreoffice-help",
  my: "bible",
  sw: "global-voices/en-sw/train",
};
const METHODS = ["lda", "doclink", "cbilda", "softlink", "voclink", "softlink+voclink"];

async function compareMethods(data) {
  console.log("Precision at 1 among 100 held-out pairs, K=20, 490 training pairs; and a topic of the last method.\n");
  const print = startTable({
    lang: 4,
    ...Object.fromEntries(METHODS.map((method) => [method, method.length])),
    topic: 5,
  });
  for (const [lang, directory] of Object.entries(CORPORA)) {
    const split = [directory, ["en", lang], 490, 100];
    const [{ training, test }, dictionary] = [await readSplit(data, split), await readSplitDictionary(data, split)];
    const [scores, models] = [[], []];
    for (const method of METHODS) {
      models.push(await train(training.flat(), { method, dictionary, iterations: 200 }));
      scores.push((await measureTopicPrecision(models.at(-1), test)).toFixed(0));
    }
    const wordLists = Object.values(models.at(-1).topics({ top: 4 })[0].words);
    print(lang, ...scores, wordLists.map((words) => words.map(({ word }) => word).join(" ")).join(" / "));
  }
}

/** Five languages, no document with a translation, and the file filled in from real dictionaries. */
async function compareDictionaries(data) {
  const languages = ["en", "ar", "es", "ru", "zh"];
  const tuples = await readTuples(languages.map((lang) => join(data, "unesco-heritage", `${lang}.jsonl.gz`)));
  const documents = tuples.slice(100).map((tuple, index) => tuple[index % languages.length]);
  const full = await readSplitDictionary(data, [undefined, languages]);
  const translations = new Map();
  for (const { languages: pair, pairs } of full) {
    for (const words of pairs) {
      for (const column of [0, 1]) {
        const key = `${pair[column]},${words[column].toLowerCase()},${pair[1 - column]},`;
        translations.set(key, [...(translations.get(key) ?? []), words[1 - column]]);
      }
    }
  }
  const directory = mkdtempSync(join(tmpdir(), "crosstopic-bench-"));
  const path = join(directory, "words.csv");
  await check(documents, { wordsToTranslate: path });
  const rows = readFileSync(path, "utf8").trim().split("\n");
  writeFileSync(
    path,
    rows.map((row) => (translations.has(row) ? `${row}"${translations.get(row).join("; ")}"` : row)).join("\n"),
  );
  const filled = await readDictionary(path);
  rmSync(directory, { recursive: true });

  console.log(
    `\n${documents.length} unlinked documents; ${rows.filter((row) => translations.has(row)).length} of ${rows.length - 1} rows filled.`,
  );
  console.log("Precision at 1 among 100 held-out documents, as a mean over the ten pairs of languages.\n");
  const print = startTable({ supervision: 20, precision: 9 });
  for (const [name, options] of Object.entries({
    none: { method: "lda" },
    "the filled file": { dictionary: filled },
    "whole dictionaries": { dictionary: full },
  })) {
    const model = await train(documents, options);
    const pairs = languages.flatMap((_, a) =>
      languages.slice(0, a).map((_, b) => tuples.slice(0, 100).map((tuple) => [tuple[a], tuple[b]])),
    );
    print(name, mean(await Promise.all(pairs.map((test) => measureTopicPrecision(model, test)))).toFixed(1));
  }
}

export async function run([data]) {
  await compareMethods(data);
  await compareDictionaries(data);
}
