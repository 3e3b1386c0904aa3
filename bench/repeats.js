// Duplicates and repeated lines: DATA topics|inference|retrieval|time [tuning|test] [CORPORA]
import seedrandom from "seedrandom";
import { compareTopics, train } from "../lib/index.js";
import { findRepeats } from "../lib/training/preprocessing/repeats.js";
import { tokenizeCorpus } from "../lib/training/preprocessing/tokenize.js";
import { measureSearchPrecision, measureTopicPrecision } from "./support/precision.js";
import { readSplit, SPLITS } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";

const SEEDS = [1, 2, 3, 4, 5];
const KEEP_REPEATS = { keepDuplicates: true, keepRepeatedLines: true };
const FOOTER_WORDS = /\b(harbour|newsletter|reserved)\b/;
const MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October"];

/** Adds 30% copies of a twentieth of the documents. A third are exact, a third reposted and a third edited. */
function addDuplicates(documents) {
  const random = seedrandom("duplicates");
  const pickIndex = (length) => Math.floor(length * random());
  // Short texts that differ in a word are distinct by design, so only long ones are edited.
  const editText = (text) => {
    const words = text.split(" ");
    for (let edit = 1; edit <= words.length / 60; edit++)
      words[pickIndex(words.length)] = words[pickIndex(words.length)];
    return words.join(" ");
  };
  const variants = [(text) => text, (text, copy) => `RT @user${copy}: ${text} https://t.co/x${copy}`, editText];
  const copies = Array.from({ length: Math.round(0.3 * documents.length) }, (_, copy) => {
    const { lang, text } = documents[20 * pickIndex(Math.floor(documents.length / 20))];
    return { id: `copy${copy}`, lang, text: variants[copy % 3](text, copy) };
  });
  // Copies come both before and after their originals.
  const keyed = [
    ...documents.map((document, index) => [index / documents.length, document]),
    ...copies.map((copy) => [random(), copy]),
  ];
  return keyed.sort(([first], [second]) => first - second).map(([, document]) => document);
}

/** The footer is model-written. Its date varies, and half of the time it is on the last line of the text. */
function appendFooter(document, index) {
  const footer =
    `Published on ${1 + (index % 28)} ${MONTHS[index % 10]} 2024 by the Harbour Post world history and culture desk. ` +
    "Sign up for our free newsletter to get files, tools and city news from every region. All rights reserved.";
  const separator = index % 2 === 0 && document.text.endsWith(".") ? " " : "\n";
  return { ...document, text: document.text + separator + footer };
}

const addFooters = (documents) =>
  documents.map((document, index) => (index % 3 ? document : appendFooter(document, index)));

/** Returns the documents of a split's first language, which is English in the default corpora. */
const selectFirstLanguage = (pairs) => pairs.map(([document]) => document);

async function trainSeeds(documents, options) {
  const models = [];
  for (const seed of SEEDS) models.push(await train(documents, { iterations: 300, threads: 1, seed, ...options }));
  return models;
}

/** Returns the mean and the range of the matched topics' overlap, in percent, over pairs with different seeds. */
async function measureOverlap(firstModels, secondModels) {
  const overlaps = [];
  for (const [index, first] of firstModels.entries()) {
    for (const second of secondModels.toSpliced(index, 1)) overlaps.push((await compareTopics(first, second)).overlap);
  }
  const [min, max] = [Math.min(...overlaps), Math.max(...overlaps)].map((overlap) => Math.round(100 * overlap));
  return `${(100 * mean(overlaps)).toFixed(1)} (${min}-${max})`;
}

/** Returns the mean number of topics that have a word of the footer among their first ten. */
function countFooterTopics(models) {
  const hasFooterWord = ({ words }) => Object.values(words)[0].some(({ word }) => FOOTER_WORDS.test(word));
  return mean(models.map((model) => model.topics({ top: 10 }).filter(hasFooterWord).length)).toFixed(1);
}

async function measureCpuSeconds(run) {
  const start = process.cpuUsage();
  const result = await run();
  const { user, system } = process.cpuUsage(start);
  return [(user + system) / 1e6, result];
}

const TABLES = {
  topics: {
    caption: "Overlap in percent of the matched topics with those of the clean corpus under another seed.",
    columns: ["clean", "duplicates", "duplicates kept", "footer", "footer kept", "footer topics, kept"],
    async measure({ training }) {
      const documents = selectFirstLanguage(training);
      const clean = await trainSeeds(documents);
      const runs = [clean];
      for (const noisy of [addDuplicates(documents), addFooters(documents)]) {
        for (const options of [{}, KEEP_REPEATS]) runs.push(await trainSeeds(noisy, options));
      }
      const overlaps = await Array.fromAsync(runs, (models) => measureOverlap(clean, models));
      return [...overlaps, runs.slice(-2).map(countFooterTopics).join(", ")];
    },
  },

  inference: {
    caption: "Percent of new documents whose largest topic changes when the footer is appended.",
    columns: ["footer in training", "footer kept", "footer not in training"],
    async measure({ training, test }) {
      const [documents, newDocuments] = [training, test].map(selectFirstLanguage);
      const cells = [];
      for (const [corpus, options] of [[addFooters(documents)], [addFooters(documents), KEEP_REPEATS], [documents]]) {
        const model = await train(corpus, { iterations: 300, threads: 1, ...options });
        const [before, after] = [await model.infer(newDocuments), await model.infer(newDocuments.map(appendFooter))];
        cells.push((100 * mean(before.map(({ topic }, index) => topic !== after[index].topic))).toFixed(1));
      }
      return cells;
    },
  },

  retrieval: {
    caption: "Precision at 1 in percent on the unchanged corpus, by search and by topics alone.",
    columns: ["search", "search, repeats kept", "topics", "topics, repeats kept", "duplicates", "lines"],
    async measure({ training, test }) {
      const runs = [await trainSeeds(training.flat()), await trainSeeds(training.flat(), KEEP_REPEATS)];
      const cells = [];
      for (const measure of [measureSearchPrecision, measureTopicPrecision]) {
        for (const models of runs)
          cells.push(mean(await Array.fromAsync(models, (model) => measure(model, test))).toFixed(1));
      }
      const languages = Object.values(runs[0][0].summary.languages);
      return [
        ...cells,
        languages.map(({ duplicates = 0 }) => duplicates).join(", "),
        languages.map(({ repeatedLines }) => repeatedLines?.lines ?? 0).join(", "),
      ];
    },
  },

  time: {
    caption: "CPU seconds to tokenize the first language, and to find its repeats.",
    columns: ["tokenize", "find repeats", "tokenize 100,000 copies", "find repeats in them"],
    async measure({ training, test, reference }) {
      const documents = selectFirstLanguage([...training, ...test, ...reference]);
      const text = documents
        .map((document) => document.text)
        .join(" ")
        .slice(0, 500);
      const copies = Array.from({ length: 100_000 }, (_, copy) => ({
        lang: documents[0].lang,
        text: `${text} ${copy}`,
      }));
      const cells = [];
      for (const corpus of [documents, copies]) {
        const [readSeconds, [language]] = await measureCpuSeconds(() => tokenizeCorpus(corpus, { threads: 1 }));
        const [seconds] = await measureCpuSeconds(() => findRepeats(language, {}));
        language.tokens.dispose();
        cells.push(readSeconds.toFixed(3), seconds.toFixed(3));
      }
      return cells;
    },
  },
};

export async function run([data, table = "topics", splits = "test", names = "debian,unesco,libre"]) {
  const { caption, columns, measure } = TABLES[table];
  console.log(`${caption}\n`);
  const print = startTable({ corpus: 7, ...Object.fromEntries(columns.map((name) => [name, name.length])) });
  for (const name of names.split(",")) print(name, ...(await measure(await readSplit(data, SPLITS[splits][name]))));
}
