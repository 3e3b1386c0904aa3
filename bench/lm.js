// The perplexity gain of language model adaptation.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildLanguageModel, loadLanguageModel, train } from "../lib/index.js";
import { buildPrunedIrstlm, hasIrstlm, toTokenLines } from "./support/irstlm.js";
import { readScenarios } from "./support/scenarios.js";
import { readTuples } from "./support/splits.js";
import { startTable } from "./support/table.js";
import { createTempDirectory } from "./support/tokens.js";

/** Saves and reloads each background model, so that adaptation uses only its ARPA file. */
async function readBackgrounds(name, { training }, data, directory) {
  const path = join(directory, `${name}.arpa`);
  await (await buildLanguageModel(training.flat(), { lang: "en" })).save(path);
  const backgrounds = { [name]: await loadLanguageModel(path) };
  if (name === "news" && hasIrstlm()) {
    const other = await readTuples([join(data, "global-voices/en-sw/train/en.jsonl.gz")]);
    backgrounds["news, pruned IRSTLM"] = await loadLanguageModel(
      buildPrunedIrstlm(toTokenLines(other.flat()), directory),
    );
  }
  return backgrounds;
}

/** `listTrainings(split)` names the documents and options of each model. It is tried with every weighting that it allows. */
async function printPerplexities(data, directory, { corpora, tuning }, listTrainings) {
  const print = startTable({ "language model": 20, training: 26, weights: 8, background: 10, adapted: 7, gain: 6 });
  for (const name of corpora.split(",")) {
    const split = await readScenarios(data, name);
    const stories = (tuning ? split.tuning : split.test).flat();
    const backgrounds = await readBackgrounds(name, split, data, directory);
    for (const [training, { documents, options }] of listTrainings(split)) {
      const model = await train(documents, { topics: 50, ...options });
      for (const [lmName, lm] of Object.entries(backgrounds)) {
        for (const weights of (options.learnLexicon ?? !options.preset) ? ["topics", "cautious", "bold"] : ["topics"]) {
          const { background, adapted } = await lm.evaluate(model, stories, { to: "en", weights });
          const [before, after] = [background, adapted].map((score) => score.perplexityWithoutUnknown);
          const gain = `${(100 * (1 - after / before)).toFixed(1)}%`;
          print(lmName, training, weights, before.toFixed(1), after.toFixed(1), gain);
        }
      }
    }
  }
}

/** DATA [perplexity|scenarios]. Each `--options` is JSON for `train`, over K=50. */
export async function run(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      corpora: { type: "string", default: "news,kyoto" },
      tuning: { type: "boolean" },
      options: { type: "string", multiple: true, default: ["{}"] },
    },
  });
  const [data = process.env.CROSSTOPIC_DATA, part = "perplexity"] = positionals;
  if (!data) throw new Error("Pass the directory of corpora, or set CROSSTOPIC_DATA.");
  if (!hasIrstlm()) console.log("IRSTLM is missing: apt-get install irstlm, or set IRSTLM to its directory.\n");
  const listFullTrainings = ({ training }) =>
    values.options.map((json) => [json, { documents: training.flat(), options: JSON.parse(json) }]);
  const listTrainings = part === "scenarios" ? (split) => Object.entries(split.scenarios) : listFullTrainings;
  await printPerplexities(data, createTempDirectory(), values, listTrainings);
}
