// Reproducible parts of linked corpora.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { applyComparability } from "../../lib/experiments/designs.js";
import { readCorpus, readDictionary } from "../../lib/index.js";

export const md5 = (text) => createHash("md5").update(text).digest("hex");

/** The tuples that have every language, in order of their ids' MD5 digests. */
export async function readTuples(inputs) {
  const tuples = new Map();
  const languages = new Set();
  for await (const document of await readCorpus(inputs)) {
    languages.add(document.lang);
    tuples.set(document.id, [...(tuples.get(document.id) ?? []), document]);
  }
  const complete = [...tuples].filter(([, tuple]) => tuple.length === languages.size);
  const keyed = complete.map(([id, tuple]) => [md5(id), tuple]);
  return keyed.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tuple]) => tuple);
}

/** Directory, languages, training pairs, test pairs. Settings are chosen on `tuning`, never on `test`. */
export const SPLITS = {
  test: {
    debian: ["debian-descriptions", ["en", "de"], 2000, 1000],
    unesco: ["unesco-heritage", ["en", "ru"], 700, 300],
    libre: ["libreoffice-help", ["en", "km"], 600, 300],
    mlqa: ["wikipedia-mlqa/test", ["es", "zh"], 1200, 500],
    kyoto: ["wikipedia-kyoto-ja-en", ["en", "ja"], 2000, 1000],
    bible: ["bible", ["en", "sw"], 800, 300],
  },
  tuning: {
    debian: ["debian-descriptions", ["en", "ru"], 1400, 600],
    unesco: ["unesco-heritage", ["en", "zh"], 700, 300],
    libre: ["libreoffice-help", ["en", "es"], 600, 300],
    mlqa: ["wikipedia-mlqa/test", ["de", "es"], 1000, 500],
    mlqazh: ["wikipedia-mlqa/test", ["de", "zh"], 900, 500],
    voices: ["global-voices/en-sw/train", ["en", "sw"], 1400, 600],
    bible: ["bible", ["en", "am"], 800, 300],
  },
};

/** Lists of pairs: the first in order are for testing, the next for training, the rest for reference. */
export async function readSplit(data, [directory, languages, training, test]) {
  const pairs = await readTuples(languages.map((lang) => join(data, directory, `${lang}.jsonl.gz`)));
  return {
    test: pairs.slice(0, test),
    training: pairs.slice(test, test + training),
    reference: pairs.slice(test + training),
  };
}

/** Training documents of which a `fraction` keep their translation. The corpus has half as many pairs. */
export function keepLinkFraction(pairs, fraction) {
  return applyComparability(
    ...[0, 1].map((languageIndex) => pairs.map((pair) => pair[languageIndex])),
    fraction,
  ).flat();
}

export function readSplitDictionary(data, [, languages]) {
  return readDictionary(
    languages.filter((lang) => lang !== "en").map((lang) => join(data, `dictionaries/en-${lang}.tsv.gz`)),
  );
}
