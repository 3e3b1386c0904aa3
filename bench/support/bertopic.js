// Runs BERTopic on unlinked splits, with a cache on disk, and scores its topics as crosstopic's are scored.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { TopicModel } from "../../lib/api/model.js";
import { getRow } from "../../lib/core/math/sparse.js";
import { sum } from "../../lib/core/math/statistics.js";
import { encodeSubsets } from "../../lib/evaluation/encoded-subset.js";
import { tokenizeSubsets } from "../../lib/evaluation/subset.js";
import { train } from "../../lib/index.js";
import { PEER_DIRECTORY, PYTHON } from "./peers.js";
import { md5 } from "./splits.js";
import { mean } from "./table.js";
import { writeTempFile } from "./tokens.js";
import { measureCnpmi, TOP_WORD_COUNT } from "./unlinked-splits.js";

const OUTLIER_TOPIC = -1;

/** Returns the input of peers/bertopic_quality.py for `split`. A run's path contains a hash of the job's input. */
function createJob(split, { cacheDirectory, topicCount, runs }) {
  const { name, encoder, documents, testPairs, examples, testDocuments } = split;
  const toRecords = (part) => part.map(({ lang, text, labels }) => ({ lang, text, label: labels?.[0] }));
  const parts = {
    training: toRecords(documents),
    ...(testPairs && {
      sources: toRecords(testPairs.map(([source]) => source)),
      targets: toRecords(testPairs.map(([, target]) => target)),
    }),
    ...(examples.length > 0 && { examples: toRecords(examples), test: toRecords(testDocuments) }),
  };
  const job = { name, encoder, topicCount, parts };
  const prefix = join(cacheDirectory, `${name}-${md5(JSON.stringify(job))}`);
  const addPath = (run) => ({ ...run, path: `${prefix}-${run.isTuned ? "tuned" : "default"}-${run.seed}.json` });
  return { ...job, runs: runs.map(addPath) };
}

/**
 * Fits BERTopic on each of `splits` for each of `options.runs`, `{ isTuned, seed }`, in one Python process. A run whose
 * result is in `options.cacheDirectory` is skipped: delete the directory's JSON files after changing the peer.
 */
export function fitBertopic(splits, options) {
  const jobs = splits
    .map((split) => createJob(split, options))
    .map((job) => ({ ...job, runs: job.runs.filter(({ path }) => !existsSync(path)) }))
    .filter(({ runs }) => runs.length > 0);
  if (jobs.length === 0) return;
  mkdirSync(options.cacheDirectory, { recursive: true });
  const paths = [writeTempFile(JSON.stringify(jobs)), join(options.cacheDirectory, "embeddings.sqlite")];
  execFileSync(PYTHON, [join(PEER_DIRECTORY, "bertopic_quality.py"), ...paths], { stdio: "inherit" });
}

/** Returns the training documents of each language, encoded in crosstopic's default vocabulary without phrases. */
async function encodeTrainingDocuments({ documents }) {
  const model = await train(documents, { method: "lda", links: "none", phrases: false, iterations: 1 });
  return encodeSubsets(TopicModel.getData(model).languages, await tokenizeSubsets(documents, { links: "none" }), {});
}

/**
 * Returns the top word ids of each topic in one language, by the formula of BERTopic's `ClassTfidfTransformer`:
 * `tf * ln(1 + A / f)`, where `A` is the mean token count of a class and `f` is the word's count in all classes. As in
 * BERTopic, the outliers are a class. A topic with no document in the language has no words, and so a CNPMI of 0.
 */
function rankWords({ documents, wordIds }, topicById, topicCount) {
  const [countsByTopic, totalCounts] = [new Map(), new Map()];
  for (const [index, { id }] of documents.entries()) {
    const topicCounts = countsByTopic.getOrInsert(topicById.get(id), new Map());
    for (const word of getRow(wordIds, index)) {
      for (const counts of [topicCounts, totalCounts]) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
  }
  const meanTokenCount = Math.floor(sum([...totalCounts.values()]) / countsByTopic.size);
  return Array.from({ length: topicCount }, (_, topic) =>
    [...(countsByTopic.get(topic) ?? [])]
      .map(([word, count]) => ({ word, score: count * Math.log1p(meanTokenCount / totalCounts.get(word)) }))
      .sort((a, b) => b.score - a.score || a.word - b.word)
      .slice(0, TOP_WORD_COUNT)
      .map(({ word }) => word),
  );
}

/**
 * Returns the scores of each of `options.runs`, which `fitBertopic` must have fitted: those of `scoreModel`, `outliers`
 * in percent of the training documents, and `topics`, the number of topics found.
 */
export async function scoreBertopic(split, options) {
  const subsets = await encodeTrainingDocuments(split);
  const scoreRun = async ({ path }) => {
    const { assignments, retrieval, transfer } = JSON.parse(readFileSync(path, "utf8"));
    const topicById = new Map(split.documents.map(({ id }, index) => [id, assignments[index]]));
    const topics = Math.max(...assignments) + 1;
    const languages = subsets.map((subset) => ({ ...subset.language, topWords: rankWords(subset, topicById, topics) }));
    const outliers = 100 * mean(assignments.map((topic) => topic === OUTLIER_TOPIC));
    return { cnpmi: await measureCnpmi(languages, split), retrieval, transfer, outliers, topics };
  };
  return Promise.all(createJob(split, options).runs.map(scoreRun));
}
