// A large collection of short documents for the search suites, and a model for it.
import { train } from "../../lib/index.js";
import { readSplit, SPLITS } from "./splits.js";

const TRAINING_PAIRS = 500;

/** Returns a model of English and Japanese Kyoto articles, and `count` English passages of two sentences. */
export async function preparePassages(data, count) {
  const { training, reference } = await readSplit(data, SPLITS.test.kyoto);
  const model = await train(training.slice(0, TRAINING_PAIRS).flat(), { topics: 50, iterations: 50 });
  const passages = reference
    .values()
    .flatMap(([{ text }]) => text.match(/(.+\n?){1,2}/g) ?? [])
    .map((text, index) => ({ id: `passage-${index}`, lang: "en", text }))
    .take(count)
    .toArray();
  return { model, passages };
}
