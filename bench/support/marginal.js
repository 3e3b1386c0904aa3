// How well the topics of a source document predict the words of its translation, with no n-gram model.
import { mean } from "./table.js";

const segmenter = new Intl.Segmenter("en", { granularity: "word" });
const foldCase = (text) => text.normalize("NFKC").toLowerCase();
const splitWords = ({ text }) =>
  text.split("\n").flatMap((line) => Array.from(segmenter.segment(foldCase(line)), ({ segment }) => segment));

/** For each topic, the probability of any known word. */
function getWordDistributions(model, lang) {
  const { vocabulary } = model.summary.languages[lang];
  return model.topics({ top: vocabulary }).map(({ words }) => {
    const listed = new Map(words[lang].map(({ word, probability }) => [foldCase(word), probability]));
    const rest = 1 - words[lang].reduce((sum, { probability }) => sum + probability, 0);
    return { listed, unlisted: rest / (vocabulary - words[lang].length) };
  });
}

/**
 * Unigram perplexities of the target documents of the `test` pairs. Models are compared on one vocabulary,
 * that of the model `smallest`, over which every marginal is renormalised.
 */
export function createMarginalScorer(smallest, { target, training, test }) {
  const known = new Set(getWordDistributions(smallest, target).flatMap(({ listed }) => [...listed.keys()]));
  const counts = new Map();
  for (const [, document] of training) {
    for (const word of splitWords(document)) if (known.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const testWords = test.map(([, document]) => splitWords(document).filter((word) => counts.has(word)));
  const computePerplexity = (probability) =>
    Math.exp(-mean(testWords.flatMap((words, document) => words.map((word) => Math.log(probability(word, document))))));
  const tokens = [...counts.values()].reduce((a, b) => a + b);

  return {
    background: computePerplexity((word) => counts.get(word) / tokens),
    /** Of `sum_k theta_k*phi_kw`, with theta inferred from the source document. */
    async score(model) {
      const topics = getWordDistributions(model, target);
      const getPhiRow = (word) => topics.map(({ listed, unlisted }) => listed.get(word) ?? unlisted);
      const masses = [...counts.keys()]
        .map(getPhiRow)
        .reduce((sums, row) => sums.map((sum, topic) => sum + row[topic]));
      const inferred = await model.infer(test.map(([source]) => source));
      const mixTopics = (row, document) =>
        row.reduce((sum, value, topic) => sum + value * inferred[document].topics[topic], 0);
      return computePerplexity((word, document) => mixTopics(getPhiRow(word), document) / mixTopics(masses, document));
    },
  };
}
