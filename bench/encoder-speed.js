// Wall time and peak memory from raw files to a saved model: `train --encoder` beside BERTopic with the same encoder.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CLI, findPythonPackage, PEER_DIRECTORY, PYTHON, runMeasurement } from "./support/peers.js";
import { keepLinkFraction, readSplit } from "./support/splits.js";
import { startTable } from "./support/table.js";
import { createTempDirectory, writeTempFile } from "./support/tokens.js";
import { MINILM } from "./support/unlinked-splits.js";

const TOPIC_COUNT = 20;
/** Directory, languages, documents in each language. Without a count, the corpus's own files are the input. */
const CORPORA = {
  debian: ["debian-descriptions", ["en", "de"], 3000],
  kyoto: ["wikipedia-kyoto-ja-en", ["en", "ja"], 3000],
  "kyoto-all": ["wikipedia-kyoto-ja-en", ["en", "ja"]],
};
const WARM_UP_CORPUS = ["debian-descriptions", ["en", "de"], 50];

const OPTIONS = {
  only: { type: "string", default: Object.keys(CORPORA).join(",") },
  /** `crosstopic`, `bertopic` or both. */
  implementations: { type: "string", default: "crosstopic,bertopic" },
  /** The seconds after which BERTopic is stopped. Its time, its memory and the ratios are then lower bounds. */
  timeout: { type: "string", default: "3600" },
};

/** Returns the path of a file for each language. In a sample, no document has its translation. */
async function prepareFiles(data, [directory, languages, documentCount]) {
  if (!documentCount) return languages.map((lang) => join(data, directory, `${lang}.jsonl.gz`));
  const { training } = await readSplit(data, [directory, languages, 2 * documentCount, 0]);
  const documentsByLang = Map.groupBy(keepLinkFraction(training, 0), ({ lang }) => lang);
  const formatLine = ({ id, lang, text }) => `${JSON.stringify({ id, lang, text })}\n`;
  return languages.map((lang) => writeTempFile(documentsByLang.get(lang).map(formatLine).join(""), `${lang}.jsonl`));
}

const measureCommand = (...command) => runMeasurement(PYTHON, join(PEER_DIRECTORY, "time_command.py"), ...command);

function measureBertopic(files, timeout) {
  const script = join(PEER_DIRECTORY, "bertopic_speed.py");
  const usage = measureCommand(PYTHON, script, createTempDirectory(), MINILM, TOPIC_COUNT, timeout, ...files);
  return { ...usage, isLowerBound: usage.seconds >= timeout };
}

function measureCrosstopic(files, cacheDirectory) {
  process.env.CROSSTOPIC_CACHE = cacheDirectory;
  const output = join(createTempDirectory(), "model.ctm");
  const flags = ["--links", "none", "--topics", TOPIC_COUNT, "--encoder", MINILM, "-o", output];
  return measureCommand(process.execPath, CLI, "train", ...files, ...flags);
}

export async function run(args) {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [data = process.env.CROSSTOPIC_DATA] = positionals;
  if (!data) throw new Error("Pass the directory of corpora, or set CROSSTOPIC_DATA.");
  const timeout = Number(values.timeout);
  if (!(timeout > 0)) throw new Error(`--timeout is "${values.timeout}". Expected a positive number of seconds.`);
  const names = values.only.split(",");
  const unknownName = names.find((name) => !(name in CORPORA));
  if (unknownName) throw new Error(`Unknown corpus "${unknownName}". Expected one of: ${OPTIONS.only.default}.`);
  const implementations = values.implementations.split(",");
  const version = implementations.includes("bertopic") && findPythonPackage("bertopic");
  if (version === undefined) console.log("bertopic is missing: pip install bertopic, or set PYTHON.\n");

  // An untimed run downloads the weights if necessary, and loads them and the Python packages into the page cache.
  if (version) measureBertopic(await prepareFiles(data, WARM_UP_CORPUS), timeout);
  process.env.HF_HUB_OFFLINE = "1";

  const print = startTable({
    corpus: 9,
    implementation: 23,
    seconds: 8,
    "peak MB": 7,
    "BERTopic's time": 15,
    "BERTopic's memory": 17,
  });
  for (const name of names) {
    const files = await prepareFiles(data, CORPORA[name]);
    const peer = version && measureBertopic(files, timeout);
    const prefix = peer?.isLowerBound ? "≥ " : "";
    if (peer)
      print(name, `BERTopic ${version}`, prefix + peer.seconds.toFixed(1), prefix + peer.megabytes.toFixed(0), "", "");
    if (!implementations.includes("crosstopic")) continue;
    // The first run fills the word vector cache, and the second reads it.
    const cacheDirectory = createTempDirectory();
    for (const cacheState of ["empty", "warm"]) {
      const usage = measureCrosstopic(files, cacheDirectory);
      const ratios = ["seconds", "megabytes"].map((key) =>
        peer ? `${prefix}${(peer[key] / usage[key]).toFixed(1)}x` : "",
      );
      print(name, `crosstopic, ${cacheState} cache`, usage.seconds.toFixed(1), usage.megabytes.toFixed(0), ...ratios);
    }
  }
}
