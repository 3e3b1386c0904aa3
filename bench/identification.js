// Language identification: its accuracy and speed on short untagged texts, in a corpus and with a model.
// Arguments: DATA [tuning]. Thresholds are chosen on the tuning corpora.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { TopicModel } from "../lib/api/model.js";
import { readCorpus, train } from "../lib/index.js";
import { readBatches } from "../lib/input/corpus/batches.js";
import { identifyCorpusBatches } from "../lib/input/corpus/language-identification.js";
import { identifyModelBatches } from "../lib/model/language-candidates.js";
import { startTable } from "./support/table.js";

const CORPORA = {
  tuning: ["sib200/dev", "wikipedia-mlqa/dev", "masakhanews/dev", "global-voices/en-ay"],
  test: [
    "sib200/test",
    "unesco-heritage",
    "wikipedia-mlqa/test",
    "debian-descriptions",
    "masakhanews/test",
    "wikipedia-kyoto-ja-en",
  ],
};
const WIDELY_USED_LANGUAGES = ["en", "de", "es", "fr", "ru", "ar", "zh", "ja"];
const OTHER_LANGUAGES = ["am", "km", "my", "sw", "ay"];
const TEXT_LENGTHS = [30, 100];
const MAX_TEXTS_PER_FILE = 500;

async function readTexts(data, directories) {
  const texts = [];
  for (const directory of directories) {
    for (const lang of [...WIDELY_USED_LANGUAGES, ...OTHER_LANGUAGES]) {
      const path = join(data, directory, `${lang}.jsonl.gz`);
      if (!existsSync(path)) continue;
      let textCount = 0;
      for await (const { text } of await readCorpus(path)) {
        texts.push({ lang, text });
        if (++textCount === MAX_TEXTS_PER_FILE) break;
      }
    }
  }
  return texts;
}

/** Returns the middle `length` characters of each text that has as many. */
function truncateTexts(texts, length) {
  return texts
    .filter(({ text }) => text.length >= length)
    .map(({ lang, text }) => ({ lang, text: text.slice((text.length - length) >> 1).slice(0, length) }));
}

async function measureIdentification(texts, identifyBatches) {
  const startUsage = process.cpuUsage();
  const batches = await Array.fromAsync(identifyBatches(readBatches(texts.map(({ text }) => ({ text })))));
  const { user, system } = process.cpuUsage(startUsage);
  const results = batches.flat().map(({ document }, index) => ({ expected: texts[index].lang, actual: document.lang }));
  return { results, textsPerSecond: Math.round(texts.length / ((user + system) / 1e6)) };
}

/** Formats the percentages of correct and of wrong languages. The other texts are unidentified. */
function formatAccuracy(results, langs) {
  const selected = results.filter(({ expected }) => langs.includes(expected));
  const formatPercent = (predicate) => ((100 * selected.filter(predicate).length) / selected.length).toFixed(1);
  const isWrong = ({ expected, actual }) => actual !== expected && actual !== "und";
  return selected.length > 0
    ? `${formatPercent(({ expected, actual }) => actual === expected)}/${formatPercent(isWrong)}`
    : "";
}

export async function run([data, split = "test"]) {
  const texts = await readTexts(data, CORPORA[split]);
  // The model has no French or Japanese, so it must set those texts aside under their own codes.
  const trainingCorpus = await readCorpus(join(data, "sib200/train"));
  const options = { method: "lda", topics: 2, iterations: 1, learnLexicon: false, alikeWords: false, threads: 1 };
  const model = TopicModel.getData(await train(trainingCorpus, options));
  const settings = {
    corpus: (batches) => identifyCorpusBatches(batches, { threads: 1 }),
    model: (batches) => identifyModelBatches(model, batches, { threads: 1 }),
  };

  console.log("Percent correct/wrong; the rest is unidentified. Speed is in texts per CPU second, on one thread.\n");
  const langs = [...WIDELY_USED_LANGUAGES, ...OTHER_LANGUAGES];
  const languageColumns = Object.fromEntries(langs.map((lang) => [lang, 9]));
  const print = startTable({ among: 6, length: 6, texts: 5, speed: 6, "widely used": 11, ...languageColumns });
  for (const [name, identifyBatches] of Object.entries(settings)) {
    for (const length of TEXT_LENGTHS) {
      const { results, textsPerSecond } = await measureIdentification(truncateTexts(texts, length), identifyBatches);
      const accuracies = [WIDELY_USED_LANGUAGES, ...langs.map((lang) => [lang])].map((group) =>
        formatAccuracy(results, group),
      );
      print(name, length, results.length, textsPerSecond, ...accuracies);
    }
  }

  console.log("\nPercent of the texts in other languages that a model of English and Spanish takes for its own.\n");
  const languages = ["en", "es"];
  const bilingualModel = TopicModel.getData(await train(trainingCorpus, { ...options, languages }));
  const absentLangs = ["de", "fr", "sw", "ay"];
  const printAbsent = startTable({ length: 6, ...Object.fromEntries(absentLangs.map((lang) => [lang, 5])) });
  for (const length of TEXT_LENGTHS) {
    const percentages = [];
    for (const lang of absentLangs) {
      const selected = truncateTexts(texts, length).filter((text) => text.lang === lang);
      const { results } = await measureIdentification(selected, (batches) =>
        identifyModelBatches(bilingualModel, batches, { threads: 1 }),
      );
      const acceptedCount = results.filter(({ actual }) => languages.includes(actual)).length;
      percentages.push(results.length > 0 ? ((100 * acceptedCount) / results.length).toFixed(1) : "");
    }
    printAbsent(length, ...percentages);
  }
}
