// TOKENS TOPICS ITERATIONS PHI. A line of TOKENS is a document's word ids. PHI gets a row of doubles a word.
import { readFileSync, writeFileSync } from "node:fs";
import { train } from "../../lib/index.js";
import { computeTopicTotals } from "../../lib/model/data.js";
import { readModel } from "../../lib/model/file.js";

const [path, topicsText, iterations, output] = process.argv.slice(2);
const topics = Number(topicsText);

function* readDocuments() {
  for (const line of readFileSync(path, "utf8").split("\n")) if (line) yield { lang: "en", tokens: line.split(" ") };
}

let start;
const model = await train(readDocuments(), {
  learnLexicon: false,
  method: "blsa",
  prior: "flat",
  learnPriors: false,
  topics,
  iterations: Number(iterations),
  threads: 1,
  onProgress: ({ phase }) => {
    if (phase === "train") start ??= performance.now();
  },
});
const seconds = (performance.now() - start) / 1000;
const megabytes = process.resourceUsage().maxRSS / 1024;
if (model.summary.iterations !== Number(iterations)) throw new Error("EM converged early. Use fewer iterations.");

await model.save(output);
const [language] = (await readModel(output)).languages;
const { words, counts, beta } = language;
const totals = computeTopicTotals(language, topics);
const phi = new Float64Array(words.length * topics).fill(beta);
for (const [index, word] of words.entries()) {
  for (let entry = counts.offsets[index]; entry < counts.offsets[index + 1]; entry++) {
    phi[word * topics + counts.columns[entry]] += counts.values[entry];
  }
}
writeFileSync(
  output,
  phi.map((weight, entry) => weight / (totals[entry % topics] + words.length * beta)),
);
console.log(JSON.stringify({ seconds, megabytes }));
