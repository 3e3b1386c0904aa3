import { fileURLToPath } from "node:url";
import type { Corpus } from "../input/corpus/corpus.js";
import { readCorpus } from "../input/corpus/corpus.js";
import type { TrainOptions } from "../training/options.js";
import type { Model } from "./model.js";
import { train } from "./train.js";

/** The number of themes in the bundled stories. */
const THEME_COUNT = 7;
/** On this small corpus, about one seed in eight merges two themes. This seed separates all seven. */
const SEED = 2;

export function readDemoCorpus(): Promise<Corpus> {
  const getPath = (lang: string) => fileURLToPath(new URL(`../../examples/news/${lang}.jsonl`, import.meta.url));
  return readCorpus(["en", "de", "es", "zh"].map(getPath));
}

/**
 * Trains on the bundled news stories in English, German, Spanish and Chinese.
 *
 * @param options As for {@link train}. The default is 7 topics.
 * @returns The trained model.
 * @example
 * console.log((await demo()).topics({ top: 5 }));
 */
export async function demo(options: TrainOptions = {}): Promise<Model> {
  return train(await readDemoCorpus(), { topics: THEME_COUNT, seed: SEED, ...options });
}
