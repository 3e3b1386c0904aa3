// Quality on held-out documents: retrieval of translations, and label transfer.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadModel, train } from "../lib/index.js";
import { measureLabelF1, measureSearchPrecision, measureTopicPrecision } from "./support/precision.js";
import { keepLinkFraction, readSplit, readSplitDictionary, SPLITS } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";

const OPTIONS = {
  splits: { type: "string", default: "test" },
  only: { type: "string" },
  measures: { type: "string", default: "topics,search,labels" },
  /** The fraction of the training documents that keep their translation. Without it, all do. */
  linked: { type: "string" },
  /** Removes the ids, so that those translations must be found. */
  undisclosed: { type: "boolean" },
  dictionary: { type: "boolean" },
  seeds: { type: "string", default: "1" },
  /** Options of `train`, as JSON: one set of rows for each. */
  options: { type: "string", multiple: true, default: ["{}"] },
};

/** As in the baselines, UNESCO's sites have their regions and criteria, and other documents their first label. */
const getLabels = (name, { labels = [] }) => (name === "unesco" ? labels.slice(1) : labels.slice(0, 1));

const MEASURES = {
  topics: (model, { test }) => measureTopicPrecision(model, test),
  search: (model, { test }) => measureSearchPrecision(model, test),
  labels(model, { name, documents, test }) {
    const relabel = (document) => ({ ...document, labels: getLabels(name, document) });
    const examples = documents.filter(({ lang }) => lang === test[0][0].lang).map(relabel);
    return examples[0].labels.length > 0
      ? measureLabelF1(
          model,
          examples,
          test.map(([, other]) => relabel(other)),
        )
      : undefined;
  },
};

async function saveAndLoad(model) {
  const directory = mkdtempSync(join(tmpdir(), "crosstopic-bench-"));
  await model.save(join(directory, "model.ctm"));
  return loadModel(join(directory, "model.ctm")).finally(() => rmSync(directory, { recursive: true }));
}

export async function run(args) {
  const {
    values,
    positionals: [data],
  } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const splits = Object.entries(SPLITS[values.splits]).filter(([name]) => values.only?.includes(name) ?? true);
  const readPart = async ([name, split]) => {
    const { training, test } = await readSplit(data, split);
    const all = values.linked ? keepLinkFraction(training, Number(values.linked)) : training.flat();
    const documents = values.undisclosed ? all.map(({ id, ...document }) => document) : all;
    return {
      name,
      documents,
      test,
      dictionary: values.dictionary ? await readSplitDictionary(data, split) : undefined,
    };
  };
  const parts = await Promise.all(splits.map(readPart));
  const print = startTable({
    options: 44,
    measure: 7,
    ...Object.fromEntries(splits.map(([name]) => [name, 7])),
    mean: 6,
  });
  for (const options of values.options) {
    const rows = new Map(values.measures.split(",").map((measure) => [measure, parts.map(() => [])]));
    for (const [column, part] of parts.entries()) {
      for (let seed = 1; seed <= Number(values.seeds); seed++) {
        const trained = train(part.documents, { dictionary: part.dictionary, seed, ...JSON.parse(options) });
        const model = await trained.then(saveAndLoad, (error) =>
          error.code === "NO_BRIDGE" ? undefined : Promise.reject(error),
        );
        for (const [measure, cells] of rows)
          cells[column].push(model ? await MEASURES[measure](model, part) : "rejected");
      }
    }
    for (const [measure, cells] of rows) {
      const scores = cells.map((runs) => (typeof runs[0] === "number" ? mean(runs) : (runs[0] ?? "")));
      const all = [...scores, mean(scores.filter((score) => typeof score === "number"))];
      print(options, measure, ...all.map((score) => score.toFixed?.(1) ?? score));
    }
  }
}
