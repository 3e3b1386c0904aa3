// Cycles a token on one thread, beside the instructions that a token takes.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { findExecutable, PEER_DIRECTORY, runMeasurement } from "./support/peers.js";
import { readSplit, SPLITS } from "./support/splits.js";
import { startTable } from "./support/table.js";
import { encodeTuples, writeTempFile, writeTokens } from "./support/tokens.js";

const SWEEPS = 50;

/** Returns cycles a second, from a chain of dependent multiplications of three cycles each. */
function measureClockRate(length = 1e8) {
  let value = 3;
  const start = performance.now();
  for (let step = 0; step < length; step++) value = Math.imul(value, value);
  return value && (3 * length * 1000) / (performance.now() - start);
}

/** Counts with Valgrind, which has no AVX-512, so the sampler uses AVX2. */
function countInstructions(getArguments) {
  const tool = ["--tool=cachegrind", "--cache-sim=no", `--cachegrind-out-file=${writeTempFile("")}`];
  const { stderr } = spawnSync("valgrind", [...tool, process.execPath, ...getArguments.map(String)], {
    encoding: "utf8",
  });
  return Number(/I\s+refs:\s+([\d,]+)/.exec(stderr)[1].replaceAll(",", ""));
}

export async function run([data]) {
  if (!findExecutable("valgrind")) return console.log("valgrind is missing.");
  const tuples = await encodeTuples((await readSplit(data, SPLITS.test.debian)).training);
  const [path, tokenCount] = [writeTokens(tuples), tuples.flat().reduce((sum, words) => sum + words.length, 0)];
  const clock = Math.max(...Array.from({ length: 5 }, () => measureClockRate()));
  console.log(`${tokenCount} tokens, ${SWEEPS} sweeps, ${(clock / 1e9).toFixed(1)} GHz\n`);
  const print = startTable({ K: 4, "cycles, widest": 14, "cycles, AVX2": 12, instructions: 12, "a cycle": 7 });
  for (const topics of [20, 100, 1000]) {
    const getArguments = (sweeps) => [
      join(PEER_DIRECTORY, "crosstopic-sampling.js"),
      path,
      "lda",
      topics,
      sweeps,
      1,
      "native",
    ];
    const [widest, avx2] = ["avx512", "avx2"].map((level) => {
      process.env.CROSSTOPIC_SIMD = level;
      return (clock * runMeasurement(process.execPath, ...getArguments(SWEEPS)).seconds) / (tokenCount * SWEEPS);
    });
    const instructionCount =
      (countInstructions(getArguments(1 + SWEEPS)) - countInstructions(getArguments(1))) / (tokenCount * SWEEPS);
    print(
      topics,
      widest.toFixed(0),
      avx2.toFixed(0),
      instructionCount.toFixed(0),
      (instructionCount / avx2).toFixed(1),
    );
  }
}
