// A language's own counts, against their sum with the counts that VOCLINK transfers: DATA [words|quality|lm]
import { statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildLanguageModel, evaluate, readCorpus, train } from "../lib/index.js";
import { dropTransferredCounts, sumTransferredCounts } from "./support/counts.js";
import { keepLinkFraction, readSplit, readSplitDictionary, SPLITS } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";
import { createTempDirectory } from "./support/tokens.js";

const OPTIONS = {
  tuning: { type: "boolean" },
  only: { type: "string", default: "debian,unesco,bible" },
  /** Training has the links as well as the dictionary. */
  linked: { type: "boolean" },
  seeds: { type: "string", default: "5" },
  /** Options of `train`, as JSON. */
  options: { type: "string", default: "{}" },
};

/** A word is rare if it occurs at most this many times in its language. */
const MAX_RARE_FREQUENCY = 5;
const NEWS_LANGUAGES = ["en", "sw", "am"];

/** `summed` is what format version 1 stored. `separate` is the model as trained. */
const VARIANTS = {
  summed: sumTransferredCounts,
  separate: (model) => model,
  "own only": dropTransferredCounts,
};

function trainEachSeed(documents, dictionary, { seeds, options }) {
  const seedList = Array.from({ length: Number(seeds) }, (_, index) => index + 1);
  return Array.fromAsync(seedList, (seed) => train(documents, { dictionary, seed, ...JSON.parse(options) }));
}

/** Counts surface forms in the raw text, without the product's tokenizer or stemmer. */
function countSurfaceForms(documents) {
  const frequencies = new Map();
  for (const { text } of documents) {
    for (const [form] of text.toLowerCase().matchAll(/[\p{L}\p{M}\p{N}]+(?:['’][\p{L}\p{M}]+)*/gu)) {
      frequencies.set(form, (frequencies.get(form) ?? 0) + 1);
    }
  }
  return frequencies;
}

/** Resolves to the models of MasakhaNEWS, and a predicate for the words that are rare in their language. */
export async function trainNewsModels(data, values) {
  const directory = join(data, "masakhanews", values.tuning ? "dev" : "test");
  const corpus = await readCorpus(NEWS_LANGUAGES.map((lang) => join(directory, `${lang}.jsonl.gz`)));
  const documents = await Array.fromAsync(corpus);
  const dictionary = await readSplitDictionary(data, [directory, NEWS_LANGUAGES]);
  const frequencies = new Map(
    Map.groupBy(documents, ({ lang }) => lang)
      .entries()
      .map(([lang, group]) => [lang, countSurfaceForms(group)]),
  );
  const isRare = (lang, word) => (frequencies.get(lang).get(word.toLowerCase()) ?? 0) <= MAX_RARE_FREQUENCY;
  return { models: await trainEachSeed(documents, dictionary, values), isRare };
}

async function printRareWords(data, values) {
  const { models, isRare } = await trainNewsModels(data, values);
  const print = startTable({ counts: 8, language: 8, "top-ten words": 13, "rare, by seed": 20, rare: 6 });
  for (const variant of ["summed", "separate"]) {
    for (const lang of NEWS_LANGUAGES) {
      const lists = models.map((model) =>
        VARIANTS[variant](model)
          .topics({ top: 10 })
          .flatMap(({ words }) => words[lang]),
      );
      const rareCounts = lists.map((list) => list.filter(({ word }) => isRare(lang, word)).length);
      const wordCount = mean(lists.map(({ length }) => length));
      print(variant, lang, wordCount, rareCounts.join(" "), `${((100 * mean(rareCounts)) / wordCount).toFixed(1)}%`);
    }
  }
}

/** Prints a row for each split and variant. `createScorer(split)` returns a function from a model to its `columns`. */
async function printScores(data, values, columns, createScorer) {
  const print = startTable({ split: 12, counts: 8, ...Object.fromEntries(columns.map((name) => [name, 12])) });
  for (const name of values.only.split(",")) {
    const definition = SPLITS[values.tuning ? "tuning" : "test"][name];
    const split = await readSplit(data, definition);
    const documents = values.linked ? split.training.flat() : keepLinkFraction(split.training, 0);
    const models = await trainEachSeed(documents, await readSplitDictionary(data, definition), values);
    const scoreModel = await createScorer(split);
    for (const [variant, createVariant] of Object.entries(VARIANTS)) {
      const rows = await Array.fromAsync(models, (model) => scoreModel(createVariant(model)));
      const cells = columns.map((_, column) => mean(rows.map((row) => row[column])).toPrecision(4));
      print(`${name} ${definition[1].join("-")}`, variant, ...cells);
    }
  }
}

function printQuality(data, values) {
  const path = join(createTempDirectory(), "model.ctm");
  const columns = ["CNPMI", "NPMI", "by topics", "by search", "perplexity 1", "perplexity 2", "file, MB"];
  return printScores(data, values, columns, ({ test }) => async (model) => {
    const documents = test.flat().map(({ labels, ...document }) => document);
    const { cnpmi, npmi, retrieval, perplexity } = await evaluate(model, { reference: documents, test: documents });
    await model.save(path);
    const [{ byTopics, bySearch }] = retrieval;
    const perplexities = Object.values(perplexity).map((score) => score.perplexity);
    const megabytes = statSync(path).size / 1e6;
    return [cnpmi, mean(Object.values(npmi)), 100 * byTopics, 100 * bySearch, ...perplexities, megabytes];
  });
}

/** The gain in perplexity, in percent, of adapting each language's n-gram model by topics alone. */
function printAdaptationGains(data, values) {
  const STORY_COUNT = 60;
  return printScores(data, values, ["gain 1", "gain 2"], async ({ training, test }) => {
    const languages = test[0].map(({ lang }) => lang);
    const backgrounds = await Array.fromAsync(languages, (lang) => buildLanguageModel(training.flat(), { lang }));
    const stories = test.slice(0, STORY_COUNT).flat();
    return (model) =>
      Array.fromAsync(languages, async (to, index) => {
        const { background, adapted } = await backgrounds[index].evaluate(model, stories, { to, weights: "topics" });
        return 100 * (1 - adapted.perplexityWithoutUnknown / background.perplexityWithoutUnknown);
      });
  });
}

export async function run(args) {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [data = process.env.CROSSTOPIC_DATA, part = "words"] = positionals;
  if (!data) throw new Error("Pass the directory of corpora, or set CROSSTOPIC_DATA.");
  await { words: printRareWords, quality: printQuality, lm: printAdaptationGains }[part](data, values);
}
