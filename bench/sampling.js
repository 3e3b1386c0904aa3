// Gibbs sampling with fixed priors: every implementation gets the same tokens and runs the same sweeps.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import seedrandom from "seedrandom";
import { readCorpus } from "../lib/index.js";
import { renderSpeedupChart } from "./support/chart.js";
import { findMalletCommand, findPythonPackage, PEER_DIRECTORY, PYTHON, runMeasurement } from "./support/peers.js";
import { readTuples } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";
import { encodeTuples, writeTokens } from "./support/tokens.js";

/** Directory, languages, and the maximum pair count. */
const CORPORA = {
  unesco: ["unesco-heritage", ["en", "fr"]],
  mlqa: ["wikipedia-mlqa/test", ["es", "zh"]],
  bible: ["bible", ["en", "sw"]],
  wikipedia: ["wikipedia-ar-arz", ["ar", "arz"], 1000],
  ecnews: ["ecnews/train", ["en", "zh"], 20_000],
};

const createRunner =
  (engine) =>
  (...job) =>
    runMeasurement(process.execPath, join(PEER_DIRECTORY, "crosstopic-sampling.js"), ...job, engine);

/** Returns the installed peers. `models` maps each model that a peer implements to its maximum thread count. */
function findPeers(peerNames) {
  const [tomotopy, mallet] = [findPythonPackage("tomotopy"), findMalletCommand()];
  if (!tomotopy) console.log("tomotopy is missing: pip install tomotopy, or set PYTHON to a Python that has it.");
  if (!mallet) console.log("MALLET is missing: put its launcher on the path, or set MALLET to it.");
  const peers = {
    tomotopy: tomotopy && {
      models: { lda: Infinity },
      run: (...job) => runMeasurement(PYTHON, join(PEER_DIRECTORY, "tomotopy_sampling.py"), ...job),
    },
    mallet: mallet && {
      models: { lda: Infinity, doclink: 1 },
      run: (...job) => runMeasurement(...mallet, join(PEER_DIRECTORY, "MalletSampling.java"), ...job),
    },
    reference: { models: { lda: 1, doclink: 1 }, run: createRunner("reference") },
  };
  return peerNames.filter((name) => peers[name]).map((name) => ({ name, ...peers[name] }));
}

/** 2,000 pairs of documents, each on two of 20 topics with Zipf-like words. */
function generatePairs() {
  const random = seedrandom("bench");
  const drawInteger = (limit) => Math.floor(random() * limit);
  return Array.from({ length: 2000 }, () => {
    const topics = [drawInteger(20), drawInteger(20)];
    const drawWord = () => 400 * topics[drawInteger(2)] + Math.floor(2000 ** random());
    return [0, 10_000].map((first) => Array.from({ length: 50 + drawInteger(100) }, () => first + drawWord()));
  });
}

/** Pairs of documents: linked ones, or for a corpus without links, those at the same index. */
async function readPairs(data, [directory, languages, maxPairCount = Infinity]) {
  const files = languages.map((lang) => join(data, directory, `${lang}.jsonl.gz`));
  const pairs = await readTuples(files);
  if (pairs.length > 0) return pairs.slice(0, maxPairCount);
  for (const file of files) {
    let index = 0;
    for await (const document of await readCorpus([file])) {
      pairs[index] = [...(pairs[index] ?? []), document];
      if (++index === maxPairCount) break;
    }
  }
  return pairs;
}

/** Prints a row for each case, and returns our speedups. */
function compareImplementations(corpus, tuples, peers, { topics, threads, sweeps, model }) {
  const path = writeTokens(tuples);
  const tokens = tuples.flat().reduce((sum, words) => sum + words.length, 0);
  console.log(`\n${corpus}: ${tuples.flat().length} documents, ${tokens} tokens, ${sweeps} sweeps of ${model}\n`);
  const print = startTable({
    K: 4,
    threads: 7,
    implementation: 10,
    "M tokens/s": 10,
    "peak MB": 7,
    "LL/token": 8,
    speedup: 8,
  });
  const speedups = [];
  for (const [k, threadCount] of topics.flatMap((k) => threads.map((threadCount) => [k, threadCount]))) {
    let ownSeconds;
    const capablePeers = peers.filter(({ models }) => models[model] >= threadCount);
    for (const { name, run } of [{ name: "crosstopic", run: createRunner("native") }, ...capablePeers]) {
      const { seconds, megabytes, likelihood } = run(path, model, k, sweeps, threadCount);
      if (ownSeconds)
        speedups.push({ corpus, peer: name, topics: k, threads: threadCount, speedup: seconds / ownSeconds });
      const speed = ((tokens * sweeps) / seconds / 1e6).toFixed(1);
      const speedup = ownSeconds ? `${(seconds / ownSeconds).toFixed(1)}x` : "";
      print(k, threadCount, name, speed, megabytes?.toFixed(0) ?? "", likelihood.toFixed(3), speedup);
      ownSeconds ??= seconds;
    }
  }
  return speedups;
}

function printSummary(speedups, peers, { topics, threads }) {
  console.log("\nSpeedup: geometric means over the corpora\n");
  const byTopics = Object.fromEntries(topics.map((k) => [`K=${k}`, 6]));
  const print = startTable({ peer: 9, threads: 7, ...byTopics, all: 6, least: 6 });
  const formatGeometricMean = (cases) => `${Math.exp(mean(cases.map(({ speedup }) => Math.log(speedup)))).toFixed(1)}x`;
  for (const [name, threadCount] of peers.flatMap(({ name }) => threads.map((threadCount) => [name, threadCount]))) {
    const cases = speedups.filter((result) => result.peer === name && result.threads === threadCount);
    if (cases.length === 0) continue;
    const minimum = `${Math.min(...cases.map(({ speedup }) => speedup)).toFixed(1)}x`;
    print(
      name,
      threadCount,
      ...topics.map((k) => formatGeometricMean(cases.filter((result) => result.topics === k))),
      formatGeometricMean(cases),
      minimum,
    );
  }
}

/** `[DATA] [--corpora LIST] [--topics LIST] [--threads LIST] [--sweeps N] [--model M] [--peers LIST] [--chart FILE]` */
export async function run(args) {
  const names = ["corpora", "topics", "threads", "sweeps", "model", "peers", "chart"];
  const options = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [data] = positionals;
  const grid = {
    topics: (values.topics ?? (data ? "10,20,50,100,200,500,1000" : "20,100")).split(",").map(Number),
    threads: (values.threads ?? "1,2").split(",").map(Number),
    sweeps: Number(values.sweeps ?? (data ? 100 : 50)),
    model: values.model ?? "lda",
  };
  const peers = findPeers((values.peers ?? (data ? "tomotopy" : "tomotopy,mallet,reference")).split(","));
  const speedups = data ? [] : compareImplementations("generated", generatePairs(), peers, grid);
  for (const name of data ? (values.corpora?.split(",") ?? Object.keys(CORPORA)) : []) {
    // Any other corpus is a directory or file of linked documents.
    const tuples = CORPORA[name] ? await readPairs(data, CORPORA[name]) : await readTuples([join(data, name)]);
    speedups.push(...compareImplementations(name, await encodeTuples(tuples), peers, grid));
  }
  printSummary(speedups, peers, grid);
  if (values.chart)
    writeFileSync(values.chart, renderSpeedupChart(speedups.filter(({ peer }) => peer === peers[0].name)));
}
