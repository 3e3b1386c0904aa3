// The CPU time of testing supervision and of scoring topics, as a fraction of the rest of a default run: DATA
import { train } from "../lib/index.js";
import { encodeCorpus } from "../lib/training/encoded-corpus.js";
import { resolveSettings } from "../lib/training/options.js";
import { planTraining } from "../lib/training/plan.js";
import { readSplit } from "./support/splits.js";
import { LINKED, listDictionaryCorpora } from "./support/supervision.js";
import { startTable } from "./support/table.js";

const NAMES = ["debian", "unesco", "bible", "sib", "speeches", "masakhasw"];
const REPETITIONS = [1, 2, 3];

function getCpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Returns the least CPU time of planning. The lexicon is not learned, because its time would hide the difference. */
async function timePlanning(documents, options) {
  const settings = resolveSettings({ ...options, learnLexicon: false });
  const times = [];
  for (const _ of REPETITIONS) {
    const corpus = await encodeCorpus(documents, settings);
    const start = getCpuSeconds();
    await planTraining(corpus, settings);
    times.push(getCpuSeconds() - start);
  }
  return Math.min(...times);
}

/** Everything after the last sweep counts as scoring. Finding identical words, and testing them, counts as testing. */
async function measureCost(documents, options) {
  const untestedOptions = { ...options, verifyAlignment: false, alikeWords: false };
  const testing = (await timePlanning(documents, options)) - (await timePlanning(documents, untestedOptions));
  const start = getCpuSeconds();
  let lastSweep = start;
  await train(documents, { ...options, onProgress: () => (lastSweep = getCpuSeconds()) });
  const scoring = getCpuSeconds() - lastSweep;
  const rest = lastSweep - start - testing;
  return [rest.toFixed(2), ...[testing, scoring].map((seconds) => `${((100 * seconds) / rest).toFixed(1)}%`)];
}

export async function run([data]) {
  const print = startTable({ corpus: 9, supervision: 11, "CPU s": 5, testing: 7, scoring: 7 });
  for (const name of NAMES.filter((name) => name in LINKED.test)) {
    const { training } = await readSplit(data, LINKED.test[name]);
    print(name, "links", ...(await measureCost(training.flat(), {})));
  }
  for await (const { name, getDocuments, dictionary } of listDictionaryCorpora(data, "test", (name) =>
    NAMES.includes(name),
  )) {
    print(name, "dictionary", ...(await measureCost(getDocuments(1), { links: "none", dictionary })));
  }
}
