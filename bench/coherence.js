// CNPMI at K=20 and C=20, beside that of MALLET's polylingual model on the same words.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { TopicModel } from "../lib/api/model.js";
import { CooMatrixBuilder, getRow } from "../lib/core/math/sparse.js";
import { computeMeanAndStdDev } from "../lib/core/math/statistics.js";
import { encodeSubsets } from "../lib/evaluation/encoded-subset.js";
import { computeCnpmi } from "../lib/evaluation/metrics/coherence.js";
import { tokenizeSubsets } from "../lib/evaluation/subset.js";
import { getModelTopWords } from "../lib/evaluation/top-words.js";
import { train } from "../lib/index.js";
import { findMalletCommand, PEER_DIRECTORY, runMeasurement } from "./support/peers.js";
import { readSplit, SPLITS } from "./support/splits.js";
import { startTable } from "./support/table.js";
import { writeTempFile, writeTokens } from "./support/tokens.js";

const [TOPIC_COUNT, TOP_WORD_COUNT, MALLET_SWEEPS, RELEVANCE] = [20, 20, 500, 0.6];

const OPTIONS = {
  splits: { type: "string", default: "test" },
  only: { type: "string", default: "debian,kyoto" },
  seeds: { type: "string", default: "1,2,3" },
  /** `crosstopic`, `mallet` or both. */
  implementations: { type: "string", default: "crosstopic,mallet" },
  /** Options of `train`, as JSON: one set of rows for each. MALLET gets the vocabulary that they give. */
  options: { type: "string", multiple: true, default: ["{}"] },
};

/** Returns `model` with its counts replaced by those of MALLET's last state. */
async function trainMallet(model, training, seed) {
  const subsets = await encodeSubsets(model.languages, await tokenizeSubsets(training.flat(), {}), {});
  const tokens = writeTokens(training.map((_, tuple) => subsets.map(({ wordIds }) => getRow(wordIds, tuple))));
  const state = writeTempFile("");
  runMeasurement(
    ...findMalletCommand(),
    join(PEER_DIRECTORY, "MalletSampling.java"),
    tokens,
    "doclink",
    TOPIC_COUNT,
    MALLET_SWEEPS,
    1,
    seed,
    state,
  );
  const counts = subsets.map(() => new CooMatrixBuilder());
  for (const line of gunzipSync(readFileSync(state)).toString().trim().split("\n").slice(1)) {
    const [, languageIndex, , , word, topic] = line.split(" ").map(Number);
    counts[languageIndex].add(word, topic, 1);
  }
  const replaceCounts = (language, languageIndex) => ({
    ...language,
    counts: counts[languageIndex].toCsr(language.words.length, "sum"),
  });
  return { ...model, languages: model.languages.map(replaceCounts) };
}

async function scoreCnpmi(model, reference, relevance) {
  const subsets = await encodeSubsets(getModelTopWords(model, TOP_WORD_COUNT, relevance), reference, {});
  return (await computeCnpmi(subsets, 0, {})).cnpmi;
}

function formatScores(scores) {
  const { mean, deviation } = computeMeanAndStdDev(scores);
  return `${mean.toFixed(4)}${deviation === undefined ? "" : ` ± ${deviation.toFixed(4)}`}`;
}

export async function run(args) {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [data = process.env.CROSSTOPIC_DATA] = positionals;
  if (!data) throw new Error("Pass the directory of corpora, or set CROSSTOPIC_DATA.");
  const implementations = values.implementations.split(",").filter((name) => name !== "mallet" || findMalletCommand());
  if (!findMalletCommand()) console.log("MALLET is missing: put its launcher on the path, or name it in MALLET.\n");

  const print = startTable({
    corpus: 7,
    pairs: 6,
    implementation: 10,
    options: 30,
    CNPMI: 15,
    [`relevance ${RELEVANCE}`]: 15,
    "scoring s": 9,
  });
  for (const name of values.only.split(",")) {
    const split = await readSplit(data, SPLITS[values.splits][name]);
    // Most tuning splits have few pairs left over, so their test pairs join them.
    const pairs = values.splits === "tuning" ? [...split.reference, ...split.test] : split.reference;
    const reference = await tokenizeSubsets(pairs.flat(), {});
    for (const [json, implementation] of values.options.flatMap((json) =>
      implementations.map((implementation) => [json, implementation]),
    )) {
      const [plainScores, relevanceScores, seconds] = [[], [], []];
      for (const seed of values.seeds.split(",").map(Number)) {
        const options = {
          topics: TOPIC_COUNT,
          seed,
          ...JSON.parse(json),
          ...(implementation === "mallet" && { iterations: 1 }),
        };
        const trainedModel = TopicModel.getData(await train(split.training.flat(), options));
        const model =
          implementation === "mallet" ? await trainMallet(trainedModel, split.training, seed) : trainedModel;
        const start = performance.now();
        plainScores.push(await scoreCnpmi(model, reference, 1));
        seconds.push((performance.now() - start) / 1000);
        relevanceScores.push(await scoreCnpmi(model, reference, RELEVANCE));
      }
      print(
        name,
        pairs.length,
        implementation,
        json,
        formatScores(plainScores),
        formatScores(relevanceScores),
        Math.max(...seconds).toFixed(2),
      );
    }
  }
}
