// Every corpus that has supervision, for the suites that test it. Thresholds were fixed on `tuning` alone.
import { join } from "node:path";
import seedrandom from "seedrandom";
import { readCorpus } from "../../lib/index.js";
import { keepLinkFraction, readSplit, readSplitDictionary, SPLITS } from "./splits.js";

/** Splits of linked corpora, as in `SPLITS`. */
export const LINKED = {
  tuning: {
    ...SPLITS.tuning,
    sib: ["sib200/train", ["en", "ru"], 700, 0],
    ay: ["global-voices/en-ay", ["en", "ay"], 591, 0],
  },
  test: {
    ...SPLITS.test,
    arz: ["wikipedia-ar-arz", ["ar", "arz"], 1000, 0],
    bios: ["wikipedia-bios-zh-en/train", ["en", "zh"], 691, 0],
    news: ["news-zh-en/train", ["en", "zh"], 747, 0],
    am: ["global-voices/en-am", ["en", "am"], 129, 0],
    ntrex: ["ntrex-news", ["en", "ar"], 123, 0],
    sib: ["sib200/train", ["en", "de"], 700, 0],
  },
};

/** The directory and the languages of corpora that have no links. */
export const NATIVE = {
  tuning: { masakhasw: ["masakhanews/dev", ["en", "sw"]], masakhaam: ["masakhanews/dev", ["en", "am"]] },
  test: {
    masakhasw: ["masakhanews/test", ["en", "sw"]],
    masakhaam: ["masakhanews/test", ["en", "am"]],
    speeches: ["parlspeech-immigration", ["en", "de"]],
    ecnews: ["ecnews/train", ["en", "zh"]],
    amazon: ["amazon-review/train", ["en", "zh"]],
    rakuten: ["rakuten-amazon/train", ["en", "ja"]],
  },
};

export function shuffleItems(items, seed) {
  const random = seedrandom(`shuffle ${seed}`);
  return items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

/** Permutes the second column of `dictionary`. */
export function shuffleDictionary({ languages, pairs }, seed) {
  const translations = shuffleItems(pairs, seed);
  return { languages, pairs: pairs.map(([word], index) => [word, translations[index][1]]) };
}

/**
 * Yields the corpora of `part` that can be trained with a dictionary alone. For a linked corpus, `getDocuments(seed)`
 * draws a sample in which no document has its translation.
 */
export async function* listDictionaryCorpora(data, part, isSelected = () => true) {
  const readDictionaryOf = async (split) => [await readSplitDictionary(data, split)].flat()[0];
  for (const [name, split] of Object.entries(LINKED[part])) {
    if (!isSelected(name) || !split[1].includes("en")) continue;
    const { training, test } = await readSplit(data, split);
    const getDocuments = (seed) => keepLinkFraction(shuffleItems(training, seed), 0);
    yield { name, getDocuments, testPairs: test, dictionary: await readDictionaryOf(split) };
  }
  for (const [name, split] of Object.entries(NATIVE[part])) {
    if (!isSelected(name)) continue;
    const paths = split[1].map((lang) => join(data, split[0], `${lang}.jsonl.gz`));
    const documents = await Array.fromAsync(await readCorpus(paths));
    yield { name, getDocuments: () => documents, testPairs: [], dictionary: await readDictionaryOf(split) };
  }
}
