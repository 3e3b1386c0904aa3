// Measures of a warm start that do not use its own report.
import { TopicModel } from "../../lib/api/model.js";
import { sumRows } from "../../lib/core/math/sparse.js";
import { getTheme } from "./corpora.ts";

/** Returns the planted theme of each topic's first word, or undefined for an empty topic. */
export const listThemes = (model, lang) =>
  model.topics().map(({ words }) => words[lang][0] && getTheme(words[lang][0].word));

/** Returns the number of tokens that the model has of each word of `lang`. */
export function countModelWords(model, lang) {
  const { words, counts } = TopicModel.getData(model).languages[model.languages.indexOf(lang)];
  return Object.fromEntries(Array.from(sumRows(counts), (total, word) => [words[word], Math.round(total)]));
}

/** Returns the number of tokens of each word in the tokenized `documents` of `lang`. */
export function countCorpusWords(documents, lang) {
  const tokens = documents.filter((document) => document.lang === lang).flatMap(({ tokens }) => tokens);
  return Object.fromEntries([...Map.groupBy(tokens, (token) => token)].map(([word, { length }]) => [word, length]));
}
