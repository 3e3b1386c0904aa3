// Labelled documents in which most words say nothing about the label, and a model of them.
import seedrandom from "seedrandom";
import { train } from "../../lib/index.js";
import { range } from "./oracle.ts";

const THEME_COUNT = 3;
const DOCUMENT_LENGTH = 40;
const THEME_WORD_FRACTION = 0.3;

/** Returns `counts[theme]` documents for each theme, with the theme as their label. They have no id. */
export function generateLabelledDocuments(lang, counts, seed) {
  const random = seedrandom(seed);
  const drawWord = (theme) =>
    random() < THEME_WORD_FRACTION ? `${theme}_${Math.floor(40 * random())}` : `x_${Math.floor(600 * random())}`;
  return counts.flatMap((count, theme) =>
    range(count).map(() => ({
      lang,
      tokens: range(DOCUMENT_LENGTH).map(() => lang + drawWord(theme)),
      labels: [String(theme)],
    })),
  );
}

export function translateDocuments(documents, lang) {
  return documents.map(({ tokens, ...document }) => ({
    ...document,
    lang,
    tokens: tokens.map((token) => lang + token.slice(document.lang.length)),
  }));
}

/** Trains on linked documents in `en`, `de` and `fr`. */
export function trainLabelledModel() {
  const english = generateLabelledDocuments("en", Array(THEME_COUNT).fill(100), "model");
  const withIds = english.map((document, index) => ({ ...document, id: `d${index}` }));
  const corpus = ["en", "de", "fr"].flatMap((lang) => translateDocuments(withIds, lang));
  return train(corpus, { topics: 6, iterations: 100 });
}
