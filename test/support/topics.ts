/** Returns the top words of all `topics` in one language. */
export function listTopWords(topics, lang) {
  return topics.flatMap(({ words }) => words[lang].map(({ word }) => word));
}

/** Returns the set of words that have tokens in any topic of `model`. */
export function listVocabulary(model, lang) {
  return new Set(listTopWords(model.topics({ top: 1e6 }), lang));
}
