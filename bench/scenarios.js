// Scenarios A to F of Tam and Schultz, by the unigram perplexity of each story's topic marginal.
import { parseArgs } from "node:util";
import { train } from "../lib/index.js";
import { createMarginalScorer } from "./support/marginal.js";
import { readScenarios, STORY_SPLITS } from "./support/scenarios.js";
import { startTable } from "./support/table.js";

/** DATA [SPLIT...] [--tuning] [--options JSON] */
export async function run(args) {
  const flags = { tuning: { type: "boolean" }, options: { type: "string", default: "{}" } };
  const { values, positionals } = parseArgs({ args, options: flags, allowPositionals: true });
  const [data = process.env.CROSSTOPIC_DATA, ...names] = positionals;
  if (!data) throw new Error("Pass the directory of corpora, or set CROSSTOPIC_DATA.");

  const print = startTable({ split: 5, scenario: 10, perplexity: 10, seconds: 7, "mean gap": 8, "largest gap": 11 });
  for (const name of names.length > 0 ? names : Object.keys(STORY_SPLITS)) {
    const split = await readScenarios(data, name);
    let scorer;
    for (const [letter, { documents, options }] of Object.entries(split.scenarios)) {
      const start = performance.now();
      const model = await train(documents, { ...options, ...JSON.parse(values.options) });
      const seconds = (performance.now() - start) / 1000;
      if (!scorer) {
        scorer = createMarginalScorer(model, { ...split, test: values.tuning ? split.tuning : split.test });
        print(name, "background", scorer.background.toFixed(0), "", "", "");
      }
      const { gap } = model.summary.blsa;
      const gaps = [gap?.mean, gap?.largest].map((value) => value?.toFixed(4) ?? "");
      print(name, letter, (await scorer.score(model)).toFixed(0), seconds.toFixed(1), ...gaps);
    }
  }
}
