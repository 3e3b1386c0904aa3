// Topic marks after the dictionary entries of one topic are replaced by another's, at K=20 over five seeds:
// DATA [tuning|test] [NAME...]

import { TopicModel } from "../lib/api/model.js";
import { createVocabulary, getExecutionContext } from "../lib/core/binding.js";
import { getRow } from "../lib/core/math/sparse.js";
import { getLanguageData } from "../lib/model/data.js";
import { listTopics } from "../lib/tasks/analysis/topics.js";
import { resolveSettings } from "../lib/training/options.js";
import { fitModel } from "../lib/training/train.js";
import { measureTopics } from "./alignment.js";
import { listDictionaryCorpora } from "./support/supervision.js";
import { startTable } from "./support/table.js";

const SEEDS = [1, 2, 3, 4, 5];

function trainModel(documents, dictionary, seed) {
  const options = { topics: 20, links: "none", checkLanguage: false, dictionary, seed };
  return fitModel(documents, resolveSettings(options), options);
}

/** Returns, for each topic, the dictionary entries of each English word that is mostly in it, by descending count. */
async function groupEntriesByTopic(model, { pairs }) {
  const { rules, words, counts } = getLanguageData(model, "en");
  const { documents } = await createVocabulary(rules, words).encode(
    pairs.map(([word]) => word),
    getExecutionContext(),
  );
  const entriesByWord = Map.groupBy(pairs, (_, entry) => getRow(documents, entry).join());
  const topics = model.alpha.map(() => []);
  for (const word of words.keys()) {
    const values = [...counts.values.subarray(counts.offsets[word], counts.offsets[word + 1])];
    const index = values.findIndex((value) => 2 * value > values.reduce((a, b) => a + b));
    if (index < 0 || !entriesByWord.has(`${word}`)) continue;
    topics[counts.columns[counts.offsets[word] + index]].push(entriesByWord.get(`${word}`));
  }
  return topics;
}

/** Gives each word of `targets` the translations of the word of `sources` that has the same rank. */
function replaceTranslations(targets, sources) {
  return targets.flatMap(([[word]], rank) =>
    sources[rank % sources.length].map(([, translation]) => [word, translation]),
  );
}

function listEnglishWords(model) {
  return listTopics(model, { top: 20 }).map(({ words }) => new Set(words.en.map(({ word }) => word)));
}

export async function run([data, part = "test", ...names]) {
  const columns = {
    corpus: 7,
    exchange: 8,
    "changed topics marked": 21,
    "of those misaligned": 19,
    "others marked": 13,
  };
  const print = startTable(columns);
  const isSelected = (name) => (names.length > 0 ? names : ["unesco", "libre", "bible"]).includes(name);
  for await (const { name, getDocuments, testPairs, dictionary } of listDictionaryCorpora(data, part, isSelected)) {
    const results = { "one way": [], both: [] };
    for (const seed of SEEDS) {
      const original = await trainModel(getDocuments(seed), dictionary, seed);
      const entries = await groupEntriesByTopic(original, dictionary);
      const ranked = [...entries.keys()].sort((a, b) => entries[b].length - entries[a].length);
      const [first, second] = [ranked[seed - 1], ranked[seed + 4]];
      for (const [exchange, moves] of [
        ["one way", [[first, second]]],
        [
          "both",
          [
            [first, second],
            [second, first],
          ],
        ],
      ]) {
        const removed = new Set(moves.flatMap(([target]) => entries[target].flat()));
        const added = moves.flatMap(([target, source]) => replaceTranslations(entries[target], entries[source]));
        const pairs = [...dictionary.pairs.filter((pair) => !removed.has(pair)), ...added];
        const model = await trainModel(getDocuments(seed), { ...dictionary, pairs }, seed);
        const [originalWords, words] = [original, model].map(listEnglishWords);
        const changedTopics = moves.map(([target]) => {
          const overlaps = words.map((topicWords) => topicWords.intersection(originalWords[target]).size);
          return overlaps.indexOf(Math.max(...overlaps));
        });
        const topics = await measureTopics(new TopicModel(model, []), testPairs);
        results[exchange].push(
          ...topics.map((topic) => ({ ...topic, isChanged: changedTopics.includes(topic.topic) })),
        );
      }
    }
    for (const [exchange, topics] of Object.entries(results)) {
      const changed = topics.filter(({ isChanged }) => isChanged);
      const subsets = [
        changed,
        changed.filter(({ isMisaligned }) => isMisaligned),
        topics.filter(({ isChanged }) => !isChanged),
      ];
      print(name, exchange, ...subsets.map((subset) => `${subset.filter(({ mark }) => mark).length}/${subset.length}`));
    }
  }
}
