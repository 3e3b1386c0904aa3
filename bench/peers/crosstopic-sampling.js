// TOKENS MODEL TOPICS SWEEPS THREADS ENGINE. A line of TOKENS is: tuple, language, word ids.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { train } from "../../lib/index.js";

const [path, method, topics, iterations, threads, engine] = process.argv.slice(2);

async function* readDocuments() {
  for await (const line of createInterface(createReadStream(path))) {
    const [id, lang, ...tokens] = line.split(" ");
    yield method === "lda" ? { lang: "en", tokens } : { id, lang: `l${lang}`, tokens };
  }
}

const times = [];
const { summary } = await train(readDocuments(), {
  method,
  engine,
  topics: Number(topics),
  iterations: Number(iterations),
  threads: Number(threads),
  learnPriors: false,
  learnLexicon: false,
  samples: 1,
  onProgress: ({ phase }) => phase === "train" && times.push(performance.now()),
});
const seconds = (times.at(-1) - times[0]) / 1000;
const megabytes = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ seconds, megabytes, likelihood: summary.logLikelihoodPerToken }));
