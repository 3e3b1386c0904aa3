// Runs one stage of bench/language-count.js in its own process, and prints its cost as JSON: PACKAGE STAGE DIRECTORY
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { mean } from "./table.js";

const [packageDirectory, stage, directory] = process.argv.slice(2);
const { evaluate, loadModel, train } = await import(pathToFileURL(join(packageDirectory, "dist/index.js")));
const readPart = (name) => JSON.parse(readFileSync(join(directory, `${name}.json`), "utf8"));
const modelPath = join(directory, "model.ctm");
const formatPercent = (fractions) => (100 * mean(fractions)).toFixed(1);

/** Each reads its input, and returns the work to measure, which resolves to a description of its result. */
const STAGES = {
  training() {
    const [training, { dictionary }] = [readPart("training"), readPart("supervision")];
    return async () => {
      await (await train(training, { dictionary, topics: 20 })).save(modelPath);
      return `file ${(statSync(modelPath).size / 1e6).toFixed(1)} MB`;
    };
  },
  "first query"() {
    const documents = readPart("test");
    // A document in every language, and a query in one that is not a pivot.
    const translations = documents.filter(({ id }) => id === documents[0].id);
    return async () => {
      const index = await (await loadModel(modelPath)).index(translations);
      const [{ matches }] = await index.search([translations.at(-1)], { top: translations.length });
      return `${matches.length} matches`;
    };
  },
  classifier() {
    const [training, test] = [readPart("training"), readPart("test")];
    return async () => {
      const classifier = await (await loadModel(modelPath)).classifier(training);
      const results = await classifier.classify(test);
      return `accuracy ${formatPercent(results.map(({ labels }, index) => labels[0] === test[index].labels[0]))}`;
    };
  },
  evaluation() {
    const test = readPart("test").map(({ labels, ...document }) => document);
    return async () => {
      const { retrieval } = await evaluate(await loadModel(modelPath), { test, reference: test });
      // These pairs are scored with any number of languages.
      const pairs = retrieval.filter(({ languages }) => languages.includes("en"));
      return `topics ${formatPercent(pairs.map(({ byTopics }) => byTopics))}, search ${formatPercent(pairs.map(({ bySearch }) => bySearch))}`;
    };
  },
};

const work = STAGES[stage]();
// The CPU time of the main thread between two timer events does not depend on the load of the machine.
let [lastUsage, delayMs] = [process.threadCpuUsage(), 0];
setInterval(() => {
  const { user, system } = process.threadCpuUsage(lastUsage);
  [lastUsage, delayMs] = [process.threadCpuUsage(), Math.max(delayMs, (user + system) / 1000)];
}, 5).unref();
const start = process.cpuUsage();
const result = await work();
const { user, system } = process.cpuUsage(start);
await setTimeout(10);
const megabytes = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ seconds: (user + system) / 1e6, megabytes, delayMs, result }));
