// The language check: its false positives on every real corpus, and its recall on mislabelled text.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { TopicModel } from "../lib/api/model.js";
import { readCorpus, train } from "../lib/index.js";
import { readBatches } from "../lib/input/corpus/batches.js";
import { LanguageChecker } from "../lib/input/corpus/language-check.js";
import { readBatchesForModel } from "../lib/tasks/documents.js";
import { startTable } from "./support/table.js";

const LANGUAGES = ["en", "de", "es", "ru", "ar", "zh", "am", "km", "my", "sw"];
const QUERY_CHARACTERS = [15, 40, 100, 300];

/** Resolves to the batches, or to the message that rejected them. */
async function tryReading(batches) {
  try {
    return { entries: (await Array.fromAsync(batches)).flat() };
  } catch (error) {
    if (error.code !== "WRONG_LANGUAGE") throw error;
    return { rejection: error.message };
  }
}

async function checkAsInTraining(documents) {
  const warnings = [];
  const { rejection } = await tryReading(
    new LanguageChecker({ warn: (line) => warnings.push(line) }).checkBatches(readBatches(documents)),
  );
  return { rejection, warnings };
}

const sampleEvenly = (items, count) => items.filter((_, index) => index % Math.ceil(items.length / count) === 0);
const truncateText = (text, length) => text.slice(0, length).replace(/ \S*$/, "");
const formatPercent = (part, all) => `${part} of ${all} (${((100 * part) / all).toFixed(2)}%)`;

export async function run([data]) {
  // Only files that are named for a language have a known one.
  const paths = readdirSync(data, { recursive: true }).filter((path) => /\b[a-z]{2,3}\.jsonl\.gz$/.test(path));
  const samples = [];
  let [rejected, warned] = [0, 0];
  for (const path of paths.sort()) {
    const corpus = await readCorpus(join(data, path));
    const { rejection, warnings } = await checkAsInTraining(corpus);
    for (const line of [rejection ?? [], warnings].flat()) console.log(line);
    [rejected, warned] = [rejected + Number(!!rejection), warned + Number(warnings.length > 0)];
    const documents = sampleEvenly(await Array.fromAsync(corpus), 100);
    samples.push({ path, lang: documents[0].lang, texts: documents.map(({ text }) => text.slice(0, 2000)) });
  }
  console.log(`Training on true files: ${formatPercent(rejected, paths.length)} rejected, ${warned} warned of.`);

  const missed = new Map();
  const counts = { rejected: 0, warned: 0, all: 0 };
  for (const { lang: trueLang, texts } of samples) {
    for (const lang of LANGUAGES.filter((lang) => !trueLang.startsWith(lang))) {
      const { rejection, warnings } = await checkAsInTraining(sampleEvenly(texts, 20).map((text) => ({ lang, text })));
      counts.all++;
      if (rejection || warnings.length > 0) counts[rejection ? "rejected" : "warned"]++;
      else missed.set(`${trueLang} as ${lang}`, (missed.get(`${trueLang} as ${lang}`) ?? 0) + 1);
    }
  }
  console.log(
    `Under another language: ${formatPercent(counts.rejected, counts.all)} rejected, ${counts.warned} warned of.`,
  );
  console.log(`Missed: ${[...missed].map(([pair, files]) => `${pair} (${files})`).join(", ")}\n`);

  console.log("Single queries, the start of each sampled document, to a model of 123 news stories a language.\n");
  const news = await readCorpus(LANGUAGES.map((lang) => join(data, "ntrex-news", `${lang}.jsonl.gz`)));
  const model = TopicModel.getData(await train(news, { method: "lda", topics: 2, iterations: 1, learnLexicon: false }));
  const print = startTable({
    characters: 10,
    "true, rejected": 22,
    "true, marked": 22,
    "wrong, rejected": 22,
    "wrong, marked": 22,
  });
  for (const length of QUERY_CHARACTERS) {
    const [correctResults, other] = [[], []];
    for (const { path, lang, texts } of samples.filter(({ lang }) => LANGUAGES.includes(lang))) {
      const others = LANGUAGES.filter((other) => other !== lang);
      for (const [index, text] of texts.map((text) => truncateText(text, length)).entries()) {
        correctResults.push(await tryReading(readBatchesForModel(model, [{ lang, text }])));
        if (correctResults.at(-1).rejection) console.log(`${path} ${correctResults.at(-1).rejection}`);
        if (index < others.length)
          other.push(await tryReading(readBatchesForModel(model, [{ lang: others[index], text }])));
      }
    }
    const outcomes = [({ rejection }) => rejection, ({ entries }) => entries?.[0].looksLike];
    print(
      length,
      ...[correctResults, other].flatMap((all) =>
        outcomes.map((predicate) => formatPercent(all.filter(predicate).length, all.length)),
      ),
    );
  }
}
