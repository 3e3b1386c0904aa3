// Retrieval with the tables that a model stores, against an unpruned table for every pair: DATA [NAME,...]
import { join } from "node:path";
import { TopicModel } from "../lib/api/model.js";
import { listPairs } from "../lib/core/math/groups.js";
import { readCorpus } from "../lib/index.js";
import { resolveSettings } from "../lib/training/options.js";
import { buildTranslationTable } from "../lib/training/supervision/word-pairs.js";
import { createPlan, fitPlan } from "../lib/training/train.js";
import { createManyLanguages } from "./support/many-languages.js";
import { measureSearchPrecision } from "./support/precision.js";
import { md5 } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";

const MAX_TEST_PAIRS = 300;

/** Holds out the documents of a quarter of the ids. */
async function readLinkedCorpus(directory, langs) {
  const paths = langs.map((lang) => join(directory, `${lang}.jsonl.gz`));
  const documents = await Array.fromAsync(await readCorpus(paths));
  return Object.groupBy(documents, ({ id }) => (md5(id) < "4" ? "test" : "training"));
}

/** The first four were used for tuning. */
const CORPORA = {
  unesco: (data) => readLinkedCorpus(join(data, "unesco-heritage"), ["en", "fr", "es", "ar", "ru", "zh"]),
  libre: (data) => readLinkedCorpus(join(data, "libreoffice-help"), ["en", "de", "es", "zh", "ru"]),
  sib: (data) => readLinkedCorpus(join(data, "sib200/train"), ["en", "de", "es", "ru", "zh", "sw"]),
  mlqa: (data) => readLinkedCorpus(join(data, "wikipedia-mlqa/dev"), ["en", "de", "es", "ar", "zh"]),
  debian: (data) => readLinkedCorpus(join(data, "debian-descriptions"), ["en", "de", "ru", "es", "zh"]),
  bible: (data) => readLinkedCorpus(join(data, "bible"), ["en", "sw", "my", "am"]),
  dictionaries: (data) => createManyLanguages(data, 5, false),
};

async function trainBothModels({ training, dictionary }) {
  const options = { dictionary, topics: 20, iterations: 60 };
  const settings = resolveSettings(options);
  const plan = await createPlan(training, settings);
  const tables = plan.languagePairs.map((pair) => {
    const { first, second } = pair;
    return { first, second, pairs: buildTranslationTable(pair, plan.languages[first], plan.languages[second]) };
  });
  const stored = await fitPlan(plan, settings, options);
  return [{ ...stored, getTerms: () => ({ languages: stored.getTerms().languages, tables }) }, stored];
}

export async function run([data, names = Object.keys(CORPORA).join()]) {
  console.log("With every table, and with the stored ones. Precision at 1 is the mean over language pairs.\n");
  const print = startTable({ corpus: 12, tables: 6, "thousand entries": 16, "stored pairs": 12, "composed pairs": 14 });
  for (const name of names.split(",")) {
    const corpus = await CORPORA[name](data);
    const models = await trainBothModels(corpus);
    const { languages, tables } = models[1].getTerms();
    const tuples = [...Map.groupBy(corpus.test, ({ id }) => id).values()];
    const precisions = models.map(() => ({ stored: [], composed: [] }));
    for (const pair of listPairs([...languages.keys()])) {
      const kind = tables.some(({ first, second }) => first === pair[0] && second === pair[1]) ? "stored" : "composed";
      const testPairs = tuples
        .map((tuple) => pair.map((index) => tuple.find(({ lang }) => lang === languages[index].rules.lang)))
        .filter((documents) => documents.every(Boolean))
        .slice(0, MAX_TEST_PAIRS);
      for (const [index, model] of models.entries()) {
        precisions[index][kind].push(await measureSearchPrecision(new TopicModel(model), testPairs));
      }
    }
    const formatTables = (measure) => models.map((model) => measure(model.getTerms().tables)).join(", ");
    print(
      name,
      formatTables(({ length }) => length),
      formatTables((tables) => Math.round(tables.reduce((count, { pairs }) => count + pairs.values.length, 0) / 1000)),
      ...["stored", "composed"].map((kind) => precisions.map((byKind) => mean(byKind[kind]).toFixed(1)).join(", ")),
    );
  }
}
