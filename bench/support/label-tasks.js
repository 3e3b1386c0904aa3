// Classification tasks with unbalanced labels. Settings are chosen on `tuning`, never on `test`.
import { join } from "node:path";
import { readCorpus } from "../../lib/index.js";
import { md5, readSplit, readSplitDictionary, SPLITS } from "./splits.js";

export async function readDocuments(data, directory, lang) {
  return Array.fromAsync(await readCorpus(join(data, directory, `${lang}.jsonl.gz`)));
}

export function keepSharedNewsLabels(documents) {
  return documents.filter(({ labels }) => ["business", "health", "politics", "sports"].includes(labels[0]));
}

function shuffle(documents, seed) {
  const keyed = documents.map((document, index) => [md5(`${seed} ${index}`), document]);
  return keyed.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, document]) => document);
}

// A corpus has the `training` documents and `dictionary` of a model, English `examples`, and `targets` to classify.

async function readLinkedCorpus(data, split) {
  const { training, test } = await readSplit(data, split);
  return {
    training: training.flat(),
    examples: training.map(([source]) => source),
    targets: test.map(([, target]) => target),
  };
}

async function readNewsCorpus(data, lang) {
  const [english, other] = await Promise.all(["en", lang].map((code) => readDocuments(data, "masakhanews/dev", code)));
  return {
    training: [...english, ...other],
    dictionary: await readSplitDictionary(data, [undefined, [lang]]),
    examples: keepSharedNewsLabels(english),
    targets: keepSharedNewsLabels(await readDocuments(data, "masakhanews/test", lang)),
  };
}

async function readSentenceCorpus(data, lang) {
  const [english, other] = await Promise.all(["en", lang].map((code) => readDocuments(data, "sib200/train", code)));
  return {
    training: [...english, ...other],
    dictionary: await readSplitDictionary(data, [undefined, [lang]]),
    examples: english,
    targets: [...(await readDocuments(data, "sib200/dev", lang)), ...(await readDocuments(data, "sib200/test", lang))],
  };
}

/** The posts have no language, so this keeps those that are identified as English or Spanish. */
async function readCrisisCorpus(data) {
  const documents = await Array.fromAsync(await readCorpus(join(data, "crisislex/posts.jsonl.gz")));
  const posts = documents.filter(({ labels }) => labels).map(({ text, labels, lang }) => ({ text, labels, lang }));
  const selectPosts = (code) => shuffle(posts, 0).filter(({ lang }) => lang === code);
  const [examples, targets] = [selectPosts("en").slice(0, 3000), selectPosts("es")];
  const dictionary = await readSplitDictionary(data, [undefined, ["es"]]);
  return { training: [...examples, ...targets], dictionary, examples, targets };
}

// A design maps a corpus and a seed to the `examples` and `targets` of one run.

function relabel(selectLabels) {
  const convert = (documents) =>
    documents.map((item) => ({ ...item, labels: selectLabels(item.labels) })).filter(({ labels }) => labels.length > 0);
  return ({ examples, targets }) => ({ examples: convert(examples), targets: convert(targets) });
}
const keepFirstLabel = relabel((labels) => labels.slice(0, 1));
const keepOtherLabels = relabel((labels) => labels.slice(1));

/**
 * Samples `exampleCounts[i]` examples of the i-th label, and targets in the proportions `targetRatios`, or all targets
 * with those labels. The seed orders the labels that have enough examples.
 */
function subsample(exampleCounts, targetRatios) {
  return (corpus, seed) => {
    const [examples, targets] = Object.values(keepFirstLabel(corpus)).map((documents) =>
      Map.groupBy(shuffle(documents, seed), ({ labels }) => labels[0]),
    );
    const candidates = shuffle([...examples.keys()].sort(), seed).filter((label) => targets.get(label)?.length >= 15);
    const labels = exampleCounts.map((count) => {
      const index = candidates.findIndex((label) => examples.get(label).length >= count);
      if (index < 0) throw new Error(`No remaining label has ${count} examples.`);
      return candidates.splice(index, 1)[0];
    });
    const scale = Math.min(...labels.map((label, index) => targets.get(label).length / (targetRatios?.[index] ?? 1)));
    return {
      examples: labels.flatMap((label, index) => examples.get(label).slice(0, exampleCounts[index])),
      targets: labels.flatMap((label, index) =>
        targets.get(label).slice(0, targetRatios && Math.round(scale * targetRatios[index])),
      ),
    };
  };
}

/** Gives every document of `design` a second label, so that each of its labels is a separate decision. */
function addSharedLabel(design) {
  return (corpus, seed) => relabel((labels) => ["any", ...labels])(design(corpus, seed));
}

const SUBSAMPLED_DESIGNS = {
  "15:1, targets 1:1": subsample([15, 1], [1, 1]),
  "60:3, targets 1:1": subsample([60, 3], [1, 1]),
  "60:3, targets 10:1": subsample([60, 3], [10, 1]),
  "15:1, multi-label": addSharedLabel(subsample([15, 1], [1, 1])),
  "60:3, multi-label": addSharedLabel(subsample([60, 3], [1, 1])),
  "40:40:1, targets 20:20:1": subsample([40, 40, 1], [20, 20, 1]),
  "60:20:5": subsample([60, 20, 5]),
  "30:30:30": subsample([30, 30, 30]),
  "30:30:30, targets 8:1:1": subsample([30, 30, 30], [8, 1, 1]),
};

function createTasks(split, newsLang, sentenceLang) {
  const designs = { natural: keepFirstLabel, ...SUBSAMPLED_DESIGNS };
  const linkedDesigns = { natural: keepFirstLabel, "multi-label": keepOtherLabels };
  return {
    unesco: {
      read: (data) => readLinkedCorpus(data, split.unesco),
      designs: { ...linkedDesigns, "100:5, targets 1:1": subsample([100, 5], [1, 1]) },
    },
    debian: { read: (data) => readLinkedCorpus(data, split.debian), designs: { ...linkedDesigns, ...designs } },
    masakhanews: { read: (data) => readNewsCorpus(data, newsLang), designs },
    sib200: { read: (data) => readSentenceCorpus(data, sentenceLang), designs },
  };
}

export const LABEL_TASKS = {
  tuning: {
    ...createTasks(SPLITS.tuning, "am", "de"),
    libre: { read: (data) => readLinkedCorpus(data, SPLITS.tuning.libre), designs: { natural: keepFirstLabel } },
  },
  test: {
    ...createTasks(SPLITS.test, "sw", "zh"),
    crisislex: { read: readCrisisCorpus, designs: { natural: keepFirstLabel, ...SUBSAMPLED_DESIGNS } },
  },
};
