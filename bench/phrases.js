// Coherence, retrieval by topics and search, without and with phrases, from links and from a dictionary alone.
import { parseArgs } from "node:util";
import { TopicModel } from "../lib/api/model.js";
import { encodeSubsets } from "../lib/evaluation/encoded-subset.js";
import { computeCnpmi, computeNpmi } from "../lib/evaluation/metrics/coherence.js";
import { tokenizeSubsets } from "../lib/evaluation/subset.js";
import { getModelTopWords } from "../lib/evaluation/top-words.js";
import { train } from "../lib/index.js";
import { removePhrases } from "../lib/model/phrases.js";
import { measureSearchPrecision, measureTopicPrecision } from "./support/precision.js";
import { keepLinkFraction, readSplit, readSplitDictionary, SPLITS } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";

const OPTIONS = {
  splits: { type: "string", default: "test" },
  only: { type: "string" },
  seeds: { type: "string", default: "1,2,3" },
  supervision: { type: "string", default: "links,dictionary" },
  phrases: { type: "string", default: "false,true" },
  /** Further options of `train`, as JSON. */
  options: { type: "string", default: "{}" },
};

/** More reference pairs only make scoring slower. */
const MAX_REFERENCE_PAIRS = 2000;
const DECIMALS = [4, 4, 4, 4, 1, 1];
const TOP_WORD_COUNT = 20;

/** Returns CNPMI, and the mean NPMI of the languages. */
async function scoreCoherence(data, reference) {
  const subsets = await encodeSubsets(getModelTopWords(data, TOP_WORD_COUNT), reference, {});
  const npmiByLanguage = await computeNpmi(subsets, 0, {});
  return [(await computeCnpmi(subsets, 0, {})).cnpmi, mean([...npmiByLanguage.values()].map(mean))];
}

/**
 * Returns the coherence of the topics as they are listed, their coherence without phrases, and precision at 1 by topics
 * and by search. A phrase always co-occurs with its own words, so only the second figure compares models fairly.
 */
async function scoreModel(model, reference, testPairs) {
  const data = TopicModel.getData(model);
  const languages = data.languages.map((language) => ({ ...language, ...removePhrases(language) }));
  return [
    ...(await scoreCoherence(data, reference)),
    ...(await scoreCoherence({ ...data, languages }, reference)),
    await measureTopicPrecision(model, testPairs),
    await measureSearchPrecision(model, testPairs),
  ];
}

function averageColumns(rows) {
  return rows[0].map((_, column) => mean(rows.map((row) => row[column])));
}

export async function run(args) {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [data = process.env.CROSSTOPIC_DATA] = positionals;
  if (!data) throw new Error("Pass the directory of corpora, or set CROSSTOPIC_DATA.");
  const splits = SPLITS[values.splits];
  const print = startTable({
    corpus: 7,
    supervision: 11,
    phrases: 7,
    CNPMI: 7,
    NPMI: 7,
    "word CNPMI": 10,
    "word NPMI": 9,
    topics: 6,
    search: 6,
  });
  const printScores = (name, configuration, scores) =>
    print(name, ...configuration.split(" "), ...scores.map((score, column) => score.toFixed(DECIMALS[column])));

  const scoresByConfiguration = new Map();
  for (const name of values.only?.split(",") ?? Object.keys(splits)) {
    const split = await readSplit(data, splits[name]);
    const referencePairs = [...split.test, ...split.reference].slice(0, MAX_REFERENCE_PAIRS);
    const reference = await tokenizeSubsets(referencePairs.flat(), {});
    for (const supervision of values.supervision.split(",")) {
      const dictionary = supervision === "dictionary" ? await readSplitDictionary(data, splits[name]) : undefined;
      const documents = dictionary ? keepLinkFraction(split.training, 0) : split.training.flat();
      for (const phrases of values.phrases.split(",").map(JSON.parse)) {
        const rows = [];
        for (const seed of values.seeds.split(",").map(Number)) {
          const model = await train(documents, { dictionary, phrases, seed, ...JSON.parse(values.options) });
          rows.push(await scoreModel(model, reference, split.test));
        }
        const [configuration, scores] = [`${supervision} ${phrases}`, averageColumns(rows)];
        printScores(name, configuration, scores);
        scoresByConfiguration.getOrInsert(configuration, []).push(scores);
      }
    }
  }
  for (const [configuration, rows] of scoresByConfiguration) printScores("mean", configuration, averageColumns(rows));
}
