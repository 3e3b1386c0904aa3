// False and true differences in prevalence by language, with dictionary-only models: DATA [tuning|test] [SEEDS] [NAME...]
import { join } from "node:path";
import { train } from "../lib/index.js";
import { estimateProportions } from "../lib/tasks/analysis/intervals.js";
import { readSplitDictionary, readTuples, SPLITS } from "./support/splits.js";
import { startTable } from "./support/table.js";

const MAX_PAIRS = 1000;
const TOPIC_COUNT = 20;
/** The corpora of exact translations that have labels. */
const DEFAULT_NAMES = ["libre", "unesco", "debian", "bible"];
/** A planted difference keeps every document of one label in the second language, and one in this many of the others. */
const OVERSAMPLING_FACTOR = 4;

/** Returns the indices of the pairs that each language contributes to each input. */
function createInputs(pairs) {
  const all = [...pairs.keys()];
  const [even, odd] = [0, 1].map((parity) => all.filter((index) => index % 2 === parity));
  const indicesByLabel = Map.groupBy(all, (index) => pairs[index][0].labels?.[0]);
  const planted = new Set([...indicesByLabel.values()].sort((a, b) => b.length - a.length)[1]);
  const oversample = (indices) =>
    indices.filter((index, rank) => planted.has(index) || rank % OVERSAMPLING_FACTOR === 0);
  return {
    ids: { indices: [all, all], keepsIds: true },
    "no ids": { indices: [all, all] },
    halves: { indices: [even, odd] },
    "planted, ids": { indices: [all, oversample(all)], keepsIds: true, isPlanted: true },
    "planted, halves": { indices: [even, oversample(odd)], isPlanted: true },
  };
}

function selectDocuments(pairs, { indices, keepsIds }) {
  return indices.flatMap((list, language) =>
    list.map((index) => ({ ...pairs[index][language], id: keepsIds ? index : undefined, group: language })),
  );
}

/** Returns 1 or -1 if the second interval is wholly above or below the first, and otherwise 0. */
const compareIntervals = (first, second) => Number(second.low > first.high) - Number(second.high < first.low);

/** Compares the groups by the plain mean of `getProportions(index, language)`, with no allowance for language. */
async function compareUncorrected(indices, getProportions) {
  const {
    intervals: [first, second],
  } = await estimateProportions(
    indices.map((list, language) => list.map((id) => ({ id, proportions: getProportions(id, language) }))),
  );
  return first.map((interval, topic) => compareIntervals(interval, second[topic]));
}

/** Returns a record for each input and unmarked topic. `expected` is the direction of its true difference, or 0. */
async function scoreModel(model, pairs, inputs) {
  const inferred = await model.infer(pairs.flat());
  const getProportions = (index, language) => inferred[2 * index + language].topics;
  // The mean over a document's two versions does not depend on the language in which the input has it.
  const getMeanProportions = (index) =>
    getProportions(index, 0).map((proportion, topic) => (proportion + getProportions(index, 1)[topic]) / 2);
  const records = [];
  for (const [name, input] of Object.entries(inputs)) {
    const { groups } = await model.prevalence(selectDocuments(pairs, input), { by: "group" });
    const uncorrected = await compareUncorrected(input.indices, getProportions);
    const expected = input.isPlanted ? await compareUncorrected(input.indices, getMeanProportions) : undefined;
    for (const { topic } of groups[0].topics.filter(({ mark }) => !mark)) {
      const corrected = compareIntervals(...groups.map(({ topics }) => topics[topic]));
      records.push({ name, expected: expected?.[topic] ?? 0, corrected, uncorrected: uncorrected[topic] });
    }
  }
  return records;
}

/** Returns `corrected (uncorrected)`: the true differences that are found, or else the percentage of false ones. */
function formatCell(records, isPlanted) {
  const relevant = isPlanted ? records.filter(({ expected }) => expected) : records;
  const [corrected, uncorrected] = ["corrected", "uncorrected"].map(
    (key) => relevant.filter((record) => (isPlanted ? record[key] === record.expected : record[key])).length,
  );
  if (isPlanted) return `${corrected} (${uncorrected}) of ${relevant.length}`;
  const formatPercent = (count) => `${((100 * count) / Math.max(1, relevant.length)).toFixed(0)}%`;
  return `${formatPercent(corrected)} (${formatPercent(uncorrected)})`;
}

export async function run([data, splitName = "test", seedCount = "5", ...names]) {
  let printRow;
  for (const name of names.length > 0 ? names : DEFAULT_NAMES) {
    const split = SPLITS[splitName][name];
    const [directory, languages] = split;
    const paths = languages.map((lang) => join(data, directory, `${lang}.jsonl.gz`));
    const pairs = (await readTuples(paths)).slice(0, MAX_PAIRS);
    const options = { topics: TOPIC_COUNT, links: "none", dictionary: await readSplitDictionary(data, split) };
    const inputs = createInputs(pairs);
    const inputColumns = Object.fromEntries(Object.keys(inputs).map((inputName) => [inputName, 15]));
    printRow ??= startTable({ corpus: 12, "trained on": 10, unmarked: 8, ...inputColumns });
    for (const trainingInput of ["no ids", "halves"]) {
      const records = [];
      for (let seed = 1; seed <= Number(seedCount); seed++) {
        const model = await train(selectDocuments(pairs, inputs[trainingInput]), { ...options, seed });
        records.push(...(await scoreModel(model, pairs, inputs)));
      }
      const selectRecords = (inputName) => records.filter((record) => record.name === inputName);
      const cells = Object.entries(inputs).map(([key, { isPlanted }]) => formatCell(selectRecords(key), isPlanted));
      printRow(`${name} ${languages.join("-")}`, trainingInput, selectRecords("ids").length, ...cells);
    }
  }
}
