// The training scenarios A to F of Tam and Schultz, on two corpora of translated stories.
import { join } from "node:path";
import {
  getScenarioOptions,
  needsMonolingual,
  SCENARIO_NAMES,
  splitByScenario,
} from "../../lib/experiments/designs.js";
import { readTuples } from "./splits.js";

const readPairs = (data, directory, source) =>
  readTuples([source, "en"].map((lang) => join(data, directory, `${lang}.jsonl.gz`)));

/** Lists of `[source, English]` pairs. Settings are chosen on `tuning`, never on `test`. */
export const STORY_SPLITS = {
  async news(data) {
    return {
      training: await readPairs(data, "news-zh-en/train", "zh"),
      test: await readPairs(data, "news-zh-en/test", "zh"),
      tuning: await readPairs(data, "ntrex-news", "zh"),
      other: await readPairs(data, "wikipedia-bios-zh-en/train", "zh"),
    };
  },
  async kyoto(data) {
    const pairs = await readPairs(data, "wikipedia-kyoto-ja-en", "ja");
    return { test: pairs.slice(0, 100), training: pairs.slice(100, 4100), tuning: pairs.slice(4100, 4200) };
  },
};

/**
 * A split of `STORY_SPLITS`, its languages, and its `scenarios`: for each letter, the `documents` and
 * `options` to give to `train`. D and E need text from another corpus, which only `news` has.
 */
export async function readScenarios(data, name) {
  const { training, test, tuning, other } = await STORY_SPLITS[name](data);
  const [source, target] = training[0].map(({ lang }) => lang);
  const createScenario = (letter) => {
    const { linked, unlinked } = splitByScenario(letter, training);
    const added = (needsMonolingual(letter) ? other : unlinked).flat().map(({ lang, text }) => ({ lang, text }));
    return [letter, { documents: [...linked.flat(), ...added], options: getScenarioOptions(letter, source) }];
  };
  const scenarios = Object.fromEntries(
    SCENARIO_NAMES.filter((letter) => other || !needsMonolingual(letter)).map(createScenario),
  );
  return { source, target, training, test, tuning, scenarios };
}
