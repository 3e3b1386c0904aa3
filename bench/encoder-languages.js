// Many languages in one model from an encoder: DATA [NAME...]. It prints topics to read, and the cost of more languages.
import { join } from "node:path";
import { listPairs } from "../lib/core/math/groups.js";
import { readCorpus, train } from "../lib/index.js";
import { generatePlantedCorpus } from "./support/planted-corpora.js";
import { createPlantedEncoder } from "./support/planted-encoder.js";
import { measureTopicPrecision } from "./support/precision.js";
import { readTuples } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";

const UNESCO_LANGUAGES = ["en", "fr", "es", "ar", "ru", "zh"];
const UNESCO_TEST_COUNT = 100;
const NATIVE_PATHS = {
  crisislex: "crisislex/posts.jsonl.gz",
  speeches: "parlspeech-immigration",
  masakhanews: "masakhanews/test",
};
const DOCUMENTS_PER_LANGUAGE = 500;
const LANGUAGE_COUNTS = [6, 12, 24, 48];

async function trainAndPrint(name, documents) {
  const model = await train(documents, { encoder: true, links: "none" });
  const { encoder, aligned, unverified } = model.summary;
  const topics = model.topics({ top: 5 });
  const markedCount = topics.filter(({ mark }) => mark).length;
  console.log(`\n${name}: ${encoder.name}; aligned ${aligned.join(" | ")}; ${unverified.length} pairs unverified`);
  console.log(`${markedCount} of ${topics.length} topics are marked`);
  for (const { topic, mark = "", words } of topics) {
    const lists = Object.values(words).map((list) => list.map(({ word }) => word).join(", "));
    console.log(`${topic} ${mark}\t${lists.join(" | ")}`);
  }
  return model;
}

/** Each site is trained on in one language only. */
async function runUnesco(data) {
  const tuples = await readTuples(UNESCO_LANGUAGES.map((lang) => join(data, "unesco-heritage", `${lang}.jsonl.gz`)));
  const documents = tuples.slice(UNESCO_TEST_COUNT).map((tuple, index) => tuple[index % tuple.length]);
  const model = await trainAndPrint("unesco", documents);
  const precisions = await Array.fromAsync(listPairs([...UNESCO_LANGUAGES.keys()]), ([first, second]) =>
    measureTopicPrecision(
      model,
      tuples.slice(0, UNESCO_TEST_COUNT).map((tuple) => [tuple[first], tuple[second]]),
    ),
  );
  console.log(`P@1 among ${UNESCO_TEST_COUNT} held-out sites, mean over all pairs: ${mean(precisions).toFixed(1)}`);
}

/** The encoder is planted, so the time is that of everything except embedding, which is linear by construction. */
async function runScaling() {
  const print = startTable({ languages: 9, seconds: 7, "seconds a language": 18 });
  for (const languageCount of LANGUAGE_COUNTS) {
    const documentCount = DOCUMENTS_PER_LANGUAGE * languageCount;
    const corpus = generatePlantedCorpus({ topicCount: 20, supervision: "monolingual", seed: 1, documentCount });
    const documents = corpus.documents.map(({ tokens }, index) => {
      const lang = `lang${10 + (index % languageCount)}`;
      return { lang, tokens: tokens.map((token) => token.replace("en", lang)) };
    });
    const startTime = performance.now();
    await train(documents, { encoder: createPlantedEncoder(), iterations: 100 });
    const seconds = (performance.now() - startTime) / 1000;
    print(languageCount, seconds.toFixed(1), (seconds / languageCount).toFixed(2));
  }
}

export async function run([data, ...names]) {
  const isSelected = (name) => names.length === 0 || names.includes(name);
  if (isSelected("unesco")) await runUnesco(data);
  for (const [name, path] of Object.entries(NATIVE_PATHS)) {
    if (isSelected(name)) await trainAndPrint(name, await readCorpus(join(data, path)));
  }
  if (isSelected("scaling")) await runScaling();
}
