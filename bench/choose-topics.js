// How often `chooseTopics` recovers the number of topics of a generated corpus: [tuning|validation|test] [SUPERVISION...]

import { CHOICE_OPTIONS } from "../lib/experiments/topic-count/choose.js";
import { recommendTopicCount } from "../lib/experiments/topic-count/recommend.js";
import { chooseTopics } from "../lib/index.js";
import { generatePlantedCorpus } from "./support/planted-corpora.js";
import { startTable } from "./support/table.js";

/** The rule has been revised after a run on `validation`. It is never changed for a result on `test`. */
const SPLITS = {
  tuning: { topicCounts: [4, 8, 14, 30], firstSeed: 101 },
  validation: { topicCounts: [5, 20, 40], firstSeed: 1 },
  test: { topicCounts: [5, 20, 40], firstSeed: 11 },
};

const SUPERVISIONS = ["monolingual", "linked", "dictionary"];

/** One for each seed. The exponent 0.5 makes the largest of 40 topics six times the size of the smallest. */
const CORPUS_SHAPES = [
  { medianLength: 50, sizeExponent: 0 },
  { medianLength: 50, sizeExponent: 0.5 },
  { medianLength: 25, sizeExponent: 0 },
  { medianLength: 100, sizeExponent: 0.5 },
  { medianLength: 25, sizeExponent: 0.5 },
];

/** Over all languages, at the median document length. */
const TOKENS_PER_TOPIC = 2500;
const MIN_TOKEN_COUNT = 25_000;

function createCandidateSets(topicCount) {
  const step = Math.max(1, Math.round(topicCount / 10));
  return {
    default: CHOICE_OPTIONS.candidates.default,
    coarse: [Math.floor(topicCount / 2), topicCount, 2 * topicCount],
    fine: [topicCount - step, topicCount, topicCount + step],
  };
}

/** Resolves to the recommendation for each of `candidateSets`. A candidate's scores do not depend on the others. */
async function recommendForEachSet({ documents, options }, candidateSets, seed) {
  const seeds = CHOICE_OPTIONS.seeds.default;
  const { candidates } = await chooseTopics(documents, {
    ...options,
    candidates: [...new Set(candidateSets.flat())],
    seed: seeds * seed,
    threads: 1,
  });
  const selectScores = (set) => candidates.filter(({ topics }) => set.includes(topics));
  return candidateSets.map((set) => recommendTopicCount(selectScores(set), seeds, 2));
}

export async function run([split = "test", ...supervisions]) {
  const { topicCounts, firstSeed } = SPLITS[split];
  const printRow = startTable({ supervision: 11, K: 2, default: 18, coarse: 18, fine: 18, stable: 6 });
  for (const supervision of supervisions.length > 0 ? supervisions : SUPERVISIONS) {
    for (const topicCount of topicCounts) {
      const candidateSets = Object.values(createCandidateSets(topicCount));
      const tokenCount = Math.max(MIN_TOKEN_COUNT, TOKENS_PER_TOPIC * topicCount);
      const languageCount = supervision === "monolingual" ? 1 : 2;
      const results = [];
      for (const [index, shape] of CORPUS_SHAPES.entries()) {
        const seed = firstSeed + index;
        const documentCount = Math.round(tokenCount / languageCount / shape.medianLength);
        const corpus = generatePlantedCorpus({ topicCount, supervision, seed, documentCount, ...shape });
        results.push(await recommendForEachSet(corpus, candidateSets, seed));
      }
      const cells = candidateSets.map((_, index) => results.map((result) => result[index].recommended).join(", "));
      const stableCount = results.filter(([defaultResult]) => defaultResult.stable).length;
      printRow(supervision, topicCount, ...cells, `${stableCount}/${results.length}`);
    }
  }
}
