// Parallel efficiency, computed from block times measured on one. It assumes that cores do not slow each other.

import { join } from "node:path";
import { sum } from "../lib/core/math/statistics.js";
import { readCorpus } from "../lib/index.js";
import { encodeCorpus } from "../lib/training/encoded-corpus.js";
import { createSampler } from "../lib/training/gibbs/sampler.js";
import { buildSamplerInput } from "../lib/training/gibbs/sampler-input.js";
import { resolveSettings } from "../lib/training/options.js";
import { planTraining } from "../lib/training/plan.js";
import { startTable } from "./support/table.js";

const [WARM_SWEEPS, TIMED_SWEEPS] = [30, 11];
const THREADS = [2, 8, 32];
/** Each case is a topic count and, optionally, a partition count. */
const CASES = [[20], [100], [100, 32], [500]];

/** Assigns each block to the first idle thread, and returns the time at which the last thread finishes. */
function computeMakespan(blocks, threads) {
  const finishTimes = new Array(threads).fill(0);
  for (const seconds of blocks) finishTimes[finishTimes.indexOf(Math.min(...finishTimes))] += seconds;
  return Math.max(...finishTimes);
}

const computeMedian = (values) => values.toSorted((a, block) => a - block)[values.length >> 1];

/** Returns each block's median seconds by diagonal, and the serial seconds of a sweep. */
async function timeBlocks(sampler) {
  const [sweeps, gaps] = [[], []];
  for (let sweep = 0; sweep < TIMED_SWEEPS; sweep++) {
    const start = performance.now();
    sweeps.push(await sampler.timeSweep());
    gaps.push((performance.now() - start) / 1000 - sum(sweeps[sweep].flat()));
  }
  const diagonals = sweeps[0].map((blocks, diagonal) =>
    blocks.map((_, block) => computeMedian(sweeps.map((sweep) => sweep[diagonal][block]))),
  );
  return { diagonals, serial: computeMedian(gaps) };
}

export async function run([data]) {
  const options = { method: "doclink", links: "id", learnLexicon: false };
  const settings = resolveSettings(options);
  const corpus = await encodeCorpus(await readCorpus([join(data, "wikipedia-kyoto-ja-en")]), settings);
  const { languages, languagePairs } = await planTraining(corpus, settings);
  const input = await buildSamplerInput(languages, languagePairs, "doclink", settings);
  console.log("Computed, not measured: the efficiency of a sweep over Kyoto.\n");
  const print = startTable({
    K: 4,
    P: 2,
    "ms a sweep": 10,
    ...Object.fromEntries(THREADS.map((n) => [`${n} threads`, 11])),
  });
  for (const [topics, partitions] of CASES) {
    const sampler = await createSampler(input, resolveSettings({ ...options, topics, partitions, threads: 1 }));
    await sampler.advance(WARM_SWEEPS, 2 ** 31);
    const { diagonals, serial } = await timeBlocks(sampler);
    sampler.dispose();
    const computeSweepSeconds = (threads) => serial + sum(diagonals.map((blocks) => computeMakespan(blocks, threads)));
    const cells = THREADS.map(
      (threads) => `${Math.round((100 * computeSweepSeconds(1)) / (threads * computeSweepSeconds(threads)))}%`,
    );
    print(topics, diagonals[0].length, (1000 * computeSweepSeconds(1)).toFixed(0), ...cells);
  }
}
