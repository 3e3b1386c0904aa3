// Known-item queries: each is made from one document, which is its only relevant result.
import { loadBinding } from "../../lib/core/binding.js";
import { md5 } from "./splits.js";
import { mean } from "./table.js";

const MAX_TITLE_WORDS = 12;
/** A three-word query has no word that occurs in more than this fraction of the documents. */
const MAX_DOCUMENT_FRACTION = 0.2;

function segmentWords({ lang, text }) {
  return [...new Intl.Segmenter(lang, { granularity: "word" }).segment(text)].filter((part) => part.isWordLike);
}

export function splitWords(document) {
  return segmentWords(document).map(({ segment }) => segment.toLowerCase());
}

/** Returns the first line of a document, truncated to `MAX_TITLE_WORDS`. */
function extractTitle({ lang, text }) {
  const [line] = text.split("\n");
  return line.slice(0, segmentWords({ lang, text: line })[MAX_TITLE_WORDS]?.index).trim();
}

/** Returns three pseudo-random words of each document, none of which is in `excludedWords`. */
function sampleWords(documents, excludedWords = new Set()) {
  const wordSets = documents.map((document) => [...new Set(splitWords(document))]);
  const frequencies = new Map();
  for (const word of wordSets.flat()) frequencies.set(word, (frequencies.get(word) ?? 0) + 1);
  const isEligible = (word) =>
    /^(\p{L}[\p{L}\p{M}]{3,}|\p{Script=Han}{2,})$/u.test(word) &&
    !excludedWords.has(word) &&
    frequencies.get(word) <= MAX_DOCUMENT_FRACTION * documents.length;
  return wordSets.map((words, row) => {
    const keyed = words.filter(isEligible).map((word) => [md5(documents[row].id + word), word]);
    return keyed
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .slice(0, 3)
      .map(([, word]) => word)
      .join(" ");
  });
}

/** By kind of query, a function from documents of one language to the text of a query for each. */
export const QUERY_KINDS = {
  title: (documents) => documents.map(extractTitle),
  "three words": sampleWords,
  "no stop word": (documents) => sampleWords(documents, new Set(loadBinding().listBuiltinStopwords(documents[0].lang))),
};

/** Returns MRR@10 of `index`, where query `i` is `texts[i]` and the document with `ids[i]` is relevant. */
export async function measureReciprocalRank(index, texts, ids, lang) {
  const results = await index.search(texts.map((text) => ({ lang, text })));
  const ranks = results.map(({ matches }, row) => matches.findIndex(({ id }) => id === ids[row]) + 1);
  return mean(ranks.map((rank) => rank && 1 / rank));
}
