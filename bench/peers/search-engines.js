// node search-engines.js TASK NAME: indexes the task's documents, and runs its queries one at a time.
// All get the same stop words, match any word of a query, and return the first 10 matches and a total. For typed queries,
// all allow one edit in each word, and complete the last word. Only crosstopic stems, infers topics and explains matches.
import { readFileSync } from "node:fs";

/** Other queries run for this long first, so that the code is compiled as in a server. */
const WARM_UP_MS = 500;
const { modelPath, stopwords, documents, queries, warmUpQueries } = JSON.parse(readFileSync(process.argv[2], "utf8"));

async function loadCrosstopic(threads) {
  const model = await (await import("../../lib/index.js")).loadModel(modelPath);
  // Like the import of a library, the first use of the model is not timed.
  await model.index(documents.slice(0, 1), { threads });
  return async () => {
    const index = await model.index(documents, { threads });
    return async (text, isTyped) => {
      const options = { prefix: isTyped, typos: isTyped, threads };
      return (await index.search({ lang: "en", text }, options)).matches;
    };
  };
}

/** Each loads its library, and resolves to a function that builds the index and returns the search function. */
const LOADERS = {
  crosstopic: () => loadCrosstopic(),
  "crosstopic-1-thread": () => loadCrosstopic(1),

  async minisearch() {
    const { default: MiniSearch } = await import("minisearch");
    const stopwordSet = new Set(stopwords);
    const processTerm = (term) => {
      const lowerCaseTerm = term.toLowerCase();
      return stopwordSet.has(lowerCaseTerm) ? null : lowerCaseTerm;
    };
    const typedOptions = { fuzzy: 1, prefix: (_, index, terms) => index === terms.length - 1 };
    return () => {
      const index = new MiniSearch({ fields: ["text"], processTerm });
      index.addAll(documents);
      return (text, isTyped) => index.search(text, isTyped ? typedOptions : {}).slice(0, 10);
    };
  },

  /** Orama completes every word, also in exact queries: its option `exact` requires all words, and scans their texts. */
  async orama() {
    const { create, insertMultiple, search } = await import("@orama/orama");
    return () => {
      const components = { tokenizer: { stopWords: stopwords } };
      const index = create({ schema: { text: "string" }, sort: { enabled: false }, components });
      insertMultiple(index, documents);
      return (term, isTyped) => search(index, { term, tolerance: isTyped ? 1 : 0, limit: 10 }).hits;
    };
  },
};

async function measureTime(work) {
  const [start, startUsage] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(startUsage);
  return { wallMs: performance.now() - start, cpuMs: (user + system) / 1000 };
}

const buildIndex = await LOADERS[process.argv[3]]();
let search;
const results = {};
// The first query of each kind counts as indexing, because an index may leave work to it.
results.index = await measureTime(async () => {
  search = await buildIndex();
  await search(warmUpQueries.exact[0].text, false);
  await search(warmUpQueries.typed[0].text, true);
});
for (const [kind, list] of Object.entries(queries)) {
  const isTyped = kind === "typed";
  for (let count = 0, end = performance.now() + WARM_UP_MS; performance.now() < end; count++) {
    await search(warmUpQueries[kind][count % warmUpQueries[kind].length].text, isTyped);
  }
  let foundCount = 0;
  const time = await measureTime(async () => {
    for (const { id, text } of list) if ((await search(text, isTyped)).some((match) => match.id === id)) foundCount++;
  });
  results[kind] = { ...time, foundCount };
}
console.log(JSON.stringify(results));
