// Indexing and querying beside MiniSearch, Orama and tantivy. Each implementation runs in its own process.
import { join } from "node:path";
import { parseArgs } from "node:util";
import seedrandom from "seedrandom";
import { loadBinding } from "../lib/core/binding.js";
import { preparePassages } from "./support/passages.js";
import { findPythonPackage, PEER_DIRECTORY, PYTHON, runMeasurement } from "./support/peers.js";
import { startTable } from "./support/table.js";
import { writeTempFile } from "./support/tokens.js";

const QUERY_COUNT = 200;

/**
 * Draws three words from each of some passages. In a `typed` query, the first word lacks its third letter, and the last
 * word its last two letters.
 */
function createQueries(passages, stopwords, seed) {
  const random = seedrandom.alea(seed);
  const drawItem = (items) => items.splice(Math.floor(random() * items.length), 1)[0];
  const queries = { exact: [], typed: [] };
  const candidates = [...passages];
  while (queries.exact.length < QUERY_COUNT) {
    const { id, text } = drawItem(candidates);
    const words = [...new Set(text.toLowerCase().match(/\b[a-z]{6,}\b/g)).difference(new Set(stopwords))];
    if (words.length < 3) continue;
    const [first, second, last] = [drawItem(words), drawItem(words), drawItem(words)];
    queries.exact.push({ id, text: `${first} ${second} ${last}` });
    queries.typed.push({ id, text: `${first.slice(0, 2)}${first.slice(3)} ${second} ${last.slice(0, -2)}` });
  }
  return queries;
}

/** `DATA [--sizes 10000,100000] [--only crosstopic,minisearch,orama,tantivy]` */
export async function run(args) {
  const options = {
    sizes: { type: "string", default: "10000,100000" },
    only: { type: "string", default: "crosstopic,crosstopic-1-thread,minisearch,orama,tantivy" },
  };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  let names = values.only.split(",");
  if (names.includes("tantivy") && !findPythonPackage("tantivy")) {
    console.error("tantivy is missing: pip install tantivy, or set PYTHON.");
    names = names.filter((name) => name !== "tantivy");
  }
  const sizes = values.sizes.split(",").map(Number);
  const { model, passages } = await preparePassages(positionals[0], Math.max(...sizes));
  const modelPath = writeTempFile("", "model.ctm");
  await model.save(modelPath);
  const stopwords = loadBinding().listBuiltinStopwords("en");

  console.log("Milliseconds of wall time, with CPU time in parentheses: to index, and the mean for one query.");
  console.log("Found: the percentage of exact and of typed queries whose passage is among the first 10 matches.\n");
  const print = startTable({ documents: 9, implementation: 19, index: 14, exact: 16, typed: 16, found: 8 });
  for (const size of sizes) {
    const documents = passages.slice(0, size);
    const [queries, warmUpQueries] = ["queries", "warm-up"].map((seed) => createQueries(documents, stopwords, seed));
    const taskPath = writeTempFile(JSON.stringify({ modelPath, stopwords, documents, queries, warmUpQueries }));
    for (const name of names) {
      const { index, exact, typed } =
        name === "tantivy"
          ? runMeasurement(PYTHON, join(PEER_DIRECTORY, "tantivy_search.py"), taskPath)
          : runMeasurement(process.execPath, join(PEER_DIRECTORY, "search-engines.js"), taskPath, name);
      const formatTime = ({ wallMs, cpuMs }, count, digits) =>
        `${(wallMs / count).toFixed(digits)} (${(cpuMs / count).toFixed(digits)})`;
      const queryTimes = [exact, typed].map((time) => formatTime(time, QUERY_COUNT, 3));
      const found = [exact, typed].map(({ foundCount }) => Math.round((100 * foundCount) / QUERY_COUNT));
      print(documents.length, name, formatTime(index, 1, 0), ...queryTimes, found.join(", "));
    }
  }
}
