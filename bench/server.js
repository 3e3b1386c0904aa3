// In a server: memory over many requests, and how long requests wait while a model is trained.
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { demo, readCorpus, train } from "../lib/index.js";
import { writeGenerated } from "./support/large-corpora.js";
import { PEER_DIRECTORY, runMeasurement } from "./support/peers.js";
import { startTable } from "./support/table.js";

const KINDS = ["infer", "search", "classify", "score", "adapt", "replace", "new index"];

function measureMemory(calls) {
  console.log(`Resident MB after each tenth of ${calls} requests, each with eight new words\n`);
  const print = startTable({ request: 9, megabytes: 40 });
  for (const kind of KINDS)
    print(
      kind,
      runMeasurement(process.execPath, join(PEER_DIRECTORY, "crosstopic-requests.js"), kind, calls).megabytes.join(" "),
    );
}

/** Repeats each probe until `work` is done, and prints its waits. */
async function probeDuring(print, name, probes, work) {
  let isDone = false;
  const loop = monitorEventLoopDelay({ resolution: 1 });
  loop.enable();
  const probing = Object.entries(probes).map(async ([probe, call]) => {
    const waits = [];
    for (; !isDone; await setTimeout(5)) {
      const start = performance.now();
      await call();
      waits.push(performance.now() - start);
    }
    waits.sort((a, b) => a - b);
    print(name, probe, ...[0.5, 0.99, 1].map((fraction) => waits[Math.ceil(fraction * waits.length) - 1].toFixed(1)));
  });
  await work();
  isDone = true;
  await Promise.all(probing);
  print(name, "event loop", ...[50, 99, 100].map((percent) => (loop.percentile(percent) / 1e6).toFixed(1)));
}

async function measureLatency(_, inputs) {
  const directory = mkdtempSync(join(tmpdir(), "crosstopic-server-"));
  process.once("exit", () => rmSync(directory, { recursive: true }));
  const corpus = await readCorpus(
    inputs.length ? inputs : await writeGenerated(directory, { pairs: 10_000, length: 150 }),
  );
  const model = await demo();
  const probes = {
    infer: () => model.infer({ lang: "de", text: "Die Zentralbank senkt die Zinsen." }),
    readFile: () => readFile(import.meta.filename),
  };
  console.log("\nMilliseconds of wall time\n");
  const print = startTable({ beside: 8, wait: 10, median: 6, "99%": 6, longest: 7 });
  await probeDuring(print, "nothing", probes, () => setTimeout(2000));
  await probeDuring(print, "training", probes, () => train(corpus, { topics: 100, iterations: 50 }));
}

/** `[--only memory|waits] [--calls N] [INPUT...]`. The inputs are trained on, or else a generated corpus. */
export async function run(args) {
  const options = { only: { type: "string" }, calls: { type: "string", default: "100000" } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const parts = { memory: measureMemory, waits: measureLatency };
  for (const part of values.only ? [parts[values.only]] : Object.values(parts)) await part(values.calls, positionals);
}
