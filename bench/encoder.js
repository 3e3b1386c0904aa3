// Quality with no links: crosstopic with an encoder and with a real dictionary, beside BERTopic with the same encoder.
import { parseArgs } from "node:util";
import { train } from "../lib/index.js";
import { fitBertopic, scoreBertopic } from "./support/bertopic.js";
import { mean, startTable } from "./support/table.js";
import { createTempDirectory } from "./support/tokens.js";
import { readUnlinkedSplit, scoreModel, UNLINKED_SPLITS } from "./support/unlinked-splits.js";

const TOPIC_COUNT = 20;
/** The options of `train` that define each of our rows. */
const SUPERVISION_BY_ROW = {
  encoder: ({ encoder }) => ({ encoder }),
  dictionary: ({ dictionary }) => ({ dictionary }),
};
const [BERTOPIC_DEFAULT, BERTOPIC_TUNED] = ["bertopic", "bertopic-tuned"];
const ROWS_BY_PART = {
  test: [...Object.keys(SUPERVISION_BY_ROW), BERTOPIC_DEFAULT, BERTOPIC_TUNED],
  tuning: Object.keys(SUPERVISION_BY_ROW),
};
const DECIMALS_BY_MEASURE = { cnpmi: 4, retrieval: 1, transfer: 1, outliers: 1, topics: 1 };
/** Each is a measure, and the row with which the encoder is compared on it. */
const COMPARISONS = [
  ["cnpmi", BERTOPIC_TUNED],
  ["transfer", BERTOPIC_TUNED],
  ["retrieval", "dictionary"],
  ["retrieval", BERTOPIC_TUNED],
  ["cnpmi", BERTOPIC_DEFAULT],
  ["transfer", BERTOPIC_DEFAULT],
];

const OPTIONS = {
  splits: { type: "string", default: "test" },
  only: { type: "string" },
  /** Any of `encoder`, `dictionary`, `bertopic` and `bertopic-tuned`. The default on `tuning` is the first two. */
  rows: { type: "string" },
  seeds: { type: "string", default: "1,2,3" },
  /** Further options of `train`, as JSON. */
  options: { type: "string", default: "{}" },
  /** The directory that caches BERTopic's document embeddings and results. The default is a temporary one. */
  cache: { type: "string" },
};

/** Returns the mean of each measure over those of `scores` that have it. */
function averageScores(scores) {
  const averageMeasure = (measure) => {
    const values = scores.map((score) => score[measure]).filter((value) => value !== undefined);
    return [measure, values.length > 0 ? mean(values) : undefined];
  };
  return Object.fromEntries(Object.keys(DECIMALS_BY_MEASURE).map(averageMeasure));
}

async function scoreCrosstopic(split, options, seeds) {
  const scores = [];
  for (const seed of seeds) {
    const model = await train(split.documents, { topics: TOPIC_COUNT, links: "none", seed, ...options });
    scores.push({ ...(await scoreModel(model, split)), topics: model.summary.topics });
  }
  return scores;
}

/** `scoresByRow` maps a row to its scores on each of `splits`. A ratio is that of the means over the splits. */
function printComparisons(splits, scoresByRow) {
  const comparisons = COMPARISONS.filter(([, row]) => scoresByRow.has("encoder") && scoresByRow.has(row));
  if (comparisons.length === 0) return;
  console.log();
  const print = startTable({ measure: 9, "encoder against": 15, ratio: 5, splits: 6, "encoder is lower on": 40 });
  for (const [measure, row] of comparisons) {
    const [ours, theirs] = [scoresByRow.get("encoder"), scoresByRow.get(row)];
    const indices = [...splits.keys()].filter((index) => ours[index][measure] !== undefined);
    if (indices.length === 0) continue;
    const computeDifference = (index) => ours[index][measure] - theirs[index][measure];
    const losses = indices
      // The tolerance keeps the rounding error of a mean from turning a tie into a loss.
      .filter((index) => computeDifference(index) < -1e-9)
      .map((index) => `${splits[index].name} (${computeDifference(index).toFixed(DECIMALS_BY_MEASURE[measure])})`);
    const ratio = averageScores(ours)[measure] / averageScores(theirs)[measure];
    print(measure, row, ratio.toFixed(3), indices.length, losses.join(", ") || "none");
  }
}

export async function run(args) {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [data = process.env.CROSSTOPIC_DATA] = positionals;
  if (!data) throw new Error("Pass the directory of corpora, or set CROSSTOPIC_DATA.");
  if (!(values.splits in ROWS_BY_PART)) throw new Error(`--splits is "${values.splits}". Expected test or tuning.`);
  const rows = values.rows?.split(",") ?? ROWS_BY_PART[values.splits];
  const unknownRow = rows.find((row) => !ROWS_BY_PART.test.includes(row));
  if (unknownRow) throw new Error(`Unknown row "${unknownRow}". Expected one of: ${ROWS_BY_PART.test.join(", ")}.`);
  const seeds = values.seeds.split(",").map(Number);
  const trainOptions = JSON.parse(values.options);
  const names = values.only?.split(",") ?? Object.keys(UNLINKED_SPLITS[values.splits]);
  const splits = await Array.fromAsync(names, (name) => readUnlinkedSplit(data, name));
  // BERTopic gets the same encoder and number of topics, even if `--options` sets them.
  for (const split of splits) split.encoder = trainOptions.encoder ?? split.encoder;
  const { encoder, ...sharedOptions } = trainOptions;

  const cacheDirectory = values.cache ?? createTempDirectory();
  const createPeerOptions = (peerRows) => ({
    cacheDirectory,
    topicCount: trainOptions.topics ?? TOPIC_COUNT,
    runs: peerRows.flatMap((row) => seeds.map((seed) => ({ isTuned: row === BERTOPIC_TUNED, seed }))),
  });
  fitBertopic(splits, createPeerOptions(rows.filter((row) => !(row in SUPERVISION_BY_ROW))));

  const print = startTable({ split: 10, row: 14, CNPMI: 7, "P@1": 5, transfer: 8, "outliers %": 10, topics: 6 });
  const printScores = (name, row, scores) =>
    print(
      name,
      row,
      ...Object.entries(DECIMALS_BY_MEASURE).map(([measure, decimals]) => scores[measure]?.toFixed(decimals) ?? ""),
    );
  const scoresByRow = new Map(rows.map((row) => [row, []]));
  for (const split of splits) {
    for (const row of rows) {
      const scores = averageScores(
        row in SUPERVISION_BY_ROW
          ? await scoreCrosstopic(split, { ...SUPERVISION_BY_ROW[row](split), ...sharedOptions }, seeds)
          : await scoreBertopic(split, createPeerOptions([row])),
      );
      scoresByRow.get(row).push(scores);
      printScores(split.name, row, scores);
    }
  }
  for (const [row, scores] of scoresByRow) printScores("mean", row, averageScores(scores));
  printComparisons(splits, scoresByRow);
}
