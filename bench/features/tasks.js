// The tasks of a trained model. The peers are monolingual, so a task that has a peer runs in English.
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { evaluate, loadModel, readCorpus } from "../../lib/index.js";
import { CHROMIUM, launchChromium } from "../support/browser.js";
import { createPythonPeer } from "../support/peers.js";
import { mean } from "../support/table.js";
import { writeTempFile } from "../support/tokens.js";

const readDocuments = async (paths) => Array.fromAsync(await readCorpus(paths));
const formatPercent = (flags) => `${(100 * mean(flags)).toFixed(1)}%`;
const formatFileSize = (path) => `${(statSync(path).size / 1e6).toFixed(1)} MB`;
const writeJsonLines = (documents) =>
  writeTempFile(documents.map((document) => `${JSON.stringify(document)}\n`).join(""), "en.jsonl");

/** Returns a function that passes the next of `documents` to `call`. */
function cycleThrough(documents, call) {
  let callCount = 0;
  return () => call(documents[callCount++ % documents.length]);
}

/** Measures until one frame after the map is drawn, which the page does last. */
async function measureOpenTime(path) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const start = performance.now();
    await page.goto(pathToFileURL(path).href);
    await page.waitForFunction(() => document.querySelector(".map circle") !== null);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    return `opens in ${((performance.now() - start) / 1000).toFixed(1)} s`;
  } finally {
    await browser.close();
  }
}

/** Each task gets a trained workload, and `peer(package, task)` for its English files. */
const TASKS = {
  save: ({ model, path, peer }) => ({
    library: () => model.save(path("copy.ctm")),
    note: () => formatFileSize(path("copy.ctm")),
    peers: [peer("tomotopy", "save")],
  }),
  load: ({ file, peer }) => ({
    library: () => loadModel(file),
    cli: ["topics", file],
    peers: [peer("tomotopy", "load")],
  }),

  async "infer: one"({ model, file, test, peer }) {
    const documents = await readDocuments(test[0]);
    return {
      library: cycleThrough(documents, (document) => model.infer(document)),
      cli: ["infer", file, "--lang", "en", "--text", documents[0].text],
      peers: [peer("tomotopy", "infer_one")],
    };
  },
  "infer: bulk": ({ model, file, test, peer }) => ({
    library: async () => model.infer(await readCorpus(test[0])),
    cli: ["infer", file, test[0], "--json"],
    note: ({ result }) => `${result.length} documents`,
    peers: [peer("tomotopy", "infer")],
  }),

  "search: index": ({ model, file, training, path, peer }) => ({
    library: async () => model.index(await readCorpus(training[0])),
    cli: ["index", file, training[0], "-o", path("index")],
    note: ({ result }) => `${result.size} documents`,
    peers: [peer("scikit-learn", "index")],
  }),
  async "search: one"({ getEnglishIndex, test, peer }) {
    const index = await getEnglishIndex();
    return {
      library: cycleThrough(await readDocuments(test[0]), (query) => index.search(query)),
      peers: [peer("scikit-learn", "search_one")],
    };
  },
  async "search: bulk"({ getEnglishIndex, file, test, path, peer }) {
    const index = await getEnglishIndex();
    await index.save(path("index"));
    return {
      library: async () => index.search(await readCorpus(test[0])),
      cli: ["search", file, "--index", path("index"), "--queries", test[0], "--json"],
      note: ({ result }) => `${result.length} queries`,
      peers: [peer("scikit-learn", "search")],
    };
  },
  async "search: across"({ getEnglishIndex, test }) {
    const index = await getEnglishIndex();
    return {
      library: cycleThrough(await readDocuments(test[1]), (query) => index.search(query)),
      note: () => "one query",
    };
  },
  "links: pair": ({ model, file, test }) => ({
    library: async () => model.pair(await readCorpus(test)),
    cli: ["pair", file, ...test, "--json"],
  }),
  "lexicon: look up": ({ model, file, other }) => ({
    library: () => model.lexicon({ from: "en", to: other, words: "city" }),
    cli: ["lexicon", file, "--from", "en", "--to", other, "city"],
  }),

  /** Trains on the test documents, with a cross-validated cost, and classifies as many others. */
  async classify({ model, file, training, test }) {
    const [examples, all] = [await readDocuments(test[0]), await readDocuments(training[0])];
    const documents = all.filter((_, index) => index % Math.floor(all.length / examples.length) === 0);
    const input = writeJsonLines(documents);
    return {
      library: async () => (await model.classifier(await readCorpus(test[0]))).classify(await readCorpus(input)),
      cli: ["classify", file, "--train", test[0], "--predict", input, "--no-adapt", "--json"],
      note: ({ result }) =>
        `${formatPercent(result.map(({ labels }, index) => labels[0] === documents[index].labels[0]))} correct`,
      peers: [createPythonPeer("scikit-learn", "classify", test[0], input)],
    };
  },

  "evaluate: coherence": ({ model, file, training, peer }) => ({
    library: async () => evaluate(model, { reference: await readCorpus(training[0]) }),
    cli: ["evaluate", file, "--reference", training[0], "--json"],
    peers: [
      peer(
        "gensim",
        "coherence",
        writeJsonLines(model.topics({ top: 20 }).map(({ words }) => words.en.map(({ word }) => word))),
      ),
    ],
  }),
  "evaluate: held out": ({ model, file, test }) => ({
    library: async () => evaluate(model, { test: await readCorpus(test) }),
    cli: ["evaluate", file, "--test", ...test, "--json"],
  }),

  "report: topics": ({ model, file, path, peer }) => ({
    library: () => model.report(path("report.html")),
    cli: ["report", file, "-o", path("report.html")],
    peers: [peer("pyLDAvis", "report")],
  }),
  "report: documents": ({ model, file, training, test, path }) => ({
    library: async () => model.report(path("report.html"), { documents: await readCorpus([...training, ...test]) }),
    cli: ["report", file, ...training, ...test, "-o", path("report.html")],
    note: async () =>
      `${formatFileSize(path("report.html"))}${CHROMIUM ? `, ${await measureOpenTime(path("report.html"))}` : ""}`,
  }),
  "export: words": ({ model, file, path }) => ({
    library: () => model.export(path("words.csv")),
    cli: ["export", file, "-o", path("words.csv")],
  }),
  "export: documents": ({ model, file, test, path }) => ({
    library: async () => model.export(path("documents.parquet"), { documents: await readCorpus(test) }),
    cli: ["export", file, ...test, "-o", path("documents.parquet")],
  }),
};

export function* listTaskCases(corpora) {
  for (const { name, other, settings, path, trained } of Object.values(corpora)) {
    let index;
    for (const [feature, task] of Object.entries(TASKS)) {
      const prepare = async () => {
        const trainedWorkload = await trained();
        const [training, test] = [trainedWorkload.training[0], trainedWorkload.test[0]];
        const peer = (name, task, ...extraArguments) =>
          createPythonPeer(name, task, training, test, settings.topics, ...extraArguments);
        const getEnglishIndex = async () => (index ??= await trainedWorkload.model.index(await readCorpus(training)));
        return task({ ...trainedWorkload, other, path, peer, getEnglishIndex });
      };
      yield [feature, name, prepare];
    }
  }
}
