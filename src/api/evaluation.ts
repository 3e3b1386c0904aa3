// The public functions that evaluate topics. Few programs call them, so each loads its module on first use.
import type { CompareOptions } from "../evaluation/compare.js";
import type { Comparison } from "../evaluation/matching.js";
import type { EvaluateOptions } from "../evaluation/options.js";
import type { Evaluation } from "../evaluation/result.js";
import type { ChooseTopicsOptions, TopicsChoice } from "../experiments/topic-count/choose.js";
import type { Documents } from "../input/corpus/document.js";
import type { WordLists } from "../input/resources/word-lists.js";
import { type Model, TopicModel } from "./model.js";

/**
 * Computes every metric that the options allow: diversity always, coherence on `reference`, and perplexity, retrieval
 * and classification on `test`.
 *
 * @param topics A model, or the word lists of topics from any tool. Word lists get only diversity and coherence.
 * @param options The documents to score on, and the definition of coherence.
 * @returns The scores, and the reason why each other metric was skipped.
 * @example
 * const reference = await readCorpus(["more/en.jsonl", "more/de.jsonl"]);
 * const { cnpmi, warnings } = await evaluate(await loadModel("news.ctm"), { reference });
 */
export async function evaluate(topics: Model | WordLists, options: EvaluateOptions = {}): Promise<Evaluation> {
  const { evaluateModel, evaluateWordLists } = await import("../evaluation/evaluate.js");
  return topics instanceof TopicModel
    ? evaluateModel(TopicModel.getData(topics), options)
    : evaluateWordLists(topics as WordLists, options);
}

/**
 * Matches the topics of two models one to one, by their top words.
 *
 * @param first A model.
 * @param second A model that has at least one language in common with `first`.
 * @param options The number of top words, and the documents on which to measure their corpus entropy.
 * @returns The matched topics, with the words that they share and the words on which they differ.
 * @example
 * const { overlap, matches } = await compareTopics(await loadModel("first.ctm"), await loadModel("second.ctm"));
 */
export async function compareTopics(first: Model, second: Model, options: CompareOptions = {}): Promise<Comparison> {
  const { compareModels } = await import("../evaluation/compare.js");
  return compareModels(TopicModel.getData(first), TopicModel.getData(second), options);
}

/**
 * Trains models with several numbers of topics, and recommends one by its coherence and its perplexity on held-out
 * documents. Stability across seeds breaks ties. Supervision that `train` rejects is rejected here too.
 *
 * @param documents The corpus, of which the fraction `holdOut` is used only for scoring.
 * @param options The candidates and the number of seeds, and any options of `train` that apply to every run.
 * @returns The recommended number of topics, the reason, any warnings, and the scores of every candidate.
 * @example
 * const corpus = await readCorpus(["en.jsonl", "de.jsonl"]);
 * const { recommended, warnings } = await chooseTopics(corpus, { candidates: [10, 20, 40] });
 * const model = await train(corpus, { topics: recommended });
 */
export async function chooseTopics(documents: Documents, options: ChooseTopicsOptions = {}): Promise<TopicsChoice> {
  const { chooseTopicCount } = await import("../experiments/topic-count/choose.js");
  return chooseTopicCount(documents, options);
}
