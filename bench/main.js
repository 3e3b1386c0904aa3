// npm run bench -- [SUITE] [ARGUMENTS]. docs/benchmarks.md describes the suites and holds their figures.
import { cpus } from "node:os";
import { getExecutionContext } from "../lib/core/binding.js";

const SUITES = [
  "features",
  "sampling",
  "critical-path",
  "cycles",
  "reading",
  "identification",
  "repeats",
  "language-check",
  "transfers",
  "soft-links",
  "validation",
  "quality",
  "coherence",
  "encoder",
  "encoder-languages",
  "encoder-speed",
  "phrases",
  "labels",
  "search",
  "typed-queries",
  "search-quality",
  "search-speed",
  "event-loop",
  "languages",
  "language-count",
  "pivot-tables",
  "variational",
  "scenarios",
  "lm",
  "alignment",
  "alignment-cost",
  "swapped-topics",
  "prevalence",
  "effects",
  "seed-words",
  "warm-start",
  "own-counts",
  "curation",
  "choose-topics",
  "scale",
  "server",
  "memory",
];

const args = process.argv.slice(2);
const suite = SUITES.includes(args[0]) ? args.shift() : "sampling";
const { threads, simd } = getExecutionContext();
console.log(`${cpus()[0].model}, ${threads} cores, ${simd}, Node ${process.versions.node}\n`);
await (await import(`./${suite}.js`)).run(args);
