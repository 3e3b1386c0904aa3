// How often English seed words bring the matching Russian and Chinese words into a topic's first ten: DATA [OPTIONS...]
import { join } from "node:path";
import { readCorpus, train } from "../lib/index.js";
import { startTable } from "./support/table.js";

/** Name, English seeds, and the words looked for in Russian and Chinese. Model-written. */
const CODEBOOK = [
  ["Mining", "mine, mining, coal, silver, ore", /^(шахт|рудник|добыч)/, /矿/],
  ["Wine", "wine, vineyards, vine", /^вин/, /葡萄/],
  ["Ice", "glacier, glacial, ice", /^ледник/, /冰川/],
  ["Buddhism", "buddhist, buddha, buddhism", /^будди/, /佛教/],
  ["Reefs", "coral, reef, marine", /^(коралл|риф)/, /珊瑚/],
  ["Forts", "fortress, fortifications, defensive", /^(крепост|укреплен)/, /防御|要塞|堡垒/],
];
const SEED_COUNT = 5;

/** For each entry of the codebook, whether its topic has the words in Russian and in Chinese. */
export async function findSteeredTopics(data, options) {
  const seedWords = CODEBOOK.map(([name, words]) => ({ name, words: words.split(", ") }));
  const corpus = await readCorpus(["en", "ru", "zh"].map((lang) => join(data, `unesco-heritage/${lang}.jsonl.gz`)));
  const topics = (await train(corpus, { topics: 30, learnLexicon: false, seedWords, ...options })).topics();
  const hasWord = (topic, lang, pattern) => topics[topic].words[lang].some(({ word }) => pattern.test(word));
  return CODEBOOK.map(
    ([, , russian, chinese], topic) => hasWord(topic, "ru", russian) && hasWord(topic, "zh", chinese),
  );
}

export async function run([data, ...variants]) {
  const print = startTable({ options: 18, ...Object.fromEntries(CODEBOOK.map(([name]) => [name, name.length])) });
  for (const options of variants.length > 0 ? variants : ["{}", '{"seedWords":[]}']) {
    const runs = [];
    for (let seed = 1; seed <= SEED_COUNT; seed++)
      runs.push(await findSteeredTopics(data, { seed, ...JSON.parse(options) }));
    print(options, ...CODEBOOK.map((_, topic) => `${runs.filter((matches) => matches[topic]).length}/${SEED_COUNT}`));
  }
}
