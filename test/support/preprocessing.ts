// Applies the preprocessing of training to texts, without the cuts by frequency.
import { createVocabulary, getExecutionContext } from "../../lib/core/binding.js";
import { getRow } from "../../lib/core/math/sparse.js";
import { resolveTextRules } from "../../lib/training/preprocessing/rules.js";

/** Returns the words that are kept of `text`, and their surface forms. */
export async function preprocessText(lang, text, options = {}) {
  const { rules } = resolveTextRules({ lang, nonEmptyDocumentCount: 1, distinctTokenCount: 1 }, options);
  const { documents, words, surfaceForms } = await createVocabulary(rules).encodeTerms([text], getExecutionContext(1));
  const ids = [...getRow(documents, 0)];
  return { words: ids.map((id) => words[id]), surfaceForms: ids.map((id) => surfaceForms[id]) };
}

/** Returns the surface forms that are kept of `text`, separated by spaces. */
export async function formatKeptWords(lang, text, options = {}) {
  return (await preprocessText(lang, text, options)).surfaceForms.join(" ");
}
