// Reading and tokenising plain JSON Lines on one thread, for each script, with both text versions: DATA [SCRIPT]
// If CROSSTOPIC_BASELINE names a built checkout, compares all of preprocessing with it instead: DATA [CORPUS]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { readCorpus, train } from "../lib/index.js";
import { tokenizeCorpus } from "../lib/training/preprocessing/tokenize.js";
import { startTable } from "./support/table.js";

const FILES = [
  ["Latin", "wikipedia-kyoto-ja-en/en"],
  ["Latin", "libreoffice-help/de"],
  ["Latin, headlines", "ecnews/train/en"],
  ["Cyrillic", "libreoffice-help/ru"],
  ["Arabic", "wikipedia-ar-arz/ar"],
  ["Ethiopic", "bible/am"],
  ["Chinese", "news-zh-en/train/zh"],
  ["Japanese", "wikipedia-kyoto-ja-en/ja"],
  ["Khmer", "libreoffice-help/km"],
  ["Burmese", "bible/my"],
  ["Burmese, Zawgyi", "ntrex-news/my"],
];
const CORPORA = ["crisislex", "unesco-heritage", "debian-descriptions", "wikipedia-kyoto-ja-en"];
const RUN_COUNT = 3;

async function timeTokenizing(path, textVersion) {
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  const languages = await tokenizeCorpus(await readCorpus(path), { threads: 1, method: "auto", textVersion });
  for (const { tokens } of languages) tokens.dispose();
  const { user, system } = process.cpuUsage(cpu);
  return { cpu: (user + system) / 1e6, wall: (performance.now() - start) / 1000 };
}

/** Returns the files of `directory` as one JSON Lines text. Untagged posts get the language that is identified. */
async function readTaggedText(directory) {
  const paths = readdirSync(directory)
    .filter((name) => name.endsWith(".jsonl.gz"))
    .map((name) => join(directory, name));
  if (paths.length > 1) return Buffer.concat(paths.map((path) => gunzipSync(readFileSync(path))));
  const documents = await Array.fromAsync(await readCorpus(paths));
  const model = await train(documents, { method: "lda", iterations: 1 });
  const results = await model.infer(documents);
  const tagged = documents.map(({ id, text }, index) => ({ id, lang: results[index].lang, text }));
  return tagged
    .filter(({ lang }) => lang in model.summary.languages)
    .map((post) => `${JSON.stringify(post)}\n`)
    .join("");
}

async function compareWithBaseline(baseline, data, only, path) {
  console.log(`CPU seconds from the file to the start of sampling, the best of ${RUN_COUNT} processes.\n`);
  const print = startTable({ corpus: 21, run: 6, baseline: 8, current: 7, ratio: 5 });
  const script = join(import.meta.dirname, "support/time-reading.js");
  for (const corpus of CORPORA.filter((name) => name.includes(only))) {
    writeFileSync(path, await readTaggedText(join(data, corpus)));
    const timeCheckout = (checkout) => JSON.parse(execFileSync(process.execPath, [script, checkout, path]));
    const runs = Array.from({ length: RUN_COUNT }, () => [baseline, join(import.meta.dirname, "..")].map(timeCheckout));
    for (const [index, name] of ["first", "second"].entries()) {
      const [before, after] = [0, 1].map((checkout) => Math.min(...runs.map((run) => run[checkout][index])));
      print(corpus, name, before.toFixed(2), after.toFixed(2), (after / before).toFixed(2));
    }
  }
}

export async function run([data, only = ""]) {
  const directory = mkdtempSync(join(tmpdir(), "crosstopic-bench-"));
  const [path, baseline] = [join(directory, "plain.jsonl"), process.env.CROSSTOPIC_BASELINE];
  try {
    await (baseline ? compareWithBaseline(baseline, data, only, path) : measureScripts(data, only, path));
  } finally {
    rmSync(directory, { recursive: true });
  }
}

async function measureScripts(data, only, path) {
  console.log(`MB a second, the best of ${RUN_COUNT} runs. CPU time is that of the whole process.\n`);
  const print = startTable({
    script: 16,
    file: 24,
    MB: 5,
    "by CPU time": 11,
    "by the clock": 12,
    "version 1, by CPU time": 22,
  });
  for (const [script, file] of FILES.filter(([script]) => script.includes(only))) {
    writeFileSync(path, gunzipSync(readFileSync(join(data, `${file}.jsonl.gz`))));
    const [megabytes, runs, version1Runs] = [statSync(path).size / 1e6, [], []];
    while (runs.length < RUN_COUNT) {
      version1Runs.push(await timeTokenizing(path, 1));
      runs.push(await timeTokenizing(path, 2));
    }
    const formatSpeed = (times, clock) => (megabytes / Math.min(...times.map((run) => run[clock]))).toFixed(1);
    print(
      script,
      file,
      megabytes.toFixed(1),
      formatSpeed(runs, "cpu"),
      formatSpeed(runs, "wall"),
      formatSpeed(version1Runs, "cpu"),
    );
  }
}
