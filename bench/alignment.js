// Topic marks at K=20 over five seeds, checked against translations that training did not see:
// DATA [tuning|test] [NAME...]
import { computeCorrelation } from "../lib/core/math/statistics.js";
import { train } from "../lib/index.js";
import { readSplit } from "./support/splits.js";
import { LINKED, listDictionaryCorpora, shuffleDictionary, shuffleItems } from "./support/supervision.js";
import { startTable } from "./support/table.js";

const SEEDS = [1, 2, 3, 4, 5];
const OPTIONS = { topics: 20, checkLanguage: false };
/** A topic is misaligned if its proportion has a lower correlation than this over held-out translations. */
const MIN_HELD_OUT_CORRELATION = 0.3;

/** Returns the model's topics, each with `isMisaligned` if there are `testPairs`. */
export async function measureTopics(model, testPairs) {
  if (testPairs.length === 0) return model.topics();
  const inferred = await Promise.all([0, 1].map((position) => model.infer(testPairs.map((pair) => pair[position]))));
  return model.topics().map((heading) => {
    const proportions = inferred.map((results) => results.map(({ topics }) => topics[heading.topic]));
    return { ...heading, isMisaligned: computeCorrelation(...proportions) < MIN_HELD_OUT_CORRELATION };
  });
}

export async function run([data, part = "test", ...names]) {
  const isSelected = (name) => names.length === 0 || names.includes(name);
  const print = startTable({ corpus: 9, supervision: 19, "median score": 12, marked: 7, "misaligned and marked": 21 });
  const printRow = async (name, supervision, testPairs, seeds, getArguments) => {
    const topics = [];
    for (const seed of seeds) {
      const [documents, options] = getArguments(seed);
      const model = await train(documents, { ...OPTIONS, seed, ...options });
      topics.push(...(await measureTopics(model, testPairs)));
    }
    const formatMarked = (subset) => `${subset.filter(({ mark }) => mark).length}/${subset.length}`;
    const median = topics.map(({ alignment = 0 }) => alignment).sort((a, b) => a - b)[topics.length >> 1];
    const misaligned = testPairs.length > 0 ? formatMarked(topics.filter(({ isMisaligned }) => isMisaligned)) : "";
    print(name, supervision, median.toFixed(2), formatMarked(topics), misaligned);
  };

  // The controls skip the test that would reject them, to show how much training can inflate the scores.
  for (const [name, split] of Object.entries(LINKED[part]).filter(([name]) => isSelected(name))) {
    const { training, test } = await readSplit(data, split);
    await printRow(name, "links", test, SEEDS, () => [training.flat(), {}]);
    await printRow(name, "shuffled links", test, [1], (seed) => [
      shuffleItems(training, seed).flatMap(([first], index) => [
        { ...first, id: training[index][1].id },
        training[index][1],
      ]),
      { verifyAlignment: false },
    ]);
  }
  for await (const { name, getDocuments, testPairs, dictionary } of listDictionaryCorpora(data, part, isSelected)) {
    await printRow(name, "dictionary", testPairs, SEEDS, (seed) => [getDocuments(seed), { links: "none", dictionary }]);
    await printRow(name, "shuffled dictionary", testPairs, [1], (seed) => [
      getDocuments(seed),
      {
        links: "none",
        method: "softlink+voclink",
        dictionary: shuffleDictionary(dictionary, seed),
        verifyAlignment: false,
      },
    ]);
  }
}
