// Batch variational EM for flat LDA on one thread. Every implementation gets the same tokens and settings,
// and the TypeScript reference scores the topics that each one leaves.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { getRow } from "../lib/core/math/sparse.js";
import {
  computeLowerBound,
  computeTopicProportions,
  createUniformCounts,
  fitPosterior,
} from "../lib/reference/dirichlet-tree.js";
import { dot } from "../lib/reference/matrix.js";
import { createInitialTree } from "../lib/training/blsa/prior.js";
import { resolveSettings } from "../lib/training/options.js";
import { prepareLanguages } from "../lib/training/preprocessing/prepare.js";
import { tokenizeCorpus } from "../lib/training/preprocessing/tokenize.js";
import { findPythonPackage, PEER_DIRECTORY, PYTHON, runMeasurement } from "./support/peers.js";
import { readTuples } from "./support/splits.js";
import { startTable } from "./support/table.js";

/** The reference is slow, so it scores one document in this many. */
const SCORED_EVERY = 5;

function findImplementations() {
  const peers = ["scikit-learn", "gensim"].flatMap((name) => {
    const version = findPythonPackage(name);
    if (!version) console.log(`${name} is missing: pip install ${name}, or set PYTHON to a Python that has it.`);
    return version
      ? { name: `${name} ${version}`, command: [PYTHON, join(PEER_DIRECTORY, "variational.py"), name] }
      : [];
  });
  return [
    { name: "crosstopic", command: [process.execPath, join(PEER_DIRECTORY, "crosstopic-variational.js")] },
    ...peers,
  ];
}

/** Documents of word ids, as the paper's preset reads them. */
async function encodeDocuments(input, limit) {
  const texts = (await readTuples(input)).slice(0, limit).flat();
  const settings = resolveSettings({ preset: "tam-schultz" });
  const [{ documents, words }] = await prepareLanguages(await tokenizeCorpus(texts, settings), settings);
  return { documents: texts.map((_, index) => getRow(documents, index)), vocabularySize: words.length };
}

/** Per token: the lower bound, and the log likelihood at each document's mean proportions. */
function scoreTopics(documents, phi, topics) {
  const tree = createInitialTree("flat", topics, 0.1);
  const sums = { tokens: 0, bound: 0, likelihood: 0 };
  for (const document of documents.filter((_, index) => index % SCORED_EVERY === 0)) {
    const bag = new Map();
    for (const word of document) bag.set(word, (bag.get(word) ?? 0) + 1);
    const words = Array.from(bag, ([word, multiplicity]) => ({
      multiplicity,
      phi: phi.subarray(word * topics, (word + 1) * topics),
    }));
    const { weights, counts } = fitPosterior(tree, words, createUniformCounts(words, topics), 100);
    const theta = computeTopicProportions(tree, counts);
    sums.tokens += document.length;
    sums.bound += computeLowerBound(tree, words, weights);
    for (const word of words) sums.likelihood += word.multiplicity * Math.log(dot(word.phi, theta));
  }
  return [sums.bound, sums.likelihood].map((sum) => (sum / sums.tokens).toFixed(3));
}

/** FILE [--documents N] [--topics K] [--iterations N]. The file holds one language. */
export async function run(args) {
  const defaults = { documents: "2000", topics: "50", iterations: "10" };
  const options = Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, { type: "string", default: value }]),
  );
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [input = join(import.meta.dirname, "../examples/news/en.jsonl")] = positionals;
  const [topics, iterations] = [Number(values.topics), Number(values.iterations)];
  const { documents, vocabularySize } = await encodeDocuments(input, Number(values.documents));
  const tokens = documents.reduce((sum, { length }) => sum + length, 0);
  const implementations = findImplementations();
  console.log(
    `${documents.length} documents, ${tokens} tokens, ${vocabularySize} words, K=${topics}, ${iterations} iterations\n`,
  );

  const directory = mkdtempSync(join(tmpdir(), "crosstopic-bench-"));
  const [tokensPath, phiPath] = ["tokens.txt", "phi.f64"].map((name) => join(directory, name));
  const print = startTable({
    implementation: 18,
    "s/iteration": 11,
    "peak MB": 7,
    "bound/token": 11,
    "LL/token": 8,
    speedup: 8,
    BLAS: 10,
  });
  try {
    writeFileSync(tokensPath, documents.map((words) => `${words.join(" ")}\n`).join(""));
    let ownSeconds;
    for (const { name, command } of implementations) {
      const { seconds, megabytes, blas = "" } = runMeasurement(...command, tokensPath, topics, iterations, phiPath);
      const phi = new Float64Array(new Uint8Array(readFileSync(phiPath)).buffer);
      const speedup = ownSeconds ? `${(seconds / ownSeconds).toFixed(1)}x` : "";
      ownSeconds ??= seconds;
      print(
        name,
        (seconds / iterations).toFixed(3),
        megabytes.toFixed(0),
        ...scoreTopics(documents, phi, topics),
        speedup,
        blas,
      );
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
}
