// From raw files to a saved model, and the steps on the way. `sampling` and `variational` time the loops alone.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { getExecutionContext, loadBinding } from "../../lib/core/binding.js";
import { toRaggedArray } from "../../lib/core/math/sparse.js";
import { findMax } from "../../lib/core/math/statistics.js";
import { check, readCorpus, readDictionary } from "../../lib/index.js";
import { createPythonPeer, findMalletCommand } from "../support/peers.js";
import { readTuples } from "../support/splits.js";
import { encodeTuples, writeTokens } from "../support/tokens.js";
import { createPaperWorkload } from "./workloads.js";

const METHODS = ["lda", "doclink", "cbilda", "softlink", "voclink", "blsa"];

const WORD = /\p{L}{2,}/gu;

/** Returns the words that our preset drops, so that both sample about as many tokens. */
function findCommonestWords(lines, size) {
  const counts = new Map();
  for (const word of lines.join("").toLowerCase().match(WORD)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, size);
}

/** MALLET's commands for the paper's settings. It links documents by their order, so it gets the linked ones only. */
async function createMalletPeer({ files, path }, java = findMalletCommand()) {
  if (!java) return undefined;
  const tuples = await readTuples((await files()).training);
  const imports = [0, 1].map((languageIndex) => {
    const lines = tuples.map(
      (tuple) => `${tuple[languageIndex].id} x ${tuple[languageIndex].text.replace(/\s+/g, " ")}\n`,
    );
    writeFileSync(path(`${languageIndex}.txt`), lines.join(""));
    writeFileSync(path(`${languageIndex}.stop`), findCommonestWords(lines, 100).join("\n"));
    const drop = ["--stoplist-file", path(`${languageIndex}.stop`), "--token-regex", WORD.source, "--keep-sequence"];
    return [
      "cc.mallet.classify.tui.Csv2Vectors",
      "--input",
      path(`${languageIndex}.txt`),
      "--output",
      path(`${languageIndex}.mallet`),
      ...drop,
    ];
  });
  const inputs = ["--language-inputs", path("0.mallet"), path("1.mallet")];
  const settings = "--num-topics 20 --alpha 2 --beta 0.01 --num-iterations 1000 --optimize-interval 0".split(" ");
  const fit = [
    "cc.mallet.topics.PolylingualTopicModel",
    ...inputs,
    ...settings,
    "--inferencer-filename",
    path("inferencer"),
  ];
  return { name: "MALLET", command: [...imports, fit].flatMap((step) => [...java, ...step, "&&"]).slice(0, -1) };
}

/** IBM Model 1 in both directions, on the same aligned sentences as word ids. */
async function createLexiconCase(data) {
  const pairs = await readTuples(["en", "sw"].map((lang) => join(data, `bible/${lang}.jsonl.gz`)));
  const verses = pairs.flatMap((pair) => {
    const [first, second] = pair.map(({ text }) => text.split("\n"));
    if (first.length !== second.length) return [];
    return first.map((text, verse) => [
      { lang: "en", text },
      { lang: "sw", text: second[verse] },
    ]);
  });
  const tuples = (await encodeTuples(verses)).filter((tuple) => tuple.every(({ length }) => length > 0));
  const [first, second] = [0, 1].map((languageIndex) => toRaggedArray(tuples.map((tuple) => tuple[languageIndex])));
  const termCounts = [first, second].map(({ values }) => {
    const count = 1 + findMax(values);
    return { vocabulary: count, corpus: count, total: count };
  });
  const idLinks = Uint32Array.from({ length: 2 * tuples.length }, (_, index) => index >> 1);
  const input = { first, second, wordPairs: { termCounts }, idLinks, minesLinks: false, budget: 2 ** 31 };
  const { CancellationToken, induceLexicon } = loadBinding();
  return {
    library: () => induceLexicon(input, new CancellationToken(), getExecutionContext()),
    note: () => `${tuples.length} verses`,
    peers: [createPythonPeer("eflomal", "align", writeTokens(tuples))],
  };
}

/** Times everything before sampling: preprocessing, link validation, lexicon induction and link mining. */
async function createCheckCase({ files, settings }, data) {
  const { training } = await files();
  const file = settings.dictionary && join(data, "dictionaries", settings.dictionary);
  return {
    library: async () => check(await readCorpus(training), { dictionary: file && (await readDictionary(file)) }),
    cli: ["check", ...training, ...(file ? ["--dictionary", file] : [])],
  };
}

export function* listTrainingCases(corpora, data) {
  const { small, short } = corpora;
  for (const corpus of [small, short]) yield ["links: check", corpus.name, () => createCheckCase(corpus, data)];
  yield ["lexicon: learn", "bible", () => createLexiconCase(data)];
  for (const corpus of Object.values(corpora)) yield ["train", corpus.name, corpus.getDefaultCase];
  yield ["train: no lexicon", "small", () => small.createTrainCase({ ...small.settings, learnLexicon: false })];
  for (const method of METHODS) {
    yield [`train: ${method}`, "small", () => small.createTrainCase({ method, topics: small.settings.topics })];
  }
  for (const corpus of [small, createPaperWorkload(data)]) {
    const createCaseWithMallet = async () => ({
      ...(await corpus.createTrainCase({ preset: "hao-paul" })),
      peers: [await createMalletPeer(corpus)],
    });
    yield ["train: hao-paul", corpus.name, createCaseWithMallet];
  }
}
