// DATA [test|tuning] [PART] [CACHE_DIRECTORY]: short queries beside BM25 and MiniLM, and whole-document queries.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel, train } from "../lib/index.js";
import { PEER_DIRECTORY, PYTHON, runMeasurement } from "./support/peers.js";
import { measureSearchPrecision } from "./support/precision.js";
import { measureReciprocalRank, QUERY_KINDS, splitWords } from "./support/short-queries.js";
import { md5, readSplit, SPLITS } from "./support/splits.js";
import { mean, startTable } from "./support/table.js";
import { createTempDirectory, writeTempFile } from "./support/tokens.js";

const SWEEP_COUNT = 100;
/** Crosslingual queries search this many documents, because the encoder is slow. */
const CROSSLINGUAL_DOCUMENT_COUNT = 300;

/** Returns a task for each of `kinds` and each of `directions`, which are indices of a source and a target. */
function createTasks(pairs, kinds, directions) {
  return kinds.flatMap((kind) =>
    directions.map((direction) => {
      const [sources, documents] = direction.map((language) => pairs.map((pair) => pair[language]));
      return { kind, lang: sources[0].lang, queries: QUERY_KINDS[kind](sources), documents };
    }),
  );
}

/** Returns MRR@10 of each task, with the query's language given or omitted. */
async function measureTasks(model, tasks, isLanguageGiven) {
  const scores = [];
  for (const { lang, queries, documents } of tasks) {
    const [index, ids] = [await model.index(documents), documents.map(({ id }) => id)];
    scores.push(await measureReciprocalRank(index, queries, ids, isLanguageGiven ? lang : undefined));
  }
  return scores;
}

/** Returns MRR@10 of each task for a method of peers/short_queries.py. `convert` prepares a text for it. */
function measurePeer(method, tasks, convert, cacheDirectory) {
  const input = JSON.stringify(
    tasks.map(({ lang, queries, documents }) => ({
      lang,
      queries: queries.map((text) => convert({ lang, text })),
      documents: documents.map(convert),
    })),
  );
  const path = join(cacheDirectory, `${method}-${md5(input)}.json`);
  if (!existsSync(path)) {
    const scores = runMeasurement(PYTHON, join(PEER_DIRECTORY, "short_queries.py"), method, writeTempFile(input));
    writeFileSync(path, JSON.stringify(scores));
  }
  return JSON.parse(readFileSync(path, "utf8"));
}

/** Each part returns the rows of one corpus, as a label and the scores by column. */
const PARTS = {
  async monolingual(model, pairs, cacheDirectory) {
    const tasks = createTasks(pairs, Object.keys(QUERY_KINDS), [
      [0, 0],
      [1, 1],
    ]);
    return averageByKind(tasks, {
      BM25: measurePeer("bm25", tasks, splitWords, cacheDirectory),
      "stemmed BM25": measurePeer("stemmed", tasks, splitWords, cacheDirectory),
      crosstopic: await measureTasks(model, tasks, true),
      "no language": await measureTasks(model, tasks, false),
    });
  },

  async crosslingual(model, pairs, cacheDirectory) {
    const tasks = createTasks(
      pairs.slice(0, CROSSLINGUAL_DOCUMENT_COUNT),
      ["title", "three words"],
      [
        [0, 1],
        [1, 0],
      ],
    );
    return averageByKind(tasks, {
      MiniLM: measurePeer("minilm", tasks, ({ text }) => text, cacheDirectory),
      crosstopic: await measureTasks(model, tasks, true),
      "no language": await measureTasks(model, tasks, false),
    });
  },

  async documents(model, pairs) {
    return [{ kind: "document", scores: { "precision at 1": (await measureSearchPrecision(model, pairs)) / 100 } }];
  },
};

/** Returns a row for each kind of query. Each of `columns` has a score for each task. */
function averageByKind(tasks, columns) {
  return [...new Set(tasks.map(({ kind }) => kind))].map((kind) => {
    const average = (scores) => mean(scores.filter((_, task) => tasks[task].kind === kind));
    return { kind, scores: Object.fromEntries(Object.entries(columns).map(([name, all]) => [name, average(all)])) };
  });
}

export async function run([data, splitName = "test", part, cacheDirectory = createTempDirectory()]) {
  for (const partName of part ? part.split(",") : Object.keys(PARTS)) {
    const rows = [];
    for (const [corpus, split] of Object.entries(SPLITS[splitName])) {
      const { training, test } = await readSplit(data, split);
      const path = join(cacheDirectory, `${splitName}-${corpus}.ctm`);
      if (!existsSync(path)) await (await train(training.flat(), { iterations: SWEEP_COUNT })).save(path);
      const corpusRows = await PARTS[partName](await loadModel(path), test, cacheDirectory);
      rows.push(...corpusRows.map((row) => ({ corpus, ...row })));
    }
    const columns = Object.keys(rows[0].scores);
    const print = startTable({ [partName]: 12, query: 12, ...Object.fromEntries(columns.map((name) => [name, 14])) });
    for (const { corpus, kind, scores } of rows) print(corpus, kind, ...columns.map((name) => scores[name].toFixed(3)));
    print("mean", "", ...columns.map((name) => mean(rows.map(({ scores }) => scores[name])).toFixed(3)));
    console.log();
  }
}
