import { getExecutionContext, loadBinding } from "../../lib/core/binding.js";
import { computeMicroF1 } from "../../lib/tasks/classification/scores.js";
import { mean } from "./table.js";

/** How often a document's nearest in the other language, by Hellinger distance, is its counterpart. In percent. */
export async function measureTopicPrecision(model, pairs) {
  const inferProportions = async (index) =>
    Float64Array.from((await model.infer(pairs.map((pair) => pair[index]))).flatMap(({ topics }) => topics));
  const [first, second] = [await inferProportions(0), await inferProportions(1)];
  return (
    100 * (await loadBinding().computeHellingerPrecision(first, second, model.summary.topics, getExecutionContext()))
  );
}

/** The same for `search`. */
export async function measureSearchPrecision(model, pairs) {
  const computeHitRate = async (from) => {
    const index = await model.index(pairs.map((pair) => pair[1 - from]));
    const results = await index.search(
      pairs.map((pair) => pair[from]),
      { top: 1 },
    );
    return mean(results.map(({ id, matches }) => matches[0]?.id === id));
  };
  return 50 * ((await computeHitRate(0)) + (await computeHitRate(1)));
}

/** Micro-F1 in percent, which with one label a document is the accuracy. */
export async function measureLabelF1(model, examples, documents, options = {}) {
  const results = await (await model.classifier(examples, { adaptTo: documents, ...options })).classify(documents);
  return (
    100 *
    computeMicroF1(
      documents.map(({ labels }) => labels),
      results.map(({ labels }) => labels),
    )
  );
}
