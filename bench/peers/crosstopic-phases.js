// OPTIONS DIRECTORY INPUT... Trains, infers and exports through the library, with each phase's CPU time.
import { join } from "node:path";
import { readCorpus, train } from "../../lib/index.js";

const [options, directory, ...inputs] = process.argv.slice(2);
const { exports, ...settings } = JSON.parse(options);
const phases = [];
let [current, elapsedSeconds] = ["read", 0];

function beginPhase(phase) {
  if (phase === current) return;
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const seconds = (userCPUTime + systemCPUTime) / 1e6 - elapsedSeconds;
  phases.push({ phase: current, seconds, megabytes: maxRSS / 1024 });
  [current, elapsedSeconds] = [phase, elapsedSeconds + seconds];
}

const corpus = await readCorpus(inputs);
const onProgress = ({ phase, done, total }) =>
  beginPhase(phase === "train" && done === total ? "finish and save" : phase);
const model = await train(corpus, { ...settings, onProgress });
await model.save(join(directory, "model.ctm"));
beginPhase("infer");
let documents = 0;
for await (const _ of model.inferEach(corpus)) documents++;
for (const format of exports) {
  beginPhase(`export ${format}`);
  await model.export(join(directory, "export"), { format, documents: corpus });
}
beginPhase("end");
console.log(JSON.stringify({ phases, documents, languages: model.summary.languages }));
