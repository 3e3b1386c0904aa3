// Many short documents under a small heap, and how time and memory grow with the corpus. All times are CPU times.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { writeCopies, writeGenerated } from "./support/large-corpora.js";
import { PEER_DIRECTORY, runMeasurement } from "./support/peers.js";
import { startTable } from "./support/table.js";

const CLI = join(import.meta.dirname, "../dist/cli/main.js");
/** The other formats of documents. Parquet is written by the library, and by `infer`. */
const FORMATS = ["csv", "jsonl", "mallet-doc-topics"];
const HEAP_CAP = "--max-old-space-size=256";
/** The shape of the Kyoto articles. */
const KYOTO = { pairs: 14_111, length: 700 };

const measureLibrary = (flags, options, directory, inputs) =>
  runMeasurement(
    process.execPath,
    ...flags,
    join(PEER_DIRECTORY, "crosstopic-phases.js"),
    JSON.stringify(options),
    directory,
    ...inputs,
  );

async function measureShortDocuments(directory, iterations) {
  const inputs = await writeGenerated(directory, { pairs: 250_000, length: 15 });
  console.log(`500,000 documents of about 15 words, K=200, ${iterations} sweeps, ${HEAP_CAP}\n`);
  const print = startTable({ through: 7, step: 24, seconds: 7, "peak MB": 7 });
  const printStep = (through, step, { seconds, megabytes }) =>
    print(through, step, seconds.toFixed(1), megabytes.toFixed(0));
  for (const phase of measureLibrary([HEAP_CAP], { topics: 200, iterations, exports: ["parquet"] }, directory, inputs)
    .phases)
    printStep("library", phase.phase, phase);

  const usage = pathToFileURL(join(PEER_DIRECTORY, "print-usage.js"));
  const measureCli = (step, ...args) =>
    printStep("CLI", step, runMeasurement(process.execPath, HEAP_CAP, "--import", usage, CLI, ...args));
  const [model, output] = [join(directory, "model.ctm"), join(directory, "export")];
  measureCli("train", "train", ...inputs, "-o", model, "--topics", 200, "--iterations", iterations);
  measureCli("infer", "infer", model, ...inputs, "-o", `${output}.parquet`);
  for (const format of FORMATS)
    measureCli(`export ${format}`, "export", model, ...inputs, "--format", format, "-o", output);
  measureCli("export mallet-topic-keys", "export", model, "--format", "mallet-topic-keys", "-o", output);
}

async function measureGrowth(directory, iterations, source) {
  const runs = [];
  for (const multiple of [1, 10]) {
    const files = source && readdirSync(source).map((name) => join(source, name));
    const inputs = await (files
      ? writeCopies(directory, files, multiple)
      : writeGenerated(directory, { ...KYOTO, pairs: multiple * KYOTO.pairs }));
    runs.push(measureLibrary([], { topics: 100, iterations, exports: [] }, directory, inputs));
  }
  const sumSizes = (key) =>
    runs.map(({ languages }) => Object.values(languages).reduce((sum, sizes) => sum + sizes[key], 0));
  const sizes = ["tokens", "vocabulary"].map((key) => `${key} ${sumSizes(key).join(" and ")}`).join(", ");
  console.log(`\n${source ?? "generated"}, once and ten times: ${sizes}, K=100, ${iterations} sweeps\n`);

  const print = startTable({
    phase: 15,
    seconds: 7,
    "ten times": 9,
    growth: 6,
    "peak MB": 7,
    tenfold: 7,
    "its growth": 10,
  });
  const formatGrowth = (one, ten, digits) => [one.toFixed(digits), ten.toFixed(digits), `${(ten / one).toFixed(1)}x`];
  const [small, large] = runs.map(({ phases }) => {
    const seconds = phases.reduce((sum, phase) => sum + phase.seconds, 0);
    return [...phases, { ...phases.at(-1), phase: "all", seconds }];
  });
  for (const [index, one] of small.entries()) {
    const ten = large[index];
    print(one.phase, ...formatGrowth(one.seconds, ten.seconds, 1), ...formatGrowth(one.megabytes, ten.megabytes, 0));
  }
}

/** `[--only short|growth] [--sweeps N] [DATA]`. Growth is measured on Kyoto, or without the data on a generated one. */
export async function run(args) {
  const options = { only: { type: "string" }, sweeps: { type: "string", default: "10" } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const parts = { short: measureShortDocuments, growth: measureGrowth };
  for (const part of values.only ? [parts[values.only]] : Object.values(parts)) {
    const directory = mkdtempSync(join(tmpdir(), "crosstopic-scale-"));
    const corpus = positionals[0] && join(positionals[0], "wikipedia-kyoto-ja-en");
    await part(directory, Number(values.sweeps), corpus).finally(() => rmSync(directory, { recursive: true }));
  }
}
