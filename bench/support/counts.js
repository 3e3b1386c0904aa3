// Variants of a model that treat the counts transferred by VOCLINK differently.
import { TopicModel } from "../../lib/api/model.js";
import { computeInferenceCounts } from "../../lib/model/data.js";

/** Returns a copy of `model` in which `getCounts(language)` is each language's only matrix. */
function replaceCounts(model, getCounts) {
  const data = TopicModel.getData(model);
  const toLanguage = (language) => ({ ...language, counts: getCounts(language), transferredCounts: undefined });
  return new TopicModel({ ...data, languages: data.languages.map(toLanguage) });
}

/** Returns `model` as format version 1 stored it: with the transferred counts added to each language's own. */
export function sumTransferredCounts(model) {
  return replaceCounts(model, computeInferenceCounts);
}

export function dropTransferredCounts(model) {
  return replaceCounts(model, ({ counts }) => counts);
}
