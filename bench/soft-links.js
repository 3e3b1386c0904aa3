// How soft links scale, and the recall of pruned search.

import { join } from "node:path";
import seedrandom from "seedrandom";
import { getRowEntries } from "../lib/core/math/sparse.js";
import { sum } from "../lib/core/math/statistics.js";
import { readCorpus, readDictionary } from "../lib/index.js";
import { encodeCorpus } from "../lib/training/encoded-corpus.js";
import { buildSamplerInput } from "../lib/training/gibbs/sampler-input.js";
import { resolveSettings } from "../lib/training/options.js";
import { planTraining } from "../lib/training/plan.js";
import { findBestMatches } from "../lib/training/supervision/soft-links.js";
import { createCosineMatcherInput } from "../lib/training/supervision/word-pairs.js";
import { mean, startTable } from "./support/table.js";

/** Yields `documents`, then synthetic ones that join halves of two documents with the same label. */
function* augmentDocuments(documents, multiple) {
  const random = seedrandom("splice");
  const groups = new Map();
  for (const document of documents) {
    const key = `${document.lang} ${document.labels}`;
    groups.getOrInsert(key, []).push(document);
    yield document;
  }
  const sampleHalf = (group) => group[Math.floor(random() * group.length)].tokens.filter(() => random() < 0.5);
  for (const group of groups.values()) {
    for (let documentCount = group.length; documentCount < multiple * group.length; documentCount++)
      yield { lang: group[0].lang, tokens: [...sampleHalf(group), ...sampleHalf(group)] };
  }
}

export async function run([data]) {
  const documents = [];
  for await (const { lang, labels, text } of await readCorpus(join(data, "ecnews/train")))
    documents.push({ lang, labels, tokens: text.split(" ") });
  const settings = resolveSettings({
    method: "softlink",
    learnLinks: false,
    learnLexicon: false,
    dictionary: await readDictionary(join(data, "dictionaries/en-zh.tsv.gz")),
  });
  const print = startTable({
    documents: 9,
    seconds: 7,
    "peak MB": 7,
    "best match found": 16,
    "share of top-20 score": 21,
  });
  for (const multiple of [1, 10]) {
    const corpus = await encodeCorpus(augmentDocuments(documents, multiple), settings);
    const { languages, languagePairs } = await planTraining(corpus, settings);
    const start = performance.now();
    await buildSamplerInput(languages, languagePairs, "softlink", settings);
    const [seconds, megabytes] = [(performance.now() - start) / 1000, process.resourceUsage().maxRSS / 1024];

    const collections = createCosineMatcherInput(languagePairs[0], ...languages);
    const sample = Array.from({ length: 1000 }, (_, index) => 37 * multiple * index);
    const search = async (exact) => {
      const [scores] = await findBestMatches(
        collections,
        (languageIndex, document) => languageIndex === 0 && document % (37 * multiple) === 0,
        settings,
        exact,
      );
      return sample.map((document) => getRowEntries(scores, document).map(([, score]) => score));
    };
    const [pruned, exact] = [await search(false), await search(true)];
    const bestMatchRecall = mean(
      pruned.map((scores, index) => Math.max(0, ...scores) >= Math.max(0, ...exact[index]) - 1e-6),
    );
    const scoreRatio = mean(pruned.map(sum)) / mean(exact.map(sum));
    print(
      documents.length * multiple,
      seconds.toFixed(1),
      megabytes.toFixed(0),
      `${(100 * bestMatchRecall).toFixed(1)}%`,
      `${(100 * scoreRatio).toFixed(1)}%`,
    );
  }
}
