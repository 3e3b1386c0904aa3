// `train --init-model` with 10% more documents against a fresh run, through the CLI: DATA [tuning] [CORPUS...]
// The tuning corpora are run at several sweep counts, and the test corpora at the default.
import { spawnSync } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { evaluate, loadModel, readCorpus } from "../lib/index.js";
import { md5 } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";

const CLI = join(import.meta.dirname, "../dist/cli/main.js");
const PRINT_USAGE = join(import.meta.dirname, "peers/print-usage.js");
const TUNING_SWEEPS = [20, 30, 50, 80];
const HELD_OUT_FRACTION = 0.1;
const GROWTH = 0.1;

/** A corpus with a `dictionary` has no links. `size` limits the number of ids. */
const CORPORA = {
  tuning: {
    unesco: { directory: "unesco-heritage", langs: ["en", "zh"] },
    libre: { directory: "libreoffice-help", langs: ["en", "es"], size: 1200 },
    mlqa: { directory: "wikipedia-mlqa/test", langs: ["de", "es"] },
    masakha: { directory: "masakhanews/dev", langs: ["en", "sw"], dictionary: "en-sw" },
  },
  test: {
    unesco: { directory: "unesco-heritage", langs: ["en", "ru"] },
    debian: { directory: "debian-descriptions", langs: ["en", "de"] },
    bible: { directory: "bible", langs: ["en", "sw"] },
    kyoto: { directory: "wikipedia-kyoto-ja-en", langs: ["en", "ja"], size: 6000 },
    parlspeech: { directory: "parlspeech-immigration", langs: ["en", "de"], dictionary: "en-de" },
    masakha: { directory: "masakhanews/test", langs: ["en", "sw"], dictionary: "en-sw" },
    ecnews: { directory: "ecnews/test", langs: ["en", "zh"], dictionary: "en-zh" },
  },
};

export async function run([data, ...args]) {
  const isTuning = args[0] === "tuning";
  const names = args.slice(Number(isTuning));
  const print = startTable({
    corpus: 10,
    tokens: 9,
    run: 16,
    "words kept": 10,
    perplexity: 10,
    seconds: 7,
    time: 5,
    CPU: 5,
  });
  for (const [name, corpus] of Object.entries(isTuning ? CORPORA.tuning : CORPORA.test)) {
    if (names.length > 0 && !names.includes(name)) continue;
    using directory = mkdtempDisposableSync(join(tmpdir(), "crosstopic-warm-"));
    const { paths, heldOut } = await writeSplit(data, corpus, directory.path);
    const flags = corpus.dictionary ? ["--dictionary", join(data, `dictionaries/${corpus.dictionary}.tsv.gz`)] : [];
    const initPath = join(directory.path, "init.ctm");
    const { model: initModel } = await trainWithCli([paths.old, ...flags], initPath);
    const measure = async (...trainArgs) => {
      const result = await trainWithCli(trainArgs, join(directory.path, "model.ctm"));
      const { perplexity } = await evaluate(result.model, { test: heldOut });
      return { ...result, perplexity: mean(Object.values(perplexity).map((score) => Math.log(score.perplexity))) };
    };

    // With another seed, a fresh run is the negative control: its topics have other numbers.
    const fresh = await measure(paths.all, ...flags, "--seed", "2");
    const tokenCount = Object.values(fresh.model.summary.languages).reduce((total, { tokens }) => total + tokens, 0);
    const printRun = (label, { model, perplexity, seconds, cpuSeconds }) =>
      print(
        name,
        tokenCount.toLocaleString("en"),
        label,
        countKeptWords(initModel, model).toFixed(1),
        `${(100 * Math.expm1(perplexity - fresh.perplexity)).toFixed(1)}%`,
        seconds.toFixed(2),
        (seconds / fresh.seconds).toFixed(2),
        (cpuSeconds / fresh.cpuSeconds).toFixed(2),
      );
    printRun("fresh", fresh);
    if (isTuning) {
      for (const sweeps of TUNING_SWEEPS) {
        printRun(`${sweeps} sweeps`, await measure(paths.all, "--init-model", initPath, "--iterations", `${sweeps}`));
      }
    } else {
      printRun("warm", await measure(paths.all, "--init-model", initPath));
      printRun("warm, new only", await measure(paths.new, "--init-model", initPath));
    }
  }
}

/** Splits the ids in order of their MD5 digests, and writes the old documents, the new ones, and both. */
async function writeSplit(data, { directory, langs, size, dictionary }, outputDirectory) {
  const corpus = await readCorpus(langs.map((lang) => join(data, directory, `${lang}.jsonl.gz`)));
  const documents = await Array.fromAsync(corpus, ({ id, lang, text }) => ({
    id: dictionary ? `${lang}-${id}` : id,
    lang,
    text,
  }));
  const tuples = [...Map.groupBy(documents, ({ id }) => md5(id))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, tuple]) => tuple)
    .slice(0, size);
  const heldOut = tuples.splice(0, Math.round(HELD_OUT_FRACTION * tuples.length)).flat();
  const oldCount = Math.round(tuples.length / (1 + GROWTH));
  const paths = {};
  for (const [part, rows] of Object.entries({
    old: tuples.slice(0, oldCount),
    new: tuples.slice(oldCount),
    all: tuples,
  })) {
    paths[part] = join(outputDirectory, `${part}.jsonl`);
    writeFileSync(
      paths[part],
      rows.flatMap((tuple) => tuple.map((document) => `${JSON.stringify(document)}\n`)).join(""),
    );
  }
  return { paths, heldOut };
}

async function trainWithCli(args, output) {
  const startTime = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", PRINT_USAGE, CLI, "train", ...args, "-o", output],
    { encoding: "utf8" },
  );
  const seconds = (performance.now() - startTime) / 1000;
  if (status !== 0) throw new Error(stderr);
  const { seconds: cpuSeconds } = JSON.parse(stdout.trim().split("\n").at(-1));
  return { model: await loadModel(output), seconds, cpuSeconds };
}

/** Compares the displayed words, which does not depend on the model's own report. */
function countKeptWords(initModel, model) {
  const topics = model.topics();
  const listWords = (words) => new Set(words.map(({ word }) => word));
  return mean(
    initModel
      .topics()
      .flatMap(({ topic, words }) =>
        Object.keys(words).map(
          (lang) => listWords(words[lang]).intersection(listWords(topics[topic].words[lang])).size,
        ),
      ),
  );
}
