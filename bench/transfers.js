// The sampling speed of each transfer on one thread, beside DOCLINK's.
import { train } from "../lib/index.js";
import { readSplit, readSplitDictionary, SPLITS } from "./support/splits.js";
import { startTable } from "./support/table.js";

const METHODS = ["doclink", "cbilda", "softlink", "voclink"];
const SWEEPS = 60;
const PAIRS = { kyoto: 500 };

/** Returns the best speed of three runs, in tokens a second. */
async function measureSpeed(documents, options) {
  const speeds = [0, 0, 0];
  for (const round of speeds.keys()) {
    const onProgress = ({ tokensPerSecond }) => {
      speeds[round] = tokensPerSecond ?? speeds[round];
    };
    const fixed = { iterations: SWEEPS, learnPriors: false, learnLexicon: false, learnLinks: false, samples: 1 };
    await train(documents, { ...options, ...fixed, threads: 1, onProgress });
  }
  return Math.max(...speeds);
}

export async function run([data, names = "debian,kyoto"]) {
  console.log(
    "Millions of tokens a second, and the share of DOCLINK's; for VOCLINK, of DOCLINK's on the sparse kernel.\n",
  );
  const print = startTable({
    corpus: 6,
    K: 3,
    ...Object.fromEntries([...METHODS, "sparse"].map((name) => [name, 12])),
  });
  for (const name of names.split(",")) {
    const documents = (await readSplit(data, SPLITS.test[name])).training.slice(0, PAIRS[name]).flat();
    const dictionary = await readSplitDictionary(data, SPLITS.test[name]);
    for (const topics of [20, 100, 500]) {
      const speeds = {};
      for (const method of METHODS) speeds[method] = await measureSpeed(documents, { method, topics, dictionary });
      const sparse = await measureSpeed(documents, { method: "doclink", topics, kernel: "sparse" });
      const getRelativeSpeed = (method) =>
        Math.round((100 * speeds[method]) / (method === "voclink" ? sparse : speeds.doclink));
      const cells = METHODS.map((method) => `${(speeds[method] / 1e6).toFixed(1)} (${getRelativeSpeed(method)}%)`);
      print(name, topics, ...cells, (sparse / 1e6).toFixed(1));
    }
  }
}
