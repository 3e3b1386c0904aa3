// The vocabulary of a language whose old documents are not all in the input. It keeps the init model's words with their
// ids and adds no phrase, so that the hashes of the absent documents stay valid.
import { createVocabulary, type FrequencyCutoffs, loadBinding, type RaggedArray } from "../../core/binding.js";
import { getRow, remapIds, toRaggedArray } from "../../core/math/sparse.js";
import { uniteWords } from "../../model/word-ids.js";
import { hashInputDocuments, type PreparedLanguage, type TermVocabulary } from "../preprocessing/prepare.js";
import type { TokenizedLanguage } from "../preprocessing/tokenize.js";
import type { InitLanguage } from "./init-language.js";

/** If documents are absent, puts the init model's words and terms before those of `prepared`, up to `maxVocabulary`. */
export async function extendVocabulary(
  prepared: PreparedLanguage,
  { tokens, init }: TokenizedLanguage,
  { maxVocabulary }: FrequencyCutoffs,
): Promise<PreparedLanguage> {
  if (!init?.absent) return prepared;
  const { data } = init;
  const union = uniteWords(prepared.words, data.words);
  const words = union.words.slice(0, Math.max(maxVocabulary, data.words.length));
  const surfaceForms = data.surfaceForms.slice();
  for (const [word, id] of union.ids.entries()) if (id < words.length) surfaceForms[id] ??= prepared.surfaceForms[word];
  const vocabulary = createVocabulary(prepared.rules, words);
  const { documents } = await tokens.encodeWords(vocabulary);
  const changedDocuments = await tokens.encodeChangedDocuments(vocabulary);
  return {
    ...prepared,
    words,
    surfaceForms,
    documents,
    variants: prepared.variants.flatMap(([form, word]): [string, number][] =>
      union.ids[word] < words.length ? [[form, union.ids[word]]] : [],
    ),
    terms: extendTerms(prepared.terms, { words, surfaceForms }, init),
    documentHashes: hashInputDocuments({ words, documents }, changedDocuments),
  };
}

/** Returns the terms of the vocabulary, of the init model's corpus and of the input, in that order. */
function extendTerms(
  terms: TermVocabulary,
  vocabulary: Pick<PreparedLanguage, "words" | "surfaceForms">,
  { terms: initTerms, countedSizes }: InitLanguage,
): TermVocabulary {
  const initUnion = uniteWords(initTerms.words.slice(0, initTerms.frequencies.length), vocabulary.words);
  const { ids, words } = uniteWords(terms.words, initUnion.words);
  const surfaceForms = vocabulary.surfaceForms.slice();
  for (const [term, id] of initUnion.ids.entries()) surfaceForms[id] ??= initTerms.surfaceForms[term];
  for (const [term, id] of ids.entries()) surfaceForms[id] ??= terms.surfaceForms[term];

  const documents = remapIds(terms.documents, ids);
  const countDocuments = (rows: RaggedArray) => loadBinding().countDocumentFrequencies(rows, words.length);
  const knownRows = [...countedSizes.keys()]
    .filter((row) => countedSizes[row] > 0)
    .map((row) => getRow(documents, row));
  const [documentFrequencies, knownFrequencies] = [documents, toRaggedArray(knownRows)].map(countDocuments);
  for (const [term, id] of initUnion.ids.entries()) {
    documentFrequencies[id] += Math.max(0, initTerms.frequencies[term] - knownFrequencies[id]);
  }
  return { rules: terms.rules, words, surfaceForms, documents, documentFrequencies };
}
