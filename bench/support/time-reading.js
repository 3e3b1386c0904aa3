// Run in a process of its own: CHECKOUT FILE. Prints, as JSON, the CPU seconds from opening FILE to the start of
// sampling, for a first run and for a second, in which the code is compiled and the dictionaries are loaded.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [checkout, path] = process.argv.slice(2);
const { readCorpus, train } = await import(pathToFileURL(join(checkout, "dist/index.js")).href);
// Supervision is not part of reading.
const OPTIONS = { method: "lda", learnLexicon: false, alikeWords: false, threads: 1, iterations: 1 };

async function measureCpuSeconds() {
  const start = process.cpuUsage();
  let usage;
  const onProgress = ({ phase }) => {
    if (phase === "train") usage ??= process.cpuUsage(start);
  };
  await train(await readCorpus(path), { ...OPTIONS, onProgress });
  return (usage.user + usage.system) / 1e6;
}

console.log(JSON.stringify([await measureCpuSeconds(), await measureCpuSeconds()]));
