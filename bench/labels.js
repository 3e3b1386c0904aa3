// Labels from English to languages with few resources, and between corpora that have no links.
// With `--unbalanced test` or `--unbalanced tuning`: macro-F1 and micro-F1 where some labels are rare.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { readDictionary, train } from "../lib/index.js";
import { computeF1Scores } from "../lib/tasks/classification/scores.js";
import { keepSharedNewsLabels, LABEL_TASKS, readDocuments } from "./support/label-tasks.js";
import { measureLabelF1 } from "./support/precision.js";
import { readSplitDictionary } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";

/** The classifier options of each row of the review corpora. */
const REVIEW_ROWS = { default: {}, "no-adapt": { adapt: false }, topics: { features: "topics" } };

/** Sentiment in both directions between English and `lang`, with the dictionary of the InfoCTM benchmark alone. */
async function runReviews(data, print, corpus, lang) {
  const langs = ["en", lang];
  const examples = await Promise.all(langs.map((code) => readDocuments(data, `${corpus}/train`, code)));
  const dictionary = await readDictionary([join(data, `dictionaries/infoctm/en-${lang}.tsv.gz`)]);
  const model = await train(examples.flat(), { dictionary });
  for (const [index, from] of langs.entries()) {
    const to = langs[1 - index];
    const documents = await readDocuments(data, `${corpus}/test`, to);
    for (const [name, options] of Object.entries(REVIEW_ROWS))
      print(`${from} to ${to}, ${name}`, await measureLabelF1(model, examples[index], documents, options));
  }
}

const TASKS = {
  /** The model sees only these 701 linked sentences, and the dictionary. */
  async sib200(data, print) {
    for (const lang of ["ar", "de", "es", "ru", "zh", "am", "ay", "km", "my", "sw"]) {
      const [english, target] = [
        await readDocuments(data, "sib200/train", "en"),
        await readDocuments(data, "sib200/train", lang),
      ];
      const model = await train([...english, ...target], {
        dictionary: await readSplitDictionary(data, [undefined, [lang]]),
      });
      print(`en to ${lang}`, await measureLabelF1(model, english, await readDocuments(data, "sib200/test", lang)));
    }
  },

  /** A dictionary alone, on the four labels that all three languages have. */
  async masakhanews(data, print) {
    for (const lang of ["sw", "am"]) {
      const [english, target] = [
        await readDocuments(data, "masakhanews/dev", "en"),
        await readDocuments(data, "masakhanews/dev", lang),
      ];
      const model = await train([...english, ...target], {
        dictionary: await readSplitDictionary(data, [undefined, [lang]]),
      });
      print(
        `en to ${lang}`,
        await measureLabelF1(
          model,
          keepSharedNewsLabels(english),
          keepSharedNewsLabels(await readDocuments(data, "masakhanews/test", lang)),
        ),
      );
    }
  },

  /** A dictionary alone: by default, and by the topics of K=50 with no adaptation. */
  async ecnews(data, print) {
    const examples = {
      en: await readDocuments(data, "ecnews/train", "en"),
      zh: await readDocuments(data, "ecnews/train", "zh"),
    };
    const dictionary = await readSplitDictionary(data, [undefined, ["zh"]]);
    const rows = {
      default: [{}, {}, [1]],
      topics: [{ topics: 50 }, { features: "topics", adaptTo: [] }, [1, 2, 3]],
    };
    for (const [name, [training, classifying, seeds]] of Object.entries(rows)) {
      const scores = { en: [], zh: [] };
      for (const seed of seeds) {
        const model = await train(Object.values(examples).flat(), { dictionary, seed, ...training });
        for (const [from, to] of [
          ["en", "zh"],
          ["zh", "en"],
        ])
          scores[to].push(
            await measureLabelF1(model, examples[from], await readDocuments(data, "ecnews/test", to), classifying),
          );
      }
      print(`en to zh, ${name}`, mean(scores.zh));
      print(`zh to en, ${name}`, mean(scores.en));
    }
  },

  amazon: (data, print) => runReviews(data, print, "amazon-review", "zh"),
  rakuten: (data, print) => runReviews(data, print, "rakuten-amazon", "ja"),
};

const SEEDS = [1, 2, 3, 4, 5];

/** Prints the mean macro-F1 and micro-F1 of each design. The seed sets both the model and the sample. */
async function runUnbalanced(data, tasks, names) {
  const print = startTable({ corpus: 11, design: 24, "--no-balance": 12, default: 12 });
  for (const name of names.length > 0 ? names : Object.keys(tasks)) {
    const corpus = await tasks[name].read(data);
    const models = [];
    for (const seed of SEEDS) models.push(await train(corpus.training, { dictionary: corpus.dictionary, seed }));
    for (const [designName, design] of Object.entries(tasks[name].designs)) {
      const measureScores = async (balance) => {
        const runs = [];
        for (const [index, model] of models.entries()) {
          const { examples, targets } = design(corpus, SEEDS[index]);
          const results = await (await model.classifier(examples, { adaptTo: targets, balance })).classify(targets);
          runs.push(computeF1Scores(...[targets, results].map((rows) => rows.map(({ labels }) => labels))));
        }
        return ["macroF1", "microF1"].map((key) => (100 * mean(runs.map((run) => run[key]))).toFixed(1)).join(" / ");
      };
      print(name, designName, await measureScores(false), await measureScores(true));
    }
  }
}

export async function run(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { unbalanced: { type: "string" } },
  });
  const [data, ...names] = positionals;
  if (values.unbalanced) return runUnbalanced(data, LABEL_TASKS[values.unbalanced], names);
  const print = startTable({ corpus: 11, task: 18, "micro-F1": 8 });
  for (const name of names.length > 0 ? names : Object.keys(TASKS))
    await TASKS[name](data, (task, score) => print(name, task, score.toFixed(1)));
}
